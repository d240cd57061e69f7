import { MathUtils, Matrix4, Ray, Vector3 } from 'three/webgpu';
import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { isHidden } from '../../picking/screen.ts';
import { Halo } from '../../scene/atmosphere.ts';
import { Light } from '../../scene/light.ts';
import { judgedFrom, planesOf, type View } from '../../scene/view.ts';
import type { Drawn } from '../drawers/drawer.ts';
import type { Part, PartTools } from '../parts/part.ts';
import type { Sight } from '../portals/sight.ts';
import type { Air } from './air.ts';
import { Bearers } from './bearers.ts';
import { type Glow, Glows } from './glows.ts';

/** Rays over a halo's source, which find how much of it shows: the most, and one for each such angle that it spans. */
const [RAYS, RAY_ANGLE] = [16, 0.001];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A flare fades out between these angles from the camera's axis. */
const FLARE_FADE = [0.45, 0.9] as const;
/** Each ghost's angle from the axis, as a share of its light's; its radius in radians; and its colour. */
const GHOSTS = [
  [0.62, 0.016, [0.09, 0.07, 0.03]],
  [0.34, 0.04, [0.015, 0.035, 0.025]],
  [-0.22, 0.012, [0.07, 0.1, 0.08]],
  [-0.45, 0.055, [0.035, 0.02, 0.045]],
  [-0.7, 0.026, [0.03, 0.06, 0.09]],
  [-1.05, 0.11, [0.03, 0.018, 0.008]],
] as const;

/** Where a halo is, as seen from a head. */
interface Bearing {
  readonly head: Vector3;
  readonly direction: Vector3;
  readonly distance: number;
  /** In metres, at that distance. */
  readonly radius: number;
}

/**
 * Halos and lens flares, as discs in the world. They are placed from the head, and hidden by rays from it, so that all
 * eyes, walls and machines agree, even on a light that is outside their own view.
 */
export class Halos implements Part {
  readonly name = 'halos';
  readonly #tools: PartTools;
  readonly #air: Air;
  readonly #halos: Bearers<typeof Halo>;
  /** In this frame, by halo and head. */
  readonly #showing = new Map<string, number>();
  #glows: Glows | null = null;
  #airKey = 0;

  constructor(tools: PartTools, air: Air) {
    this.#tools = tools;
    this.#air = air;
    this.#halos = new Bearers(tools.engine.world, Halo);
  }

