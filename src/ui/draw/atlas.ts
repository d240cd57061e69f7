import { uniform } from 'three/tsl';
import { DataTexture, LinearFilter, RedFormat, RGBAFormat, Vector2, type WebGPURenderer } from 'three/webgpu';

/** A rectangle that an atlas holds. */
export interface Resident {
  readonly width: number;
  readonly height: number;
  /** Given up once it has a place. */
  texels: Uint8Array | null;
  /** -1 while it has none. */
  atlasX: number;
  atlasY: number;
  /** The last frame that drew it. */
  readonly used: number;
  evict(): void;
}

export const ATLAS_WIDTH = 2048;
/** Rows that are sent together. */
const BAND = 128;
/** Shelves are as high as a multiple of this. */
const SHELF_STEP = 8;
/** An atlas grows to this height before it drops anything, so that looking back at a text finds it there. */
const ROOMY = 1024;

/** A texture of rectangles on shelves. When it is full it keeps those lately drawn, and grows if they need that. */
export class Atlas {
  readonly texture: DataTexture;
  /** One texel, in the texture's coordinates. */
  readonly texel = uniform(new Vector2());
  readonly #channels: number;
  readonly #maxHeight: number;
  readonly #staging: DataTexture;
  /** The unfilled shelf of each height. */
  readonly #shelves = new Map<number, { x: number; y: number }>();
  readonly #dirtyBands = new Set<number>();
  #residents: Resident[] = [];
  #waiting: Resident[] = [];
  #data: Uint8Array;
  #height = 1;
  #filled = 0;

  constructor(channels: 1 | 4, maxHeight: number) {
    const format = channels === 1 ? RedFormat : RGBAFormat;
    this.#channels = channels;
    this.#maxHeight = maxHeight;
    this.#data = new Uint8Array(ATLAS_WIDTH * channels);
    this.#staging = new DataTexture(null, ATLAS_WIDTH, BAND, format);
    this.texture = new DataTexture(this.#data, ATLAS_WIDTH, 1, format);
    Object.assign(this.texture, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
  }

  add(resident: Resident): void {
    this.#waiting.push(resident);
  }

  /** Places and sends what was added, which may move the rest. Returns false if this frame's do not all fit. */
  commit(renderer: WebGPURenderer, frame: number): boolean {
    if (this.#waiting.length === 0) return true;
    const waiting = this.#waiting.sort(tallestFirst);
    this.#waiting = [];
    const homeless = waiting.filter((resident) => !this.#place(resident, this.#data));
    const fitted = homeless.length === 0 || this.#repack(homeless, frame);
    for (const band of this.#dirtyBands) {
      const bytes = BAND * ATLAS_WIDTH * this.#channels;
      this.#staging.image.data = this.#data.subarray(band * bytes, (band + 1) * bytes);
      this.#staging.needsUpdate = true;
      renderer.copyTextureToTexture(this.#staging, this.texture, null, new Vector2(0, band * BAND));
    }
    this.#dirtyBands.clear();
    return fitted;
  }

  /** `from` is the data that it lies in, if it has a place already. */
  #place(resident: Resident, from: Uint8Array): boolean {
    const { width, height, texels } = resident;
    const shelfHeight = shelfFor(resident);
    let shelf = this.#shelves.get(shelfHeight);
    if (!shelf || shelf.x + width > ATLAS_WIDTH) {
      if (this.#filled + shelfHeight > this.#height) return false;
      shelf = { x: 0, y: this.#filled };
      this.#shelves.set(shelfHeight, shelf);
      this.#filled += shelfHeight;
    }
    const channels = this.#channels;
    for (let row = 0; row < height; row++) {
      const start = (texels ? row * width : (resident.atlasY + row) * ATLAS_WIDTH + resident.atlasX) * channels;
      this.#data.set(
        (texels ?? from).subarray(start, start + width * channels),
        ((shelf.y + row) * ATLAS_WIDTH + shelf.x) * channels,
      );
    }
    this.#dirtyBands.add(Math.floor(shelf.y / BAND)).add(Math.floor((shelf.y + height - 1) / BAND));
    Object.assign(resident, { atlasX: shelf.x, atlasY: shelf.y, texels: null });
    shelf.x += width;
    this.#residents.push(resident);
    return true;
  }

  #repack(homeless: readonly Resident[], frame: number): boolean {
    const all = [...this.#residents, ...homeless].sort((a, b) => b.used - a.used);
    const rowsOf = (resident: Resident): number => (resident.width * shelfFor(resident)) / ATLAS_WIDTH;
    const needed = all.reduce((sum, resident) => sum + (resident.used === frame ? rowsOf(resident) : 0), 0);
    const [before, old] = [this.#height, this.#data];
    // Each height of shelf may have one that is all but empty.
    const unfilled = [...new Set(all.map(shelfFor))].reduce((sum, rows) => sum + rows, 0);
    const wanted = Math.max(2 * needed + unfilled, Math.min(2 * before, ROOMY));
    this.#height = Math.min(Math.ceil(wanted / BAND) * BAND, this.#maxHeight);
    this.#data = new Uint8Array(this.#height * ATLAS_WIDTH * this.#channels);
    this.#shelves.clear();
    this.#residents = [];
    this.#filled = 0;

    let room = (this.#height - unfilled) / 2;
    const kept = all.filter((resident) => {
      room -= rowsOf(resident);
      const stays = resident.used === frame || room > 0;
      if (!stays) resident.evict();
      return stays;
    });
    const left = kept
      .sort((a, b) => Number(b.used === frame) - Number(a.used === frame) || tallestFirst(a, b))
      .filter((resident) => !this.#place(resident, old));
    for (const resident of left) resident.evict();

    // The texture object is kept, since built shaders refer to it.
    if (this.#height !== before) this.texture.dispose();
    this.texture.image = { data: this.#data, width: ATLAS_WIDTH, height: this.#height };
    this.texture.needsUpdate = true;
    this.texel.value.set(1 / ATLAS_WIDTH, 1 / this.#height);
    this.#dirtyBands.clear();
    return left.every(({ used }) => used !== frame);
  }

  dispose(): void {
    this.texture.dispose();
    this.#staging.dispose();
  }
}

function shelfFor({ height }: Resident): number {
  return Math.ceil(height / SHELF_STEP) * SHELF_STEP;
}

function tallestFirst(a: Resident, b: Resident): number {
  return b.height - a.height;
}
