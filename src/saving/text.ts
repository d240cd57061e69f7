const CHUNK_LENGTH = 1 << 20;

/** Gathers text as UTF-8 chunks, so that no one string has to hold a large file. */
export class TextChunks {
  readonly #encoder = new TextEncoder();
  readonly #chunks: Uint8Array[] = [];
  #text = '';

  add(text: string): void {
    this.#text += text;
    if (this.#text.length >= CHUNK_LENGTH) this.#flush();
  }

  /** Whether a whole chunk waits to be taken. */
  get isFull(): boolean {
    return this.#chunks.length > 0;
  }

  /** All that was added since the last call. */
  take(): Uint8Array[] {
    if (this.#text !== '') this.#flush();
    return this.#chunks.splice(0);
  }

  #flush(): void {
    this.#chunks.push(this.#encoder.encode(this.#text));
    this.#text = '';
  }
}

export function lengthOf(chunks: readonly Uint8Array[]): number {
  return chunks.reduce((sum, chunk) => sum + chunk.length, 0);
}
