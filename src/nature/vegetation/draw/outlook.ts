import { Matrix3, Vector3 } from 'three/webgpu';
import { downwind, gustsOf, type WindValues } from '../../../scene/wind.ts';
import type { Viewpoint } from '../../../visibility/viewpoint.ts';
import { HABITS } from '../kinds.ts';
import { STEPS } from '../record.ts';
import { Outlook } from './call.ts';
import { SWAY_PERIOD } from './layout.ts';
import type { Stand } from './stand.ts';
import type { Workshop } from './workshop.ts';

/** Undergrowth dwindles over this share of its view distance, or its end would show as a ring on the ground. */
const DWINDLING = 0.6;

/** How a stand looks from a viewpoint. Its forms join the frame's entries. */
export function outlookOf(workshop: Workshop, stand: Stand, viewpoint: Viewpoint, wind: WindValues | null): Outlook {
  const { slots, lights, engine } = workshop.tools;
  const { head, placed, herbarium, pager } = stand;
  const [outlook, scale] = [new Outlook(), placed.matrix.getMaxScaleOnAxis()];
  const headInWorld = head.clone().applyMatrix4(placed.matrix);
  const eye = new Vector3(...viewpoint.eye).applyMatrix4(placed.inverse).sub(head);
  const { viewDistance, all } = pager.tiers;
  outlook.toWorld.copy(placed.matrix).setPosition(new Vector3(...slots.origin).negate().add(headInWorld));
  outlook.eye.set(eye.x, eye.y, eye.z, viewpoint.perMetre);
  outlook.reach.set(
    placed.plot.scatter.plan.spacing / STEPS,
    all[0].start,
    viewDistance,
    viewpoint.atAnyDistance / scale,
  );
  outlook.plot.set(head.y, workshop.next, 2 * lights.scopes.numberOf(placed.node) + 1, scale);
  outlook.atlas.set(
    ...herbarium.cells,
    placed.plot.species.some(({ kind }) => HABITS[kind].solid) ? 1e-6 : DWINDLING,
    0,
  );

  for (const [index, { specimen, least, step, sway, variation, tint, casts }] of stand.kinds.entries()) {
    workshop.add(least, step, sway, variation);
    workshop.add(...specimen.extent.toArray());
    workshop.add(...tint, Number(casts));
    workshop.add(...herbarium.cellOf(index), 1 / specimen.cardError, 0);
    workshop.add(specimen.pivot, specimen.crown, 0, 0);
  }
  if (!wind) return outlook;

  const { time } = engine.clock;
  const toPlot = new Matrix3().setFromMatrix4(placed.matrix).transpose();
  const way = new Vector3(...downwind(wind)).applyMatrix3(toPlot).divideScalar(scale);
  outlook.wind.set(way.x, way.z, wind.speed / 10, time % SWAY_PERIOD);
  for (const [wave, { number, phase, share }] of gustsOf(wind, time).entries()) {
    const inWorld = new Vector3(number[0], 0, number[1]);
    const [atHead, { x, z }] = [(inWorld.dot(headInWorld) - phase) % (2 * Math.PI), inWorld.applyMatrix3(toPlot)];
    for (const [column, value] of [x, z, atHead, share].entries()) outlook.gusts.elements[4 * column + wave] = value;
  }
  return outlook;
}
