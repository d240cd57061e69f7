import { BufferAttribute, InstancedBufferGeometry, Mesh, type NodeMaterial, type Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { DrawerTools, Drawn } from '../../render/drawers/drawer.ts';
import { ATLAS_WIDTH, Atlas } from './atlas.ts';
import { INK_TEXELS, QUAD_TEXELS, type TextSources, textMaterial } from './text-material.ts';
import { Kind, type Tile } from './tiles.ts';

/** A plane to write on, in a view's space: its origin, and the steps of one unit across and down it. */
export interface Sheet {
  readonly origin: Vector3;
  readonly across: Vector3;
  readonly down: Vector3;
}

/** A word's origin on its sheet, and the ems in a pixel there. */
export interface Spot {
  x: number;
  y: number;
  bleed: number;
}

/** The most rows of the atlas of letters, and of that of colour emoji. Each is then 16 MB. */
const [PLAIN_ROWS, COLOR_ROWS] = [8192, 2048];

/** Not three's `toArray`, which sees every kind of array and so allocates each number. */
function put({ x, y, z }: Vector3, data: Float32Array, at: number): void {
  data[at] = x;
  data[at + 1] = y;
  data[at + 2] = z;
}

class QuadRange extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  quadCount = 0;
  override frustumCulled = false;

  /** Ranges share a geometry, so its count is set at the last moment. */
  override onBeforeRender(): void {
    this.geometry.instanceCount = this.quadCount;
  }
}

/** All the rectangles of text that one frame draws, in every view. */
export class Quads {
  /** Counts the frames that are drawn. */
  frame = 0;
  readonly #tools: DrawerTools;
  readonly #sources: TextSources;
  readonly #geometry = new InstancedBufferGeometry();
  /** For what solid things hide, and for what is on top. */
  readonly #pools: { material: NodeMaterial; ranges: QuadRange[]; used: number }[];
  /** One for each quad. A tile's place in its atlas is known only when the frame ends. */
  readonly #tiles: (Tile | null)[] = [];
  #count = 0;
  #taken = 0;
  #inks = 0;
  #lightingVersion: number | null = null;

  constructor(tools: DrawerTools) {
    const rows = (most: number): number => Math.min(most, Math.max(tools.features.textureSize, 2048));
    this.#tools = tools;
    this.#sources = {
      project: tools.project,
      seen: tools.seen,
      quads: tools.table(),
      inks: tools.table(),
      plain: new Atlas(1, rows(PLAIN_ROWS)),
      colored: new Atlas(4, rows(COLOR_ROWS)),
    };
    this.#pools = [true, false].map((depthTest) => ({
      material: textMaterial(this.#sources, depthTest),
      ranges: [],
      used: 0,
    }));
    this.#geometry.setAttribute(
      'position',
      new BufferAttribute(Float32Array.of(0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0), 3),
    );
    this.#geometry.setIndex([0, 1, 2, 0, 2, 3]);
  }

  begin(lightingVersion: number): void {
    if (lightingVersion !== this.#lightingVersion) {
      // The fog in its shader may have changed.
      this.#pools[0].material.dispose();
      this.#pools[0] = { material: textMaterial(this.#sources, true), ranges: [], used: 0 };
      this.#lightingVersion = lightingVersion;
    }
    this.frame++;
    this.#count = this.#taken = this.#inks = 0;
    for (const pool of this.#pools) pool.used = 0;
  }

  /** Takes in a tile that has just been painted. */
  keep(tile: Tile): void {
    if (tile.texels) this.#sources[tile.kind === Kind.Color ? 'colored' : 'plain'].add(tile);
  }

  /** The quads that follow lie on this sheet, in this colour. */
  ink({ origin, across, down }: Sheet, color: Vec3, opacity: number): void {
    const at = this.#inks++ * INK_TEXELS * 4;
    const data = this.#sources.inks.reserve(this.#inks * INK_TEXELS);
    put(origin, data, at);
    put(across, data, at + 4);
    put(down, data, at + 8);
    for (let channel = 0; channel < 3; channel++) data[at + 12 + channel] = color[channel];
    data[at + 15] = opacity;
  }

  /** `bleed` is drawn around it, for the pixels that its edge only partly covers. */
  box(left: number, top: number, right: number, bottom: number, radius: number, bleed: number): void {
    const at = this.#add(null, 1, Kind.Box);
    const { data } = this.#sources.quads;
    data[at + 4] = left;
    data[at + 5] = top;
    data[at + 6] = right;
    data[at + 7] = bottom;
    for (let edge = 0; edge < 4; edge++) data[at + edge] = data[at + 4 + edge] + (edge < 2 ? -bleed : bleed);
    data[at + 8] = Math.min(radius, (right - left) / 2, (bottom - top) / 2);
  }

  /** A painted tile of a word. Where it meets another of that word's, it does not bleed. */
  tile(tile: Tile, { x, y, bleed }: Spot): void {
    const { box, whole, em, kind } = tile;
    if (!kind) return;
    const at = this.#add(tile, em, kind);
    const { data } = this.#sources.quads;
    for (let edge = 0; edge < 4; edge++) {
      data[at + edge] = data[at + 4 + edge] = (edge % 2 ? y : x) + box[edge] / em;
      if (box[edge] === whole[edge]) data[at + edge] += edge < 2 ? -bleed : bleed;
    }
  }

  #add(tile: Tile | null, em: number, kind: Kind): number {
    const at = this.#count * QUAD_TEXELS * 4;
    this.#tiles[this.#count++] = tile;
    const data = this.#sources.quads.reserve(this.#count * QUAD_TEXELS);
    data[at + 9] = em;
    data[at + 10] = (this.#inks - 1) * INK_TEXELS;
    data[at + 11] = kind;
    return at;
  }

  /** One draw of the quads that were added since the last, if there are any. */
  take(distance: number, onTop: boolean): Drawn[] {
    const count = this.#count - this.#taken;
    if (count === 0) return [];
    const pool = this.#pools[Number(onTop)];
    pool.ranges[pool.used] ??= new QuadRange(this.#geometry, pool.material);
    const object = pool.ranges[pool.used++];
    object.userData.first = this.#taken;
    object.quadCount = count;
    this.#taken = this.#count;
    return [{ object, distance, triangles: 2 * count }];
  }

  /** For each material, a draw of nothing. */
  blanks(): Drawn[] {
    return this.#pools.map(({ material }) => ({
      object: Object.assign(new QuadRange(this.#geometry, material), { userData: { first: 0 } }),
      distance: 0,
    }));
  }

  /** Returns false if some tiles found no room, and are left out. */
  end(): boolean {
    const { quads, inks, plain, colored } = this.#sources;
    const fitted = [plain, colored].map((atlas) => atlas.commit(this.#tools.renderer, this.frame));
    const { data } = quads;
    this.#tiles.length = this.#count;
    for (let index = 0, at = 0; index < this.#count; index++, at += QUAD_TEXELS * 4) {
      const tile = this.#tiles[index];
      if (tile?.kind === null) data.fill(0, at, at + 4);
      else if (tile) data[at + 8] = tile.atlasX + tile.atlasY * ATLAS_WIDTH;
    }
    if (this.#count > 0) quads.mark(0, this.#count * QUAD_TEXELS);
    if (this.#count > 0) inks.mark(0, this.#inks * INK_TEXELS);
    return !fitted.includes(false);
  }

  dispose(): void {
    const { plain, colored } = this.#sources;
    for (const part of [plain, colored, this.#geometry, ...this.#pools.map(({ material }) => material)]) part.dispose();
  }
}
