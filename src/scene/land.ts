// How the rest of the engine sees terrain and trunks: as things that give triangles where they are asked for.
import { Box3, type Matrix4, type Quaternion, Vector3 } from 'three';
import type { Bounds, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Store } from '../core/store.ts';
import type { Geometry } from '../geometry/geometry.ts';

export interface LandHit {
  /** In lengths of the ray's direction. */
  readonly distance: number;
  readonly normal: Vec3;
  readonly front: boolean;
}

/** A solid cylinder about its own Y. */
export interface Post {
  readonly middle: Vector3;
  readonly rotation: Quaternion;
  readonly radius: number;
  readonly height: number;
}

/** A few hundred of the finest triangles. */
export interface LandTile {
  readonly key: string;
  /** Equal only for tiles with the same triangles. */
  readonly stamp: string;
  readonly geometry: Geometry;
  /** Given if it is trunks, which its triangles then only enclose. */
  readonly posts?: readonly Post[];
}

/** It never changes: an edit makes another. All is in its node's space. */
export interface Tiled {
  /** Its sides are infinite if it is endless. */
  readonly bounds: Bounds;
  /** How far a ray follows it. */
  readonly reach: number;
  readonly tileSize: number;
  tile(key: string): LandTile | undefined;
  tilesIn(box: Box3): LandTile[];
  cast(origin: Vec3, direction: Vec3, range: readonly [number, number], backFaces: boolean): LandHit | null;
  /** Where it differs from an earlier one; null for everywhere. */
  changedSince(earlier: Tiled): Box3[] | null;
}

/** A terrain. */
export interface Land extends Tiled {
  /** A coarse mesh with its bounds, for framing. Here and in the next three, endless land is cut to its `size`. */
  readonly sketch: Geometry;
  /** A coloured mesh for a file, through every `step`th sample. */
  mesh(): { geometry: Geometry; step: number };
  readonly triangleCount: number;
  /** The finest triangles, in strips. */
  strips(): Iterable<Geometry>;
}

export interface PlacedLand<Of extends Tiled = Land> {
  readonly node: Node;
  readonly land: Of;
  readonly sector: Node | null;
  readonly matrix: Matrix4;
  readonly inverse: Matrix4;
}

export type PlacedTiles = PlacedLand<Tiled>;

export interface Lands {
  of(node: Node): Land | null;
  /** Those that are shown. It is the same array until one of them changes. */
  placed(): readonly PlacedLand[];
}

/** For everyone: what one participant hides is still stood on. */
export function isVisible(node: Node | null): boolean {
  return !node || (node.visible && isVisible(node.parent));
}

/** @internal Of the worlds that have the plugin for terrain. */
export const lands = new WeakMap<Store, Lands>();

/** The trunks of each vegetation that has any. Their tiles' keys are none of a terrain's, as one node may have both. */
export interface Stands {
  /** Those that are shown. It is the same array until one of them changes. */
  placed(): readonly PlacedTiles[];
  /** Null unless some are missing from that until their maps are decoded. */
  awaited(): Promise<unknown> | null;
}

/** @internal Of the worlds that have the plugin for vegetation. */
export const stands = new WeakMap<Store, Stands>();

/** Nodes that are only drawn, and only here, as the chunks of a terrain are. They are never found or measured. */
export const derived = new WeakSet<Node>();

const NONE: readonly PlacedLand[] = [];

/** @internal */
export function placedLands({ store }: { store: Store }): readonly PlacedLand[] {
  return lands.get(store)?.placed() ?? NONE;
}

/** @internal */
export function placedStands({ store }: { store: Store }): readonly PlacedTiles[] {
  return stands.get(store)?.placed() ?? NONE;
}

/** The tiles that touch a world box. */
export function tilesTouching({ land, inverse }: PlacedTiles, box: Box3): LandTile[] {
  return land.tilesIn(box.clone().applyMatrix4(inverse));
}

export function boxOf({ min, max }: Bounds): Box3 {
  return new Box3(new Vector3(...min), new Vector3(...max));
}
