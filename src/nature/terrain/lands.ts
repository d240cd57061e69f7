import { Matrix4 } from 'three';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { isVisible, type Lands, type PlacedLand } from '../../scene/land.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Terrain, type TerrainValues } from './components.ts';
import { TerrainLand } from './land.ts';
import { reliefOf } from './relief.ts';

export interface PlacedTerrain extends PlacedLand {
  readonly land: TerrainLand;
}

const made = new WeakMap<TerrainValues, { version: number; land: TerrainLand | null }>();

/** Null if there is no record, or its heightmap has no samples yet. */
export function landOf(values: TerrainValues | undefined): TerrainLand | null {
  if (!values) return null;
  let version = values.heightmap?.version ?? 0;
  for (const { rises } of values.edits) version += rises?.version ?? 0;
  const known = made.get(values);
  if (known?.version === version) return known.land;
  const relief = reliefOf(values);
  const land = relief && new TerrainLand(values, relief);
  made.set(values, { version, land });
  return land;
}

/** The terrains of a world as they stand. It compares, and keeps no cursor, since a world has only a few. */
export class Terrains implements Lands {
  static readonly #all = new WeakMap<World, Terrains>();
  readonly #world: World;
  readonly #byNode = new WeakMap<Node, PlacedTerrain>();
  #placed: readonly PlacedTerrain[] = [];

  static in(world: World): Terrains {
    const terrains = Terrains.#all.get(world) ?? new Terrains(world);
    Terrains.#all.set(world, terrains);
    return terrains;
  }

  private constructor(world: World) {
    this.#world = world;
  }

  of(node: Node): TerrainLand | null {
    return landOf(this.#world.store.components.get(Terrain)?.get(node) as TerrainValues | undefined);
  }

  /** Null if it has no land, or is scaled flat. */
  place(node: Node): PlacedTerrain | null {
    const land = this.of(node);
    if (!land) return null;
    const [known, sector, elements] = [this.#byNode.get(node), sectorOf(node), node.worldMatrix];
    const isSame = known?.land === land && known.sector === sector;
    if (isSame && known.matrix.elements.every((value, i) => value === elements[i])) return known;
    const matrix = new Matrix4().fromArray(elements);
    if (!matrix.determinant() || !matrix.elements.every(Number.isFinite)) return null;
    const placed = { node, land, sector, matrix, inverse: matrix.clone().invert() };
    this.#byNode.set(node, placed);
    return placed;
  }

  placed(): readonly PlacedTerrain[] {
    const before = this.#placed;
    if (before.length === 0 && !this.#world.store.components.get(Terrain)?.size) return before;
    const now = this.#world.query(Terrain).flatMap((node) => (isVisible(node) && this.place(node)) || []);
    if (now.length !== before.length || now.some((placed, i) => placed !== before[i])) this.#placed = now;
    return this.#placed;
  }
}
