import { Table, WIDTH } from '../gpu/table.ts';
import type { VertexArrays } from './vertex-arrays.ts';

type Morphs = NonNullable<VertexArrays['morphs']>;

/** As many lines as any device of the last ten years allows. */
const MOST_TEXELS = WIDTH * 8192;
const SPARE_TEXELS = 1 << 20;

/** Texels for each vertex of each morph: its offset, then its normal's if any morph has those. */
export function morphStride(morphs: Morphs): number {
  return morphs.some(({ normals }) => normals) ? 2 : 1;
}

/** The morphs of the geometries that are drawn, each written when it is first needed. */
export class MorphTable {
  readonly table = new Table<Float32Array>(new Float32Array(0));
  readonly #stored = new Map<Morphs, { address: number; frame: number }>();
  readonly #warn: (code: string, message: string) => void;
  #end = 0;
  #drawnTexels = 0;
  #frame = 0;
  #refused = false;

  constructor(warn: (code: string, message: string) => void) {
    this.#warn = warn;
  }

  beginFrame(): void {
    const wasted = this.#end - this.#drawnTexels;
    if (wasted > (this.#refused ? 0 : Math.max(SPARE_TEXELS, this.#drawnTexels * 3))) {
      this.#stored.clear();
      this.#end = 0;
    }
    this.#drawnTexels = 0;
    this.#refused = false;
    this.#frame++;
  }

  /** -1 if there is no room. */
  addressOf(morphs: Morphs): number {
    const stride = morphStride(morphs);
    const vertices = morphs[0].positions.length / 3;
    const texels = morphs.length * vertices * stride;
    let stored = this.#stored.get(morphs);
    if (!stored && this.#end + texels > MOST_TEXELS) {
      this.#refused = true;
      if (this.#drawnTexels + texels > MOST_TEXELS)
        this.#warn('too-many-morphs', 'a mesh is drawn without its morphs, as those in view pass 256 MB');
      return -1;
    }
    if (!stored) {
      stored = { address: this.#end, frame: 0 };
      this.#stored.set(morphs, stored);
      this.#end += texels;
      this.#write(morphs, stored.address, stride, vertices);
      this.table.mark(stored.address, texels);
    }
    if (stored.frame !== this.#frame) this.#drawnTexels += texels;
    stored.frame = this.#frame;
    return stored.address;
  }

  #write(morphs: Morphs, address: number, stride: number, vertices: number): void {
    const data = this.table.reserve(this.#end, MOST_TEXELS);
    let at = address * 4;
    for (const { positions, normals } of morphs) {
      for (let from = 0; from < vertices * 3; from += 3, at += stride * 4) {
        for (let axis = 0; axis < 3; axis++) {
          data[at + axis] = positions[from + axis];
          if (stride > 1) data[at + 4 + axis] = normals ? normals[from + axis] : 0;
        }
      }
    }
  }
}
