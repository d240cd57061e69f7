import { Box3, Matrix4, type Plane, Vector3 } from 'three/webgpu';
import { clipPolygon } from '../../geometry/clip.ts';
import { type PlacedPortal, SKIN } from '../../portals/placed.ts';
import { planesOf, type View } from '../../scene/view.ts';
import type { CachedPicture } from './cached-picture.ts';
import { areaOf, narrow, type Region, regionOf } from './region.ts';
import type { Sight, Size } from './sight.ts';

/** A portal as one sight sees it. It shows a sight, or a cached picture, or with neither a plain colour. */
export interface Opening {
  readonly portal: PlacedPortal;
  /** The convex parts that are in view, and their plane, in the view's space. */
  readonly pieces: readonly (readonly Vector3[])[];
  readonly plane: Plane;
  /** Around those parts, in the world. */
  readonly box: Box3;
  readonly region: Region;
  /** In pixels. */
  readonly area: number;
  /** Metres: along the view's axis to its nearest and farthest points, and from its plane to the eye. */
  readonly nearest: number;
  readonly farthest: number;
  readonly height: number;
  sight?: Sight;
  picture?: CachedPicture;
}

/** A portal with less area, in pixels, is left out. */
const SMALLEST = 1 / 64;

function toPixels(view: View, [width, height]: Size, { x, y, z }: Vector3): Vector3 {
  const depth = view.orthographic ? 1 : -z;
  return new Vector3(
    ((x / depth - view.left) / (view.right - view.left)) * width,
    ((y / depth - view.bottom) / (view.top - view.bottom)) * height,
  );
}

/** The portals that show in a sight, leaving aside what may hide them. */
export function openingsIn(sight: Sight, portals: readonly PlacedPortal[]): Opening[] {
  const { view, size } = sight;
  const toView = view.pose.clone().invert();
  // A portal between the eye and the near plane still shows, or the picture would blink as the eye passes.
  const own = planesOf(
    { ...sight.seen, pose: new Matrix4(), clip: [], near: view.orthographic ? view.near : 0 },
    [0, 0, 0],
  );
  const bounds = [...own, ...(view.clip ?? []).map((plane) => plane.clone().applyMatrix4(toView))];
  const worldBounds = bounds.map((plane) => plane.clone().applyMatrix4(view.pose));
  const outer = sight.region ?? regionOf(sight.rectangle);

  return portals.flatMap((portal) => {
    if (worldBounds.some((bound) => portal.corners.every((at) => bound.distanceToPoint(at) < -2 * SKIN))) return [];
    const plane = portal.plane.clone().applyMatrix4(toView);
    if (view.orthographic ? plane.normal.z <= 0 : plane.constant < -SKIN) return [];
    // An eye in the very plane is taken to be just before it.
    const shift = view.orthographic ? 0 : Math.max(SKIN - plane.constant, 0);
    plane.constant += shift;
    const corners = portal.corners.map((at) => at.clone().applyMatrix4(toView).addScaledVector(plane.normal, -shift));
    const pieces = portal.shape.pieces
      .map((piece) =>
        bounds.reduce<Vector3[]>(
          clipPolygon,
          piece.map((corner) => corners[corner]),
        ),
      )
      .filter((piece) => piece.length > 2);
    const polygons = pieces.map((piece) => piece.map((point) => toPixels(view, size, point)));
    const region = areaOf(polygons) >= SMALLEST ? narrow(outer, polygons) : [];
    const area = areaOf(region);
    if (!(area >= SMALLEST)) return [];
    const { min, max } = new Box3().setFromPoints(pieces.flat());
    const box = new Box3().setFromPoints(pieces.flat().map((point) => point.clone().applyMatrix4(view.pose)));
    return { portal, pieces, plane, box, region, area, nearest: -max.z, farthest: -min.z, height: plane.constant };
  });
}

/** Whether no ray from the eye can meet `a` before `b`. */
function neverCovers(a: Opening, b: Opening): boolean {
  const all = ({ pieces }: Opening, { plane }: Opening, side: number): boolean =>
    pieces.every((piece) => piece.every((point) => side * plane.distanceToPoint(point) > -SKIN));
  return a.nearest >= b.farthest || all(a, b, -1) || all(b, a, 1);
}

/** Puts each before those that it covers. Portals that cut through each other have no such order, and go by distance. */
export function nearestFirst(openings: readonly Opening[]): Opening[] {
  const byDistance = openings.toSorted((a, b) => a.nearest - b.nearest);
  const boxes = new Map(openings.map((opening) => [opening, new Box3().setFromPoints(opening.region.flat())]));
  const [ordered, met] = [[] as Opening[], new Set<Opening>()];
  const add = (opening: Opening): void => {
    if (met.has(opening)) return;
    met.add(opening);
    const box = boxes.get(opening) as Box3;
    for (const other of byDistance) {
      if (other.nearest >= opening.farthest) break;
      if (box.intersectsBox(boxes.get(other) as Box3) && !neverCovers(other, opening)) add(other);
    }
    ordered.push(opening);
  };
  byDistance.forEach(add);
  return ordered;
}
