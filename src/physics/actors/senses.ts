// What a character finds out about its surroundings, besides what Jolt's own controller does.
import { type Plane, Vector3 } from 'three';
import { FLUSH, PARALLEL } from '../jolt/layout.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { toVector } from '../jolt/scratch.ts';
import type { Space } from '../space.ts';

export type Filters = [
  Jolt.BroadPhaseLayerFilter,
  Jolt.ObjectLayerFilter,
  Jolt.BodyFilter,
  Jolt.ShapeFilter,
  Jolt.TempAllocator,
];

/** The normal of the first thing on a ray, which is as long as `way`. */
export function normalAlong(
  space: Space,
  [trees, layers, bodies, shapes]: Filters,
  start: Vector3,
  way: Vector3,
): Vector3 | null {
  const { api, scratch } = space;
  const ray = new api.RRayCast(space.pointOf(start), scratch.vector(way));
  const [settings, collector] = [new api.RayCastSettings(), new api.CastRayClosestHitCollisionCollector()];
  settings.mBackFaceModeTriangles = api.EBackFaceMode_CollideWithBackFaces;
  space.system.GetNarrowPhaseQueryNoLock().CastRay(ray, settings, collector, trees, layers, bodies, shapes);
  const { mBodyID, mSubShapeID2, mFraction } = collector.mHit;
  const solid = collector.HadHit() ? space.solidWith(mBodyID.GetIndexAndSequenceNumber()) : undefined;
  const normal = solid
    ? toVector(solid.body.GetWorldSpaceSurfaceNormal(mSubShapeID2, ray.GetPointOnRay(mFraction)))
    : null;
  for (const object of [ray, settings, collector]) api.destroy(object);
  return normal;
}

const OTHER_CALLS = ['ContactAdded', 'ContactPersisted', 'ContactRemoved', 'ContactSolve']
  .flatMap((call) => [`On${call}`, `OnCharacter${call}`])
  .concat('OnAdjustBodyVelocity', 'OnCharacterContactValidate');

/** Has a character whose middle is at `centre` pass through the wall that a portal is on, while `move` runs. */
export function throughWall(
  space: Space,
  character: Jolt.CharacterVirtual,
  filters: Filters,
  centre: Vector3,
  plane: Plane,
  move: () => void,
): void {
  const { api } = space;
  const gap = plane.distanceToPoint(centre) - FLUSH;
  // Such as a door that is shut in front of it.
  if (gap > 0 && normalAlong(space, filters, centre, plane.normal.clone().multiplyScalar(-gap))) {
    move();
    return;
  }
  const mouth = plane.projectPoint(centre, new Vector3());
  const listener = Object.assign(
    new api.CharacterContactListenerJS(),
    Object.fromEntries(OTHER_CALLS.map((call) => [call, () => true])),
    {
      OnContactValidate(_character: number, id: number, part: number): boolean {
        const solid = space.solidWith(api.HEAPU32[id / 4]);
        const isFixed = solid && solid.motion !== 'dynamic' && solid.layer.role !== 'character';
        if (!isFixed || (solid.layer.role === 'barrier' && !solid.scenery)) return true;
        // A box gives the face that is nearest the point, which for a floor that ends at the portal may be its end.
        if (!solid.scenery && solid.bounds.distanceToPoint(mouth) > 10 * FLUSH) return true;
        const normal = solid.body.GetWorldSpaceSurfaceNormal(
          api.wrapPointer(part, api.SubShapeID),
          space.pointOf(mouth),
        );
        return Math.abs(toVector(normal).dot(plane.normal)) < PARALLEL;
      },
    },
  );
  character.SetListener(listener);
  try {
    move();
  } finally {
    character.SetListener(api.wrapPointer(0, api.CharacterContactListener));
    api.destroy(listener);
  }
}
