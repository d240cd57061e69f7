import { Plane, Vector3 } from 'three';
import { checkNumbers, field, invalid } from '../core/fields.ts';
import type { Bounds, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { planesOf, type View } from '../scene/view.ts';
import { SlotFlag } from '../visibility/slots.ts';
import { PlacedMesh } from './placed-mesh.ts';
import { boxRegion, convexRegion, type Region, sphereRegion } from './regions.ts';
import { checkDistance, checkOptions, checkPoint, openScope, type ScopeOptions } from './scope.ts';

export interface QueryOptions extends ScopeOptions {
  /** Whether a triangle, line or point of the mesh must touch the region. Unless given, its world box is enough. */
  exact?: boolean;
}

const KEYS = ['filter', 'sector', 'exact'];
const exactField = field.boolean();
/** Covers the rounding of a plane to single precision, as a share of its distance from the index's origin. */
const PLANE_SLACK = 2 ** -20;

/** The shown meshes that touch a world box, in the order of their creation. Its sides may be infinite. */
export function queryBox(scope: World | Node, box: Bounds, options: QueryOptions = {}): Node[] {
  checkNumbers(box?.min, 3, 'box.min');
  checkNumbers(box.max, 3, 'box.max');
  const { min, max } = box;
  if (![0, 1, 2].every((axis) => min[axis] <= max[axis] && min[axis] < Infinity && max[axis] > -Infinity)) {
    throw invalid('box', 'a `min` that is nowhere above `max`', [min, max].flat());
  }
  return query(scope, boxRegion(min, max), options);
}

/** The shown meshes within `radius` of a world point, in the order of their creation. */
export function querySphere(scope: World | Node, centre: Vec3, radius: number, options: QueryOptions = {}): Node[] {
  checkPoint(centre, 'centre');
  checkDistance(radius, 'radius');
  return query(scope, sphereRegion(centre, radius), options);
}

/** The shown meshes in a view's frustum, hidden by others or not. `engine.observer.views(aspect)` gives views. */
export function queryFrustum(scope: World | Node, view: View, options: QueryOptions = {}): Node[] {
  const expected = 'a view with finite sides, as engine.observer.views(aspect) gives';
  if (!view?.pose?.isMatrix4) throw invalid('view', expected, view);
  const eye = new Vector3().setFromMatrixPosition(view.pose).toArray();
  const clip = (view.clip ?? []).map((plane) => plane.clone().translate(new Vector3(...eye).negate()));
  const planes = [...planesOf(view, eye), ...clip];
  if (!planes.every(({ normal, constant }) => Number.isFinite(normal.length() + constant))) {
    throw invalid('view', expected, view);
  }
  checkOptions('query options', options, KEYS);
  const sector = options.sector === undefined ? view.sector : options.sector;
  return query(scope, convexRegion(eye, planes), { ...options, sector });
}

function query(within: World | Node, region: Region, options: QueryOptions): Node[] {
  checkOptions('query options', options, KEYS);
  const exact = exactField.parse(options.exact ?? false, 'exact');
  const { world, slots, sector, accepts } = openScope(within, options);
  const shift = new Vector3(...slots.origin).sub(new Vector3(...region.centre));
  const planes = region.planes.map((plane) => {
    const constant = plane.distanceToPoint(shift);
    return new Plane(plane.normal, constant + (Math.abs(plane.constant) + shift.length()) * PLANE_SLACK);
  });
  const count = slots.cull(planes, SlotFlag.Queried, sector);
  const found: Node[] = [];
  // A copy, since a filter may run queries of its own.
  for (const slot of slots.visible.data.slice(0, count)) {
    const node = world.store.nodes[slot] as Node;
    const mesh = new PlacedMesh(node, slots.geometries[slot] as Geometry, region.centre);
    if (!region.reachesBox(mesh.bounds()) || !accepts(node)) continue;
    if (!exact || mesh.some(region.reachesBox, region.touches)) found.push(node);
  }
  return found.sort((a, b) => a.serial - b.serial);
}
