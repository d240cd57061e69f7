import { Box3, Plane, Vector3 } from 'three/webgpu';
import { clipPolygon } from '../../geometry/clip.ts';

/** Part of a picture, as convex polygons that may overlap. They are in pixels from the bottom left, with Z at 0. */
export type Region = readonly (readonly Vector3[])[];

/** Left, bottom, right and top, in whole pixels. */
export type Rectangle = readonly [number, number, number, number];

/** Pixels by which a region outgrows its portal. It covers the GPU's rounding of corners, so no sample is missed. */
const OVERLAP = 1 / 8;
/** Concave portals seen through each other multiply their pieces. Past this many, their rectangle stands in. */
const MAX_PIECES = 1024;

/** Negative if it runs clockwise. */
function signedArea(polygon: readonly Vector3[]): number {
  const twice = polygon.reduce((sum, a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    return sum + a.x * b.y - b.x * a.y;
  }, 0);
  return twice / 2;
}

export function areaOf(region: Region): number {
  return region.reduce((sum, polygon) => sum + Math.abs(signedArea(polygon)), 0);
}

export function regionOf([left, bottom, right, top]: Rectangle): Region {
  return [[new Vector3(left, bottom), new Vector3(right, bottom), new Vector3(right, top), new Vector3(left, top)]];
}

export function rectangleOf(region: Region): Rectangle {
  const { min, max } = new Box3().setFromPoints(region.flat());
  return [Math.floor(min.x + 1e-6), Math.floor(min.y + 1e-6), Math.ceil(max.x - 1e-6), Math.ceil(max.y - 1e-6)];
}

/** The lines around a polygon, each moved out a little. Those of its box blunt the sharp corners. */
function fenceOf(polygon: readonly Vector3[], { min, max }: Box3): Plane[] {
  const sense = Math.sign(signedArea(polygon));
  const sides = polygon.flatMap((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    const inwards = new Vector3(a.y - b.y, b.x - a.x).multiplyScalar(sense);
    return inwards.length() > 1e-3 ? [new Plane().setFromNormalAndCoplanarPoint(inwards.normalize(), a)] : [];
  });
  sides.push(new Plane(new Vector3(1, 0), -min.x), new Plane(new Vector3(0, 1), -min.y));
  sides.push(new Plane(new Vector3(-1, 0), max.x), new Plane(new Vector3(0, -1), max.y));
  for (const side of sides) side.constant += OVERLAP;
  return sides;
}

/** What a region shares with a portal's polygons, grown by a fraction of a pixel. */
export function narrow(region: Region, polygons: Region): Region {
  const boxes = region.map((piece) => new Box3().setFromPoints([...piece]).expandByScalar(OVERLAP));
  const shared = polygons.flatMap((polygon) => {
    if (signedArea(polygon) === 0) return [];
    const box = new Box3().setFromPoints([...polygon]);
    const fence = fenceOf(polygon, box);
    return region
      .filter((_, i) => boxes[i].intersectsBox(box))
      .map((piece) => fence.reduce<readonly Vector3[]>(clipPolygon, piece))
      .filter((piece) => piece.length > 2);
  });
  return shared.length > MAX_PIECES ? regionOf(rectangleOf(shared)) : shared;
}
