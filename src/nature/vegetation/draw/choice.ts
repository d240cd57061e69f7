// Which plants of a stand one view draws. Cards are chosen by the page, and only meshes one by one.
import { Box3, Matrix3, Vector3 } from 'three/webgpu';
import { planesOf, type View } from '../../../scene/view.ts';
import { RANKS, RECORD, reachOfRank } from '../record.ts';
import { BLOCK, type Outlook } from './call.ts';
import { FADE, LINE, packEntry, TALLER, WIDER } from './layout.ts';
import type { Shelved } from './shelf.ts';
import { type Stand, sizeOf } from './stand.ts';
import type { Workshop } from './workshop.ts';

/** A mesh with fewer triangles costs less to draw than to test. */
const WORTH_HIDING = 256;
/** A mesh's key is its distance in so many steps, then its page, then its place in that. */
const [DISTANCE_STEPS, MOST_PAGES] = [2 ** 20, 2 ** 14];
/** Covers what single precision does to a shader's choice of level. */
const SLACK = 1.001;

/** A page in view. Its corner is from the head. */
interface Sighted {
  readonly shelved: Shelved;
  readonly x: number;
  readonly z: number;
  /** Of its plants that may not have been thinned away. */
  readonly count: number;
  readonly presence: number;
  /** From the eye to the nearest and farthest of its feet. */
  readonly nearest: number;
  readonly farthest: number;
}

/** A run of the frame's entries. */
export interface Run {
  readonly first: number;
  readonly count: number;
}

export type Hider = ((box: Box3, triangles: number) => boolean) | null;

export class Choice {
  readonly #workshop: Workshop;
  readonly #stand: Stand;
  readonly #outlook: Outlook;
  readonly #inShadow: boolean;
  readonly #hider: Hider;
  /** Four numbers each, in the plot's axes and from the head. */
  readonly #planes: Float64Array;
  readonly #box = new Box3();
  readonly #pages: Sighted[] = [];

