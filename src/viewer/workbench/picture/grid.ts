import { boundsOf, geometry, material, type Node, raycast, type World } from '../../../index.ts';
import { spawnMarker, spawnMarkers } from '../../../input/rig/markers.ts';
import { placedLands } from '../../../scene/land.ts';
import { watersOf } from '../../../scene/water.ts';

const CELLS = 10;

/** A round length for things in a view of that depth. It is 1 m wherever that is not absurd. */
export function roundLength(depth: number): number {
  return depth > 2 && depth < 80 ? 1 : 10 ** Math.round(Math.log10(depth / 10));
}

/** Squares on the ground, to judge places by. A world that has ground of its own goes without. */
export class Grid {
  readonly #world: World;
  #root: Node | undefined;
  /** Whether there is a floor, for squares of that size. */
  #floor: { unit: number; isThere: boolean } | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  /** The world has been edited. */
  outdate(): void {
    this.#floor = undefined;
  }

  #hasGround(unit: number): boolean {
    const world = this.#world;
    if (this.#floor?.unit !== unit) {
      const isOverFloor = (x: number, z: number): boolean =>
        !!raycast(world, [x * unit, 0.1 * unit, z * unit], [0, -1, 0], { maxDistance: 0.2 * unit });
      this.#floor = { unit, isThere: [-2, 2].every((x) => [-2, 2].every((z) => isOverFloor(x, z))) };
    }
    return this.#floor.isThere || placedLands(world).length > 0 || watersOf(world, true).length > 0;
  }

  /** `depth` is that of what the camera looks at. With null it goes. */
  show(depth: number | null): void {
    const world = this.#world;
    if (depth === null || this.#hasGround(roundLength(depth))) {
      if (this.#root?.alive) this.#root.destroy();
      return;
    }
    if (!this.#root?.alive) {
      const lines = Array.from({ length: 2 * CELLS + 1 }, (_, index) => index - CELLS);
      const positions = lines.flatMap((at) => [at, 0, -CELLS, at, 0, CELLS, -CELLS, 0, at, CELLS, 0, at]);
      const lowest = Math.min(boundsOf(world)?.min[1] ?? 0, 0);
      this.#root = spawnMarkers(world, 'grid').setPosition(0, lowest, 0);
      spawnMarker(
        this.#root,
        geometry({ topology: 'lines', positions }),
        material({ unlit: true, color: '#5b616c' }),
      ).setPosition(0, -0.01, 0);
    }
    if (this.#root.scale[0] !== roundLength(depth)) this.#root.setScale(roundLength(depth));
  }
}
