import { Sound, type SoundOptions } from '../audio/sound.ts';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { Components } from '../core/plugin.ts';
import { Texture } from '../scene/texture.ts';
import { untilAborted } from './abort.ts';
import type { Bundle } from './bundle.ts';
import type { Cache } from './cache/store.ts';
import type { Assembly, CompositeContext, Opened, Sampling } from './composite.ts';
import { Faults, quote } from './faults.ts';
import { chooseFormat, formatsOf } from './formats.ts';
import { encodedImage } from './images.ts';
import { Job } from './job.ts';
import type { Model } from './model.ts';
import type { ModelWarning } from './model-data.ts';
import { Origin, withOrigin } from './origin.ts';
import { readModel } from './parse.ts';
import type { Reader, ReadOptions } from './reader.ts';
import { type Progress, Reading } from './reading.ts';
import type { SharedModels } from './shared-models.ts';
import { FileSystem } from './sources/file-system.ts';
import type { Mounts } from './sources/mounts.ts';
import { asFolder, folderOf, normalize, withSlashes } from './sources/paths.ts';
import type { Source, Stored } from './sources/place.ts';
import { resolveReference } from './sources/references.ts';
import { spawnModel } from './spawn.ts';
import { Turns } from './turns.ts';

export interface LoadSettings extends ReadOptions {
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
  cache?: boolean;
  allowNetwork?: boolean;
}

/** What the loads of one engine have in common. */
export interface Common {
  engine: CoreEngine;
  shared: SharedModels;
  mounts: Mounts;
  cache: Cache | undefined;
}

/** Enough to keep every worker busy, and few enough that their files and connections do not run out. */
const FILES_AT_ONCE = 8;

/** One call of `load`, `loadTexture` or `loadSound`, with every file that it leads to. */
export class Load {
  /** To be reported if the load succeeds. */
  readonly warnings: ModelWarning[] = [];
  readonly files: FileSystem;
  readonly #engine: CoreEngine;
  readonly #cache: Cache | undefined;
  readonly #shared: SharedModels;
  readonly #settings: LoadSettings;
  readonly #turns = new Turns(FILES_AT_ONCE);
  readonly #progress: Progress = { loaded: 0, total: 0 };
  /** Files whose size is in the total already, since their folder gave it. */
  readonly #expected = new WeakSet<Source>();
  readonly #models = new Map<string | Source, Promise<Model>>();
  readonly #releases: (() => void)[] = [];
  #opened = 0;
  #spawned = 0;

