import { geometry, material, type Node, type World } from '../../../index.ts';
import { spawnMarker, spawnMarkers } from '../../../input/rig/markers.ts';
import { placedLands } from '../../../scene/land.ts';
import { watersOf } from '../../../scene/water.ts';

const CELLS = 10;

/** A round length for things in a view of that depth. It is 1 m wherever that is not absurd. */
export function roundLength(depth: number): number {
  return depth > 2 && depth < 80 ? 1 : 10 ** Math.round(Math.log10(depth / 10));
}

/** Squares on the ground, to judge places by. It lies just under height 0, so that a floor hides it. */
export class Grid {
  readonly #world: World;
  #root: Node | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  /** `depth` is that of what the camera looks at. With null it goes. */
  show(depth: number | null): void {
    const world = this.#world;
    if (depth === null || placedLands(world).length > 0 || watersOf(world, true).length > 0) {
      if (this.#root?.alive) this.#root.destroy();
      return;
    }
    if (!this.#root?.alive) {
      const lines = Array.from({ length: 2 * CELLS + 1 }, (_, index) => index - CELLS);
      const positions = lines.flatMap((at) => [at, 0, -CELLS, at, 0, CELLS, -CELLS, 0, at, CELLS, 0, at]);
      this.#root = spawnMarkers(world, 'grid');
      spawnMarker(
        this.#root,
        geometry({ topology: 'lines', positions }),
        material({ unlit: true, color: '#5b616c' }),
      ).setPosition(0, -0.01, 0);
    }
    if (this.#root.scale[0] !== roundLength(depth)) this.#root.setScale(roundLength(depth));
  }
}
