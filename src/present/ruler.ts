import { Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { cylinder, sphere } from '../geometry/primitives.ts';
import { spawnMarker, spawnMarkers } from '../input/rig/markers.ts';
import { InSector, Look } from '../scene/components.ts';
import { type Material, material } from '../scene/material.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Label } from '../ui/text/components.ts';
import { Measurement } from './components.ts';
import { measured, placesOf } from './measuring.ts';

/** Radii, as shares of the distance from the eye. */
const [DOT, LINE] = [0.006, 0.002];
/** Sizes follow that distance in steps, so that a head that only sways writes nothing. */
const STEP = 1.2;
const UP = new Vector3(0, 1, 0);

/** What all the rulers of an engine are made of, so that they share their draws. */
export const rulerParts = (): { ball: Geometry; rod: Geometry; paint: Material } => ({
  ball: sphere(1, { segments: 12 }),
  rod: cylinder(1, 1, { segments: 8 }),
  paint: material({ unlit: true }),
});

/** The dots, lines and figure of one `Measurement`. They are plain meshes and a label, so walls and headsets show them too. */
export class Ruler {
  readonly #node: Node;
  readonly #root: Node;
  readonly #parts: ReturnType<typeof rulerParts>;
  #drawn = '';

  constructor(node: Node, parts: ReturnType<typeof rulerParts>) {
    this.#parts = parts;
    this.#node = node;
    this.#root = spawnMarkers(node.world, 'ruler');
  }

  get alive(): boolean {
    return this.#root.alive;
  }

  follow(eye: readonly number[]): void {
    const { points, color } = this.#node.drawn(Measurement) ?? Measurement.schema.defaults;
    const places = points.every(({ node }) => !node?.alive || node.shown)
      ? (placesOf(points.slice(0, 3), true) ?? [])
      : [];
    const reachOf = (place: Vector3): number =>
      STEP ** Math.round(Math.log(place.distanceTo(new Vector3(...eye)) || 1) / Math.log(STEP));
    const reaches = places.map(reachOf);
    const text = measured(this.#node)?.text;
    const sector = sectorOf(points[0]?.node?.alive ? points[0].node : this.#node);
    const drawn = JSON.stringify([places, reaches, text, color, sector?.id]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    const root = this.#root.set(Look, { tint: color }).set(InSector, { sector });
    const { ball, rod, paint } = this.#parts;
    if (root.children.length !== 2 * places.length - 1) {
      for (const child of root.children) child.destroy();
      for (let index = 0; index < 2 * places.length - 1; index++) spawnMarker(root, index % 2 ? rod : ball, paint);
    }
    const { children } = root;
    for (const [index, place] of places.entries()) {
      children[2 * index].setPosition(...place.toArray()).setScale(DOT * reaches[index]);
      if (index === 0) continue;
      const line = place.clone().sub(places[index - 1]);
      const radius = LINE * Math.min(reaches[index], reaches[index - 1]);
      children[2 * index - 1]
        .setPosition(...place.clone().addScaledVector(line, -0.5).toArray())
        .setScale(radius, line.length(), radius)
        .setRotation(...new Quaternion().setFromUnitVectors(UP, line.lengthSq() > 0 ? line.normalize() : UP).toArray());
    }
    if (!text || places.length < 2) return void root.remove(Label);
    const at = places.length > 2 ? places[1] : places[0].clone().lerp(places[1], 0.5);
    root.set(Label, { text, point: at.toArray(), color, weight: 600, leader: 16, priority: 1 });
  }

  dispose(): void {
    if (this.#root.alive) this.#root.destroy();
  }
}
