import { Camera, createEngine, Sector } from 'cyclorama';
import {
  CloudLayer,
  nature,
  Ocean,
  Skies,
  Sky,
  Tornado,
  WEATHER_PRESETS,
  Weather,
  Weathers,
  Wind,
  windAt,
} from 'cyclorama/nature';
import { Emitter, Particles, particles } from 'cyclorama/particles';
import { Body, Collider, physics } from 'cyclorama/physics';
import { encode, restore, snapshot } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';
import { boltOf } from '../../src/nature/weather/bolt.ts';
import { aloft } from '../../src/nature/weather/clouds.ts';
import { courseIn } from '../../src/nature/weather/courses.ts';
import { missingPlugins } from '../../src/optional.ts';
import { mean } from '../particles/kit.ts';
import { near } from '../physics/kit.ts';
import { start } from './plot-kit.ts';

const [HOUR, DAY] = [3600, 86400];

async function withWeather(values, ...plugins) {
  const kit = await start(...plugins);
  return { ...kit, node: kit.world.spawn({}, Weather(values)), weathers: kit.engine.get(Weathers) };
}

const numbersOf = (state) => Object.values(state).flat();
const statesOver = (weathers, seconds, step) =>
  Array.from({ length: seconds / step }, (_, i) => weathers.stateAt(i * step));

test.each([Weather, Tornado, Ocean].map((type) => [type.schema.name, type]))(
  'the commands add audio for %s, whose lack is no warning',
  async (_, type) => {
    const { engine, world } = await start();
    world.spawn({}, type());
    expect([missingPlugins(engine), missingPlugins(engine, true)]).toEqual([['audio'], []]);
  },
);

