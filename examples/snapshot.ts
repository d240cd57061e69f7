// Dice land at random for three seconds. Then the world is restored, and they land in just the same places again.
import { box, type Engine, Mesh, material, plane } from 'cyclorama';
import { restore, snapshot } from 'cyclorama/saving';

export default async (engine: Engine): Promise<void> => {
  const { world, clock, random } = engine;
  const die = Mesh({ geometry: box(0.3), material: material({ color: 'tomato' }) });
  world.spawn({ name: 'table' }, Mesh({ geometry: plane(5), material: material({ color: 'seagreen' }) }));
  clock.every(0.25, () => world.spawn({ position: [random.range(-2, 2), 0.15, random.range(-2, 2)] }, die));

  const start = await snapshot(engine);
  clock.every(3, () => void restore(engine, start));
};
