import { DataTexture, type InstancedBufferGeometry, LinearFilter, type NodeMaterial } from 'three/webgpu';
import { remember } from '../../files/remember.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { BoundTexture } from '../../render/gpu/bound-texture.ts';
import { Call } from './call.ts';
import { meshGeometry, meshMaterial } from './meshes.ts';
import { quadGeometry, quadMaterial } from './quads.ts';
import type { Tables } from './record.ts';
import type { Manner } from './style.ts';

/** Calls that have not been used for this many frames are freed. */
const IDLE = 300;

interface Pool {
  readonly calls: Call[];
  readonly geometry: InstancedBufferGeometry;
  readonly material: NodeMaterial;
  /** What `geometry` is a copy of. */
  readonly source: GeometryData | undefined;
  used: number;
  frame: number;
}

/** Makes and reuses the objects, shaders and buffers that particles are drawn with. */
export class Calls {
  readonly #tools: DrawerTools;
  readonly #tables: Tables;
  readonly #quads = quadGeometry();
  readonly #white = Object.assign(new DataTexture(new Uint8Array(4).fill(255), 1, 1), {
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
  readonly #materials = new Map<string, NodeMaterial>();
  readonly #pools = new Map<number, Pool>();
  readonly #blanks = new Map<string, Call>();
  #frame = 0;
  #lightingVersion = -1;

  constructor(tools: DrawerTools, tables: Tables) {
    this.#tools = tools;
    this.#tables = tables;
  }

  beginFrame(lightingVersion: number): void {
    if (lightingVersion !== this.#lightingVersion) this.#clear();
    this.#lightingVersion = lightingVersion;
    this.#frame++;
    for (const [key, pool] of this.#pools) {
      pool.used = 0;
      if (pool.frame < this.#frame - IDLE) this.#drop(key);
    }
  }

  has({ id }: Manner): boolean {
    return this.#pools.has(id);
  }

  /** One that this frame has not yet used. */
  next(manner: Manner): Call {
    const { id: key, mesh, image } = manner;
    const source = mesh?.geometry.values;
    if (this.#pools.get(key)?.source !== source) this.#drop(key);
    const pool = this.#pools.get(key) ?? {
      calls: [],
      geometry: source ? meshGeometry(source) : this.#quads,
      material: this.#materialOf(manner),
      source,
      used: 0,
      frame: 0,
    };
    this.#pools.set(key, pool);
    pool.frame = this.#frame;
    pool.calls[pool.used] ??= Object.assign(new Call(pool.geometry, pool.material), {
      textures: [{ current: image }],
      isQuads: !mesh,
    });
    return pool.calls[pool.used++];
  }

  /** One that draws nothing. It is kept while its material is, and with it what three has built of that. */
  blank(manner: Manner): Call {
    const [material, source] = [this.#materialOf(manner), manner.mesh?.geometry.values];
    const key = `${material.uuid} ${source && Object.entries(source).map(([name, value]) => value && name)}`;
    return remember(this.#blanks, key, () =>
      Object.assign(new Call(source ? meshGeometry(source) : this.#quads, material), {
        textures: [{ current: null }],
        isQuads: !source,
      }),
    );
  }

  #materialOf({ variant }: Manner): NodeMaterial {
    const key = `particles ${this.#lightingVersion} ${Object.values(variant)}`;
    let material = this.#materials.get(key);
    if (!material) {
      const make = variant.draw === 'mesh' ? meshMaterial : quadMaterial;
      material = make(
        this.#tools,
        this.#tables,
        { ...variant, lit: variant.lit && this.#tools.isLit() },
        Object.assign(new BoundTexture(this.#white), { blank: this.#white }),
      );
      material.customProgramCacheKey = () => key;
      this.#materials.set(key, material);
    }
    return material;
  }

  #drop(key: number): void {
    const pool = this.#pools.get(key);
    for (const call of pool?.calls ?? []) call.dispose();
    if (pool?.source) pool.geometry.dispose();
    this.#pools.delete(key);
  }

  #clear(): void {
    for (const key of this.#pools.keys()) this.#drop(key);
    for (const material of this.#materials.values()) material.dispose();
    for (const { geometry, isQuads } of this.#blanks.values()) if (!isQuads) geometry.dispose();
    this.#materials.clear();
    this.#blanks.clear();
  }

  dispose(): void {
    this.#clear();
    this.#quads.dispose();
    this.#white.dispose();
  }
}
