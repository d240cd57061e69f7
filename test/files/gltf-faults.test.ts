import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Model } from '../../src/files/model.ts';
import { CycloramaError } from '../../src/index.ts';
import { describeWith, shared } from '../support/needs.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { bytesOf, failure, open, parse, png, testEngine } from './support.ts';

const nested = (depth) => (depth === 0 ? 1 : { inner: nested(depth - 1) });

test.each([
  ['asset.version: glTF "1.0" is not read', ({ json }) => Object.assign(json.asset, { version: '1.0' })],
  [
    'extensionsRequired: the extension "ACME_magic" is not supported',
    ({ json }) => Object.assign(json, { extensionsRequired: ['ACME_magic'] }),
  ],
  ['nodes[0].mesh: refers to item 4 of a list of 1', ({ json }) => Object.assign(json.nodes[0], { mesh: 4 })],
  [
    'nodes[0].translation: expected 3 numbers',
    ({ json }) => Object.assign(json.nodes[0], { translation: [1, null, 2] }),
  ],
  ['nodes[0]: its ancestors form a cycle', ({ json }) => Object.assign(json.nodes[0], { children: [0] })],
  ['nodes[2].children: nodes[0] is a child twice', ({ json }) => json.nodes.push({ children: [0] }, { children: [0] })],
  [
    'accessors[0]: needs 48 bytes, but bufferViews[0] has 36',
    ({ json }) => Object.assign(json.accessors[0], { count: 4 }),
  ],
  ['accessors[0].type: expected VEC3', ({ json }) => Object.assign(json.accessors[0], { type: 'VEC2' })],
  [
    'bufferViews[0]: ends at byte 99 of a buffer of 36',
    ({ json }) => Object.assign(json.bufferViews[0], { byteLength: 99 }),
  ],
  [
    'accessors[1]: index 2 names vertex 3 of 3',
    (g) => Object.assign(g.primitive, { indices: g.accessor('SCALAR', Uint8Array.of(0, 1, 3)) }),
  ],
  ['accessors[0]: vertex 1 is not at a finite position', ({ binary }) => binary.writeFloatLE(Number.NaN, 12)],
  [
    'buffers[0]: "gone.bin" was not found',
    ({ json }) => Object.assign(json, { buffers: [{ uri: 'gone.bin', byteLength: 36 }] }),
  ],
  [
    'accessors[0]: past the limit of 100,000,000 vertices',
    ({ json }) => Object.assign(json.accessors[0], { bufferView: undefined, count: 2e9 }),
  ],
  [
    'buffers[0]: past the limit of 2,147,483,647 bytes',
    ({ json }) => Object.assign(json, { buffers: [{ byteLength: 1e12 }] }),
  ],
  ['nodes[0].extras: past the limit of 64 levels', ({ json }) => Object.assign(json.nodes[0], { extras: nested(65) })],
  [
    'nodes[1000]: past the limit of 1,000 levels',
    ({ json }) =>
      Object.assign(json, { nodes: [...Array.from({ length: 1000 }, (_, i) => ({ children: [i + 1] })), {}] }),
  ],
  [
    'nodes[0].extensions.EXT_mesh_gpu_instancing.attributes: past the limit of 2,000,000 nodes',
    ({ json }) => {
      json.accessors.push({ type: 'VEC3', componentType: 5120, count: 3e6 });
      json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } };
    },
  ],
  [
    'meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: its Draco data is damaged',
    ({ primitive }) =>
      Object.assign(primitive, {
        extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } },
      }),
  ],
  [
    'bufferViews[0].extensions.EXT_meshopt_compression: its meshopt data is damaged',
    ({ json }) => {
      const packed = { ...json.bufferViews[0], count: 3, byteStride: 12, mode: 'ATTRIBUTES' };
      json.bufferViews[0].extensions = { EXT_meshopt_compression: packed };
    },
  ],
])('%s', async (message, spoil) => {
  const { engine, world } = await testEngine();
  const gltf = new GltfBuilder();
  spoil(gltf);
  const error = await failure(engine.load(gltf.glb(), { name: 'bad.glb' }));
  expect(error).toBeInstanceOf(CycloramaError);
  expect(error.message).toContain(`bad.glb: ${message}`);
  expect(error.message).toMatch(/[^.]\. [A-Z].*[^.]\.$/);
  expect([world.size, world.assets.size]).toEqual([0, 0]);
});

test('an unknown extension that is not required is a warning', async () => {
  const gltf = new GltfBuilder();
  gltf.json.extensionsUsed = ['ACME_magic', 'KHR_materials_variants'];
  expect(await open(gltf.glb())).toMatchObject({ area: 3, warnings: [expect.stringContaining('"ACME_magic"')] });
});

