import { readFileSync } from 'node:fs';
import { box, Camera, createEngine, Mesh } from 'cyclorama';
import { CloudLayer, nature, Skies, Sky } from 'cyclorama/nature';
import { restore, snapshot } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';

const DEGREE = Math.PI / 180;
const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const degreesBetween = (a, b) => Math.acos(Math.min(1, dot(a, b))) / DEGREE;
const towards = (azimuth, altitude) => [
  Math.sin(azimuth * DEGREE) * Math.cos(altitude * DEGREE),
  Math.sin(altitude * DEGREE),
  -Math.cos(azimuth * DEGREE) * Math.cos(altitude * DEGREE),
];

async function open(values = {}, seed = 1) {
  const engine = await createEngine({ seed, plugins: [nature()] });
  const node = engine.world.spawn({}, Sky(values));
  return { engine, world: engine.world, node, skies: engine.get(Skies) };
}

/** Puts the sun at about that altitude, on an evening with no moon. */
function lowerSun(skies, degrees) {
  skies.setDate(new Date(Date.parse('2026-03-19T18:08Z') - degrees * 240_000).toISOString());
}

describe('the almanac', () => {
  // JPL Horizons' apparent, refracted azimuths and altitudes, and the moon's lit share, as SunCalc's test/fixtures.json records them.
  test.each([
    ['Reykjavík', 64.13548, -21.89541, '2026-01-25T12:00Z', [156.3727, 4.9186], [74.8426, 7.1421], 0.4228],
    ['Melbourne', -37.814, 144.96332, '1950-06-21T16:00+10:00', [310.5693, 10.2217], [17.0698, 37.8212], 0.2927],
    ['Lima', -12.04318, -77.02824, '2026-01-10T07:00-05:00', [109.7969, 14.6846], [274.5884, 72.7834], 0.5167],
    ['Shanghai', 31.22222, 121.45806, '2050-06-21T00:00Z', [83.1096, 37.6332], [79.8486, 17.2262], 0.0296],
  ])('agrees within 0.1 degree at %s', async (_, latitude, longitude, date, sun, moon, lit) => {
    const { skies } = await open({ latitude, longitude, date });
    for (const [body, [azimuth, altitude]] of [
      [skies.sun, sun],
      [skies.moon, moon],
    ]) {
      expect(degreesBetween(body.direction, towards(azimuth, altitude))).toBeLessThan(0.1);
      expect(Math.abs(body.azimuth / DEGREE - azimuth)).toBeLessThan(0.1);
      expect(Math.abs(body.altitude / DEGREE - altitude)).toBeLessThan(0.1);
    }
    expect(skies.moon.lit).toBeCloseTo(lit, 2);
  });

  test('has the moon keep its face to us, north up in the north and down in the south', async () => {
    const { skies, node } = await open({ date: '2026-01-03T00:00' });
    expect(skies.moon.phase).toBeCloseTo(0.5, 1);
    expect(skies.moon.north[1]).toBeGreaterThan(0.2);
    node.set(Sky, { latitude: -45 });
    expect(skies.moon.north[1]).toBeLessThan(-0.2);
    for (let day = 10; day < 30; day += 3) {
      skies.setDate(`2026-02-${day}`);
      // Libration and parallax come to no more than this.
      expect(degreesBetween(skies.moon.meridian, skies.moon.direction)).toBeGreaterThan(168);
    }
  });
});

describe('time', () => {
  test('runs at its scale, changes pace with no jump, and writes nothing to the world', async () => {
    const { engine, world, skies } = await open({ date: '2026-05-01T06:00Z', timeScale: 600 });
    const layer = world.spawn({}, CloudLayer({ cover: 0.5 }));
    const cursor = world.cursor();
    cursor.take();
    engine.step(6);
    expect([skies.date.toISOString(), cursor.take().empty]).toEqual(['2026-05-01T07:00:00.000Z', true]);
    const clouds = () => Array.from({ length: 40 }, (_, i) => skies.cloudAbove([i * 300, 0, 0]).toFixed(6));
    const before = clouds();
    skies.setTimeScale(-60);
    skies.setWind(layer, [-20, 0]);
    expect(clouds()).toEqual(before);
    engine.step(2);
    expect(skies.date.toISOString()).toBe('2026-05-01T06:58:00.000Z');
    expect(clouds()).not.toEqual(before);
  });

  test('with no zone is that of the longitude', async () => {
    const { skies } = await open({ longitude: -75, date: '1692-06-07 11:43' });
    expect(skies.date.toISOString()).toBe('1692-06-07T16:43:00.000Z');
  });

  test('goes on alike in a world that was saved midway', async () => {
    const [first, second] = [await open({ timeScale: 100 }, 5), await open({}, 9)];
    first.world.spawn({}, CloudLayer({ cover: 0.5 }));
    first.engine.step(3);
    await restore(second.engine, await snapshot(first.engine));
    const [a, b] = [first, second].map(({ engine, skies }) => {
      engine.step(2);
      return [skies.date, ...Array.from({ length: 20 }, (_, i) => skies.cloudAbove([i * 400, 0, 0]).toFixed(6))];
    });
    expect(b).toEqual(a);
  });
});

