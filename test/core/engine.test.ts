import { createEngine } from 'cyclorama';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { CoreEngine } from '../../src/core/engine.ts';
import { defineEvent } from '../../src/core/events.ts';
import { field } from '../../src/core/fields.ts';
import { definePoint, defineService, PHASES, Preparations } from '../../src/core/plugin.ts';
import { Random } from '../../src/core/random.ts';
import { codeOf, expectNear } from './checks.ts';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** A display whose refreshes the test gives out. */
function fakeDisplay() {
  let waiting = null;
  vi.stubGlobal('requestAnimationFrame', (run) => (waiting = run));
  vi.stubGlobal('cancelAnimationFrame', () => (waiting = null));
  return (milliseconds: number) => waiting?.(milliseconds);
}

function quietEngine() {
  const engine = new CoreEngine();
  engine.reporter.listen(() => {});
  return engine;
}

describe('a frame', () => {
  test('runs the phases in order, with fixed steps at 60 Hz', () => {
    const engine = new CoreEngine();
    const calls = [];
    for (const phase of PHASES.toReversed()) engine.on(phase, () => calls.push(phase));
    engine.step(2.5 / 60);
    expect(calls).toEqual(['input', 'fixed', 'fixed', 'update', 'late', 'render']);
    expect(engine.clock.alpha).toBeCloseTo(0.5);
    engine.step(0, { draw: false });
    expect(calls.slice(6)).toEqual(['input', 'update', 'late']);
  });

  test.each([24, 60, 90, 144])('at %i Hz takes 600 fixed steps in 10 s', (rate) => {
    const engine = new CoreEngine();
    const times = [];
    engine.on('fixed', ({ time }) => times.push(time));
    for (let frame = 0; frame < 10 * rate; frame++) engine.step(1 / rate);
    expect(times).toEqual(Array.from({ length: 600 }, (_, tick) => (tick + 1) / 60));
  });

  test('orders systems, skips one removed on the way, and delivers events between phases', () => {
    const engine = new CoreEngine();
    const Ping = defineEvent('ping', field.string());
    const calls = [];
    engine.world.events.on(Ping, ({ value }) => calls.push(value));
    engine.on('late', () => calls.push('late'));
    engine.on('update', () => remove());
    const remove = engine.on('update', () => calls.push('removed'));
    engine.on('update', () => calls.push('second'));
    engine.on('update', () => calls.push('first') && engine.world.events.emit(Ping, 'event'), { order: -1 });
    engine.step();
    expect(calls).toEqual(['first', 'second', 'event', 'late']);
  });

  test('finishes after a system throws: step throws it then, and the loop reports it once', () => {
    const [engine, refresh] = [quietEngine(), fakeDisplay()];
    const drawn = vi.fn();
    engine.on('update', () => engine.step());
    engine.on('render', drawn);
    expect(codeOf(() => engine.step())).toBe('nested-step');
    engine.start();
    refresh(0);
    refresh(16);
    expect(drawn).toHaveBeenCalledTimes(3);
    expect(engine.reporter.reports).toMatchObject([{ level: 'error', code: 'nested-step', count: 2 }]);
  });

  test('refuses a bad step, a bad phase and a disposed engine', () => {
    const engine = new CoreEngine();
    for (const dt of [-1, Number.NaN]) expect(codeOf(() => engine.step(dt))).toBe('invalid-value');
    expect(() => engine.on('tick', () => {})).toThrow(/input, fixed, update/);
    engine.dispose();
    expect(codeOf(() => engine.step())).toBe('disposed');
  });
});

