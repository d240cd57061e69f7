// A clearing at dusk. Feed the fire, raise the wind, put it out, or send up a rocket and wait for the bang.
import { Camera, type Engine } from 'cyclorama';
import { audio } from 'cyclorama/audio';
import { cameras, OrbitCamera } from 'cyclorama/cameras';
import { input } from 'cyclorama/input';
import { particles } from 'cyclorama/particles';
import { ui } from 'cyclorama/ui';
import { blazing } from './campfire/blaze.ts';
import { pitchCamp } from './campfire/camp.ts';
import { addControls } from './campfire/controls.ts';
import { layFire } from './campfire/fire.ts';
import { plantRocket } from './campfire/rocket.ts';
import { putUpSigns } from './campfire/signs.ts';
import { growWoods } from './campfire/woods.ts';

export const plugins = [input(), cameras(), particles(), audio(), ui(), blazing];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const orbit = OrbitCamera({ center: [0.1, 1, 0], minDistance: 1.2, maxDistance: 11, maxPitch: 0.05 });
  world
    .spawn({ name: 'by the fire', position: [1, 1.45, 4.3] }, Camera({ fov: 52, far: 600 }), orbit)
    .lookAt([0.1, 1, 0]);
  growWoods(world);
  const hearth = layFire(world);
  const radio = pitchCamp(world);
  putUpSigns(world);
  addControls(engine, { hearth, radio, launch: plantRocket(engine, [-8, 0, -54]) });
}
