import { attribute, float, int, positionLocal, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { SurfaceState } from '../extensions.ts';
import { applyLayers } from '../materials/layers.ts';
import { Parallax } from '../materials/parallax.ts';
import { type Projection, triplanar } from '../materials/triplanar.ts';
import { MaterialReader } from './material-reader.ts';
import { Texel } from './material-table.ts';
import type { Purpose } from './programs.ts';
import type { ShaderData } from './shared.ts';
import { levelColor } from './staging.ts';
import type { AnyMap, Variant } from './variant.ts';
import { hookInputs, look, slotFacts, uvOf } from './vertex.ts';

/** The inputs of one variant's fragment shader: its constants, its maps, and the surface after hooks. */
export class Surface extends MaterialReader {
  readonly purpose: Purpose;
  readonly state: SurfaceState;
  /** The material's own alpha, before `Look`. */
  readonly coverage: Node<'float'>;
  /** How much of each layer shows. */
  readonly layers: readonly Node<'float'>[];
  /** Null unless its maps are cast along three axes. */
  readonly projections: readonly Projection[] | null;
  readonly parallax: Parallax | null;
  /** In view space, in place of what its maps give. */
  normal: Node<'vec3'> | null = null;
  readonly #samples = new Map<string, Node<'vec4'>>();

  constructor(data: ShaderData, variant: Variant, purpose: Purpose = 'color') {
    super(data, variant, int(slotFacts.x));
    const { more } = variant.lobes;
    this.purpose = purpose;
    this.projections = more && more.triplanar !== 'none' ? triplanar(data, variant, purpose) : null;
    const isDeep =
      this.has('heightMap') && purpose === 'color' && variant.topology === 'triangles' && !this.projections;
    this.parallax = isDeep ? new Parallax(this) : null;
    const isTinted = variant.attributes.includes('colors') && !more?.layers.some(({ mask }) => mask === 'vertex');
    const vertexColor = isTinted ? attribute('color', 'vec4') : vec4(1);
    const base = this.texel(Texel.Color).mul(this.map('colorMap')).mul(vertexColor);
    this.state = {
      ...hookInputs(data, variant, int(slotFacts.z), positionLocal),
      color: base.rgb.mul(look.rgb),
      opacity: base.a.mul(this.map('opacityMap').g),
      emissive: this.texel(Texel.Emissive).rgb.mul(this.map('emissiveMap').rgb),
      metallic: this.texel(Texel.Surface).x.mul(this.map('metallicMap').b),
      roughness: this.texel(Texel.Surface).y.mul(this.map('roughnessMap').g),
    };
    this.layers = applyLayers(this, this.state);
    for (const hook of data.hooks) hook.surface?.(this.state);
    for (const [part, shading] of data.parts.shading(variant, purpose, int(slotFacts.z))) part.surface?.(this, shading);
    if (data.showLevels) Object.assign(this.state, { color: levelColor.rgb, metallic: float(0), emissive: vec3(0) });
    this.coverage = variant.alpha === 'blend' ? this.state.opacity : float(1);
  }

  /** Whether a masked surface is there at all. */
  get passesMask(): Node<'bool'> {
    return this.state.opacity.greaterThanEqual(this.texel(Texel.Surface).z);
  }

  /** Where a map lies on the surface, with its placement applied. */
  uv(name: AnyMap): Node<'vec2'> {
    return this.place(name, uvOf(this.variant, this.find(name)?.uvSet ?? 0));
  }

  /** Where it is read: that, moved by parallax. */
  seenUv(name: AnyMap): Node<'vec2'> {
    const set = this.find(name)?.uvSet ?? 0;
    if (!this.parallax || set !== this.find('heightMap')?.uvSet) return this.uv(name);
    return this.place(name, uvOf(this.variant, set).add(this.parallax.shift));
  }

  /** A map's value here, or at `uv`; white if the material has none. */
  map(name: AnyMap, uv?: Node<'vec2'>): Node<'vec4'> {
    const map = this.find(name);
    if (!map) return vec4(1);
    if (uv) return this.image(name).sample(uv);
    // Roughness, metal and occlusion usually share an image.
    const key = `${map.binding} ${map.uvSet} ${map.transform}`;
    const sample = this.#samples.get(key) ?? this.#sample(name);
    this.#samples.set(key, sample);
    return sample;
  }

  #sample(name: AnyMap): Node<'vec4'> {
    const image = this.image(name);
    const cast = this.projections?.map(({ uv, weight }) => image.sample(this.place(name, uv)).mul(weight));
    if (cast) return cast[0].add(cast[1]).add(cast[2]);
    if (!this.parallax) return image.sample(this.uv(name));
    // The shifted coordinates jump at each ridge, which would pick the smallest level.
    const flat = this.uv(name);
    return image.sample(this.seenUv(name)).grad(flat.dFdx(), flat.dFdy());
  }
}
