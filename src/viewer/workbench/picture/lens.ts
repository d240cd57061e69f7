import { Box3, Plane, Ray, Vector2, Vector3 } from 'three';
import { boxAround, isAuthored } from '../../../edit/nodes.ts';
import { type Engine, type Hit, type Node, pick, raycast } from '../../../index.ts';
import { isScenery } from '../../../net/people/scenery.ts';
import { rayThrough, sizeOf } from '../../../picking/pixels.ts';
import { placeIn } from '../../../picking/screen.ts';
import { forEachShownMesh, worldBox } from '../../../scene/meshes.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import type { View } from '../../../scene/view.ts';

const GROUND = new Plane(new Vector3(0, 1, 0));
/** A surface whose normal rises less is too steep to stand things on. */
const LEVEL = 0.7;

function footBefore({ node, distance, point }: Hit, ray: Ray, room: number): Vector3 {
  const before = ray.at(Math.max(distance - room, distance / 2), new Vector3());
  const options = { sector: sectorOf(node), portals: false, filter: isScenery };
  const floor = raycast(node.world, before.toArray(), [0, -1, 0], options);
  return before.setY(floor?.point[1] ?? Math.min(point[1], 0));
}

/** Between the world and the pixels of the picture, as the camera now stands. */
export class Lens {
  readonly size: Vector2;
  readonly view: View | undefined;
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.size = new Vector2(...sizeOf(engine, undefined));
    [this.view] = engine.observer.views(this.size.x / this.size.y);
  }

  get middle(): Vector2 {
    return this.size.clone().divideScalar(2);
  }

  /** Null behind the eye. */
  pixelOf(point: Vector3): Vector2 | null {
    const place = this.view && placeIn(this.view, point);
    return place && place.z > 0 ? new Vector2(place.x, place.y).multiply(this.size) : null;
  }

  /** What one pixel spans at a point. */
  metresAt(point: Vector3): number {
    const { view } = this;
    return view ? ((view.orthographic ? 1 : placeIn(view, point).z) * (view.top - view.bottom)) / this.size.y : 0;
  }

  rayAt({ x, y }: Vector2): Ray {
    const ray = rayThrough(this.#engine, x, y, undefined, true);
    return ray ? new Ray(new Vector3(...ray.origin), new Vector3(...ray.direction)) : new Ray();
  }

  hitAt({ x, y }: Vector2): Hit | null {
    return pick(this.#engine, x, y, { filter: isScenery });
  }

  /** Where a thing is put: on what is seen there, `room` before a wall, on the ground, or else `distance` away. */
  spotAt(pixel: Vector2, distance: number, room: number): Vector3 {
    const [hit, ray] = [this.hitAt(pixel), this.rayAt(pixel)];
    if (hit) return Math.abs(hit.normal[1]) > LEVEL ? new Vector3(...hit.point) : footBefore(hit, ray, room);
    const ground = ray.intersectPlane(GROUND, new Vector3());
    return ground && ground.distanceTo(ray.origin) < 4 * distance ? ground.setY(0) : ray.at(distance, new Vector3());
  }
}

/** The author's node that a mesh stands for: a terrain for its chunks, say. Null for the viewer's own. */
export function authoredOver({ node }: Hit): Node | null {
  let found: Node | null = node;
  for (let above: Node | null = node; above; above = above.parent) if (!isAuthored(above)) found = above.parent;
  return found;
}

/** As `boxAround`, with exploded parts where they are drawn. */
export function drawnBoxAround(nodes: readonly Node[]): Box3 {
  const [all, one, corners] = [new Box3(), new Box3(), new Float64Array(6)];
  for (const node of nodes)
    forEachShownMesh(node, true, (_, { bounds }, rows) => {
      worldBox(bounds, rows, corners);
      all.union(one.setFromArray(corners));
    });
  return all.isEmpty() ? boxAround(nodes) : all;
}
