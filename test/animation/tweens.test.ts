import { expect, test } from 'vitest';
import { EASINGS } from '../../src/animation/easing.ts';
import { box, Look, Mesh, Morph, material, stopTweens, Tweens, texture, tween } from '../../src/index.ts';
import { aboutZ, near, started } from './kit.ts';

test.each([1, 7, 60])('a tween takes the same way in %d frames, and ends exactly', async (frames) => {
  const { world, engine } = await started();
  const colorMap = texture({ pixels: { width: 1, height: 1, data: new Uint8Array(4) } });
  const paint = material({ color: 'black', colorMap });
  const node = world.spawn({ position: [1, 0, 0] }, Mesh({ geometry: box(), material: paint }), Morph());
  const goals = {
    position: [5, 0, 0],
    rotation: aboutZ(2),
    scale: 3,
    'material.color': 'red',
    'material.colorMap.offset': [0, 8],
    'Look.opacity': 0,
    'weights.2': 1,
  };
  const done = tween(node, goals, { duration: 2, delay: 0.5, easing: 'linear' });
  const read = () => [
    ...[node.position[0], node.scale[1], node.rotation[2], paint.values.color[0], paint.values.colorMap.offset[1]],
    ...[node.get(Look).opacity, ...node.get(Morph).weights],
  ];
  for (let frame = 0; frame < frames; frame++) engine.step(1 / frames);
  expect(read()).toEqual(near([2, 1.5, Math.sin(0.25), 0.25, 2, 0.75, 0, 0, 0.25]));
  for (let frame = 0; frame < frames; frame++) engine.step(1.5 / frames);
  expect([await done, node.has(Tweens), read()]).toEqual([true, false, [5, 3, Math.sin(1), 1, 8, 0, 0, 0, 1]]);
});

test('it repeats, to and fro, until it is stopped', async () => {
  const { world, engine } = await started();
  const node = world.spawn();
  const done = tween(node, { position: [4, 0, 0] }, { easing: 'linear', repeat: -1, alternate: true });
  const places = [0.25, 1, 1].map((seconds) => engine.step(seconds) ?? node.position[0]);
  stopTweens(node, 'position');
  engine.step(0.5);
  expect([...places, node.position[0], await done]).toEqual([1, 3, 1, 1, false]);
});

test('a later one takes over from where the earlier has got to', async () => {
  const { world, engine } = await started();
  const node = world.spawn();
  const first = tween(node, { position: [4, 0, 0] }, { easing: 'linear' });
  engine.step(0.5);
  tween(node, { position: [0, 0, 0] }, { easing: 'linear' });
  engine.step(2 / 4);
  expect([node.position[0], await first]).toEqual([1, false]);
});

test('one that is written as a component starts from the value that it finds', async () => {
  const { world, engine } = await started();
  const node = world.spawn({ position: [2, 0, 0] }, Tweens({ items: [{ to: [6, 0, 0], easing: 'linear' }] }));
  for (const seconds of [0.25, 0.25]) engine.step(seconds);
  expect(node.position[0]).toBe(4);
});

test('a bad property or value is refused at once', async () => {
  const node = (await started()).world.spawn({ name: 'lamp' });
  expect(() => tween(node, { 'Light.brightness': 1 })).toThrow('"lamp" has no numbers at "Light.brightness"');
  expect(() => tween(node, { 'Look.opacity': 2 })).toThrow('Look.opacity');
  expect(() => tween(node, { position: 1 })).toThrow('3 numbers');
  expect(node.has(Tweens)).toBe(false);
});

test.each(Object.entries(EASINGS))('the easing %s goes from 0 to 1 with no jump', (_name, ease) => {
  expect([ease(0), ease(1)]).toEqual(near([0, 1]));
  for (let t = 0; t < 1; t += 0.001) expect(Math.abs(ease(t + 0.001) - ease(t))).toBeLessThan(0.01);
});

test.each([1, 7, 60])('a timer finds a tween where it is at that instant, in %d frames', async (frames) => {
  const { world, engine } = await started();
  const node = world.spawn();
  tween(node, { position: [1, 0, 0] }, { easing: 'linear' });
  engine.clock.after(0.51, () => stopTweens(node));
  for (let i = 0; i < frames; i++) engine.step(1 / frames);
  expect(node.position).toEqual(near([0.51, 0, 0]));
});
