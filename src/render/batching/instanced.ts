import { BufferAttribute, InstancedBufferGeometry } from 'three/webgpu';
import { ATTRIBUTE_SIZES, type AttributeName, type Geometry } from '../../geometry/geometry.ts';
import type { ShapeLevel } from '../../visibility/shapes.ts';
import type { ImpostorBatch } from '../impostors/batch.ts';
import type { Purpose } from '../shading/programs.ts';
import { ATTRIBUTE_NAMES } from '../shading/variant.ts';
import { Batch } from './batch.ts';
import type { DrawCall } from './draw-call.ts';
import type { Style } from './styles.ts';
import { arraysOf, cornersOf, type Form, type VertexArrays } from './vertex-arrays.ts';

const NAMES = Object.keys(ATTRIBUTE_SIZES) as AttributeName[];

/** The GPU buffers of one geometry, shared by every style that instances it. */
export class Buffers {
  users = 0;
  geometry = new InstancedBufferGeometry();
  arrays: VertexArrays | null = null;
  #version = -1;

  refresh(source: Geometry, form: Form): void {
    if (this.#version === source.version) return;
    this.#version = source.version;
    const [before, arrays] = [this.arrays, arraysOf(source, form, this.arrays)];
    this.arrays = arrays;
    if (
      before &&
      before.indices === arrays.indices &&
      before.source.joints === source.values.joints &&
      before.source.weights === source.values.weights &&
      NAMES.every((name) => before[name]?.length === arrays[name]?.length)
    ) {
      for (const name of NAMES.filter((changed) => before[changed] !== arrays[changed])) {
        Object.assign(this.geometry.attributes[ATTRIBUTE_NAMES[name]], { array: arrays[name], needsUpdate: true });
      }
      return;
    }
    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry();
    if (arrays.indices) this.geometry.setIndex(new BufferAttribute(arrays.indices, 1));
    for (const name of NAMES) {
      const array = arrays[name];
      if (array) this.geometry.setAttribute(ATTRIBUTE_NAMES[name], new BufferAttribute(array, ATTRIBUTE_SIZES[name]));
    }
    if (!arrays.joints || !arrays.weights) return;
    this.geometry.setAttribute('joints', new BufferAttribute(new Float32Array(arrays.joints), 4));
    this.geometry.setAttribute('weights', new BufferAttribute(arrays.weights, 4));
  }
}

export type BufferCache = Record<Form, Map<Geometry, Buffers>>;

/** Any number of slots that show one geometry. */
export class InstancedBatch extends Batch {
  readonly merged = false;
  readonly #source: Geometry;
  readonly #caches: BufferCache;
  readonly #cache: Map<Geometry, Buffers>;
  readonly #buffers: Buffers;
  #levels: readonly ShapeLevel[] = [];
  #impostor: ImpostorBatch | null = null;
  #impostorLevel = Infinity;

  constructor(style: Style, source: Geometry, cache: BufferCache) {
    super(style);
    this.#source = source;
    this.#caches = cache;
    this.#cache = cache[style.form];
    this.#buffers = this.#cache.get(source) ?? new Buffers();
    this.#cache.set(source, this.#buffers);
    this.#buffers.users++;
    this.refresh();
  }

  protected get geometry(): InstancedBufferGeometry {
    return this.#buffers.geometry;
  }

  get arrays(): VertexArrays {
    return this.#buffers.arrays as VertexArrays;
  }

  get impostor(): ImpostorBatch | null {
    return this.#impostor;
  }

  /** Catches up with edits to the geometry. */
  refresh(): void {
    this.#buffers.refresh(this.#source, this.style.form);
  }

  setLevels(levels: readonly ShapeLevel[], impostorOf: (source: Geometry) => ImpostorBatch | null): void {
    if (levels === this.#levels) return;
    this.#levels = levels;
    for (const batch of this.coarser.splice(0)) batch.dispose();
    for (const { geometry } of levels) this.coarser.push(new InstancedBatch(this.style, geometry, this.#caches));
    const index = levels.findIndex(({ impostor }) => impostor);
    this.#impostor?.dispose();
    // It is baked from a finer level than the one that it replaces, so that their errors do not add up.
    const source =
      index < 0 ? null : (levels.findLast(({ error }) => error <= levels[index].error / 4)?.geometry ?? this.#source);
    this.#impostor = source && impostorOf(source);
    this.#impostorLevel = index + 1;
  }

  override atLevel(level: number, purpose: Purpose): Batch {
    return level >= this.#impostorLevel && this.#impostor?.claim() ? this.#impostor : super.atLevel(level, purpose);
  }

  fill(call: DrawCall): number {
    const { arrays } = this;
    call.vertexCount = arrays.positions.length / 3;
    call.meshOrigin.fromArray(arrays.source.origin);
    return call.slotCount * cornersOf(arrays);
  }

  override dispose(): void {
    super.dispose();
    this.#impostor?.dispose();
    if (--this.#buffers.users > 0) return;
    this.#buffers.geometry.dispose();
    this.#cache.delete(this.#source);
  }
}
