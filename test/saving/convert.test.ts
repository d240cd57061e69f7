import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import {
  bindPose,
  box,
  Camera,
  clip,
  clipsOf,
  decodeImage,
  GroupMaterial,
  geometry,
  Light,
  Lod,
  Look,
  Mesh,
  Morph,
  material,
  measure,
  Portal,
  plane,
  play,
  playing,
  posedPositions,
  Random,
  Skin,
  sphere,
  texture,
} from 'cyclorama';
import { encode, save } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';
import { MAP_NAMES } from '../../src/scene/material.ts';
import { folderWith, open, testEngine } from '../files/support.ts';
import { describeWith } from '../support/needs.ts';
import { expectAlike, expectClose, RED, TRUCK } from './kit.ts';
import { byAssimp, gltfErrors } from './outside.ts';

const pixel = (...rgba) =>
  texture({ name: 'pixel', pixels: { width: rgba.length / 4, height: 1, data: Uint8Array.from(rgba) } });
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** Builds a world, writes it, and opens what was written. A glTF must pass the validator. */
async function converted(extension, build, options?) {
  const source = await testEngine();
  await build(source.world, source.engine);
  const path = join(folderWith({}), `my scène 100%${extension}`);
  const { warnings } = await save(source.engine, path, options?.(source.world));
  if (extension.startsWith('.gl')) expect(await gltfErrors(path)).toEqual([]);
  const back = await open(path);
  expect(back.warnings).toEqual([]);
  return { source: source.world, back, path, lost: warnings.map(({ message }) => message) };
}

/** Shear, mirrors, instances and a mesh with an origin of its own. */
function awkward(world) {
  const random = new Random(3);
  const mesh = Mesh({ geometry: box(1, 2, 3), material: material({ color: 'teal' }) });
  let parent = null;
  for (let i = 0; i < 8; i++) {
    const matrix = Array.from({ length: 16 }, (_, at) => (at % 4 === 3 ? Number(at === 15) : random.range(-1.3, 1.3)));
    parent = world.spawn({ name: `box ${i}`, matrix, parent: i % 3 ? parent : null }, mesh);
  }
  world.spawn({ scale: [-1, 1, 1] }, Mesh({ geometry: geometry({ positions: TRIANGLE.map((value) => value + 40) }) }));
}

function limb(world) {
  const hip = world.spawn({ name: 'hip' });
  const knee = world.spawn({ name: 'knee', parent: hip, position: [0, 1, 0], rotation: [0, 0, 0.6, 0.8] });
  const loner = world.spawn({ name: 'loner', position: [1, 0, 0] });
  const shape = geometry({
    positions: [...TRIANGLE, 0, 0, 1, 1, 0, 1, 0, 2, 1],
    // One joint twice, one that does not exist, and none at all.
    joints: [0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 2, 0, 9, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0],
    weights: [1, 0, 0, 0, 0.3, 0.7, 0, 0, 0.2, 0.3, 0.5, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0],
    morphs: [{ name: 'bulge', positions: new Array(18).fill(0).map((_, i) => i / 10) }],
  });
  const inverseBinds = [0, -1, 0, 0].flatMap((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]);
  const skin = Skin({ joints: [hip, knee, loner, knee], bindPose: bindPose({ inverseBinds }) });
  return world.spawn(
    { name: 'leg', parent: hip, position: [0, 0, 2] },
    Mesh({ geometry: shape }),
    skin,
    Morph({ weights: [0.5] }),
  );
}

test('the validator finds a fault where there is one', async () => {
  const folder = folderWith({ 'a.gltf': TRUCK.replace('"max":[2,2,0]', '"max":[1,2,0]') });
  expect(await gltfErrors(join(folder, 'a.gltf'))).toContainEqual(expect.stringContaining('ACCESSOR_MAX_MISMATCH'));
});

