import { bake, bakedIrradiance, clearBake, whyStale } from 'cyclorama/bake';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import {
  Bake,
  Baked,
  Baking,
  box,
  createEngine,
  type Engine,
  Environment,
  geometry,
  Light,
  Mesh,
  material,
  plane,
  Sector,
  sphere,
  texture,
  type World,
} from '../../src/index.ts';
import { Body } from '../../src/physics/components/index.ts';
import { encode } from '../../src/saving/index.ts';

const { PI } = Math;
const BLACK = material({ color: [0, 0, 0] });
let engine: Engine;
let world: World;
beforeEach(async () => {
  engine = await createEngine();
  world = engine.world;
  world.spawn({ name: 'surroundings' }, Environment({ studio: false }));
});
afterEach(() => engine.dispose());

const run = (options = {}) => bake(engine, { quality: 'draft', texel: 0.2, ...options });
const mesh = (name, shape, paint, options = {}) =>
  world.spawn({ name, ...options }, Mesh({ geometry: shape, material: paint }));
const floor = (options = {}, paint = BLACK) => mesh('floor', plane(4, 4), paint, options);
const lamp = (position, values) => world.spawn({ name: 'lamp', position }, Light(values));
const lux = (node, place) => bakedIrradiance(world, node, place);
const expectNear = (actual, expected, share = 0.02) =>
  expect(Math.abs(actual / expected - 1), `${actual} for ${expected}`).toBeLessThan(share);
const panorama = (width, height, at) =>
  texture({
    pixels: {
      width,
      height,
      data: new Float32Array(width * height * 4).map((_, i) => at((i >> 2) % width, Math.floor(i / 4 / width))),
    },
  });

describe('a white furnace', () => {
  test('leaves white things, in all their corners, as bright as the sky', async () => {
    world.find('surroundings').set(Environment, { image: panorama(2, 1, () => 1) });
    const white = material({ color: [1, 1, 1] });
    const [ground, wall] = [floor({}, white), mesh('wall', box(2, 1, 0.4), white, { position: [0, 0.5, 0] })];
    const ball = mesh('ball', sphere(0.5), white, { position: [0, 0.55, 0.8] });
    await run({ texel: 0.1 });
    for (const place of [
      [1.5, 0, 1.5],
      [0, 0, 0.25],
      [0.1, 0, 0.8],
    ])
      expectNear(lux(ground, place)[0], PI);
    expectNear(lux(wall, [0, 0.3, 0.2])[1], PI);
    expectNear(lux(ball, [0, 0.3, 0.3])[2], PI);
  });

  test('that is closed and glows holds the sum of all its bounces', async () => {
    const room = mesh('room', box(2), material({ color: [0.5, 0.8, 0], emissive: [1, 1, 1], doubleSided: true }));
    await run({ samples: 256, texel: 0.4 });
    for (const [channel, albedo] of [0.5, 0.8, 0].entries())
      expectNear(lux(room, [0.1, -0.99, 0.2])[channel], PI / (1 - albedo), 0.03);
    expect(lux(room, [0, 1.01, 0])).toEqual([0, 0, 0]);
    await run({ bounces: 1, texel: 0.4, samples: 256 });
    expectNear(lux(room, [0.1, -0.99, 0.2])[0], PI * 1.5);
  });
});

describe('direct light', () => {
  test('falls off by the inverse square and the cosine, far from the origin too', async () => {
    const ground = floor({ position: [5e6, 0, 5e6] });
    lamp([5e6, 2, 5e6], { intensity: 8, color: [1, 0.5, 0] });
    await run({ texel: 0.1 });
    for (const x of [0, 1, 1.9]) expectNear(lux(ground, [5e6 + x, 0, 5e6])[0], 16 / (4 + x * x) ** 1.5);
    expectNear(lux(ground, [5e6, 0, 5e6])[1], 1);
  });

  test('of an area light, and of a glowing rectangle, follows the form factor', async () => {
    // Each quarter is a unit square, one unit above its own corner.
    const expected = 4 * Math.SQRT1_2 * Math.atan(Math.SQRT1_2);
    const ground = floor();
    const area = lamp([0, 1, 0], { type: 'area', size: [2, 2], intensity: 4 }).rotateX(-PI / 2);
    await run({ samples: 256, texel: 0.1 });
    expectNear(lux(ground, [0, 0, 0])[0], expected);
    area.destroy();
    mesh('panel', plane(2, 2), material({ color: [0, 0, 0], emissive: [1, 1, 1] }), { position: [0, 1, 0] }).rotateX(
      PI,
    );
    await run({ samples: 256, texel: 0.1 });
    expectNear(lux(ground, [0, 0, 0])[0], expected);
  });

  test('of a sun in a panorama arrives from its side, and turns with it', async () => {
    // One pixel, to the east and 45 degrees up.
    const image = panorama(64, 32, (x, y) => (x === 48 && y === 8 ? 1000 : 0));
    const solidAngle = ((2 * PI) / 64) * (Math.cos(PI / 4) - Math.cos((9 * PI) / 32));
    world.find('surroundings').set(Environment, { image });
    const ground = floor();
    mesh('post', box(0.6, 1, 0.6), BLACK, { position: [0, 0.5, 0] });
    await run({ texel: 0.1 });
    expectNear(lux(ground, [1, 0, 0])[0], 1000 * solidAngle * Math.cos((8.5 * PI) / 32), 0.05);
    expect(lux(ground, [-0.8, 0, 0])[0]).toBeLessThan(0.05);
    world.find('surroundings').set(Environment, { rotation: PI / 2 });
    await run({ texel: 0.1 });
    expect(lux(ground, [0, 0, 0.8])[0]).toBeLessThan(0.05);
  });

  test('has a penumbra as wide as its source makes it, and passes tinted glass', async () => {
    const ground = floor();
    lamp([0, 9, 0], { type: 'directional', intensity: 1, radius: 0.3 }).rotateX(-PI / 2);
    const roof = mesh('roof', plane(8, 8), BLACK, { position: [-4, 2, 0] });
    await run({ texel: 0.1, samples: 128 });
    const across = [-0.8, -0.3, 0, 0.3, 0.8].map((x) => lux(ground, [x, 0, 0])[0]);
    expect(across[0]).toBeCloseTo(0, 3);
    expect(across[1]).toBeGreaterThan(0.1);
    expectNear(across[2], 0.49, 0.06);
    expect(across[3]).toBeLessThan(0.9);
    expectNear(across[4], 0.98);
    roof.set(Mesh, { material: material({ color: [1, 0.5, 0], transmission: 1 }) });
    await run();
    expectNear(lux(ground, [-1.5, 0, 0])[1], 0.49);
  });
});

