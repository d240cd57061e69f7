import type { ByteStream } from './stream.ts';

/** A file or folder that has been found, and can be opened any number of times. */
export interface Stored {
  /** Absolute within its place. A folder's ends with a slash. */
  path: string;
  /** What `engine.load` takes to reach it. Dropped files and bytes have none. */
  address?: string;
  /** Equal for two files with the same content; undefined where that cannot be told. */
  identity?: string;
  /** Changes when the content does, also from one run to the next. */
  stamp?: string;
  size?: number;
  open(signal: AbortSignal): Promise<ByteStream>;
  /** Where a part can be read without the rest. */
  range?(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
  /** Only a folder has it: the files in it and below it, hidden ones left out. */
  list?(signal: AbortSignal): Promise<Stored[]>;
  /** Ends the download that finding it began, if it is not to be opened now. */
  release?(): Promise<void>;
  /** For an archive's entry, whose references stay within the archive. */
  place?: Place;
}

/** What a model's references may reach: part of a disk or a web server, an archive, or a set of dropped files. */
export interface Place {
  /** The folders that references may reach, each with its final slash. */
  roots: string[];
  /** Tells apart places that have the same roots. */
  identity?: string;
  /** Set on a web server, whose own addresses then count as paths. */
  origin?: string;
  isArchive?: boolean;
  /** A further folder from which to guess where a side file is. */
  beside?: string;
  /** What to tell the user about a file that is not here. */
  remedy?: string;
  find(root: string, relative: string, signal: AbortSignal): Promise<Stored | 'outside' | undefined>;
}

/** A file or folder to be loaded. */
export interface Source extends Stored {
  /** As the user gave it, for messages. */
  name: string;
  /** The last step of its path. */
  fileName: string;
  place: Place;
}
