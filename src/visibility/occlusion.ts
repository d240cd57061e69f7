import { type Box3, Matrix4, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import { type Column, Rows } from '../kernels/arena.ts';
import { BOX, BRANCH, HIGH, OcclusionField, WALK_ITEMS } from '../kernels/layout.ts';
import { poseFrom, type View } from '../scene/view.ts';
import { Occluders } from './occluders.ts';
import type { Slots } from './slots.ts';
import type { OcclusionWork } from './thrift.ts';

export type Pixels = readonly [width: number, height: number];

/** The occlusion buffer as a picture, with its first row at the top. */
export interface OcclusionPicture {
  readonly width: number;
  readonly height: number;
  /** Metres along the view's axis beyond which each pixel is hidden; infinite where nothing is. */
  readonly depth: Float32Array;
}

/** Areas are in the buffer's pixels, and budgets are for one view. */
const EFFORTS = {
  thrifty: { pixels: 448 * 256, minArea: 200, areaPerTriangle: 32, triangles: 40_000, made: 20_000, rounds: 3 },
  thorough: { pixels: 1024 * 576, minArea: 32, areaPerTriangle: 1, triangles: 1e6, made: 4e6, rounds: 12 },
};
const MAX_MISSING = 4096;
const TILE_BYTES = 28;
/** Frames are counted in a byte, which must also hold a few more. */
const LAST_FRAME = 240;
// Where the rest lies in the block, after the kernel's fields.
const [OPENING_MATRIX, ASKED_BOX, ITEMS] = [32, 48, 56];

/** Runs the occlusion kernels over one view at a time. */
export class Occlusion {
  readonly work: OcclusionWork = {
    tests: 0,
    occluders: 0,
    occluderTriangles: 0,
    tiles: 0,
    hiddenSlots: 0,
    hiddenTriangles: 0,
  };
  /** Whether to find all that it can, whatever that costs, and the same whatever came before. */
  thorough = false;
  readonly #slots: Slots;
  readonly #occluders: Occluders;
  readonly #rows: Record<'block' | 'buffer' | 'opening' | 'history', Rows>;
  readonly #block: Column<Float32Array>;
  readonly #buffer: Column<Uint8Array>;
  readonly #opening: Column<Float32Array>;
  /** For each slot, and then each branch, the frame until which it is taken to be in sight. */
  readonly #history: Column<Uint8Array>;
  #frame = 0;
  #size: Pixels = [32, 8];
  #view: View | null = null;
  #planesAt = 0;
  /** Of what the last walk could spend on making occluders. */
  #budgetLeft = 0;

  constructor(slots: Slots) {
    const rows = (): Rows => new Rows(slots.arena);
    this.#slots = slots;
    this.#occluders = new Occluders(slots);
    this.#rows = { block: rows(), buffer: rows(), opening: rows(), history: rows() };
    this.#rows.block.reserve(ITEMS + WALK_ITEMS + MAX_MISSING);
    this.#block = this.#rows.block.column(Float32Array);
    this.#buffer = this.#rows.buffer.column(Uint8Array);
    this.#opening = this.#rows.opening.column(Float32Array, 3);
    this.#history = this.#rows.history.column(Uint8Array);
  }

  beginFrame(): void {
    for (const key in this.work) this.work[key as keyof OcclusionWork] = 0;
    this.#occluders.trim();
    this.#frame = (this.#frame % LAST_FRAME) + 1;
    if (this.#frame === 1) this.#history.data.fill(0);
  }

  /**
   * Takes the slots below `root` that may be in sight. `begin` readies a walk, whose planes end with the view's own clip
   * planes, and returns where those are. A walk that lacked occluders is dropped with `abandon`, and made again.
   */
  walk(view: View, pixels: Pixels, root: number, begin: () => number, abandon: () => void): void {
    const effort = this.thorough ? EFFORTS.thorough : EFFORTS.thrifty;
    const { index, rows } = this.#slots;
    const shrink = Math.min(1, Math.sqrt(effort.pixels / (pixels[0] * pixels[1])));
    this.#view = view;
    this.#size = [Math.ceil((pixels[0] * shrink) / 32) * 32, Math.ceil((pixels[1] * shrink) / 8) * 8];
    this.#rows.buffer.reserve(((this.#size[0] * this.#size[1]) / 64) * TILE_BYTES + 16);
    this.#rows.history.reserve(rows.capacity + index.branchRows.capacity);
    this.#rows.opening.reserve(view.opening?.length ?? 0);
    this.#occluders.reserveScratch(view.opening?.length ?? 0, 0);

    let budget = effort.made;
    for (let round = 1; ; round++) {
      const canMake = round < effort.rounds && budget > 0 && !this.#occluders.full;
      this.#planesAt = begin();
      this.#describe(view, pixels, root, canMake ? Math.min(16 << round, MAX_MISSING) : 0);
      const kernels = this.#bind();
      kernels.clearCoverage();
      if (view.opening) this.#coverOutside(view, view.opening);
      kernels.occlude(root);
      const missing = this.#takeMissing();
      if (!missing) break;
      abandon();
      this.#history.data.fill(0);
      budget = this.#occluders.make(missing, budget);
    }
    this.#budgetLeft = budget;
    this.#block.data[OcclusionField.MaxMissing] = 0;
    this.#count();
  }

  #takeMissing(): Uint32Array | null {
    const { data } = this.#block;
    const count = data[OcclusionField.Missing];
    data[OcclusionField.Missing] = 0;
    return count > 0 ? new Uint32Array(data.buffer, data.byteOffset + (ITEMS + WALK_ITEMS) * 4, count).slice() : null;
  }

  #describe(view: View, pixels: Pixels, root: number, maxMissing: number): void {
    const effort = this.thorough ? EFFORTS.thorough : EFFORTS.thrifty;
    const { index, origin } = this.#slots;
    const words = index.branches.data;
    const triangles = new Float32Array(words.buffer, words.byteOffset)[root * BRANCH + BOX - 1];
    const block = this.#block.data.fill(0, 0, OPENING_MATRIX);
    projectionOf(view, origin, this.#size).toArray(block);
    // A line may be drawn half a pixel beyond its box, and an impostor's samples a whole one.
    block[OcclusionField.Margin] = 0.125 + Math.max(this.#size[0] / pixels[0], this.#size[1] / pixels[1]);
    block[OcclusionField.DepthSlack] = view.orthographic ? 1 + 2e-6 : 1 + 2e-4;
    block[OcclusionField.MinArea] = effort.minArea;
    block[OcclusionField.AreaPerTriangle] = effort.areaPerTriangle;
    block[OcclusionField.TriangleBudget] = effort.triangles;
    block[OcclusionField.TestBudget] = this.thorough ? Infinity : 2000 + triangles / 500;
    block[OcclusionField.Handedness] = view.pose.determinant();
    // What is seen through a portal says nothing of what is seen directly.
    block[OcclusionField.Frame] = this.thorough || view.clip?.length ? 0 : this.#frame;
    block[OcclusionField.MaxMissing] = maxMissing;
  }

  #bind(): ReturnType<Slots['index']['bind']> {
    const { index, matrices, states, rows } = this.#slots;
    const { pool, scratch } = this.#occluders;
    const [block, history] = [this.#block.at, this.#history.at];
    const kernels = index.bind();
    kernels.bindCoverage(this.#buffer.at, ...this.#size);
    kernels.bindOcclusion(
      block,
      block + ITEMS * 4,
      matrices.at,
      states.at,
      pool.at,
      scratch.at,
      history,
      history + rows.capacity,
      this.#planesAt,
      this.#view?.clip?.length ?? 0,
    );
    return kernels;
  }

  #coverOutside(view: View, opening: readonly Vector3[]): void {
    const { arena } = this.#slots;
    const eye = new Vector3().setFromMatrixPosition(view.pose);
    for (const [i, point] of opening.entries())
      point
        .clone()
        .sub(eye)
        .toArray(this.#opening.data, i * 3);
    // The opening may be nearer than the near plane, which must not cut it.
    const matrix = projectionOf(view, eye.toArray(), this.#size);
    for (let column = 0; column < 3; column++) matrix.elements[column * 4 + 2] = 0;
    matrix.elements[14] = view.orthographic ? 0.5 : view.near * 1e-5;
    matrix.toArray(this.#block.data, OPENING_MATRIX);
    arena.kernels.coverOutside(
      this.#opening.at,
      opening.length,
      this.#block.at + OPENING_MATRIX * 4,
      this.#occluders.scratch.at,
    );
  }

  #count(): void {
    const { work } = this;
    const { kernels } = this.#slots.arena;
    const block = this.#block.data;
    work.tests += block[OcclusionField.Tests];
    work.occluders += block[OcclusionField.Occluders];
    work.hiddenSlots += block[OcclusionField.HiddenSlots];
    work.hiddenTriangles += block[OcclusionField.HiddenTriangles];
    work.occluderTriangles += kernels.takeTrianglesDrawn();
    work.tiles += kernels.countTilesMerged();
  }

  /**
   * Whether a box in the world is hidden in the last view. `planesAt` is where its clip planes now are. If it `learns`, the
   * occluders that it lacked are made for the next frame.
   */
  hides({ min, max }: Box3, planesAt: number, learns = false): boolean {
    const [{ origin }, { data }] = [this.#slots, this.#block];
    for (let axis = 0; axis < 3; axis++) {
      data[ASKED_BOX + axis] = min.getComponent(axis) - origin[axis];
      data[ASKED_BOX + HIGH + axis] = max.getComponent(axis) - origin[axis];
    }
    data[OcclusionField.MaxMissing] = learns && this.#budgetLeft > 0 && !this.#occluders.full ? 16 : 0;
    this.#planesAt = planesAt;
    const isHidden = this.#bind().hidesBox(this.#block.at + ASKED_BOX * 4) === 1;
    const missing = this.#takeMissing();
    if (missing) this.#budgetLeft = this.#occluders.make(missing, this.#budgetLeft);
    return isHidden;
  }

  /** The buffer as the last view left it. */
  picture(): OcclusionPicture {
    const [width, height] = this.#size;
    const { near, far, orthographic } = this.#view as View;
    const { buffer, byteOffset } = this.#buffer.data;
    const tiles = (width * height) / 64;
    const nearnesses = new Float32Array(buffer, byteOffset, tiles * 2);
    const masks = new Uint8Array(buffer, byteOffset + tiles * 8, tiles * 8);
    const depth = new Float32Array(width * height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const tile = (y >> 3) * (width >> 3) + (x >> 3);
        const nearness = nearnesses[(masks[tile * 8 + (y & 7)] >> (x & 7)) & 1 ? tiles + tile : tile];
        const metres = orthographic ? far - nearness * (far - near) : near / nearness;
        depth[(height - 1 - y) * width + x] = nearness > 0 ? metres : Infinity;
      }
    }
    return { width, height, depth };
  }

  dispose(): void {
    this.#occluders.dispose();
    for (const rows of Object.values(this.#rows)) rows.free();
  }
}

/** To x and y in the buffer and nearness, all times w, then w. */
function projectionOf(view: View, origin: Vec3, [width, height]: Pixels): Matrix4 {
  const { left, right, bottom, top, near, far } = view;
  const [across, up] = [width / (right - left), height / (top - bottom)];
  const lens = view.orthographic
    ? new Matrix4().set(
        across,
        0,
        0,
        -left * across,
        0,
        up,
        0,
        -bottom * up,
        0,
        0,
        1 / (far - near),
        far / (far - near),
        0,
        0,
        0,
        1,
      )
    : new Matrix4().set(across, 0, left * across, 0, 0, up, bottom * up, 0, 0, 0, 0, near, 0, 0, -1, 0);
  return lens.multiply(poseFrom(view, origin).invert());
}
