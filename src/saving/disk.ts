import { CycloramaError, messageOf } from '../core/errors.ts';

export interface Pending {
  /** Absolute. */
  readonly path: string;
  readonly chunks: AsyncIterable<Uint8Array>;
}

let drafts = 0;

/**
 * Writes each file whole under a hidden name, and only then gives them their own, in order. A failure before that
 * leaves all as it was. A link is written through, and a file that is replaced keeps its permissions.
 */
export async function writeAll(files: readonly Pending[], signal: AbortSignal | undefined): Promise<void> {
  const fs = process.getBuiltinModule('node:fs/promises');
  const { dirname, join } = process.getBuiltinModule('node:path');
  const moves: [draft: string, path: string][] = [];
  const made: string[] = [];
  let current = '';
  try {
    for (const file of files) {
      current = file.path;
      const path = await fs.realpath(file.path).catch(() => file.path);
      const old = await fs.stat(path).catch(() => undefined);
      if (old && !old.isFile()) throw new Error('it is not a file');
      const first = await fs.mkdir(dirname(path), { recursive: true });
      for (let folder = dirname(path); first && folder.length >= first.length; folder = dirname(folder))
        made.push(folder);
      const draft = join(dirname(path), `.cyclorama-${process.pid}-${Date.now()}-${drafts++}.part`);
      const handle = await fs.open(draft, 'wx');
      moves.push([draft, path]);
      try {
        if (old) await handle.chmod(old.mode);
        await fs.writeFile(handle, file.chunks);
        await handle.sync();
      } finally {
        await handle.close();
      }
    }
    signal?.throwIfAborted();
    for (const [draft, path] of moves) {
      current = path;
      await fs.rename(draft, path);
    }
  } catch (cause) {
    for (const [draft] of moves) await fs.rm(draft, { force: true }).catch(() => {});
    for (const folder of made.sort((a, b) => b.length - a.length)) await fs.rmdir(folder).catch(() => {});
    if (cause instanceof CycloramaError || signal?.aborted) throw cause;
    const problem = `cannot be written (${messageOf(cause).split(',')[0]})`;
    throw new CycloramaError('write-failed', problem, { file: current, remedy: 'Choose another place.', cause });
  }
}