describe('presets', () => {
  test('each starts settled, as what its name says', async () => {
    const { weathers, node } = await withWeather({});
    const [clear, overcast, fog, rain, storm, hail, snow, sand] = WEATHER_PRESETS.map((preset) => {
      node.set(Weather, { preset });
      return weathers.state;
    });
    expect(clear).toMatchObject({ rain: 0, wetness: 0, snowCover: 0, lightning: 0 });
    expect(overcast.cloudCover).toBeGreaterThan(7 / 8);
    // The WMO calls it fog, or a sandstorm, once one sees less than a kilometre, and rain heavy from 7.6 mm/h.
    expect(Math.max(fog.visibility, sand.visibility)).toBeLessThan(1000);
    expect(clear.visibility).toBeGreaterThan(20000);
    expect(storm.rain).toBeGreaterThan(7.6);
    expect(Math.min(rain.wetness, storm.wetness, snow.snowCover)).toBeGreaterThan(0.95);
    expect(storm.puddles).toBeGreaterThan(rain.puddles);
    expect(hail.hail).toBeGreaterThan(hail.rain);
    expect([snow.rain, rain.snow, sand.wetness]).toEqual([0, 0, 0]);
    near(storm.seaWind, [storm.windSpeed, 0], 1e-9);
  });

  test('values replace those of the preset until another is named, and the rest follows from them', async () => {
    const { weathers } = await withWeather({});
    weathers.set({ precipitation: 4, temperature: -3 });
    expect(weathers.state).toMatchObject({ snow: 4, rain: 0, cloudCover: 1 });
    weathers.set({ temperature: 9, climate: { temperature: 30 } });
    expect(weathers.state).toMatchObject({ snow: 0, rain: 4 });
    weathers.set({ preset: 'clear', climate: { windDirection: 1 } });
    expect(weathers.state).toMatchObject({ rain: 0, temperature: 22, windDirection: 1 });
    expect(weathers.node.get(Weather).climate.temperature).toBe(30);
  });

  test('all of the rain falls under the clouds, and none above them', async () => {
    const { engine } = await withWeather({ preset: 'rain', groundLevel: 2000 });
    const rainAt = (y) => aloft(courseIn(engine, null, true), 0, y).rain;
    expect([0, 3000, 6000].map(rainAt)).toEqual([8, 8, 0]);
  });

  test('each sector has its own, which `set` spawns, and it blows in place of a Wind', async () => {
    const { engine, world } = await start();
    const [weathers, sector] = [engine.get(Weathers), world.spawn({}, Sector())];
    weathers.set('snow', { sector });
    expect([weathers.state, weathers.stateAt(0, { sector }).snow > 0]).toEqual([null, true]);
    const node = weathers.set({ windSpeed: 9, windDirection: 0, gusts: 0 });
    world.spawn({}, Wind({ gusts: 0 }));
    near(windAt(engine, [1, 2, 3]), [0, 0, 9], 1e-9);
    node.visible = false;
    near(windAt(engine, [1, 2, 3]), [5, 0, 0], 1e-9);
  });

  test.each([
    { since: -1e300 },
    { since: 1e300 },
    { timeScale: 0 },
    { timeScale: 1e4, since: -1e9 },
    { from: {}, fade: 1e-30 },
  ])('%o still gives numbers', async (values) => {
    const { engine, world, weathers } = await withWeather({
      preset: 'random',
      cloudCover: 0.5,
      lightning: 60,
      ...values,
    });
    world.spawn({}, Sky());
    expect([...numbersOf(weathers.state), engine.get(Skies).cloudAbove([0, 0, 0])].every(Number.isFinite)).toBe(true);
    expect(weathers.strikes(0, 1).length).toBeLessThanOrEqual(3);
  });

  test('bad input is named with what is allowed, and changes nothing', async () => {
    const { weathers, node, world } = await withWeather({ preset: 'rain' });
    const before = node.get(Weather);
    expect(() => weathers.set('drizzle')).toThrow(new RegExp(`drizzle.*${WEATHER_PRESETS.join(', ')}, random`, 's'));
    expect(() => weathers.set({ humidity: 80 })).toThrow(/Weather.humidity.*from 0 up to 1/s);
    expect(() => weathers.set({ climate: { temperature: 300 } })).toThrow(/climate.temperature.*from -90 up to 60/s);
    expect(() => weathers.set('snow', { fade: -1 })).toThrow(/fade.*from 0/s);
    expect(() => weathers.set('snow', { fad: 1 })).toThrow(/fad/);
    expect(() => weathers.set({ preset: 'snow', fade: 5 })).toThrow(/"fade".*in its options/s);
    expect(() => weathers.set({ climate: 5 })).toThrow(/climate: 5/);
    expect(() => weathers.set(7)).toThrow(/a preset or some values/);
    expect(() => weathers.strike([0, Number.NaN, 0])).toThrow(/point/);
    expect(() => weathers.strike([0, 0, 0], { sector: world.spawn({}, Sector()) })).toThrow(/no weather/);
    expect(() => weathers.strikes(0, 1e9)).toThrow(/at most 86400 s/);
    expect(() => Tornado({ radius: 0 })).toThrow(/Tornado.radius.*from 0.1 up to 2000/s);
    expect(node.get(Weather)).toBe(before);
  });
});

describe('a fade', () => {
  test('of a first weather starts from a dry, cloudless day and the Wind', async () => {
    const { engine, world } = await start();
    const weathers = engine.get(Weathers);
    world.spawn({}, Wind({ speed: 2, direction: 1 }));
    engine.step(5);
    weathers.set('rain', { fade: 20 });
    expect(weathers.state).toMatchObject({ cloudCover: 0, rain: 0, wetness: 0, windSpeed: 2, windDirection: 1 });
    expect(weathers.stateAt(25)).toMatchObject({ cloudCover: 1, rain: 8, windSpeed: 8 });
  });

  test('starts from how things are, even within another, and moves with no jump', async () => {
    const { engine, weathers } = await withWeather({ preset: 'snow' });
    for (const preset of ['thunderstorm', 'random', 'sandstorm', 'fog']) {
      engine.step(7);
      const before = weathers.state;
      weathers.set(preset, { fade: 12 });
      near(numbersOf(weathers.state), numbersOf(before), 1e-9);
    }
    const states = Array.from({ length: 1500 }, (_, i) => weathers.stateAt(28 + i / 30));
    for (const key of ['windSpeed', 'cloudCover', 'wetness', 'puddles', 'snowCover']) {
      const steps = states.slice(1).map((state, i) => Math.abs(state[key] - states[i][key]));
      expect(Math.max(...steps), key).toBeLessThan(key === 'windSpeed' ? 0.1 : 0.01);
    }
    expect(states.at(-1).windSpeed).toBe(1);
  });

  test('brings cloud before rain, then wet ground, puddles and the sea, and the ground dries afterwards', async () => {
    const { engine, weathers } = await withWeather({});
    weathers.set('thunderstorm', { fade: 20 });
    const states = statesOver(weathers, 200, 0.5);
    const halfway = (of) => states.findIndex((state) => of(state) > (of(states[0]) + of(states.at(-1))) / 2);
    const order = ['cloudCover', 'rain', 'wetness', 'puddles'].map((key) => halfway((state) => state[key]));
    expect(order).toEqual([...new Set(order)].sort((a, b) => a - b));
    expect(halfway(({ seaWind }) => seaWind[0])).toBeGreaterThan(halfway(({ windSpeed }) => windSpeed));
    engine.step(100);
    weathers.set('clear');
    expect(weathers.stateAt(110).wetness).toBeGreaterThan(0.9);
    expect(weathers.stateAt(100 + HOUR).puddles).toBeLessThan(0.02);
  });

  test("the air's drift is the integral of its wind", async () => {
    const { weathers } = await withWeather({ windSpeed: 4, windDirection: 0 });
    weathers.set({ windSpeed: 20, windDirection: 2 }, { fade: 30 });
    const states = statesOver(weathers, 50, 0.01);
    const along = (part) => 50 * mean(states.map(({ windSpeed, windDirection }) => windSpeed * part(windDirection)));
    near(weathers.stateAt(50).drift, [-along(Math.sin), along(Math.cos)], 0.3);
  });
});

