// The proxy: a small ball that follows the tip as far as surfaces let it. Every move of it is swept, so it passes through nothing.
import { Vector3 } from 'three';
import { contains, nearestTriangle, Sweep } from './casts.ts';
import { MOST_PLANES, Planes } from './planes.ts';
import type { Solid } from './solid.ts';

/** Surfaces stop a ball this much smaller than the proxy, so that it slides over the edges of a flat mesh with room to spare. */
const CORE = 0.75;
/** Each forgets the planes of the last, which lets the proxy round a corner. */
const ROUNDS = 3;
/** In metres. A mesh that changes shape by more than this at once does not push the proxy. */
const MOST_SHIFT = 0.03;
/** In seconds. It sticks again only after this, since a device's positions may come 20 ms apart. */
const SETTLING = 0.05;

const [start, target, slide, carried, onSurface, weights, front] = Array.from({ length: 7 }, () => new Vector3());

export class ProxyBall {
  readonly position = new Vector3();
  radius = 5e-5;
  /** What holds it back, and which way. */
  touching: Solid | null = null;
  readonly normal = new Vector3(0, 1, 0);
  /** The densest volume that it is in. */
  inside: Solid | null = null;
  #triangle = 0;
  #now = 0;
  #slipped = -Infinity;
  #solids: readonly Solid[] = [];
  readonly #near: Solid[] = [];
  readonly #sweep = new Sweep();
  readonly #planes = new Planes();

  /** Puts it there, through whatever is in the way. */
  put(position: Vector3): void {
    this.position.copy(position);
    this.touching = null;
    for (const solid of this.#solids) solid.fresh = true;
  }

  /** One step, from the time `before` to `now`. Solids within `margin` of its way are brought up to date. */
  follow(goal: Vector3, solids: readonly Solid[], before: number, now: number, margin = 0): void {
    const { position } = this;
    const near = this.#near;
    // It never gets farther from the goal than it is.
    const reach = goal.distanceTo(position) + 2 * this.radius + margin;
    [this.#solids, this.#now] = [solids, now];
    near.length = 0;
    for (const solid of solids) {
      if (solid.bounds.distanceToPoint(goal) <= reach) near.push(solid);
      else [solid.open, solid.fresh, solid.treeBefore] = [false, false, null];
    }
    for (const solid of near) {
      solid.advance(before, now);
      if (solid.fresh) solid.open = (!solid.hollow || solid.feel.density > 0) && contains(solid, position);
    }
    this.#ride();
    for (let round = 0; round < ROUNDS; round++) {
      start.copy(position);
      this.#approach(goal);
      if (!this.touching || start.distanceTo(position) < this.radius / 100) break;
    }
    this.inside = null;
    for (const solid of near) {
      const isIn = !solid.blocks && (solid.open || solid.feel.density > 0) && contains(solid, position);
      if (isIn && solid.feel.density > (this.inside?.feel.density ?? 0)) this.inside = solid;
      [solid.open, solid.fresh, solid.treeBefore] = [isIn, false, null];
    }
  }

  /** The first surface on the way to a point that is within the last step's margin. Good until the next call. */
  lookTo(point: Vector3, skipMoving = false): Sweep {
    const sweep = this.#sweep.begin(this.position, point, this.radius * CORE);
    for (const solid of this.#near) if (solid.blocks && !(skipMoving && isMoving(solid))) sweep.against(solid);
    return sweep;
  }

  /** Has solids that move carry it, or push it. */
  #ride(): void {
    const { position, touching } = this;
    let isPushed = false;
    target.copy(position);
    if (touching && isMoving(touching) && this.#near.includes(touching)) {
      this.#carry(touching, target);
      isPushed = true;
    }
    for (const solid of this.#near) {
      if (solid === touching || !isMoving(solid) || !solid.blocks) continue;
      // As the solid sees it, the proxy comes from where it would have been carried to.
      const sweep = this.#sweep.begin(this.#carry(solid, carried), target, this.radius * CORE).against(solid);
      if (sweep.solid) sweep.end(target);
      isPushed ||= sweep.solid !== null;
    }
    if (isPushed) this.lookTo(target, true).end(position);
  }

  /** Where the proxy would be, had it been fixed to a solid since the last step. */
  #carry(solid: Solid, out: Vector3): Vector3 {
    const { tree, treeBefore } = solid;
    out.copy(this.position);
    if (solid.moved) out.applyMatrix4(solid.inverseBefore).applyMatrix4(solid.matrix);
    if (!treeBefore) return out;
    const reach = Math.min(2 * (tree.shift ?? 0) * solid.matrix.getMaxScaleOnAxis(), MOST_SHIFT) + this.radius;
    const index = solid === this.touching ? this.#triangle : nearestTriangle(solid, treeBefore, out, reach);
    if (index < 0) return out;
    const old = solid.triangle(index, treeBefore);
    if (!old.getBarycoord(old.closestPointToPoint(out, onSurface), weights)) return out;
    const side = out.sub(onSurface).dot(old.getNormal(front)) < 0 ? -1 : 1;
    const now = solid.triangle(index);
    if (out.length() < 2 * this.radius) now.getNormal(out).multiplyScalar(side * this.radius);
    return out.addScaledVector(now.a, weights.x).addScaledVector(now.b, weights.y).addScaledVector(now.c, weights.z);
  }

  /** Goes towards the goal, sliding along each surface that it meets. */
  #approach(goal: Vector3): void {
    const [{ position, radius }, planes] = [this, this.#planes];
    planes.count = 0;
    this.touching = null;
    target.copy(goal);
    for (;;) {
      const sweep = this.lookTo(target);
      // One that rests on the surface stays put, or it would creep however well it sticks.
      const rests = sweep.solid && slide.subVectors(position, sweep.point).dot(sweep.normal) < 1.1 * radius;
      if (!rests) sweep.end(position);
      if (!sweep.solid || planes.count === MOST_PLANES) return;
      planes.add(sweep, radius);
      if (!planes.project(goal, target)) {
        planes.admit(position);
        if (!planes.project(goal, target)) target.copy(position);
      }
      this.#rub(goal);
    }
  }

  /** Coulomb friction: `target`, where it would go with none, is drawn back to the rim of the cone about the normal. */
  #rub(goal: Vector3): void {
    const { position, normal } = this;
    const distance = slide.subVectors(target, goal).length();
    if (distance === 0) return;
    const bound = this.#planes.facing(normal.copy(slide).divideScalar(distance));
    [this.touching, this.#triangle] = [bound.solid, bound.triangle];
    const { friction, staticFriction } = (bound.solid as Solid).feel;
    const depth = Math.max(distance - this.radius, 0);
    const stretch = slide.subVectors(target, position).projectOnPlane(normal).length();
    const grip = this.#now - this.#slipped < SETTLING ? friction : Math.max(staticFriction ?? 0, friction);
    const slips = stretch > grip * depth + 1e-9;
    if (slips) this.#slipped = this.#now;
    target.addScaledVector(slide, slips ? (-friction * depth) / stretch : -1);
  }
}

function isMoving(solid: Solid): boolean {
  return !solid.fresh && (solid.moved || solid.treeBefore !== null);
}
