const BLOCK_BYTES = 2 ** 20;
/** Blocks that may wait to be hashed. Each is a copy. */
const MOST_PENDING = 16;

const sha256 = (bytes: Uint8Array): Promise<ArrayBuffer> => crypto.subtle.digest('SHA-256', bytes as BufferSource);

/**
 * The SHA-256 of the SHA-256 of each block. Unlike one hash of the whole, it can be streamed through `crypto.subtle`,
 * which works on other threads while a reader parses.
 */
export class Digest {
  readonly #blocks: Promise<ArrayBuffer>[] = [];
  #block: Uint8Array | undefined;
  #filled = 0;

  /** Has taken its copy of `bytes` when it resolves. One call must end before the next. */
  async update(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; ) {
      const part = bytes.subarray(at, at + BLOCK_BYTES - this.#filled);
      at += part.length;
      if (part.length < BLOCK_BYTES) this.#hold(part);
      if (this.#filled % BLOCK_BYTES > 0) return;
      this.#blocks.push(sha256(this.#filled > 0 ? (this.#block as Uint8Array) : part));
      this.#filled = 0;
      await this.#blocks.at(-MOST_PENDING);
    }
  }

  /** In hexadecimal. */
  async end(): Promise<string> {
    const last = sha256(this.#block?.subarray(0, this.#filled) ?? new Uint8Array(0));
    const hashes = await Promise.all([...this.#blocks, last]);
    const joined = new Uint8Array(hashes.length * 32);
    for (const [index, hash] of hashes.entries()) joined.set(new Uint8Array(hash), index * 32);
    return Array.from(new Uint8Array(await sha256(joined)), (byte) => byte.toString(16).padStart(2, '0')).join('');
  }

  #hold(part: Uint8Array): void {
    // Most files are small, and come in one piece.
    if (!this.#block) this.#block = new Uint8Array(part.length);
    else if (this.#block.length < BLOCK_BYTES) {
      const first = this.#block;
      this.#block = new Uint8Array(BLOCK_BYTES);
      this.#block.set(first);
    }
    this.#block.set(part, this.#filled);
    this.#filled += part.length;
  }
}

export async function digestOf(...parts: Uint8Array[]): Promise<string> {
  const digest = new Digest();
  for (const part of parts) await digest.update(part);
  return digest.end();
}
