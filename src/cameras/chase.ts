import { MathUtils, type Matrix4, type Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { Hand } from '../input/rig/components.ts';
import type { Input } from '../input/service.ts';
import { Body, Walkable } from '../physics/components/bodies.ts';
import { Character } from '../physics/components/characters.ts';
import { SoftBody } from '../physics/components/soft.ts';
import { ShownSize } from '../picking/pixels.ts';
import { Camera, Mesh } from '../scene/components.ts';
import { isWithin, living, ownerOf, type Placement, place, placementOf, scaleOf } from '../scene/placement.ts';
import { clearLength } from './boom.ts';
import type { ChaseCamera } from './components.ts';
import { headingOf, reachedFrom, settledAbove, turnOf } from './controller.ts';
import { Follower } from './follower.ts';
import { shortest } from './pose.ts';
import { gapAfter } from './trail.ts';

/** In seconds: to swing behind what is no character, to wait before that after a look, and to back off from a wall. */
const [SWING, PATIENCE, RECOVERY] = [0.4, 1.2, 0.25];
/** The near plane of a picture this wide is kept clear, where the real one is not known or is narrower. */
const ASPECT = 2;

/** A loose mesh as long as this, such as a car's, is as good as a wall. */
const BULKY = 1.5;

function isSmall(mesh: Node): boolean {
  const bounds = mesh.get(Mesh)?.geometry?.bounds;
  return !bounds || Math.max(...bounds.max.map((end, axis) => end - bounds.min[axis])) * scaleOf(mesh) < BULKY;
}

/** People and small loose things come and go, and a camera that dodged each would never rest. */
function isScenery(mesh: Node): boolean {
  const isLoose = ownerOf(mesh, Body)?.get(Body)?.type === 'dynamic';
  const moves = ownerOf(mesh, Character) || mesh.has(SoftBody) || (isLoose && isSmall(mesh));
  return !moves && ownerOf(mesh, Walkable)?.get(Walkable)?.enabled !== false;
}

export class Chase extends Follower<ComponentValues<typeof ChaseCamera>> {
  /** The share of its full distance that walls leave it. */
  #share = 1;
  #heading: number | null = null;
  #lookedAt = -Infinity;

  get hidesTarget(): boolean {
    return this.target?.has(Character) === true;
  }

  override steer(input: Input): void {
    const { distance, minDistance, maxDistance, yaw } = this.values;
    super.steer(input);
    if (this.values.yaw !== yaw) this.#lookedAt = this.engine.clock.time;
    const zoom = minDistance < maxDistance ? input.value('zoom') : 0;
    if (zoom) this.write({ distance: MathUtils.clamp(distance * Math.exp(-zoom), minDistance, maxDistance) });
  }

  override carry(warp: Matrix4): void {
    super.carry(warp);
    if (this.#heading !== null) this.#heading += turnOf(this.#heading, warp);
  }

  #swing(target: Node, dt: number): void {
    const [heading, { yaw }] = [headingOf(target), this.pose];
    const before = this.#heading ?? heading;
    const swing = this.values.swing ?? (target.has(Character) ? 0 : SWING);
    this.#heading = heading;
    if (!Number.isFinite(heading)) return;
    if (swing === 0 || dt === 0 || this.engine.clock.time - this.#lookedAt < PATIENCE) this.face({ yaw });
    else this.face({ yaw: heading + gapAfter(shortest(yaw - before), shortest(heading - before), swing, dt) });
  }

  /** From the eye to a corner of the near plane. */
  get #lensRadius(): number {
    const { near, fov } = this.node.get(Camera) ?? Camera.schema.defaults;
    const [width, height] = this.engine.extensions(ShownSize).at(-1)?.() ?? [1, 1];
    const top = Math.tan(MathUtils.degToRad(fov) / 2);
    return near * Math.hypot(1, top, top * Math.max(ASPECT, width / height || 0));
  }

  #room(target: Node, from: Vector3, { position, sector }: Placement): number {
    const { world } = this.engine;
    const line = position.clone().sub(from);
    const length = line.length();
    if (!this.values.collide || !(length > 0 && length < Infinity)) return 1;
    const carried = world.query(Hand).flatMap((hand) => living(hand.get(Hand)?.held) ?? []);
    const own = [ownerOf(target, Body) ?? target, this.node, ...carried];
    const filter = (mesh: Node): boolean => !own.some((top) => isWithin(mesh, top)) && isScenery(mesh);
    const ray = { origin: from.toArray(), direction: line.normalize().toArray(), sector: living(sector) };
    return clearLength(world, ray, length, this.#lensRadius, filter) / length;
  }

  update(dt: number): void {
    const { target } = this;
    this.gaze = undefined;
    if (!target) return;
    this.#swing(target, dt);
    const [{ distance, shoulder, lag }, { pose }] = [this.values, this];
    const [{ position: eye, sector }, scale, height] = [
      placementOf(target),
      scaleOf(target),
      this.heightOver(target, 1),
    ];
    eye.y += height;
    const trailing = this.trail.follow(eye, lag, dt, (2 + 150 * dt) * scale);
    const position = trailing.add(pose.toWorld(shoulder * scale, 0, distance * scale));
    const wanted = { position, rotation: pose.rotation, sector };
    // The line starts at the target, since a trailing point may be round a corner from it.
    const [settled, drawn] = [settledAbove(target, height), { ...wanted, position: eye }];
    const from = reachedFrom(this.engine.world, settled, drawn) === drawn ? eye : settled;
    const room = this.#room(target, from, wanted);
    this.#share = room + Math.min(gapAfter(this.#share - room, 0, RECOVERY, dt), 0);
    // On its way back out it may be passing a post.
    if (this.#share < room)
      this.#share *= this.#room(target, from, { ...wanted, position: from.clone().lerp(position, this.#share) });
    this.gaze = { ...wanted, position: from.clone().lerp(position, this.#share), target, eye };
    place(this.node, reachedFrom(this.engine.world, from, this.gaze));
  }
}
