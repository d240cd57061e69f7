import { Ray as Line, Matrix4, Plane, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { type Hold, holdOf } from '../scene/sharing.ts';
import type { Ray } from './pixels.ts';
import { Pointable } from './pointable.ts';
import type { Hit } from './raycast.ts';

/** A ray as it runs on the far side of the portals that a hit was seen through. */
export function rayBeyond({ warp }: Pick<Hit, 'warp'>, { origin, direction }: Ray): { origin: Vec3; direction: Vec3 } {
  if (!warp) return { origin, direction };
  const line = new Line(new Vector3(...origin), new Vector3(...direction)).applyMatrix4(new Matrix4().fromArray(warp));
  return { origin: line.origin.toArray(), direction: line.direction.toArray() };
}

/** One node being dragged: the plane, and how far the pointer has gone on it. */
export class Drag {
  readonly node: Node;
  readonly #hit: Hit;
  readonly #plane: Plane;
  readonly #start: Vector3;
  readonly #point: Vector3;
  /** From the point to the node. */
  readonly #grip: Vector3;
  #hold: Hold | undefined;

  constructor(node: Node, hit: Hit, ray: Ray) {
    const kind = node.drawn(Pointable)?.drag;
    const towardsPointer = new Vector3(...rayBeyond(hit, ray).direction).negate();
    const normal = kind === 'view' ? towardsPointer : new Vector3(...(kind === 'level' ? [0, 1, 0] : hit.normal));
    this.node = node;
    this.#hit = hit;
    this.#start = new Vector3(...hit.point);
    this.#point = this.#start.clone();
    this.#grip = new Vector3(...node.worldPosition).sub(this.#start);
    this.#plane = new Plane().setFromNormalAndCoplanarPoint(normal, this.#start);
  }

  get place(): { point: Vec3; normal: Vec3; offset: Vec3 } {
    const point = this.#point;
    const offset = point.clone().sub(this.#start);
    return { point: point.toArray(), normal: this.#plane.normal.toArray(), offset: offset.toArray() };
  }

  /** Returns whether the point moved. It stays put while the ray misses the plane, or meets it out of reach. */
  aim(ray: Ray): boolean {
    const { origin, direction } = rayBeyond(this.#hit, ray);
    const line = new Line(new Vector3(...origin), new Vector3(...direction));
    const distance = line.distanceToPlane(this.#plane);
    if (!distance || distance > (ray.maxDistance ?? Infinity)) return false;
    const point = line.at(distance, new Vector3());
    if (point.equals(this.#point)) return false;
    this.#point.copy(point);
    if (this.node.drawn(Pointable)?.follow) this.#moveNode();
    return true;
  }

  end(): void {
    this.#hold?.end();
  }

  #moveNode(): void {
    const { node } = this;
    this.#hold ??= holdOf(node);
    if (this.#hold.lost) return;
    const { parent } = node;
    const position = this.#point.clone().add(this.#grip);
    if (parent) position.applyMatrix4(new Matrix4().fromArray(parent.worldMatrix).invert());
    if (Number.isFinite(position.length())) node.setPosition(...position.toArray());
  }
}
