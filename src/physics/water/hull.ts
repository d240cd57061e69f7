// A body's shape as closed surfaces, and the part of it that lies under a plane.
import { Box3, Quaternion, Vector3 } from 'three';
import type { Jolt, JoltApi } from '../jolt/runtime.ts';
import { toQuaternion, toVector } from '../jolt/scratch.ts';
import type { Space } from '../space.ts';

/** All of a hull is in its body's axes, about the centre of mass. */
export interface Hull {
  /** Three corners for each triangle. */
  readonly corners: Float64Array;
  readonly volume: number;
  readonly bounds: Box3;
}

export class Displacement {
  volume = 0;
  /** Of the hull's section in the plane. */
  waterplane = 0;
  readonly centre = new Vector3();
  readonly bounds = new Box3();
}

const [a, b, c, d, e] = Array.from({ length: 5 }, () => new Vector3());
const [origin, edge, across, point] = Array.from({ length: 4 }, () => new Vector3());
const UP = new Vector3(0, 1, 0);

/** Adds a wet triangle, as a tetrahedron with its tip in the plane. The plane's own face then adds nothing, and need not be found. */
function add(p: Vector3, q: Vector3, r: Vector3, normal: Vector3, out: Displacement): void {
  across.subVectors(q, p).cross(edge.subVectors(r, p));
  const volume = across.dot(edge.subVectors(p, origin)) / 6;
  out.volume += volume;
  out.waterplane -= across.dot(normal) / 2;
  out.centre.addScaledVector(point.copy(origin).add(p).add(q).add(r), volume / 4);
  out.bounds.expandByPoint(p).expandByPoint(q).expandByPoint(r);
}

/** `p` is alone on its side of the plane. The numbers are the corners' heights over that. */
function cut(p: Vector3, q: Vector3, r: Vector3, hp: number, hq: number, hr: number, up: Vector3, out: Displacement) {
  d.lerpVectors(p, q, hp / (hp - hq));
  e.lerpVectors(p, r, hp / (hp - hr));
  if (hp < 0) add(p, d, e, up, out);
  else {
    add(d, q, r, up, out);
    add(d, r, e, up, out);
  }
}

/** What lies under the plane of the points whose product with `up` is `level`. */
export function displace(corners: Float64Array, up: Vector3, level: number, out: Displacement): Displacement {
  origin.copy(up).multiplyScalar(level);
  out.volume = 0;
  out.waterplane = 0;
  out.centre.set(0, 0, 0);
  out.bounds.makeEmpty();
  for (let i = 0; i < corners.length; i += 9) {
    const ha = a.fromArray(corners, i).dot(up) - level;
    const hb = b.fromArray(corners, i + 3).dot(up) - level;
    const hc = c.fromArray(corners, i + 6).dot(up) - level;
    if (ha < 0 === hb < 0 && hb < 0 === hc < 0) {
      if (ha < 0) add(a, b, c, up, out);
    } else if (hb < 0 === hc < 0) cut(a, b, c, ha, hb, hc, up, out);
    else if (ha < 0 === hc < 0) cut(b, c, a, hb, hc, ha, up, out);
    else cut(c, a, b, hc, ha, hb, up, out);
  }
  if (out.volume > 0) out.centre.divideScalar(out.volume);
  out.waterplane = Math.max(out.waterplane, 0);
  return out;
}

function whole(corners: Float64Array): Displacement {
  const top = corners.reduce((most, value) => Math.max(most, value), 0);
  return displace(corners, UP, 2 * top, new Displacement());
}

interface Leaf {
  readonly shape: Jolt.Shape;
  readonly position: Vector3;
  readonly rotation: Quaternion;
}

function leavesOf(api: JoltApi, shape: Jolt.Shape, position: Vector3, rotation: Quaternion): Leaf[] {
  const placed = (offset: Vector3): Vector3 => offset.applyQuaternion(rotation).add(position);
  if (shape.GetSubType() === api.EShapeSubType_OffsetCenterOfMass) {
    const inner = api.castObject(shape, api.OffsetCenterOfMassShape).GetInnerShape();
    const offset = toVector(inner.GetCenterOfMass()).sub(toVector(shape.GetCenterOfMass()));
    return leavesOf(api, inner, placed(offset), rotation);
  }
  if (shape.GetType() !== api.EShapeType_Compound) return [{ shape, position, rotation }];
  const compound = api.castObject(shape, api.CompoundShape);
  return Array.from({ length: compound.GetNumSubShapes() }, (_, i) => {
    const part = compound.GetSubShape(i);
    const turned = rotation.clone().multiply(toQuaternion(part.GetRotation()));
    return leavesOf(api, part.mShape, placed(toVector(part.GetPositionCOM())), turned);
  }).flat();
}

function cornersOf({ api, scratch }: Space, { shape, position, rotation }: Leaf): number[] {
  const everywhere = new api.AABox(scratch.xyz(-1e9, -1e9, -1e9), scratch.xyz(1e9, 1e9, 1e9));
  const found = new api.ShapeGetTriangles(
    shape,
    everywhere,
    scratch.xyz(0, 0, 0),
    scratch.quat(new Quaternion()),
    scratch.xyz(1, 1, 1),
  );
  const start = found.GetVerticesData() / 4;
  const corners = Float64Array.from(api.HEAPF32.subarray(start, start + found.GetNumTriangles() * 9));
  for (const object of [found, everywhere]) api.destroy(object);
  const { volume, centre } = whole(corners);
  if (!(volume > 0)) return [];
  // Facets lie inside a round shape, so they are moved out until they hold its true volume.
  const swell = Math.cbrt(shape.GetVolume() / volume);
  for (let i = 0; i < corners.length; i += 3)
    a.fromArray(corners, i)
      .sub(centre)
      .multiplyScalar(swell)
      .add(centre)
      .applyQuaternion(rotation)
      .add(position)
      .toArray(corners, i);
  return [...corners];
}

export function hullOf(space: Space, shape: Jolt.Shape): Hull {
  const leaves = leavesOf(space.api, shape, new Vector3(), new Quaternion());
  const corners = Float64Array.from(leaves.flatMap((leaf) => cornersOf(space, leaf)));
  const { volume, bounds } = whole(corners);
  return { corners, volume, bounds };
}
