import type { Stats } from 'node:fs';
import { CycloramaError } from '../../core/errors.ts';
import { Faults } from '../faults.ts';
import { asFolder, fold, folderOf, isHidden, withSlashes } from './paths.ts';
import type { Place, Stored } from './place.ts';
import { type ByteStream, CHUNK_BYTES, isAFolder, unreadable } from './stream.ts';

const fs = () => process.getBuiltinModule('node:fs/promises');
const paths = () => process.getBuiltinModule('node:path');

/** Absolute, with forward slashes. */
export function diskPath(path: string | URL): string {
  const isUrl = path instanceof URL || /^file:/i.test(path);
  const absolute = paths().resolve(isUrl ? process.getBuiltinModule('node:url').fileURLToPath(path) : path);
  return paths().sep === '/' ? absolute : withSlashes(absolute);
}

/** What the user named, wherever its links lead. */
export async function namedOnDisk(path: string, name: string, place: Place): Promise<Stored> {
  const stats = await fs()
    .stat(path)
    .catch((cause: NodeJS.ErrnoException) => {
      if (cause.code !== 'ENOENT' && cause.code !== 'ENOTDIR') throw unreadable(name, cause);
      throw new CycloramaError('file-missing', 'no such file', { file: name, cause, remedy: 'Check the path.' });
    });
  return stored(path, path, stats, place.roots.slice(0, -1));
}

function stored(path: string, real: string, stats: Stats, roots: string[]): Stored {
  if (stats.isDirectory()) {
    const folder = asFolder(path);
    const list = (signal: AbortSignal) => listFolder(folder, [...roots, folder], signal);
    return { path: folder, address: folder, list, open: () => Promise.reject(isAFolder(path)) };
  }
  const file = { path, address: path, open: () => streamFromDisk(real) };
  if (!stats.isFile()) return file;
  // A program can set the time of the last write, but not that of the last change.
  const stamp = `${path}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
  return { ...file, identity: stamp, stamp, size: stats.size, range: (start, end) => readRange(real, start, end) };
}

/** A link to a folder is not followed, since it may form a loop; one to a file is, if that lies under `roots`. */
async function listFolder(top: string, roots: string[], signal: AbortSignal): Promise<Stored[]> {
  const files: Stored[] = [];
  for (const folders = [top]; folders.length > 0; ) {
    signal.throwIfAborted();
    const folder = folders.pop() as string;
    const entries = await fs()
      .readdir(folder, { withFileTypes: true })
      .catch((cause) => (folder === top ? Promise.reject(unreadable(top, cause)) : []));
    const found = entries.map(async (entry) => {
      const path = folder + entry.name;
      if (isHidden(entry.name)) return;
      if (entry.isDirectory()) return void folders.push(`${path}/`);
      try {
        const real = entry.isSymbolicLink() ? await confined(path, roots) : path;
        if (real === 'outside') return void files.push({ path, open: () => Promise.reject(leadsOutside(path)) });
        const stats = await fs().stat(real);
        if (stats.isFile()) files.push(stored(path, real, stats, roots));
      } catch (cause) {
        // A broken link, or a name that is not UTF-8. It is listed so that a warning names it if it is a model.
        files.push({ path, open: () => Promise.reject(cause) });
      }
    });
    await Promise.all(found);
    new Faults(top).limit('entries', files.length + folders.length);
  }
  return files;
}

function leadsOutside(file: string): CycloramaError {
  const remedy = 'Allow a folder that holds its target with --root DIR (the `root` option).';
  return new CycloramaError('side-file-outside', 'is a link that leads out of the folder', { file, remedy });
}

function statOf(path: string): Promise<Stats | undefined> {
  return fs()
    .stat(path)
    .catch(() => undefined);
}

async function streamFromDisk(path: string): Promise<ByteStream> {
  const handle = await fs().open(path);
  const stats = await handle.stat();
  const size = stats.isFile() ? stats.size : undefined;
  const chunkBytes = Math.min(CHUNK_BYTES, size || CHUNK_BYTES);
  return {
    size,
    async read(spare) {
      const chunk = spare && spare.byteLength >= chunkBytes ? new Uint8Array(spare) : new Uint8Array(chunkBytes);
      const { bytesRead } = await handle.read(chunk, 0, chunk.length, null);
      return bytesRead > 0 ? chunk.subarray(0, bytesRead) : undefined;
    },
    close: () => handle.close(),
  };
}

async function readRange(path: string, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  const handle = await fs().open(path);
  try {
    const bytes = new Uint8Array(end - start);
    return bytes.subarray(0, (await handle.read(bytes, 0, bytes.length, start)).bytesRead);
  } finally {
    await handle.close();
  }
}

/** The real path, or `outside` if a link leads out of `roots`. */
async function confined(path: string, roots: string[]): Promise<string> {
  const { realpath } = fs();
  const { sep } = paths();
  const real = await realpath(path);
  const realRoots = await Promise.all(roots.map((folder) => realpath(folder).catch(() => folder)));
  const inside = realRoots.some((folder) => (real + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep));
  return inside ? real : 'outside';
}

/** A plain file or a folder under `root`, whatever its letter case; `outside` if a link leads out of `roots`. */
async function findUnder(root: string, relative: string, roots: string[]): Promise<Stored | 'outside' | undefined> {
  const { readdir, stat } = fs();
  try {
    let path = root;
    for (const step of relative.split('/')) {
      if (step === '..') return 'outside';
      const folder = asFolder(path);
      if (await statOf(folder + step)) path = folder + step;
      else {
        const match = (await readdir(folder)).sort().find((entry) => fold(entry) === fold(step));
        if (match === undefined) return undefined;
        path = folder + match;
      }
    }
    const real = await confined(path, roots);
    if (real === 'outside') return real;
    const stats = await stat(real);
    return stats.isFile() || stats.isDirectory() ? stored(path, real, stats, roots) : undefined;
  } catch {
    return undefined;
  }
}

/** The folder of `path` comes last among the roots. */
export function diskPlace(path: string, root?: string | URL): Place {
  const roots = [...(root === undefined ? [] : [asFolder(diskPath(root))]), folderOf(path)];
  return { roots, find: (folder, relative) => findUnder(folder, relative, roots) };
}
