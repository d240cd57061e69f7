import type { Palette } from '../../animation/poses.ts';
import { BOX, Entry, HIGH } from '../../kernels/layout.ts';
import type { Body } from '../../visibility/bodies.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Viewpoint } from '../../visibility/viewpoint.ts';
import { Table } from '../gpu/table.ts';

/** Palettes that are no longer drawn stay on the GPU until there are this many texels, and four times what is drawn. */
const SPARE_TEXELS = 1 << 18;

interface Stored {
  readonly address: number;
  version: number;
  frame: number;
}

/** Gives the shaders the pose of each deforming mesh that a frame draws. Those that no view shows are never posed. */
export class PoseTables {
  /** A texel for each entry: where its palette is, its joints, and where its morphs are listed and how many. */
  readonly entries = new Table<Float32Array>(new Float32Array(0));
  /** Three texels a joint. A palette stays from frame to frame, and is sent again only if it changes. */
  readonly palettes = new Table<Float32Array>(new Float32Array(0));
  readonly #slots: Slots;
  readonly #stored = new Map<Palette, Stored>();
  #entriesEnd = 0;
  #palettesEnd = 0;
  #drawnTexels = 0;
  #frame = 0;

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  beginFrame(): void {
    if (this.#palettesEnd > Math.max(SPARE_TEXELS, this.#drawnTexels * 4) || this.#slots.bodies.size === 0) {
      if (this.#stored.size > 0) this.#stored.clear();
      this.#palettesEnd = 0;
    }
    this.#entriesEnd = this.#drawnTexels = 0;
    this.#frame++;
  }

  /** Poses some entries of the frame's list, as finely as any viewpoint needs. Returns the first one's texel. */
  add(list: Uint32Array, first: number, count: number, viewpoints: readonly Viewpoint[]): number {
    const { bodies } = this.#slots;
    const start = this.#entriesEnd;
    this.#entriesEnd += count;
    this.entries.reserve(this.#entriesEnd);
    for (let i = 0; i < count; i++) {
      const slot = list[first + i] & Entry.Slot;
      const body = bodies.get(slot) as Body;
      const palette = body.palette(this.#toleranceOf(slot, viewpoints));
      const morphsAt = this.#entriesEnd;
      if (body.margin > 0) this.#listMorphs(body);
      const { data } = this.entries;
      const at = (start + i) * 4;
      data[at] = palette ? this.#addressOf(palette) : 0;
      data[at + 1] = palette ? palette.rows.length / 12 : 0;
      data[at + 2] = morphsAt;
      data[at + 3] = this.#entriesEnd - morphsAt;
    }
    this.entries.mark(start, this.#entriesEnd - start);
    return start;
  }

  /** In the mesh's units. It does not depend on the view, so that a shadow and both eyes show one pose. */
  #toleranceOf(slot: number, viewpoints: readonly Viewpoint[]): number {
    const { origin, inherited } = this.#slots;
    const boxes = this.#slots.boxes.data;
    const at = slot * BOX;
    let least = Infinity;
    for (const { sector, eye, perMetre, atAnyDistance } of viewpoints) {
      if (sector !== inherited[slot].sector) continue;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const from = eye[axis] - origin[axis];
        const outside = Math.max(boxes[at + axis] - from, from - boxes[at + HIGH + axis], 0);
        squared += outside * outside;
      }
      least = Math.min(least, atAnyDistance + perMetre * Math.sqrt(squared));
    }
    return least < Infinity ? (least / boxes[at + 3]) * (this.#slots.bodies.get(slot) as Body).stretch : 0;
  }

  /** A texel for each morph that has any weight: its number, and that weight. */
  #listMorphs(body: Body): void {
    const weights = body.weightsNow();
    const count = Math.min(weights.length, this.#slots.geometries[body.slot]?.values.morphs?.length ?? 0);
    const data = this.entries.reserve(this.#entriesEnd + count);
    for (let morph = 0; morph < count; morph++) {
      if (weights[morph] === 0) continue;
      data[this.#entriesEnd * 4] = morph;
      data[this.#entriesEnd++ * 4 + 1] = weights[morph];
    }
  }

  #addressOf(palette: Palette): number {
    const texels = palette.rows.length / 4;
    let stored = this.#stored.get(palette);
    if (!stored) {
      stored = { address: this.#palettesEnd, version: -1, frame: 0 };
      this.#stored.set(palette, stored);
      this.#palettesEnd += texels;
    }
    if (stored.version !== palette.version) {
      stored.version = palette.version;
      this.palettes.reserve(this.#palettesEnd).set(palette.rows, stored.address * 4);
      this.palettes.mark(stored.address, texels);
    }
    if (stored.frame !== this.#frame) this.#drawnTexels += texels;
    stored.frame = this.#frame;
    return stored.address;
  }
}
