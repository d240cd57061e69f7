import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  bindPose,
  box,
  Camera,
  clip,
  createEngine,
  Environment,
  GroupMaterial,
  geometry,
  InSector,
  Light,
  Lod,
  Look,
  Mesh,
  ModelInstance,
  Morph,
  material,
  Pointable,
  Portal,
  play,
  Random,
  Sector,
  Skin,
  sphere,
  Traveller,
  texture,
  tween,
} from 'cyclorama';
import { restore } from 'cyclorama/saving';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../files/support.ts';
import {
  allOf,
  dump,
  Everything,
  extras,
  fullEngine,
  Jingle,
  paint,
  RED,
  TRUCK,
  textOf,
  validatorOf,
  worldOf,
} from './kit.ts';

const LAMP = worldOf(
  [
    {
      name: 'post',
      components: { Mesh: { geometry: { generator: 'cylinder', args: [0.1, 2] }, material: 'iron' } },
      children: [{ name: 'bulb', components: { Light: {}, Everything: { node: 'post', instant: 3 } } }],
    },
    { name: 'toy', model: 'truck.gltf', scale: 0.1, play: 'Run', parts: { 'body/door': { visible: false } } },
  ],
  { assets: { material: { iron: { metallic: 1, colorMap: 'red.png' } } } },
);
const STREET = worldOf([
  { name: 'lamp', model: 'lamp.world.json' },
  { name: 'lamp', model: 'lamp.world.json', position: [4, 0, 0], parts: { 'toy/wheel#1': { removed: true } } },
]);
const FILES = { 'truck.gltf': TRUCK, 'red.png': RED, 'lamp.world.json': LAMP, 'street.world.json': STREET };

