import type { Box3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { TerrainLand } from '../land.ts';
import { CHUNK, type ChunkData, type ChunkPlace } from './build.ts';
import { ChunkBuilder } from './builder.ts';
import { Levels } from './levels.ts';

/** Puts chunks on show, and takes them off. */
export interface Showing<Shown> {
  show(data: ChunkData, place: ChunkPlace): Shown;
  hide(shown: Shown): void;
}

class Chunk<Shown> {
  readonly place: ChunkPlace;
  data: ChunkData | null = null;
  /** Its data is absent or out of date, and none is on its way. */
  isWanting = true;
  shown: { handle: Shown; data: ChunkData } | null = null;
  parts: Chunk<Shown>[] | null = null;
  /** Its parts are shown in its place. */
  isSplit = false;

  constructor(place: ChunkPlace) {
    this.place = place;
  }
}

/** In the terms of `fitness`: parts are built a little before they are needed, and kept a little after. */
const FETCH = 1.1;
const KEEP = 1.3;
/** Few enough that what is nearest now does not wait long behind what was. */
const CHUNKS_A_MESSAGE = 8;
const MESSAGES_UNDER_WAY = 2;

/** Keeps one terrain's quadtree around a head. A chunk is shown until all that replaces it is built, so there is never a hole. */
export class Pager<Shown> {
  levels: Levels;
  viewpoint: Vec3 = [0, 0, 0];
  readonly #showing: Showing<Shown>;
  readonly #onFailure: (error: unknown) => void;
  readonly #builder = new ChunkBuilder();
  readonly #roots = new Map<string, Chunk<Shown>>();
  readonly #underWay = new Set<Promise<void>>();
  /** The most urgent last. */
  #wanted: { chunk: Chunk<Shown>; urgency: number }[] = [];
  #span = '';
  #budget = 0;
  #isDue = true;
  #hasEnded = false;

  constructor(land: TerrainLand, showing: Showing<Shown>, onFailure: (error: unknown) => void) {
    this.levels = new Levels(land);
    this.#showing = showing;
    this.#onFailure = onFailure;
  }

  /** Whether all that the last update asked for is shown. */
  get isSettled(): boolean {
    return this.#hasEnded || (!this.#isDue && this.#underWay.size === 0);
  }

  /** Resolves when what has been asked for so far is built. */
  async built(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  /** `head` is in the land's space. At most `budget` chunks are put on show, so it must be 4 or more. */
  update(land: TerrainLand, head: Vec3, budget: number): void {
    if (land !== this.levels.land) this.#adopt(land);
    const viewpoint = this.levels.viewpoint(head);
    if (!this.#isDue && viewpoint.every((value, axis) => value === this.viewpoint[axis])) return;
    [this.viewpoint, this.#budget, this.#isDue, this.#wanted] = [viewpoint, budget, false, []];
    this.#placeRoots();
    for (const root of this.#roots.values()) this.#visit(root, true);
    this.#wanted.sort((a, b) => b.urgency - a.urgency);
    this.#ask();
  }

  #adopt(land: TerrainLand): void {
    const [before, now] = [this.levels, new Levels(land)];
    const [was, is] = [before, now].map(
      ({ top, land: { heights } }) =>
        `${top} ${heights.last} ${heights.west} ${heights.north} ${heights.relief.spacing}`,
    );
    const changes = land.changedSince(before.land);
    this.levels = now;
    this.#isDue = true;
    if (was !== is) this.#clear();
    // The walls of all go down to the lowest point.
    const floorFell = land.bounds.min[1] < before.land.bounds.min[1];
    for (const root of this.#roots.values()) this.#outdate(root, changes, floorFell);
  }

  #outdate(chunk: Chunk<Shown>, changes: readonly Box3[] | null, floorFell: boolean): void {
    const { heights } = this.levels.land;
    const { level, column, row } = chunk.place;
    const [cells, margin] = [CHUNK * 2 ** level, 2 * 2 ** level];
    const near = changes?.filter(
      ({ min, max }) =>
        heights.columnAt(max.x) >= column * cells - margin &&
        heights.columnAt(min.x) <= (column + 1) * cells + margin &&
        heights.rowAt(max.z) >= row * cells - margin &&
        heights.rowAt(min.z) <= (row + 1) * cells + margin,
    );
    const atRim =
      Math.min(column, row) === heights.first ||
      (column + 1) * cells >= heights.last[0] ||
      (row + 1) * cells >= heights.last[1];
    if (near?.length === 0 && !(floorFell && atRim)) return;
    chunk.isWanting = true;
    for (const part of chunk.parts ?? []) this.#outdate(part, near ?? null, floorFell);
  }

  #placeRoots(): void {
    const span = this.levels.rootsAround(this.viewpoint);
    const [left, right, top, bottom] = span;
    if (String(span) === this.#span) return;
    this.#span = String(span);
    for (const [key, root] of this.#roots) {
      const { column, row } = root.place;
      if (column >= left && column <= right && row >= top && row <= bottom) continue;
      this.#hide(root);
      this.#roots.delete(key);
    }
    // Past this, doubles no longer count one by one.
    if (!span.every((end) => Math.abs(end) < 2 ** 40)) return;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const key = `${column} ${row}`;
        if (!this.#roots.has(key)) this.#roots.set(key, new Chunk({ level: this.levels.top, column, row }));
      }
    }
  }

  /** `isOpen` says that it, or else its parts, are to be shown. */
  #visit(chunk: Chunk<Shown>, isOpen: boolean): void {
    const { levels, viewpoint } = this;
    const { place } = chunk;
    const fitness = levels.fitness(place, viewpoint);
    if (chunk.isWanting) {
      // An edit shows first, and then what is large and near.
      const urgency = chunk.shown ? -1 : levels.away(place, viewpoint) / 2 ** place.level + (isOpen ? 0 : levels.range);
      this.#wanted.push({ chunk, urgency });
    }
    if (fitness < FETCH) chunk.parts ??= levels.partsOf(place).map((part) => new Chunk(part));
    else if (fitness > KEEP && !chunk.isSplit) chunk.parts = null;
    if (isOpen) this.#choose(chunk, fitness < 1);
    for (const part of chunk.parts ?? []) this.#visit(part, chunk.isSplit);
  }

  #choose(chunk: Chunk<Shown>, isTooNear: boolean): void {
    const { parts, data, shown, isSplit } = chunk;
    const splits = isTooNear && (isSplit || Boolean(parts?.every((part) => part.data)));
    if (splits ? isSplit : !data || shown?.data === data) return;
    const coming = splits ? (parts ?? []) : [chunk];
    if (this.#budget < coming.length) {
      this.#isDue = true;
      return;
    }
    this.#hide(chunk);
    chunk.isSplit = splits;
    for (const each of coming) {
      const own = each.data as ChunkData;
      each.shown = { handle: this.#showing.show(own, each.place), data: own };
      this.#budget--;
    }
  }

  #hide(chunk: Chunk<Shown>): void {
    if (chunk.shown) this.#showing.hide(chunk.shown.handle);
    for (const part of chunk.isSplit ? (chunk.parts ?? []) : []) this.#hide(part);
    chunk.shown = null;
    chunk.isSplit = false;
  }

  #ask(): void {
    while (!this.#hasEnded && this.#underWay.size < MESSAGES_UNDER_WAY && this.#wanted.length > 0) {
      const chunks = this.#wanted.splice(-CHUNKS_A_MESSAGE).map(({ chunk }) => chunk);
      const { heights, bounds } = this.levels.land;
      for (const chunk of chunks) chunk.isWanting = false;
      const work: Promise<void> = this.#builder
        .build(
          heights.relief,
          bounds.min[1],
          chunks.map(({ place }) => place),
        )
        .catch((error): ChunkData[] => {
          this.#hasEnded = true;
          this.#onFailure(error);
          return [];
        })
        .then((built) => {
          for (const [i, data] of built.entries()) chunks[i].data = data;
          this.#underWay.delete(work);
          this.#isDue = true;
          this.#ask();
        });
      this.#underWay.add(work);
    }
  }

  #clear(): void {
    for (const root of this.#roots.values()) this.#hide(root);
    this.#roots.clear();
    this.#span = '';
  }

  dispose(): void {
    this.#hasEnded = true;
    this.#clear();
    this.#builder.dispose();
  }
}
