import { CycloramaError } from '../../core/errors.ts';
import { asFolder, fold, folderOf, withSlashes } from './paths.ts';
import type { Place } from './references.ts';
import { type ByteStream, CHUNK_BYTES, unreadable } from './stream.ts';

const fs = () => process.getBuiltinModule('node:fs/promises');
const paths = () => process.getBuiltinModule('node:path');

/** Absolute, with forward slashes. */
export function diskPath(path: string | URL): string {
  const isUrl = path instanceof URL || /^file:/i.test(path);
  const absolute = paths().resolve(isUrl ? process.getBuiltinModule('node:url').fileURLToPath(path) : path);
  return paths().sep === '/' ? absolute : withSlashes(absolute);
}

/** Changes when the file does. */
export async function versionOnDisk(path: string, name: string): Promise<string> {
  const stats = await fs()
    .stat(path)
    .catch((cause: NodeJS.ErrnoException) => {
      if (cause.code !== 'ENOENT' && cause.code !== 'ENOTDIR') throw unreadable(name, cause);
      throw new CycloramaError('file-missing', 'no such file', { file: name, cause, remedy: 'Check the path.' });
    });
  if (stats.isDirectory()) {
    throw new CycloramaError('file-unreadable', 'this is a folder', { file: name, remedy: 'Name a file inside it.' });
  }
  return `${stats.size}:${stats.mtimeMs}`;
}

export async function streamFromDisk(path: string): Promise<ByteStream> {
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

/** The real path of a plain file under `root`, whatever its letter case; `outside` if a link leads out of `roots`. */
export async function findUnder(root: string, relative: string, roots = [root]): Promise<string | undefined> {
  const { realpath, readdir, stat } = fs();
  const { join, sep } = paths();
  try {
    let path = root;
    for (const step of relative.split('/')) {
      if (step === '..') return 'outside';
      const exact = join(path, step);
      if (await stat(exact).catch(() => false)) path = exact;
      else {
        const match = (await readdir(path)).sort().find((entry) => fold(entry) === fold(step));
        if (match === undefined) return undefined;
        path = join(path, match);
      }
    }
    const real = await realpath(path);
    const realRoots = await Promise.all(roots.map((folder) => realpath(folder).catch(() => folder)));
    if (!realRoots.some((folder) => real.startsWith(folder.endsWith(sep) ? folder : folder + sep))) return 'outside';
    return (await stat(real)).isFile() ? real : undefined;
  } catch {
    return undefined;
  }
}

/** Finds real paths. */
export function diskPlace(path: string, root?: string | URL): Place<string> {
  const roots = [...(root === undefined ? [] : [asFolder(diskPath(root))]), folderOf(path)];
  return { path, roots, find: (folder, relative) => findUnder(folder, relative, roots) };
}
