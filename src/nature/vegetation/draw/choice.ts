// Which plants of a stand one view draws. Cards are chosen by the block, and only meshes one by one.
import { Box3, Matrix3, Vector3 } from 'three/webgpu';
import { planesOf, type View } from '../../../scene/view.ts';
import { BLOCK, BLOCK_FIELDS, BlockField } from '../blocks.ts';
import { RANKS, RECORD, reachOfRank } from '../record.ts';
import type { Outlook } from './call.ts';
import { FADE, LINE, packEntry, TALLER, WIDER } from './layout.ts';
import type { Shelved } from './shelf.ts';
import { type Stand, sizeOf } from './stand.ts';
import type { Workshop } from './workshop.ts';

/** A mesh with fewer triangles costs less to draw than to test. */
const WORTH_HIDING = 256;
/** The key of a mesh or a block is its distance in so many steps, then its page, then its place in that. */
const [DISTANCE_STEPS, MOST_PAGES] = [2 ** 20, 2 ** 14];
/** Covers what single precision does to a shader's choice of level. */
const SLACK = 1.001;

/** A page in view. Its corner is from the head. */
interface Sighted {
  readonly shelved: Shelved;
  readonly x: number;
  readonly z: number;
  readonly presence: number;
}

/** A run of the frame's entries. */
export interface Run {
  readonly first: number;
  readonly count: number;
}

export type Hider = ((box: Box3, triangles: number) => boolean) | null;

/** The square of how far 0 is from a span about a middle. */
const outside = (middle: number, half: number): number => Math.max(Math.abs(middle) - half, 0) ** 2;

export class Choice {
  readonly #workshop: Workshop;
  readonly #stand: Stand;
  readonly #outlook: Outlook;
  readonly #inShadow: boolean;
  readonly #hider: Hider;
  /** Four numbers each, in the plot's axes and from the head. */
  readonly #planes: number[] = [];
  readonly #box = new Box3();
  readonly #pages: Sighted[] = [];
  /** The keys of blocks, and of the meshes of each level of each form. */
  readonly #cards: number[] = [];
  readonly #meshes: number[][][];
  /** No plant is a card where less error than the first is hidden, and all are where more than the second is. */
  readonly #finest: number;
  readonly #coarsest: number;
  readonly #size: number;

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
    for (const { normal, constant } of planesOf(view, head.toArray()).concat(clip)) {
      const { x, y, z } = normal.applyMatrix3(toPlot);
      this.#planes.push(x / scale, y / scale, z / scale, constant / scale);
    }
    const { kinds } = stand;
    this.#meshes = kinds.map(({ specimen }) => specimen.levels.map(() => []));
    this.#finest = Math.min(...kinds.map(({ specimen, least }) => specimen.cardError * least)) * (1 - FADE);
    this.#coarsest =
      Math.max(...kinds.map(({ specimen, least, step }) => specimen.cardError * (least + 255 * step))) * SLACK;
    this.#size = Math.max(...kinds.map(sizeOf));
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
    const { reach } = this.#outlook;
    const { extent } = stand.placed.plot.scatter.plan;
    for (const shelved of stand.shelf.pages.values()) {
      const { page, heights, records, since } = shelved;
      if (records.length === 0) continue;
      const { side } = page.tier;
      const away = page.away(head.x, head.z);
      const presence = stand.presenceOf(since);
      if (away >= page.tier.reach || presence <= 0) continue;
      const west = Math.max(page.west, extent[0]);
      const north = Math.max(page.north, extent[1]);
      const across = (Math.min(page.west + side, extent[2]) - west) / 2;
      const up = (heights[1] - heights[0]) / 2;
      const along = (Math.min(page.north + side, extent[3]) - north) / 2;
      const x = west + across - head.x;
      const y = heights[0] + up - head.y;
      const z = north + along - head.z;
      const growth = Math.max(Math.min(away + 1.5 * side, page.tier.reach) / reach.y, 1);
      const wide = this.#size * growth ** WIDER;
      const tall = this.#size * growth ** TALLER;
      // A card's pixels cost far more than its two triangles.
      if (!this.#shows(x, y, z, across + wide, up + tall, along + wide, (16 * records.length) / RECORD)) continue;
      const index = this.#pages.push({ shelved, x: page.west - head.x, z: page.north - head.z, presence }) - 1;
      this.#findBlocks(index, wide, tall);
    }
  }

