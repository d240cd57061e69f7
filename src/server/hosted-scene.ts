import type { SceneFlags } from '../cli/flags.ts';
import { buildWorld, inScript } from '../cli/headless.ts';
import { compileForNode, type NodeScript } from '../cli/node-script.ts';
import type { Scene } from '../cli/scenes.ts';
import { hostLiveScripts } from '../cli/script-watch.ts';
import type { Report } from '../core/reporter.ts';
import type { DeviceSource } from '../devices/source.ts';
import { createEngine, type Engine } from '../index.ts';
import { net } from '../net/plugin.ts';
import { missingPlugins } from '../optional.ts';
import { cutWarning, takeOpening } from '../replay/replay.ts';
import { openRun, type Run } from '../replay/run.ts';
import { RUN_EXTENSION } from '../replay/service.ts';
import { isArranged, playFirstClips } from '../viewer/stage/clips.ts';
import { addLab } from '../viewer/stage/lab.ts';
import { addMissingPlugins } from '../viewer/stage/plugins.ts';
import { checkScript, holdStill } from '../viewer/stage/script.ts';
import { show } from './debrief.ts';
import { ROOM_PREFIX, Room, type RoomOptions } from './room.ts';
import { offerSaving } from './room-saver.ts';

interface Opening extends Omit<RoomOptions, 'engine'> {
  /** The lab's devices. */
  source?: DeviceSource | null;
  onReport(report: Report, thrown?: unknown): void;
}

/** Adds each optional plugin once the world has components for it. */
export function supplyPlugins(engine: Engine): void {
  let isReady = true;
  const look = async (): Promise<void> => {
    if (!isReady || missingPlugins(engine).length === 0) return;
    isReady = false;
    await addMissingPlugins(engine);
    isReady = true;
  };
  engine.on('late', look, { source: 'server' });
}

/** A scene that rooms are built from. */
export class HostedScene {
  /** Whether a script or a world file has built it. It is known once a room is open. */
  authored = false;
  readonly #scene: Scene;
  readonly #flags: SceneFlags;
  readonly #script: NodeScript | undefined;
  #run: Run | undefined;

  private constructor(scene: Scene, flags: SceneFlags, script: NodeScript | undefined) {
    this.#scene = scene;
    this.#flags = flags;
    this.#script = script;
  }

  static async compile(scene: Scene, flags: SceneFlags): Promise<HostedScene> {
    return new HostedScene(scene, flags, scene.kind === 'script' ? await compileForNode(scene.path) : undefined);
  }

  /** `file: line N` for an error that came through the script. */
  placeOf(error: unknown): string | undefined {
    return this.#script?.placeOf(error);
  }

  /** Its engine is never stepped, so it needs no plugin that simulates. */
  async #openReplay(onReport: Opening['onReport'], options: Omit<RoomOptions, 'engine'>): Promise<Room> {
    const { path } = this.#scene;
    const engine = await createEngine({ idPrefix: ROOM_PREFIX, plugins: [net()] });
    try {
      engine.reporter.listen(onReport);
      this.#run ??= openRun(await engine.readFile(path), path);
      if (!this.#run.complete) engine.reporter.warn('run-cut', `${path}: ${cutWarning(this.#run)}.`, 'replay');
      const showing = show(engine, this.#run);
      showing.player.seek(0);
      takeOpening(engine, showing.player);
      this.authored = this.#run.head.lit;
      return await Room.open({ ...options, engine, showing });
    } catch (error) {
      engine.dispose();
      throw error;
    }
  }

  /** Each room runs its own copy of the script's modules, so that their variables are not shared. */
  async open({ onReport, source, ...options }: Opening): Promise<Room> {
    const [scene, script] = [this.#scene, this.#script];
    if (scene.kind === 'model' && scene.path.toLowerCase().endsWith(RUN_EXTENSION))
      return this.#openReplay(onReport, options);
    let engine: Engine | undefined;
    const build = async (): Promise<Engine> => {
      const module = script && checkScript(await script.import(), scene.path);
      const own = module?.plugins ?? [];
      const plugins = own.some((plugin) => plugin?.name === 'net') ? own : [net(), ...own];
      engine = await createEngine({ idPrefix: ROOM_PREFIX, plugins });
      holdStill(engine);
      engine.reporter.listen(onReport);
      await hostLiveScripts(engine, this.#flags, script ? [script] : []);
      if (source) await addLab(engine, source);
      this.authored = isArranged([await buildWorld(engine, scene, this.#flags, { module })]);
      if (!this.authored) playFirstClips(engine.world);
      await addMissingPlugins(engine);
      supplyPlugins(engine);
      offerSaving(engine, scene, options.name);
      return engine;
    };
    try {
      const built = await build().catch((error) =>
        Promise.reject(script ? inScript(error, script, scene.path) : error),
      );
      return await Room.open({ ...options, engine: built, lit: this.authored });
    } catch (error) {
      engine?.dispose();
      throw error;
    }
  }
}
