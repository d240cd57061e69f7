import { Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { geometry } from '../../geometry/geometry.ts';
import { sphere } from '../../geometry/primitives.ts';
import { Hand } from '../../input/rig/components.ts';
import { show, spawnMarker, spawnMarkers, tint } from '../../input/rig/markers.ts';
import { isOwn, rayOf, targetTouched } from '../../input/rig/reach.ts';
import { nearestPlate } from '../../picking/plates.ts';
import { pointablesOver } from '../../picking/pointable.ts';
import { raycast } from '../../picking/raycast.ts';
import { material } from '../../scene/material.ts';
import { living, scaleOf } from '../../scene/placement.ts';

/** In metres of the room: where a ray starts, how long it is when it meets nothing, and how far it looks. */
const [START, STUB, FARTHEST] = [0.02, 1.2, 60];
/** The ray's radius, and the cursor's for each metre of distance. */
const [THICKNESS, CURSOR] = [0.0018, 0.008];
const COLORS = { idle: '#ffffff', keen: '#4fd2ff' };
const SIDES = 6;

/** From the origin to z = -1, with an opacity at each of its rings. */
function tube(opacities: readonly (readonly [number, number])[]) {
  const rings = opacities.flatMap(([along, alpha]) =>
    Array.from({ length: SIDES }, (_, side) => ({ along, alpha, angle: (2 * Math.PI * side) / SIDES })),
  );
  const quad = (at: number): number[] => {
    const next = at - (at % SIDES) + ((at + 1) % SIDES);
    return [at, at + SIDES, next, next, at + SIDES, next + SIDES];
  };
  return geometry({
    positions: Float32Array.from(rings.flatMap(({ along, angle }) => [Math.cos(angle), Math.sin(angle), -along])),
    colors: Float32Array.from(rings.flatMap(({ alpha }) => [1, 1, 1, alpha])),
    indices: Uint32Array.from(rings.slice(SIDES).flatMap((_, at) => quad(at))),
  });
}

/** A hand's ray, which ends in a cursor on what it meets. */
export class Beam {
  /** Whether it is on something that the hand can work. */
  keen = false;
  /** Whether the hand itself is on something that it can take. */
  touches = false;
  readonly #part: Node;
  readonly #root: Node;
  readonly #line: Node;
  readonly #stub: Node;
  readonly #cursor: Node;

  constructor(part: Node) {
    const clear = material({ unlit: true, alphaMode: 'blend' });
    this.#part = part;
    this.#root = spawnMarkers(part.world, 'ray', part);
    this.#line = spawnMarker(
      this.#root,
      tube([
        [0, 0],
        [0.04, 0.85],
        [1, 0.5],
      ]),
      clear,
      'line',
    ).setPosition(0, 0, -START);
    this.#stub = spawnMarker(
      this.#root,
      tube([
        [0, 0],
        [0.04, 0.7],
        [1, 0],
      ]),
      clear,
    ).setPosition(0, 0, -START);
    this.#stub.setScale(THICKNESS, THICKNESS, STUB);
    this.#cursor = spawnMarker(this.#root, sphere(1, { segments: 16 }), material({ unlit: true }), 'cursor');
    // A dark rim, which a white wall needs.
    spawnMarker(
      this.#cursor,
      sphere(1, { segments: 16 }),
      material({ unlit: true, color: '#14161a', opacity: 0.35 }),
    ).setScale(1.4);
    this.#root.visible = false;
  }

  /** `hand` has the `Hand` that works for the part, and is null while that rests. */
  draw(rig: Node, hand: Node | null): void {
    const { over = null, held = null } = hand?.get(Hand) ?? {};
    this.touches = !!hand && !!over && targetTouched(rig, hand) !== null;
    const ray = hand && !living(held) && !this.touches ? rayOf(this.#part) : null;
    const points = ray !== null && Number.isFinite(new Vector3(...ray.origin).dot(new Vector3(...ray.direction)));
    show(this.#root, points);
    this.keen = living(over) !== null;
    if (!ray || !points) return;
    const [{ world }, scale] = [rig, scaleOf(rig)];
    const plate = nearestPlate(world, { ...ray, maxDistance: FARTHEST * scale });
    const hit = raycast(world, ray.origin, ray.direction, {
      sector: ray.sector,
      maxDistance: plate?.distance ?? FARTHEST * scale,
      filter: (mesh) => !isOwn(rig, mesh),
      backFaces: false,
    });
    const met = hit ?? plate;
    this.keen ||= hit ? pointablesOver(hit.node).length > 0 : plate !== null;
    tint(this.#root, this.keen ? COLORS.keen : COLORS.idle);
    show(this.#stub, !met);
    for (const node of [this.#line, this.#cursor]) show(node, !!met);
    if (!met) return;
    const distance = met.distance / scale;
    if (Math.abs(distance + this.#cursor.position[2]) < 1e-6) return;
    this.#line.setScale(THICKNESS, THICKNESS, Math.max(distance - START, 1e-3));
    this.#cursor.setPosition(0, 0, -distance).setScale(CURSOR * Math.max(distance, 0.6));
  }
}
