import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Mesh, Random } from 'cyclorama';
import { restore } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { bytesOf, failure, folderWith, testEngine } from '../files/support.ts';
import { allOf, dump, fullEngine, TRUCK, validatorOf, worldOf } from './kit.ts';

const FIXTURES = new URL('version-1/', import.meta.url);
const RUNNING = readFileSync(new URL('running.world.json', FIXTURES), 'utf8');

async function refusal(text, files = {}) {
  const folder = folderWith({ 'bad.world.json': text, 'truck.gltf': TRUCK, ...files });
  const { engine, world } = await testEngine();
  const error = await failure(engine.load(join(folder, 'bad.world.json')));
  expect([world.size, world.assets.size]).toEqual([0, 0]);
  return { code: error.code, message: error.message.replaceAll(`${folder}/`, '') };
}

const meshOf = (fields) => worldOf([{ components: { Mesh: fields } }]);
const errorsIn = validatorOf();

test.each([
  [worldOf([], { node: [] }), 'top level: there is no "node". Did you mean "nodes"?'],
  [
    worldOf([{}, { children: [{ postion: [1, 2, 3] }] }]),
    'nodes[1].children[0]: there is no "postion". Did you mean "position"?',
  ],
  [
    worldOf([{ components: { Light: { colour: 'red' } } }]),
    'nodes[0].components.Light: there is no "colour". Did you mean "color"?',
  ],
  [
    meshOf({ material: { colorMap: { texture: 'a.png', ofset: [0, 0] } } }),
    'nodes[0].components.Mesh.material.colorMap: there is no "ofset". Did you mean "offset"?',
  ],
  [
    worldOf([], { assets: { material: { 'old oak': { roughness: 2 } } } }),
    'assets.material["old oak"].roughness: 2 is not valid. Give a finite number from 0 up to 1.',
  ],
  [
    worldOf([{ model: 'truck.gltf', parts: { 'body/door': { remove: true } } }]),
    'nodes[0].parts["body/door"]: there is no "remove". Did you mean "removed"?',
  ],
  [
    worldOf([{ model: 'truck.gltf', play: { name: 'Run', looping: true } }]),
    'nodes[0].play: there is no "looping". Did you mean "loop"?',
  ],
  [
    worldOf([{ model: 'truck.gltf', units: 'yards' }]),
    'nodes[0].units: "yards" is not valid. Give one of auto, m, mm, cm, in, ft.',
  ],
  [worldOf([{ Light: {} }]), 'nodes[0]: "Light" is a component. Put it inside "components".'],
  [worldOf([{ position: [1, 2] }]), 'nodes[0].position: [1, 2] is not valid. Give 3 numbers.'],
  [worldOf([{ tags: 'a' }]), 'nodes[0].tags: "a" is not valid. Give an array.'],
  [worldOf([{ parts: {} }]), 'nodes[0].parts: it needs a model. Give the node a "model".'],
  [worldOf([], { version: '1' }), 'version: there is no version "1". Give the number 1.'],
  ['{ "nodes": [] }', 'it states no version. Add "version": 1.'],
])('the reader and the schema both refuse %s', async (text, message) => {
  expect((await refusal(text)).message).toBe(`bad.world.json: ${message}`);
  expect(errorsIn(text)).not.toEqual([]);
});

test.each([
  [
    worldOf([{ hologram: 1 }], { version: 2, dimensions: 4 }),
    'it is of version 2, from a newer Cyclorama; this one reads up to version 1. Update Cyclorama.',
  ],
  ['[1]', 'this is not a world file'],
  ['{\n  "version": 1,\n  "nodes": [{},]\n}', 'line 3, column 16: not valid JSON (value expected)'],
  ['{\n  // mine\n  "version": 1\n}', 'line 2, column 3: not valid JSON (invalid comment token)'],
  [worldOf([{ id: 'a' }, { id: 'a' }]), 'nodes[1].id: "a" is the id of another node'],
  [
    worldOf([{ id: 'a', children: [{ children: ['a'] }] }]),
    'nodes[0].children[0].children: "a" cannot be put under itself',
  ],
  [worldOf([{ name: 'a' }], { camera: 'a' }), 'camera: "a" has no Camera'],
  [
    meshOf({ material: 'oak' }),
    'nodes[0].components.Mesh.material: there is no material named "oak". Add it to assets.material.',
  ],
  [
    meshOf({ geometry: { generator: 'box', args: [-1] } }),
    'nodes[0].components.Mesh.geometry.args: box width: -1 is not valid',
  ],
  [meshOf({ material: { generator: 'box' } }), 'nodes[0].components.Mesh.material: "box" makes a geometry'],
  [
    meshOf({ geometry: { positions: [0, 0, 0], indices: [0, 0, 5] } }),
    'nodes[0].components.Mesh.geometry.indices[2]: there is no vertex 5',
  ],
  [
    meshOf({ geometry: { positions: { float32: 'AAA' } } }),
    'nodes[0].components.Mesh.geometry.positions: 2 bytes are not a whole count of float32',
  ],
  [`{ "version": 1, "nodes": ${'['.repeat(100_000)}`, 'past the limit of 500 levels of nested JSON'],
  [worldOf([{ model: 'bad.world.json' }]), 'it includes itself (bad.world.json → bad.world.json)'],
])('case %#', async (text, message) => {
  expect((await refusal(text)).message).toContain(`bad.world.json: ${message}`);
});

