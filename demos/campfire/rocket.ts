import type { Engine, Vec3 } from 'cyclorama';
import { Sounds, sound } from 'cyclorama/audio';
import { Emitter, Particles } from 'cyclorama/particles';

const [SPEED, FUSE] = [19, 1.4];

/** Returns what launches it. The trail and the stars are sub-emitters. */
export function plantRocket(engine: Engine, position: Vec3): () => void {
  const { world } = engine;
  const light = { draw: 'streak', glow: 1, intensity: 4, soft: 0, fields: false } as const;
  // biome-ignore format: one topic a line
  const rocket = world.spawn({ name: 'rocket', position }, Emitter({
    ...light, emitting: false, rate: 0, bursts: [{ count: 1 }], life: FUSE, speed: SPEED, spread: 0.08, gravity: 1, size: 0.3,
  }));
  // biome-ignore format: one topic a line
  const stars = world.spawn({ name: 'stars', parent: rocket }, Emitter({
    ...light, from: rocket, on: 'death', count: 160, life: 2.2, lifeVariation: 0.2,
    shape: 'sphere', radius: 0.1, speed: 14, speedVariation: 0.15, gravity: 0.3, drag: 1.8, size: 0.22,
    overLife: [{ at: 0, color: 'white' }, { at: 0.2, color: '#ff4a6a' }, { at: 0.7, opacity: 1 }, { at: 1, opacity: 0 }],
  }));
  for (const [from, rate] of [[rocket, 200] as const, [stars, 22] as const]) {
    // biome-ignore format: one topic a line
    world.spawn({ name: 'trail', parent: from }, Emitter({
      ...light, from, on: 'life', rate, life: 0.7, lifeVariation: 0.5, speed: 0.4, spread: Math.PI, gravity: 0.15,
      size: 0.09, color: '#ff9a3c', overLife: [{ at: 0, opacity: 1 }, { at: 1, opacity: 0 }],
    }));
  }

  const bang = sound({ synth: 'explosion', frequency: 80 });
  const top: Vec3 = [position[0], SPEED * FUSE - (9.81 * FUSE ** 2) / 2, position[2]];
  return () => {
    if (rocket.get(Emitter)?.emitting) return;
    engine.get(Particles).play(rocket);
    void engine.get(Sounds).prepare(bang);
    engine.clock.after(FUSE, () => engine.get(Sounds).play(bang, { at: top, minDistance: 40 }));
  };
}
