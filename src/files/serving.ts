// For a server in Node, which should hand out only what a model uses.
import { createReadStream } from 'node:fs';
import { open, readFile, realpath } from 'node:fs/promises';
import { Faults } from './faults.ts';
import { isDataUri } from './gltf/buffers.ts';
import { openContainer } from './gltf/container.ts';
import { streamLines } from './obj/lines.ts';
import { companionLibrary } from './obj/materials.ts';
import { mapsOf, parseMtl } from './obj/mtl.ts';
import { splitLibraries, withoutComment } from './obj/statement.ts';
import { Tokens } from './obj/tokens.ts';
import { diskPath, diskPlace } from './sources/disk.ts';
import { asFolder, extensionOf } from './sources/paths.ts';
import { resolveReference } from './sources/references.ts';
import { CHUNK_BYTES } from './sources/stream.ts';

const NEVER = new AbortController().signal;

/** The real path of a file under `root`, whatever its letter case. Neither `..` nor a link leads out of `root`. */
export async function findOnDisk(root: string, relative: string): Promise<string | undefined> {
  const folder = asFolder(diskPath(root));
  const file = await diskPlace(folder).find(folder, relative.replaceAll('\\', '/'), NEVER);
  return file === 'outside' || !file || file.list ? undefined : realpath(file.path);
}

/** The real paths of the files that a model refers to and may reach. No mesh is parsed, and a broken model has none. */
export async function listSideFiles(model: string, { root }: { root?: string } = {}): Promise<string[]> {
  const source = { path: diskPath(model), place: diskPlace(diskPath(model), root) };
  const files = new Set<string>();

  async function add(reference: string, from?: string) {
    const result = await resolveReference(source, reference, { signal: NEVER, from });
    if ('code' in result) return undefined;
    files.add(await realpath(result.path));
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
