import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { spawnMarkers } from '../../input/rig/markers.ts';
import type { Watched } from '../../input/rig/view.ts';
import { InSector } from '../../scene/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { pointAlong } from '../crowd/passages.ts';
import type { Ground } from '../mesh/ground.ts';
import type { NavMesh } from '../mesh/nav-mesh.ts';
import { type Polygon, type Step, WALL } from '../mesh/polygon.ts';
import { around, type Plot } from '../mesh/soup.ts';
import type { Planner } from '../paths/planner.ts';
import { clamp, type Point } from '../points.ts';
import type { Display } from './guidance.ts';
import { band, disc, Sheet, Sketch } from './sketch.ts';

const [CHEAP, DEAR, EDGE, LINK]: Vec3[] = [
  [0, 0.5, 0.85],
  [0.95, 0.4, 0],
  [0, 0.04, 0.14],
  [0.9, 0.03, 0.55],
];
/** In tiles: how far from the camera a larger mesh is drawn. */
const REACH = 8;

function plotOf(mesh: NavMesh, { extent, tileSize }: Ground, [x, , z]: Vec3): Plot {
  const reach = REACH * tileSize;
  if (mesh.lands.length > 0) return around({ x, y: 0, z }, reach);
  const middle = (value: number, low: number, high: number): number =>
    high - low < 2 * reach ? (low + high) / 2 : clamp(value, low + reach, high - reach);
  return around({ x: middle(x, extent.west, extent.east), y: 0, z: middle(z, extent.north, extent.south) }, reach);
}

export function polygonsNear(mesh: NavMesh, ground: Ground, eye: Vec3): Polygon[] {
  return ground.pieces.size + mesh.lands.length > 0 ? ground.polygonsIn(plotOf(mesh, ground, eye)) : [];
}

/** In cells. A slope's polygon strays further from the ground. */
export function liftOf({ min, max }: Polygon): number {
  return max.y > min.y ? 1.2 : 0.4;
}

/** Points along a link. */
export function courseOf({ start, end, link }: Step): Point[] {
  return link ? Array.from({ length: 17 }, (_, i) => pointAlong(link.kind, start, link.threshold ?? end, i / 16)) : [];
}

/** Draws the mesh of a sector whose `NavSettings` has `show`. */
export class MeshOverlay implements Display {
  readonly #engine: Watched;
  readonly #mesh: NavMesh;
  readonly #node: Node;
  readonly #root: Node;
  readonly #fill: Sheet;
  readonly #lines: Sheet;
  #key = '';

  constructor(engine: Watched, { mesh }: Planner, node: Node) {
    [this.#engine, this.#mesh, this.#node] = [engine, mesh, node];
    this.#root = spawnMarkers(engine.world, 'navigation mesh');
    [this.#fill, this.#lines] = [new Sheet(this.#root, { opacity: 0.45 }), new Sheet(this.#root)];
  }

  get alive(): boolean {
    return this.#root.alive;
  }

  update(): void {
    const [mesh, sector] = [this.#mesh, sectorOf(this.#node)];
    const ground = mesh.ground(sector);
    const eye = (this.#engine.observer.camera ?? this.#node).worldPosition;
    const key = `${mesh.version} ${ground.pieces.size} ${sector?.id} ${eye.map((value) => Math.round(value / ground.tileSize / 2))}`;
    if (key === this.#key) return;
    this.#key = key;
    const { cell } = ground.measures;
    const [fill, lines] = [new Sketch(), new Sketch()];
    const lifted = (points: readonly Point[], cells: number): Point[] =>
      points.map(({ x, y, z }) => ({ x, y: y + cells * cell, z }));
    for (const polygon of polygonsNear(mesh, ground, eye)) {
      const { surface, corners, across, cost } = polygon;
      const lift = liftOf(polygon);
      for (let i = 0; i < surface.length; i += 3)
        fill.fill(lifted(surface.slice(i, i + 3), lift), cost > 1 ? DEAR : CHEAP);
      for (const [edge, other] of across.entries())
        lines.fill(
          lifted(band(corners[edge], polygon.after(edge), (other === WALL ? 0.6 : 0.15) * cell), lift + 0.1),
          EDGE,
        );
    }
    for (const step of mesh.linkSteps) {
      const { from, start, link } = step;
      if (from.sector !== sector || !link) continue;
      const line = courseOf(step);
      lines.fill(lifted(disc(start, 2 * cell), 0.7), LINK);
      for (let i = 1; i < line.length; i++) lines.fill(lifted(band(line[i - 1], line[i], cell), 0.7), LINK);
    }
    if (sectorOf(this.#root) !== sector) this.#root.set(InSector, { sector });
    this.#fill.show(fill);
    this.#lines.show(lines);
  }

  dispose(): void {
    if (this.#root.alive) this.#root.destroy();
  }
}
