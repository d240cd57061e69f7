import type { Engine, Node } from 'cyclorama';
import { SoundSource, Sounds, sound } from 'cyclorama/audio';
import { ParticleEffect, Particles } from 'cyclorama/particles';
import { PanelSlider, panel } from 'cyclorama/ui';
import { Blaze } from './blaze.ts';
import type { Hearth } from './fire.ts';

interface Camp {
  readonly hearth: Hearth;
  readonly radio: Node;
  launch(): void;
}

export function addControls(engine: Engine, { hearth, radio, launch }: Camp): void {
  const { world, clock } = engine;
  const [knock, hiss] = [
    sound({ synth: 'thud', frequency: 160 }),
    sound({ synth: 'wind', frequency: 5000, seconds: 3 }),
  ];
  const controls = panel(world, { title: 'Camp', width: 240, position: [1.6, 1.6, 1] });
  const feed = (fuel: number): Node => hearth.node.set(Blaze, { fuel });
  const fire = controls.slider({ label: 'Fire', value: 1, max: 1.5, step: 0.05 }, feed);
  controls.slider({ label: 'Wind', value: 0.4, max: 5, step: 0.1, unit: 'm/s' }, (wind) =>
    hearth.node.set(Blaze, { wind }),
  );
  controls.toggle({ label: 'Radio', value: true }, (playing) => radio.set(SoundSource, { playing }));

  const isBurning = (): boolean => (hearth.node.get(Blaze)?.heat ?? 0) > 0.1;
  const buttons = controls.row();
  buttons.button('Poke', () => {
    if (isBurning()) engine.get(Particles).play(hearth.sparks);
    engine.get(Sounds).play(knock, { at: hearth.sparks, minDistance: 2, radius: 0.8 });
  });
  buttons.button('Douse', () => {
    if (hearth.hose.get(ParticleEffect)?.emitting) return;
    engine.get(Particles).play(hearth.hose);
    clock.after(0.7, () => {
      if (isBurning()) {
        hearth.steam.set(ParticleEffect, { emitting: true, start: clock.time + 0.6 });
        engine.get(Sounds).play(hiss, { at: hearth.steam, minDistance: 2, radius: 0.8 });
      }
      feed(0);
      fire.set(PanelSlider, { value: 0 });
    });
    clock.after(3, () => {
      for (const node of [hearth.hose, hearth.steam]) node.set(ParticleEffect, { emitting: false });
    });
  });
  controls.button({ label: 'Send up a rocket', primary: true }, launch);
}
