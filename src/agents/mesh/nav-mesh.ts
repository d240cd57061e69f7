import type { ComponentValues } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { Portals } from '../../portals/portals.ts';
import { Mesh } from '../../scene/components.ts';
import { placedLands, placedStands } from '../../scene/land.ts';
import { changesSectors } from '../../scene/restructuring.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { NavArea, NavLink, NavObstacle, NavSettings, NavSurface } from '../components.ts';
import { between, clamp, distance, type Point, span } from '../points.ts';
import { Ground, type Sources } from './ground.ts';
import { changedPlots, navLandsOf } from './lands.ts';
import type { Recast } from './library.ts';
import { keyOfLink, linksOf } from './links.ts';
import type { Link, Polygon, Spot, Step } from './polygon.ts';
import { type Piece, Scenery } from './scenery.ts';
import { plotOf } from './soup.ts';
import { volumesOf } from './volumes.ts';
import type { Measures } from './voxels.ts';

/** In cells: a wide gate is crossed at points this far apart, so that a search's distances are near the true ones. */
const CROSSING_GAP = 16;
/** How far a point may be from the mesh and still be on it, in heights of a walker. */
const SNAP = 1.5;
/** `prepare` builds the whole of a sector that has no more tiles than this. */
const FEW_TILES = 256;

function measuresOf(settings: ComponentValues<typeof NavSettings>): Measures {
  const { radius, height, stepHeight, maxSlope, cellSize } = settings;
  // A tile's border is as wide as the radius, and Recast keeps distances in bytes.
  const cell = clamp(cellSize ?? Number((radius / 3 || height / 17).toPrecision(6)), radius / 32, Infinity);
  return { radius, height, stepHeight, maxSlope, cell };
}

/** The navigation meshes of all sectors, and the links within and between them. */
export class NavMesh implements Sources {
  readonly recast: Recast;
  volumes: Sources['volumes'] = [];
  lands: Sources['lands'] = [];
  version = 0;
  tilesBuilt = 0;
  readonly #engine: CoreEngine;
  readonly #warn: (code: string, message: string) => void;
  readonly #grounds = new Map<Node | null, Ground>();
  /** Opened at the first question, so that a world that asks none marks nothing. */
  #reading: { cursor: Cursor; scenery: Scenery } | null = null;
  /** The nodes whose moves change a volume or a link. */
  #watched: Node[] = [];
  #portals: unknown;
  #links: Link[] = [];
  #linkSteps = { version: -1, steps: [] as Step[] };

  constructor(engine: CoreEngine, recast: Recast, warn: (code: string, message: string) => void) {
    this.#engine = engine;
    this.recast = recast;
    this.#warn = warn;
  }

  /** Takes in the world's changes. */
  refresh(): void {
    const { world, clock } = this.#engine;
    if (!this.#reading) {
      const changed = (piece: Piece): void => {
        const ground = this.ground(piece.sector);
        if (!ground.pieces.delete(piece)) ground.pieces.add(piece);
        ground.drop(plotOf(piece), true);
      };
      this.#reading = { cursor: world.cursor({ moves: true }), scenery: new Scenery(world, changed) };
    }
    const changes = this.#reading.cursor.take();
    const restructured = changesSectors(changes);
    if (restructured || changes.components.has(NavSettings)) this.#remeasure();
    this.#reading.scenery.follow(changes, clock.time);
    this.#followLands();
    const portals = Portals.of(world).all;
    if (restructured || portals !== this.#portals || this.#stirs(changes)) this.#mark();
    this.#portals = portals;
  }

  #followLands(): void {
    const { world } = this.#engine;
    const [before, placed, stands] = [this.lands, placedLands(world), placedStands(world)];
    if (before.length + placed.length + stands.length === 0) return;
    this.lands = navLandsOf(placed, stands);
    for (const plot of changedPlots(before, this.lands))
      for (const ground of this.#grounds.values()) ground.drop(plot, true);
  }

  #stirs({ components, bits }: Changes): boolean {
    const edited = [NavArea, NavObstacle, NavLink, NavSurface, NavSettings, Mesh].some((type) => components.has(type));
    return edited || this.#watched.some((node) => bits[node.index] & Change.Moved);
  }