describe.each(['.glb', '.gltf', '.scene', '.obj', '.stl', '.world.json', '.zip'])('%s', (extension) => {
  test('keeps the shape of sheared, mirrored and instanced meshes', async () => {
    const { source, back } = await converted(extension, awkward);
    expectAlike(back, measure(source));
  });

  test('keeps the pose of a skin and a morph', async () => {
    const { source, back } = await converted(extension, limb);
    expectAlike(back, measure(source));
  });

  test('writes one node where it stands in the world', async () => {
    const { source, back } = await converted(extension, awkward, (world) => ({ node: world.find('box 4') }));
    expectAlike(back, measure(source.find('box 4')));
  });

  test('gives the same bytes each time, and reports progress that only rises', async () => {
    const { engine, world } = await testEngine();
    world.spawn(
      {},
      Mesh({ geometry: sphere(1, { segments: 256 }), material: material({ colorMap: pixel(1, 2, 3, 255) }) }),
    );
    const shares = [];
    const contents = async (options?) =>
      Promise.all(
        [...(await encode(engine, `a${extension}`, options)).files].map(async ([name, blob]) => [
          name,
          Buffer.from(await blob.arrayBuffer()).toString('latin1'),
        ]),
      );
    expect(await contents({ onProgress: (share) => shares.push(share) })).toEqual(await contents());
    expect([shares.length > 1, shares.at(-1), shares]).toEqual([true, 1, shares.toSorted((a, b) => a - b)]);
  });
});