  update(changes: Changes): void {
    this.#halos.update(changes);
    if (!this.#halos.exists || this.#air.shaderKey !== this.#airKey) this.dispose();
    this.#airKey = this.#air.shaderKey;
  }

  prepare(sights: readonly Sight[]): void {
    if (!this.#halos.any) return;
    this.#glows ??= new Glows(this.#tools.device, this.#air);
    this.#glows.begin();
    this.#showing.clear();
    for (const sight of sights) {
      const sides = planesOf(sight.seen, this.#tools.slots.origin).slice(0, 4);
      const inView = ({ middle, right }: Glow): boolean =>
        sides.every((side) => side.distanceToPoint(middle) > -right.length());
      const glows = this.#halos.in(sight.view.sector).flatMap((node) => this.#glowsOf(node, sight, inView));
      if (glows.length > 0) sight.layers.at(-1)?.list.calls.push(this.#glows.add(glows));
    }
    this.#glows.end();
  }

  rare(): readonly Drawn[] {
    if (!this.#halos.exists) return [];
    this.#glows ??= new Glows(this.#tools.device, this.#air);
    return [this.#glows.blank()];
  }

  #glowsOf(node: Node, { view, depth }: Sight, inView: (glow: Glow) => boolean): Glow[] {
    const { color, intensity, flare } = this.#halos.valuesOf(node);
    const light = node.drawn(Light);
    const bearing = this.#bearingOf(node, view);
    if (!bearing || light?.intensity === 0) return [];
    const { head, direction, distance, radius } = bearing;
    const tint = new Vector3(...color).multiply(new Vector3(...(light?.color ?? [1, 1, 1])));
    tint.multiplyScalar(intensity * facing(node, direction));
    if (tint.lengthSq() === 0) return [];
    const from = head.clone().sub(new Vector3(...this.#tools.slots.origin));
    const source = from.clone().addScaledVector(direction, distance);
    const disc = (towards: Vector3, size: number, shade: Vector3, ghost: boolean): Glow => {
      const [right, up] = axesAcross(towards).map((axis) => axis.multiplyScalar(size));
      return { middle: from.clone().addScaledVector(towards, distance), right, up, color: shade, ghost, source };
    };
    const glows = [disc(direction, radius, tint, false)];
    if (flare > 0 && depth === 0 && !view.orthographic) {
      const axis = this.#axisOf(view);
      const angle = axis.angleTo(direction);
      const strength = flare * (1 - MathUtils.smoothstep(angle, ...FLARE_FADE));
      const pivot = axis.clone().cross(direction).normalize();
      for (const [share, size, shade] of strength > 0 ? GHOSTS : []) {
        const ghostly = new Vector3(...shade).multiply(tint).multiplyScalar(strength);
        glows.push(disc(axis.clone().applyAxisAngle(pivot, angle * share), size * distance, ghostly, true));
      }
    }
    const seen = glows.filter(inView);
    const showing = seen.length > 0 ? this.#shareShowing(node, view, bearing) : 0;
    for (const glow of seen) glow.color.multiplyScalar(showing);
    return showing > 0 ? seen : [];
  }

  #bearingOf(node: Node, view: View): Bearing | null {
    const { radius } = this.#halos.valuesOf(node);
    const head = new Vector3(...judgedFrom(view));
    if (node.drawn(Light)?.type === 'directional') {
      const direction = new Vector3().fromArray(node.drawnMatrix, 8).normalize();
      const spread = Math.tan(Math.min(radius, 1.5));
      return view.orthographic ? null : { head, direction, distance: view.far, radius: view.far * spread };
    }
    const place = new Vector3().fromArray(node.drawnMatrix, 12);
    if (view.clip?.some((plane) => plane.distanceToPoint(place) < 0)) return null;
    const line = place.clone().sub(head);
    if (view.orthographic) {
      const back = new Vector3().setFromMatrixColumn(view.pose, 2);
      line.copy(back.multiplyScalar(Math.min(line.dot(back), 0)));
      head.subVectors(place, line);
    }
    const distance = line.length();
    return distance > view.near && distance < view.far ? { head, direction: line.normalize(), distance, radius } : null;
  }

  /** Walls each look their own way, so they go by the camera. */
  #axisOf(view: View): Vector3 {
    const camera = view.head && !view.aside ? this.#tools.engine.observer.camera : null;
    return new Vector3()
      .fromArray(camera?.drawnMatrix ?? view.pose.elements, 8)
      .normalize()
      .negate();
  }

  #shareShowing(node: Node, view: View, { head, direction, distance, radius }: Bearing): number {
    const key = `${node.index} ${head.toArray()} ${view.clip?.[0]?.constant}`;
    const known = this.#showing.get(key);
    if (known !== undefined) return known;
    const size = radius * this.#halos.valuesOf(node).source;
    const [right, up] = axesAcross(direction);
    const pose = new Matrix4().makeBasis(right, up, direction.clone().negate()).setPosition(head);
    // What lies before a portal's far side is not in the picture.
    const entry = view.clip?.[0] && new Ray(head, direction).distanceToPlane(view.clip[0]);
    const facingIt = { ...view, pose, near: Math.max(view.near, entry ?? 0) };
    const rays = MathUtils.clamp(Math.round((2 * size) / distance / RAY_ANGLE), 1, RAYS);
    let clear = 0;
    for (let ray = 0; ray < rays; ray++) {
      const out = rays > 1 ? size * Math.sqrt((ray + 0.5) / rays) : 0;
      const point = head.clone().addScaledVector(direction, distance - size);
      point
        .addScaledVector(right, out * Math.cos(ray * GOLDEN_ANGLE))
        .addScaledVector(up, out * Math.sin(ray * GOLDEN_ANGLE));
      if (!isHidden(this.#tools.engine.world, facingIt, point, node)) clear++;
    }
    this.#showing.set(key, clear / rays);
    return clear / rays;
  }

  dispose(): void {
    this.#glows?.dispose();
    this.#glows = null;
  }
}

/** Right and up, for one who looks along a direction. */
function axesAcross(direction: Vector3): [Vector3, Vector3] {
  const right = direction
    .clone()
    .cross(Math.abs(direction.y) < 0.999 ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1))
    .normalize();
  return [right, right.clone().cross(direction)];
}

/** A spot's halo is whole within its cone, and an area's from straight ahead. Both are gone when seen from behind. */
function facing(node: Node, direction: Vector3): number {
  const light = node.drawn(Light);
  if (light?.type !== 'spot' && light?.type !== 'area') return 1;
  const cosine = new Vector3().fromArray(node.drawnMatrix, 8).normalize().dot(direction);
  return light.type === 'area' ? Math.max(cosine, 0) : MathUtils.smoothstep(cosine, -0.5, Math.cos(light.outerAngle));
}
