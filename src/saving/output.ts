import type { Node } from '../core/node.ts';
import type { OriginFile } from '../files/origin.ts';
import type { Host, Warn } from './host.ts';

export interface SaveOptions {
  /** Saves only this node and those below it, posed as they are in the world. */
  node?: Node;
  /** For a world file or a zip: adds the clock, the random generator, the count of ids and plugins' states. */
  state?: boolean;
  /** For a world file or a zip: the camera that it starts from. The one that was chosen, unless given. */
  camera?: Node;
  /** For a world file: a folder, besides its own, that its references may reach. Open it with the same `root`. */
  root?: string | URL;
  /** For a world file: which files are copied beside it. By default, those that it could not reach. */
  copy?: 'outside' | 'all' | 'none';
  signal?: AbortSignal;
  /** How much is done, from 0 to 1. */
  onProgress?(share: number): void;
  /** @internal Where a file is, if its address does not tell. The name to save as is then such a place too. */
  locate?(file: OriginFile): string | undefined;
  /** @internal Files are copied into one folder only with those of the same batch. */
  batchOf?(origin: OriginFile): unknown;
  /** @internal Is given the paths that are about to be written, and may throw. */
  approve?(paths: readonly string[]): Promise<void>;
}

/** One call of `save` or `encode`. */
export interface Job {
  readonly engine: Host;
  /** The main file: an absolute path or a URL. */
  readonly target: string;
  readonly options: SaveOptions;
  readonly warn: Warn;
}

export interface OutputFile {
  /** Relative to the main file's folder, with `/`. */
  readonly name: string;
  /** In bytes, or a guess at that, for showing progress. */
  readonly size?: number;
  /** Whether its name is made from its content, so that writing it changes no file. */
  readonly isCopy?: boolean;
  /** A chunk is not changed once it has been given. */
  chunks(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** It takes all that it needs from the world before its first wait. The main file comes last. */
export type Writer = (job: Job) => Promise<OutputFile[]>;
