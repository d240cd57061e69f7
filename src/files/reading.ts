import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/plugin.ts';
import { Digest, digestOf } from './cache/digest.ts';
import { Faults } from './faults.ts';
import type { ReadContext, ReadOptions, SideFile } from './reader.ts';
import type { Source, Stored } from './sources/place.ts';
import { type Refusal, resolveReference } from './sources/references.ts';
import { type ByteStream, peek, readAll, unreadable } from './sources/stream.ts';
import { Turns } from './turns.ts';

/** In bytes. `total` grows as side files are found, and follows `loaded` for a download of unknown length. */
export type { Progress };

export interface ReadingOptions extends ReadOptions {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  allowNetwork?: boolean;
  /** Hashes all that is read, for the cache. */
  digests?: boolean;
}

/** A side file that a reader asked for, and what came of it. */
export interface Asked {
  reference: string;
  from: string | undefined;
  result: Stored | Refusal;
  digest?: string;
}

const HEAD_BYTES = 4096;
const PROGRESS_STEPS = 200;
const LFS_POINTER = 'version https://git-lfs';
/** Far below any system's limit of open files, and enough to keep a connection busy. */
const SIDE_FILES_AT_ONCE = 8;

/** One pass over a source and its side files: counts progress, honours abort and closes what it opened. */
export class Reading implements ReadContext {
  readonly name: string;
  readonly options: ReadOptions;
  readonly signal: AbortSignal;
  readonly asked: Asked[] = [];
  readonly #source: Source;
  readonly #settings: ReadingOptions;
  readonly #progress: Progress = { loaded: 0, total: 0 };
  readonly #turns = new Turns(SIDE_FILES_AT_ONCE);
  readonly #digest: Digest | undefined;
  #file: ByteStream | undefined;
  #opened: ReturnType<typeof peek> | undefined;
  #sideFiles = 0;
  #reported = -Infinity;

  constructor(source: Source, settings: ReadingOptions) {
    this.name = source.name;
    this.options = { creaseAngle: settings.creaseAngle };
    this.signal = settings.signal;
    this.#source = source;
    this.#settings = settings;
    this.#digest = settings.digests ? new Digest() : undefined;
  }

  /** Known once the file is open, but not for every download. */
  get size(): number | undefined {
    return this.#file?.size;
  }

  /** The file's first bytes, which stay valid until it is read. */
  async head(): Promise<Uint8Array> {
    return (await this.#open()).head;
  }

  async chunk(spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer> | undefined> {
    return (await this.#open()).stream.read(spare);
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return readAll((await this.#open()).stream, this.name);
  }

  /** Of the whole content. What is left of it is read now. */
  async digest(): Promise<string | undefined> {
    for (let chunk = await this.chunk(); chunk; ) chunk = await this.chunk(chunk.buffer);
    return this.#digest?.end();
  }

  /** Counts the rest of the content as read. */
  skip(): void {
    this.#progress.loaded = this.#progress.total;
    this.#report();
  }

  async close(): Promise<void> {
    await this.#opened?.catch(() => {});
    await this.#file?.close();
  }

  /** On first use: downloads that wait for a worker would hold the connections that others' side files need. */
  #open(): ReturnType<typeof peek> {
    this.#opened ??= (async () => {
      this.#file = await this.#guard(this.name, () => this.#source.open(this.signal));
      new Faults(this.name).limit('streamedFileBytes', this.#file.size ?? 0);
      const opened = await peek(this.#watch(this.#file, this.name, this.#digest), HEAD_BYTES);
      if (String.fromCharCode(...opened.head.subarray(0, LFS_POINTER.length)) !== LFS_POINTER) return opened;
      const details = { file: this.name, remedy: 'Run `git lfs pull`.' };
      throw new CycloramaError('file-malformed', 'this is a Git LFS pointer, not the file itself', details);
    })();
    return this.#opened;
  }

  async sideFile(reference: string, from?: string): Promise<SideFile> {
    const { result, bytes = new Uint8Array(0) } = await this.ask(reference, from);
    return 'code' in result ? { found: false, ...result } : { found: true, path: result.path, bytes };
  }

  /** Finds a side file, and reads it unless it `isKnown`. */
  async ask(
    reference: string,
    from?: string,
    isKnown?: (file: Stored) => boolean,
  ): Promise<Asked & { bytes?: Uint8Array }> {
    new Faults(this.name).limit('sideFiles', ++this.#sideFiles);
    const { signal, allowNetwork, digests } = this.#settings;
    const read = async (): Promise<{ result: Asked['result']; bytes?: Uint8Array }> => {
      signal.throwIfAborted();
      const result = await resolveReference(this.#source, reference, { signal, from, allowNetwork });
      if ('code' in result || isKnown?.(result)) return { result };
      const stream = await result.open(signal);
      return { result, bytes: await readAll(this.#watch(stream, reference), reference).finally(() => stream.close()) };
    };
    const { result, bytes } = await this.#turns.take(read).catch((error) => {
      signal.throwIfAborted();
      if (error instanceof CycloramaError && error.code === 'file-limit') throw error;
      const reason =
        error instanceof CycloramaError ? error.problem.replace(/^cannot be read \((.*)\)$/, '$1') : messageOf(error);
      const result = {
        code: 'side-file-unreadable',
        problem: `cannot be read (${reason})`,
        remedy: 'Check that it may be read.',
      };
      return { result, bytes: undefined };
    });
    const asked = { reference, from, result, digest: digests && bytes ? await digestOf(bytes) : undefined };
    this.asked.push(asked);
    return { ...asked, bytes };
  }

  #watch(stream: ByteStream, name: string, digest?: Digest): ByteStream {
    const progress = this.#progress;
    let promised = stream.size ?? 0;
    let loaded = 0;
    progress.total += promised;
    const read: ByteStream['read'] = async (spare) => {
      const chunk = await this.#guard(name, () => stream.read(spare));
      loaded += chunk?.length ?? 0;
      new Faults(name).limit('streamedFileBytes', loaded);
      if (chunk && digest) await digest.update(chunk);
      const size = chunk ? Math.max(promised, loaded) : loaded;
      if (chunk || size !== promised) {
        progress.loaded += chunk?.length ?? 0;
        progress.total += size - promised;
        promised = size;
        this.#report();
      }
      return chunk;
    };
    return { size: stream.size, read, close: () => stream.close() };
  }

  /** A fast download comes in many thousands of chunks, and listeners usually touch the page. */
  #report(): void {
    const { loaded, total } = this.#progress;
    if (loaded < total && loaded - this.#reported < total / PROGRESS_STEPS) return;
    this.#reported = loaded;
    this.#settings.onProgress({ loaded, total });
  }

  async #guard<T>(name: string, action: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      this.signal.throwIfAborted();
      throw error instanceof CycloramaError ? error : unreadable(name, error);
    }
  }
}
