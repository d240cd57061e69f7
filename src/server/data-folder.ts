import { access, constants, mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CycloramaError, messageOf } from '../core/errors.ts';

function unwritable(file: string, cause: unknown): CycloramaError {
  const problem = `it cannot be written (${messageOf(cause).split(',')[0]})`;
  return new CycloramaError('store-unwritable', problem, { file, remedy: 'Choose another folder with --data.', cause });
}

/** A new one is for its owner alone, and keeps itself out of git, since it holds secrets. */
export async function makeDataFolder(folder: string): Promise<void> {
  try {
    const isNew = await mkdir(folder, { recursive: true, mode: 0o700 });
    if (isNew) await writeFile(join(folder, '.gitignore'), '*\n');
    await access(folder, constants.W_OK);
  } catch (cause) {
    throw unwritable(folder, cause);
  }
}

/** Replaces a file whole, with one that only its owner can read. */
export async function writeSecret(path: string, text: string): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await rename(draft, path);
  } catch (cause) {
    throw unwritable(path, cause);
  }
}
