import {
  alphaT,
  anisotropy,
  anisotropyB,
  anisotropyT,
  float,
  int,
  mix,
  output,
  positionLocal,
  roughness,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  FrontSide,
  type LightingNode,
  MeshPhysicalNodeMaterial,
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  SrcAlphaFactor,
  ZeroFactor,
} from 'three/webgpu';
import type { Part, Shading } from '../parts/part.ts';
import { Texel } from './material-table.ts';
import { facingNormal, mappedNormal, shadingNormal, tangentFrame } from './normals.ts';
import type { ShaderData } from './shared.ts';
import { keepsPixel } from './staging.ts';
import { Surface } from './surface.ts';
import { hasBackCopy, isBlended, type Variant } from './variant.ts';
import { look, placeVertex, pointCorner, projectPoint, slotFacts } from './vertex.ts';

export type Purpose = 'color' | 'depth';

/** Makes the nodes that light a surface whose geometric normal, in view space, is given. */
export type Lighting = (normal: Node<'vec3'>, variant?: Variant) => LightingNode[];

/** One three.js material for each variant, built on first use. Constants and images come from tables and the draw. */
export class Programs {
  readonly #data: ShaderData;
  readonly #lighting: Lighting;
  readonly #materials = new Map<string, NodeMaterial>();
  /** Rises when every program is dropped. */
  version = 0;

  constructor(data: ShaderData, lighting: Lighting) {
    this.#data = data;
    this.#lighting = lighting;
  }

  get(variant: Variant, purpose: Purpose): NodeMaterial {
    const key = purpose + JSON.stringify(variant);
    let material = this.#materials.get(key);
    if (!material) {
      material = purpose === 'color' ? this.#color(this.#data.parts.revise(variant)) : this.#depth(variant);
      const cacheKey = `${this.version} ${key}`;
      material.customProgramCacheKey = () => cacheKey;
      material.fog = false;
      this.#materials.set(key, material);
    }
    return material;
  }

