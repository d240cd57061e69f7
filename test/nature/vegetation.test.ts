import { texture } from 'cyclorama';
import { heightAt, normalAt, plantsIn, sculpt, Terrain, Vegetation } from 'cyclorama/nature';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BLOCK, BLOCK_FIELDS, BlockField } from '../../src/nature/vegetation/blocks.ts';
import { Pager } from '../../src/nature/vegetation/pages/pager.ts';
import { Sower } from '../../src/nature/vegetation/pages/sower.ts';
import { tiersOf } from '../../src/nature/vegetation/pages/tiers.ts';
import { Plots } from '../../src/nature/vegetation/plots.ts';
import { PAGE, RECORD, readRecord, STEPS } from '../../src/nature/vegetation/record.ts';
import { ANY_SLOPE, expectChance, mapOf, plantsAbout, pngOf, ROUGH, shaped, start } from './plot-kit.ts';

const countIn = (node, min, max) => plantsIn(node, { min, max }).length;
const plotOf = (node) => Plots.in(node.world).place(node).plot;
const along = (plants, axis) => plants.map(({ position }) => position[axis]);

describe('how many', () => {
  test('each square has one plant, and `density` is the chance of that', async () => {
    const { world } = await start();
    const node = world.spawn({}, Vegetation({ spacing: 2, size: [200, 100] }));
    const squares = plantsAbout(node, 500).map(({ position: [x, , z] }) => `${Math.floor(x / 2)} ${Math.floor(z / 2)}`);
    expect([squares.length, new Set(squares).size]).toEqual([5000, 5000]);
    for (const density of [0, 0.03, 0.5, 0.9]) {
      node.set(Vegetation, { density });
      expectChance(plantsAbout(node, 500).length, 5000, density);
    }
  });

  test('counts follow a PNG density map, with north at the top, and each species its own channel', async () => {
    const { engine, world } = await start();
    const level = (u, v) => (Math.floor(u * 4) + 4 * Math.floor(v * 2)) * 36;
    const densityMap = texture({
      bytes: pngOf(256, (u, v) => [level(u, v), u < 0.5 ? 255 : 0, u < 0.5 ? 0 : 51, 255]),
    });
    const node = world.spawn({}, Vegetation({ densityMap, spacing: 1, size: [256, 256], density: 0.8 }));
    await engine.ready();
    for (let block = 0; block < 8; block++) {
      const [x, z] = [(block % 4) * 64 - 127, Math.floor(block / 4) * 128 - 127];
      expectChance(countIn(node, [x, z], [x + 62, z + 126]), 62 * 126, (0.8 * block * 36) / 255);
    }
    node.set(Vegetation, { density: 1, species: [{ channel: 'g' }, { channel: 'b' }] });
    const [west, east] = [-64, 64].map((x) => plantsAbout(node, 50, [x, 0]));
    expect([west, east].map((plants) => [...new Set(plants.map(({ species }) => species))])).toEqual([[0], [1]]);
    expect(west).toHaveLength(10_000);
    expectChance(east.length, 10_000, 0.2);
  });

  test('a map spans its terrain wherever the plot lies on that, and repeats on endless land', async () => {
    const { world } = await start();
    const densityMap = mapOf(128, (u) => [u < 0.25 ? 255 : 0, 0, 0, 255]);
    const land = world.spawn(
      { position: [1000, 0, 0] },
      Terrain({ heightmap: shaped(() => 50), layers: [{ kind: 'grass' }] }),
    );
    const node = world.spawn({ position: [990, 0, 7] }, Vegetation({ densityMap, spacing: 1 })).rotateY(1);
    const xs = along(plantsAbout(node, 500), 0);
    expect([Math.min(...xs), Math.max(...xs)]).toEqual([expect.closeTo(936, 0), expect.closeTo(968.3, 0)]);
    expect(Math.abs(xs.length / (32 * 128) - 1)).toBeLessThan(0.02);
    land.set(Terrain, { heightmap: null, height: 0, endless: true, size: [128, 128] });
    node.setPosition(1000, 0, 0).setRotation(0, 0, 0, 1);
    expect([countIn(node, [1217, 0], [1247, 10]), countIn(node, [1249, 0], [1343, 10])]).toEqual([300, 0]);
  });

  test.each([0.1, 0.3, 0.5, 0.7, 0.9, 1])('`glades` of %d leaves that share bare, in patches', async (glades) => {
    const { world } = await start();
    const node = world.spawn({}, Vegetation({ spacing: 1, patchSize: 3, glades }));
    expect(Math.abs(1 - plantsAbout(node, 120).length / 240 ** 2 - glades)).toBeLessThan(0.02);
    node.set(Vegetation, { patchSize: 40 });
    const counts = Array.from({ length: 300 }, (_, i) => countIn(node, [i * 50, 0], [i * 50 + 4, 4]));
    expect(counts.filter((count) => count === 0).length / 300).toBeGreaterThan(0.4 * glades);
  });

  test.each([0, 0.5, 1])('weights hold with a `mixing` of %d, and only 1 leaves no groves', async (mixing) => {
    const { world } = await start();
    const weights = [1, 0, 3, 6];
    const node = world.spawn(
      {},
      Vegetation({ spacing: 1, patchSize: 1.5, mixing, species: weights.map((weight) => ({ weight })) }),
    );
    const plants = plantsAbout(node, 120);
    for (const [index, weight] of weights.entries())
      expect(
        Math.abs(plants.filter(({ species }) => species === index).length / plants.length - weight / 10),
      ).toBeLessThanOrEqual(weight && 0.025);
    node.set(Vegetation, { patchSize: 30 });
    const row = plantsIn(node, { min: [0, 0], max: [20_000, 1] });
    const alike = row.filter(({ species }, i) => species === row[i - 1]?.species).length;
    if (mixing === 1) expectChance(alike, 20_000, 0.1 ** 2 + 0.3 ** 2 + 0.6 ** 2);
    else expect(alike / 20_000).toBeGreaterThan(mixing ? 0.55 : 0.9);
  });
});