describe('glTF', () => {
  test('instances share one mesh, and a model gains no level', async () => {
    const { path, back } = await converted('.glb', (_, engine) =>
      engine.load(new Blob([TRUCK]), { name: 'truck.gltf', units: 'cm', up: 'z' }),
    );
    expect(back.root.children.map(({ name }) => name)).toEqual(['body', 'wheel', 'wheel']);
    expect(back.root.find('body').properties).toEqual({ mass: 900, maker: 'works' });
    play(back.root, 'Idle', { time: 0.5 });
    expectClose(back.root.find('body').worldPosition, [0, 0, -0.005]);
    expect((await new NodeIO().read(path)).getRoot().listAnimations()).toHaveLength(2);
    const many = await converted('.glb', awkward);
    expect((await new NodeIO().read(many.path)).getRoot().listMeshes()).toHaveLength(2);
  });

  test('every factor and map of a material comes back', async () => {
    const image = texture({
      bytes: RED,
      mimeType: 'image/png',
      wrapU: 'mirror',
      wrapV: 'clamp',
      filter: 'nearest',
      mipmaps: false,
    });
    const { fields, defaults } = material().schema;
    const beyondGltf = /^(subsurface|parallax|height|displacement|shader)/;
    const values = { name: 'all', alphaMode: 'mask', doubleSided: true };
    for (const [key, { kind, min = 0 }] of fields) {
      if (beyondGltf.test(key)) continue;
      if (kind === 'number' && !['pointSize', 'bumpScale'].includes(key))
        values[key] = defaults[key] > 1 ? defaults[key] + 1 : min + 0.25;
      if (kind === 'color') values[key] = [0.125, 0.25, 0.5];
    }
    const use = { texture: image, uvSet: 1, offset: [0.5, 0], rotation: 1, scale: [2, 3] };
    for (const key of MAP_NAMES)
      if (key !== 'opacityMap' && key !== 'bumpMap' && !beyondGltf.test(key)) values[key] = use;
    const given = material(values);
    const { back, lost, path } = await converted('.gltf', (world) =>
      world.spawn({}, Mesh({ geometry: sphere(), material: given })),
    );
    const plain = (record) =>
      JSON.parse(JSON.stringify(record, (key, value) => (key === 'texture' ? { ...value.values, name: '' } : value)));
    expect([plain(back.meshes[0].material), lost]).toEqual([plain(given.values), []]);
    const other = (await new NodeIO().registerExtensions(ALL_EXTENSIONS).read(path)).getRoot();
    expect(other.listTextures()).toHaveLength(1);
    expect(other.listMaterials()[0].getExtension('KHR_materials_clearcoat').getClearcoatFactor()).toBe(0.25);
  });

  test('maps that glTF lacks are worked into those that it has', async () => {
    const maps = {
      colorMap: pixel(10, 20, 30, 255),
      opacityMap: pixel(0, 40, 0, 255, 0, 50, 0, 255),
      roughnessMap: pixel(0, 60, 0, 255),
      metallicMap: pixel(0, 0, 70, 255),
      bumpMap: pixel(0, 0, 0, 255, 100, 0, 0, 255, 200, 0, 0, 255),
    };
    const surface = material({ ...maps, metallic: 1, bumpScale: 85 });
    const { back } = await converted('.glb', (world) =>
      world.spawn({}, Mesh({ geometry: plane(), material: surface })),
    );
    const { colorMap, roughnessMap, normalMap, alphaMode } = back.meshes[0].material;
    const [color, metal, normal] = await Promise.all(
      [colorMap, roughnessMap, normalMap].map(async (use) => [...(await decodeImage(use.texture.values)).data]),
    );
    expect([color, metal.slice(1, 3), alphaMode]).toEqual([[10, 20, 30, 40, 10, 20, 30, 50], [60, 70], 'blend']);
    // The middle rises by 200/255 of 0.85 widths over two thirds of a width, which is 45 degrees.
    expectClose(normal.slice(4, 7), [127.5 * (1 - Math.SQRT1_2), 127.5, 127.5 * (1 + Math.SQRT1_2)], 1);
  });

  test('looks and group materials are worked into materials, and hidden nodes stay hidden', async () => {
    const { back } = await converted('.glb', (world) => {
      const parent = world.spawn(
        {},
        Look({ tint: [1, 0.5, 1], opacity: 0.5 }),
        GroupMaterial({ material: material({ color: [0.5, 0.5, 0.5] }) }),
      );
      world.spawn({ parent, visible: false }, Mesh({ geometry: box() }));
    });
    expect(back.meshes[0].material).toMatchObject({ color: [0.5, 0.25, 0.5], opacity: 0.5, alphaMode: 'blend' });
    expect(back.triangles).toBe(0);
  });

  test('cameras and lights come back', async () => {
    const spot = { type: 'spot', range: 9, innerAngle: 0.2, outerAngle: 0.4 };
    const { back } = await converted('.glb', (world) => {
      world.spawn(
        { name: 'a' },
        Camera({ fov: 45, near: 1, far: 10 }),
        Light({ ...spot, color: [2, 1, 0], intensity: 3 }),
      );
      world.spawn(
        { name: 'b' },
        Camera({ projection: 'orthographic', height: 8, near: 0 }),
        Light({ type: 'spot', innerAngle: 1 }),
      );
    });
    expect(back.root.find('a').get(Camera)).toMatchObject({ fov: 45, near: 1, far: 10 });
    expect(back.root.find('a').get(Light)).toMatchObject({ ...spot, color: [1, 0.5, 0], intensity: 6 });
    expect(back.root.find('b').get(Camera)).toMatchObject({ projection: 'orthographic', height: 8 });
  });

  test('a clip moves bones, morphs, lights and materials as it did', async () => {
    const channels = [
      {
        node: 'knee',
        property: 'rotation',
        times: [0, 1, 1, 2],
        values: [0, 0, 0, 2, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 1],
      },
      {
        node: 'knee',
        property: 'position',
        interpolation: 'cubic',
        times: [0, 2],
        values: [0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 0, 2, 1, 1, 1, 5, 5, 5],
      },
      { node: 'leg', property: 'weights', interpolation: 'step', times: [0, 1], values: [0.2, 9, 0.8, 9] },
      { property: 'Light.intensity', times: [0, 2], values: [0, 10] },
      { node: 'leg', property: 'material.opacity', times: [0, 2], values: [1, 0] },
      { node: 'leg', property: 'Look.opacity', times: [0], values: [1] },
    ];
    const { source, back, lost } = await converted('.glb', (world) => {
      const hip = limb(world).set(Mesh, { material: material() }).parent.add(Light());
      play(hip, clip({ name: 'kick', duration: 3, channels }));
    });
    expect(lost).toEqual(['The clip "kick" is written without Look.opacity.']);
    expect(clipsOf(back.root).map(({ name, duration }) => [name, duration])).toEqual([['kick', 3]]);
    for (const time of [0.4, 1.5, 2.7]) {
      const [given, got] = [source.find('hip'), back.root].map((root) => {
        play(root, clipsOf(root)[0] ?? playing(root)[0].clip, { time, paused: true });
        const leg = root.find('leg');
        return [...posedPositions(leg), leg.parent.get(Light).intensity, leg.get(Mesh).material.values.opacity];
      });
      expect(given.at(-2)).toBeCloseTo(Math.min(time * 5, 10));
      expectClose(got, given, 1e-5);
    }
  });

  test('data that glTF forbids is mended, and what it cannot hold is named', async () => {
    const { lost, back } = await converted('.glb', (world) => {
      const odd = geometry({
        positions: TRIANGLE,
        normals: [0, 0, 0, 0, 0, 5, 0, 0, 1],
        colors: [2, 0, 0, -1, 0, 0, 0, 0, 0],
      });
      world.spawn(
        { rotation: [0, 0, 0, 3] },
        Mesh({
          geometry: odd,
          material: material({ name: 'brushed', colorMap: pixel(1, 2, 3, 4), anisotropy: 1, emissive: [4, 2, 0] }),
        }),
      );
      world.spawn({ name: 'nowhere', position: [Number.NaN, 0, 0] });
      const parent = world.spawn(
        { tags: ['far'] },
        Lod({ distances: [5] }),
        Portal(),
        Mesh({ geometry: geometry({ positions: [] }) }),
      );
      for (const segments of [8, 4]) world.spawn({ parent }, Mesh({ geometry: plane(1, 1, { segments }) }));
    });
    expect(back.triangles).toBe(1 + 128);
    expect(back.meshes[0].material).toMatchObject({ emissive: [1, 0.5, 0], emissiveIntensity: 4 });
    expect(lost).toEqual(
      [
        /"nowhere" is left out/,
        /1 coarser one is left out/,
        /Portal \(1 node\)/,
        /cannot hold tags/,
        /anisotropy of "brushed"/,
      ].map((text) => expect.stringMatching(text)),
    );
  });

  test('an empty world is valid', async () => {
    const path = join(folderWith({}), 'empty.glb');
    await save((await testEngine()).engine, path);
    expect(await gltfErrors(path)).toEqual([]);
  });
});

