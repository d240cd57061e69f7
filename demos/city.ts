// A city of which little can be seen at once. Nothing is marked as an occluder, and no level of detail is made by hand.
import { Camera, type Engine, Light } from 'cyclorama';
import { Buildings } from './city/buildings.ts';
import { Traffic } from './city/cars.ts';
import { blocks, PITCH, STREET } from './city/plan.ts';
import { raiseSky, TO_SUN } from './city/sky.ts';
import { Streets } from './city/streets.ts';
import { Trees } from './city/trees.ts';

export default async function city(engine: Engine): Promise<void> {
  const { world, random } = engine;
  const streets = new Streets(world);
  const buildings = new Buildings(world, random.fork('buildings'));
  const trees = new Trees(world, random.fork('trees'));
  const traffic = new Traffic(world, random.fork('traffic'));
  for (const { name, position, isPark, centrality } of blocks()) {
    const block = world.spawn({ name, position });
    streets.surround(block, isPark);
    trees.line(block);
    traffic.park(block);
    if (isPark) trees.fillPark(block);
    else buildings.fill(block, centrality);
  }
  trees.plantWoods();
  engine.on('update', ({ time }) => traffic.drive(time));

  raiseSky(world);
  const sun = Light({ type: 'directional', color: '#fff0da', intensity: 3.2, range: 1500, shadows: true });
  world.spawn({ name: 'sun', position: TO_SUN }, sun).lookAt([0, 0, 0]);
  world
    .spawn({ name: 'street', position: [0.2, 1.9, 4 * PITCH + STREET] }, Camera({ fov: 58, near: 0.3, far: 30_000 }))
    .lookAt([14, 17, 3 * PITCH - STREET]);
}