describe('where', () => {
  test('heights and slopes bound them, and they fill what lies between', async () => {
    const { world } = await start();
    world.spawn({}, Terrain({ heightmap: shaped((x) => 0.5 * x), layers: [{ kind: 'grass' }] }));
    const node = world.spawn({}, Vegetation({ spacing: 1, heights: [-10, 10] }));
    const ys = along(plantsAbout(node, 99), 1);
    expect(Math.min(...ys)).toBeGreaterThanOrEqual(-10);
    expect(Math.max(...ys)).toBeLessThanOrEqual(10);
    expect(countIn(node, [-20, -50], [16, 50])).toBe(3600);
    // They thin out evenly over the top tenth.
    expectChance(countIn(node, [16, -50], [20, 50]), 400, 0.5);

    const bowl = world.spawn({}, Terrain({ heightmap: shaped((x) => (x * x) / 100), layers: [{ kind: 'grass' }] }));
    node.set(Vegetation, { ground: bowl, heights: null, slopes: [Math.atan(0.2), Math.atan(0.8)] });
    const xs = along(plantsAbout(node, 99), 0).map(Math.abs);
    expect([Math.floor(Math.min(...xs)), Math.ceil(Math.max(...xs))]).toEqual([10, 40]);
  });

  test('each species keeps to its soils, whether they lie by height or by a coverage map', async () => {
    const { world } = await start();
    const layers = [{ kind: 'grass' }, { kind: 'sand', heights: [-99, -2] }, { kind: 'gravel', channel: 'g' }];
    const coverageMap = mapOf(128, (_, v) => [0, v > 0.75 ? 255 : 0, 0, 255]);
    const node = world.spawn(
      {},
      Terrain({ heightmap: shaped((x) => 0.1 * x), layers, coverageMap }),
      Vegetation({
        spacing: 1,
        species: [{ kind: 'conifer' }, { kind: 'palm', soils: ['sand'] }, { soils: ['snow'] }],
      }),
    );
    const plants = plantsAbout(node, 99);
    expect(plants.filter(({ species, position: [x, , z] }) => species !== Number(x < -20) || z > 32.5)).toEqual([]);
    expect(countIn(node, [-64, -64], [64, 31])).toBe(128 * 95);
  });

  test('a clearing takes just the plants in its circle', async () => {
    const { world } = await start();
    const node = world.spawn({}, Vegetation({ spacing: 2 }));
    const clearings = [
      { at: [10, -5], radius: 17 },
      { at: [-70, 0], radius: 25 },
    ];
    const kept = plantsAbout(node, 50).filter(({ position: [x, , z] }) =>
      clearings.every(({ at, radius }) => Math.hypot(x - at[0], z - at[1]) >= radius),
    );
    node.set(Vegetation, { clearings });
    expect(plantsAbout(node, 50)).toEqual(kept);
    expect(kept.length).toBeLessThan(2300);
  });

  test('they stand at the queried height, far out on land that is turned, stretched and edited', async () => {
    const { world } = await start();
    const land = world
      .spawn({ position: [5e6, 300, -2e6], scale: [2, 3, 2] }, Terrain({ ...ROUGH, endless: true }))
      .rotateY(0.7);
    const species = [{ kind: 'rock', scale: [1, 3], sink: 0.25, slopes: ANY_SLOPE }];
    const node = world.spawn({ parent: land, position: [3, 9, 4] }, Vegetation({ spacing: 3, species })).rotateY(2);
    sculpt(land, { at: [5e6, -2e6], radius: 30, raise: 9 });
    const plants = plantsAbout(node, 60);
    expect(plants.length).toBeGreaterThan(1000);
    for (const { position, rotation, scale } of plants) {
      const [x, y, z] = position;
      expect(y + 0.25 * scale).toBeCloseTo(heightAt(world, x, z), 3);
      // Rocks lie square to the ground, give or take a quarter of a radian each way.
      const up = new Vector3(0, 1, 0).applyQuaternion(new Quaternion(...rotation));
      expect(up.angleTo(new Vector3(...normalAt(world, x, z)))).toBeLessThan(0.4);
    }
  });

  test('scales, turns and forms are even, and another seed or kind stands elsewhere', async () => {
    const { world } = await start();
    const node = world.spawn({}, Vegetation({ spacing: 1, species: [{ scale: [2, 4] }] }));
    const plants = plantsAbout(node, 50);
    const count = (holds) => plants.filter(holds).length;
    expect(count(({ scale }) => scale < 2 || scale > 4)).toBe(0);
    expectChance(
      count(({ scale }) => scale < 2.5),
      10_000,
      0.25,
    );
    expectChance(
      count(({ form }) => form === 2),
      10_000,
      1 / 3,
    );
    expectChance(
      count(({ rotation }) => new Vector3(1, 0, 0).applyQuaternion(new Quaternion(...rotation)).x > 0.5),
      10_000,
      1 / 3,
    );
    for (const change of [{ seed: 1 }, { seed: 0, species: [{ kind: 'rock' }] }]) {
      node.set(Vegetation, change);
      const others = plantsAbout(node, 50);
      expect(count(({ position }, i) => `${position}` === `${others[i].position}`)).toBeLessThan(20);
    }
  });
});

