import { FIXED_RATE } from '../core/clock.ts';
import { DebugViews } from '../core/debugging.ts';
import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import { type Plugin, type PluginContext, Preparations } from '../core/plugin.ts';
import { relayed } from '../display/cluster/relayed.ts';
import { SavedStates } from '../saving/points.ts';
import { stands } from '../scene/land.ts';
import { Handle } from './handle.ts';
import { MEGABYTE, startJolt } from './jolt/runtime.ts';
import { Threads, usableThreads } from './jolt/threads.ts';
import { Physics } from './service.ts';
import { Simulation } from './simulation.ts';
import { Snapshots } from './snapshots.ts';
import { Space, workingBytes } from './space.ts';
import { Transactions } from './transactions.ts';

export interface PhysicsOptions {
  /** Threads besides the main one. Unless given, they start once enough is awake to repay them. */
  threads?: number;
  /** 65,536 unless given. Colliders, triggers and the solid patches of scenery all count. */
  maxBodies?: number;
  /** 65,536 unless given. A pile has about four for each body. */
  maxContacts?: number;
  /** The most that its heap may grow to, in megabytes: 1,023 unless given, and no more. */
  memory?: number;
  /** Whether poses are drawn between fixed steps. Unless given, they are if the engine has a renderer. */
  interpolate?: boolean;
}

const count = (initial: number, min: number, max: number) =>
  field.number({ default: initial, min, max, integer: true });
const settings = field.record({
  threads: field.optional(count(0, 0, 16)),
  maxBodies: count(65_536, 16, 1_000_000),
  maxContacts: count(65_536, 64, 500_000),
  memory: count(1023, 32, 1023),
  interpolate: field.optional(field.boolean()),
});

/** With fewer awake, a step takes about a millisecond, and handing out its jobs costs what it saves. */
const AWAKE_FOR_THREADS = 400;
/** After the program's own fixed systems, whose forces and moves it takes in; and before what follows drawn poses. */
const STEP_ORDER = 1000;
const UPDATE_ORDER = -900;
const DRAW_ORDER = -1000;
const COLLIDER_COLORS = {
  awake: '#ff7a2e',
  asleep: '#4d9bff',
  static: '#2fe07a',
  kinematic: '#d477ff',
  trigger: '#ffe94d',
  scenery: '#9fd8d0',
};

/** Simulates bodies, joints, characters, vehicles and cloth. It provides the service `Physics`. */
export function physics(options: PhysicsOptions = {}): Plugin {
  const values = settings.parse(options, 'physics options');
  // Jolt's caches of contacts take about as much again as a step works in.
  const needed = Math.ceil((2 * workingBytes(values)) / MEGABYTE) + 20;
  if (needed > values.memory) {
    throw new CycloramaError(
      'invalid-value',
      `maxBodies and maxContacts need ${needed} MB, and memory is ${values.memory}`,
      {
        place: 'physics options',
        remedy: 'Lower them, or raise it.',
      },
    );
  }
  return { name: 'physics', setup: (context) => install(context, values) };
}

async function install(context: PluginContext, values: typeof settings.default): Promise<void> {
  const { engine } = context;
  const { world, clock } = engine;
  const runtime = await startJolt(values.memory * MEGABYTE);
  const space = new Space(runtime, values, context.warn);
  const simulation = new Simulation(
    world,
    clock,
    space,
    () => values.interpolate ?? (engine.plugins.includes('renderer') || relayed.has(world)),
  );
  const snapshots = new Snapshots(simulation);
  const transactions = new Transactions(simulation, snapshots);
  let threads: Threads | undefined;
  const handle = new Handle(simulation, snapshots, {
    willChange: () => transactions.capture(),
    get threads() {
      return threads?.working ?? 0;
    },
  });

  const threadCount = usableThreads(values.threads ?? undefined);
  const manageThreads = (): void => {
    if (threadCount === 0 || threads?.working) return;
    if (!threads && (values.threads !== null || space.awake >= AWAKE_FOR_THREADS))
      threads = new Threads(runtime, threadCount, (reason) =>
        context.warn('physics-threads', `Physics runs on one thread, as another could not start: ${reason}`),
      );
    if (threads?.isReady && space.heap.hasRoom((threadCount + 1) * 2 * MEGABYTE))
      threads.join(space.jolt, (workers) => space.makeInterface(workers));
  };

  // So that what was spawned since the last step starts where it was put, whether or not a frame has come between.
  for (const phase of ['input', 'fixed'] as const) context.on(phase, () => simulation.sync(), { order: -STEP_ORDER });
  context.on(
    'fixed',
    () => {
      transactions.capture();
      manageThreads();
      simulation.step();
    },
    { order: STEP_ORDER },
  );
  context.on('update', () => simulation.update(), { order: UPDATE_ORDER });
  context.on(
    'late',
    ({ forced, dt }) => {
      // A program that steps by whole fixed steps, as `render` does, is shown just what it has simulated.
      const isWhole = forced && clock.alpha < 1e-6 && Math.abs(dt * FIXED_RATE - Math.round(dt * FIXED_RATE)) < 1e-6;
      simulation.draw(isWhole || !simulation.interpolates ? 1 : Math.min(clock.alpha, 1));
    },
    { order: DRAW_ORDER },
  );
  context.provide(Physics, handle);
  context.add(DebugViews, {
    name: 'colliders',
    about: 'The shapes that physics has made.',
    legend: Object.entries(COLLIDER_COLORS),
    load: async () => (await import('./collider-view.ts')).colliderView(space, COLLIDER_COLORS),
  });
  context.add(Preparations, async () => {
    simulation.sync();
    manageThreads();
    await threads?.started;
    manageThreads();
  });
  let latest: Uint8Array | undefined;
  const restore = (bytes: Uint8Array): void => {
    handle.restore({ bytes });
    latest = bytes;
    const { steps } = simulation;
    // Trunks that wait for a density map have had no bodies to restore.
    stands
      .get(world.store)
      ?.awaited()
      ?.then(() => latest === bytes && !engine.disposed && simulation.steps === steps && handle.restore({ bytes }))
      .catch((error) => engine.reporter.error(error, 'physics'));
  };
  context.add(SavedStates, {
    name: 'physics',
    field: field.bytes(),
    save: () => handle.snapshot().bytes,
    restore: (bytes) => restore(bytes as Uint8Array),
  });
  context.onDispose(world.registerState(transactions));
  context.onDispose(() => {
    simulation.dispose();
    threads?.stop();
  });
}