describe('the clock', () => {
  test('scales and pauses, while frames go on', () => {
    const engine = new CoreEngine();
    const steps = [];
    engine.on('update', ({ dt }) => steps.push(dt));
    engine.clock.scale = 0.5;
    engine.step(1);
    engine.clock.paused = true;
    engine.step(1);
    expect(steps).toEqual([0.5, 0]);
    expect(engine.clock).toMatchObject({ time: 0.5, tick: 30, frame: 2 });
  });

  test('caps the step after a hidden tab, and stops', () => {
    const [engine, refresh] = [new CoreEngine(), fakeDisplay()];
    engine.start();
    for (const milliseconds of [5000, 5020, 3_600_000]) refresh(milliseconds);
    engine.stop();
    refresh(3_600_020);
    expect(engine.clock.time).toBeCloseTo(0.02 + 0.1);
  });

  test('runs with no display', async () => {
    const engine = new CoreEngine();
    engine.start();
    await new Promise((resolve) => engine.clock.after(0.03, resolve));
    engine.dispose();
    expect(engine.clock.frame).toBeGreaterThan(1);
  });

  test.each([1, 7, 120])('runs timers at their own instants over %i frames', (frames) => {
    const engine = new CoreEngine();
    const { clock } = engine;
    const times = [];
    const cancel = clock.every(0.25, () => times.push(clock.time));
    clock.after(0.3, () => times.push(-clock.time));
    clock.after(0.8, cancel);
    clock.after(0.1, () => times.push('cancelled'))();
    for (let frame = 0; frame < frames; frame++) engine.step(2 / frames);
    expectNear(times, [0.25, -0.3, 0.5, 0.75]);
  });

  test('does not hang on a timer that sets itself again at once', () => {
    const engine = new CoreEngine();
    let runs = 0;
    const again = () => ++runs < 10_000 && engine.clock.after(0, again);
    engine.clock.after(0, again);
    engine.step(0.1);
    expect(runs).toBeGreaterThan(1);
    expect(runs).toBeLessThan(200);
  });
});

describe('randomness', () => {
  const draws = (random: Random, count = 5) => Array.from({ length: count }, () => random.next());

  test('follows the seed, and a fork ignores the draws of its parent', () => {
    expect(draws(new CoreEngine({ seed: 7 }).random)).toEqual(draws(new Random(7)));
    expect(draws(new Random(8))).not.toEqual(draws(new Random(7)));
    const used = new Random(7);
    draws(used);
    expect(draws(used.fork('waves'))).toEqual(draws(new Random(7).fork('waves')));
    expect(draws(used.fork('waves'))).not.toEqual(draws(used.fork('wind')));
  });

  test('is even, along one sequence and across neighbouring seeds', () => {
    const one = new Random(1);
    for (const throwDie of [() => one.int(1, 6), (seed) => new Random(seed).int(1, 6)]) {
      const counts = [0, 0, 0, 0, 0, 0];
      for (let i = 0; i < 6000; i++) counts[throwDie(i) - 1]++;
      const chiSquared = counts.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
      // The 99.9th percentile for five degrees of freedom.
      expect(chiSquared).toBeLessThan(20.5);
    }
  });
});

