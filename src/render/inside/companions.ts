import type { AttributeName, Geometry, GeometryData } from '../../geometry/geometry.ts';
import type { Column } from '../../kernels/arena.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Batch } from '../batching/batch.ts';
import { makeStyle, type SlotTraits, type Style, traitsCode } from '../batching/styles.ts';
import type { VertexArrays } from '../batching/vertex-arrays.ts';
import type { MaterialEntry } from '../shading/material-table.ts';
import { CapPages } from './cap-pages.ts';
import { creasesOf, ribbonsOf } from './creases.ts';
import { Inside } from './modes.ts';

/** Batches, and which of them draws each slot. */
export interface Batched {
  readonly batches: readonly (Batch | null)[];
  readonly batchOf: Column<Uint32Array>;
}

interface LineBatcher extends Batched {
  assign(slot: number, geometry: Geometry, material: MaterialEntry, traits: SlotTraits): void;
  unassign(slot: number): void;
  commit(): void;
  dispose(): void;
}

const LINE = {
  unlit: true,
  doubleSided: true,
  alpha: 'opaque',
  maps: [],
  lobes: {
    specular: false,
    clearcoat: false,
    sheen: false,
    transmission: false,
    dispersion: false,
    iridescence: false,
    anisotropy: false,
  },
} as const;

/** A cap is made from its mesh's present pose, and within all of its cuts. */
const POSED = { skinned: false, dented: false, morphStride: 0 };
const capMode = (mode = 0): number => (mode & ~Inside.Cut) | Inside.Cap;

/** With no mode of any other part, as a companion has none of the mesh's own coordinates. */
function traitsFor(traits: SlotTraits, mode: number, attributes: AttributeName[]): SlotTraits {
  return { ...traits, wireframe: false, modes: { code: mode, byPart: { inside: mode }, attributes } };
}

function withSurface(material: MaterialEntry, name: string, changes: Partial<MaterialEntry['surface']>): MaterialEntry {
  const { unlit, doubleSided, alpha, lobes, maps } = material.surface;
  const surface = { unlit, doubleSided, alpha, lobes, maps, ...changes };
  return { ...material, surface, textures: surface.maps.length > 0 ? material.textures : [], key: name };
}

/** What is drawn along with meshes: caps, edges and outlines. Nothing is made until a mesh has one. */
export class Companions {
  readonly #slots: Slots;
  readonly #newBatcher: () => LineBatcher;
  #caps: CapPages | null = null;
  readonly #lines = new Map<number, LineBatcher>();
  /** The cut meshes whose caps have lines around them, and the cap that each was last given them for. */
  readonly #lined = new Map<number, { material: MaterialEntry; traits: SlotTraits; cap?: VertexArrays }>();
  /** For one round of assignments, since building a style is slow. */
  readonly #capStyles = new Map<string, Style>();

  constructor(slots: Slots, newBatcher: () => LineBatcher) {
    this.#slots = slots;
    this.#newBatcher = newBatcher;
  }

  get caps(): Batched | null {
    return this.#caps;
  }

