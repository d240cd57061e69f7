import { BufferAttribute, InstancedBufferGeometry, type NodeMaterial } from 'three/webgpu';
import type { Geometry } from '../../geometry/geometry.ts';
import { Batch, type Manner } from '../batching/batch.ts';
import type { DrawCall } from '../batching/draw-call.ts';
import type { Style } from '../batching/styles.ts';
import { Texel } from '../shading/material-table.ts';
import type { Programs } from '../shading/programs.ts';
import type { Atlas } from './atlas.ts';
import type { Baker } from './baker.ts';
import type { CardCall } from './card.ts';
import type { Impostors } from './impostors.ts';

/** After a change to what was baked, baking waits this long, so that a film on a texture is never baked. */
const FRAMES_TO_SETTLE = 30;

/** Draws the slots of an instanced batch as cards that face the eye. */
export class ImpostorBatch extends Batch {
  readonly merged = false;
  override readonly writesDepth = true;
  framesToWait = 0;
  protected readonly geometry = new InstancedBufferGeometry();
  readonly #impostors: Impostors;
  readonly #source: Geometry;
  readonly #materials: ReadonlySet<number>;
  /** Where in a material's entry the constants are that change what is baked, in floats. */
  readonly #shaping: number[];
  #atlas: Atlas | null = null;
  #bakedFrom = '';

  /** `materials` holds the addresses of the slots' materials, and may grow. */
  constructor(impostors: Impostors, style: Style, source: Geometry, materials: ReadonlySet<number>) {
    super(style);
    this.#impostors = impostors;
    this.#source = source;
    this.#materials = materials;
    const { alpha, maps } = style.variant;
    this.#shaping = [
      ...(alpha === 'mask' ? [Texel.Color * 4 + 3, Texel.Surface * 4 + 2] : []),
      ...(maps.some(({ name }) => name === 'normalMap' || name === 'bumpMap') ? [Texel.Emissive * 4 + 3] : []),
      ...maps.flatMap(({ transform }) => (transform === null ? [] : [0, 1, 2, 4, 5, 6].map((i) => transform * 4 + i))),
    ];
    this.geometry.setAttribute(
      'position',
      new BufferAttribute(new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]), 3),
    );
    this.geometry.setIndex([0, 1, 2, 2, 1, 3]);
  }

  /** Whether its cards can stand for the meshes now. If they could once baked, it joins the queue for that. */
  claim(): boolean {
    const atlas = this.#currentAtlas();
    if (atlas && !atlas.baked) this.#impostors.queue.add(this);
    return atlas?.baked ?? false;
  }

  get isBaked(): boolean {
    return this.#atlas?.baked ?? false;
  }

  get isQueued(): boolean {
    return this.#impostors.queue.has(this);
  }

  /** Returns whether there is no more to do. */
  bakeRow(baker: Baker): boolean {
    const atlas = this.#currentAtlas();
    if (atlas && !atlas.baked) baker.bakeRow(atlas);
    return atlas?.baked ?? true;
  }

  /** Emptied if what it was baked from has changed. Null if one atlas cannot show every slot, or there is no room. */
  #currentAtlas(): Atlas | null {
    const { hooks, materials } = this.#impostors.data;
    // A hook may paint or bend each slot in its own way.
    if (hooks.length > 0) return null;
    const [first] = this.#materials;
    const constant = (material: number, at: number): number => materials.data[material * 4 + at];
    for (const at of this.#shaping) {
      for (const material of this.#materials) if (constant(material, at) !== constant(first, at)) return null;
    }
    this.#atlas ??= this.#impostors.open(this.style, this.#source);
    if (!this.#atlas) return null;
    const from = `${this.#shaping.map((at) => constant(first, at))} ${this.style.textures.map(({ current }) => current?.id)}`;
    if (from !== this.#bakedFrom) {
      if (this.#atlas.rowsBaked > 0 || this.framesToWait > 0) this.framesToWait = FRAMES_TO_SETTLE;
      this.#bakedFrom = from;
      Object.assign(this.#atlas, { material: first, rowsBaked: 0 });
    }
    return this.#atlas;
  }

  protected override program(programs: Programs, manner: Manner): NodeMaterial {
    return this.#impostors.programs.get(this.style.variant, manner, programs.version);
  }

  fill(call: DrawCall): number {
    (call as CardCall).atlas = this.#atlas as Atlas;
    return call.slotCount * 6;
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.#impostors.queue.delete(this);
    if (this.#atlas) this.#impostors.close(this.#atlas);
  }
}
