import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { Debugger, debug, diagnose, Profiler } from 'cyclorama/debug';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';
import { build } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PROJECT } from '../support/needs.ts';

/** A clock that moves only when a test says that it is working. */
function heldClock() {
  let now = 0;
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => spy.mockRestore());
  const work = (ms) => {
    now += ms;
  };
  return { spy, work };
}

async function open(...plugins) {
  const engine = await createEngine({ plugins });
  onTestFinished(() => engine.dispose());
  return engine;
}

test('time goes to the system that took it, by plugin and phase', async () => {
  const { work } = heldClock();
  const setup = (context) => {
    context.on('fixed', () => work(9));
    context.on('late', () => work(2));
  };
  const engine = await open({ name: 'flock', setup });
  engine.on('update', function steer() {
    work(3);
  });
  engine.clock.every(1 / 15, () => work(8));
  const profiler = new Profiler(engine);
  expect(diagnose(profiler.report()).kind).toBe('none');
  for (let i = 0; i < 10; i++) engine.step(1 / 30);
  const profile = profiler.report();
  expect(profile.systems.filter(({ ms }) => ms > 0)).toEqual([
    { source: 'flock', phase: 'fixed', name: '', ms: 18 },
    { source: 'timer', phase: 'fixed', name: '', ms: 4 },
    { source: 'script', phase: 'update', name: 'steer', ms: 3 },
    { source: 'flock', phase: 'late', name: '', ms: 2 },
  ]);
  expect(profile).toMatchObject({ frames: 10, cpuMs: 27, worstMs: 31, picture: null });
  expect(diagnose(profile)).toMatchObject({ kind: 'system', culprit: 'flock', slow: true, ms: 18 });
});

test('a report follows the last two seconds, and a system that throws is still timed', async () => {
  const { work } = heldClock();
  const engine = await open();
  let cost = 100;
  engine.on('update', () => {
    work(cost);
    throw new Error('late');
  });
  const profiler = new Profiler(engine);
  for (let i = 0; i < 300; i++) {
    if (i === 50) cost = 10;
    expect(() => engine.step()).toThrow('late');
  }
  expect(profiler.report()).toMatchObject({ cpuMs: 10, rate: 100 });
  expect(diagnose(profiler.report()).slow).toBe(false);
  expect(profiler.history).toHaveLength(240);
});

test('a heap of bodies is put down to physics', async () => {
  const engine = await open(physics({ threads: 0 }));
  engine.world.spawn({}, Collider({ shape: 'box', size: [50, 1, 50] }));
  for (let i = 0; i < 1000; i++)
    engine.world.spawn(
      { position: [i % 10, 1 + Math.floor(i / 100), Math.floor(i / 10) % 10] },
      Body(),
      Collider({ shape: 'box', size: [1, 1, 1] }),
    );
  engine.step();
  const profiler = new Profiler(engine);
  for (let i = 0; i < 15; i++) engine.step();
  const profile = profiler.report();
  expect(engine.get(Physics).statistics.awake).toBe(1000);
  expect(diagnose(profile)).toMatchObject({
    kind: 'system',
    culprit: 'physics',
    advice: expect.stringContaining('sleep'),
  });
  expect(profile.memory.physics).toBeGreaterThan(1000 * 100);
  expect(profile.memory.world).toBeGreaterThan(1000 * 12 * 8);
});

test('work between the frames is put down to the page', async () => {
  const engine = await open();
  const { work } = heldClock();
  const profiler = new Profiler(engine);
  engine.on('late', () => queueMicrotask(() => work(50)));
  engine.start();
  await vi.waitUntil(() => engine.clock.frame > 5, { timeout: 60_000 });
  expect(diagnose(profiler.report())).toMatchObject({ kind: 'page', slow: true, ms: 50 });
});

test('no clock is read and no system is added unless something is profiling', async () => {
  const engine = await open(debug());
  await engine.get(Debugger).run('help');
  const { spy } = heldClock();
  const readsInAFrame = () => {
    spy.mockClear();
    engine.step();
    return spy.mock.calls.length;
  };
  expect(readsInAFrame()).toBe(0);
  const [first, second] = [new Profiler(engine), new Profiler(engine)];
  first.stop();
  expect(readsInAFrame()).toBeGreaterThan(5);
  expect([first.history.length, second.history.length]).toEqual([0, 1]);
  expect(second.report().systems.map(({ source }) => source)).not.toContain('debug');
  second.stop();
  expect(readsInAFrame()).toBe(0);
});

test('a program that draws bundles none of it, and one with the plugin fetches the rest on first use', async () => {
  const programs = {
    plain: `import { Camera, Light, Mesh, box, createEngine, material } from './src/index.ts';
      import { renderer } from './src/render/index.ts';
      const engine = await createEngine({ plugins: [renderer({ canvas })] });
      await engine.load('plant.glb');
      engine.world.spawn({}, Mesh({ geometry: box(1, 1, 1), material: material({}) }), Camera(), Light());
      engine.start();`,
    debugged: `import { debug } from './src/debug/index.ts'; engine.use(debug());`,
  };
  const bundle = async (contents) => {
    const { metafile } = await build({
      stdin: { contents, resolveDir: PROJECT },
      ...{ bundle: true, splitting: true, format: 'esm', write: false, metafile: true, packages: 'external' },
      ...{ absWorkingDir: PROJECT, outdir: join(PROJECT, '.cache/unwritten'), external: ['*.generated.ts'] },
    });
    return metafile;
  };
  const isOurs = (path) => /^src\/(debug|widgets|edit)\//.test(path);
  const plain = Object.keys((await bundle(programs.plain)).inputs);
  expect(plain).toContain('src/render/stage.ts');
  expect(plain.filter(isOurs)).toEqual([]);

  const { outputs } = await bundle(programs.debugged);
  const atOnce = ({ inputs, imports }) => [
    ...Object.keys(inputs),
    ...imports.flatMap(({ kind, path, external }) =>
      kind === 'import-statement' && !external ? atOnce(outputs[path]) : [],
    ),
  ];
  const loaded = atOnce(Object.values(outputs).find(({ entryPoint }) => entryPoint === '<stdin>'));
  expect(loaded).toContain('src/debug/plugin.ts');
  expect(loaded.filter((path) => /^src\/(widgets|edit|debug\/(ui|console|picture))\//.test(path))).toEqual([]);
});
