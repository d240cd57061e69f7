// What can be told from where things are, and so holds for those that another machine moves.
import { Vector3 } from 'three';
import { watersOf } from '../../scene/water.ts';
import type { Context } from '../actors/actor.ts';
import type { BoatState } from '../service.ts';
import type { Solid } from '../solid.ts';
import { trimIn } from './sails.ts';
import { airAt, waterAt } from './surface.ts';

/** How far under the surface its lowest point is. Below 0 it is out of the water. */
export function depthOf({ world }: Context, solid: Solid): number {
  const [{ min, max }, centre] = [solid.bounds, solid.centreOfMass];
  const water = waterAt(watersOf(world), solid.layer.sector, centre, min.y);
  return water ? water.sample(centre.x, centre.z, max.x - min.x).height - min.y : -Infinity;
}

export function boatStateOf(context: Context, solid: Solid): BoatState {
  const toLocal = solid.pose.rotation.invert();
  const up = new Vector3(0, 1, 0).applyQuaternion(toLocal);
  const wind = airAt(context, solid.layer.sector, solid.centreOfMass).sub(solid.velocity).setY(0);
  return {
    speed: -solid.velocity.applyQuaternion(toLocal).z,
    heel: Math.atan2(-up.x, up.y),
    trim: trimIn(wind.applyQuaternion(toLocal)),
    afloat: depthOf(context, solid) > 0,
  };
}