describe('a plugin', () => {
  const Brushes = definePoint('brushes');
  const Wind = defineService('wind');

  test('is set up after those that it needs, and cannot outlast them', async () => {
    const engine = new CoreEngine();
    const calls = [];
    const plugin = (name, needs = []) => ({
      name,
      needs,
      async setup(context) {
        await Promise.resolve();
        calls.push(name);
        context.onDispose(() => calls.push(`-${name}`));
      },
    });
    await engine.use(plugin('sails', ['wind']), plugin('wind'));
    await expect(engine.use(plugin('boat', ['water']))).rejects.toThrow(/"boat" needs "water"/);
    await expect(engine.use(plugin('wind'))).rejects.toMatchObject({ code: 'duplicate-plugin' });
    expect(codeOf(() => engine.remove('wind'))).toBe('plugin-in-use');
    engine.dispose();
    expect(calls).toEqual(['wind', 'sails', '-sails', '-wind']);
  });

  test.each(['is removed', 'fails to set up'])('leaves nothing when it %s', async (fate) => {
    const engine = new CoreEngine();
    const [system, cleanUp] = [vi.fn(), vi.fn()];
    await engine.use({ name: 'other', setup: (context) => context.add(Brushes, 'kept') });
    const installing = engine.use({
      name: 'weather',
      setup(context) {
        context.on('update', system);
        context.add(Brushes, 'rain');
        context.provide(Wind, { speed: 3 });
        context.onDispose(cleanUp);
        expect([engine.extensions(Brushes), engine.get(Wind)]).toEqual([['kept', 'rain'], { speed: 3 }]);
        if (fate === 'fails to set up') throw new Error('no sky');
      },
    });
    if (fate === 'is removed') await installing.then(() => engine.remove('weather'));
    else await expect(installing).rejects.toThrow('no sky');
    engine.step();
    expect([engine.plugins, engine.extensions(Brushes)]).toEqual([['other'], ['kept']]);
    expect(codeOf(() => engine.get(Wind))).toBe('missing-service');
    expect([system.mock.calls.length, cleanUp.mock.calls.length]).toEqual([0, 1]);
  });

  test('in one engine never meets another engine', async () => {
    const [first, second] = [new CoreEngine(), new CoreEngine()];
    await first.use({ name: 'wind', setup: (context) => context.provide(Wind, 3) });
    first.world.spawn({ position: [1, 0, 0] });
    first.step(1);
    expect([second.extensions(Wind), second.world.size, second.clock.time]).toEqual([[], 0, 0]);
    expect(second.world.spawn().worldPosition).toEqual([0, 0, 0]);
  });

  test('holds up ready until its preparation, and the work that starts, are done', async () => {
    const engine = new CoreEngine();
    let state = 'idle';
    const prepare = async () => {
      if (state !== 'idle') return;
      state = 'building';
      engine.track(new Promise((resolve) => setTimeout(resolve, 5)).then(() => (state = 'built')));
    };
    await engine.use({ name: 'builder', setup: (context) => context.add(Preparations, prepare) });
    await engine.ready();
    expect(state).toBe('built');
  });
});

describe('the reporter', () => {
  test("names each warning's plugin, counts repeats, and prints only when nobody listens", async () => {
    const engine = new CoreEngine();
    const printed = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const heard = [];
    const stop = engine.reporter.listen((report) => heard.push(report.message));
    await engine.use({ name: 'sky', setup: ({ warn }) => [1, 2].forEach(() => void warn('no-stars', 'No\nstars')) });
    expect(engine.reporter.reports).toEqual([
      { level: 'warning', code: 'no-stars', message: 'No stars', source: 'sky', count: 2 },
    ]);
    expect([heard, printed.mock.calls]).toEqual([['No stars'], []]);
    stop();
    engine.reporter.warn('no-moon', 'No moon');
    expect(printed.mock.calls).toEqual([['cyclorama (engine): No moon']]);
  });

  test('keeps only the latest 1,000', () => {
    const { reporter } = quietEngine();
    for (let i = 0; i < 1500; i++) reporter.warn('many', `${i}`);
    expect([reporter.reports.length, reporter.reports[0].message]).toEqual([1000, '500']);
  });
});

test('a plugin may wait for ready while it is set up', async () => {
  const setup = async ({ engine }) => {
    await Promise.resolve();
    await engine.ready();
  };
  expect((await createEngine({ plugins: [{ name: 'patient', setup }] })).plugins).toContain('patient');
});

test('an unknown option and a system that is no function are refused, and an async system that fails is reported', async () => {
  await expect(createEngine({ plugin: [] })).rejects.toMatchObject({ code: 'unknown-field' });
  const engine = await createEngine();
  expect(() => engine.on('update', null)).toThrow('Give a function');
  const heard = new Promise((resolve) => engine.reporter.listen(resolve));
  engine.on('update', () => Promise.reject(new Error('too late')));
  engine.step();
  expect(await heard).toMatchObject({ level: 'error', message: 'too late' });
});
