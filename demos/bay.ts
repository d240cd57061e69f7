// Port Royal, Jamaica, before the earthquake of 1692. Walk, swim, sail or fly, at any hour and in any weather.
import type { Engine } from 'cyclorama';
import { audio } from 'cyclorama/audio';
import { cameras } from 'cyclorama/cameras';
import { input } from 'cyclorama/input';
import { nature } from 'cyclorama/nature';
import { net } from 'cyclorama/net';
import { particles } from 'cyclorama/particles';
import { physics } from 'cyclorama/physics';
import { ui } from 'cyclorama/ui';
import { dressBeach } from './bay/beach.ts';
import { buildCitadel } from './bay/citadel.ts';
import { addControls } from './bay/controls.ts';
import { startDay } from './bay/day.ts';
import { layGround } from './bay/ground.ts';
import { releaseGulls } from './bay/gulls.ts';
import { raiseMountains } from './bay/mountains.ts';
import { takeOrders } from './bay/orders.ts';
import { growReef } from './bay/reef.ts';
import { launchFleet, launchSloop } from './bay/ships.ts';
import { surfaces } from './bay/surface.ts';
import { buildTown } from './bay/town.ts';
import { placeCameras } from './bay/views.ts';

export const plugins = [nature(), physics(), input(), cameras(), particles(), audio(), ui(), net(), surfaces];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  startDay(engine);
  for (const build of [layGround, raiseMountains, buildTown, dressBeach, growReef, launchFleet]) build(world);
  releaseGulls(engine);
  takeOrders(engine, launchSloop(world));
  placeCameras(world, buildCitadel(world));
}

export async function local(engine: Engine): Promise<void> {
  addControls(engine);
}
