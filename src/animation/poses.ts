// Far away, one pose of a clip serves for a short stretch of it, and for every character that is in that stretch.
import type { Curve } from './curve.ts';

/** The top three rows of a matrix for each joint. */
export interface Palette {
  readonly rows: Float32Array;
  /** Rises when the rows are written. */
  version: number;
}

/** Seconds. */
const [SHORTEST_STEP, LONGEST_STEP] = [1 / 1024, 1 / 8];
/** For one clip on one kind of skeleton. */
const MOST_BYTES = 2 ** 22;
/** Further kinds of skeleton that play one clip keep their poses to themselves. */
const MOST_KINDS = 32;

/** The longest step in which something at that speed goes no further than `tolerance`; 0 if none is worth taking. */
export function stepFor(tolerance: number, speed: number): number {
  let step = LONGEST_STEP;
  while (step >= SHORTEST_STEP && !(step * speed < tolerance)) step /= 2;
  return step >= SHORTEST_STEP ? step : 0;
}

/** The poses of one clip on one kind of skeleton. Steps are powers of two, so near and far characters share them. */
export class SharedPoses {
  readonly signature: readonly number[];
  /** How many skeletons have taken it up. */
  users = 0;
  readonly #poses = new Map<number, Palette>();

  constructor(signature: readonly number[]) {
    this.signature = signature;
  }

  get(time: number): Palette | undefined {
    return this.#poses.get(Math.ceil(time / SHORTEST_STEP));
  }

  add(time: number, palette: Palette): void {
    if (this.#poses.size * palette.rows.byteLength > MOST_BYTES) this.#poses.clear();
    this.#poses.set(Math.ceil(time / SHORTEST_STEP), palette);
  }
}

const stores = new WeakMap<object, WeakMap<readonly Curve[], SharedPoses[]>>();

/** Those that `owner` keeps for a clip's curves and a signature. */
export function sharedPoses(owner: object, curves: readonly Curve[], signature: readonly number[]): SharedPoses | null {
  const byClip = stores.get(owner) ?? new WeakMap<readonly Curve[], SharedPoses[]>();
  stores.set(owner, byClip);
  const kinds = byClip.get(curves) ?? [];
  byClip.set(curves, kinds);
  const known = kinds.find(
    (kind) => kind.signature.length === signature.length && kind.signature.every((value, i) => value === signature[i]),
  );
  if (known || kinds.length >= MOST_KINDS) return known ?? null;
  kinds.push(new SharedPoses(signature));
  return kinds[kinds.length - 1];
}
