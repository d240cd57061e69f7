// Finds the parts that overrides were written for, in a model that may have been exported again since.
import { remember } from '../../files/remember.ts';
import type { Geometry, GeometryData } from '../../geometry/geometry.ts';
import { Mesh } from '../../scene/components.ts';
import type { Baseline } from './baseline.ts';

/** FNV-1a over numbers, rounded so that an exporter's noise does not count. */
function digest(numbers: Iterable<number>, start = 0x811c9dc5): number {
  let hash = start;
  for (const value of numbers) hash = Math.imul(hash ^ Math.round(value * 1e4), 0x01000193) ^ (hash >>> 15);
  return hash;
}

const hex = (hash: number): string => (hash >>> 8).toString(16).padStart(6, '0');

/** Takes no account of the order of the vertices. */
function shapeOf({ positions, indices, origin }: GeometryData): number {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i++) {
    box[i % 3] = Math.min(box[i % 3], positions[i]);
    box[(i % 3) + 3] = Math.max(box[(i % 3) + 3], positions[i]);
  }
  return digest([indices?.length ?? positions.length / 3, ...box.map((side, i) => side + origin[i % 3])]);
}

interface Mark {
  whole: string;
  place: string;
  shape: string;
  count: number;
}

function readMark(mark: string): Mark {
  return {
    whole: mark.slice(0, 13),
    place: mark.slice(0, 7),
    shape: mark.slice(6, 13),
    count: Number(mark.slice(14) || 1),
  };
}

/** Tells a file's parts apart by more than their names. */
export class Parts {
  readonly #baseline: Baseline;
  readonly #places = new Map<number, number>([[0, 0]]);
  readonly #shapes = new Map<Geometry, number>();
  readonly #byPath = new Map<string, number>();
  /** Only those that have twins, by their paths with no counts. */
  readonly #twins = new Map<string, number[]>();
  #byName: Map<string, number[]> | undefined;

  constructor(baseline: Baseline) {
    this.#baseline = baseline;
    for (let index = 1; index < baseline.size; index++) {
      const path = baseline.pathOf(index);
      this.#byPath.set(path, index);
      const plain = path.includes('#') ? withoutCounts(path) : path;
      if (plain !== path) remember(this.#twins, plain, () => []).push(index);
    }
    for (const [path, twins] of this.#twins)
      if (this.#byPath.has(path)) twins.unshift(this.#byPath.get(path) as number);
  }

  #twinsAt(path: string): readonly number[] | undefined {
    const plain = withoutCounts(path);
    const index = this.#byPath.get(plain);
    return this.#twins.get(plain) ?? (index === undefined ? undefined : [index]);
  }

  #namesakesOf(path: string): readonly number[] | undefined {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const [own, index] of this.#byPath) remember(this.#byName, lastStep(own), () => []).push(index);
    }
    return this.#byName.get(lastStep(path));
  }

  #placeOf(index: number): number {
    const { parents } = this.#baseline;
    const line: number[] = [];
    for (let at = index; !this.#places.has(at); at = parents[at]) line.push(at);
    for (const at of line.reverse())
      this.#places.set(at, digest(this.#baseline.localOf(at), this.#places.get(parents[at])));
    return this.#places.get(index) as number;
  }

  get paths(): Iterable<string> {
    return this.#byPath.keys();
  }

  /** How many parts, this one included, have its path but for the counts in it. */
  twinsOf(index: number): number {
    return this.#twinsAt(this.#baseline.pathOf(index))?.length ?? 1;
  }

  markOf(index: number): string {
    return this.#looksOf(index) + (this.twinsOf(index) > 1 ? `-${this.twinsOf(index)}` : '');
  }

  /** Where the part stands, and the shape of the first mesh on or below it. */
  #looksOf(index: number): string {
    const baseline = this.#baseline;
    let geometry = baseline.get(Mesh, index)?.geometry;
    for (let at = index + 1; !geometry && baseline.parents[at] >= index; at++)
      geometry = baseline.get(Mesh, at)?.geometry;
    if (geometry && !this.#shapes.has(geometry))
      this.#shapes.set(geometry, shapeOf(geometry.firstValues as GeometryData));
    return `${hex(this.#placeOf(index))}-${hex(geometry ? (this.#shapes.get(geometry) as number) : 0)}`;
  }

  /** From each path and the mark that it had, to the part's path now. No two get the same part. */
  match(wanted: ReadonlyMap<string, string | undefined>): Map<string, string> {
    const found = new Map<string, string>();
    const taken = new Set<number>();
    const tables = new Map<readonly number[], Map<string, number[]>>();
    /** Those of a group whose whole mark, or one half of it, is `key`. */
    const marked = (group: readonly number[] | undefined, key: string): number[] => {
      if (!group) return [];
      const table = tables.get(group) ?? new Map<string, number[]>();
      for (const index of tables.has(group) ? [] : group) {
        const { whole, place, shape } = readMark(this.#looksOf(index));
        for (const each of [whole, place, shape]) if (!table.get(each)?.push(index)) table.set(each, [index]);
      }
      tables.set(group, table);
      return table.get(key) ?? [];
    };
    const only = (group: readonly number[] | undefined): number | undefined =>
      group?.length === 1 ? group[0] : undefined;
    const twins = (path: string): readonly number[] | undefined => this.#twinsAt(path);
    // From the surest sign to the weakest. Only the first applies to a path that was written with no mark.
    const guesses: ((path: string, was: Mark) => number | undefined)[] = [
      (path, { whole }) => {
        const index = this.#byPath.get(path);
        return index !== undefined && (whole === '' || whole === this.#looksOf(index)) ? index : undefined;
      },
      (path, { whole }) => marked(twins(path), whole).find((index) => !taken.has(index)),
      (path, { place }) => only(marked(twins(path), place)),
      // With a twin more or less, its count may have passed to another, and so may the shape that twins often share.
      (path, { shape, count }) =>
        count === 1 || twins(path)?.length === count ? only(marked(twins(path), shape)) : undefined,
      (path, { count }) => (twins(path)?.length === count ? this.#byPath.get(path) : undefined),
      (path, { shape }) => (twins(path) ? undefined : only(marked(this.#namesakesOf(path), shape))),
    ];
    for (const guess of guesses) {
      for (const [path, mark] of wanted) {
        if (found.has(path) || (mark === undefined && guess !== guesses[0])) continue;
        const index = guess(path, readMark(mark ?? ''));
        if (index === undefined || taken.has(index)) continue;
        taken.add(index);
        found.set(path, this.#baseline.pathOf(index));
      }
    }
    return found;
  }
}

function withoutCounts(path: string): string {
  return path.replace(/#\d+(?=\/|$)/g, '');
}

function lastStep(path: string): string {
  return withoutCounts(path.slice(path.lastIndexOf('/') + 1));
}

const known = new WeakMap<Baseline, Parts>();

export function partsOf(baseline: Baseline): Parts {
  const parts = known.get(baseline) ?? new Parts(baseline);
  known.set(baseline, parts);
  return parts;
}
