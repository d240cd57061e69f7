type Numbers = Float32Array | Float64Array | Uint32Array;

/** A list of numbers whose length is not known ahead. */
export class NumberList<T extends Numbers> {
  length = 0;
  #values: T;
  readonly #Type: new (
    length: number,
  ) => T;

  constructor(Type: new (length: number) => T, expected = 64) {
    this.#Type = Type;
    this.#values = new Type(Math.max(expected, 4));
  }

  get values(): T {
    return this.#values.subarray(0, this.length) as T;
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const old = this.#values;
      this.#values = new this.#Type(old.length * 2);
      this.#values.set(old);
    }
    this.#values[this.length++] = value;
  }
}
