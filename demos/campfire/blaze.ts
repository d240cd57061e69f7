import { Components, defineComponent, definePlugin, field, Light, type Node } from 'cyclorama';
import { SoundSource } from 'cyclorama/audio';
import { ParticleEffect } from 'cyclorama/particles';
import { noise } from '../city/making.ts';

/** All that is simulated of a fire. How it looks and sounds follows from this. */
export const Blaze = defineComponent('Blaze', {
  heat: field.number({ default: 1, min: 0, max: 1.5 }),
  /** What `heat` is on its way to. */
  fuel: field.number({ default: 1, min: 0, max: 1.5 }),
  wind: field.number({ default: 0.4, min: 0, unit: 'm/s' }),
});

/** It writes private overrides, which are never saved or sent. */
function show(hearth: Node, heat: number, speed: number): void {
  const wind = [speed, 0, -0.3 * speed] as const;
  const size = 0.35 + 0.75 * heat;
  hearth
    .find('flames')
    ?.override({ scale: [size, size, size] })
    .override(ParticleEffect, { emitting: heat > 0.1, wind })
    .override(SoundSource, { volume: heat });
  hearth.find('spout')?.override(ParticleEffect, { emitting: heat > 0.7, wind });
  hearth.find('steam')?.override(ParticleEffect, { wind });
  hearth.find('firelight')?.override({ position: [0, 0.12 + 0.5 * heat, 0] });
  hearth.find('wind')?.override(SoundSource, { volume: Math.min(1, speed / 5) });
}

export const blazing = definePlugin({
  name: 'blazing',
  setup(context) {
    const { world, clock } = context.engine;
    const shown = new WeakSet<object>();
    context.add(Components, Blaze);
    context.on('fixed', ({ dt }) => {
      for (const node of world.query(Blaze)) {
        const { heat = 0, fuel = 0 } = node.get(Blaze) ?? {};
        if (heat !== fuel) node.set(Blaze, { heat: Math.max(heat - 1.1 * dt, Math.min(heat + 0.4 * dt, fuel)) });
      }
    });
    context.on('update', () => {
      const flicker = 0.7 + 0.35 * noise(clock.time * 9, 0.5) + 0.25 * noise(clock.time * 2.3, 7.5);
      for (const node of world.query(Blaze)) {
        const blaze = node.get(Blaze) ?? Blaze().values;
        node.find('firelight')?.override(Light, { intensity: 11 * blaze.heat * flicker + 0.1 });
        if (!shown.has(blaze)) show(node, blaze.heat, blaze.wind);
        shown.add(blaze);
      }
    });
  },
});