test.each([
  ['a thin solid', () => mesh('wall', box(0.02, 8, 8), BLACK, { position: [0.07, 3, 0] })],
  [
    'a sheet',
    () =>
      mesh('wall', plane(8, 8), material({ color: [0, 0, 0], doubleSided: true }), { position: [0.07, 3, 0] }).rotateZ(
        PI / 2,
      ),
  ],
])('no light leaks under %s that stands across texels', async (_, wall) => {
  const ground = floor({}, material());
  wall().rotateY(0);
  ground.rotateY(0.3);
  lamp([1, 1, 0], { intensity: 100 });
  await run();
  for (let z = -1; z <= 1; z += 0.05) expect(lux(ground, [0.055, 0, z])[0]).toBeLessThan(0.2);
  expect(lux(ground, [0.5, 0, 0])[0]).toBeGreaterThan(50);
});

test.each([false, true])('a box casts no darkness from beneath itself, with doubleSided: %s', async (doubleSided) => {
  const ground = floor();
  // Over 2 m each way, a double-sided one is not taken for solid by its size.
  mesh('crate', box(2.1), material({ color: [0, 0, 0], doubleSided }), { position: [0, 0.9, 0] }).rotateY(0.4);
  lamp([0, 9, 0], { type: 'directional', intensity: 1 }).rotateX(-PI / 2);
  await run();
  for (let z = -0.4; z <= 0.4; z += 0.05)
    expectNear(
      lux(ground, [1.06 * Math.cos(0.4) + z * Math.sin(0.4), 0, z * Math.cos(0.4) - 1.06 * Math.sin(0.4)])[0],
      1,
      0.05,
    );
});

test('denoising carries no light of the sky into a closed room', async () => {
  world.find('surroundings').set(Environment, { studio: true });
  const ground = floor({}, material()).rotateY(0.3);
  mesh('roof', box(2.1, 0.02, 2.1), BLACK, { position: [0, 2, 0] });
  for (const side of [-1, 1]) {
    mesh('wall', box(0.02, 2.1, 2.1), BLACK, { position: [side, 1, 0] });
    mesh('wall', box(2.1, 2.1, 0.02), BLACK, { position: [0, 1, side] });
  }
  await run({ texel: 0.1 });
  for (let z = -0.9; z <= 0.9; z += 0.05) expect(lux(ground, [0.98, 0, z])[0]).toBeLessThan(1e-3);
  expect(lux(ground, [1.3, 0, 0])[0]).toBeGreaterThan(0.5);
});

test('two meshes that meet read the same light along their seam', async () => {
  const halves = [-1, 1].map((x) => mesh('half', plane(2, 2), material(), { position: [x, 0, 0] }));
  halves[1].add(Baking({ density: 1.7 }));
  mesh('glow', sphere(0.3), material({ emissive: [9, 9, 9] }), { position: [0.5, 0.9, 0] });
  await run({ samples: 16 });
  for (let z = -0.9; z < 0.9; z += 0.07) expectNear(lux(halves[0], [0, 0, z])[0], lux(halves[1], [0, 0, z])[0], 0.04);
});

test('dimmable lights change colour and intensity with their shadows kept, and live ones are left out', async () => {
  const ground = floor();
  mesh('roof', plane(1, 1), BLACK, { position: [1.2, 0.3, 0] });
  const dimmable = lamp([0, 2, 0], { intensity: 0, bake: 'dimmable' });
  lamp([0, 2, 0], { intensity: 4, color: [0, 0, 1] });
  lamp([0, 2, 0], { intensity: 100, bake: 'live' });
  await run();
  dimmable.set(Light, { intensity: 12, color: [1, 0.5, 0] });
  for (const [channel, expected] of [3, 1.5, 1].entries()) expectNear(lux(ground, [0, 0, 0])[channel], expected);
  expect(lux(ground, [1.4, 0, 0])).toEqual([0, 0, 0]);
  expect(whyStale(world)).toBeNull();
});

