// Questions about one solid.
import { Ray, Triangle, Vector3 } from 'three';
import type { Solid } from './solid.ts';
import type { Probe, Tree } from './tree.ts';

const [centre, nearest, normal] = [new Vector3(), new Vector3(), new Vector3()];
const MOST_ADVANCES = 24;

/** A ball's way along a line, as far as the first thing that it meets. */
export class Sweep implements Probe {
  /** In the space of the solid that is being searched. */
  readonly from = new Vector3();
  readonly motion = new Vector3();
  reach = 0;
  limit = 1;
  /** What it met, at `limit` of the way. The normal points from `point` to the ball. */
  solid: Solid | null = null;
  triangle = 0;
  readonly point = new Vector3();
  readonly normal = new Vector3();
  readonly #start = new Vector3();
  readonly #way = new Vector3();
  #radius = 0;
  #searched: Solid | null = null;

  begin(from: Vector3, to: Vector3, radius: number): this {
    this.#start.copy(from);
    this.#way.subVectors(to, from);
    this.#radius = radius;
    this.limit = 1;
    this.solid = null;
    return this;
  }

  against(solid: Solid): this {
    this.#searched = solid;
    this.from.copy(this.#start).applyMatrix4(solid.inverse);
    this.motion.addVectors(this.#start, this.#way).applyMatrix4(solid.inverse).sub(this.from);
    this.reach = this.#radius * solid.shrink * 1.001;
    solid.tree.search(this);
    return this;
  }

  /** Where the ball stopped. */
  end(out: Vector3): Vector3 {
    return out.copy(this.#start).addScaledVector(this.#way, this.limit);
  }

  /**
   * A triangle lies wholly behind the plane through its nearest point, so going up to that plane is always safe. That
   * treats faces, edges and corners alike, and leaves no gap between them for rounding to open.
   */
  visit(index: number): void {
    const solid = this.#searched as Solid;
    const triangle = solid.triangle(index);
    for (let share = 0, tries = 0; share < this.limit; tries++) {
      centre.copy(this.#start).addScaledVector(this.#way, share);
      const distance = normal.subVectors(centre, triangle.closestPointToPoint(centre, nearest)).length();
      if (distance > this.#radius * 1e-6) normal.divideScalar(distance);
      else solid.frontOf(triangle, normal);
      const [closing, gap] = [-normal.dot(this.#way), distance - this.#radius];
      if (!(closing > this.#radius * 1e-9 && distance >= 0)) return;
      if (gap > this.#radius * 1e-6 && tries < MOST_ADVANCES) share += gap / closing;
      else {
        [this.limit, this.solid, this.triangle] = [share, solid, index];
        this.point.copy(nearest);
        this.normal.copy(normal);
      }
    }
  }
}

/** Off the axes, so that they do not run along the edges of ordinary models. */
const WAYS = [new Vector3(1, 0.131, 0.073), new Vector3(-0.117, 1, 0.091), new Vector3(-0.067, -0.103, 1)].flatMap(
  (way) => [way.normalize(), way.clone().negate()],
);

class FaceFinder implements Probe {
  readonly #ray = new Ray();
  readonly #corners = new Triangle();
  readonly from = this.#ray.origin;
  readonly motion = this.#ray.direction;
  reach = 1e-12;
  limit = 0;
  #tree: Tree | null = null;
  #back = false;

  seesBack(tree: Tree, way: Vector3): boolean {
    [this.#tree, this.limit, this.#back] = [tree, Number.MAX_VALUE, false];
    this.motion.copy(way);
    tree.search(this);
    return this.#back;
  }

  visit(index: number): void {
    const [tree, { a, b, c }] = [this.#tree as Tree, this.#corners];
    const [p, q, r] = [tree.corner(index, 0, a), tree.corner(index, 1, b), tree.corner(index, 2, c)];
    const distance = this.#ray.intersectTriangle(p, q, r, false, nearest)?.distanceTo(this.from) ?? Infinity;
    if (distance >= this.limit) return;
    this.limit = distance;
    this.#back = !this.#corners.isFrontFacing(this.motion);
  }
}

const faces = new FaceFinder();

/** Whether most ways from the point meet the back of a face, so that a mesh may have a hole and a sheet has no inside. */
export function contains(solid: Solid, point: Vector3): boolean {
  if (!solid.bounds.containsPoint(point)) return false;
  faces.from.copy(point).applyMatrix4(solid.inverse);
  let [backs, others] = [0, 0];
  for (let i = 0; backs < 4 && others < 3; i++) {
    if (faces.seesBack(solid.tree, WAYS[i])) backs++;
    else others++;
  }
  return backs === 4;
}

/** The triangle of one of a solid's trees that is nearest to a point, or -1 if none is within `reach`. */
export function nearestTriangle(solid: Solid, tree: Tree, point: Vector3, reach: number): number {
  let [found, least] = [-1, reach];
  const probe: Probe = {
    ...{
      from: point.clone().applyMatrix4(solid.inverse),
      motion: new Vector3(),
      reach: reach * solid.shrink,
      limit: 1,
    },
    visit(index) {
      const distance = solid.triangle(index, tree).closestPointToPoint(point, nearest).distanceTo(point);
      if (distance < least) [found, least, probe.reach] = [index, distance, distance * solid.shrink];
    },
  };
  tree.search(probe);
  return found;
}