  #measuresIn(sector: Node | null): Measures {
    const all = this.#engine.world.query(NavSettings);
    const node = all.findLast((own) => sectorOf(own) === sector) ?? all.findLast((own) => sectorOf(own) === null);
    return measuresOf(node?.get(NavSettings) ?? NavSettings.schema.defaults);
  }

  #remeasure(): void {
    for (const [sector, old] of this.#grounds) {
      const isGone = sector?.alive === false && old.pieces.size === 0;
      if (!isGone && JSON.stringify(this.#measuresIn(sector)) === JSON.stringify(old.measures)) continue;
      old.dispose();
      this.#grounds.delete(sector);
      for (const piece of old.pieces) this.ground(sector).pieces.add(piece);
      this.version++;
    }
  }

  #mark(): void {
    const { world } = this.#engine;
    const volumes = volumesOf(world, (sector) => this.ground(sector).measures.cell);
    for (const [these, those] of [
      [volumes, this.volumes],
      [this.volumes, volumes],
    ]) {
      const kept = new Set(those.map(({ key }) => key));
      for (const volume of these) if (!kept.has(volume.key)) this.#grounds.get(volume.sector)?.drop(volume, false);
    }
    this.volumes = volumes;
    const links = linksOf(world);
    if (links.map(keyOfLink).join() !== this.#links.map(keyOfLink).join()) {
      this.#links = links;
      this.version++;
    }
    const ends = world.query(NavLink).flatMap((node) => [node, node.get(NavLink)?.to ?? node]);
    this.#watched = [...ends.filter((node) => node.alive), ...world.query(NavArea)];
    for (const node of world.query(NavObstacle)) node.traverse((below) => this.#watched.push(below));
  }

  ground(sector: Node | null): Ground {
    let ground = this.#grounds.get(sector);
    if (!ground) {
      ground = new Ground(this, sector, this.#measuresIn(sector));
      this.#grounds.set(sector, ground);
    }
    return ground;
  }

  nearest(point: Point, sector: Node | null, within?: number): Spot | null {
    const ground = this.ground(sector);
    return ground.nearest(point, within ?? SNAP * ground.measures.height);
  }

  /** Builds the sectors that are small. Larger ones are left until their tiles are needed. */
  prepare(): void {
    this.refresh();
    for (const ground of this.#grounds.values()) {
      const { extent, tileSize } = ground;
      const tiles = ((extent.east - extent.west) / tileSize + 1) * ((extent.south - extent.north) / tileSize + 1);
      if (tiles <= FEW_TILES) ground.polygonsIn(extent);
    }
  }

  /** Those of the links that have both ends on the mesh. */
  get linkSteps(): readonly Step[] {
    if (this.#linkSteps.version === this.version) return this.#linkSteps.steps;
    const steps = this.#links.flatMap((link): Step[] => {
      const [start, end] = [link.start, link.end].map((point, i) => {
        const { radius, height } = this.ground(link.sectors[i]).measures;
        return this.nearest(point, link.sectors[i], link.threshold ? height / 4 : 2 * radius + height / 4);
      });
      if (start && end) return [{ from: start.polygon, to: end.polygon, start, end, a: start, b: start, link }];
      const name = link.node.name || link.node.id;
      if (!link.threshold && !this.#isCovered(start ? link.end : link.start))
        this.#warn('bad-link', `The link "${name}" has an end that is not on the navigation mesh, so it is not used.`);
      return [];
    });
    this.#linkSteps = { version: this.version, steps };
    return steps;
  }

  #isCovered({ x, z }: Point): boolean {
    return this.volumes.some((v) => v.cost === 0 && x >= v.west && x <= v.east && z >= v.north && z <= v.south);
  }

  /** The steps that lead into a polygon. */
  entriesOf(polygon: Polygon): readonly Step[] {
    if (polygon.entriesVersion === this.version) return polygon.entries;
    const { ground } = polygon.tile;
    const entries = this.linkSteps.filter(({ to }) => to === polygon);
    for (const { to: from, a: b, b: a } of ground.gatesOf(polygon)) {
      const count = Math.ceil(span(a, b) / (CROSSING_GAP * ground.measures.cell) - 1e-3);
      for (let i = 0; i < count; i++) {
        const start = between(a, b, (i + 0.5) / count);
        entries.push({ from, to: polygon, start, end: start, a, b, link: null });
      }
    }
    polygon.entriesVersion = this.version;
    polygon.entries = entries;
    return entries;
  }

  /** The polygons that can be reached from one in a step. */
  beyond(polygon: Polygon): Polygon[] {
    const linked = this.linkSteps.filter(({ from }) => from === polygon);
    return [...polygon.tile.ground.gatesOf(polygon), ...linked].map(({ to }) => to);
  }

  /** Forgets everything. The next question starts afresh. */
  reset(): void {
    this.#reading?.cursor.close();
    for (const ground of this.#grounds.values()) ground.dispose();
    this.#grounds.clear();
    [this.#reading, this.#portals, this.#links, this.volumes] = [null, null, [], []];
    this.version++;
  }
}

/** What a step adds to a way. Only one that changes space may cost less than the distance between its ends. */
export function costOfStep({ link, start, end }: Step): number {
  return link ? (isShortcut(link) ? link.cost : Math.max(link.cost, distance(start, end))) : 0;
}

export function isShortcut({ kind, sectors }: Link): boolean {
  return kind === 'portal' || sectors[0] !== sectors[1];
}
