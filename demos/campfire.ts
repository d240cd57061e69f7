// A clearing at dusk. Feed the fire, raise the wind, put it out, or send up a rocket and wait for the bang.
import { Camera, type Engine } from 'cyclorama';
import { audio } from 'cyclorama/audio';
import { particles } from 'cyclorama/particles';
import { ui } from 'cyclorama/ui';
import { blazing } from './campfire/blaze.ts';
import { pitchCamp } from './campfire/camp.ts';
import { addControls } from './campfire/controls.ts';
import { layFire } from './campfire/fire.ts';
import { plantRocket } from './campfire/rocket.ts';
import { putUpSigns } from './campfire/signs.ts';
import { growWoods } from './campfire/woods.ts';

export const plugins = [particles(), audio(), ui(), blazing];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ name: 'by the fire', position: [1.1, 1.45, 4.3] }, Camera({ fov: 52, far: 600 })).lookAt([0.3, 1, 0]);
  growWoods(world);
  const hearth = layFire(world);
  const radio = pitchCamp(world);
  putUpSigns(world);
  addControls(engine, { hearth, radio, launch: plantRocket(engine, [-8, 0, -54]) });
}