describe('random weather', () => {
  // A day of the weather in 864 s of the clock, whose fixed steps would otherwise take the test's time.
  const RANDOM = { preset: 'random', timeScale: 100, climate: { temperature: 3, humidity: 0.85 } };
  const open = async (seed) => {
    const engine = await createEngine({ seed, plugins: [nature()] });
    engine.world.spawn({}, Weather(RANDOM));
    return engine;
  };
  const summary = (engine) => {
    const [weathers, { time }] = [engine.get(Weathers), engine.clock];
    return { ...weathers.state, strikes: weathers.strikes(time - 300, time) };
  };

  test('two engines with one seed agree after a day, whatever their frames, as does one restored midway', async () => {
    const [first, second, restored, other] = await Promise.all([7, 7, 1, 8].map(open));
    for (const engine of [first, second, other]) {
      engine.step(100);
      engine.get(Weathers).set({ lightning: 5 }, { fade: 600 });
    }
    first.step(332);
    await restore(restored, await snapshot(first));
    for (const engine of [first, restored]) engine.step(432);
    other.step(764);
    for (let frame = 0; frame < 764 * 4; frame++) {
      second.step(0.25);
      second.get(Weathers).state;
    }
    expect(summary(first).strikes.length).toBeGreaterThan(10);
    expect(summary(second)).toEqual(summary(first));
    expect(summary(restored)).toEqual(summary(first));
    expect(summary(other).temperature).not.toBe(summary(first).temperature);
  });

  test('a world file goes on from where it was saved, on a clock that starts again', async () => {
    const [saved, loaded] = [await open(7), await createEngine({ seed: 7, plugins: [nature()] })];
    saved.step(50);
    saved.get(Weathers).set({ windSpeed: 12 }, { fade: 40 });
    saved.step(20);
    const { files } = await encode(saved, 'a.world.json');
    await loaded.load(new File([...files.values()], 'a.world.json'));
    near(numbersOf(loaded.get(Weathers).stateAt(500)), numbersOf(saved.get(Weathers).stateAt(570)), 1e-4);
  });

  test('an answer does not depend on what was asked before, and has no jump where its sums start afresh', async () => {
    const [walked, jumped] = (await Promise.all([1, 1].map(open))).map((engine) => engine.get(Weathers));
    const afresh = (2 * 4096 * 600) / 100;
    for (let time = 0; time < afresh; time += 997) walked.stateAt(time);
    for (const time of [afresh + 5, 1e9, 3]) expect(jumped.stateAt(time)).toEqual(walked.stateAt(time));
    near(numbersOf(walked.stateAt(afresh - 1e-6)), numbersOf(walked.stateAt(afresh + 1e-6)), 0.05);
  });

  test('an hour that is given to `set` is the present one, however old the weather is', async () => {
    const { engine, weathers } = await withWeather({ timeScale: HOUR });
    engine.step(9);
    weathers.set({ preset: 'random', hour: 15, climate: { swing: 40, humidity: 0 } });
    const warmths = [0, 6, 12, 18].map((hours) => weathers.stateAt(9 + hours).temperature);
    near(warmths[0] - warmths[2], 40, 8);
    near(warmths[1] - warmths[3], 0, 8);
  });

  test('it keeps to its climate, and is plausible', async () => {
    const { weathers, node } = await withWeather({ preset: 'random', hour: 0 });
    const year = (climate) => {
      node.set(Weather, { climate });
      return statesOver(weathers, 200 * DAY, HOUR);
    };
    const share = (states, passes) => states.filter(passes).length / states.length;
    const falls = ({ rain, hail, snow }) => rain + hail + snow > 0.2;
    const cold = year({ temperature: 2, humidity: 0.85 });
    near(mean(cold.map(({ temperature }) => temperature)), 2, 1.5);
    expect(share(cold, falls)).toBeGreaterThan(0.08);
    expect(share(cold, falls)).toBeLessThan(0.35);
    expect(Math.min(...cold.filter(falls).map(({ cloudCover }) => cloudCover))).toBeGreaterThan(0.9);
    const onsets = cold.flatMap((state, i) => (i > 1 && falls(state) && !falls(cold[i - 1]) ? cold[i - 2] : []));
    expect(Math.min(...onsets.map(({ cloudCover }) => cloudCover))).toBeGreaterThan(0.9);
    const snowing = cold.filter(({ snow }) => snow > 0);
    expect(snowing.length).toBeGreaterThan(50);
    expect(Math.max(...snowing.map(({ temperature }) => temperature))).toBeLessThan(2);
    const fogs = cold.filter((state) => state.visibility < 1000 && state.snow === 0);
    expect(fogs.length).toBeGreaterThan(10);
    expect(fogs.every(({ humidity, windSpeed }) => humidity > 0.95 && windSpeed < 7)).toBe(true);
    const at = (hour) => mean(cold.filter((_, i) => i % 24 === hour).map(({ temperature }) => temperature));
    expect(at(15) - at(3)).toBeGreaterThan(3);

    expect(share(year({}), ({ lightning }) => lightning > 1)).toBeGreaterThan(0);
    const tropics = year({ temperature: 27, humidity: 0.72 });
    expect(share(tropics, ({ snow }) => snow > 0)).toBe(0);
    expect(share(tropics, ({ lightning }) => lightning > 1)).toBeGreaterThan(0.005);
    expect(share(tropics, ({ cloudCover }) => cloudCover < 0.4)).toBeGreaterThan(0.2);
    const desert = year({ temperature: 30, humidity: 0.15, windSpeed: 9 });
    expect(share(desert, falls)).toBeLessThan(0.01);
    expect(share(desert, ({ sand }) => sand > 0.3)).toBeGreaterThan(0.02);
  });
});

