import { fromBase64 } from '@exodus/bytes/base64.js';
import { binary } from './binary.generated.ts';

/** The byte address of a column. */
type At = number;

/** Each function is described where it is written, in `assembly/`. */
export interface Kernels {
  memory: WebAssembly.Memory;
  collectStale(roots: At, rootCount: number, links: At, stale: At, out: At): number;
  stalePath(node: number, links: At, stale: At, out: At): number;
  compose(list: At, count: number, links: At, locals: At, worlds: At, overrides: At, masks: At): void;
  placeSlots(
    list: At,
    count: number,
    worlds: At,
    shapeOf: At,
    shapes: At,
    originX: number,
    originY: number,
    originZ: number,
    matrices: At,
    boxes: At,
    runs: At,
    states: At,
    flipped: At,
  ): number;
  packMatrices(list: At, count: number, matrices: At, out: At): void;
  cullBoxes(
    boxes: At,
    runs: At,
    flags: At,
    slotCount: number,
    wanted: number,
    planes: At,
    planeCount: number,
    out: At,
  ): number;
  unionBoxes(boxes: At, flags: At, slotCount: number, wanted: number, out: At): void;
  groupByBatch(list: At, count: number, batchOf: At, batchCount: number, ends: At, out: At): void;
}

let compiled: WebAssembly.Module | undefined;

/** A fresh instance with its own memory, so that two worlds share nothing. */
export function instantiateKernels(): Kernels {
  compiled ??= new WebAssembly.Module(fromBase64(binary));
  return new WebAssembly.Instance(compiled).exports as unknown as Kernels;
}
