import type { Vector4 } from 'three/webgpu';
import type { Geometry } from '../../../geometry/geometry.ts';
import { Buffers } from '../../../render/batching/instanced.ts';
import { makeStyle, type Style } from '../../../render/batching/styles.ts';
import type { GpuTexture } from '../../../render/gpu/textures.ts';
import type { MaterialEntry } from '../../../render/shading/material-table.ts';
import type { Purpose } from '../../../render/shading/programs.ts';
import type { Variant } from '../../../render/shading/variant.ts';
import type { Material } from '../../../scene/material.ts';
import { Mode, PlantCall } from './call.ts';
import type { Workshop } from './workshop.ts';

export type Bindings = readonly Pick<GpuTexture, 'current'>[];

const RIGID = { mirrored: false, wireframe: false, faded: false, skinned: false, dented: false, morphStride: 0 };

/** One geometry in one material, with the calls that draw it. */
export class Piece {
  readonly triangles: number;
  readonly #workshop: Workshop;
  readonly #geometry: Geometry;
  readonly #material: Material;
  readonly #mode: number;
  readonly #bindings: Bindings;
  readonly #buffers = new Buffers();
  /** For colour and for depth, each plain and then in a mirror, since three builds a pipeline again if a call changes. */
  #pools: { calls: PlantCall[]; used: number; frame: number; built: number }[] = [];
  #made: { entry: MaterialEntry; style: Style; variant: Variant } | null = null;

  /** `bindings` follow the material's own textures. */
  constructor(workshop: Workshop, geometry: Geometry, material: Material, mode: number, bindings: Bindings) {
    this.triangles = geometry.triangleCount;
    this.#workshop = workshop;
    this.#geometry = geometry;
    this.#material = material;
    this.#mode = mode;
    this.#bindings = bindings;
    this.#buffers.refresh(geometry, 'plain');
    workshop.hold(material);
  }

  /** It follows edits to the material. */
  get made(): { entry: MaterialEntry; style: Style; variant: Variant } {
    const entry = this.#workshop.tools.materials.get(this.#material);
    if (entry === this.#made?.entry) return this.#made;
    // Plants are not sorted, so nothing of them can be blended.
    const isCut = entry.surface.alpha !== 'opaque' || this.#mode === Mode.Card;
    const lobes = { ...entry.surface.lobes, transmission: false, dispersion: false };
    const surface = { ...entry.surface, lobes, alpha: isCut ? 'mask' : 'opaque' } as const;
    const modes = { code: 0, byPart: { plants: this.#mode }, attributes: [] };
    const own = makeStyle({ ...entry, surface }, this.#geometry, { ...RIGID, modes });
    const style = { ...own, textures: [...own.textures, ...(this.#bindings as GpuTexture[])] };
    if (style.key !== this.#made?.style.key) this.#dropCalls();
    this.#made = { entry, style, variant: { ...style.variant, merged: false, staged: false } };
    return this.#made;
  }

  /** It changes whenever the piece would be baked differently. */
  get looks(): unknown[] {
    const { textures } = this.made.entry;
    return [this.#material.values, ...textures.map(({ current }) => current)];
  }

  /** Whether it has yet to be drawn with the present shaders. */
  isCold(purpose: Purpose): boolean {
    return this.#poolFor(purpose, false).built !== this.#workshop.tools.programs.version;
  }

  #poolFor(purpose: Purpose, mirrored: boolean): { calls: PlantCall[]; used: number; frame: number; built: number } {
    const index = (purpose === 'color' ? 0 : 2) + Number(mirrored);
    this.#pools[index] ??= { calls: [], used: 0, frame: -1, built: -1 };
    return this.#pools[index];
  }

  /** One that this frame has not used yet. */
  nextCall(purpose: Purpose, mirrored: boolean): PlantCall {
    const { variant } = this.made;
    const [pool, { frame, tools }] = [this.#poolFor(purpose, mirrored), this.#workshop];
    if (pool.frame !== frame) Object.assign(pool, { frame, used: 0 });
    pool.built = tools.programs.version;
    pool.calls[pool.used] ??= this.newCall(mirrored);
    const call = pool.calls[pool.used++];
    this.#describe(call.facts);
    this.#workshop.dress(call, variant, purpose);
    return call;
  }

  newCall(mirrored = false): PlantCall {
    const call = new PlantCall(this.#buffers.geometry, this.made.style, false, mirrored);
    this.#describe(call.facts);
    return call;
  }

  #describe(facts: Vector4): void {
    const { entry, variant } = this.made;
    const cutter = variant.maps.findLast(({ name }) => name === 'colorMap' || name === 'opacityMap');
    const image = cutter && (entry.textures[cutter.binding].current?.image as { width: number; height: number });
    facts.set(0, 0, entry.address, image ? Math.sqrt(image.width * image.height) : 0);
  }

  #dropCalls(): void {
    for (const call of this.#pools.splice(0).flatMap(({ calls }) => calls)) call.dispose();
  }

  dispose(): void {
    this.#dropCalls();
    this.#buffers.geometry.dispose();
    this.#workshop.letGo(this.#material);
  }
}