test('sectors that overlap are baked apart', async () => {
  const here = floor();
  const parent = world.spawn({}, Sector());
  const there = floor({ parent });
  lamp([0, 1, 0], { intensity: 1 }).setParent(parent);
  expect((await run({ texel: 0.1 })).nodes).toHaveLength(2);
  expect(lux(here, [0, 0, 0])).toEqual([0, 0, 0]);
  expectNear(lux(there, [0, 0, 0])[0], 1);
  expect(whyStale(world)).toBeNull();
});

test('copies keep sharing a geometry, and what moves is left alone', async () => {
  const shape = box();
  const copies = [0, 2, 4].map((x) => mesh('crate', shape, BLACK, { position: [x, 0, 0] }));
  const loose = mesh('loose', shape, BLACK).add(Body());
  await run();
  expect(new Set(copies.map((node) => node.get(Mesh).geometry)).size).toBe(1);
  expect(new Set(copies.map((node) => String(node.get(Baked).corner))).size).toBe(3);
  expect([loose.has(Baked), loose.get(Mesh).geometry]).toEqual([false, shape]);
});

test('a mesh that cannot be unwrapped is named, and baked into its vertices', async () => {
  const positions = Array.from({ length: 1200 }, (_, i) => [(i % 40) / 40, Math.floor(i / 40) / 40]).flatMap(
    ([x, z]) => [x, 0, z, x, 0, z + 0.01, x + 0.01, 0, z],
  );
  const confetti = mesh('confetti', geometry({ positions }), BLACK);
  lamp([0, 1, 0], { intensity: 2 });
  const { warnings } = await run();
  expect(warnings).toEqual([
    { code: 'bake-vertices', message: expect.stringMatching(/"confetti" cannot be unwrapped.*vertices/) },
  ]);
  expectNear(lux(confetti, [0.5, 0, 0])[0], 2 / 1.25 ** 1.5);
});

test('the result is the same on any number of threads', async () => {
  floor({}, material());
  mesh('glow', box(), material({ emissive: [1, 1, 1] }), { position: [0, 1, 0] });
  const original = world.query(Mesh).map((node) => [node, node.get(Mesh)]);
  const texelsWith = async (threads) => {
    for (const [node, values] of original) node.set(Mesh, values);
    return Buffer.from((await run({ threads })).nodes[0].get(Bake).layers[0].lightmap.values.pixels.data);
  };
  expect((await texelsWith(1)).equals(await texelsWith(3))).toBe(true);
});

test('an aborted or refused bake leaves the earlier one', async () => {
  const ground = floor();
  lamp([0, 1, 0], { intensity: 1 });
  const { nodes } = await run();
  const stopping = new AbortController();
  const onProgress = () => stopping.abort(new Error('enough'));
  await expect(run({ signal: stopping.signal, onProgress })).rejects.toThrow('enough');
  await expect(run({ texel: 1e-5 })).rejects.toThrow(/4096x4096.*larger texel/);
  await expect(run({ sample: 3 })).rejects.toThrow(/no "sample"/);
  expect(ground.get(Baked).bake).toBe(nodes[0]);
  clearBake(world);
  expect([lux(ground, [0, 0, 0]), nodes[0].alive]).toEqual([null, false]);
});

describe('a bake goes stale', () => {
  test.each([
    ['"floor" has moved', () => world.find('floor').setPosition(0, 0.01, 0)],
    ['"floor" has changed', () => world.find('floor').set(Mesh, { material: material() })],
    ['"lamp" has changed', () => world.find('lamp').set(Light, { intensity: 2 })],
    ['"crate" is new', () => mesh('crate', box(), BLACK)],
    ['a mesh or a light has been removed', () => world.find('lamp').destroy()],
    ['the environment has changed', () => world.find('surroundings').set(Environment, { studio: true })],
  ])('when %s', async (cause, change) => {
    floor();
    lamp([0, 1, 0], { intensity: 1 });
    await run({ samples: 8 });
    mesh('visitor', box(), BLACK).add(Baking({ mode: 'moving' }));
    expect(whyStale(world)).toBeNull();
    change();
    expect(whyStale(world)).toBe(cause);
  });

  test('not by being saved, and placed elsewhere as a whole', async () => {
    floor();
    lamp([0, 1, 0], { intensity: 1, bake: 'dimmable' });
    await run({ texel: 0.1 });
    const { files } = await encode(engine, 'a.world.json');
    world.clear();
    (await engine.load(new File([files.get('a.world.json')], 'a.world.json'))).setPosition(7, 0, 0).rotateY(1);
    expect(whyStale(world)).toBeNull();
    expectNear(lux(world.find('floor'), [7, 0, 0])[0], 1);
  });
});
