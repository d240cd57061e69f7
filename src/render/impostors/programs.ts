import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  mix,
  output,
  overrideNode,
  positionLocal,
  screenCoordinate,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  CustomBlending,
  DataTexture,
  DoubleSide,
  LinearFilter,
  MeshPhysicalNodeMaterial,
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  OneFactor,
  type WebGPURenderer,
  ZeroFactor,
} from 'three/webgpu';
import type { Manner } from '../batching/batch.ts';
import { Texel } from '../shading/material-table.ts';
import { BRIGHTEST, type Lighting } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import { keepsPixel } from '../shading/staging.ts';
import { Surface } from '../shading/surface.ts';
import type { StyleVariant } from '../shading/variant.ts';
import { nearestZ, onCard, placeCard, turn } from './card.ts';
import { isWebGl, layersOf } from './layout.ts';
import { readAtlas, type Seen } from './reading.ts';
import { scatterNormals } from './scattered.ts';

/**
 * In radii: how far from the surface a shadow is looked up. Depths in the atlas are means, so a solid would shade itself.
 * Foliage does shade itself, and is lifted less the more that its normals disagree.
 */
const SHADOW_LIFT = 0.1;

/** The shaders of impostors: one for each set of layers, whatever the maps that they were baked from. */
export class ImpostorPrograms {
  readonly #renderer: WebGPURenderer;
  readonly #data: ShaderData;
  readonly #lighting: Lighting;
  readonly #samples: number;
  readonly #materials = new Map<string, NodeMaterial>();
  readonly #blanks = [0, 1, 2, 3].map(() =>
    Object.assign(new DataTexture(new Uint8Array(4)), {
      minFilter: LinearFilter,
      magFilter: LinearFilter,
      needsUpdate: true,
    }),
  );
  #version = -1;

  constructor(renderer: WebGPURenderer, data: ShaderData, lighting: Lighting, samples: number) {
    this.#renderer = renderer;
    this.#data = data;
    this.#lighting = lighting;
    this.#samples = samples;
  }

  /** `version` is that of the meshes' programs, with which these are dropped. */
  get(variant: StyleVariant, { purpose, staged }: Manner, version: number): NodeMaterial {
    if (version !== this.#version) this.#clear();
    this.#version = version;
    const { unlit, maps } = this.#data.parts.revise({ ...variant, merged: false, staged });
    const plain = withoutMaps(variant.maps.filter((map) => !maps.includes(map)));
    const look = purpose === 'color' && [layersOf(variant), unlit, variant.lobes.specular, Object.keys(plain)];
    const key = `impostor ${version} ${staged} ${JSON.stringify(look)}`;
    const known = this.#materials.get(key);
    if (known) return known;
    const webGl = isWebGl(this.#renderer);
    const seen = readAtlas(layersOf(variant), this.#blanks, webGl);
    const material = look
      ? this.#color({ ...variant, unlit }, { ...seen, ...plain }, staged)
      : this.#depth(seen, staged);
    material.setupPosition = (builder) => {
      placeCard(builder, this.#data, staged);
      return positionLocal;
    };
    const inView = cameraViewMatrix.mul(vec4(seen.point, 1)).toVar();
    const clip = cameraProjectionMatrix.mul(vec4(inView.xy, inView.z.min(nearestZ), 1)).toVar();
    const fromMinusOne = webGl && !this.#renderer.reversedDepthBuffer;
    material.depthNode = (fromMinusOne ? clip.z.div(clip.w).mul(0.5).add(0.5) : clip.z.div(clip.w)).saturate();
    material.customProgramCacheKey = () => key;
    Object.assign(material, { side: DoubleSide, fog: false });
    this.#materials.set(key, material);
    return material;
  }

  #depth(seen: Seen, staged: boolean): NodeMaterial {
    const material = new NodeMaterial();
    material.colorNode = vec4(0, 0, 0, 1);
    material.maskNode = masked(inSteps(seen.coverage, float(1)), staged);
    return material;
  }

  #color(variant: StyleVariant, seen: Seen, staged: boolean): NodeMaterial {
    const surface = new Surface(this.#data, { ...variant, maps: [], attributes: ['positions'], merged: false, staged });
    const material = variant.unlit ? new NodeMaterial() : this.#lit(surface, seen);
    // Samples are handed out by alpha alone, so overlapping impostors would all take the same ones, and a distant mass
    // would never fill its pixels. The smaller an impostor, the more it is left to chance, which does add up.
    const bySamples = this.#samples > 1 && !variant.unlit;
    const steps = bySamples ? float(4.5).sub(onCard.z).floor().clamp(0, 2).exp2().min(this.#samples) : float(1);
    const share = inSteps(seen.coverage, steps).toVar();
    material.colorNode = vec4(surface.state.color.mul(this.#data.showLevels ? vec3(1) : seen.color), 1);
    material.opacityNode = float(1);
    material.maskNode = masked(share, staged);
    // The target's alpha must come out as 1 for an unlit surface, and 0 for a lit one.
    const color = this.#data.parts.seen(output.rgb.min(vec3(BRIGHTEST)), seen.point);
    material.outputNode = vec4(color, bySamples ? share : Number(variant.unlit));
    if (bySamples) {
      const factors = {
        blendSrc: OneFactor,
        blendDst: ZeroFactor,
        blendSrcAlpha: ZeroFactor,
        blendDstAlpha: ZeroFactor,
      };
      Object.assign(material, { alphaToCoverage: true, blending: CustomBlending, ...factors });
    }
    return material;
  }

  #lit(surface: Surface, seen: Seen): NodeMaterial {
    const { state, variant } = surface;
    const material = variant.lobes.specular
      ? new MeshPhysicalNodeMaterial({
          iorNode: surface.texel(Texel.Misc).y,
          specularIntensityNode: surface.texel(Texel.Misc).z,
          specularColorNode: surface.texel(Texel.Specular).rgb,
        })
      : new MeshStandardNodeMaterial();
    const [x, y, z] = turn.map((row) => row.xyz.dot(seen.normal));
    const inWorld = vec3(x, y.add(1e-12), z).normalize().toVar();
    const normal = cameraViewMatrix.mul(vec4(inWorld, 0)).xyz.toVar();
    const agreement = seen.normal.length().clamp(0.05, 1).toVar();
    material.normalNode = normal;
    material.metalnessNode = state.metallic.mul(seen.finish.z);
    // Normals that disagree widen a highlight as roughness does.
    material.roughnessNode = state.roughness
      .mul(seen.finish.y)
      .pow4()
      .add(agreement.reciprocal().sub(1))
      .pow(0.25)
      .min(1);
    material.emissiveNode = state.emissive.mul(seen.emission).mul(this.#data.exposure);
    material.aoNode = mix(1, seen.finish.x, surface.texel(Texel.Misc).x);

    const lifted = seen.point
      .add(inWorld.mul(seen.radius.length()).add(seen.radius).mul(agreement.pow4().mul(SHADOW_LIFT)))
      .toVar();
    const [lightings, lighting, model] = [
      material.setupMaterialLightings.bind(material),
      material.setupLighting.bind(material),
      material.setupLightingModel.bind(material),
    ];
    material.setupMaterialLightings = (builder) => [...this.#lighting(normal), ...lightings(builder)];
    material.setupLightingModel = () => scatterNormals(model(), agreement);
    material.setupLighting = (builder) => {
      lifted.toStack();
      const where = (at: NodeBuilder): Node =>
        'shaderStage' in at && at.shaderStage === 'fragment' ? lifted : positionLocal;
      return overrideNode(positionLocal, where, lighting(builder));
    };
    return material;
  }

  #clear(): void {
    for (const material of this.#materials.values()) material.dispose();
    this.#materials.clear();
  }

  dispose(): void {
    this.#clear();
    for (const blank of this.#blanks) blank.dispose();
  }
}

/** What stands in for the layers of an atlas that hold maps which a part has revised away. */
function withoutMaps(maps: StyleVariant['maps']): Partial<Seen> {
  const has = (map: string): boolean => maps.some(({ name }) => name === map);
  return {
    ...(has('colorMap') && { color: vec3(1) }),
    ...(has('emissiveMap') && { emission: vec3(0) }),
  };
}

/** Rounds coverage to so many steps, up or down by chance, so that it is right on average. */
function inSteps(coverage: Node<'float'>, steps: Node<'float'>): Node<'float'> {
  // Interleaved gradient noise, which does not beat against the pattern of fades.
  const pixel = screenCoordinate.xy.floor().add(onCard.w.mul(vec2(97, 61)).floor());
  const noise = pixel.dot(vec2(0.06711056, 0.00583715)).fract().mul(52.9829189).add(onCard.w).fract();
  return coverage.mul(steps).add(noise.mul(0.998).add(0.001)).floor().div(steps);
}

function masked(share: Node<'float'>, staged: boolean): Node<'bool'> {
  return staged ? share.greaterThan(0).and(keepsPixel()) : share.greaterThan(0);
}
