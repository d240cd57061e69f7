interface ArrayType<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const SLAB_BYTES = 2 ** 20;

/**
 * Cuts small arrays from shared buffers. A CAD export has tens of thousands of small meshes, and a buffer for each
 * array is slow to make, to collect and to send between threads.
 */
export class Slabs {
  #slab = new ArrayBuffer(0);
  #used = 0;

  /** Filled with zeros. */
  take<T>(Type: ArrayType<T>, length: number): T {
    const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8) * 8;
    if (bytes > SLAB_BYTES / 16) return new Type(new ArrayBuffer(bytes), 0, length);
    if (this.#used + bytes > this.#slab.byteLength) {
      // Slabs grow with the model, so that a small one wastes little.
      this.#slab = new ArrayBuffer(Math.min(SLAB_BYTES, Math.max(this.#slab.byteLength, bytes) * 2));
      this.#used = 0;
    }
    this.#used += bytes;
    return new Type(this.#slab, this.#used - bytes, length);
  }

  floats(length: number): Float32Array {
    return this.take<Float32Array>(Float32Array, length);
  }

  /** Of 16 bits if that is enough. 65535 is never an index, since it would restart a strip on WebGL2. */
  indices(length: number, vertexCount: number): Uint16Array | Uint32Array {
    return this.take<Uint16Array | Uint32Array>(vertexCount < 65535 ? Uint16Array : Uint32Array, length);
  }
}
