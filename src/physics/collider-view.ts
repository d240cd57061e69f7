// The debugger's view of the shapes that Jolt really has, which may differ from what their components seem to say.
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { DebugDrawing } from '../core/debugging.ts';
import type { Jolt } from './jolt/runtime.ts';
import { toVector } from './jolt/scratch.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

export type ColliderKind = 'awake' | 'asleep' | 'static' | 'kinematic' | 'trigger' | 'scenery';

/** With more corners than this, matching edges would hold the page, so each triangle draws its own. */
const MOST_MATCHED = 60_000;
/** The cosine past which two triangles are one face. */
const FLAT = 0.9999;
const ONE = new Vector3(1, 1, 1);

function kindOf({ layer, scenery, motion, awake }: Solid): ColliderKind {
  if (layer.role === 'trigger') return 'trigger';
  if (scenery) return 'scenery';
  if (motion === 'static' || motion === 'kinematic') return motion;
  return awake ? 'awake' : 'asleep';
}

/** About its centre of mass. */
function trianglesOf({ api, scratch }: Space, shape: Jolt.Shape): Float32Array {
  const everywhere = new api.AABox(scratch.xyz(-1e9, -1e9, -1e9), scratch.xyz(1e9, 1e9, 1e9));
  const upright = scratch.quat(new Quaternion());
  const found = new api.ShapeGetTriangles(shape, everywhere, scratch.xyz(0, 0, 0), upright, scratch.vector(ONE));
  const start = found.GetVerticesData() / 4;
  const corners = api.HEAPF32.slice(start, start + found.GetNumTriangles() * 9);
  for (const object of [found, everywhere]) api.destroy(object);
  return corners;
}

function allEdges(corners: Float32Array): Float32Array {
  const ends = new Float32Array(corners.length * 2);
  for (let at = 0; at < corners.length; at += 3) {
    const next = at % 9 === 6 ? at - 6 : at + 3;
    for (let axis = 0; axis < 3; axis++) {
      ends[2 * at + axis] = corners[at + axis];
      ends[2 * at + 3 + axis] = corners[next + axis];
    }
  }
  return ends;
}

/** Each edge once, less the diagonals of flat faces. */
function creases(corners: Float32Array): Float32Array {
  const edges = new Map<string, { ends: number[]; normal: Vector3 }>();
  for (let at = 0; at < corners.length; at += 9) {
    const points = [0, 3, 6].map((offset) => new Vector3().fromArray(corners, at + offset));
    const normal = points[1].clone().sub(points[0]).cross(points[2].clone().sub(points[0])).normalize();
    for (const [index, point] of points.entries()) {
      const ends = [point.toArray(), points[(index + 1) % 3].toArray()];
      const key = ends.map(String).sort().join();
      const twin = edges.get(key);
      if (!twin) edges.set(key, { ends: ends.flat(), normal });
      else if (Math.abs(twin.normal.dot(normal)) > FLAT) edges.delete(key);
    }
  }
  return Float32Array.from([...edges.values()].flatMap(({ ends }) => ends));
}

export function colliderView(space: Space, colors: Readonly<Record<ColliderKind, string>>): DebugDrawing {
  let known = new Map<string, Float32Array>();
  const matrix = new Matrix4();
  return (pen) => {
    const [before, eye] = [known, new Vector3(...pen.eye)];
    known = new Map();
    const nearestFirst = space.solids
      .flatMap((solid) =>
        solid?.layer.sector === pen.sector ? { solid, away: solid.bounds.distanceToPoint(eye) } : [],
      )
      .sort((a, b) => a.away - b.away);
    for (const { solid } of nearestFirst) {
      if (pen.full) break;
      const shape = solid.body.GetShape();
      // A shape's address may go to another.
      const key = `${space.api.getPointer(shape)} ${toVector(shape.GetLocalBounds().mMax).toArray()}`;
      let ends = solid.motion === 'soft' ? allEdges(trianglesOf(space, shape)) : (known.get(key) ?? before.get(key));
      if (!ends) {
        const corners = trianglesOf(space, shape);
        ends = corners.length / 3 > MOST_MATCHED ? allEdges(corners) : creases(corners);
      }
      known.set(key, ends);
      pen.lines(ends, colors[kindOf(solid)], matrix.compose(solid.centreOfMass, solid.pose.rotation, ONE).elements);
    }
  };
}