describe('lightning', () => {
  test('a storm that is set at once has not struck before', async () => {
    const { engine, weathers } = await withWeather({});
    engine.step(60);
    weathers.set({ preset: 'thunderstorm', lightning: 60 });
    expect(weathers.strikes(0, 60)).toEqual([]);
    expect(weathers.strikes(60, 120).length).toBeGreaterThan(30);
  });

  test('strikes at its rate, around the observer wherever that is, and where it is asked to', async () => {
    const { engine, world, weathers } = await withWeather({ preset: 'thunderstorm', lightning: 6 });
    const camera = world.spawn({ position: [5e6, 0, 0] }, Camera());
    const strikes = weathers.strikes(0, 2 * HOUR);
    // Three deviations of a count of 720.
    near(strikes.length, 720, 80);
    expect(Math.max(...strikes.map(({ point: [x, , z] }) => Math.hypot(x - 5e6, z)))).toBeLessThan(5000);
    camera.setPosition(5e6 + 50, 0, 0);
    const moved = weathers.strikes(0, 2 * HOUR).filter(({ point }, i) => point[0] !== strikes[i].point[0]);
    expect(moved.length).toBeLessThan(20);
    weathers.set('clear');
    engine.step(3);
    weathers.strike([1, 2, 3]);
    expect(weathers.strikes(0, 60)).toMatchObject([{ time: 3, point: [1, 2, 3] }]);
  });

  test('a bolt is one tree, which forks and meets the ground only at its point', () => {
    for (let seed = 0; seed < 20; seed++) {
      const twigs = boltOf(seed, 900);
      const [starts, ends] = ['from', 'to'].map((end) => new Set(twigs.map((twig) => `${twig[end].toArray()}`)));
      expect([...starts].filter((start) => !ends.has(start))).toHaveLength(1);
      expect([...ends].filter((end) => !starts.has(end)).length).toBeGreaterThan(4);
      expect(twigs.filter(({ to }) => to.y <= 0).map(({ to }) => to.toArray())).toEqual([[0, 0, 0]]);
    }
  });
});

