import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  box,
  Camera,
  decodeImage,
  Environment,
  geometry,
  Light,
  Mesh,
  material,
  measure,
  sphere,
  texture,
} from 'cyclorama';
import { save } from 'cyclorama/saving';
import { expect, test } from 'vitest';
import { TrackingCamera } from '../../src/cameras/components.ts';
import { folderWith, open, testEngine } from '../files/support.ts';
import { describeWith } from '../support/needs.ts';
import { allOf, expectAlike, expectClose } from './kit.ts';
import { byAssimp } from './outside.ts';
import { everyComponent } from './physics-scenes.ts';

async function converted(build) {
  const source = await testEngine();
  await build(source.world, source.engine);
  const folder = folderWith({});
  const { warnings, paths } = await save(source.engine, join(folder, 'a.scene'));
  const back = await open(paths.at(-1));
  expect(back.warnings).toEqual([]);
  return { source: source.world, back, folder, paths, lost: warnings.map(({ message }) => message) };
}

const pixel = (...rgba) => texture({ name: 'pixel', pixels: { width: 1, height: 1, data: Uint8Array.from(rgba) } });
const near = (value) =>
  typeof value === 'number'
    ? expect.closeTo(value, 5)
    : Array.isArray(value)
      ? value.map(near)
      : value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, near(item)]))
        : value;

const NAME = `<a href="x">'&\n\té`;
const PROPERTIES = {
  [NAME]: NAME,
  count: 3,
  share: 0.5,
  big: 2 ** 40,
  open: true,
  none: null,
  list: [1, { a: '2' }],
  text: '7',
};

function furnished(world) {
  const mesh = Mesh({ geometry: box(), castShadow: false });
  const target = world.spawn({ name: NAME, properties: PROPERTIES }, mesh);
  const hidden = world.spawn({ name: 'twin', visible: false }, mesh);
  world.spawn(
    { name: 'twin', parent: hidden },
    mesh,
    Light({ type: 'directional', intensity: 3, range: 40, shadows: true }),
  );
  world.spawn(
    { name: '' },
    Light({ type: 'spot', color: 'orange', intensity: 900, range: 12, innerAngle: 0.2, outerAngle: 0.5 }),
  );
  world.spawn(
    { name: 'eye', position: [0, 0, 5] },
    Camera({ fov: 2, near: 0.5, far: 70, viewpoint: true }),
    TrackingCamera({ target, lag: 0 }),
  );
  world.spawn({ name: 'plan' }, Camera({ projection: 'orthographic', height: 9, viewpoint: true }));
  world.spawn({ name: 'environment' }, Environment({ background: 'skyblue' }));
}

test('keeps names, properties, visibility, lights, cameras and the background', async () => {
  const { source, back, lost } = await converted(furnished);
  const facts = (node) => ({
    ...node.facts,
    light: node.get(Light),
    camera: node.get(Camera),
    shadow: node.get(Mesh)?.castShadow,
    target: node.get(TrackingCamera)?.target.name,
    background: node.get(Environment)?.background,
  });
  expect([lost, allOf(back.world).slice(1).map(facts)]).toEqual([[], near(allOf(source).map(facts))]);
  expect(new Set(back.meshes.map(({ geometry: data }) => data)).size).toBe(1);
});

test.each([
  { color: 'tomato', roughness: 0.4, specular: 0.3, doubleSided: true, alphaMode: 'opaque' },
  { color: 'gold', metallic: 1, roughness: 0.1, clearcoat: 0.5, ior: 1.3, sheenColor: 'red', alphaMode: 'opaque' },
  { emissive: 'teal', emissiveIntensity: 8, opacity: 0.25, alphaMode: 'blend' },
  { color: 'navy', unlit: true, alphaMode: 'mask', alphaCutoff: 0.3 },
])('keeps the material %j', async (options) => {
  const paint = material({ name: 'paint', ...options });
  const { back, lost } = await converted((world) => world.spawn({}, Mesh({ geometry: box(), material: paint })));
  expect([lost, back.meshes[0].material]).toEqual([[], near({ ...paint.values })]);
});

test('keeps maps and their placement, and names those that it cannot', async () => {
  const placement = { offset: [0.2, 0.7], rotation: 0.4, scale: [2, 3] };
  const placed = (...rgba) => ({ texture: pixel(...rgba).set({ wrapU: 'mirror', filter: 'nearest' }), ...placement });
  const paint = material({
    color: 'red',
    emissive: 'blue',
    metallic: 0.5,
    colorMap: placed(1, 2, 3, 255),
    opacityMap: placed(0, 99, 0, 255),
    roughnessMap: placed(0, 40, 0, 255),
    metallicMap: placed(0, 0, 50, 255),
    normalMap: pixel(128, 128, 250, 255),
    emissiveMap: pixel(7, 8, 9, 255),
    occlusionMap: { texture: pixel(60, 0, 0, 255), uvSet: 1 },
    clearcoatMap: pixel(0, 0, 0, 0),
  });
  const { back, lost } = await converted((world) => world.spawn({}, Mesh({ geometry: box(), material: paint })));
  const { material: found } = back.meshes[0];
  expect(found).toMatchObject(
    near({ color: [1, 0, 0], emissive: [0, 0, 1], metallic: 0.5, roughness: 0.6, alphaMode: 'blend' }),
  );
  expect([found.colorMap, found.metallicMap, found.occlusionMap]).toMatchObject(
    near([placement, placement, { uvSet: 1 }]),
  );
  expect(found.colorMap.texture.values).toMatchObject({ wrapU: 'mirror', wrapV: 'repeat', filter: 'nearest' });
  const texel = async (key) => [...(await decodeImage(found[key].texture.values)).data];
  expect(
    await Promise.all(['colorMap', 'roughnessMap', 'normalMap', 'emissiveMap', 'occlusionMap'].map(texel)),
  ).toEqual([
    [1, 2, 3, 99],
    [255, 40, 50, 255],
    [128, 128, 250, 255],
    [7, 8, 9, 255],
    [60, 60, 60, 255],
  ]);
  expect(lost).toEqual([expect.stringContaining('cannot hold clearcoatMap.')]);
});

