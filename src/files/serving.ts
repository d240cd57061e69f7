// For a server in Node, which should hand out only what a model uses.
import { createReadStream } from 'node:fs';
import { open, readFile, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { CoreEngine } from '../core/engine.ts';
import { NEVER_ABORTED as NEVER } from './abort.ts';
import { type Cache, cacheFor } from './cache/store.ts';
import { Faults } from './faults.ts';
import { nothingToOpen } from './folder.ts';
import { ARCHIVE, chooseFormat, formatNamed, formatsOf } from './formats.ts';
import { isDataUri } from './gltf/buffers.ts';
import { openContainer } from './gltf/container.ts';
import { type Members, membersOf } from './members.ts';
import { streamLines } from './obj/lines.ts';
import { companionLibrary } from './obj/materials.ts';
import { mapsOf, parseMtl } from './obj/mtl.ts';
import { splitLibraries, withoutComment } from './obj/statement.ts';
import { Tokens } from './obj/tokens.ts';
import { Reading } from './reading.ts';
import { diskPath, diskPlace, namedOnDisk } from './sources/disk.ts';
import { asFolder, extensionOf } from './sources/paths.ts';
import type { Source } from './sources/place.ts';
import { resolveReference } from './sources/references.ts';
import { named } from './sources/source.ts';
import { CHUNK_BYTES } from './sources/stream.ts';
import { trace } from './tracing.ts';

/** What a model, a world or a folder uses directly. */
export interface Uses {
  real: Set<string>;
  /** For a folder, what a page is told of it. That includes files that it only warns about. */
  listing: { path: string; size?: number }[];
}

/** Finds out what the files on a disk use, by the formats of an engine. */
export class Survey {
  /** False under `--no-cache`. */
  readonly usesCache: boolean;
  readonly #engine: CoreEngine;
  readonly #cache: Cache | undefined;

  constructor(engine: CoreEngine, cache: boolean) {
    this.#engine = engine;
    this.usesCache = cache;
    this.#cache = cacheFor(cache);
  }

  mayUseFiles(path: string): boolean {
    return this.#formatOf(path) !== undefined;
  }

  /** A broken file uses nothing: loading it reports what is wrong. */
  async usesOf(path: string, roots: string[]): Promise<Uses> {
    const source = await this.#source(path, roots).catch(() => undefined);
    const members = source?.list && (await this.#members(source));
    const listed = members ? [...members.files, ...members.leftOut.map(({ file }) => file)] : [];
    const listing = listed.map((file) => ({ path: file.path.slice(source?.path.length), size: file.size }));
    const paths = members ? members.files.map((file) => file.path) : source ? await this.#references(source) : [];
    const real = await Promise.all(paths.map((each) => realpath(each).catch(() => '')));
    return { real: new Set(real), listing };
  }

  /** Throws if a folder has nothing to open. */
  async checkFolder(path: string): Promise<void> {
    const source = await this.#source(path, [path]);
    const members = await this.#members(source);
    if (members.files.length === 0) throw nothingToOpen(source, members, formatsOf(this.#engine), false);
  }

  async #source(path: string, roots: string[]): Promise<Source> {
    const place = diskPlace(asFolder(diskPath(roots.at(-1) as string)), roots[0]);
    return named(await namedOnDisk(diskPath(path), path, place), path, place);
  }

  async #members(folder: Source): Promise<Members> {
    return membersOf(folder.path, (await folder.list?.(NEVER)) ?? [], formatsOf(this.#engine), false);
  }

  #formatOf(path: string) {
    const { readers, composites } = formatsOf(this.#engine);
    return formatNamed([...readers, ...composites], path);
  }

  async #references(source: Source): Promise<string[]> {
    if (SCANNED.includes(extensionOf(source.path))) return listSideFiles(source);
    const reading = new Reading(source, { signal: NEVER, onProgress() {} });
    const format = await chooseFormat(formatsOf(this.#engine), source, () => reading.head()).catch(() => ARCHIVE);
    await reading.close();
    return 'name' in format ? trace(this.#engine, source, format, this.#cache) : [];
  }
}

/** A file or folder under `root`, whatever its letter case. Neither `..` nor a link leads out of `root`. */
export async function findOnDisk(root: string, relative: string) {
  const folder = asFolder(diskPath(root));
  const file = await diskPlace(folder).find(folder, relative.replaceAll('\\', '/'), NEVER);
  if (file === 'outside' || !file) return undefined;
  return { path: resolve(file.path), real: await realpath(file.path), isFolder: file.list !== undefined };
}

/** Formats whose references are found with no mesh parsed. */
const SCANNED = ['.gltf', '.glb', '.obj'];

async function listSideFiles(source: Source): Promise<string[]> {
  const model = source.path;
  const files = new Set<string>();

  async function add(reference: string, from?: string) {
    const result = await resolveReference(source, reference, { signal: NEVER, from });
    if ('code' in result) return undefined;
    files.add(result.path);
    return result;
  }

  try {
    if (extensionOf(model) !== '.obj') for (const uri of await gltfReferences(model)) await add(uri);
    else {
      for (const reference of await objLibraries(model)) {
        const found = await add(reference);
        const library = found && (await parseMtl(await readFile(found.path), new Faults(reference)));
        for (const material of library?.materials.values() ?? []) {
          for (const map of library ? mapsOf(material, library).values() : []) await add(map.file, found?.path);
        }
      }
    }
  } catch {
    // Loading the model reports what is wrong with it.
  }
  return [...files];
}

async function gltfReferences(path: string): Promise<string[]> {
  const { root } = openContainer(await jsonOf(path), new Faults(path));
  const uris = [...root.children('buffers'), ...root.children('images')].map((entry) => entry.string('uri', ''));
  return uris.filter((uri) => uri !== '' && !isDataUri(uri));
}

/** Leaves a GLB's binary chunk unread. */
async function jsonOf(path: string): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const { buffer: header } = await file.read(Buffer.alloc(20), 0, 20, 0);
    const isBinary = header.toString('latin1', 0, 4) === 'glTF';
    const length = isBinary ? header.readUInt32LE(12) : (await file.stat()).size;
    new Faults(path).limit('textBytes', length);
    return (await file.read(Buffer.alloc(length), 0, length, isBinary ? 20 : 0)).buffer;
  } finally {
    await file.close();
  }
}

async function objLibraries(path: string): Promise<Set<string>> {
  const references = new Set([companionLibrary(path)]);
  const tokens = new Tokens(new Faults(path));
  const scan = (bytes: Uint8Array, end: number) => {
    tokens.bytes = bytes;
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, end);
    // No vertex or face holds an m, so a search for that one byte leaps over nearly all of the file.
    for (const letter of 'mM') {
      for (let at = text.indexOf(letter); at >= 0; at = text.indexOf(letter, at + 1)) {
        if (text.toString('latin1', at, at + 6).toLowerCase() !== 'mtllib') continue;
        const line = text
          .subarray(Math.max(0, at - 256), at)
          .toString()
          .split(/[\r\n]/)
          .at(-1);
        if (line?.trim() !== '') continue;
        tokens.readText(at + 6);
        const written = withoutComment(tokens.text);
        for (const reference of [written, ...splitLibraries(written)]) references.add(reference);
      }
    }
  };
  const stream = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const chunks = stream[Symbol.asyncIterator]();
  const checkLength = (length: number) => tokens.faults.limit('lineBytes', length);
  try {
    await streamLines(
      { chunk: async () => (await chunks.next()).value },
      { scan, scanUnterminated: scan, checkLength },
    );
  } finally {
    stream.destroy();
  }
  return references;
}
