// A replay on one machine. To the other plugins it is a room's client, so none of them simulates what it shows.
import { CycloramaError } from '../core/errors.ts';
import { UNSAVED } from '../core/facts.ts';
import type { PluginContext } from '../core/plugin.ts';
import { Random } from '../core/random.ts';
import type { Assembly, CompositeContext } from '../files/composite.ts';
import { net, type Observed } from '../net/plugin.ts';
import { type Backend, Net } from '../net/service.ts';
import { AfterRestore } from '../saving/points.ts';
import { Camera } from '../scene/components.ts';
import { Player } from './player.ts';
import { REPLAYED } from './projector.ts';
import { openRun, Run } from './run.ts';
import { Replay } from './service.ts';

const PLUGIN = 'replay';
/** This machine's own nodes count from so far on, and so never take the id of one that is still to come. */
const OWN_IDS = 1e12;
/** In seconds. Across more than this in one frame the clock jumps, and runs no fixed steps. */
const LONGEST_STEP = 0.5;

export function cutWarning({ duration }: Run): string {
  return `the recording was cut off, and plays up to the cut, at ${duration.toFixed(1)} s`;
}

function watching({ world }: Observed, player: Player): Backend {
  const refuse = async (): Promise<never> => {
    throw new CycloramaError('replaying', 'a replay cannot be changed', { remedy: 'Do it in the live world.' });
  };
  return {
    ...{ side: 'client', me: null, transaction: refuse, command: refuse, holds: () => false, recent: () => [] },
    replica: { shares: (node) => player.owns(node), doubt() {}, derive: (work) => world.withOrigin(REPLAYED, work) },
  };
}

/** Gives a world the seed and the first camera of a run that a player has just begun to show in it. */
export function takeOpening({ random, observer }: Observed, player: Player): void {
  const { seed, camera: id } = player.run.head;
  const camera = id === null ? undefined : player.node(id);
  random.restore(new Random(seed).snapshot(), seed);
  if (camera?.alive && camera.has(Camera) && player.owns(observer.camera ?? camera)) observer.camera = camera;
}

function install(context: PluginContext<Observed>, run: Run): void {
  const { engine } = context;
  const { world, clock } = engine;
  const service = engine.get(Net);
  const before = service.backend;
  const startAfresh = (): void => {
    for (const hear of engine.extensions(AfterRestore)) hear();
  };
  before.dispose?.();
  world.lastId += OWN_IDS;
  const player: Player = new Player(engine, run, {
    emit: ({ type, value, node }) => world.events.emit(type, value as never, node),
    changed(what) {
      if (what === 'time') startAfresh();
      else Object.assign(clock, { scale: Math.abs(player.speed), paused: player.paused });
    },
  });
  service.backend = watching(engine, player);
  world.store.isRemote = (node) => player.owns(node);
  clock.pace = (dt) => {
    player.advance(dt);
    const step = player.clock - clock.time;
    if (step > -1e-9 && step <= LONGEST_STEP) return Math.max(step, 0);
    player.setClock();
    startAfresh();
    return 0;
  };
  context.provide(Replay, player);
  context.onDispose(() => {
    player.close(() => true);
    service.backend = before;
    world.store.isRemote = clock.pace = null;
    Object.assign(clock, { scale: 1, paused: false });
  });
  player.seek(0);
  player.paused = false;
  takeOpening(engine, player);
}

async function prepare(engine: Observed): Promise<void> {
  if (!engine.plugins.includes('net')) await engine.use(net());
  if (engine.get(Net).side !== 'solo')
    throw new CycloramaError('already-joined', 'this engine is in a room, or has a replay already', {
      remedy: "Use an engine of its own, or `engine.remove('replay')`.",
    });
}

/** Shows a recording in an engine's world, beside any nodes of its own. It plays as the engine is stepped. */
export async function replay(engine: Observed, recording: Run | Uint8Array): Promise<Replay> {
  const run = recording instanceof Run ? recording : openRun(recording);
  await prepare(engine);
  await engine.use({ name: PLUGIN, needs: ['net'], setup: (context) => install(context, run) });
  if (!run.complete) engine.reporter.warn('run-cut', `In this replay ${cutWarning(run)}.`, 'replay');
  return engine.get(Replay);
}

/** For `engine.load`. Recorded nodes keep their ids and places, so the root that it returns is empty. */
export async function openRunFile(file: CompositeContext): Promise<Assembly> {
  const [engine, run] = [file.engine as Observed, openRun(await file.bytes(), file.name)];
  await prepare(engine);
  if (!run.complete) file.warn('run-cut', `${cutWarning(run)}.`);
  return {
    format: 'run',
    spawn({ name }) {
      let failure: { error: unknown } | undefined;
      const setup = (context: PluginContext<Observed>): void => {
        try {
          install(context, run);
        } catch (error) {
          failure = { error };
          throw error;
        }
      };
      // Its set-up waits for nothing, so its failure is known here.
      engine
        .use({ name: PLUGIN, needs: ['net'], setup })
        .catch((error) => (failure ? undefined : Promise.reject(error)));
      if (failure) throw failure.error;
      return engine.world.spawn({ name, tags: [UNSAVED] });
    },
  };
}
