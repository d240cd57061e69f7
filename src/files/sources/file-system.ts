import { CycloramaError } from '../../core/errors.ts';
import { NEVER_ABORTED, untilAborted } from '../abort.ts';
import { Faults } from '../faults.ts';
import { type Progress, Reading } from '../reading.ts';
import { inMemory } from './listed.ts';
import { type Mount, Mounts } from './mounts.ts';
import { asFolder, baseName, decodePercents, normalize, withSlashes } from './paths.ts';
import type { Place, Source, Stored } from './place.ts';
import { isOnDisk, type LoadInput, named, type SourceOptions, sourceOf } from './source.ts';
import { unreadable } from './stream.ts';

/** A path that goes into an archive: the archive's own, and the rest. */
const THROUGH_ARCHIVE = /^([^?#]*?\.zip)[\\/]([^?#]*)/i;
const THROUGH_ARCHIVE_ON_DISK = /^(.*?\.zip)[\\/](.*)/is;

const missing = (file: string) =>
  new CycloramaError('file-missing', 'no such file', { file, remedy: 'Check the path.' });

/** Disks, servers, dropped files, archives and mounts as one tree, for the length of one load. */
export class FileSystem {
  readonly #mounts: Mounts;
  readonly #signal: AbortSignal;
  readonly #watch: () => (progress: Progress) => void;
  readonly #places = new WeakMap<Place, Place>();
  readonly #archives = new Map<string | Stored['open'], Promise<Stored>>();
  readonly #mounted: Place = { roots: [], find: async () => undefined };
  #expanded = 0;

  /** `watch` gives a listener for the download of one archive. */
  constructor(mounts: Mounts, signal: AbortSignal, watch = () => (_: Progress) => {}) {
    this.#mounts = mounts;
    this.#signal = signal;
    this.#watch = watch;
  }

  /** What the user named. */
  async source(input: LoadInput, options: SourceOptions = {}): Promise<Source> {
    const path = typeof input === 'string' ? normalize(withSlashes(input)) + (input.endsWith('/') ? '/' : '') : '';
    const [mount] = this.#mounts.over(path);
    if (!mount) return this.#unmounted(input, options);
    const file = await this.#extended(this.#mounted).find(mount.path, path.slice(mount.path.length), this.#signal);
    if (!file || file === 'outside') throw missing(options.name ?? String(input));
    await file.release?.();
    return this.named(file, options.name ?? String(input), this.#mounted);
  }

  /** A file as a source, whose references also lead into archives and mounts. */
  named(file: Stored, name: string, place: Place, fileName = name): Source {
    const source = named(file, name, place, fileName);
    return { ...source, place: this.#extended(source.place) };
  }

  /** A zip file as a folder. */
  archive(file: Stored, name: string, signal = this.#signal): Promise<Stored> {
    const key = file.identity ? `${file.identity} ${file.path}` : file.open;
    const folder = this.#archives.get(key) ?? this.#unzip(file, name, signal);
    this.#archives.set(key, folder);
    return folder;
  }

  async #unmounted(input: LoadInput, options: SourceOptions): Promise<Source> {
    const source = (await this.#inArchive(input, options)) ?? (await sourceOf(input, options, this.#signal));
    return this.named(source, source.name, source.place, source.fileName);
  }

  async #inArchive(input: LoadInput, options: SourceOptions): Promise<Source | undefined> {
    if (typeof input !== 'string' && !(input instanceof URL)) return undefined;
    const text = String(input);
    const isPlain = isOnDisk(input) && !/^file:/i.test(text);
    const [, outer, inner] = (isPlain ? THROUGH_ARCHIVE_ON_DISK : THROUGH_ARCHIVE).exec(text) ?? [];
    if (outer === undefined) return undefined;
    const name = options.name ?? `${outer}/${isPlain ? inner : decodePercents(inner)}`;
    // A folder may have such a name too.
    const archive = await sourceOf(outer, {}, this.#signal);
    const folder = archive.list ? undefined : await this.archive(archive, archive.name).catch(unlessMissing);
    if (!folder) return undefined;
    const file = await this.#below(
      folder,
      normalize(withSlashes(isPlain ? inner : decodePercents(inner))),
      this.#signal,
    );
    if (!file || file === 'outside') throw missing(name);
    return named(file, name, folder.place as Place);
  }

  async #unzip(file: Stored, name: string, signal: AbortSignal): Promise<Stored> {
    const { range, size } = file.range ? file : inMemory(await this.#download(file, name, signal), file.path);
    const { openZip } = await import('../zip/archive.ts');
    const spend = (bytes: number): void => {
      this.#expanded += bytes;
      new Faults(name).limit('archiveBytes', this.#expanded);
    };
    return openZip({ ...file, range, size } as Required<Stored>, name, spend).catch((error) => {
      throw error instanceof CycloramaError ? error : unreadable(name, error);
    });
  }

  async #download(file: Stored, name: string, signal: AbortSignal): Promise<Uint8Array> {
    const reading = new Reading(named(file, name, this.#mounted), { signal, onProgress: this.#watch() });
    return reading.bytes().finally(() => reading.close());
  }

  #below(folder: Stored, relative: string, signal: AbortSignal): ReturnType<Place['find']> {
    return this.#throughArchives(folder.place as Place, folder.path, relative, signal);
  }

  async #throughArchives(place: Place, root: string, relative: string, signal: AbortSignal): ReturnType<Place['find']> {
    const [, outer, inner] = THROUGH_ARCHIVE_ON_DISK.exec(relative) ?? [];
    const archive = outer === undefined ? undefined : await place.find(root, outer, signal);
    if (!archive || archive === 'outside' || archive.list) return place.find(root, relative, signal);
    const folder = await this.archive(archive, outer, signal).finally(() => archive.release?.());
    return this.#below(folder, inner, signal);
  }

  #extended(base: Place): Place {
    const known = this.#places.get(base);
    if (known) return known;
    const mounts = this.#mounts.all;
    const withMounts: Place = {
      ...base,
      roots: [...mounts.map(({ path }) => path), ...base.roots],
      identity: mounts.length > 0 ? `${base.identity} ${this.#mounts.version}` : base.identity,
      find: (root, relative, signal) =>
        this.#mounts.over(root + relative).length > 0
          ? this.#inMounts(root + relative, signal)
          : base.find(root, relative, signal),
    };
    const place: Place = {
      ...withMounts,
      find: (root, relative, signal) => this.#throughArchives(withMounts, root, relative, signal),
    };
    this.#places.set(base, place).set(place, place);
    return place;
  }

  /** A file comes from the latest mount that has it, and a folder holds what all of them have there. */
  async #inMounts(path: string, signal: AbortSignal): ReturnType<Place['find']> {
    const folders: Stored[] = [];
    for (const mount of this.#mounts.over(path)) {
      const top = await untilAborted(signal, this.#folderOf(mount));
      const relative = path.slice(mount.path.length);
      const file = relative === '' ? top : await top.place.find(top.path, relative, signal);
      if (!file || file === 'outside') continue;
      const moved = (each: Stored): Stored => {
        const at = mount.path + each.path.slice(top.path.length);
        const list = each.list && (async (signal: AbortSignal) => (await each.list?.(signal))?.map(moved) ?? []);
        return { ...each, path: at, address: at, list, place: this.#mounted };
      };
      if (!file.list && folders.length === 0) return moved(file);
      await file.release?.();
      if (file.list) folders.push(moved(file));
    }
    const list = async (signal: AbortSignal): Promise<Stored[]> => {
      const lists = await Promise.all(folders.toReversed().map((folder) => folder.list?.(signal) ?? []));
      return [...new Map(lists.flat().map((file) => [file.path, file])).values()];
    };
    return folders[0] && { ...folders[0], list };
  }

  /** Opened apart from this load, since later ones share it. */
  #folderOf(mount: Mount): Promise<Source> {
    const open = async (): Promise<Source> => {
      const { input } = mount;
      const files = new FileSystem(new Mounts(), NEVER_ABORTED);
      const isAddress = (typeof input === 'string' || input instanceof URL) && !isOnDisk(input);
      const isWebFolder = isAddress && !/^(data|blob):|\.zip([?#]|$)/i.test(String(input));
      const source = await files.source(isWebFolder ? asFolder(String(input)) : input);
      if (source.list) return source;
      return files.named(await files.archive(source, source.name), baseName(source.name), source.place);
    };
    mount.folder ??= open().catch((error) => {
      mount.folder = undefined;
      throw error;
    });
    return mount.folder;
  }
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof CycloramaError && error.code === 'file-missing') return undefined;
  throw error;
}
