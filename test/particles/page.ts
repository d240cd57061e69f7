// Runs in the page: the renderer's kit, with particles.
import * as particles from 'cyclorama/particles';
import * as base from '../render/kit.ts';

export async function openEngine(options) {
  const engine = await base.openEngine(options);
  await engine.use(particles.particles());
  return engine;
}

export function freshKit(engine) {
  const kit = { ...base.freshKit(engine), ...particles };
  const white = kit.image([[[255, 255, 255]]]);
  return {
    ...kit,
    white,
    /** One square particle that stands still, born `age` seconds ago. */
    speck: ({ age = 0, ...fields }, place = {}) =>
      kit.world.spawn(
        place,
        particles.Emitter({
          ...{ rate: 0, bursts: [{ count: 1 }], start: engine.clock.time - age, life: 1, speed: 0, spread: 0 },
          ...{ size: 1, soft: 0, texture: white, ...fields },
        }),
      ),
  };
}
