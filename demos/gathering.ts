// A terrace to meet on, under `cyclorama serve`: things to pass round, a globe to present, and a panel that all share.
import { Camera, type Engine, Light } from 'cyclorama';
import { input } from 'cyclorama/input';
import { net } from 'cyclorama/net';
import { physics } from 'cyclorama/physics';
import { panel, ui } from 'cyclorama/ui';
import { raiseSky, TO_SUN } from './city/sky.ts';
import { offerLayers, raiseGlobe } from './gathering/globe.ts';
import { layTerrace, setTable } from './gathering/terrace.ts';

export const plugins = [physics(), input(), ui(), net()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  raiseSky(world);
  const sun = Light({ type: 'directional', intensity: 2.2, color: '#fff3e0', shadows: true, range: 24 });
  world.spawn({ name: 'sun', position: TO_SUN }, sun).lookAt([0, 0, 0]);
  layTerrace(world);
  const tidy = setTable(engine);
  const globe = raiseGlobe(world, [1.7, 1.5, -2]);

  const shared = panel(world, {
    title: 'For everyone',
    show: 'world',
    width: 260,
    position: [-1.7, 2.05, -1.9],
    scale: 2.4,
  });
  shared.node.rotateY(0.35);
  shared.text({ text: 'Walk to the table to carry things. In a room, you can also drag them.', style: 'note' });
  shared.slider({ label: 'Turn the globe', max: 360, step: 1, unit: '°' }, (degrees) =>
    globe.setRotation(0, 0, 0, 1).rotateY((degrees * Math.PI) / 180),
  );
  shared.button('Tidy the table', tidy);

  world
    .spawn({ name: 'at the table', position: [0, 1.64, 2.7] }, Camera({ fov: 58, far: 1000 }))
    .lookAt([0, 0.8, -0.6]);
  world
    .spawn({ name: 'at the globe', position: [1.3, 1.64, -0.3] }, Camera({ fov: 58, far: 1000 }))
    .lookAt([1.7, 1.5, -2]);
}

export async function local(engine: Engine): Promise<void> {
  offerLayers(engine.world);
}