test.each(['triangles', 'lines', 'points'])('keeps each attribute of %s', async (topology) => {
  const numbers = (size, step) => Array.from({ length: 6 * size }, (_, i) => (i * i * step) % 1);
  const shape = geometry({
    topology,
    positions: numbers(3, 0.137),
    uvs: numbers(2, 0.31),
    uvs1: numbers(2, 0.17),
    colors: numbers(4, 0.071),
  });
  const { back } = await converted((world) =>
    world.spawn({}, Mesh({ geometry: shape, material: material({ color: 'red' }) })),
  );
  const [{ geometry: found, material: paint }] = back.meshes;
  expect([found.topology, paint.color]).toEqual([topology, [1, 0, 0]]);
  for (const key of ['positions', 'uvs', 'uvs1', 'colors']) expectClose(found[key], shape.values[key], 2e-5);
});

test("a scene's attributes come back, by way of other formats too, and a second conversion changes nothing", async () => {
  const text = readFileSync('examples/dotscene/ramp.scene', 'utf8')
    .replace(
      '<attributes',
      '<environment><fog mode="linear" linearStart="1" linearEnd="9"/><colourAmbient r="1" g="0" b="0"/></environment><attributes',
    )
    .replace('<scene ', '<scene author="me" ');
  const { folder, back } = await converted((_, engine) =>
    engine.load(new Blob([text]), { name: 'ramp.scene', root: 'examples/dotscene' }),
  );
  const properties = {
    author: 'me',
    sceneType: 'outdoor',
    shading: 'phong',
    clipping: { near: 0.1, far: 200 },
    ambient: [1, 0, 0],
    fog: { mode: 'linear', start: 1, end: 9 },
  };
  expect([back.root.properties, back.root.children[0].name]).toEqual([properties, 'floor']);
  await save(back.engine, join(folder, 'b.world.json'));
  const again = folderWith({});
  await save((await open(join(folder, 'b.world.json'))).engine, join(again, 'a.scene'));
  const rounded = (path) =>
    readFileSync(path, 'utf8').replace(/-?\d\.\d{9,}(e-\d+)?/g, (number) => Number(number).toFixed(8));
  for (const name of ['a.scene', 'a.material', 'a-meshes/floor.mesh.xml'])
    expect(rounded(join(again, name))).toBe(rounded(join(folder, name)));
});

describeWith('xmllint', 'the DTD', () => {
  const faults = (path) =>
    spawnSync('xmllint', ['--noout', '--dtdvalid', 'docs/exdotscene.dtd', path], { encoding: 'utf8' }).stderr;

  test('takes what is written, and the example', async () => {
    for (const build of [furnished, everyComponent, (_, engine) => engine.load('examples/dotscene/ramp.scene')])
      expect(faults((await converted(build)).paths.at(-1))).toBe('');
    expect(faults('examples/dotscene/ramp.scene')).toBe('');
  });

  test('refuses a body with two shapes', () => {
    const text = readFileSync('examples/dotscene/ramp.scene', 'utf8').replace('<convex/>', '<convex/><sphere/>');
    expect(faults(join(folderWith({ 'a.scene': text }), 'a.scene'))).toContain(
      'Element shape content does not follow the DTD',
    );
  });
});

const ball = (world) => world.spawn({ name: 'ball' }, Mesh({ geometry: sphere(2) }));

describeWith('assimp', 'assimp', () => {
  test('finds the same shape in a mesh', async () => {
    const { source, paths } = await converted(ball);
    expectAlike(byAssimp(paths[0]), measure(source));
  });
});

describeWith('OgreXMLConverter', "OGRE's converter", () => {
  test('compiles a mesh; its binary is a warning, and its own XML opens', async () => {
    const { source, paths, folder } = await converted(ball);
    const convert = (path) =>
      execFileSync('OgreXMLConverter', ['-q', '-log', join(folder, 'log'), path], { stdio: 'pipe' });
    convert(paths[0]);
    rmSync(paths[0]);
    expect((await open(paths.at(-1))).warnings).toEqual([expect.stringContaining('OgreXMLConverter')]);
    convert(paths[0].replace(/\.xml$/, ''));
    expectAlike(await open(paths.at(-1)), measure(source));
  });
});
