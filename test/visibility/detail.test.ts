import { describe, expect, test } from 'vitest';
import { box, sphere } from '../../src/geometry/primitives.ts';
import { Lod, Mesh } from '../../src/scene/components.ts';
import { measure } from '../../src/scene/measure.ts';
import { culledWorld, PIXELS, viewFrom } from './kit.ts';

const cube = Mesh({ geometry: box(1, 1, 1) });
/** Of the test's view, at one metre. */
const PIXEL = 2 / PIXELS[0];

/** The share of the dither pattern that an entry keeps. */
function shareOf({ mark, level }): number {
  if (mark === null) return 1;
  const [from, to, split] = [mark & 255, (mark >> 8) & 255, (mark >> 16) & 255];
  return (((mark >> 24) & 1) === (level & 1) ? Math.min(to, split) - from : to - Math.max(from, split)) / 255;
}

describe('automatic levels', () => {
  async function ball(scale = 1) {
    const scene = culledWorld({ lod: true });
    const geometry = sphere(1, { segments: 64 });
    scene.world.spawn({ scale }, Mesh({ geometry }));
    scene.entries(viewFrom([0, 0, 10]));
    await scene.culling.requests.settled();
    const errors = [0, ...scene.slots.shapes.get(geometry).levels.map(({ error }) => error * scale)];
    return { ...scene, geometry, errors, from: (distance) => scene.entries(viewFrom([0, 0, scale + distance])) };
  }

  test.each([1, 3])('stray by under a pixel, and fade in steps with nothing missing, at scale %d', async (scale) => {
    const { errors, from, culling } = await ball(scale);
    let before = 0;
    for (let distance = 0.01; distance < 1000; distance *= 1.005) {
      const entries = from(distance);
      const mean = entries.reduce((sum, entry) => sum + entry.level * shareOf(entry), 0);
      expect(entries.reduce((sum, entry) => sum + shareOf(entry), 0)).toBeCloseTo(1, 9);
      expect(errors[entries[0].level]).toBeLessThanOrEqual(distance * PIXEL * 1.0001);
      expect(errors[entries[0].level + 1] ?? Infinity).toBeGreaterThan(distance * PIXEL * 0.999);
      expect(mean - before).toBeGreaterThanOrEqual(0);
      expect(mean - before).toBeLessThan(0.06);
      before = mean;
    }
    expect(before).toBe(errors.length - 1);
    expect(errors.length).toBeGreaterThan(3);
    culling.dispose();
  });

  test('are dropped by an edit, and built again once the geometry keeps still', async () => {
    const { geometry, from, culling } = await ball();
    geometry.set({ positions: geometry.values.positions.map((x) => x * 0.9) });
    expect([from(500)[0].level, culling.requests.busy]).toEqual([0, false]);
    for (let frame = 0; frame < 31; frame++) from(500);
    await culling.requests.settled();
    expect(from(500)[0].level).toBeGreaterThan(2);
    culling.dispose();
  });
});

describe('artist-made levels', () => {
  function tower(lod, settings = {}) {
    const scene = culledWorld({ lod: true, ...settings });
    const group = scene.world.spawn({}, Lod(lod));
    const levels = ['fine', 'middle', 'coarse'].map((name) => scene.world.spawn({ name, parent: group }));
    for (const parent of levels) scene.world.spawn({ name: parent.name, parent }, cube);
    const from = (distance) => scene.entries(viewFrom([0, 0, distance]));
    return {
      ...scene,
      group,
      levels,
      from,
      names: (...distances) =>
        distances.map((at) =>
          from(at)
            .map(({ node }) => node.name)
            .join(),
        ),
    };
  }

  test('take over at their distances, and may end in nothing', () => {
    expect(tower({ distances: [10, 50] }).names(9, 20, 900)).toEqual(['fine', 'middle', 'coarse']);
    expect(tower({ distances: [10, 50, 100] }).names(99, 120)).toEqual(['coarse', '']);
    expect(tower({ distances: [50, 10] }).names(20, 60)).toEqual(['fine', 'coarse']);
  });

  test('take over when their error is under a pixel', () => {
    expect(tower({ errors: [20 * PIXEL, 100 * PIXEL] }).names(19, 25, 99, 120)).toEqual([
      'fine',
      'middle',
      'middle',
      'coarse',
    ]);
  });

  test('share the pixels out while they fade', () => {
    const [fine, middle] = tower({ distances: [10, 50] }).from(10.3);
    expect(shareOf(middle)).toBeCloseTo(0.25, 1);
    expect(fine.mark & 255).toBe((middle.mark >> 8) & 255);
  });

  test('follow edits to the list and to the children, and the scale of their node', () => {
    const { group, levels, names } = tower({ distances: [10, 50] });
    expect(names(20)).toEqual(['middle']);
    group.setScale(3);
    expect(names(20, 40)).toEqual(['fine', 'middle']);
    group.setScale(1).set(Lod, { distances: [2, 4] });
    expect(names(20)).toEqual(['coarse']);
    levels[2].setParent(group, { before: levels[0] });
    expect(names(1.5, 3, 20)).toEqual(['coarse', 'fine', 'middle']);
    levels[2].destroy();
    expect(names(1.5, 3, 20)).toEqual(['fine', 'middle', '']);
    group.remove(Lod);
    expect(names(20)).toEqual(['fine,middle']);
  });

  test('are just the first when levels are off, and when measured', () => {
    const { names, world } = tower({ distances: [10, 50] }, { lod: false });
    expect([names(900), measure(world).triangles]).toEqual([['fine'], 12]);
  });
});

test('parts under a pixel are merged, and larger ones never', () => {
  const { world, entries, culling } = culledWorld({ lod: true, occlusion: false });
  for (let i = 0; i < 10000; i++)
    world.spawn({ position: [(i % 100) * 1.5 - 75, Math.floor(i / 100) * 1.5 - 75, 0] }, cube);
  expect([
    entries(viewFrom([0, 0, 0.99 / PIXEL], [0, 0, 0], { bottom: -1, top: 1 }), [256, 256]).length,
    culling.stats.merged,
  ]).toEqual([10000, 0]);
  expect(entries(viewFrom([0, 0, 4 / PIXEL])).length).toBeLessThan(1000);
  expect(culling.stats.merged).toBe(10000);
  expect(entries(viewFrom([0, 0, 20 / PIXEL])).length).toBeLessThan(100);
});