describe('pages', () => {
  const WOOD = { spacing: 2, glades: 0.3, density: 0.7, species: [{ kind: 'conifer' }, { kind: 'bush' }] };

  test('those of all tiers add up to every plant, once', async () => {
    const { world } = await start();
    const node = world.spawn(
      {},
      Terrain({ ...ROUGH, endless: true }),
      Vegetation({ ...WOOD, clearings: [{ at: [-99, 50], radius: 20 }] }),
    );
    const found = [];
    for (const tier of [0, 1, 2]) {
      const [across, side] = [4 >> tier, PAGE * 2 * 2 ** tier];
      for (let i = 0; i < across ** 2; i++) {
        const [column, row] = [(i % across) - across, Math.floor(i / across)];
        const { records, blocks } = plotOf(node).scatter.page({ tier, column, row, isTop: tier === 2 });
        const plants = Array.from({ length: records.length / RECORD }, (_, index) => readRecord(records, index));
        for (const [index, { xSteps, y, zSteps, rank }] of plants.entries()) {
          const block = blocks.subarray(Math.floor(index / BLOCK) * BLOCK_FIELDS);
          const beyond = [xSteps, y, zSteps].map((at, axis) => Math.abs(at - block[axis]) - block[3 + axis]);
          expect(Math.max(...beyond, block[BlockField.Rank] - rank)).toBeLessThan(1e-3);
        }
        for (const { xSteps, y, zSteps, form } of plants)
          found.push(`${[column * side + (2 * xSteps) / STEPS, y, row * side + (2 * zSteps) / STEPS]} ${form}`);
      }
    }
    const all = plantsIn(node, { min: [-256, 0], max: [0, 256] });
    expect(all.length).toBeGreaterThan(1000);
    expect(found.sort()).toEqual(all.map(({ position, species, form }) => `${position} ${3 * species + form}`).sort());
  });

  test('one from the worker is the same each time it returns, and follows an edit of the ground', async () => {
    const { world } = await start();
    const densityMap = mapOf(8, (u, v) => [255 * u * v, 0, 0, 255]);
    const node = world.spawn(
      {},
      Terrain({ ...ROUGH, endless: true, size: [99, 99] }),
      Vegetation({ ...WOOD, densityMap, viewDistance: 150, detail: 0.25 }),
    );
    const [held, sower, tiers] = [new Map(), new Sower(), tiersOf(plotOf(node), 1)];
    onTestFinished(() => sower.dispose());
    const listener = {
      filled: ({ place }, { records }) => held.set(JSON.stringify(place), records.join()),
      dropped: ({ place }) => held.delete(JSON.stringify(place)),
      failed: (error) => expect.unreachable(error),
    };
    const pager = new Pager(plotOf(node), tiers, sower, listener);
    const visit = async (x, z) => {
      pager.follow([x, 30, z]);
      await pager.filled();
      expect(held.size).toBeLessThanOrEqual(tiers.capacity);
      return new Map(held);
    };
    const expectAsMadeHere = () => {
      for (const [place, records] of held)
        expect(plotOf(node).scatter.page(JSON.parse(place)).records.join()).toBe(records);
    };
    const first = await visit(0, 0);
    expect(new Set([...first.keys()].map((place) => JSON.parse(place).tier)).size).toBe(3);
    expect([...first.values()].filter(Boolean).length).toBeGreaterThan(20);
    expect([...(await visit(20_000, -300)).keys()].filter((place) => first.has(place))).toEqual([]);
    expect(await visit(0, 0)).toEqual(first);
    expectAsMadeHere();
    sculpt(node, { at: [30, 30], radius: 20, raise: 2 });
    pager.adopt(plotOf(node));
    expect(await visit(0, 0)).not.toEqual(first);
    expectAsMadeHere();
  });
});

