import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine, measure } from 'cyclorama';
import { heightAt, nature, sculpt, Terrain } from 'cyclorama/nature';
import { save } from 'cyclorama/saving';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { writeArrayBuffer } from 'geotiff';
import { expect, onTestFinished, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';

async function open(input, options) {
  const engine = await createEngine({ plugins: [nature()] });
  onTestFinished(() => engine.dispose());
  let format = '';
  await engine.load(input, { ...options, onFormat: (found) => (format = found) });
  const [node] = engine.world.query(Terrain);
  return { engine, world: engine.world, node, format, map: node?.get(Terrain).heightmap.values };
}

const openBytes = (name, bytes) => open(new Blob([bytes]), { name });
const rangeOf = (samples) => [samples.reduce((a, b) => Math.min(a, b)), samples.reduce((a, b) => Math.max(a, b))];
const expected = (folder) => {
  const json = JSON.parse(readFileSync(shared(folder, 'expected.json'), 'utf8'));
  return Array.isArray(json) ? json : Object.values(json).find(Array.isArray);
};

function tile(heightOf) {
  const view = new DataView(new ArrayBuffer(2 * 1201 ** 2));
  for (let i = 0; i < 1201 ** 2; i++) view.setInt16(2 * i, heightOf(i % 1201, Math.floor(i / 1201)));
  return new Uint8Array(view.buffer);
}

const tiff = (tags, values = [1, 2, 3, 4]) =>
  writeArrayBuffer(Float32Array.from(values), {
    ...{ width: 2, height: values.length / 2, ModelPixelScale: [10, 10, 0], ModelTiepoint: [0, 0, 0, 0, 0, 0] },
    GTModelTypeGeoKey: 1,
    ...tags,
  });

describeWith('shared', 'real elevation files', () => {
  test('each in the corpus has its expected size and samples', async () => {
    const entries = expected('corpus').filter(({ file }) => file.startsWith('heightmap/'));
    expect(entries.length).toBeGreaterThanOrEqual(7);
    for (const entry of entries) {
      const { map, format, world } = await open(shared('corpus', entry.file));
      const { triangles, bounds } = measure(world);
      expect([format, map.columns, map.rows]).toEqual([entry.format, entry.width, entry.height]);
      expect(triangles).toBe(2 * (entry.width - 1) * (entry.height - 1));
      expect(bounds.min[1]).toBeGreaterThan(-11_000);
      if ('minSample' in entry)
        expect([...rangeOf(map.samples), map.samples[0]]).toEqual([
          entry.minSample,
          entry.maxSample,
          entry.topLeftSample,
        ]);
      if ('minHeight' in entry) expect([bounds.min[1], bounds.max[1]]).toEqual([entry.minHeight, entry.maxHeight]);
    }
  });

  test('the awkward ones keep their range', async () => {
    const entryOf = (name) => expected('awkward').find(({ file }) => file === name);
    const [zipped, fine] = [entryOf('N01E020.hgt.zip'), entryOf('fine-steps.png')];
    const { world } = await open(shared('awkward', zipped.file));
    const { min, max } = measure(world).bounds;
    expect([min[1], max[1]]).toEqual([zipped.heightMin, zipped.heightMax]);
    expect([heightAt(world, 0, min[2]), heightAt(world, 0, max[2])].map(Math.round)).toEqual([300, 500]);
    expect(Math.abs(heightAt(world, 0, 0) - 400)).toBeLessThan(1);
    expect(rangeOf((await open(shared('awkward', fine.file))).map.samples)).toEqual([fine.sampleMin, fine.sampleMax]);
  });

  test("a tile and GDAL's UTM copy of it are the same land", async () => {
    const plain = await open(shared('corpus/heightmap/opentopodata/test-srtm90m-subset/N00E010.hgt'));
    const utm = await open(shared('corpus/heightmap/opentopodata/test-srtm90m-subset-utm/N00E010.tif'));
    expect(utm.map.latitude).toBeCloseTo(0.5, 2);
    expect(utm.map.longitude).toBeCloseTo(10.5, 2);
    const gaps = Array.from({ length: 400 }, (_, i) => {
      const [x, z] = [(i % 20) * 5000 - 47_500, Math.floor(i / 20) * 5000 - 47_500];
      return Math.abs(heightAt(plain.world, x, z) - heightAt(utm.world, x, z));
    });
    expect(gaps.sort((a, b) => a - b)[200]).toBeLessThan(6);
  });
});

test('a tile at 60 degrees south has the published lengths of a degree, north at -Z, and its voids filled', async () => {
  const isVoid = (x, y) => Math.abs(x - 600) < 40 && Math.abs(y - 600) < 40;
  const bytes = tile((x, y) => (isVoid(x, y) ? -32768 : y - 100));
  const { world, map } = await openBytes('s61w045.hgt.zip', zipSync({ 'a/S61W045.hgt': bytes }, { level: 1 }));
  const { min, max } = measure(world).bounds;
  expect([map.latitude, map.longitude]).toEqual([-60.5, -44.5]);
  // Midway between the tables' values for 60 and 61 degrees.
  expect(Math.abs(max[0] - min[0] - (55_800 + 54_107) / 2)).toBeLessThan(5);
  expect(Math.abs(max[2] - min[2] - 111_421)).toBeLessThan(5);
  expect([min[1], max[1], Math.round(heightAt(world, 0, min[2]))]).toEqual([-100, 1100, -100]);
  expect(Math.abs(heightAt(world, 0, 0) - 500)).toBeLessThan(10);
});

test('the tiles of an archive lie side by side, across the date line too, and share their edges', async () => {
  // One plane, which rises 120 m in a degree eastwards and 1,200 m in one northwards.
  const part = (east, north) => tile((x, y) => Math.floor(x / 10) + 120 * east + 1200 * (north + 1) - y);
  const files = { 'a/N60E179.hgt': part(0, 0), 'a/N60W180.hgt': part(1, 0), 'a/N61E179.hgt': part(0, 1) };
  const { world } = await openBytes('a.zip', zipSync(files, { level: 0 }));
  // The tables' lengths of a degree at 61 degrees.
  const [width, depth] = [54_107, 111_429];
  for (const [east, north] of [
    [-0.5, -0.5],
    [0.5, -0.5],
    [-0.5, 0.5],
    [-1e-7, -0.3],
    [1e-7, -0.3],
    [-0.9, 1e-7],
    [-0.9, -1e-7],
  ])
    expect(
      Math.abs(heightAt(world, east * width, -north * depth) - 120 * (east + 1) - 1200 * (north + 1)),
    ).toBeLessThan(1.1);
  expect(heightAt(world, width / 2, -depth / 2)).toBe(null);
});

test('an archive with no model opens its GeoTIFF of heights, and names the others', async () => {
  const grid = (...values) => new Uint8Array(tiff({ ProjectedCSTypeGeoKey: 32632 }, values));
  const files = { 'a_aux.tif': grid(0, 0, 0, 0), 'a_dem.tif': grid(5, 6, 7, 8), 'a.txt': new Uint8Array(4) };
  const { engine, map } = await openBytes('a.zip', zipSync(files));
  expect([...map.samples]).toEqual([5, 6, 7, 8]);
  expect(engine.reporter.reports.map(({ message }) => message)).toEqual([expect.stringMatching(/a_aux.tif: only one/)]);
});

test('feet and Web Mercator become metres on the ground', async () => {
  const feet = await openBytes('a.tif', tiff({ ProjectedCSTypeGeoKey: 2222, ProjLinearUnitsGeoKey: 9002 }));
  expect(feet.map.spacing[0]).toBeCloseTo(3.048);
  const at60 = [0, 0, 0, 0, 8_399_738, 0];
  const { map } = await openBytes('a.tif', tiff({ ProjectedCSTypeGeoKey: 3857, ModelTiepoint: at60 }));
  expect(map.latitude).toBeCloseTo(60, 3);
  for (const metres of map.spacing) expect(metres).toBeCloseTo(5, 1);
});

const grey = (values, width = 2) =>
  encode({ width, height: values.length / width, channels: 1, depth: 16, data: Uint16Array.from(values) });

test.each([
  ['N00E000.hgt', () => new Uint8Array(1000), /1,000 bytes.*2,884,802 \(1201 by 1201/],
  ['N95E000.hgt', () => tile(() => 0), /latitude 95.5/],
  ['N00E000.hgt', () => tile(() => -32768), /all of its 1201 by 1201 samples are marked as missing/],
  ['a.hgt.zip', () => zipSync({ 'a.txt': new Uint8Array(4) }), /holds 0 \.hgt files/],
  ['a.png', () => grey([1, 2, 3], 3), /3 by 1 samples.*at least 2 by 2/],
  [
    'a.png',
    () => encode({ width: 2, height: 2, channels: 3, data: new Uint8Array(12).fill(200, 3, 4) }),
    /pixel 1, 0: it is in colour/,
  ],
  ['a.png', () => grey([1, 2, 3, 4]).subarray(0, 40), /cut off/],
  [
    'a.tif',
    () => tiff({ ProjectedCSTypeGeoKey: 8857 }),
    /projection is Equal Earth \(EPSG:8857\).*Expected latitude and longitude/,
  ],
  ['a.tif', () => tiff({ ProjectedCSTypeGeoKey: 32632 }).slice(0, -4), /cut off/],
  ['a.tif', () => new Uint8Array(100), /does not start as a TIFF/],
])('a bad %s says what was found (%#)', async (name, make, message) => {
  await expect(openBytes(name, make())).rejects.toThrow(message);
});

test('a world file names a heightmap, and its edits survive each kind of save', async () => {
  const Terrain = { heightmap: 'hill.png', size: [40, 20], height: 65_535 / 100 };
  const folder = folderWith({
    'hill.png': grey([100, 200, 300, 400, 500, 600], 3),
    'a.world.json': JSON.stringify({ format: 'cyclorama-world', version: 1, nodes: [{ components: { Terrain } }] }),
  });
  const { engine, world } = await open(join(folder, 'a.world.json'));
  expect([heightAt(world, -20, -10), heightAt(world, 20, 10)]).toEqual([1, 6]);
  sculpt(world, { at: [0, 10], radius: 5, raise: 4 });
  const { triangles, area, bounds } = measure(world);
  expect(bounds).toEqual({ min: [-20, 1, -10], max: [20, 9, 10] });
  for (const name of ['b.world.json', 'b.zip', 'b.glb', 'b.obj', 'b.stl']) {
    await save(engine, join(folder, name));
    const again = await open(join(folder, name));
    expect(measure(again.world)).toMatchObject({ triangles, area: expect.closeTo(area, 2), bounds });
    expect(again.engine.reporter.reports).toEqual([]);
  }
});

test("a folder's images are not taken for terrain, and a cached file is the same", async () => {
  const folder = folderWith({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
  writeFileSync(
    join(folder, 'a.png'),
    grey(
      Array.from({ length: 300 * 300 }, (_, i) => (i * 7919) % 65_521),
      300,
    ),
  );
  expect(measure((await open(folder)).world).triangles).toBe(1);
  const figures = [];
  for (let i = 0; i < 2; i++) {
    const engine = await createEngine({ plugins: [nature()], cache: { folder: join(folder, 'cache') } });
    figures.push(measure(await engine.load(join(folder, 'a.png'))));
    engine.dispose();
  }
  expect(figures[0].triangles).toBe(2 * 299 ** 2);
  expect(figures[1]).toEqual(figures[0]);
});

test('the command measures an elevation file, and converts it', async () => {
  const folder = folderWith({ 'a.tif': new Uint8Array(tiff({ ProjectedCSTypeGeoKey: 32632 }, [0, 7.5, 0, 7.5])) });
  const figures = { triangles: 2, area: expect.closeTo(125, 3), bounds: { min: [-5, 0, -5], max: [5, 7.5, 5] } };
  expect(await cyclorama(folder, 'convert a.tif a.glb')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/plain mesh/),
  });
  for (const name of ['a.tif', 'a.glb'])
    expect(JSON.parse((await cyclorama(folder, `info ${name} --json`)).stdout)).toMatchObject({
      ...figures,
      warnings: [],
    });
});
