import { createEngine } from 'cyclorama';
import { Body, Character, Collider, Physics, physics } from 'cyclorama/physics';

/** Runs the same in a page and in Node. */
export async function pile() {
  const engine = await createEngine({ plugins: [physics({ threads: 1 })] });
  const { world, random } = engine;
  let touches = 0;
  world.events.on(Body.events.touched, () => touches++);
  world.spawn({}, Collider({ shape: 'plane' }));
  world.spawn({ position: [-4, 0, 0] }, Character({ move: [2, 0, 0] }));
  for (let i = 0; i < 200; i++) {
    const position = [random.range(-2, 2), 1 + i * 0.1, random.range(-2, 2)];
    world.spawn({ position }, Body({ mass: 2, reportContacts: true }), Collider({ size: [0.4, 0.4, 0.4] }));
  }
  await engine.ready();
  for (let step = 0; step < 150; step++) engine.step();
  const sim = engine.get(Physics);
  const result = { hash: sim.hash(), touches, threads: sim.statistics.threads, reports: engine.reporter.reports };
  engine.dispose();
  return result;
}