  get lines(): Batched[] {
    return [...this.#lines.values()].filter(({ batches }) => batches.some(Boolean));
  }

  assign(slot: number, geometry: Geometry, material: MaterialEntry, traits: SlotTraits): void {
    const { edges, outline } = this.#slots.inherited[slot].marking;
    const mode = traits.modes.byPart.inside ?? 0;
    if (!(edges || outline || mode & Inside.Cut) || geometry.triangleCount === 0) {
      this.unassign(slot);
      return;
    }
    if (mode & Inside.Cut && !traits.wireframe) {
      this.#caps ??= new CapPages(this.#slots);
      this.#caps.assign(slot, this.#capStyle(geometry, material, traits, mode));
    } else this.#caps?.unassign(slot);

    this.#assignLines(slot, mode, geometry.values, material, traits);
    this.#unlineCap(slot);
    if (mode & Inside.Cut && (edges || outline)) this.#lined.set(slot, { material, traits });
  }

  /** With `Inside.Cap` in `mode`, they are those of its cap. */
  #assignLines(
    slot: number,
    mode: number,
    shape: GeometryData | null,
    material: MaterialEntry,
    traits: SlotTraits,
  ): void {
    const { edges, outline, outlineWidth } = this.#slots.inherited[slot].marking;
    const plain = withSurface(material, 'line', LINE);
    const assign = (kind: number, lines: Geometry | null): void => {
      const key = kind | (mode & Inside.Cap);
      if (!lines?.cornerCount) {
        this.#lines.get(key)?.unassign(slot);
        return;
      }
      const batcher = this.#lines.get(key) ?? this.#newBatcher();
      this.#lines.set(key, batcher);
      const own = traitsFor(traits, kind | mode, mode & Inside.Cap ? ['tangents', 'uvs1'] : ['tangents']);
      batcher.assign(slot, lines, plain, { ...own, faded: false });
    };
    assign(Inside.Edges, shape && edges ? creasesOf(shape) : null);
    assign(Inside.Outline, shape && outline && outlineWidth > 0 ? ribbonsOf(shape) : null);
  }

  #unlineCap(slot: number): void {
    if (!this.#lined.delete(slot)) return;
    for (const kind of [Inside.Edges, Inside.Outline]) this.#lines.get(kind | Inside.Cap)?.unassign(slot);
  }

  #capStyle(geometry: Geometry, material: MaterialEntry, traits: SlotTraits, mode: number): Style {
    const own = traitsFor({ ...traits, ...POSED }, capMode(mode), ['uvs1']);
    const key = `${material.key} ${traitsCode(geometry, own)}`;
    let style = this.#capStyles.get(key);
    if (!style) {
      const { maps, alpha, lobes } = material.surface;
      const surface = withSurface(material, key, {
        doubleSided: false,
        alpha: alpha === 'mask' ? 'opaque' : alpha,
        lobes: {
          ...lobes,
          anisotropy: false,
          more: lobes.more && { ...lobes.more, layers: [], parallaxShadows: false },
        },
        maps: maps.filter(({ name, uvSet }) => /^(color|metallic|roughness)Map/.test(name) && uvSet === 0),
      });
      const { positions, uvs, colors, origin } = geometry.values;
      const values = {
        topology: 'triangles',
        origin,
        positions,
        normals: positions,
        uvs,
        uvs1: positions,
        colors,
      } as const;
      style = makeStyle(surface, { values }, own);
      this.#capStyles.set(key, style);
    }
    return style;
  }

  unassign(slot: number): void {
    this.#caps?.unassign(slot);
    if (this.#lines.size === 0 && this.#lined.size === 0) return;
    this.#lined.delete(slot);
    for (const batcher of this.#lines.values()) batcher.unassign(slot);
  }

  /** At each update of the slots. */
  commit(): void {
    if (this.#lines.size > 0) for (const batcher of this.#lines.values()) batcher.commit();
    if (!this.#caps) return;
    this.#capStyles.clear();
    this.#caps.stale = true;
    if (!this.#caps.empty) return;
    this.#caps.dispose();
    this.#caps = null;
  }

  /** Before a frame is culled, so that a cut that moves often between frames is worked out once. */
  refresh(): void {
    this.#caps?.refresh();
    if (this.#lined.size === 0) return;
    for (const [slot, lined] of this.#lined) {
      const cap = this.#caps?.arraysOf(slot);
      if (cap === lined.cap) continue;
      lined.cap = cap;
      const shape = cap
        ? ({ topology: 'triangles', origin: cap.source.origin, positions: cap.positions, uvs1: cap.uvs1 } as const)
        : null;
      this.#assignLines(slot, capMode(lined.traits.modes.byPart.inside), shape, lined.material, {
        ...lined.traits,
        ...POSED,
      });
    }
    for (const batcher of this.#lines.values()) batcher.commit();
  }

  dispose(): void {
    for (const part of [this.#caps, ...this.#lines.values()]) part?.dispose();
  }
}
