import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';
import { CycloramaError } from '../core/errors.ts';
import type { OutputFile } from './output.ts';

/** Without ZIP64, which fflate does not write. */
const MOST = { bytes: 2 ** 32 - 1, entries: 65_535 };
const PACKED = /\.(png|jpe?g|webp|avif|gif|ktx2|zip)$/i;
/** The same world gives the same bytes, whenever it is saved. A zip's times are local. */
const MODIFIED = new Date(2000, 0, 1, 12);

/** `read` gives the content of each file. */
export async function* zipChunks(
  name: string,
  files: readonly OutputFile[],
  read: (file: OutputFile) => AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  const check = (amount: number, most: number, unit: string): void => {
    if (amount <= most) return;
    const remedy = 'Write a world file, which keeps its files beside it.';
    throw new CycloramaError('file-limit', `a zip holds at most ${most.toLocaleString('en-US')} ${unit}`, {
      file: name,
      remedy,
    });
  };
  check(files.length, MOST.entries, 'files');
  const ready: Uint8Array[] = [];
  let written = 0;
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    written += chunk.length;
    check(written, MOST.bytes, 'bytes');
    ready.push(chunk);
  });
  for (const file of files) {
    const entry = PACKED.test(file.name) ? new ZipPassThrough(file.name) : new ZipDeflate(file.name, { level: 4 });
    entry.mtime = MODIFIED;
    zip.add(entry);
    for await (const piece of read(file)) {
      entry.push(piece);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
