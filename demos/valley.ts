// A mountain valley to walk in. Its land, plants and sky all follow from seeds, and one wind moves leaves, flag and smoke.
import { Camera, type Engine } from 'cyclorama';
import { cameras, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { input, Rig } from 'cyclorama/input';
import { nature } from 'cyclorama/nature';
import { particles } from 'cyclorama/particles';
import { Character, physics } from 'cyclorama/physics';
import { ui } from 'cyclorama/ui';
import { buildHomestead } from './valley/homestead.ts';
import { HEADING, onGround, raiseLand } from './valley/land.ts';
import { addWeather } from './valley/weather.ts';
import { plant } from './valley/woods.ts';

export const plugins = [nature(), physics(), input(), cameras(), particles(), ui()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const land = raiseLand(world);
  plant(land);
  buildHomestead(land);
  addWeather(engine, onGround(land, -1.4, 1.6, 1.6));

  const walker = world.spawn({ name: 'walker', position: onGround(land, 0, 0) }, Character(), Player(), Rig());
  const lens = Camera({ fov: 52, near: 0.15, far: 9000 });
  const eyes = FirstPersonCamera({ target: walker, yaw: -HEADING, pitch: 0 });
  world.spawn({ name: 'on foot', position: onGround(land, 0, 0, 1.7) }, lens, eyes).rotateY(-HEADING);
  world.spawn({ name: 'by the hut', position: onGround(land, 1, 30, 1.7) }, lens).lookAt(onGround(land, 12, 42, 3));
  world.spawn({ name: 'from the air', position: onGround(land, -40, -90, 70) }, lens).lookAt(onGround(land, 0, 900));
}
