import { afterEach, describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { box, createEngine, Mesh, Sector } from '../../src/index.ts';
import {
  heightmap,
  Lake,
  nature,
  Ocean,
  Terrain,
  Wake,
  Weather,
  Weathers,
  Wind,
  waterAt,
} from '../../src/nature/index.ts';
import { shoresAround } from '../../src/nature/ocean/sounds.ts';
import { Wakes } from '../../src/nature/ocean/wakes.ts';
import { Waters } from '../../src/nature/ocean/waters.ts';
import { Body } from '../../src/physics/index.ts';
import { encode } from '../../src/saving/index.ts';

const G = 9.81;
const engines = [];
afterEach(() => {
  for (const engine of engines.splice(0)) engine.dispose();
});

async function worldOf(...components) {
  const engine = await createEngine({ plugins: [nature()] });
  engines.push(engine);
  const [node] = components.map((component) => engine.world.spawn({}, component));
  return { engine, node };
}

/** Four deviations of the height, at random places and times. */
function significantHeight(engine, [width, depth] = [20000, 20000], count = 800) {
  const random = new Random(5);
  const heights = Array.from({ length: count }, () => {
    const point = [random.range(-width, width) / 2, 0, random.range(-depth, depth) / 2];
    return waterAt(engine, point, { time: random.range(0, 5000) }).height;
  });
  const mean = heights.reduce((sum, height) => sum + height) / count;
  return 4 * Math.sqrt(heights.reduce((sum, height) => sum + (height - mean) ** 2, 0) / count);
}

describe('the height of the sea', () => {
  test.each([3, 5, 8, 12, 17, 21, 25])("is Pierson and Moskowitz's in a wind of %d m/s", async (speed) => {
    for (const direction of [0, 2.5]) {
      const { engine } = await worldOf(Ocean(), Wind({ speed, direction }));
      expect(Math.abs(significantHeight(engine) / ((0.21 * speed ** 2) / G) - 1)).toBeLessThan(0.1);
    }
  });

  test("is JONSWAP's where the fetch is short, as it is on a lake", async () => {
    const jonswap = (speed, fetch) => 0.0016 * speed * Math.sqrt(fetch / G);
    const sea = await worldOf(Ocean({ windSpeed: 18, fetch: 30000 }));
    expect(significantHeight(sea.engine) / jonswap(18, 30000)).toBeCloseTo(1, 0.7);
    const lake = await worldOf(Lake({ windSpeed: 14, size: [3000, 3000] }));
    expect(significantHeight(lake.engine, [3000, 3000]) / jonswap(14, 3000)).toBeCloseTo(1, 0.7);
  });

  test("is the swell's in a calm, and nothing without one", async () => {
    const { engine, node } = await worldOf(Ocean({ windSpeed: 0, swell: 2 }));
    expect(significantHeight(engine) / 2).toBeCloseTo(1, 0.7);
    node.set(Ocean, { swell: 0, current: [1, -2] }).setPosition(0, 3, 0);
    expect(waterAt(engine, [7, 1, 9])).toEqual({ node, height: 3, depth: 2, normal: [0, 1, 0], velocity: [1, 0, -2] });
  });

  test('rises with the weather, with no leap', async () => {
    const { engine } = await worldOf(Ocean(), Weather({ preset: 'clear', timeScale: 30 }));
    const calm = significantHeight(engine);
    engine.get(Weathers).set('thunderstorm', { fade: 5 });
    for (let step = 0; step < 1200; step++) {
      const foretold = waterAt(engine, [4e5, 0, -3e5], { time: engine.clock.time + 0.05 }).height;
      engine.step(0.05);
      expect(Math.abs(waterAt(engine, [4e5, 0, -3e5]).height - foretold)).toBeLessThan(0.15);
    }
    expect(significantHeight(engine)).toBeGreaterThan(4 * calm);
  });

  test('is held to the depth in shallows', async () => {
    const { engine } = await worldOf(Ocean({ windSpeed: 20 }));
    const flat = heightmap({ columns: 2, rows: 2, samples: [-6, -6, -6, -6], spacing: [2000, 2000] });
    engine.world.spawn({}, Terrain({ heightmap: flat }));
    // Goda puts the highest significant wave at about 0.6 of the depth.
    expect(significantHeight(engine, [1900, 1900])).toBeLessThan(0.65 * 6);
    expect(significantHeight(engine, [1900, 1900])).toBeGreaterThan(0.3 * 6);
  });
});

describe('the surface', () => {
  test('has the normal of its heights, and the velocity that keeps water on it', async () => {
    const { engine } = await worldOf(Ocean({ windSpeed: 9 }));
    const [random, nudge] = [new Random(2), 0.04];
    const misses = Array.from({ length: 200 }, () => {
      const [x, z, time] = [random.range(-1e6, 1e6), random.range(-1e6, 1e6), random.range(0, 1e6)];
      const at = (east, south, later) => waterAt(engine, [x + east, 0, z + south], { time: time + later }).height;
      const rate = (...step) => (at(...step) - at(...step.map((part) => -part))) / (2 * nudge);
      const [alongX, alongZ, rising] = [rate(nudge, 0, 0), rate(0, nudge, 0), rate(0, 0, nudge)];
      const { normal, velocity } = waterAt(engine, [x, 0, z], { time });
      return [
        Math.hypot(alongX + normal[0] / normal[1], alongZ + normal[2] / normal[1]),
        Math.abs(rising + velocity[0] * alongX + velocity[2] * alongZ - velocity[1]),
      ];
    });
    for (const kind of [0, 1]) expect(misses.map((miss) => miss[kind]).sort((a, b) => a - b)[190]).toBeLessThan(0.03);
  });

  test.each([
    [0, [0, 1]],
    [Math.PI / 2, [-1, 0]],
  ])('runs downwind at the speed of deep-water waves, from %d', async (swellDirection, [east, south]) => {
    const { engine } = await worldOf(Ocean({ windSpeed: 0, swell: 1, swellLength: 50, swellDirection }));
    const random = new Random(3);
    const points = Array.from({ length: 400 }, () => [random.range(-5000, 5000), random.range(-5000, 5000)]);
    const likeness = (run) =>
      points.reduce((sum, [x, z]) => {
        const later = waterAt(engine, [x + run * east, 0, z + run * south], { time: 1 });
        return sum + waterAt(engine, [x, 0, z], { time: 0 }).height * later.height;
      }, 0);
    const runs = Array.from({ length: 31 }, (_, index) => index - 15);
    const best = runs.map((run) => [likeness(run), run]).sort(([a], [b]) => b - a)[0][1];
    expect(Math.abs(best - Math.sqrt((G * 50) / (2 * Math.PI)))).toBeLessThan(1.3);
  });

  test('is smoother over a span', async () => {
    const { engine } = await worldOf(Ocean({ windSpeed: 3 }));
    expect(waterAt(engine, [5, 0, 5]).height).not.toBe(0);
    expect(waterAt(engine, [5, 0, 5], { span: 100 }).height).toBe(0);
  });
});

describe('where there is water', () => {
  test("is within a lake's turned outline, down to its depth, and there before the sea", async () => {
    const { engine, node: sea } = await worldOf(Ocean());
    const lake = engine.world.spawn({ position: [100, 20, 0] }, Lake({ size: [20, 4], depth: 2 })).rotateY(Math.PI / 4);
    const found = (...point) => waterAt(engine, point)?.node;
    expect([found(106, 19, -6), found(106, 50, -6), found(108, 19, -5.6)]).toEqual([lake, lake, lake]);
    expect([found(106, 19, 6), found(106, 17, -6)]).toEqual([sea, sea]);
    lake.set(Lake, { shape: 'ellipse' });
    expect([found(106, 19, -6), found(108, 19, -5.6)]).toEqual([lake, sea]);
    sea.visible = false;
    expect(waterAt(engine, [0, 0, 0])).toBeNull();
  });

  test('is in its own sector', async () => {
    const { engine, node: sector } = await worldOf(Sector());
    const sea = engine.world.spawn({ parent: sector }, Ocean());
    expect([waterAt(engine, [0, 0, 0]), waterAt(engine, [0, 0, 0], { sector }).node]).toEqual([null, sea]);
  });

  test('is the same once saved and opened', async () => {
    const { engine } = await worldOf(Ocean({ windSpeed: 11, swell: 1, fetch: 9e4 }));
    const other = await worldOf();
    await other.engine.load(new File([...(await encode(engine, 'sea.world.json')).files.values()], 'sea.world.json'));
    expect(waterAt(other.engine, [3, 0, 4]).height).toBe(waterAt(engine, [3, 0, 4]).height);
  });

  test('bad values are named with their range', async () => {
    const { engine } = await worldOf();
    expect(() => Ocean({ clarity: 0 })).toThrow(/Ocean.clarity.*from 0.1 up to 200/s);
    expect(() => Lake({ size: [0, 3] })).toThrow(/Lake.size.*from 0.01 to 1e5/s);
    expect(() => Ocean({ current: [1e30, 0] })).toThrow(/Ocean.current.*from -100 to 100/s);
    expect(() => Wake({ size: [-1, 2] })).toThrow(/Wake.size.*from 0.001/s);
    expect(() => Lake({ shape: 'kidney' })).toThrow(/rectangle, ellipse/);
    expect(() => waterAt(engine, [0, Number.NaN, 0])).toThrow(/point/);
    expect(() => waterAt(engine, [0, 0, 0], { span: -1 })).toThrow(/span.*from 0/s);
  });
});

test('splashes follow what moves through the surface, and nothing that is still, dry or sunk', async () => {
  const { engine } = await worldOf(Ocean({ windSpeed: 0 }));
  const thing = (z, y, marker) => engine.world.spawn({ position: [0, y, z] }, Mesh({ geometry: box(1, 1, 1) }), marker);
  const movers = [
    thing(0, 0, Wake()),
    thing(10, 0, Body({ type: 'kinematic' })),
    thing(20, 1, Wake()),
    thing(30, -1, Wake()),
    thing(40, 0, Wake({ strength: 0 })),
  ];
  thing(50, 0, Wake());
  engine.reporter.listen(() => {});
  const wakes = new Wakes(engine);
  const run = (seconds, speed) => {
    for (let step = 0; step < seconds * 20; step++) {
      for (const node of movers) node.setPosition(node.position[0] + speed / 20, node.position[1], node.position[2]);
      engine.step(0.05);
      wakes.update(() => Waters.of(engine).now(true), [0, 2, 0]);
    }
  };
  run(2, 2);
  expect(new Set(wakes.splashes.map(({ z }) => z))).toEqual(new Set([0, 10]));
  for (const { x, time } of wakes.splashes) expect(x).toBeCloseTo(2 * time);
  run(8, 0);
  expect(wakes.splashes).toEqual([]);
});

test('surf is heard from the nearest shore, on land and at sea', async () => {
  const { engine } = await worldOf(Ocean());
  const slope = heightmap({ columns: 2, rows: 2, samples: [-20, 20, -20, 20], spacing: [2000, 2000] });
  engine.world.spawn({}, Terrain({ heightmap: slope }));
  const [{ seabed }] = Waters.of(engine).now(false);
  for (const x of [-18, 45]) expect(Math.hypot(...shoresAround(seabed, [x, 2, 0])[0])).toBeLessThan(4);
  expect(shoresAround(seabed, [500, 2, 0])).toEqual([]);
});
