// The files in version-1/ are what users have on their disks. Every release must open them, so they are never rewritten.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import {
  Camera,
  definePlugin,
  field,
  Light,
  Mesh,
  Morph,
  Portal,
  playing,
  SavedStates,
  Skin,
  sectorOf,
} from 'cyclorama';
import { restore } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { Everything, expectClose, fullEngine, RED, validatorOf } from './kit.ts';

const fixture = (name) => fileURLToPath(new URL(`version-1/${name}`, import.meta.url));

test('a running world of version 1 is restored whole', async () => {
  let tide = 0;
  const state = { name: 'tide', field: field.number(), save: () => tide, restore: (value) => (tide = value) };
  const { engine, world, warnings } = await fullEngine(
    definePlugin({ name: 'tide', setup: (context) => context.add(SavedStates, state) }),
  );
  await restore(engine, fixture('running.world.json'));
  expect(warnings).toEqual([]);
  expect(world.roots.map(({ name }) => name)).toEqual(['yard', 'lamp', 'bone', 'sail', 'gate', 'floor', 'first eye']);
  expect([engine.clock.time, engine.clock.tick, tide, engine.random.next()]).toEqual([1, 60, 2.5, 0.20271167811006308]);
  expect([engine.observer.camera.get(Camera).fov, sectorOf(engine.observer.camera)]).toEqual([35, null]);

  const [yard, lamp, bone, sail, gate, floor] = world.roots;
  expect([yard.position, yard.scale, yard.tags, yard.properties]).toEqual([
    [5e6, 0, -0.1],
    [2, 2, 2],
    ['outside'],
    { owner: { name: 'works' } },
  ]);
  expect(yard.children.map(({ id }) => id)).toEqual(['w:2', 'w:2/body/door', 'w:11']);
  const [body, wheel] = yard.find('truck').children;
  expect([body.properties, wheel.position, wheel.find('hub').has(Mesh)]).toEqual([{ mass: 950 }, [1, 0, 0], false]);
  const flag = yard.findPath('truck/wheel/hub/flag').get(Mesh);
  expect(flag.material).toBe(wheel.get(Mesh).material);
  expect([flag.material.values.color, flag.geometry.bounds.max]).toEqual([
    [0, 0, 0],
    [0.5, 1, 1.5],
  ]);

  expect(lamp.find('bulb').get(Light)).toMatchObject({ type: 'spot', intensity: 40 });
  expect(lamp.find('post').get(Mesh).material.values).toMatchObject({ metallic: 1, roughness: 0.25 });
  expect(lamp.find('door').get(Mesh).material.values).toMatchObject({ name: 'rubber', roughness: 0.9 });

  const { geometry, material } = sail.get(Mesh);
  expect([sail.visible, sail.matrix[4], sail.get(Morph).weights, sail.get(Skin).joints]).toEqual([
    false,
    0.5,
    [0.5],
    [bone],
  ]);
  expect([[...geometry.values.positions], geometry.values.morphs[0].name]).toEqual([
    [0, 0, 0, 1, 0, 0, 0, 1, 0],
    'full',
  ]);
  expect(material).toBe(floor.get(Mesh).material);
  expect(material.values.colorMap).toMatchObject({
    scale: [4, 4],
    texture: { values: { wrapU: 'clamp', bytes: RED } },
  });
  expect([...material.values.emissiveMap.texture.values.pixels.data]).toEqual([1, 2, 3, 4]);

  expect(gate.get(Portal).exit).toBe(wheel);
  expect(gate.get(Everything)).toMatchObject({
    integer: 7,
    instant: 0.1,
    choice: 'c',
    color: [0.1, 2, 3],
    json: { a: [null] },
    bytes: Uint8Array.of(0, 255),
    node: { alive: false, id: 'w:4' },
    material: { values: { roughness: 0.2 } },
    sound: { values: { url: 'bell' } },
    optional: [1, 2, 3],
    list: [yard, null],
    records: [{ at: 9, target: bone }],
    date: new Date('2020-02-29T00:00:00Z'),
  });

  engine.step(0.5);
  expectClose([...floor.position, ...bone.scale, ...body.position], [3, 0, 0, 2.5, 1, 1, 0, 0.375, 0]);
  expect(playing(lamp.find('truck')).map(({ time }) => time)).toEqual([0.75]);
  expect(world.spawn().id).toBe('w:12');
});

test('a world of version 1 that was written by hand opens whole', async () => {
  const { engine, warnings } = await fullEngine();
  const root = await engine.load(fixture('lamp.world.json'));
  expect(warnings).toEqual([]);
  const bulb = root.findPath('post/bulb');
  expect([root.name, bulb.id, bulb.worldPosition]).toEqual(['lamp', 'w:1/post/bulb', [0, 2, 0]]);
  expectClose(bulb.worldMatrix.slice(8, 11), [-1, 0, 0]);
  expect(root.find('post').get(Mesh).material.values.colorMap.texture.values.bytes).toEqual(RED);
  engine.step(1);
  expectClose(root.find('door').worldPosition, [0, 0, -0.005]);
});

test('both fit the published schema', () => {
  const errorsIn = validatorOf();
  for (const name of ['running.world.json', 'lamp.world.json'])
    expect(errorsIn(readFileSync(fixture(name), 'utf8'))).toEqual([]);
});
