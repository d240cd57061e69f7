import { fromBase64 } from '@exodus/bytes/base64.js';
import { binary } from './binary.generated.ts';

/** The byte address of a column. */
type At = number;
type Flag = 0 | 1;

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
    states: At,
    flipped: At,
  ): number;
  packMatrices(list: At, count: number, matrices: At, out: At): void;
  groupEntries(list: At, count: number, batchOf: At, keyCount: number, ends: At, out: At): void;

  bindIndex(boxes: At, flags: At, paints: At, leaves: At, branches: At): void;
  newBranch(height: number): number;
  freeBranch(branch: number): void;
  rootOf(slot: number): number;
  insertSlot(root: number, slot: number): void;
  removeSlot(slot: number): void;
  touchSlots(list: At, count: number): void;
  followSlots(list: At, count: number): void;
  tightenTree(root: number): void;
  refit(root: number): Flag;
  findStrays(list: At, count: number, out: At): number;
  rebuild(root: number, list: At, added: number): void;
  enclose(root: number, wanted: number, out: At): void;

  bindPlanes(planes: At, count: number): void;
  beginWalk(bits: At, wanted: number): void;
  walk(root: number, inside: Flag): void;
  listFound(slotCount: number, out: At): number;

  setViewpoint(...eyeGazeAndTolerances: number[]): void;
  beginMerging(out: At): void;
  resumeMerging(count: number): void;
  joinWalks(list: At, count: number): void;
  countStandIns(): number;
  countMerged(): number;
  bindLevels(
    shapeOf: At,
    levels: At,
    bandOf: At,
    bands: At,
    worlds: At,
    originX: number,
    originY: number,
    originZ: number,
    distanceScale: number,
    fading: Flag,
  ): void;
  chooseLevels(list: At, count: number, standIns: At, firstStandIn: number, marks: At, asking: At, out: At): number;
  countShown(): number;
  countAsked(): number;
  chosenByEye(): Flag;

  bindCoverage(buffer: At, width: number, height: number): void;
  clearCoverage(): void;
  coverOutside(points: At, count: number, matrix: At, scratch: At): void;
  bindOcclusion(
    settings: At,
    items: At,
    matrices: At,
    states: At,
    pool: At,
    scratch: At,
    slotHistory: At,
    branchHistory: At,
    cuts: At,
    cutCount: number,
  ): void;
  occlude(root: number): void;
  hidesBox(box: At): Flag;
  takeTrianglesDrawn(): number;
  countTilesMerged(): number;
}

let compiled: WebAssembly.Module | undefined;

/** A fresh instance with its own memory, so that two worlds share nothing. */
export function instantiateKernels(): Kernels {
  compiled ??= new WebAssembly.Module(fromBase64(binary));
  return new WebAssembly.Instance(compiled).exports as unknown as Kernels;
}
