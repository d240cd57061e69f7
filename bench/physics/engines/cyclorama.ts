import { box, createEngine, Mesh } from '../../../src/index.ts';
import { Body, Collider, Physics, physics } from '../../../src/physics/index.ts';
import { FLOOR, FRICTION, type Make, STEP } from '../scene.ts';

/** Default settings, but for sleeping. A step writes every pose to its node, where a renderer finds it, so there is nothing to read. */
export const cyclorama: Make = async (places) => {
  const engine = await createEngine({ plugins: [physics()] });
  const { world } = engine;
  const parts = [Mesh({ geometry: box(1) }), Body({ sleeps: false }), Collider({ friction: FRICTION })];
  world.spawn({ position: [0, -FLOOR[1] / 2, 0] }, Collider({ size: FLOOR, friction: FRICTION }));
  const nodes = places.map((position) => world.spawn({ position }, ...parts));
  await engine.ready();
  return {
    step: () => engine.step(STEP),
    threads: engine.get(Physics).statistics.threads,
    get poses() {
      return Float64Array.from(nodes.flatMap((node) => [...node.worldPosition, ...node.worldRotation]));
    },
  };
};