  constructor({ engine, shared, mounts, cache }: Common, settings: LoadSettings) {
    this.files = new FileSystem(mounts, settings.signal, () => this.#share());
    this.#cache = settings.cache === false ? undefined : cache;
    this.#engine = engine;
    this.#shared = shared;
    this.#settings = settings;
  }

  /** `within` are the files that led to this one. */
  async open(source: Source, options: ReadOptions, within: Source[] = []): Promise<Opened> {
    const faults = new Faults((within[0] ?? source).name);
    checkNesting(source, within);
    faults.limit('placements', ++this.#opened);
    const opened = await this.#opening(source, options, within);
    return {
      ...opened,
      spawn: (placement) => {
        faults.limit('placements', ++this.#spawned);
        return opened.spawn(placement);
      },
    };
  }

  bytes(source: Source): Promise<Uint8Array> {
    return this.#reading(source, (reading) => reading.bytes());
  }

  bundle(source: Source): Bundle {
    return {
      name: source.name,
      size: source.size,
      isFolder: Boolean(source.list),
      head: () => this.#reading(source, (reading) => reading.head(), false),
      bytes: () => this.bytes(source),
      follow: async (reference) => this.bundle(await this.#follow(source, reference, false)),
      members: async () => {
        const folder = source.list ? source : await this.files.archive(source, source.name);
        const files = (await folder.list?.(this.#settings.signal)) ?? [];
        const nameOf = ({ path }: Stored): string => asFolder(source.name) + path.slice(asFolder(folder.path).length);
        return files.map((file) => this.bundle(this.files.named(file, nameOf(file), folder.place ?? source.place)));
      },
      warn: (code, message) => this.warnings.push({ code, message: `${source.name}: ${message}` }),
    };
  }

  texture(source: Source, sampling: Sampling = {}): Promise<Texture> {
    return this.#reading(source, async (reading) => {
      const image = encodedImage(source.fileName, await reading.bytes(), source.name);
      return withOrigin(new Texture({ ...sampling, ...image }), new Origin(source));
    });
  }

  async sound(source: Source, options: SoundOptions = {}): Promise<Sound> {
    const sound = new Sound({ ...options, name: source.fileName, bytes: await this.bytes(source) });
    // Now, so that its end comes at the same frame wherever and whenever it is first played.
    const { BAD_SOUND, measure } = await import('../audio/durations.ts');
    const message = await measure(sound);
    if (message) this.warnings.push({ code: BAD_SOUND, message });
    return withOrigin(sound, new Origin(source));
  }

  /** Lets go of the models that it has asked for. */
  end(): void {
    for (const release of this.#releases.splice(0)) release();
  }

  #formatOf(source: Source) {
    return chooseFormat(formatsOf(this.#engine), source, () =>
      this.#reading(source, (reading) => reading.head(), false),
    );
  }

  async #opening(source: Source, options: ReadOptions, within: Source[]): Promise<Opened> {
    if (source.list) return this.#folder(source, source, options, within);
    const format = await this.#formatOf(source);
    if ('open' in format) return this.#composite(source, options, within, (context) => format.open(context));
    if (!('read' in format)) {
      const folder = await this.#turns.take(() => this.files.archive(source, source.name));
      // Its entries are counted in its place.
      if (this.#expected.delete(source)) this.#progress.total -= source.size ?? 0;
      return this.#folder(source, this.files.named(folder, source.name, source.place), options, within);
    }
    const model = await this.#model(source, format, options);
    const origin = model.origin as Origin;
    const uses = origin.sideFiles.map(({ file }) => file.path);
    return {
      format: model.format,
      origin,
      model,
      uses,
      spawn: (placement) => spawnModel(this.#engine.world, model, placement),
    };
  }

  /** `source` is the folder itself, or the archive that it is the inside of. */
  async #folder(source: Source, folder: Source, options: ReadOptions, within: Source[]): Promise<Opened> {
    const { openFolder } = await import('./folder.ts');
    const assembly = await openFolder(folder, source === folder ? 'folder' : 'zip', {
      world: this.#engine.world,
      formats: formatsOf(this.#engine),
      signal: this.#settings.signal,
      within: within.map(({ path }) => path),
      open: (file, name) => {
        const member = this.files.named(file, name, folder.place, file.path);
        this.#expected.add(member);
        this.#progress.total += member.size ?? 0;
        return this.open(member, options, [...within, source]);
      },
      warn: (code, message) => this.warnings.push({ code, message }),
    });
    // A world that stands for the whole folder keeps its own origin.
    return { origin: new Origin(source), uses: [], ...assembly };
  }

  async #composite(
    source: Source,
    inherited: ReadOptions,
    within: Source[],
    open: (context: CompositeContext) => Promise<Assembly>,
  ): Promise<Opened> {
    const { signal } = this.#settings;
    const origin = new Origin(source);
    const uses: string[] = [];
    const follow = async (reference: string, folders = false): Promise<Source> => {
      const file = await this.#follow(source, reference, folders);
      uses.push(file.path);
      return file;
    };
    const opening = open({
      engine: this.#engine,
      name: source.name,
      origin,
      signal,
      bytes: () => this.bytes(source),
      read: async (reference) => {
        const file = await follow(reference);
        return { bytes: await this.bytes(file), origin: new Origin(file) };
      },
      model: async (reference, options = inherited) => {
        const file = await follow(reference);
        const format = await this.#formatOf(file);
        if ('read' in format) return this.#model(file, format, options);
        const remedy = 'Name one of the models in it.';
        throw new CycloramaError('file-unsupported', 'this is not a single model', { file: file.name, remedy });
      },
      texture: async (reference, sampling) => this.texture(await follow(reference), sampling),
      sound: async (reference) => this.sound(await follow(reference)),
      open: async (reference, options = inherited) =>
        this.open(await follow(reference, true), options, [...within, source]),
      warn: (code, message) => this.warnings.push({ code, message: `${source.name}: ${message}` }),
    });
    const assembly = await untilAborted(signal, opening);
    return { format: assembly.format, origin, uses, spawn: (placement) => assembly.spawn(placement) };
  }

  #follow(source: Source, reference: string, folders: boolean): Promise<Source> {
    const { signal, allowNetwork } = this.#settings;
    return this.#turns.take(async () => {
      signal.throwIfAborted();
      const result = await resolveReference(source, reference, { signal, allowNetwork, folders });
      if ('code' in result) {
        const details = { file: source.name, remedy: result.remedy };
        throw new CycloramaError(result.code, `${quote(reference)} ${result.problem}`, details);
      }
      await result.release?.();
      const near = result.path.startsWith(folderOf(source.path));
      const shown = folderOf(withSlashes(source.name)) + result.path.slice(folderOf(source.path).length);
      return this.files.named(result, near ? shown : normalize(withSlashes(reference)), source.place, result.path);
    });
  }

  #model(source: Source, reader: Reader, { creaseAngle }: ReadOptions): Promise<Model> {
    const { signal, cache, allowNetwork } = this.#settings;
    const { identity, fileName, place } = source;
    const reach = [[...new Set(place.roots)], place.identity, Boolean(allowNetwork)];
    const key = identity && JSON.stringify([identity, fileName, reach, creaseAngle]);
    const start = () =>
      new Job((signal, onProgress) =>
        readModel(
          source,
          reader,
          { signal, onProgress, allowNetwork, creaseAngle, componentTypes: this.#engine.extensions(Components) },
          this.#cache,
        ),
      );
    const read = async (): Promise<Model> => {
      signal.throwIfAborted();
      const held = key && cache !== false ? this.#shared.hold(key, start) : undefined;
      if (held) this.#releases.push(held.release);
      return (held?.job ?? start()).watch({ signal, onProgress: this.#share(source) }, (model) => {
        held?.keep(model);
        for (const { code, message } of model.warnings)
          this.warnings.push({ code, message: `${source.name}: ${message}` });
        return model;
      });
    };
    const model = this.#models.get(key ?? source) ?? this.#turns.take(read);
    this.#models.set(key ?? source, model);
    return model;
  }

  #reading<T>(source: Source, use: (reading: Reading) => Promise<T>, counts = true): Promise<T> {
    const { signal } = this.#settings;
    const onProgress = counts ? this.#share(source) : () => {};
    return this.#turns.take(async () => {
      const job = new Job(async (signal, onProgress) => {
        const reading = new Reading(source, { signal, onProgress });
        return use(reading).finally(() => reading.close());
      });
      return job.watch({ signal, onProgress }, (result) => result);
    });
  }

  /** A listener for one file, whose progress is added to the others'. */
  #share(source?: Source): (progress: Progress) => void {
    let last: Progress = { loaded: 0, total: source && this.#expected.delete(source) ? (source.size ?? 0) : 0 };
    return (progress) => {
      this.#progress.loaded += progress.loaded - last.loaded;
      this.#progress.total += progress.total - last.total;
      last = progress;
      this.#settings.onProgress?.({ ...this.#progress });
    };
  }
}

function checkNesting(source: Source, within: Source[]): void {
  const start = within.findIndex(({ path, place }) => path === source.path && place === source.place);
  if (start >= 0) {
    const problem = `it includes itself (${[...within.slice(start), source].map(({ fileName }) => fileName).join(' → ')})`;
    throw new CycloramaError('file-cycle', problem, { file: within[start].name, remedy: 'Remove one of these links.' });
  }
  new Faults(source.name).limit('fileDepth', within.length);
}
