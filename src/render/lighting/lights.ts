import { renderGroup, uniform } from 'three/tsl';
import { Box3, MathUtils, Matrix4, Vector2, Vector3, Vector4, WebGPUCoordinateSystem } from 'three/webgpu';
import type { Bounds, Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { judgedFrom, poseFrom, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';
import { projectionOf } from '../gpu/view-camera.ts';
import type { Features } from '../quality.ts';
import { AREA_TEXELS, loadAreaTables } from './areas.ts';
import { cascades } from './cascades.ts';
import { Clusters } from './clusters.ts';
import { LIGHT_TEXELS, LightTexel, lightNumbers, TILE_TEXELS } from './light-record.ts';
import { PlacedLights } from './placed-lights.ts';
import { Scopes } from './scopes.ts';
import { type PackedTile, ShadowAtlas, shrinkToFit } from './shadow-atlas.ts';
import { localTiles, type PlacedLight, type ShadowScene, type ShadowTile } from './shadow-views.ts';

export { LIGHT_TEXELS, TILE_TEXELS };

/** Past this many in a sector, the lights farthest from the eye go without. */
const MAX_SHADOWED_LIGHTS = 32;
/** The atlas is divided among at most this many sectors in advance. */
const MAX_SHARES = 4;
/** From clip space to a tile's coordinates, whose v runs down. */
const TO_TILE = new Matrix4().set(0.5, 0, 0, 0.5, 0, -0.5, 0, 0.5, 0, 0, 1, 0, 0, 0, 0, 1);

/** A view, the part of it that shows, and how many portals it is seen through. */
export interface LitView {
  readonly view: View;
  readonly seen: View;
  readonly depth: number;
}

type SectorBoxes = Pick<ShadowScene, 'casters' | 'receivers'>;

/** One sector's part of the table: its lights, and then its clusters. */
interface SectorLights {
  readonly first: number;
  readonly lights: readonly PlacedLight[];
  readonly clusters: Clusters;
  readonly origin: Vec3;
  readonly eye: Vector3;
}

/**
 * The lights that reach any view, their clusters and their shadow tiles, in a table: adding a light builds no shader. It
 * starts with a light that is off, for an empty list to name.
 */
export class Lights {
  readonly table = new Table<Float32Array>(new Float32Array(0));
  readonly placed: PlacedLights;
  readonly atlas: ShadowAtlas;
  /** The address of the present sector's lights, and their number. */
  readonly first = uniform(0, 'int').setGroup(renderGroup);
  readonly count = uniform(0, 'int').setGroup(renderGroup);
  /** The address of its sky's light, or -1. */
  readonly fromSky = uniform(-1, 'int').setGroup(renderGroup);
  /** The present sector's clusters: their address, lowest corner, and cells along each axis and in a metre. */
  readonly grid = {
    first: uniform(0, 'int').setGroup(renderGroup),
    corner: uniform(new Vector3()).setGroup(renderGroup),
    counts: uniform(new Vector4()).setGroup(renderGroup),
  };
  readonly scopes = new Scopes();
  /** The centre of the cascades, relative to the origin. */
  readonly eye = uniform(new Vector3()).setGroup(renderGroup);
  /** One texel of the atlas. */
  readonly texel = uniform(new Vector2()).setGroup(renderGroup);
  /** Shaders leave shadows out until the world first has a light that asks for them, even a dark one. */
  shadowed = false;
  /** And these likewise. */
  readonly uses = { scopes: false, soft: false, areas: false, attenuation: false };
  /** Those whose light a bake holds. Replace the set to change it. */
  baked: ReadonlySet<Node> = new Set();
  /** Metres by which hooks may move a vertex. */
  reach = 0;
  /** A power of two that multiplies the side of every tile. */
  shadowScale = 1;
  /** The world boxes of what casts and takes shadows besides meshes. */
  moreCasters: (sector: Node | null) => readonly Box3[] = () => [];
  readonly features: Features;
  readonly #slots: Slots;
  #sectors = new Map<Node | null, SectorLights>();
  readonly #wait: (work: Promise<void>) => void;
  #areaTables: Promise<void> | undefined;
  readonly #boxes = new Map<Node | null, SectorBoxes>();
  #boxesVersion = -1;
  /** What the table was last written from, while it does not depend on the views. */
  #writtenFrom: unknown[] = [];

  /** `wait` is handed what has to be loaded before some lights can shine. */
  constructor(device: Device, slots: Slots, features: Features, wait: (work: Promise<void>) => void) {
    this.#wait = wait;
    this.atlas = new ShadowAtlas(device.renderer, features.shadowSize * 2);
    this.placed = new PlacedLights(slots.world);
    this.#slots = slots;
    this.features = features;
  }

  /** When it changes, shaders have to be built again. */
  get shaderKey(): number {
    const { scopes, soft, areas, attenuation } = this.uses;
    return Number(this.shadowed) + 2 * Number(scopes) + 4 * Number(soft) + 8 * Number(areas) + 16 * Number(attenuation);
  }

  /** Those of a sector that may shine on anything in these views, and that shaders can draw. */
  #reaching(sector: Node | null, views: readonly View[]): PlacedLight[] {
    return this.placed.reaching(sector, views).filter(({ type }) => type !== 'area' || this.uses.areas);
  }

  #foresee(): void {
    const { shadows, soft, scopes, attenuation } = this.placed.needs;
    this.shadowed ||= this.features.shadowSize > 0 && (shadows.directional || shadows.local);
    this.uses.soft ||= soft;
    this.uses.scopes ||= scopes;
    this.uses.attenuation ||= attenuation;
  }

  /** Fetches the tables of area lights, once the world has one. */
  loadAreas(): void {
    if (this.#areaTables || !this.placed.needs.areas) return;
    this.#areaTables = loadAreaTables().then((numbers) => {
      this.table.reserve(LIGHT_TEXELS + AREA_TEXELS).set(numbers, LIGHT_TEXELS * 4);
      this.table.mark(LIGHT_TEXELS, AREA_TEXELS);
      this.uses.areas = true;
      this.#writtenFrom = [];
    });
    this.#wait(this.#areaTables);
  }

  /** Lights every sector that is seen. With `portals`, more may come into sight at any time. */
  update(
    views: readonly LitView[],
    scene: { exposureOf(sector: Node | null): number; meshVersion: number; portals: boolean },
  ): void {
    const { origin } = this.#slots;
    const from: unknown[] = [views.length, this.placed.version, origin, this.baked];
    for (const { view } of views) from.push(view.sector, scene.exposureOf(view.sector ?? null));
    if (from.every((value, index) => value === this.#writtenFrom[index])) return;
    this.#writtenFrom = this.placed.dependOnViews ? [] : from;

    this.#foresee();
    if (scene.meshVersion !== this.#boxesVersion) this.#boxes.clear();
    this.#boxesVersion = scene.meshVersion;
    // Each sector keeps to its own share, so that shadows do not coarsen when a door comes into view.
    const shares = scene.portals ? MathUtils.clamp(this.placed.shadowedSectors, 1, MAX_SHARES) : 1;
    const size = this.features.shadowSize * this.shadowScale;
    const before = this.#sectors;
    const addresses = new Map<PlacedLight, number>();
    let address = LIGHT_TEXELS + (this.uses.areas ? AREA_TEXELS : 0);
    const tiles = new Map<PlacedLight, ShadowTile[]>();
    this.#sectors = new Map();
    for (const sector of new Set(views.map(({ view }) => view.sector ?? null))) {
      const within = views.filter(({ view }) => (view.sector ?? null) === sector);
      // Windows and textures make do with the observer's shadows, where it has any in their sector.
      const observed = within.filter(({ view }) => !view.aside);
      const leading = observed.length > 0 ? observed : within;
      const [eye, own] = [
        eyeOf(leading),
        this.#reaching(
          sector,
          within.map(({ seen }) => seen),
        ),
      ];
      const shadows = this.#shadowTiles(
        own,
        leading.map(({ view }) => view),
        eye,
        size,
      );
      shrinkToFit([...shadows.values()].flat(), (2 * size) ** 2 / shares);
      const last = before.get(sector);
      const entry = { first: address, lights: own, origin, clusters: last?.clusters ?? new Clusters() };
      this.#sectors.set(sector, { ...entry, eye: eye.clone().sub(new Vector3(...origin)) });
      for (const [index, light] of own.entries()) addresses.set(light, address + index * LIGHT_TEXELS);
      address = this.#writeSector(entry, last, scene.exposureOf(sector));
      for (const [light, its] of shadows) tiles.set(light, its);
    }
    const packed = this.atlas.pack([...tiles.values()].flat());

    const data = this.table.reserve(address + packed.length * TILE_TEXELS);
    if (packed.length > 0) this.table.mark(address, packed.length * TILE_TEXELS);
    for (const [index, tile] of packed.entries())
      data.set(this.#tileNumbers(tile), (address + index * TILE_TEXELS) * 4);
    for (const [light, { length }] of tiles) {
      data.set([address, length], ((addresses.get(light) as number) + LightTexel.Cone) * 4 + 2);
      address += length * TILE_TEXELS;
    }
    this.texel.value.set(1 / this.atlas.width, 1 / this.atlas.height);
  }

  /** Returns the address after it. Its clusters are kept while its lights stay in their cells. */
  #writeSector(
    { first, lights, clusters, origin }: Omit<SectorLights, 'eye'>,
    last: SectorLights | undefined,
    exposure: number,
  ): number {
    const isKept = last?.first === first && last.origin === origin && last.lights.length === lights.length;
    const stands =
      isKept && (lights.every((light, index) => light === last.lights[index]) || clusters.holds(lights, origin));
    if (!stands) clusters.build(lights, first, origin);
    const grid = first + lights.length * LIGHT_TEXELS;
    const data = this.table.reserve(grid + clusters.texels);
    for (const [index, light] of lights.entries()) {
      const circumstances = {
        origin,
        exposure,
        baked: this.baked.has(light.node),
        scopes: this.scopes.runOf(light.scope),
      };
      data.set(lightNumbers(light, circumstances), (first + index * LIGHT_TEXELS) * 4);
    }
    if (!stands) data.set(clusters.data.subarray(0, clusters.texels * 4), grid * 4);
    this.table.mark(first, grid - first + (stands ? 1 : clusters.texels));
    return grid + clusters.texels;
  }

  /** Has shaders take the lights of one of the sectors that are seen. */
  enter(sector: Node | null): void {
    const { first, lights, clusters, eye } = this.#sectors.get(sector) as SectorLights;
    const { corner, counts, cell } = clusters;
    this.first.value = first;
    this.count.value = lights.length;
    this.fromSky.value = lights[0]?.fromSky ? first : -1;
    this.grid.first.value = first + lights.length * LIGHT_TEXELS;
    this.grid.corner.value.copy(corner);
    this.grid.counts.value.set(counts.x, counts.y, counts.z, 1 / cell);
    this.eye.value.copy(eye);
  }

  #shadowTiles(
    lights: PlacedLight[],
    views: readonly View[],
    eye: Vector3,
    size: number,
  ): Map<PlacedLight, ShadowTile[]> {
    const distance = ({ type, position }: PlacedLight): number =>
      type === 'directional' ? 0 : position.distanceTo(eye);
    const casting = lights
      .filter(({ shadows, veiled }) => shadows && !veiled && size > 0)
      .sort((a, b) => distance(a) - distance(b));
    if (casting.length === 0) return new Map();
    const [meshes, more] = [this.#boxesOf(casting[0].sector), this.moreCasters(casting[0].sector)];
    const [casters, receivers] = [meshes.casters, meshes.receivers].map((box) =>
      more.reduce((all, one) => all.union(one), box.clone()),
    );
    if (casters.isEmpty() || receivers.isEmpty()) return new Map();
    const scene = { casters, receivers, eye, views };
    const tilesOf = (light: PlacedLight): ShadowTile[] =>
      (light.type === 'directional'
        ? cascades(light, scene, size, this.features.shadowCascades)
        : localTiles(light, scene, size)
      ).map((tile, index) => ({
        ...tile,
        name: `${light.fromSky ? 'sky' : light.node.serial} ${index}`,
        view: (texels) => ({ ...tile.view(texels), sector: light.sector }),
      }));
    return new Map(casting.slice(0, MAX_SHADOWED_LIGHTS).map((light) => [light, tilesOf(light)]));
  }

  #boxesOf(sector: Node | null): SectorBoxes {
    const known = this.#boxes.get(sector);
    if (known) return known;
    const toWorld = ({ min, max }: Bounds): Box3 =>
      new Box3(new Vector3(...min), new Vector3(...max))
        .translate(new Vector3(...this.#slots.origin))
        .expandByScalar(this.reach);
    const [casters, receivers] = [SlotFlag.CastsShadow, SlotFlag.Drawn].map((flag) => this.#slots.bounds(flag, sector));
    const boxes = {
      casters: casters ? toWorld(casters) : new Box3(),
      receivers: receivers ? toWorld(receivers) : new Box3(),
    };
    this.#boxes.set(sector, boxes);
    return boxes;
  }

  #tileNumbers({ x, y, size, radius, view }: PackedTile): number[] {
    const projection = projectionOf(view, WebGPUCoordinateSystem, this.features.reversedDepth > 0);
    const matrix = projection.premultiply(TO_TILE).multiply(poseFrom(view, this.#slots.origin).invert());
    const { width, height } = this.atlas;
    const rectangle = [x / width, y / height, size / width, size / height];
    return [...matrix.transpose().elements, ...rectangle, (view.right - view.left) / size, radius, 0, 0];
  }

  dispose(): void {
    this.table.dispose();
    this.atlas.dispose();
  }
}

/** Between the observer's eyes if any is in the sector, and otherwise where the first portal puts one. */
function eyeOf(views: readonly LitView[]): Vector3 {
  if (views[0].view.head) return new Vector3(...judgedFrom(views[0].view));
  const eyes = views.filter(({ depth }, index) => depth === 0 || index === 0);
  const sum = eyes.reduce((all, { view }) => all.add(new Vector3().setFromMatrixPosition(view.pose)), new Vector3());
  return sum.divideScalar(eyes.length);
}
