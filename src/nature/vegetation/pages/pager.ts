import type { Box3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Plot } from '../plots.ts';
import type { PageData, PagePlace } from '../scatter.ts';
import type { Sower } from './sower.ts';
import { FETCH, KEEP, type Tier, type Tiers } from './tiers.ts';

export class Page {
  readonly place: PagePlace;
  readonly tier: Tier;
  readonly west: number;
  readonly north: number;
  /** Its data is absent or out of date, and none is on its way. */
  isWanting = true;
  isDropped = false;

  constructor(place: PagePlace, tier: Tier) {
    this.place = place;
    this.tier = tier;
    this.west = place.column * tier.side;
    this.north = place.row * tier.side;
  }

  /** Over the ground. */
  away(x: number, z: number): number {
    return awayFrom(this.west, this.north, this.tier.side, x, z);
  }
}

function awayFrom(west: number, north: number, side: number, x: number, z: number): number {
  const across = Math.max(west - x, x - west - side, 0);
  const down = Math.max(north - z, z - north - side, 0);
  return Math.sqrt(across * across + down * down);
}

export interface PageListener {
  /** A page has its first plants, or others in place of those that it had. */
  filled(page: Page, data: PageData): void;
  dropped(page: Page): void;
  failed(error: unknown): void;
}

/** Few enough that what is nearest now does not wait long behind what was. */
const PAGES_A_MESSAGE = 12;
const MESSAGES_UNDER_WAY = 2;
/** In pages: how far the head goes before a tier is looked over again. It is well short of `FETCH`. */
const STRIDE = 0.2;

/** Keeps one plot's pages around a head, nearest first. All is in the plot's space. */
export class Pager {
  readonly tiers: Tiers;
  readonly #sower: Sower;
  readonly #listener: PageListener;
  /** For each tier: its pages, and where the head was when they were chosen. */
  readonly #kept: { pages: Map<string, Page>; at: [x: number, z: number] | null }[];
  readonly #underWay = new Set<Promise<void>>();
  #plot: Plot;
  /** The most urgent last. Null while it has to be made again. */
  #wanted: Page[] | null = null;
  #hasEnded = false;

  constructor(plot: Plot, tiers: Tiers, sower: Sower, listener: PageListener) {
    this.tiers = tiers;
    this.#plot = plot;
    this.#sower = sower;
    this.#listener = listener;
    this.#kept = tiers.all.map(() => ({ pages: new Map(), at: null }));
  }

  get isBusy(): boolean {
    return this.#underWay.size > 0;
  }

  /** Resolves when all that has been asked for is filled. */
  async filled(): Promise<void> {
    while (this.isBusy) await Promise.all(this.#underWay);
  }

  /** Takes up another state of the plot, with the same tiers. Pages keep their plants until they have the new ones. */
  adopt(plot: Plot): void {
    const [before, sower] = [this.#plot, this.#sower];
    this.#plot = plot;
    const [was, is] = [sower.namesOf(before), sower.namesOf(plot)];
    const isAlike = was.plot === is.plot && was.ground === is.ground;
    const edits = !isAlike ? null : before.land && plot.land ? plot.land.changedSince(before.land) : [];
    for (const { pages } of this.#kept)
      for (const page of pages.values()) page.isWanting ||= edits?.some((box) => this.#touches(page, box)) ?? true;
    this.#wanted = null;
  }

  /** `box` is in the terrain's space. */
  #touches({ west, north, tier: { side } }: Page, { min, max }: Box3): boolean {
    const m = this.#plot.scatter.plan.footing?.toGround ?? [];
    const meets = (row: number, from: number, to: number): boolean => {
      const middle = m[row] * (west + side / 2) + m[row + 1] * (north + side / 2) + m[row + 2];
      const half = ((Math.abs(m[row]) + Math.abs(m[row + 1])) * side) / 2;
      return middle + half >= from && middle - half <= to;
    };
    return meets(0, min.x, max.x) && meets(3, min.z, max.z);
  }

  follow([x, y, z]: Vec3): void {
    // Slopes may rise towards the head, so there is room to spare.
    const isAloft = this.#altitudeOf(x, y, z) > 2 * this.tiers.viewDistance;
    for (const [index, kept] of this.#kept.entries()) {
      const { at } = kept;
      if (isAloft ? !at : at && Math.hypot(x - at[0], z - at[1]) < STRIDE * this.tiers.all[index].side) continue;
      kept.at = isAloft ? null : [x, z];
      this.#choose(index);
    }
    if (!this.#wanted) {
      const urgency = (page: Page): number => page.away(x, z) / page.tier.reach;
      this.#wanted = [];
      for (const { pages } of this.#kept)
        for (const page of pages.values()) if (page.isWanting) this.#wanted.push(page);
      this.#wanted.sort((a, b) => urgency(b) - urgency(a));
    }
    this.#ask();
  }

  #altitudeOf(x: number, y: number, z: number): number {
    const [{ footing }, { land }] = [this.#plot.scatter.plan, this.#plot];
    if (!footing || !land) return Math.abs(y);
    const { toGround: m, lift } = footing;
    const height = land.heights.heightAt(m[0] * x + m[1] * z + m[2], m[3] * x + m[4] * z + m[5]);
    return y - ((height ?? land.bounds.max[1]) * lift[0] + lift[1]);
  }

  #choose(index: number): void {
    const [tier, { pages, at }] = [this.tiers.all[index], this.#kept[index]];
    const { side, reach } = tier;
    this.#wanted = null;
    for (const [key, page] of pages) {
      if (at && page.away(at[0], at[1]) <= reach + KEEP * side) continue;
      pages.delete(key);
      page.isDropped = true;
      this.#listener.dropped(page);
    }
    // Past this, doubles no longer count one by one.
    if (!at?.every((along) => Math.abs(along) < 2 ** 40 * side)) return;
    const radius = reach + FETCH * side;
    const [[left, right], [top, bottom]] = [tier.columns, tier.rows].map(([first, last], axis) => [
      Math.max(Math.floor((at[axis] - radius) / side), first),
      Math.min(Math.floor((at[axis] + radius) / side), last),
    ]);
    const isTop = index === this.#kept.length - 1;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        if (awayFrom(column * side, row * side, side, at[0], at[1]) > radius) continue;
        const key = `${column} ${row}`;
        if (!pages.has(key)) pages.set(key, new Page({ tier: index, column, row, isTop }, tier));
      }
    }
  }

  #ask(): void {
    while (!this.#hasEnded && this.#underWay.size < MESSAGES_UNDER_WAY && this.#wanted?.length) {
      const pages = this.#wanted.splice(-PAGES_A_MESSAGE);
      for (const page of pages) page.isWanting = false;
      const work: Promise<void> = this.#sower
        .sow(
          this.#plot,
          pages.map(({ place }) => place),
        )
        .catch((error): PageData[] => {
          this.#hasEnded = true;
          this.#listener.failed(error);
          return [];
        })
        .then((made) => {
          this.#underWay.delete(work);
          for (const [i, data] of made.entries())
            if (!pages[i].isDropped && !this.#hasEnded) this.#listener.filled(pages[i], data);
          this.#ask();
        });
      this.#underWay.add(work);
    }
  }

  dispose(): void {
    this.#hasEnded = true;
  }
}