  constructor(workshop: Workshop, stand: Stand, outlook: Outlook, view: View, inShadow: boolean, hider: Hider) {
    this.#workshop = workshop;
    this.#stand = stand;
    this.#outlook = outlook;
    this.#inShadow = inShadow;
    this.#hider = hider;
    const { matrix } = stand.placed;
    const [head, scale] = [stand.head.clone().applyMatrix4(matrix), outlook.plot.w];
    const toPlot = new Matrix3().setFromMatrix4(matrix).transpose();
    const clip = view.clip?.map((plane) => plane.clone().translate(new Vector3().sub(head))) ?? [];
    this.#planes = Float64Array.from(
      [...planesOf(view, head.toArray()), ...clip].flatMap(({ normal, constant }) => [
        ...normal.applyMatrix3(toPlot),
        constant,
      ]),
      (part) => part / scale,
    );
    this.#findPages();
  }

  get isEmpty(): boolean {
    return this.#pages.length === 0;
  }

  /** Of a box about a middle. It is worth so many triangles. */
  #shows(x: number, y: number, z: number, across: number, up: number, along: number, triangles: number): boolean {
    const planes = this.#planes;
    for (let at = 0; at < planes.length; at += 4) {
      const reach = Math.abs(planes[at]) * across + Math.abs(planes[at + 1]) * up + Math.abs(planes[at + 2]) * along;
      if (planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3] < -reach) return false;
    }
    if (!this.#hider || triangles < WORTH_HIDING) return true;
    const { head, placed } = this.#stand;
    this.#box.min.set(x - across, y - up, z - along);
    this.#box.max.set(x + across, y + up, z + along);
    return !this.#hider(this.#box.translate(head).applyMatrix4(placed.matrix), triangles);
  }

  #findPages(): void {
    const stand = this.#stand;
    const { head } = stand;
    const { eye, reach } = this.#outlook;
    const size = Math.max(...stand.kinds.map(sizeOf));
    const { extent } = stand.placed.plot.scatter.plan;
    for (const shelved of stand.shelf.pages.values()) {
      const { page, heights, below, since } = shelved;
      const { side, start } = page.tier;
      const away = page.away(head.x, head.z);
      const [low, high] = [heights[0] - head.y, heights[1] - head.y];
      if (away * away + Math.max(low, -high, 0) ** 2 >= reach.z * reach.z) continue;
      const ranks = Math.ceil((RANKS * (4 * (start / away) ** 2 - 1)) / 3);
      const count = below[Math.max(Math.min(ranks, RANKS), 0)];
      const presence = stand.presenceOf(since);
      if (count === 0 || presence <= 0) continue;
      const [west, east] = [Math.max(page.west, extent[0]), Math.min(page.west + side, extent[2])];
      const [north, south] = [Math.max(page.north, extent[1]), Math.min(page.north + side, extent[3])];
      const [x, y, z] = [(west + east) / 2 - head.x, (low + high) / 2, (north + south) / 2 - head.z];
      const [across, up, along] = [(east - west) / 2, (high - low) / 2, (south - north) / 2];
      const growth = Math.max(Math.min(away + 1.5 * side, page.tier.reach) / reach.y, 1);
      const [wide, tall] = [size * growth ** WIDER, size * growth ** TALLER];
      // A card's pixels cost far more than its two triangles.
      if (!this.#shows(x, y, z, across + wide, up + tall, along + wide, 16 * count)) continue;
      const [dx, dy, dz] = [Math.abs(x - eye.x), Math.abs(y - eye.y), Math.abs(z - eye.z)];
      this.#pages.push({
        shelved,
        x: page.west - head.x,
        z: page.north - head.z,
        count,
        presence,
        nearest: Math.hypot(Math.max(dx - across, 0), Math.max(dy - up, 0), Math.max(dz - along, 0)),
        farthest: Math.hypot(dx + across, dy + up, dz + along),
      });
    }
    this.#pages.sort((a, b) => a.nearest - b.nearest);
  }

  #toleranceAt(distance: number): number {
    return distance * this.#outlook.eye.w + this.#outlook.reach.w;
  }

  /** Adds the blocks that may hold cards to the frame's entries, nearest first. */
  cards(): Run {
    const workshop = this.#workshop;
    const first = workshop.next;
    const finest = Math.min(...this.#stand.kinds.map(({ specimen, least }) => specimen.cardError * least)) * (1 - FADE);
    for (const { shelved, x, z, count, presence, farthest } of this.#pages) {
      if (this.#toleranceAt(farthest) < finest) continue;
      const { line, page } = shelved;
      for (let at = 0; at < count; at += BLOCK)
        workshop.add(x, z, line * LINE + at, packEntry(Math.min(count - at, BLOCK), page.place.tier, presence));
    }
    return { first, count: workshop.next - first };
  }

  /** Adds the plants that are meshes, nearest first: a run for each level of each form. */
  meshes(): Run[][] {
    const [workshop, { kinds }] = [this.#workshop, this.#stand];
    const keys = kinds.map(({ specimen }) => specimen.levels.map((): number[] => []));
    const coarsest = Math.max(...kinds.map(({ specimen, least, step }) => specimen.cardError * (least + 255 * step)));
    for (const [index, { nearest }] of this.#pages.entries()) {
      if (this.#toleranceAt(nearest) > coarsest * SLACK) break;
      this.#findMeshes(index, keys, coarsest * SLACK);
    }
    return keys.map((levels) =>
      levels.map((listed) => {
        const first = workshop.next;
        if (listed.length === 0) return { first, count: 0 };
        for (const key of Float64Array.from(listed).sort()) {
          const { shelved, x, z, presence } = this.#pages[Math.floor(key / LINE) % MOST_PAGES];
          workshop.add(x, z, shelved.line * LINE + (key % LINE), packEntry(1, shelved.page.place.tier, presence));
        }
        return { first, count: listed.length };
      }),
    );
  }

  #findMeshes(index: number, keys: number[][][], coarsest: number): void {
    const { shelved, x: west, z: north, count } = this.#pages[index];
    const { records, page } = shelved;
    const { kinds, head } = this.#stand;
    const { eye, reach, wind } = this.#outlook;
    const within = eye.w > 0 ? (coarsest - reach.w) / eye.w : Infinity;
    for (let plant = 0, at = 0; plant < count; plant++, at += RECORD) {
      const x = west + (records[at] >> 8) * reach.x;
      const y = records[at + 1] - head.y;
      const z = north + (records[at + 2] >> 8) * reach.x;
      const squared = (x - eye.x) ** 2 + (y - eye.y) ** 2 + (z - eye.z) ** 2;
      if (squared > within * within) continue;
      const form = records[at + 3] >> 18;
      const { specimen, least, step, casts, sway } = kinds[form];
      const scale = least + step * (records[at] & 255);
      const distance = Math.sqrt(squared);
      const tolerance = this.#toleranceAt(distance) / scale;
      if (tolerance > specimen.cardError * SLACK || (this.#inShadow && !casts)) continue;
      const away = Math.sqrt(x * x + z * z);
      if (away >= page.tier.start * reachOfRank(records[at + 3] & (RANKS - 1)) || away * away + y * y >= reach.z ** 2)
        continue;

      const { levels, extent } = specimen;
      let level = levels.length - 1;
      while (levels[level].error * SLACK > tolerance) level--;
      const top = Math.abs(extent.z) + extent.y;
      const tiltX = ((records[at + 3] >> 12) & 63) / 32 - 1;
      const tiltZ = ((records[at + 3] >> 6) & 63) / 32 - 1;
      const tilt = Math.abs(tiltX) + Math.abs(tiltZ);
      const size = away > reach.y ? (scale * away) / reach.y : scale;
      const across = (extent.x + top * (tilt + Math.min(4 * sway * wind.z ** 1.5, 1))) * size;
      const up = (extent.y + extent.x * tilt + top * tilt * tilt) * size + Math.abs(extent.z) * (size - scale);
      if (!this.#shows(x, y + extent.z * scale, z, across, up, across, levels[level].triangles)) continue;
      const key = (Math.floor(Math.min(distance / reach.z, 1) * DISTANCE_STEPS) * MOST_PAGES + index) * LINE + plant;
      do keys[form][level++].push(key);
      while (level < levels.length && tolerance * SLACK > levels[level].error * (1 - FADE));
    }
  }
}
