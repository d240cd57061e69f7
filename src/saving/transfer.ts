import type { OutputFile, SaveOptions } from './output.ts';

const PIECE_BYTES = 1 << 20;
/** Stands for a size that is not known. */
const USUAL_SIZE = 1 << 20;

/** Reads files in pieces of a megabyte, honouring abort and reporting progress between them. */
export class Transfer {
  readonly #options: SaveOptions;
  #total = 0;
  #done = 0;

  constructor(options: SaveOptions) {
    this.#options = options;
  }

  /** A file whose size is 0, such as a zip of others, does not count as progress. */
  expect(files: readonly OutputFile[]): void {
    for (const { size = USUAL_SIZE } of files) this.#total += size;
  }

  async *read({ chunks, size = USUAL_SIZE }: OutputFile): AsyncIterable<Uint8Array> {
    const { signal, onProgress } = this.#options;
    const end = this.#done + size;
    for await (const piece of evenly(chunks())) {
      signal?.throwIfAborted();
      yield piece;
      if (size === 0) continue;
      this.#done = Math.min(this.#done + piece.length, end);
      // All is done only once the files are in place.
      onProgress?.(0.99 * (this.#done / this.#total));
    }
    this.#done = Math.max(this.#done, end);
  }
}

/** A glTF's buffer may be a million tiny pieces, or one of a gigabyte. */
async function* evenly(chunks: ReturnType<OutputFile['chunks']>): AsyncIterable<Uint8Array> {
  let piece = new Uint8Array(PIECE_BYTES);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const taken = chunk.subarray(at, at + PIECE_BYTES - filled);
      piece.set(taken, filled);
      at += taken.length;
      filled += taken.length;
      if (filled < PIECE_BYTES) continue;
      yield piece;
      [piece, filled] = [new Uint8Array(PIECE_BYTES), 0];
    }
  }
  if (filled > 0) yield piece.slice(0, filled);
}
