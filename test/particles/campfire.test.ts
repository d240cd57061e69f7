import { createEngine } from 'cyclorama';
import { SoundSource } from 'cyclorama/audio';
import { Particles } from 'cyclorama/particles';
import { PanelButton, PanelSlider, PanelToggle } from 'cyclorama/ui';
import { expect, onTestFinished, test } from 'vitest';
import build, { plugins } from '../../demos/campfire.ts';

async function campfire() {
  const engine = await createEngine({ plugins });
  const { world } = engine;
  await build(engine);
  onTestFinished(() => {
    expect(engine.reporter.reports).toEqual([]);
    engine.dispose();
  });
  return {
    world,
    particlesOf: (node) => engine.get(Particles).of(node),
    send: (name, event, value = {}) => world.events.emit(event, value, world.find(name)),
    run(seconds) {
      for (let step = 0; step < seconds * 60; step++) engine.step();
    },
  };
}

test('water puts the fire out, and the slider lights it again', async () => {
  const { world, particlesOf, send, run } = await campfire();
  const flames = world.find('flames');
  run(0.1);
  expect(particlesOf(flames).length).toBeGreaterThan(50);
  send('Douse', PanelButton.events.pressed);
  run(1.5);
  const low = particlesOf(world.find('hose')).filter(({ position }) => position[1] < 0.3);
  expect(low.filter(({ position: [x, , z] }) => Math.hypot(x, z) < 0.6).length).toBeGreaterThan(low.length / 2);
  run(8);
  expect(particlesOf(flames)).toEqual([]);
  expect(flames.drawn(SoundSource).volume).toBe(0);
  send('Fire', PanelSlider.events.changed, 1);
  run(4);
  expect(particlesOf(flames).length).toBeGreaterThan(50);
});

test('the rocket bursts where its bang is heard from, and can go up again', async () => {
  const { world, particlesOf, send, run } = await campfire();
  for (let launch = 0; launch < 2; launch++) {
    send('Send up a rocket', PanelButton.events.pressed);
    run(1.5);
    const stars = particlesOf(world.find('rocket').find('stars'));
    expect(stars).toHaveLength(160);
    const height = stars.reduce((sum, { position }) => sum + position[1], 0) / stars.length;
    expect(Math.abs(height - (19 * 1.4 - (9.81 * 1.4 ** 2) / 2))).toBeLessThan(0.4);
    run(5);
  }
  send('Radio', PanelToggle.events.changed, false);
  run(0.1);
  expect(world.find('radio').get(SoundSource).playing).toBe(false);
});
