import { BufferAttribute, BufferGeometry } from 'three/webgpu';
import { remember } from '../../files/remember.ts';
import { ATTRIBUTE_SIZES } from '../../geometry/geometry.ts';
import type { Column } from '../../kernels/arena.ts';
import { Entry } from '../../kernels/layout.ts';
import { ATTRIBUTE_NAMES } from '../shading/variant.ts';
import { Batch } from './batch.ts';
import type { DrawCall } from './draw-call.ts';
import type { Room } from './room.ts';
import type { Style } from './styles.ts';
import { cornersOf, type VertexArrays } from './vertex-arrays.ts';

/** Bounds the copying that one edit can cause. */
const MAX_VERTICES = 1 << 18;
const MAX_RANGES = 32;

/** Both are -1 until it is written. */
interface Place {
  firstVertex: number;
  firstIndex: number;
}

interface Part extends Place {
  arrays: VertexArrays;
}

const verticesOf = ({ positions }: VertexArrays): number => positions.length / 3;
const sizeOf = (arrays: VertexArrays): string => `${verticesOf(arrays)} ${cornersOf(arrays)}`;

/** Small meshes copied into one set of buffers, each vertex marked with its slot, so that they still move apart. */
export class Page extends Batch {
  readonly merged = true;
  /** They hold those of its parts that have so many levels. */
  override readonly coarser: Page[] = [];
  protected geometry = new BufferGeometry();
  /** For each slot of the world: its first index in its page, and how many. */
  readonly #ranges: Column<Uint32Array>;
  readonly #parts = new Map<number, Part>();
  readonly #unwritten = new Set<number>();
  /** By their sizes, the places that parts have left. Terrain's chunks come and go all the time, and are all alike. */
  readonly #holes = new Map<string, Place[]>();
  readonly #live = { vertices: 0, indices: 0 };
  readonly #used = { vertices: 0, indices: 0 };
  readonly #capacity = { vertices: 0, indices: 0 };
  /** What is left of the room that it was opened with. A page that has such room keeps one set of buffers for life. */
  readonly #spare: Room | null;

  constructor(style: Style, ranges: Column<Uint32Array>, room?: Room) {
    super(style);
    this.#spare = room ? { ...room } : null;
    if (room) this.#allocate(room);
    this.#ranges = ranges;
  }

  get empty(): boolean {
    return this.#parts.size === 0;
  }

