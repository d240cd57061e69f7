import { expect, test } from 'vitest';
import { box, clip, Light, Mesh, material, play, stop } from '../../src/index.ts';
import { started } from './kit.ts';

const ramp = (property, ...values) => clip({ channels: [{ property, times: [0, 1], values }] });
const [roughen, brighten] = [ramp('material.roughness', 0.5, 1), ramp('Light.intensity', 5, 10)];
const painted = (world, paint) => world.spawn({}, Mesh({ geometry: box(), material: paint }));

test.each([
  ['stopped', (node) => stop(node)],
  ['destroyed', (node) => node.destroy()],
])('a material that two nodes drive is put back when the last is %s', async (_, end) => {
  const { world, engine } = await started();
  const paint = material({ roughness: 0.1 });
  const nodes = [painted(world, paint), painted(world, paint)];
  for (const act of [(node) => play(node, roughen), end]) {
    for (const node of nodes) {
      act(node);
      engine.step(0.2);
    }
  }
  expect(paint.values.roughness).toBe(0.1);
});

test('a clip follows a mesh to its new material', async () => {
  const { world, engine } = await started();
  const paints = [material({ roughness: 0.1 }), material({ roughness: 0.2 })];
  const node = painted(world, paints[0]);
  play(node, roughen);
  engine.step(0.25);
  node.set(Mesh, { material: paints[1] });
  engine.step(0.25);
  expect(paints.map(({ values }) => values.roughness)).toEqual([0.1, 0.75]);
});

test('what the program writes after a stop stays', async () => {
  const { world, engine } = await started();
  const node = world.spawn({}, Light({ intensity: 1 }));
  play(node, brighten);
  engine.step(0.5);
  stop(node);
  expect(node.get(Light).intensity).toBe(1);
  node.set(Light, { intensity: 3 });
  engine.step(0.1);
  expect(node.get(Light).intensity).toBe(3);
});

test.each([
  ['destruction', (node) => node.destroy()],
  ['stop', (node) => stop(node)],
])('a node whose %s was undone still has its value to go back to', async (_, end) => {
  const { world, engine } = await started();
  const node = world.spawn({}, Light({ intensity: 1 }));
  play(node, brighten);
  engine.step(0.5);
  const done = world.transaction(() => end(node));
  engine.step(0.1);
  done.revert();
  engine.step(0.1);
  stop(node);
  expect(node.get(Light).intensity).toBe(1);
});
