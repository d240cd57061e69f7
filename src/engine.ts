import { animation } from './animation/plugin.ts';
import type { Sound } from './audio/sound.ts';
import { CoreEngine, type CoreOptions } from './core/engine.ts';
import type { Node } from './core/node.ts';
import { Components, type PluginContext as PluginContextOf, type Plugin as PluginOf } from './core/plugin.ts';
import { unknownKey } from './core/schema.ts';
import type { Bundle, BundleOptions } from './files/bundle.ts';
import { type Cache, cacheFor } from './files/cache/store.ts';
import {
  type CacheOptions,
  type FetchOptions,
  Loader,
  type LoadInput,
  type LoadOptions,
  ModelInstance,
} from './files/index.ts';
import { optionalComponents } from './optional.ts';
import { Pointable } from './picking/pointable.ts';
import { portals } from './portals/plugin.ts';
import { runFiles } from './replay/service.ts';
import { worldFiles } from './saving/plugin.ts';
import { SCENE_COMPONENTS } from './scene/components.ts';
import { Observer } from './scene/observer.ts';
import type { Texture } from './scene/texture.ts';

export type Plugin = PluginOf<Engine>;
export type PluginContext = PluginContextOf<Engine>;

export interface EngineOptions extends CoreOptions {
  /** In any order. With no `renderer()` among them the engine is headless. */
  plugins?: readonly Plugin[];
  /** Where parsed models are kept from run to run, and how many bytes of them. False keeps none. */
  cache?: CacheOptions | boolean;
}

/** A running world with its observer and its files. Make one with `createEngine`. */
export class Engine extends CoreEngine {
  readonly observer: Observer = new Observer(this.world);
  /** @internal Keeps what a script works out at each start, such as a bake. A command may turn it off or replace it. */
  scriptCache: Cache | undefined;
  readonly #loader: Loader;

  constructor({ cache, ...options }: Omit<EngineOptions, 'plugins'> = {}) {
    super(options);
    this.#loader = new Loader(this, cache);
    this.scriptCache = cacheFor(cache);
  }

  /** Opens a model, a world, a folder or a zip, and returns its root node. If it fails or is aborted, the world is as it was. */
  async load(input: LoadInput, options?: LoadOptions): Promise<Node> {
    this.checkLive();
    return this.track(this.#loader.load(input, options));
  }

  /** Opens an image, for a material or the environment. */
  async loadTexture(input: LoadInput, options?: Parameters<Loader['loadTexture']>[1]): Promise<Texture> {
    this.checkLive();
    return this.track(this.#loader.loadTexture(input, options));
  }

  /** Opens a sound file. One that cannot be decoded is a warning, and is silent. */
  async loadSound(input: LoadInput, options?: Parameters<Loader['loadSound']>[1]): Promise<Sound> {
    this.checkLive();
    return this.track(this.#loader.loadSound(input, options));
  }

  /** The content of any file that `load` could reach: on disk, on a server, in an archive or under a mount. */
  async readFile(input: LoadInput, options?: FetchOptions): Promise<Uint8Array> {
    this.checkLive();
    return this.track(this.#loader.readFile(input, options));
  }

  /** For a reader of files that are not models: `use` gets the file, and the way to those that it refers to. */
  async readBundle<T>(input: LoadInput, options: BundleOptions, use: (bundle: Bundle) => Promise<T>): Promise<T> {
    this.checkLive();
    return this.track(this.#loader.readBundle(input, options, use));
  }

  /**
   * Gives a folder, a zip or a `Map` of files a path, such as `/assets`, for loads and references to use. Later mounts
   * lie over earlier ones. Nothing is read until it is needed. Returns a function that removes the mount.
   */
  mount(path: string, input: LoadInput): () => void {
    return this.#loader.mounts.add(path, input);
  }

  /** The paths that have been mounted, each with its final slash. */
  get mounts(): string[] {
    return this.#loader.mounts.all.map(({ path }) => path);
  }

  override dispose(): void {
    this.#loader.dispose();
    super.dispose();
  }
}

export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}

const scene = definePlugin({
  name: 'scene',
  setup(context) {
    for (const type of [...SCENE_COMPONENTS, ModelInstance, Pointable]) context.add(Components, type);
  },
});

const OPTION_KEYS = ['plugins', 'seed', 'idPrefix', 'cache'];

export async function createEngine({ plugins = [], ...options }: EngineOptions = {}): Promise<Engine> {
  for (const key in options) if (!OPTION_KEYS.includes(key)) throw unknownKey('engine options', key, OPTION_KEYS);
  const engine = new Engine(options);
  try {
    await engine.use(scene, animation, portals, worldFiles, runFiles, optionalComponents, ...plugins);
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return engine;
}