test('broken JSON is placed by its line', async () => {
  const text = new GltfBuilder().text();
  const line = text.split('\n').findIndex((content) => content.includes('"part"')) + 1;
  for (const broken of [text.replace('"part"', 'part'), text.replace('"part"', '"part" 1')]) {
    expect((await failure(parse('a.gltf', broken))).message).toMatch(
      new RegExp(`^a.gltf: line ${line}, column \\d+: not valid JSON`),
    );
  }
});

test('JSON opens with a byte-order mark, in UTF-16, and under the other extension', async () => {
  const text = `\ufeff${new GltfBuilder().text()}`;
  for (const bytes of [bytesOf(text), Buffer.from(text, 'utf16le')])
    expect((await open(bytes, { name: 'a.glb' })).area).toBe(3);
});

test('a cut at any byte of a GLB, a glTF or its buffer is called one', async () => {
  const gltf = new GltfBuilder();
  const cuts = [
    [gltf.glb(), (bytes) => parse('a.glb', bytes)],
    [bytesOf(gltf.text()), (bytes) => parse('a.gltf', bytes)],
    [gltf.binary, (bytes) => parse('a.gltf', gltf.text('a.bin'), { files: { 'a.bin': bytes } })],
  ];
  for (const [whole, read] of cuts) {
    expect((await read(whole)).geometries).toHaveLength(1);
    for (let length = 0; length < whole.length; length++) {
      expect(await failure(read(whole.subarray(0, length)))).toMatchObject({
        code: 'file-truncated',
        place: expect.any(String),
      });
    }
  }
});

/** Either the file is refused with its name, or the engine can hold what comes of it. */
async function expectOrderlyEnd(name, content, options?) {
  const result = await parse(name, content, options).catch((error) => error);
  if (result instanceof Error) expect(result).toMatchObject({ name: 'CycloramaError', file: name });
  else {
    for (const { values } of new Model(name, result).geometries) {
      expect(values.positions.every(Number.isFinite)).toBe(true);
      expect(values.indices?.every((index) => index * 3 < values.positions.length) ?? true).toBe(true);
    }
  }
}

const pathsIn = (value, path = []) => [
  path,
  ...(value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))
    : []),
];

test('a wrong value anywhere in the JSON ends in order', async () => {
  const gltf = new GltfBuilder();
  gltf.primitive.indices = gltf.accessor('SCALAR', Uint16Array.of(0, 1, 2));
  gltf.primitive.targets = [{ POSITION: 0 }];
  gltf.material({
    name: 'm',
    alphaMode: 'BLEND',
    pbrMetallicRoughness: { roughnessFactor: 1, baseColorTexture: gltf.texture(png([1, 2, 3])) },
  });
  Object.assign(gltf.json.nodes[0], { rotation: [0, 0, 0, 1], weights: [1], skin: 0, camera: 0, children: [1] });
  gltf.json.nodes.push({});
  gltf.json.skins = [{ joints: [1] }];
  gltf.json.cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }];
  gltf.json.animations = [{ samplers: [{ input: 1 }], channels: [{ sampler: 0, target: { node: 0 } }] }];
  const text = gltf.text();
  for (const path of pathsIn(JSON.parse(text)).slice(1)) {
    for (const wrong of [undefined, null, -1, 0.5, 1, 1e30, 'constructor', [], [7], {}]) {
      const json = JSON.parse(text);
      path.slice(0, -1).reduce((value, key) => value[key], json)[path.at(-1)] = wrong;
      await expectOrderlyEnd('a.gltf', JSON.stringify(json));
    }
  }
});

describeWith('shared', 'damaged compressed data', () => {
  const folder = 'corpus/gltf/cesium/CesiumGltfReader/test/data';
  const damage = (whole, read) =>
    fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), (at, value) =>
        read(Uint8Array.from(whole).fill(value, at, at + 1)),
      ),
      { seed: 4, numRuns: 60 },
    );

  test('Draco ends in order', async () => {
    const json = readFileSync(shared(folder, 'DracoCompressed/CesiumMilkTruck.gltf'));
    await damage(readFileSync(shared(folder, 'DracoCompressed/0.bin')), (bytes) =>
      expectOrderlyEnd('a.gltf', json, { files: { '0.bin': bytes } }),
    );
  });

  test('meshopt ends in order', async () => {
    await damage(readFileSync(shared(folder, 'DucksMeshopt/Duck-vp-12-vt-12-vn-12.glb')), (bytes) =>
      expectOrderlyEnd('a.glb', bytes),
    );
  });
});