test('slips in names that a re-export or a plugin could explain are warnings, with the nearest name', async () => {
  const nodes = [
    { model: 'truck.gltf', parts: { 'body/dor': {} } },
    { components: { Ligth: {}, light: {}, Portal: { exit: 'door' } } },
  ];
  const folder = folderWith({ 'a.world.json': worldOf(nodes), 'truck.gltf': TRUCK });
  const { engine, warnings } = await testEngine();
  await engine.load(join(folder, 'a.world.json'));
  expect(warnings.map((warning) => /Did you mean "(.*)"/.exec(warning)?.[1])).toEqual([
    'body/door',
    'Light',
    'Light',
    'truck/body/door',
  ]);
});

test("an override of a mesh that is on the part's children is named", async () => {
  const components = { Mesh: { material: { color: 'red' } } };
  const nodes = [{ model: 'truck.gltf', components, parts: { body: { components } } }];
  const folder = folderWith({ 'a.world.json': worldOf(nodes), 'truck.gltf': TRUCK });
  const { engine, warnings } = await testEngine();
  await engine.load(join(folder, 'a.world.json'));
  expect(warnings).toEqual([expect.stringContaining('nodes[0]: "truck" has no mesh of its own')]);
});

test('prefabs that nest too deep, or multiply past the limit, are refused before any node is made', async () => {
  const chain = (length, copies) =>
    Object.fromEntries(
      Array.from({ length }, (_, i) => [
        `${i}.world.json`,
        worldOf(i + 1 < length ? new Array(copies).fill({ model: `${i + 1}.world.json` }) : []),
      ]),
    );
  const top = worldOf([{ model: '0.world.json' }]);
  expect((await refusal(top, chain(20, 1))).message).toContain('past the limit of 16 levels of files within files');
  const crowd = { ...chain(5, 10), '4.world.json': worldOf(new Array(500).fill({})) };
  expect((await refusal(top, crowd)).message).toContain('past the limit of 2,000,000 nodes');
  expect((await refusal(top, chain(10, 10))).message).toContain('past the limit of 200,000 placed files');
});

test('a file that is cut at any byte says so, and a restore from it leaves the world as it was', async () => {
  const { engine, world } = await fullEngine();
  await restore(engine, new URL('running.world.json', FIXTURES));
  const before = dump(allOf(world));
  const whole = bytesOf(RUNNING.replace('yard', 'Hof é€😀').trimEnd());
  for (let length = 0; length < whole.length; length++) {
    const { code, message } = await failure(restore(engine, whole.subarray(0, length), { name: 'cut.world.json' }));
    expect([code, message], `at ${length}`).toEqual([
      'file-truncated',
      expect.stringMatching(/^cut.world.json: line \d+, column \d+: the file is cut off/),
    ]);
  }
  expect(dump(allOf(world))).toEqual(before);
});

test('a wrong value anywhere is taken or refused with its place, and a refused restore changes nothing', async () => {
  const { engine, world } = await fullEngine();
  const paths = [];
  const collect = (value, path) => {
    if (path.length > 0) paths.push(path);
    if (value && typeof value === 'object') for (const key in value) collect(value[key], [...path, key]);
  };
  collect(JSON.parse(RUNNING), []);
  const random = new Random(1);
  const options = { name: 'odd.world.json', root: FIXTURES };
  const view = () => [
    dump(allOf(world)),
    world.query(Mesh),
    engine.clock.time,
    engine.random.snapshot(),
    engine.observer.camera,
  ];
  let refused = 0;
  for (const path of paths) {
    const json = JSON.parse(RUNNING);
    const value = random.pick([null, true, -1, 1e300, '', '__proto__', [], [[]], {}, { constructor: 1 }]);
    path.slice(0, -1).reduce((holder, key) => holder[key], json)[path.at(-1)] = value;
    const before = view();
    const error = await restore(engine, bytesOf(JSON.stringify(json)), options).catch((caught) => caught);
    if (!error) continue;
    refused++;
    expect([error.name, error.file], `${path} = ${JSON.stringify(value)}: ${error.stack}`).toEqual([
      'CycloramaError',
      'odd.world.json',
    ]);
    expect(view()).toEqual(before);
  }
  expect(refused).toBeGreaterThan(paths.length / 2);
});