const name = fc.oneof(
  fc.constantFrom('', 'wheel', 'a/b', 'x#1', '__proto__', 'w:1', '100%'),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const real = fc.double({ noNaN: true, min: -1e9, max: 1e9 });
const numbers = (length, of = real) => fc.array(of, { minLength: length, maxLength: length });
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const color = fc.oneof(fc.constantFrom('tomato', '#123456'), numbers(3, fc.double({ noNaN: true, min: 0, max: 4 })));

/** Data for one edit. `seed` chooses the nodes and assets that it acts on. */
const edit = fc.record({
  kind: fc.nat(),
  seed: fc.nat(),
  name,
  json,
  color,
  matrix: numbers(12),
  any: numbers(4, fc.double()),
  fields: fc.record(
    {
      number: real,
      integer: fc.nat(),
      instant: real,
      boolean: fc.boolean(),
      string: name,
      choice: fc.constantFrom('a', 'b', 'c'),
      vec2: numbers(2),
      vec3: numbers(3),
      quat: numbers(4),
      color,
      json,
      bytes: fc.uint8Array({ maxLength: 5 }),
      optional: fc.option(numbers(3)),
      date: fc.date({ noInvalidDate: true }),
    },
    { requiredKeys: [] },
  ),
});

async function apply(engine, folder, seen, { kind, seed, name, json, color, matrix: m, any, fields }) {
  const { world } = engine;
  const random = new Random(seed);
  const node = () => random.pick(allOf(world));
  const anyNode = () => random.pick([null, ...seen]);
  const used = (wanted) => [...world.assets].filter((asset) => asset.kind === wanted);
  const some = (wanted, ...fresh) => random.pick([...fresh, ...used(wanted)]);
  const image = async () =>
    some(
      'texture',
      await engine.loadTexture(join(folder, 'red.png'), { wrapU: 'clamp' }),
      texture({ name, bytes: RED, mimeType: 'image/png' }),
      texture({ pixels: { width: 1, height: 1, data: Float32Array.of(0.1, 2, 3, 1) } }),
    );
  const surface = async () =>
    some('material', paint(color), material({ name, color, normalMap: { texture: await image(), scale: [2, 3] } }));
  const ownShape = () =>
    geometry({
      positions: [5e6, 0, 0, 5e6 + 1, 0, 0, 5e6, 1, 0.1],
      indices: [0, 1, 2],
      joints: new Array(12).fill(0),
      weights: new Array(12).fill(0.3),
      morphs: [{ name, positions: m.slice(0, 9) }],
    });
  const ownClip = () =>
    clip({
      name,
      channels: [{ property: 'scale', times: [0, 1], values: m.slice(0, 6) }],
      cues: [{ time: 0.5, name }],
    });
  const load = (file, options = {}) =>
    engine.load(join(folder, file), { parent: random.pick([null, node()]), ...options });
  const edits = [
    () => world.spawn({ name, parent: random.pick([null, node()]) }),
    () => load('truck.gltf'),
    () => load('truck.gltf', { units: 'cm', up: 'z' }),
    () => load(random.pick(['lamp.world.json', 'street.world.json']), random.pick([{}, { units: 'ft' }])),
    () => node().setMatrix([...m.slice(0, 3), 0, ...m.slice(3, 6), 0, ...m.slice(6, 9), 0, ...m.slice(9), 1]),
    () => node().setPosition(any[0], any[1], any[2]).setScale(any[3]),
    () => Object.assign(node(), { name, visible: random.next() < 0.5, tags: [name] }),
    () => node().setProperty(name, json).setProperty('maker', undefined),
    () => node().clone({ parent: random.pick([null, node()]) }),
    () => world.size > 30 && node().destroy(),
    () => {
      const [child, parent] = [node(), random.pick([null, node()])];
      const before = random.pick([undefined, ...(parent?.children ?? world.roots)]);
      if (!parent || !world.store.tree.contains(child.index, parent.index)) child.setParent(parent, { before });
    },
    async () =>
      node().set(Mesh, {
        geometry: some('geometry', box(1, 2), sphere(1, { segments: 4 }), ownShape()),
        material: await surface(),
      }),
    async () => {
      const sound = some('sound', new Jingle({ url: name, cover: await image() }));
      const records = [{ at: m[0], target: anyNode(), clip: some('clip', ownClip()) }];
      node().set(Everything, {
        ...fields,
        node: anyNode(),
        list: [anyNode(), anyNode()],
        material: await surface(),
        sound,
        records,
      });
    },
    async () => some('material', material()).set({ color, colorMap: random.pick([null, await image()]) }),
    () => some('texture', texture({ bytes: RED })).set({ filter: 'nearest' }),
    () => {
      const shape = some('geometry', box());
      shape.set({ positions: shape.values.positions.map((value) => value + 1), origin: shape.values.origin });
    },
    () => node().remove(random.pick([Mesh, Light, Everything])),
    async () => {
      const components = [
        Look({ tint: color }),
        Light({ color, type: 'spot' }),
        Camera({ fov: 30 }),
        Lod({ distances: [5] }),
        Sector(),
        InSector({ sector: anyNode() }),
        Portal({ exit: anyNode(), outline: [m.slice(0, 2), m.slice(2, 4), m.slice(4, 6)] }),
        Traveller(),
        Pointable({ drag: 'level' }),
        Morph({ weights: m.slice(0, 2) }),
        Skin({ joints: [anyNode(), anyNode()], bindPose: bindPose({ inverseBinds: [...m, 0, 0, 0, 1] }) }),
        GroupMaterial({ material: await surface() }),
        Environment({ skybox: [await image()] }),
      ];
      for (let i = 0; i < 3; i++) node().add(random.pick(components));
    },
    () => {
      const [root] = world.query(ModelInstance);
      if (root) play(root, random.pick(['Idle', 'Run', ownClip()]), { fade: 0.3, speed: 2 });
    },
    () => void tween(node().setPosition(1, 2, 3), { position: m.slice(0, 3) }, { duration: 9 }),
    () => engine.step(0.137),
    () => {
      engine.observer.camera = random.pick([null, ...world.query(Camera)]);
    },
  ];
  await edits[kind % edits.length]();
  if (world.size === 0) world.spawn();
  seen.push(node());
}

test('a random world comes back whole, and saves to the same bytes again', async () => {
  const folder = folderWith(FILES);
  const path = join(folder, 'out.world.json');
  const errorsIn = validatorOf((await fullEngine()).engine);
  const reached = new Set();
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 5, maxLength: 40, size: 'max' }),
    fc.boolean(),
    async (edits, state) => {
      const engines = await Promise.all([0, 1, 2].map(() => createEngine({ plugins: [extras], cache: false })));
      const [first, restored, loaded] = engines;
      try {
        for (const engine of engines) engine.reporter.listen(() => {});
        const seen = [first.world.spawn(), first.world.spawn()];
        for (const each of edits) await apply(first, folder, seen, each);
        const text = await textOf(first, folder, { state });
        writeFileSync(path, text);
        expect(errorsIn(text)).toEqual([]);
        for (const [, key] of text.matchAll(/"(\w+)": /g)) reached.add(key);

        await restore(restored, path);
        expect(restored.reporter.reports.filter(({ source }) => source === 'files')).toEqual([]);
        // Files that were loaded apart share their assets once they are in one world file, so only values are compared.
        const view = ({ world, clock }) => dump(allOf(world), { now: state ? 0 : clock.time, sharing: false });
        expect(view(restored)).toEqual(view(first));
        expect(restored.observer.camera?.id).toBe(first.observer.camera?.id);
        expect(await textOf(restored, folder, { state })).toBe(text);
        if (state) {
          const byAge = ({ world }) => allOf(world).sort((a, b) => a.serial - b.serial);
          expect(byAge(restored).map(({ id }) => id)).toEqual(byAge(first).map(({ id }) => id));
          return;
        }
        await loaded.load(path);
        expect(await textOf(loaded, folder)).toBe(text);
      } finally {
        for (const engine of engines) engine.dispose();
      }
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 4),
    numRuns: Number(process.env.RUNS ?? 40),
    endOnFailure: true,
  });
  const features =
    'parts removed edits from generator url destroyed unset shear order camera state Animator Tweens Skin Portal';
  expect([...reached]).toEqual(expect.arrayContaining(features.split(' ')));
});

test('what shared an asset still does, and what did not still does not', async () => {
  const folder = folderWith(FILES);
  const { engine, world } = await fullEngine();
  const truck = await engine.load(join(folder, 'truck.gltf'));
  const [shape, shared] = [box(), material({ colorMap: await engine.loadTexture(join(folder, 'red.png')) })];
  for (const surface of [shared, shared, material(), material(), truck.find('hub').get(Mesh).material])
    world.spawn({}, Mesh({ geometry: shape, material: surface }));
  writeFileSync(join(folder, 'out.world.json'), await textOf(engine, folder));
  const other = await fullEngine();
  await restore(other.engine, join(folder, 'out.world.json'));
  expect(dump(allOf(other.world))).toEqual(dump(allOf(world)));
});

test('a chain far deeper than JSON may nest keeps its links', async () => {
  const folder = folderWith({});
  const { engine, world } = await fullEngine();
  let parent = null;
  for (let depth = 0; depth < 3000; depth++) parent = world.spawn({ parent, position: [1, 0, 0] });
  writeFileSync(join(folder, 'out.world.json'), await textOf(engine, folder));
  const other = await fullEngine();
  await restore(other.engine, join(folder, 'out.world.json'));
  expect(other.world.byId(parent.id).worldPosition).toEqual([3000, 0, 0]);
  expect(other.world.roots).toHaveLength(1);
});
