import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { unknownKey } from '../core/schema.ts';
import { inNode } from '../files/platform.ts';
import { diskPath } from '../files/sources/disk.ts';
import { asFolder, baseName, folderOf } from '../files/sources/paths.ts';
import { writeAll } from './disk.ts';
import { writeGlb, writeGltf } from './gltf/write.ts';
import type { Host } from './host.ts';
import { writeObj } from './meshes/obj.ts';
import { writeStl } from './meshes/stl.ts';
import { writeDotScene } from './ogre/write.ts';
import type { Job, OutputFile, SaveOptions, Writer } from './output.ts';
import { Transfer } from './transfer.ts';
import { locationOf } from './world/locations.ts';
import { writePacked, writeWorld } from './world/write.ts';
import { zipChunks } from './zip.ts';

export interface Warning {
  /** Stable, in kebab case. */
  readonly code: string;
  readonly message: string;
}

export interface Encoded {
  /** By their paths from the main file's folder. The main file is the last. */
  readonly files: ReadonlyMap<string, Blob>;
  readonly warnings: readonly Warning[];
}

export interface Saved {
  /** Absolute. The main file is the last. */
  readonly paths: readonly string[];
  readonly warnings: readonly Warning[];
}

const WRITERS: Readonly<Record<string, Writer>> = {
  '.world.json': writeWorld,
  '.zip': writePacked,
  '.glb': writeGlb,
  '.gltf': writeGltf,
  '.scene': writeDotScene,
  '.obj': writeObj,
  '.stl': writeStl,
};

/** What `save` and `encode` write. */
export const OUTPUT_EXTENSIONS: readonly string[] = Object.keys(WRITERS);

const OPTION_KEYS = ['node', 'state', 'camera', 'root', 'copy', 'signal', 'onProgress', 'locate', 'approve'];
const copying = field.choice('outside', 'all', 'none');

/** Throws if no format has such a name. */
export function extensionToWrite(name: string): string {
  const extension = OUTPUT_EXTENSIONS.find((ending) => name.toLowerCase().endsWith(ending));
  if (extension) return extension;
  const remedy = `End its name with one of ${OUTPUT_EXTENSIONS.join(', ')}.`;
  throw new CycloramaError('bad-output', 'this format cannot be written', { file: name, remedy });
}

/** As `locationOf` gives it for a file that has been loaded. */
function located(name: string | URL): string {
  if (inNode && !/^https?:/i.test(String(name))) return diskPath(name);
  const { href } = new URL(name, globalThis.location?.href);
  return locationOf({ address: href }) ?? href;
}

/** The world is read before the first wait, so that it may run on while the files are written. */
async function prepare(engine: Host, name: string | URL, given: SaveOptions) {
  for (const key in given) if (!OPTION_KEYS.includes(key)) throw unknownKey('save options', key, OPTION_KEYS);
  if (typeof name !== 'string' && !(name instanceof URL)) throw invalid('name', 'a path or a URL', name);
  given.signal?.throwIfAborted();
  if (given.copy !== undefined) copying.parse(given.copy, 'copy');
  for (const key of ['node', 'camera'] as const) if (given[key]) engine.world.checkOwn(given[key], key);
  const extension = extensionToWrite(name instanceof URL ? name.pathname : name);
  const warnings = new Map<string, Warning>();
  const job: Job = {
    engine,
    target: given.locate ? String(name) : located(name),
    options: { ...given, root: given.root === undefined ? undefined : asFolder(located(given.root)) },
    warn: (code, message) => void warnings.set(message, { code, message }),
  };
  const transfer = new Transfer(given);
  let files = await WRITERS[extension](job);
  transfer.expect(files);
  if (extension === '.zip') {
    const [inner, zipName] = [files, baseName(job.target)];
    files = [
      { name: zipName, size: 0, chunks: () => zipChunks(zipName, inner, (file: OutputFile) => transfer.read(file)) },
    ];
  }
  const finish = (): Warning[] => {
    given.onProgress?.(1);
    return [...warnings.values()];
  };
  return { folder: folderOf(job.target), files, transfer, finish };
}

/**
 * Turns a world into files in memory, in a browser or in Node. The extension of `name` chooses the format, and a world
 * file's references start from the folder of `name`.
 */
export async function encode(engine: Host, name: string | URL, options: SaveOptions = {}): Promise<Encoded> {
  const { files, transfer, finish } = await prepare(engine, name, options);
  const blobs = new Map<string, Blob>();
  for (const file of files) {
    const pieces: Blob[] = [];
    for await (const piece of transfer.read(file)) pieces.push(new Blob([piece as Uint8Array<ArrayBuffer>]));
    blobs.set(file.name, new Blob(pieces));
  }
  return { files: blobs, warnings: finish() };
}

/** Writes a world to disk, in Node. The extension of `path` chooses the format. If it fails, no file has changed. */
export async function save(engine: Host, path: string | URL, options: SaveOptions = {}): Promise<Saved> {
  if (!inNode || /^https?:/i.test(String(path)))
    throw new CycloramaError('no-disk', '`save` writes only to a disk, in Node', {
      remedy: 'Use `encode`, and send or download its files.',
    });
  const { folder, files, transfer, finish } = await prepare(engine, path, options);
  const pending = files.map((file) => ({ path: folder + file.name, chunks: transfer.read(file), isCopy: file.isCopy }));
  await options.approve?.(pending.filter(({ isCopy }) => !isCopy).map((file) => file.path));
  await writeAll(pending, options.signal);
  return { paths: pending.map((file) => file.path), warnings: finish() };
}
