import { rmSync, statSync } from 'node:fs';
import { mkdir, open, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFailed } from '../output.ts';

/** A file that is written piece by piece beside its place, and takes that place only when it is whole. */
export interface Draft {
  write(data: Uint8Array, position: number): Promise<void>;
  /** Returns its size in bytes. */
  keep(): Promise<number>;
}

export async function openDraft(path: string): Promise<Draft> {
  const draft = `${path}.${process.pid}.part`;
  const guarded = <T>(work: () => Promise<T>): Promise<T> =>
    work().catch((cause) => Promise.reject(writeFailed(path, cause)));
  const file = await guarded(async () => {
    // Found out now, and not after the last frame.
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    await mkdir(dirname(path), { recursive: true });
    return open(draft, 'w');
  });
  process.on('exit', () => rmSync(draft, { force: true }));
  return {
    write: (data, position) =>
      guarded(async () => {
        // A disk that fills up takes a part first, and fails only at the next try.
        for (let done = 0; done < data.length; )
          done += (await file.write(data, done, data.length - done, position + done)).bytesWritten;
      }),
    keep: () =>
      guarded(async () => {
        await file.sync();
        const { size } = await file.stat();
        await file.close();
        await rename(draft, path);
        return size;
      }),
  };
}
