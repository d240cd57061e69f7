import { Box3 } from 'three';
import type { BVH } from 'three-mesh-bvh';
// @ts-expect-error Only the package's index has types, and that takes three times as long to import.
import { BVH as Untyped } from 'three-mesh-bvh/src/core/BVH.js';
import { CORNERS, type Geometry, type GeometryData } from '../geometry/geometry.ts';

/** A geometry with no more primitives than this is quicker to scan. */
const FEW = 48;
/** Each run of this many primitives has its own tree, so a first pick on a huge mesh builds only what it reaches. */
const RUN = 32_768;
/** After an edit, so many searches scan. A mesh that deforms at each frame then never pays for a tree. */
const SCANS_AFTER_EDIT = 4;

export interface Search {
  /** Lower is searched first; infinity leaves the box out. The box is in the geometry's own space. */
  rank(box: Box3): number;
  /** Whether a box of that rank still matters. */
  wants(rank: number): boolean;
  /** True ends the search. */
  visit(primitive: number): boolean;
}

/** Writes the box around some primitives, as minimum then maximum. */
function writeBounds(data: GeometryData, first: number, count: number, out: Float32Array, at: number): void {
  const { positions, indices, topology } = data;
  const [start, end] = [first * CORNERS[topology], (first + count) * CORNERS[topology]];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = start; i < end; i++) {
      const value = positions[(indices ? indices[i] : i) * 3 + axis];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    out[at + axis] = low;
    out[at + axis + 3] = high;
  }
}

/** The library's tree over one run. It sorts a list of its own, so the geometry's arrays stay as they are. */
class RunTree extends (Untyped as new () => BVH & { init(options: object): void }) {
  readonly primitiveBuffer: Uint16Array;
  readonly primitiveBufferStride = 1;
  readonly #data: GeometryData;
  readonly #first: number;

  constructor(data: GeometryData, first: number, count: number) {
    super();
    this.#data = data;
    this.#first = first;
    this.primitiveBuffer = new Uint16Array(count).map((_, i) => i);
    this.init({ verbose: false });
  }

  getRootRanges(): { offset: number; count: number }[] {
    return [{ offset: 0, count: this.primitiveBuffer.length }];
  }

  writePrimitiveBounds(index: number, out: Float32Array, at: number): void {
    writeBounds(this.#data, this.#first + this.primitiveBuffer[index], 1, out, at);
  }

  search(search: Search): boolean {
    return this.shapecast({
      boundsTraverseOrder: (box) => search.rank(box),
      intersectsBounds: (_box, _isLeaf, rank) => search.wants(rank as number),
      intersectsRange: (offset, count) => {
        for (let i = offset; i < offset + count; i++) {
          if (search.visit(this.#first + this.primitiveBuffer[i])) return true;
        }
        return false;
      },
    });
  }
}

interface Run {
  first: number;
  count: number;
  box: Box3;
  tree?: RunTree;
}

interface Entry {
  data: GeometryData;
  scansLeft: number;
  runs?: Run[];
}

const entries = new WeakMap<Geometry, Entry>();

function entryOf(geometry: Geometry): Entry {
  const data = geometry.values;
  const old = entries.get(geometry);
  if (old?.data.positions === data.positions && old.data.indices === data.indices) {
    if (old.data.topology === data.topology) return old;
  }
  const entry = { data, scansLeft: old ? SCANS_AFTER_EDIT : 0 };
  entries.set(geometry, entry);
  return entry;
}

function runsOf(data: GeometryData, total: number): Run[] {
  const bounds = new Float32Array(6);
  return Array.from({ length: Math.ceil(total / RUN) }, (_, index) => {
    const [first, count] = [index * RUN, Math.min(RUN, total - index * RUN)];
    writeBounds(data, first, count, bounds, 0);
    return { first, count, box: new Box3().setFromArray(bounds) };
  });
}

/** Visits at least the triangles, lines or points whose boxes are wanted. Returns whether a visit ended the search. */
export function searchPrimitives(geometry: Geometry, search: Search): boolean {
  const total = Math.floor(geometry.cornerCount / CORNERS[geometry.values.topology]);
  const entry = total > FEW ? entryOf(geometry) : null;
  if (!entry || entry.scansLeft-- > 0) {
    for (let primitive = 0; primitive < total; primitive++) if (search.visit(primitive)) return true;
    return false;
  }
  entry.runs ??= runsOf(entry.data, total);
  const ranked = entry.runs.map((run) => ({ run, rank: search.rank(run.box) })).filter(({ rank }) => rank < Infinity);
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .some(({ run, rank }) => {
      if (!search.wants(rank)) return false;
      run.tree ??= new RunTree(entry.data, run.first, run.count);
      return run.tree.search(search);
    });
}