test('bad input is named', async () => {
  const { engine, world, warnings } = await start();
  expect(() => Vegetation({ species: [{ kind: 'oak' }] })).toThrow(/species\[0\].kind.*broadleaf/);
  expect(() => Vegetation({ species: [{ scale: [2, 1] }] })).toThrow(/species\[0\].scale.*least/);
  expect(() => Vegetation({ species: Array(17).fill({}) })).toThrow(/at most 16 species/);
  expect(() => Vegetation({ spacing: 0 })).toThrow(/Vegetation.spacing/);
  expect(() => Vegetation({ density: 2 })).toThrow(/Vegetation.density/);
  const node = world.spawn({ name: 'wood' }, Vegetation());
  expect(() => plantsIn(world, { min: [0, 0], max: [1, 1] })).toThrow(/a node with a Vegetation/);
  expect(() => plantsIn(node, { min: [0, 0, 0], max: [1, 1, 1] })).toThrow(/min: \[x, z\]/);
  for (const half of [1e5, Infinity]) expect(() => plantsAbout(node, half)).toThrow(/at most \d+ plants/);

  const expectBare = async (cause) => {
    await engine.ready();
    expect(plantsAbout(node, 50)).toEqual([]);
    expect(`${warnings()}`).toMatch(cause);
  };
  node.set(Vegetation, { densityMap: texture({ bytes: pngOf(8, () => [255, 0, 0, 255]).subarray(0, 50) }) });
  await expectBare(/"wood".*density map cannot be read/);
  const land = world.spawn({}, Terrain()).rotateX(0.2);
  node.set(Vegetation, { densityMap: null, ground: land });
  await expectBare(/"wood".*tilted/);
  land.destroy();
  await expectBare(/"wood".*`ground` has gone/);
  node.set(Vegetation, { ground: world.spawn({ name: 'shed' }) });
  await expectBare(/"wood".*"shed".*no Terrain/);
});
