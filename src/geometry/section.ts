import { type Plane, ShapeUtils, Vector2, Vector3 } from 'three';
import type { GeometryData } from './geometry.ts';
import { weld } from './weld.ts';

/** Ends of an outline that are nearer than this share of its size are joined, which closes seams and T-junctions. */
const GAP = 1e-3;
/** Joining takes the square of the number of loose ends. */
const MOST_LOOSE = 2000;

export interface Section {
  /** Anticlockwise seen from behind the plane. */
  readonly triangles: Vector3[][];
  /** One of the mesh's, next to the plane. */
  readonly vertex: number;
}

const welds = new WeakMap<Float32Array, Uint32Array>();

/** For each vertex, the first at the same place. It is worked out once. */
export function weldOf({ positions }: GeometryData): Uint32Array {
  const first = welds.get(positions) ?? weld(positions);
  welds.set(positions, first);
  return first;
}

/** Where a plane passes through the inside of a mesh. `rest` is the mesh before it was posed. Open surfaces have no inside. */
export function sectionOf({ positions, indices }: GeometryData, plane: Plane, rest: GeometryData): Section {
  const same = weldOf(rest);
  const { x, y, z } = plane.normal;
  const heights = new Float64Array(same.length);
  for (let i = 0; i < same.length; i++)
    heights[i] = x * positions[3 * i] + y * positions[3 * i + 1] + z * positions[3 * i + 2] + plane.constant;
  const across = (Math.abs(z) > Math.abs(x) ? new Vector3(0, z, -y) : new Vector3(-y, x, 0)).normalize();
  const up = across.clone().cross(plane.normal);

  // A crossed edge is named by its two ends, so that the triangles on either side of it agree.
  const next = new Map<number, number[]>();
  let vertex = 0;
  for (let at = 0, end = indices?.length ?? same.length; at < end; at += 3) {
    let [leaves, enters] = [-1, -1];
    for (let k = 0, j = 2; k < 3; j = k++) {
      const a = same[indices ? indices[at + j] : at + j];
      const b = same[indices ? indices[at + k] : at + k];
      if (heights[a] >= 0 === heights[b] >= 0) continue;
      if (heights[a] >= 0) leaves = a * same.length + b;
      else enters = b * same.length + a;
    }
    if (leaves === enters) continue;
    next.set(enters, [...(next.get(enters) ?? []), leaves]);
    vertex = indices ? indices[at] : at;
  }
  const [from, to] = [new Vector3(), new Vector3()];
  const pointOn = (edge: number): Vector2 => {
    const [a, b] = [Math.floor(edge / same.length), edge % same.length];
    from.fromArray(positions, 3 * a).lerp(to.fromArray(positions, 3 * b), heights[a] / (heights[a] - heights[b]));
    return new Vector2(from.dot(across), from.dot(up));
  };
  const middle = plane.coplanarPoint(new Vector3());
  const placed = (point: Vector2): Vector3 =>
    middle.clone().addScaledVector(across, point.x).addScaledVector(up, point.y);
  return { triangles: fill(loopsOf(next, pointOn)).map((corners) => corners.map(placed)), vertex };
}

function loopsOf(next: Map<number, number[]>, pointOn: (edge: number) => Vector2): Vector2[][] {
  const [loops, loose]: Vector2[][][] = [[], []];
  const reached = new Set([...next.values()].flat());
  for (const start of [...[...next.keys()].filter((edge) => !reached.has(edge)), ...next.keys()]) {
    while (next.get(start)?.length) {
      const chain = [pointOn(start)];
      let edge = next.get(start)?.pop();
      for (; edge !== undefined && edge !== start; edge = next.get(edge)?.pop()) chain.push(pointOn(edge));
      (edge === start ? loops : loose).push(chain);
    }
  }
  if (loose.length === 0 || loose.length > MOST_LOOSE) return loops;
  const gap = GAP * loose.flat().reduce((most, point) => Math.max(most, point.distanceTo(loose[0][0])), 0);
  for (let chain = loose.pop(); chain; chain = loose.pop()) {
    const last = chain[chain.length - 1];
    let [nearest, least] = [-1, chain.length > 2 ? last.distanceTo(chain[0]) : Infinity];
    for (const [index, [first]] of loose.entries())
      if (last.distanceTo(first) < least) [nearest, least] = [index, last.distanceTo(first)];
    if (least > gap) continue;
    if (nearest < 0) loops.push(chain);
    else loose.push(chain.concat(loose.splice(nearest, 1)[0]));
  }
  return loops;
}

/** A clockwise loop is a hole in the smallest anticlockwise one around it. */
function fill(loops: readonly Vector2[][]): Vector2[][] {
  const all = loops.map((points) => ({ points, area: ShapeUtils.area(points), holes: [] as Vector2[][] }));
  const outers = all.filter(({ area }) => area > 0).sort((a, b) => a.area - b.area);
  for (const { points, area } of all)
    if (area < 0) outers.find((outer) => outer.area >= -area && surrounds(outer.points, points[0]))?.holes.push(points);
  return outers.flatMap(({ points, holes }) => {
    const triangles = ShapeUtils.triangulateShape(points, holes);
    const corners = points.concat(holes.flat());
    return triangles.map((triangle) => triangle.map((index) => corners[index]));
  });
}

function surrounds(loop: readonly Vector2[], { x, y }: Vector2): boolean {
  let inside = false;
  for (let i = 0, j = loop.length - 1; i < loop.length; j = i++) {
    const [a, b] = [loop[i], loop[j]];
    if (a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y)) inside = !inside;
  }
  return inside;
}