  hasRoomFor(arrays: VertexArrays): boolean {
    const spare = this.#spare;
    if (!spare) return this.#live.vertices + verticesOf(arrays) <= MAX_VERTICES;
    const hasHole = Boolean(this.#holes.get(sizeOf(arrays))?.length);
    return hasHole || (verticesOf(arrays) <= spare.vertices && cornersOf(arrays) <= spare.indices);
  }

  /** Adds a part, or replaces one; one of the same size keeps its place. */
  put(slot: number, arrays: VertexArrays): void {
    this.remove(slot);
    const hole = this.#holes.size > 0 ? this.#holes.get(sizeOf(arrays))?.pop() : undefined;
    this.#parts.set(slot, { arrays, firstVertex: hole?.firstVertex ?? -1, firstIndex: hole?.firstIndex ?? -1 });
    this.#unwritten.add(slot);
    if (this.#spare && !hole) {
      this.#spare.vertices -= verticesOf(arrays);
      this.#spare.indices -= cornersOf(arrays);
    }
    this.#live.vertices += verticesOf(arrays);
    this.#live.indices += cornersOf(arrays);
  }

  /** Replaces a part's coarser levels. `rangesAt` gives the column of ranges for a level. */
  putLevels(slot: number, levels: readonly VertexArrays[], rangesAt: (level: number) => Column<Uint32Array>): void {
    for (const page of this.coarser) page.remove(slot);
    for (const [index, arrays] of levels.entries()) {
      this.coarser[index] ??= new Page(this.style, rangesAt(index + 1));
      this.coarser[index].put(slot, arrays);
    }
  }

  remove(slot: number): void {
    for (const page of this.coarser) page.remove(slot);
    const part = this.#parts.get(slot);
    if (!part) return;
    const { firstVertex, firstIndex } = part;
    if (firstVertex >= 0)
      remember(this.#holes, sizeOf(part.arrays), (): Place[] => []).push({ firstVertex, firstIndex });
    this.#parts.delete(slot);
    this.#unwritten.delete(slot);
    this.#live.vertices -= verticesOf(part.arrays);
    this.#live.indices -= cornersOf(part.arrays);
  }

  /** Writes what was put. When the buffers are full, or mostly holes, all parts are packed into new ones. */
  commit(): void {
    while (this.coarser.at(-1)?.empty) this.coarser.pop()?.dispose();
    for (const page of this.coarser) page.commit();
    let { vertices, indices } = this.#used;
    for (const slot of this.#unwritten) {
      const { arrays, firstVertex } = this.#parts.get(slot) as Part;
      if (firstVertex >= 0) continue;
      vertices += verticesOf(arrays);
      indices += cornersOf(arrays);
    }
    const capacity = this.#capacity;
    const isSparse = !this.#spare && this.#live.vertices * 4 < capacity.vertices;
    const repack = vertices > capacity.vertices || indices > capacity.indices || isSparse;
    if (repack) {
      // A page that has had to grow once will likely grow again.
      const [slack, live] = [capacity.vertices > 0 ? 1.5 : 1, this.#live];
      this.#allocate({ vertices: Math.ceil(live.vertices * slack), indices: Math.ceil(live.indices * slack) });
    }
    // In slot order, which is the order of culling, so that neighbours join into one range.
    for (const slot of Uint32Array.from(repack ? this.#parts.keys() : this.#unwritten).sort())
      this.#write(slot, repack);
    this.#unwritten.clear();
  }

  #allocate({ vertices, indices }: Room): void {
    Object.assign(this.#capacity, { vertices, indices });
    Object.assign(this.#used, { vertices: 0, indices: 0 });
    this.#holes.clear();
    this.geometry.dispose();
    this.geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(indices), 1));
    this.geometry.setAttribute('slot', new BufferAttribute(new Float32Array(vertices), 1));
    for (const name of this.style.variant.attributes) {
      const size = ATTRIBUTE_SIZES[name];
      this.geometry.setAttribute(ATTRIBUTE_NAMES[name], new BufferAttribute(new Float32Array(vertices * size), size));
    }
  }

  #write(slot: number, repacking: boolean): void {
    const part = this.#parts.get(slot) as Part;
    const { arrays } = part;
    const [vertices, corners] = [verticesOf(arrays), cornersOf(arrays)];
    const ranges = this.#ranges.data;
    if (repacking || part.firstVertex < 0) {
      part.firstVertex = this.#used.vertices;
      part.firstIndex = this.#used.indices;
      this.#used.vertices += vertices;
      this.#used.indices += corners;
    }
    const edit = (attribute: BufferAttribute, first: number, count: number): BufferAttribute['array'] => {
      if (!repacking) markWritten(attribute, first * attribute.itemSize, count * attribute.itemSize);
      return attribute.array;
    };
    const { firstVertex, firstIndex } = part;
    ranges[slot * 2] = firstIndex;
    ranges[slot * 2 + 1] = corners;
    const attributes = this.geometry.attributes as Record<string, BufferAttribute>;
    edit(attributes.slot, firstVertex, vertices).fill(slot, firstVertex, firstVertex + vertices);
    for (const name of this.style.variant.attributes) {
      edit(attributes[ATTRIBUTE_NAMES[name]], firstVertex, vertices).set(
        arrays[name] ?? [],
        firstVertex * ATTRIBUTE_SIZES[name],
      );
    }
    const indices = edit(this.geometry.index as BufferAttribute, firstIndex, corners);
    for (let i = 0; i < corners; i++) indices[firstIndex + i] = firstVertex + (arrays.indices ? arrays.indices[i] : i);
  }

  fill(call: DrawCall, list: Uint32Array): number {
    call.reserveRanges(call.slotCount);
    const { _multiDrawStarts: starts, _multiDrawCounts: counts } = call;
    const ranges = this.#ranges.data;
    let last = -1;
    let end = -1;
    let total = 0;
    for (let i = call.firstSlot; i < call.firstSlot + call.slotCount; i++) {
      const slot = list[i] & Entry.Slot;
      const first = ranges[slot * 2];
      const count = ranges[slot * 2 + 1];
      if (first === end) {
        counts[last] += count;
      } else {
        starts[++last] = first * 4;
        counts[last] = count;
      }
      end = first + count;
      total += count;
    }
    call._multiDrawCount = last + 1;
    return total;
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
  }
}

/** Too many ranges become one, since three clears them only for attributes that a shader reads. */
function markWritten(attribute: BufferAttribute, start: number, count: number): void {
  const ranges = attribute.updateRanges;
  const last = ranges.at(-1);
  if (last && last.start + last.count === start) last.count += count;
  else ranges.push({ start, count });
  if (ranges.length > MAX_RANGES) {
    const first = Math.min(...ranges.map((range) => range.start));
    const end = Math.max(...ranges.map((range) => range.start + range.count));
    ranges.splice(0, ranges.length, { start: first, count: end - first });
  }
  attribute.needsUpdate = true;
}