describe('bad input', () => {
  test.each([
    [{ latitude: 91 }, /Sky\.latitude.*91.*from -90 up to 90/],
    [{ longitude: -200 }, /Sky\.longitude.*-200.*from -180 up to 180/],
    ...['2026-02-30', '2026-13-01', '2026-06-01T25:00', '0900-01-01', '3000-01-01', 'tomorrow', 2026].map((date) => [
      { date },
      new RegExp(`Sky\\.date.*${date}.*years 1000 to 2999`),
    ]),
  ])('%j is named', (values, message) => expect(() => Sky(values)).toThrow(message));

  test('in a world file is named with its place, and the example opens', async () => {
    const engine = await createEngine({ plugins: [nature()] });
    const text = readFileSync('examples/sky.world.json', 'utf8');
    const load = (json) => engine.load(new File([json], 'beach.world.json'));
    await expect(load(text.replace('17.94', '179.4'))).rejects.toThrow(/beach\.world\.json.*latitude.*179\.4/);
    expect(engine.get(Skies).node).toBeNull();
    expect(() => engine.get(Skies).sun).toThrow(/no Sky/);
    await load(text);
    expect(engine.get(Skies).date.getUTCFullYear()).toBe(1692);
  });
});

describe('light', () => {
  const EQUATOR = { latitude: 0, timeScale: 0 };

  // The usual figures for a clear sky. Civil twilight ends at 3.4 lux.
  test.each([
    [85, 90_000, 130_000],
    [-0.8, 250, 1000],
    [-6, 2.7, 4.3],
  ])('with the sun at %d degrees is from %d to %d lux', async (degrees, least, most) => {
    const { skies } = await open(EQUATOR);
    lowerSun(skies, degrees);
    expect(skies.illuminance).toBeGreaterThan(least);
    expect(skies.illuminance).toBeLessThan(most);
  });

  test('is blue from the zenith, red from a low sun, and a quarter of a lux from a high full moon', async () => {
    const { skies } = await open(EQUATOR);
    lowerSun(skies, 40);
    const [red, , blue] = skies.color([0, 1, 0]);
    expect(blue / red).toBeGreaterThan(2.5);
    lowerSun(skies, 2);
    expect(skies.light.color[0] / skies.light.color[2]).toBeGreaterThan(5);
    skies.setDate('2026-03-03T00:00');
    expect(skies.light.direction).toEqual(skies.moon.direction);
    expect(luminance(skies.light.color)).toBeCloseTo(0.25, 1);
  });

  test('and exposure have no step from afternoon to a moonlit night', async () => {
    const { engine, world, skies } = await open({ latitude: 30, date: '2026-03-01T16:00', timeScale: 600 });
    world.spawn({}, CloudLayer());
    const read = () => [
      Math.log2(skies.exposure),
      luminance(skies.light.color) * skies.exposure,
      skies.illuminance * skies.exposure,
    ];
    const first = read();
    let last = first;
    for (let i = 0; i < 1500; i++) {
      engine.step(1 / 60);
      const now = read();
      // In ten seconds of the sky's time.
      expect(Math.max(...now.map((value, at) => Math.abs(value - last[at])))).toBeLessThan(0.08);
      last = now;
    }
    expect(last[0] - first[0]).toBeGreaterThan(14);
    expect(last[2]).toBeLessThan(first[2] / 2);
  });
});

describe('clouds and sight', () => {
  const grid = Array.from({ length: 3600 }, (_, i) => [5e6 + (i % 60) * 937, 0, Math.floor(i / 60) * 911]);

  test.each([0, 0.2, 0.5, 0.8, 1])('a cover of %d hides that share of the zenith', async (cover) => {
    const { world, skies } = await open();
    world.spawn({}, CloudLayer({ cover }));
    expect(Math.abs(grid.filter((point) => skies.cloudAbove(point) > 0.2).length / grid.length - cover)).toBeLessThan(
      0.07,
    );
    expect(skies.cloudCover).toBeCloseTo(cover);
  });

  test('the seed chooses the pattern', async () => {
    const patterns = [];
    for (const seed of [1, 1, 2]) {
      const { world, skies } = await open({}, seed);
      world.spawn({}, CloudLayer());
      patterns.push(grid.slice(0, 60).map((point) => skies.cloudAbove(point)));
    }
    expect(patterns[1]).toEqual(patterns[0]);
    expect(patterns[2]).not.toEqual(patterns[0]);
  });

  test('the sun is hidden by a roof, an overcast or the horizon, and not from above them', async () => {
    const { world, skies } = await open({ latitude: 0, date: '2026-03-19T12:00' });
    world.spawn({}, Camera());
    const roof = world.spawn({ position: [0, 3, 0] }, Mesh({ geometry: box(4, 0.2, 4) }));
    expect(skies.sight('sun', [0, 0, 0])).toEqual({ visible: false, risen: 1, clear: 1, blocker: roof });
    expect(skies.sight('sun', [5, 0, 0]).visible).toBe(true);
    const clearDay = skies.illuminance;
    const layer = world.spawn({}, CloudLayer({ cover: 1 }));
    expect([0, 3000].map((y) => skies.sight('sun', [5, y, 0]).visible)).toEqual([false, true]);
    expect(skies.illuminance).toBeLessThan(clearDay / 2);
    layer.destroy();
    lowerSun(skies, -2);
    expect([0, 5000].map((y) => skies.sight('sun', [50, y, 0]).risen)).toEqual([0, 1]);
    expect(() => skies.sight('mars', [0, 0, 0])).toThrow(/sun, moon/);
  });
});
