import { asFolder, fold, isHidden, normalize, withSlashes } from './paths.ts';
import type { Place, Stored } from './place.ts';
import { isAFolder, streamBlob, streamBytes } from './stream.ts';

/** Files by their relative paths, as a drop or a folder picker gives them. */
export type FileMap = ReadonlyMap<string, Blob | Uint8Array>;

/** A folder whose files are all known: an archive, or what was dropped. */
export class Listing {
  readonly #top: Stored;
  readonly #files: readonly Stored[];
  readonly #exact = new Map<string, Stored>();
  readonly #folded = new Map<string, Stored>();

  constructor(top: Pick<Stored, 'path' | 'address' | 'place'>, files: Stored[]) {
    this.#files = files;
    this.#top = this.#folder(top);
    const add = (path: string, file: Stored) => {
      this.#exact.set(path, file);
      if (!this.#folded.has(fold(path))) this.#folded.set(fold(path), file);
    };
    for (const file of files) add(file.path, file);
    for (const file of files) {
      for (let end = file.path.lastIndexOf('/'); end >= top.path.length; end = file.path.lastIndexOf('/', end - 1)) {
        const path = file.path.slice(0, end);
        if (this.#exact.has(path)) break;
        const address = top.address && top.address + asFolder(path).slice(top.path.length);
        add(path, this.#folder({ ...top, path: asFolder(path), address }));
      }
    }
  }

  find(path: string): Stored | undefined {
    if (asFolder(path) === this.#top.path) return this.#top;
    const bare = path.replace(/\/$/, '');
    return this.#exact.get(bare) ?? this.#folded.get(fold(bare));
  }

  #folder(folder: Pick<Stored, 'path' | 'address' | 'place'>): Stored {
    const holds = ({ path }: Stored) =>
      path.startsWith(folder.path) && !path.slice(folder.path.length).split('/').some(isHidden);
    return {
      ...folder,
      open: () => Promise.reject(isAFolder(folder.path)),
      list: async () => this.#files.filter(holds),
    };
  }
}

const blobNumbers = new WeakMap<object, number>();
let blobsSeen = 0;

export function identityOf(blob: object): string {
  if (!blobNumbers.has(blob)) blobNumbers.set(blob, blobsSeen++);
  return `blob-${blobNumbers.get(blob)}`;
}

export function inMemory(content: Blob | Uint8Array, path: string): Stored {
  if (content instanceof Blob) {
    return {
      path,
      // Bytes can change between loads; a Blob cannot.
      identity: identityOf(content),
      size: content.size,
      open: async () => streamBlob(content),
      range: async (start, end) => new Uint8Array(await content.slice(start, end).arrayBuffer()),
    };
  }
  return {
    path,
    size: content.length,
    open: async () => streamBytes(content),
    range: async (start, end) => new Uint8Array(content.subarray(start, end)),
  };
}

export function droppedPath(relative: string): string {
  return normalize(`/${withSlashes(relative).replace(/^\/+/, '')}`);
}

/** Files that the user handed over together. A model may reach any of them. */
export function droppedPlace(files: FileMap): Place {
  const listing = new Listing(
    { path: '/' },
    [...files].map(([relative, content]) => inMemory(content, droppedPath(relative))),
  );
  return {
    roots: ['/'],
    identity: JSON.stringify([...files].map(([path, content]) => [path, identityOf(content)])),
    remedy: 'Drop it together with the model, or pass it in the `files` option.',
    find: async (root, relative) => listing.find(root + relative),
  };
}

/** For bytes that came alone. */
export const NOWHERE: Place = {
  roots: [],
  remedy: 'Pass it in the `files` option, or name its folder with `root`.',
  find: async () => undefined,
};
