import { attribute, float, int, positionLocal, vec2, vec3, vec4 } from 'three/tsl';
import { DataTexture, LinearFilter, type Node } from 'three/webgpu';
import type { MapName } from '../../scene/material.ts';
import type { SurfaceState } from '../extensions.ts';
import { BoundTexture } from '../gpu/bound-texture.ts';
import { Texel } from './material-table.ts';
import type { Purpose } from './programs.ts';
import type { ShaderData } from './shared.ts';
import { levelColor } from './staging.ts';
import type { Variant } from './variant.ts';
import { hookInputs, look, slotFacts, uvOf } from './vertex.ts';

/** What a map shows until it is decoded, or if it cannot be. White unless listed. */
const BLANKS: Partial<Record<MapName, number[]>> = {
  normalMap: [128, 128, 255, 255],
  clearcoatNormalMap: [128, 128, 255, 255],
  anisotropyMap: [255, 128, 255, 255],
  emissiveMap: [0, 0, 0, 255],
};

/** The inputs of one variant's fragment shader: its constants, its maps, and the surface after hooks. */
export class Surface {
  readonly variant: Variant;
  readonly state: SurfaceState;
  /** The material's own alpha, before `Look`. */
  readonly coverage: Node<'float'>;
  readonly #data: ShaderData;
  readonly #address = int(slotFacts.x);
  readonly #texels = new Map<number, Node<'vec4'>>();
  readonly #bindings: BoundTexture[] = [];
  readonly #samples = new Map<string, Node<'vec4'>>();

  constructor(data: ShaderData, variant: Variant, purpose: Purpose = 'color') {
    this.#data = data;
    this.variant = variant;
    const vertexColor = variant.attributes.includes('colors') ? attribute('color', 'vec4') : vec4(1);
    const base = this.texel(Texel.Color).mul(this.map('colorMap')).mul(vertexColor);
    this.state = {
      ...hookInputs(data, variant, int(slotFacts.z), positionLocal),
      color: base.rgb.mul(look.rgb),
      opacity: base.a.mul(this.map('opacityMap').g),
      emissive: this.texel(Texel.Emissive).rgb.mul(this.map('emissiveMap').rgb),
      metallic: this.texel(Texel.Surface).x.mul(this.map('metallicMap').b),
      roughness: this.texel(Texel.Surface).y.mul(this.map('roughnessMap').g),
    };
    for (const hook of data.hooks) hook.surface?.(this.state);
    for (const [part, shading] of data.parts.shading(variant, purpose, int(slotFacts.z))) part.surface?.(this, shading);
    if (data.showLevels) Object.assign(this.state, { color: levelColor.rgb, metallic: float(0), emissive: vec3(0) });
    this.coverage = variant.alpha === 'blend' ? this.state.opacity : float(1);
  }

  /** Whether a masked surface is there at all. */
  get passesMask(): Node<'bool'> {
    return this.state.opacity.greaterThanEqual(this.texel(Texel.Surface).z);
  }

  texel(offset: number): Node<'vec4'> {
    const texel = this.#texels.get(offset) ?? this.#data.materials.read(this.#address.add(offset));
    this.#texels.set(offset, texel);
    return texel;
  }

  has(name: MapName): boolean {
    return this.variant.maps.some((map) => map.name === name);
  }

  /** Where a map is read, with its placement applied. */
  uv(name: MapName): Node<'vec2'> {
    const map = this.variant.maps.find((candidate) => candidate.name === name);
    const uv = uvOf(this.variant, map?.uvSet ?? 0);
    if (!map || map.transform === null) return uv;
    return vec2(this.texel(map.transform).xyz.dot(vec3(uv, 1)), this.texel(map.transform + 1).xyz.dot(vec3(uv, 1)));
  }

  /** A map's value here, or at `uv`; white if the material has none. */
  map(name: MapName, uv?: Node<'vec2'>): Node<'vec4'> {
    const map = this.variant.maps.find((candidate) => candidate.name === name);
    if (!map) return vec4(1);
    const texture = this.#bind(map.binding, name);
    if (uv) return texture.sample(uv);
    // Roughness, metal and occlusion usually share an image.
    const key = `${map.binding} ${map.uvSet} ${map.transform}`;
    const sample = this.#samples.get(key) ?? texture.sample(this.uv(name));
    this.#samples.set(key, sample);
    return sample;
  }

  #bind(binding: number, name: MapName): BoundTexture {
    if (!this.#bindings[binding]) {
      const blank = new DataTexture(Uint8Array.from(BLANKS[name] ?? [255, 255, 255, 255]));
      Object.assign(blank, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
      this.#bindings[binding] = Object.assign(new BoundTexture(blank), { binding, blank, mergeable: false });
    }
    return this.#bindings[binding];
  }

  dispose(): void {
    for (const texture of this.#bindings) texture?.blank?.dispose();
  }
}
