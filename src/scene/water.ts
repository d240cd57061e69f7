// How the rest of the engine sees seas and lakes: as surfaces that can be asked for at any place.
import type { Box3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Store } from '../core/store.ts';

/** The surface over or under one place. All is in the world's axes. */
export interface WaterSample {
  readonly height: number;
  readonly normal: Vec3;
  /** Of the water at the surface, its current included. */
  readonly velocity: Vec3;
}

/** An `Ocean` or a `Lake`, as it is at one instant. */
export interface Water {
  readonly node: Node;
  readonly sector: Node | null;
  /** The Y of its surface at rest. */
  readonly level: number;
  /** The Y under which there is none of it. */
  readonly bottom: number;
  /** No crest is higher than this above `level`, and no trough lower. */
  readonly reach: number;
  /** In kilograms a cubic metre. */
  readonly density: number;
  /** Round a lake at rest. A sea has none. */
  readonly bounds: Box3 | null;
  covers(x: number, z: number): boolean;
  /** Waves much shorter than `span` metres are left out, which is faster, and is what a hull of that size feels. */
  sample(x: number, z: number, span?: number): WaterSample;
}

/** @internal Of the worlds that have the plugin for water. */
export const waters = new WeakMap<Store, (drawn: boolean) => readonly Water[]>();

const NONE: readonly Water[] = [];

/** @internal Those that are shown, at the clock's present time. */
export function watersOf({ store }: { store: Store }, drawn = false): readonly Water[] {
  return waters.get(store)?.(drawn) ?? NONE;
}

/** @internal The one that a point is in or over. Where several cover it, the highest whose bottom is below it. */
export function waterUnder<Of extends Water>(all: readonly Of[], sector: Node | null, [x, y, z]: Vec3): Of | null {
  let best: Of | null = null;
  for (const water of all)
    if (water.sector === sector && y >= water.bottom && water.level > (best?.level ?? -Infinity) && water.covers(x, z))
      best = water;
  return best;
}