test.each(['.gltf', '.obj'])('%s files with like names keep their own side files', async (extension) => {
  const folder = folderWith({});
  const long = 'a'.repeat(70);
  const paths = ['plan 1', 'plan (1)', 'plan_1', `${long}1`, `${long}2`].map((name) => join(folder, name + extension));
  for (const [index, path] of paths.entries()) {
    const { engine, world } = await testEngine();
    world.spawn({}, Mesh({ geometry: box(index + 1, 1, 1), material: material({ opacity: 1 / (index + 2) }) }));
    await save(engine, path);
  }
  for (const [index, path] of paths.entries()) {
    const { bounds, meshes } = await open(path);
    expectClose([bounds.max[0], meshes[0].material.opacity], [(index + 1) / 2, 1 / (index + 2)], 1e-4);
  }
});

describe('OBJ and STL', () => {
  test('an OBJ keeps colours, maps and their placement, lines, points and survey coordinates', async () => {
    const colorMap = {
      texture: texture({ name: 'red wall.png', bytes: RED, mimeType: 'image/png' }),
      scale: [2, 4],
      offset: [0.5, 0],
    };
    const surface = material({
      name: 'old brick',
      color: '#336699',
      roughness: 0.3,
      metallic: 0.5,
      opacity: 0.5,
      emissive: [0.25, 0, 0],
      colorMap,
      roughnessMap: { ...colorMap, texture: pixel(0, 60, 0, 255) },
    });
    const { back, source, lost } = await converted('.obj', (world) => {
      const position = [500_000.123, 10, -4_000_000.456];
      world.spawn(
        { name: 'wall', position },
        Mesh({ geometry: geometry({ positions: TRIANGLE, uvs: [0, 0, 1, 0, 0, 1] }), material: surface }),
      );
      world.spawn({ position }, Mesh({ geometry: geometry({ positions: TRIANGLE.slice(0, 6), topology: 'lines' }) }));
      world.spawn(
        { position },
        Mesh({ geometry: geometry({ positions: [0, 0, 1], topology: 'points', colors: [0.2, 0.4, 0.6] }) }),
      );
    });
    expect(lost).toEqual([]);
    expectAlike(back, measure(source));
    const [wall, lines, points] = back.meshes;
    const { color, emissive, roughness, metallic, opacity, roughnessMap } = wall.material;
    expectClose(
      [...color, ...emissive, roughness, metallic, opacity],
      [...surface.values.color, 0.25, 0, 0, 0.3, 0.5, 0.5],
      1e-4,
    );
    expect([
      wall.material.colorMap.texture.values.bytes,
      (await decodeImage(roughnessMap.texture.values)).data[0],
    ]).toEqual([RED, 60]);
    expectClose(wall.geometry.uvs, [0.5, 0, 2.5, 0, 0.5, 4]);
    expect([lines.geometry.topology, points.geometry.topology]).toEqual(['lines', 'points']);
    expectClose(points.geometry.colors, [0.2, 0.4, 0.6, 1], 1e-3);
  });

  test("an STL's faces point outwards under a mirror", async () => {
    const { path } = await converted('.stl', (world) => world.spawn({ scale: [-2, 1, 1] }, Mesh({ geometry: box() })));
    const bytes = readFileSync(path);
    expect(bytes.length).toBe(84 + 12 * 50);
    for (let at = 84; at < bytes.length; at += 50) {
      const [nx, ny, nz, x, y, z] = [0, 1, 2, 3, 4, 5].map((i) => bytes.readFloatLE(at + i * 4));
      expect(nx * x + ny * y + nz * z).toBeGreaterThan(0.49);
    }
  });

  test('each loss is named', async () => {
    const build = (world) => {
      const parent = world.spawn(
        { position: [5e6, 0, 0] },
        Light(),
        Mesh({ geometry: box(), material: material({ color: 'red', transmission: 1 }) }),
      );
      world.spawn({ parent, visible: false }, Mesh({ geometry: box() }));
      world.spawn(
        { parent },
        Mesh({
          geometry: geometry({
            positions: [0, 0, 0],
            topology: 'points',
            morphs: [{ name: '', positions: [1, 1, 1] }],
          }),
        }),
      );
    };
    const both = [/components: Light \(1 node\)/, /1 hidden one is left out/, /skins or morphs of 1 mesh/];
    const matching = (texts) => texts.map((text) => expect.stringMatching(text));
    expect((await converted('.obj', build)).lost).toEqual(matching([...both, /MTL cannot hold transmission/]));
    expect((await converted('.stl', build)).lost).toEqual(
      matching([...both, /1 mesh of lines or points/, /no colours/, /move by up to 0.5 m/]),
    );
  });
});

describeWith('assimp', 'assimp', () => {
  test.each(['.glb', '.gltf', '.obj', '.stl'])('finds the same shape in a %s', async (extension) => {
    const { source, path } = await converted(extension, awkward);
    expectAlike(byAssimp(path), measure(source));
  });
});
