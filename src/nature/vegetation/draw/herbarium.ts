import type { RenderTarget } from 'three/webgpu';
import type { Vec2 } from '../../../core/math.ts';
import { Geometry } from '../../../geometry/geometry.ts';
import { Material } from '../../../scene/material.ts';
import { BLOCK } from '../blocks.ts';
import type { Form } from '../forms.ts';
import { newAtlas } from './baker.ts';
import { Mode } from './call.ts';
import { type Bindings, Piece } from './piece.ts';
import { Specimen } from './specimen.ts';
import type { Workshop } from './workshop.ts';

const CARD_MATERIAL = new Material({ name: 'cards', roughness: 1, doubleSided: true });
/** A model or a material that is animated would have its plant baked at every frame. */
const FRAMES_BETWEEN_BAKES = 30;
/** A form that is found out of date after so many bakes in a row is taken to be animated. */
const RESTLESS = 3;

/** Each vertex holds its corner, and which of the block's plants it is for. */
function blockOfCards(): Geometry {
  const plants = Array.from({ length: BLOCK }, (_, plant) => plant);
  return new Geometry({
    topology: 'triangles',
    origin: [0, 0, 0],
    positions: Float32Array.from(plants.flatMap((plant) => [-1, -1, plant, 1, -1, plant, -1, 1, plant, 1, 1, plant])),
    indices: Uint32Array.from(plants.flatMap((plant) => [0, 1, 2, 2, 1, 3].map((corner) => 4 * plant + corner))),
  });
}

/** A plot's forms on the GPU, each as meshes and as a cell of one atlas. Each stays as it was until its successor is made. */
export class Herbarium {
  /** What it is to show. Their number cannot change. */
  forms: readonly Form[] = [];
  readonly specimens: Specimen[] = [];
  readonly cards: Piece;
  readonly cells: Vec2;
  readonly #workshop: Workshop;
  readonly #count: number;
  readonly #atlas: RenderTarget;
  readonly #bindings: Bindings;
  readonly #baked: { looks: unknown[]; frame: number; inARow: number }[] = [];

  constructor(workshop: Workshop, count: number, records: Bindings[number]) {
    const columns = Math.ceil(Math.sqrt(count));
    this.cells = [columns, Math.ceil(count / columns)];
    this.#workshop = workshop;
    this.#count = count;
    this.#atlas = newAtlas(...this.cells);
    this.#bindings = [records];
    const layers = this.#atlas.textures.map((current) => ({ current }));
    this.cards = new Piece(workshop, blockOfCards(), CARD_MATERIAL, Mode.Card, [...layers, records]);
  }

  get isWhole(): boolean {
    return this.#baked.length === this.#count;
  }

  get waits(): Promise<void>[] {
    return this.specimens.flatMap(({ simplifying }) => simplifying ?? []);
  }

  cellOf(index: number): Vec2 {
    return [index % this.cells[0], Math.floor(index / this.cells[0])];
  }

  #looksOf(index: number): unknown[] {
    return [this.specimens[index], ...this.specimens[index].levels[0].pieces.flatMap(({ looks }) => looks)];
  }

  #isDue(index: number): boolean {
    if (this.specimens[index]?.shape !== this.forms[index].shape) return true;
    const { looks } = this.#baked[index];
    return this.#looksOf(index).some((look, at) => look !== looks[at]);
  }

  /** Whether any form has yet to be made or baked. */
  get hasWork(): boolean {
    return this.forms.some((_, index) => this.#isDue(index));
  }

  /** The form to take next: one that is missing, or else that which has waited longest. -1 if there is none. */
  #next(urgent: boolean): number {
    if (!this.isWhole) return this.#baked.length < this.forms.length ? this.#baked.length : -1;
    const { frame, tools } = this.#workshop;
    let next = -1;
    for (const [index, baked] of this.#baked.entries()) {
      if (!this.#isDue(index)) {
        baked.inARow = 0;
        continue;
      }
      // While frames run, waiting for an animated one would never end.
      const isUrgent = urgent && !(tools.engine.running && baked.inARow >= RESTLESS);
      if (!isUrgent && frame < baked.frame + FRAMES_BETWEEN_BAKES) continue;
      if (next < 0 || baked.frame < this.#baked[next].frame) next = index;
    }
    return next;
  }

  /** Makes or bakes one form, which takes most of a frame. Returns whether it did. */
  work(urgent: boolean): boolean {
    const [index, { frame, baker }] = [this.#next(urgent), this.#workshop];
    if (index < 0) return false;
    const [{ shape, species }, before] = [this.forms[index], this.specimens[index]];
    if (before?.shape !== shape) {
      this.specimens[index] = new Specimen(this.#workshop, shape, this.#bindings, species.model !== null);
      before?.dispose();
    }
    const { levels, extent } = this.specimens[index];
    baker.bake(levels[0].pieces, extent, this.#atlas, this.cellOf(index));
    this.#baked[index] = { looks: this.#looksOf(index), frame, inARow: (this.#baked[index]?.inARow ?? 0) + 1 };
    if (!this.hasWork) baker.rest();
    return true;
  }

  dispose(): void {
    for (const part of [...this.specimens, this.cards, this.#atlas]) part.dispose();
  }
}
