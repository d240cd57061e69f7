import type { ModelData } from './model-data.ts';

export interface ReadOptions {
  /** Radians. */
  creaseAngle?: number;
}

/** A file that a model refers to, or why it is not to be had: a phrase that follows its name, and a sentence. */
export type SideFile =
  { found: true; path: string; bytes: Uint8Array } | { found: false; code: string; problem: string; remedy: string };

/** One file being read. Take its content once, by `chunk` or by `bytes`; both report progress and honour abort. */
export interface ReadContext {
  /** As the user named it, for messages. */
  readonly name: string;
  readonly options: ReadOptions;
  readonly signal: AbortSignal;
  /** The next part of the content, or undefined at its end. Hand back an earlier chunk's buffer to have it used again. */
  chunk(spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** The whole content, which the reader may keep. */
  bytes(): Promise<Uint8Array>;
  /** Finds a reference as a file spells it. `from` is the `path` of the side file that holds it, if the model does not. */
  sideFile(reference: string, from?: string): Promise<SideFile>;
}

/** Reads one format. */
export interface Reader {
  name: string;
  /** In lower case, with the dot. */
  extensions: readonly string[];
  /** Those of its extensions that are usually a model's textures. Among a folder's or an archive's models they are not opened. */
  alsoTextures?: readonly string[];
  /** Claims a file whose name tells nothing, from its first kilobytes. */
  recognizes?(head: Uint8Array): boolean;
  /** Lets its results be cached. Change it whenever they would change. */
  version?: string;
  read(context: ReadContext): Promise<ModelData>;
}