  /** For when something that all shaders share has changed. */
  clear(): void {
    for (const material of this.#materials.values()) material.dispose();
    for (const reader of this.#data.readers.splice(0)) reader.dispose();
    this.#materials.clear();
    this.version++;
  }

  #parts(variant: Variant, purpose: Purpose): [Part, Shading][] {
    return this.#data.parts.shading(variant, purpose, int(slotFacts.z));
  }

  #surface(variant: Variant, purpose: Purpose): Surface {
    const surface = new Surface(this.#data, variant, purpose);
    this.#data.readers.push(surface);
    return surface;
  }

  #place(material: NodeMaterial, variant: Variant, purpose: Purpose, shaded: boolean): void {
    const placer = this.#parts(variant, purpose).find(([{ place }, { mode }]) => place && mode);
    material.setupPosition = (builder: NodeBuilder) => {
      if (placer) placer[0].place?.(builder, placer[1], shaded);
      else placeVertex(builder, this.#data, variant, purpose, shaded);
      return positionLocal;
    };
    if (variant.topology === 'points') material.setupModelViewProjection = () => projectPoint(this.#data);
  }

  #depth(variant: Variant): NodeMaterial {
    const material = new NodeMaterial();
    const seeThrough = variant.alpha !== 'opaque' || variant.faded || variant.lobes.transmission;
    const parts = this.#parts(variant, 'depth');
    const masks = parts.flatMap(([part, shading]) => part.mask?.(shading) ?? []);
    this.#place(material, variant, 'depth', seeThrough || masks.length > 0);
    // Open meshes cast shadows from either side.
    material.side = DoubleSide;
    material.colorNode = vec4(0, 0, 0, 1);
    if (variant.staged) masks.push(keepsPixel());
    const surface = seeThrough ? this.#surface(variant, 'depth') : null;
    if (surface) {
      const clear = variant.lobes.transmission
        ? surface.texel(Texel.Volume).x.mul(surface.map('transmissionMap').r)
        : float(0);
      const solid = surface.coverage.mul(look.a).mul(clear.oneMinus()).greaterThanEqual(0.5);
      masks.push(variant.alpha === 'mask' ? solid.and(surface.passesMask) : solid);
    }
    material.maskNode = allOf(masks);
    for (const [part, shading] of parts) part.material?.(material, surface, shading);
    return material;
  }

  #color(variant: Variant): NodeMaterial {
    const [surface, parts] = [this.#surface(variant, 'color'), this.#parts(variant, 'color')];
    const material = variant.unlit ? new NodeMaterial() : this.#lit(surface);
    this.#place(material, variant, 'color', true);
    const culled = variant.topology === 'triangles' && (!variant.doubleSided || hasBackCopy(variant));
    material.side = culled ? FrontSide : DoubleSide;
    material.forceSinglePass = variant.topology !== 'triangles';
    material.colorNode = vec4(surface.state.color, 1);
    material.opacityNode = float(1);
    const masks = variant.alpha === 'mask' ? [surface.passesMask] : [];
    if (variant.topology === 'points') masks.push(varying(pointCorner).length().lessThanEqual(0.5));
    if (variant.staged) masks.push(keepsPixel());
    masks.push(...parts.flatMap(([part, shading]) => part.mask?.(shading) ?? []));
    material.maskNode = allOf(masks);

    // The target's alpha is the share of a pixel that skips tone mapping: all of an unlit surface, none of a lit one.
    const color = parts.reduce<Node<'vec3'>>(
      (rgb, [part, shading]) => part.color?.(rgb, positionLocal, shading) ?? rgb,
      output.rgb.min(vec3(BRIGHTEST)),
    );
    material.outputNode = vec4(color, isBlended(variant) ? surface.coverage.mul(look.a) : Number(variant.unlit));
    if (isBlended(variant)) {
      material.transparent = true;
      material.depthWrite = false;
      material.blending = CustomBlending;
      material.blendSrc = SrcAlphaFactor;
      material.blendDst = OneMinusSrcAlphaFactor;
      material.blendSrcAlpha = variant.unlit ? OneFactor : ZeroFactor;
      material.blendDstAlpha = OneMinusSrcAlphaFactor;
    }
    for (const [part, shading] of parts) part.material?.(material, surface, shading);
    return material;
  }

  #lit(surface: Surface): NodeMaterial {
    const { variant, state } = surface;
    const hasLobes = Object.values(variant.lobes).includes(true);
    const material = hasLobes ? withLobes(surface) : new MeshStandardNodeMaterial();
    material.metalnessNode = state.metallic;
    material.roughnessNode = state.roughness;
    material.emissiveNode = state.emissive.mul(this.#data.exposure);
    material.normalNode = shadingNormal(surface);
    if (surface.has('occlusionMap'))
      material.aoNode = mix(1, surface.map('occlusionMap').r, surface.texel(Texel.Misc).x);
    const inherited = material.setupMaterialLightings.bind(material);
    material.setupMaterialLightings = (builder) => [
      ...this.#lighting(facingNormal(variant), variant),
      ...inherited(builder),
    ];
    return material;
  }
}

function allOf(masks: readonly Node<'bool'>[]): Node<'bool'> | null {
  return masks.length > 0 ? masks.reduce((all, mask) => all.and(mask)) : null;
}

/** Below the largest half float, so that a highlight never becomes infinite. */
export const BRIGHTEST = 60000;

function withLobes(surface: Surface): MeshPhysicalNodeMaterial {
  const { lobes } = surface.variant;
  const material = new MeshPhysicalNodeMaterial();
  material.iorNode = surface.texel(Texel.Misc).y;
  material.specularIntensityNode = surface.texel(Texel.Misc).z.mul(surface.map('specularMap').a);
  material.specularColorNode = surface.texel(Texel.Specular).rgb.mul(surface.map('specularColorMap').rgb);
  if (lobes.clearcoat) {
    material.clearcoatNode = surface.texel(Texel.Coat).x.mul(surface.map('clearcoatMap').r);
    material.clearcoatRoughnessNode = surface.texel(Texel.Coat).y.mul(surface.map('clearcoatRoughnessMap').g);
    material.clearcoatNormalNode = mappedNormal(surface, 'clearcoatNormalMap', surface.texel(Texel.Specular).w);
  }
  if (lobes.sheen) {
    material.sheenNode = surface.texel(Texel.Sheen).rgb.mul(surface.map('sheenColorMap').rgb);
    material.sheenRoughnessNode = surface.texel(Texel.Sheen).w.mul(surface.map('sheenRoughnessMap').a).max(0.07);
  }
  if (lobes.transmission) {
    const volume = surface.texel(Texel.Volume);
    material.transmissionNode = volume.x.mul(surface.map('transmissionMap').r);
    material.thicknessNode = volume.y.mul(surface.map('thicknessMap').g).mul(slotFacts.w);
    material.attenuationColorNode = surface.texel(Texel.Attenuation).rgb;
    material.attenuationDistanceNode = surface.texel(Texel.Attenuation).w;
    if (lobes.dispersion) material.dispersionNode = volume.z;
  }
  if (lobes.iridescence) {
    const film = surface.texel(Texel.Iridescence);
    material.iridescenceNode = film.x.mul(surface.map('iridescenceMap').r);
    material.iridescenceIORNode = film.y;
    material.iridescenceThicknessNode = mix(film.z, film.w, surface.map('iridescenceThicknessMap').g);
  }
  if (lobes.anisotropy) addAnisotropy(material, surface);
  return material;
}

function addAnisotropy(material: MeshPhysicalNodeMaterial, surface: Surface): void {
  const factor = surface.texel(Texel.Coat).zw;
  const sample = surface.map('anisotropyMap');
  const mapped = surface.has('anisotropyMap') ? sample.rg.mul(2).sub(1).normalize().mul(sample.b) : vec2(1, 0);
  const vector = vec2(
    factor.x.mul(mapped.x).sub(factor.y.mul(mapped.y)),
    factor.y.mul(mapped.x).add(factor.x.mul(mapped.y)),
  );
  material.anisotropyNode = vector;
  const inherited = material.setupVariants.bind(material);
  // three's own frame knows nothing of a slot's matrix, and is empty where there are no texture coordinates.
  material.setupVariants = (builder) => {
    material.anisotropyNode = null;
    inherited(builder);
    material.anisotropyNode = vector;
    anisotropy.assign(vector.length().saturate());
    alphaT.assign(mix(roughness.pow2(), 1, anisotropy.pow2()));
    const { tangent, bitangent, normal } = tangentFrame(surface, 'anisotropyMap');
    const along = tangent
      .mul(vector.x)
      .add(bitangent.mul(vector.y))
      .add(vec3(1e-6, 2e-6, 3e-6));
    anisotropyB.assign(normal.cross(along).normalize());
    anisotropyT.assign(anisotropyB.cross(normal));
  };
}
