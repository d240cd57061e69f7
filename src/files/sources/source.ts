import { CycloramaError } from '../../core/errors.ts';
import { inNode } from '../platform.ts';
import { diskPath, diskPlace, streamFromDisk, versionOnDisk } from './disk.ts';
import { droppedPlace, nowhere } from './dropped.ts';
import { asFolder, baseName, decodePercents } from './paths.ts';
import type { Place } from './references.ts';
import { type ByteStream, streamBlob, streamBytes } from './stream.ts';
import { streamFromWeb, webAddress, webPlace } from './web.ts';

/** A string is a path in Node and an address in a browser; `http:`, `https:` and `data:` addresses work in both. */
export type LoadInput = string | URL | Blob | Uint8Array | ArrayBuffer;

export interface SourceOptions {
  /** The file's name, for input that has none. Its extension chooses the reader. */
  name?: string;
  /** A folder, besides the model's own, that its references may reach. For bytes, the folder that they came from. */
  root?: string | URL;
  /** The side files of a `File` or of bytes, by relative path. */
  files?: ReadonlyMap<string, Blob>;
}

/** An input, whatever its kind, before it is opened. */
export interface Source {
  /** As the user gave it, for messages. */
  name: string;
  /** The last step of its path. */
  fileName: string;
  /** Equal for two sources with the same content; undefined where that cannot be told. */
  identity(): Promise<string | undefined>;
  open(signal: AbortSignal): Promise<ByteStream>;
  place(signal: AbortSignal): Place<ByteStream>;
}

export function sourceOf(input: LoadInput, options: SourceOptions): Source {
  if (typeof input === 'string' || input instanceof URL) {
    return isOnDisk(input) ? diskSource(input, options) : webSource(input, options);
  }
  if (input instanceof Blob) return memorySource(input, options, () => streamBlob(input));
  if (ArrayBuffer.isView(input)) {
    return memorySource(input, options, () =>
      streamBytes(new Uint8Array(input.buffer, input.byteOffset, input.byteLength)),
    );
  }
  if (input instanceof ArrayBuffer) return memorySource(input, options, () => streamBytes(new Uint8Array(input)));
  throw new CycloramaError(
    'bad-argument',
    `cannot load ${input === null ? 'null' : `a value of type ${typeof input}`}`,
    {
      remedy: 'Pass a path, a URL, a File or bytes.',
    },
  );
}

function isOnDisk(input: string | URL): boolean {
  return inNode && !/^(https?|data|blob):/i.test(String(input));
}

function diskSource(input: string | URL, options: SourceOptions): Source {
  const path = diskPath(input);
  const name = typeof input === 'string' ? input : path;
  return {
    name,
    fileName: baseName(options.name ?? path),
    identity: async () => `${path}:${await versionOnDisk(path, name)}`,
    open: () => streamFromDisk(path),
    place: () =>
      options.files ? droppedPlace(options.files, input, baseName(path)) : openingPlace(path, options.root),
  };
}

function webSource(input: string | URL, options: SourceOptions): Source {
  const url = webAddress(input);
  const hasPath = url.protocol !== 'data:' && url.protocol !== 'blob:';
  // A query may hold a token, which does not belong in a message.
  const name = options.name ?? (hasPath ? decodePercents(String(input).replace(/[?#].*/s, '')) : `${url.protocol} URL`);
  return {
    name,
    fileName: baseName(name),
    identity: async () => url.href,
    open: (signal) => streamFromWeb(url, name, signal),
    place: (signal) =>
      hasPath && !options.files
        ? webPlace(url, options.root === undefined ? undefined : rootAddress(options.root, url), signal)
        : placeByOptions(input, name, options, signal),
  };
}

function rootAddress(root: string | URL, model: URL): URL {
  return inNode ? new URL(root, model) : webAddress(root);
}

function memorySource(input: object, options: SourceOptions, open: () => ByteStream): Source {
  const name = options.name ?? (input instanceof File ? input.name : 'bytes');
  return {
    name,
    fileName: baseName(name),
    // Bytes can change between loads; a Blob cannot.
    identity: async () => (input instanceof Blob ? `${identityOf(input)}:${name}` : undefined),
    open: async () => open(),
    place: (signal) => placeByOptions(input, name, options, signal),
  };
}

function placeByOptions(input: unknown, name: string, { files, root }: SourceOptions, signal: AbortSignal) {
  if (files) return droppedPlace(files, input, name);
  if (root === undefined) return nowhere(name);
  if (isOnDisk(root)) return openingPlace(asFolder(diskPath(root)) + baseName(name), root);
  const folder = new URL(asFolder(webAddress(root).href));
  return webPlace(new URL(encodeURIComponent(baseName(name)), folder), folder, signal);
}

function openingPlace(path: string, root: string | URL | undefined): Place<ByteStream> {
  const place = diskPlace(path, root);
  return {
    ...place,
    async find(folder, relative) {
      const real = await place.find(folder, relative);
      return real === undefined || real === 'outside' ? real : streamFromDisk(real);
    },
  };
}

const blobNumbers = new WeakMap<Blob, number>();
let blobsSeen = 0;

export function identityOf(blob: Blob): string {
  if (!blobNumbers.has(blob)) blobNumbers.set(blob, blobsSeen++);
  return `blob-${blobNumbers.get(blob)}`;
}
