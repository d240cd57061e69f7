import { CycloramaError } from '../../core/errors.ts';
import { inNode } from '../platform.ts';
import { diskPath, diskPlace, namedOnDisk } from './disk.ts';
import { droppedPath, droppedPlace, type FileMap, inMemory, NOWHERE } from './listed.ts';
import { asFolder, baseName, decodePercents } from './paths.ts';
import type { Place, Source, Stored } from './place.ts';
import { onWeb, webAddress, webPlace } from './web.ts';

/**
 * A string is a path in Node and an address in a browser; `http:`, `https:` and `data:` addresses work in both.
 * A `Map` from relative paths to contents is a folder.
 */
export type LoadInput = string | URL | Blob | Uint8Array | ArrayBuffer | FileMap;

export interface SourceOptions {
  /** The file's name, for input that has none. Its extension chooses the reader. */
  name?: string;
  /** A folder, besides the model's own, that its references may reach. For bytes, the folder that they came from. */
  root?: string | URL;
  /** The side files of a `File` or of bytes, by relative path. */
  files?: FileMap;
}

export async function sourceOf(input: LoadInput, options: SourceOptions, signal: AbortSignal): Promise<Source> {
  if (typeof input === 'string' || input instanceof URL) {
    return isOnDisk(input) ? diskSource(input, options) : webSource(input, options);
  }
  if (input instanceof Map) {
    const place = droppedPlace(input);
    return named((await place.find('/', '', signal)) as Stored, options.name ?? 'files', place);
  }
  const name = options.name ?? (input instanceof File ? input.name : 'bytes');
  return placedByOptions(inMemory(contentOf(input), ''), input, name, options);
}

export function named(file: Stored, name: string, place: Place, fileName = name): Source {
  return { ...file, name, fileName: baseName(fileName.replace(/[\\/]+$/, '')), place: file.place ?? place };
}

function contentOf(input: unknown): Blob | Uint8Array {
  if (input instanceof Blob) return input;
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  const problem = `cannot load ${input === null ? 'null' : `a value of type ${typeof input}`}`;
  throw new CycloramaError('bad-argument', problem, { remedy: 'Pass a path, a URL, a File or bytes.' });
}

export function isOnDisk(input: string | URL): boolean {
  return inNode && !/^(https?|data|blob):/i.test(String(input));
}

async function diskSource(input: string | URL, options: SourceOptions): Promise<Source> {
  const path = diskPath(input);
  const name = typeof input === 'string' ? input : path;
  const file = await namedOnDisk(path, name, diskPlace(path, options.root));
  if (options.files) return { ...placedByOptions(file, input, baseName(options.name ?? path), options), name };
  return named(file, name, diskPlace(file.path, options.root), options.name ?? path);
}

function webSource(input: string | URL, options: SourceOptions): Source {
  const url = webAddress(input);
  const hasPath = url.protocol !== 'data:' && url.protocol !== 'blob:';
  // A query may hold a token, which does not belong in a message.
  const name = options.name ?? (hasPath ? decodePercents(String(input).replace(/[?#].*/s, '')) : `${url.protocol} URL`);
  const file = onWeb(url, name);
  if (!hasPath || options.files) return placedByOptions(file, input, name, options);
  const root = options.root === undefined ? undefined : inNode ? new URL(options.root, url) : webAddress(options.root);
  return named(file, name, webPlace(url, root));
}

/** For content whose own path, if it has one, says nothing of where its side files are. */
function placedByOptions(file: Stored, input: unknown, name: string, { files, root }: SourceOptions): Source {
  const at = (path: string, place: Place): Source => named({ ...file, path }, name, place);
  if (files) return at(droppedPath([...files].find(([, each]) => each === input)?.[0] ?? name), droppedPlace(files));
  if (root === undefined) return at(`/${baseName(name)}`, NOWHERE);
  if (isOnDisk(root)) return at(asFolder(diskPath(root)) + baseName(name), diskPlace(asFolder(diskPath(root))));
  const place = webPlace(new URL(asFolder(webAddress(root).href)));
  return at(place.roots[0] + baseName(name), place);
}
