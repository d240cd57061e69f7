import type { Progress } from './reading.ts';
import type { SourceOptions } from './sources/source.ts';

export interface BundleOptions extends SourceOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A file that is not a model, with the way to the files that it refers to. */
export interface Bundle {
  /** As the user named it, for messages. */
  readonly name: string;
  /** In bytes, if it is known before reading. */
  readonly size: number | undefined;
  /** Its first kilobytes. */
  head(): Promise<Uint8Array>;
  bytes(): Promise<Uint8Array>;
  /** Found and confined as a model's side files are. Rejects with `side-file-missing`, `-outside` or `-network`. */
  follow(reference: string): Promise<Bundle>;
  /** The files in it, if it is a folder or a zip of any name. */
  members(): Promise<Bundle[]>;
  readonly isFolder: boolean;
  /** Reported with the file's name, if the whole succeeds. */
  warn(code: string, message: string): void;
}
