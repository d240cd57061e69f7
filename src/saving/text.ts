const CHUNK_BYTES = 1 << 20;
/** A double's whole numbers are exact up to here. */
const MOST_EXACT = 2 ** 53;
const [MINUS, POINT, ZERO] = [45, 46, 48];

/** Gathers text as UTF-8 chunks, so that no one string has to hold a large file. */
export class TextChunks {
  readonly #encoder = new TextEncoder();
  readonly #full: Uint8Array[] = [];
  #bytes = new Uint8Array(CHUNK_BYTES);
  #at = 0;

  add(text: string): void {
    this.#reserve(text.length * 3);
    // A call to the encoder costs more than a few letters do.
    if (text.length <= 16) {
      let i = 0;
      for (; i < text.length && text.charCodeAt(i) < 128; i++) this.#bytes[this.#at + i] = text.charCodeAt(i);
      if (i === text.length) {
        this.#at += i;
        return;
      }
    }
    this.#at += this.#encoder.encodeInto(text, this.#bytes.subarray(this.#at)).written;
  }

  /** Rounded to some decimal places, with no zeros at the end. It makes no string, which is most of the cost of an OBJ. */
  addNumber(value: number, places = 0): void {
    let rest = Math.round(Math.abs(value) * POWERS[places]);
    if (!(rest < MOST_EXACT)) {
      this.add(String(Number.isFinite(value) ? value : 0));
      return;
    }
    this.#reserve(places + 20);
    const bytes = this.#bytes;
    if (value < 0 && rest > 0) bytes[this.#at++] = MINUS;
    let digits = places + 1;
    while (rest >= POWERS[digits]) digits++;
    const start = this.#at;
    let end = start + digits + Math.sign(places);
    for (let at = end - 1; at >= start; at--) {
      if (places > 0 && at === start + digits - places) bytes[at--] = POINT;
      const next = rest < 2 ** 31 ? ((rest | 0) / 10) | 0 : Math.floor(rest / 10);
      bytes[at] = ZERO + (rest - next * 10);
      rest = next;
    }
    while (places > 0 && bytes[end - 1] === ZERO) end--;
    this.#at = bytes[end - 1] === POINT ? end - 1 : end;
  }

  /** Whether `takeFull` has anything to give. */
  get isFull(): boolean {
    return this.#full.length > 0;
  }

  takeFull(): Uint8Array[] {
    return this.#full.splice(0);
  }

  /** All that is left. Add nothing afterwards. */
  take(): Uint8Array[] {
    return [...this.takeFull(), this.#bytes.subarray(0, this.#at)];
  }

  #reserve(length: number): void {
    if (this.#at + length <= this.#bytes.length) return;
    // Room is reserved for three bytes a letter, and most of a long text's is never used.
    this.#full.push(
      this.#bytes.length > CHUNK_BYTES ? this.#bytes.slice(0, this.#at) : this.#bytes.subarray(0, this.#at),
    );
    this.#bytes = new Uint8Array(Math.max(CHUNK_BYTES, length));
    this.#at = 0;
  }
}

export const MOST_PLACES = 22;
const POWERS = Array.from({ length: MOST_PLACES + 2 }, (_, power) => Number(`1e${power}`));

export function lengthOf(chunks: readonly Uint8Array[]): number {
  return chunks.reduce((sum, chunk) => sum + chunk.length, 0);
}