  /** Its plants reach `wide` and `tall` from their feet. */
  #findBlocks(index: number, wide: number, tall: number): void {
    const { shelved, x: west, z: north } = this.#pages[index];
    const { blocks, page } = shelved;
    const { eye, reach, plot } = this.#outlook;
    for (let first = 0, at = 0; at < blocks.length; first += BLOCK, at += BLOCK_FIELDS) {
      const x = west + blocks[at + BlockField.X] * reach.x;
      const y = blocks[at + BlockField.Y] - plot.x;
      const z = north + blocks[at + BlockField.Z] * reach.x;
      const across = blocks[at + BlockField.Across] * reach.x;
      const up = blocks[at + BlockField.Up];
      const along = blocks[at + BlockField.Along] * reach.x;
      const level = outside(x, across) + outside(z, along);
      if (level >= (page.tier.start * reachOfRank(blocks[at + BlockField.Rank])) ** 2) continue;
      if (level + outside(y, up) >= reach.z * reach.z) continue;
      if (!this.#shows(x, y, z, across + wide, up + tall, along + wide, 0)) continue;
      const nearest = Math.sqrt(outside(x - eye.x, across) + outside(y - eye.y, up) + outside(z - eye.z, along));
      const middle = Math.sqrt((x - eye.x) ** 2 + (y - eye.y) ** 2 + (z - eye.z) ** 2);
      if (this.#toleranceAt(nearest) <= this.#coarsest) this.#findMeshes(index, first);
      if (this.#toleranceAt(middle + across + up + along) >= this.#finest)
        this.#cards.push(this.#keyOf(middle, index, first));
    }
  }

  #toleranceAt(distance: number): number {
    return distance * this.#outlook.eye.w + this.#outlook.reach.w;
  }

  #keyOf(distance: number, page: number, plant: number): number {
    return (
      (Math.floor(Math.min(distance / this.#outlook.reach.z, 1) * DISTANCE_STEPS) * MOST_PAGES + page) * LINE + plant
    );
  }

  /** Adds to the frame's entries, each for at most `size` plants. The nearest go first, and so spare the pixels of the rest. */
  #list(keys: readonly number[], size: number): Run {
    const workshop = this.#workshop;
    const first = workshop.next;
    for (const key of this.#inShadow || keys.length < 2 ? keys : Float64Array.from(keys).sort()) {
      const { shelved, x, z, presence } = this.#pages[Math.floor(key / LINE) % MOST_PAGES];
      const count = Math.min(shelved.records.length / RECORD - (key % LINE), size);
      workshop.add(x, z, shelved.line * LINE + (key % LINE), packEntry(count, shelved.page.place.tier, presence));
    }
    return { first, count: keys.length };
  }

  /** The blocks that may hold cards. */
  cards(): Run {
    return this.#list(this.#cards, BLOCK);
  }

  /** A run for each level of each form. */
  meshes(): Run[][] {
    return this.#meshes.map((levels) => levels.map((keys) => this.#list(keys, 1)));
  }

  #findMeshes(index: number, first: number): void {
    const { shelved, x: west, z: north } = this.#pages[index];
    const { records, page } = shelved;
    const { kinds, head } = this.#stand;
    const { eye, reach, wind } = this.#outlook;
    const end = Math.min(first + BLOCK, records.length / RECORD);
    for (let plant = first, at = first * RECORD; plant < end; plant++, at += RECORD) {
      const x = west + (records[at] >> 8) * reach.x;
      const y = records[at + 1] - head.y;
      const z = north + (records[at + 2] >> 8) * reach.x;
      const form = records[at + 3] >> 18;
      const { specimen, least, step, casts, sway } = kinds[form];
      const scale = least + step * (records[at] & 255);
      const distance = Math.sqrt((x - eye.x) ** 2 + (y - eye.y) ** 2 + (z - eye.z) ** 2);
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
      const key = this.#keyOf(distance, index, plant);
      do this.#meshes[form][level++].push(key);
      while (level < levels.length && tolerance * SLACK > levels[level].error * (1 - FADE));
    }
  }
}