describe('what reads it', () => {
  test("a sky takes its clouds beside the user's, darkens in a storm, and they never jump", async () => {
    const { engine, world, weathers } = await withWeather({ cloudCover: 0 });
    const skies = engine.get(Skies);
    world.spawn({}, Sky({ timeScale: 0 }));
    const own = world.spawn({}, CloudLayer({ cover: 0.25 }));
    near(skies.cloudCover, 0.25, 1e-9);
    own.destroy();
    const clear = skies.illuminance;
    weathers.set({ cloudCover: 0.5 });
    const above = () => Array.from({ length: 40 }, (_, i) => skies.cloudAbove([431 * i, 0, 0]));
    engine.step(60);
    let last = above();
    weathers.set({ windSpeed: 30, windDirection: 1 }, { fade: 3 });
    for (let frame = 0; frame < 100; frame++) {
      engine.step(0.04);
      near(above(), last, 0.15);
      last = above();
    }
    engine.step(20);
    expect(Math.max(...above().map((cloud, i) => Math.abs(cloud - last[i])))).toBeGreaterThan(0.9);
    weathers.set('thunderstorm');
    expect(skies.cloudCover).toBe(1);
    expect(skies.illuminance).toBeLessThan(clear / 5);
  });

  test('smoke follows its wind through a fade', async () => {
    const { engine, world, weathers, run } = await withWeather({ windSpeed: 0 }, particles());
    const smoke = world.spawn({}, Emitter({ rate: 0, bursts: [{ count: 1 }], speed: 0, drag: 4, life: 60 }));
    weathers.set({ windSpeed: 6 }, { fade: 2 });
    const x = () => engine.get(Particles).of(smoke)[0]?.position[0];
    run(5, x);
    const before = x();
    run(1, x);
    near(x() - before, 6, 0.01);
  });

  test('a rising wind wakes a body and pushes it', async () => {
    const { world, weathers, run } = await withWeather({ windSpeed: 0, gusts: 0 }, physics());
    world.spawn({ position: [0, -0.5, 0] }, Collider({ size: [400, 1, 400] }));
    const box = world.spawn({ position: [0, 0.5, 0] }, Body({ mass: 20, windShare: 1 }), Collider({ size: [1, 1, 1] }));
    weathers.set({ windSpeed: 25 }, { fade: 8 });
    run(2);
    near(box.worldPosition[0], 0, 0.01);
    run(6);
    expect(box.worldPosition[0]).toBeGreaterThan(5);
  });

  test("a tornado's wind is Rankine's, and it lifts what is near and light enough", async () => {
    const { engine, world, run } = await start(physics());
    world.spawn({ position: [0, -0.5, 0] }, Collider({ size: [900, 1, 900] }));
    const crate = (x, mass) => world.spawn({ position: [x, 0.5, 0] }, Body({ mass }), Collider({ size: [1, 1, 1] }));
    const crates = [crate(10, 80), crate(-10, 8000), crate(200, 80)];
    const tornado = world.spawn({ position: [0, 0, 400] }, Tornado({ radius: 20, windSpeed: 80 }));
    run(2);
    tornado.setPosition(0, 0, 0);
    near(
      [10, 20, 40].map((x) => windAt(engine, [x, 5, 0])[2]),
      [-40, -80, -40],
      1e-9,
    );
    const highest = [0, 0, 0];
    run(5, () => {
      for (const [i, node] of crates.entries()) highest[i] = Math.max(highest[i], node.worldPosition[1]);
    });
    expect(highest[0]).toBeGreaterThan(20);
    near(highest.slice(1), [0.5, 0.5], 0.05);
  });
});
