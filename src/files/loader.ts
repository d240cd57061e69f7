import type { Asset } from '../core/asset.ts';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { invalid } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import { unknownKey } from '../core/schema.ts';
import { Texture, type TextureOptions } from '../scene/texture.ts';
import { builtInReaders } from './built-in.ts';
import { chooseReader, Readers } from './formats.ts';
import { IMAGE_FORMATS, imageType } from './images.ts';
import { Job } from './job.ts';
import { Model, ModelInstance } from './model.ts';
import { type Progress, Reading } from './reading.ts';
import { identityOf, type LoadInput, type Source, type SourceOptions, sourceOf } from './sources/source.ts';
import { type Placement, spawnModel } from './spawn.ts';
import { WorkerPool } from './worker/pool.ts';

interface FetchOptions {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface LoadOptions extends FetchOptions, SourceOptions {
  parent?: Node | null;
  /** What one unit of the file is. Metres unless given. */
  units?: Placement['units'];
  /** Which axis of the file points up. Y unless given. */
  up?: Placement['up'];
  /** False parses the file anew, even while an instance of it lives. */
  cache?: boolean;
  /** Lets the model's references reach any `http:` or `https:` address. */
  allowNetwork?: boolean;
  /** Radians. Where a file has no normals, edges flatter than this are smoothed. 40 degrees unless given. */
  creaseAngle?: number;
}

export type LoadTextureOptions = FetchOptions & Pick<TextureOptions, 'name' | 'wrapU' | 'wrapV' | 'filter' | 'mipmaps'>;

const LOAD_KEYS = 'signal onProgress parent name root files units up cache allowNetwork creaseAngle'.split(' ');

/** Opens files for one engine. */
export class Loader {
  readonly #engine: CoreEngine;
  readonly #pool = new WorkerPool();
  /** Models being read, and those that have an instance. */
  readonly #shared = new Map<string, { job: Job<Model>; model?: Model }>();
  readonly #keys = new WeakMap<Asset, string>();
  readonly #running = new Set<AbortController>();

  constructor(engine: CoreEngine) {
    this.#engine = engine;
    // First of all plugins, so that the readers of others can replace these.
    void engine.use({
      name: 'files',
      setup: (context) => {
        for (const reader of builtInReaders(this.#pool)) context.add(Readers, reader);
      },
    });
    engine.world.assets.onRelease((asset) => this.#forgetIfUnused(this.#keys.get(asset)));
  }

  async load(input: LoadInput, options: LoadOptions = {}): Promise<Node> {
    const { world, reporter } = this.#engine;
    // Before any wait, so that ids follow the order of the calls, not of their ends.
    const id = world.reserveId();
    checkOptions(options);
    const { parent, units = 'm', up = 'y', onProgress } = options;
    if (parent) world.checkOwn(parent, 'parent');
    const source = sourceOf(input, options);
    return this.#abortable(options.signal, async (signal) => {
      const key = cacheKey(await source.identity(), options);
      signal.throwIfAborted();
      let entry = key === undefined ? undefined : this.#shared.get(key);
      if (!entry || entry.job.failed)
        entry = { job: this.#read(source, options, (reading) => this.#parse(source, reading)) };
      if (key !== undefined) this.#shared.set(key, entry);
      try {
        return await entry.job.watch({ signal, onProgress }, (model) => {
          const name = source.fileName.replace(/(?<=.)\.[^.]*$/, '');
          const root = spawnModel(world, model, { id, name, parent, units, up });
          entry.model = model;
          if (key !== undefined) this.#keys.set(model, key);
          for (const { code, message } of model.warnings) reporter.warn(code, `${source.name}: ${message}`, 'files');
          return root;
        });
      } finally {
        this.#forgetIfUnused(key);
      }
    });
  }

  async loadTexture(input: LoadInput, { signal, onProgress, ...sampling }: LoadTextureOptions = {}): Promise<Texture> {
    const source = sourceOf(input, { name: sampling.name });
    return this.#abortable(signal, async (signal) => {
      await source.identity();
      const job = this.#read(source, {}, async (reading) => {
        const mimeType = imageType(await reading.head());
        if (mimeType)
          return new Texture({ ...sampling, name: source.fileName, mimeType, bytes: await reading.bytes() });
        const remedy = `Save it as ${IMAGE_FORMATS}.`;
        throw new CycloramaError('file-unsupported', 'not a known image', { file: source.name, remedy });
      });
      return job.watch({ signal, onProgress }, (texture) => texture);
    });
  }

  /** Rejects the loads that are under way, and ends the workers. */
  dispose(): void {
    const reason = new CycloramaError('disposed', 'the engine was disposed during a load', {
      remedy: 'Create a new one.',
    });
    for (const controller of this.#running) controller.abort(reason);
    this.#shared.clear();
    this.#pool.dispose();
  }

  async #abortable<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = () => controller.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.#running.add(controller);
    try {
      return await work(controller.signal);
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#running.delete(controller);
    }
  }

  #read<T>(source: Source, options: LoadOptions, use: (reading: Reading) => Promise<T>): Job<T> {
    const { allowNetwork, creaseAngle } = options;
    return new Job(async (signal, onProgress) => {
      const reading = new Reading(source, { signal, onProgress, allowNetwork, creaseAngle });
      try {
        return await use(reading);
      } finally {
        await reading.close();
      }
    });
  }

  async #parse(source: Source, reading: Reading): Promise<Model> {
    const reader = await chooseReader(this.#engine.extensions(Readers), source, reading);
    try {
      return new Model(source.name, await reader.read(reading));
    } catch (cause) {
      if (reading.signal.aborted || (cause instanceof CycloramaError && cause.file)) throw cause;
      const problem = `the ${reader.name} reader failed (${messageOf(cause)})`;
      throw new CycloramaError('reader-failed', problem, {
        file: source.name,
        cause,
        remedy: 'Check the file, and try again.',
      });
    }
  }

  #forgetIfUnused(key: string | undefined): void {
    if (key === undefined) return;
    const { job, model } = this.#shared.get(key) ?? {};
    if (!job?.watched && !(model && this.#engine.world.assets.has(model))) this.#shared.delete(key);
  }
}

function checkOptions(options: LoadOptions): void {
  for (const key in options) if (!LOAD_KEYS.includes(key)) throw unknownKey('load options', key, LOAD_KEYS);
  const { units, up, creaseAngle, files } = options;
  ModelInstance({ units, up });
  if (creaseAngle !== undefined && !(creaseAngle >= 0 && creaseAngle <= Math.PI)) {
    throw invalid('creaseAngle', 'radians from 0 to π', creaseAngle);
  }
  if (files !== undefined && !(files instanceof Map))
    throw invalid('files', 'a Map from relative paths to Blobs', files);
}

function cacheKey(identity: string | undefined, { cache, name, root, files, allowNetwork, creaseAngle }: LoadOptions) {
  if (identity === undefined || cache === false) return undefined;
  const sideFiles = files && [...files].map(([path, blob]) => [path, identityOf(blob)]);
  return JSON.stringify([identity, name, root, sideFiles, Boolean(allowNetwork), creaseAngle]);
}
