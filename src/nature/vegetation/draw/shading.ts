// What plants change of the shaders that meshes have.
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  float,
  normalViewGeometry,
  output,
  overrideNode,
  positionLocal,
  screenCoordinate,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { CustomBlending, type Node, type NodeBuilder, type NodeMaterial, OneFactor, ZeroFactor } from 'three/webgpu';
import type { Table } from '../../../render/gpu/table.ts';
import { isWebGl } from '../../../render/impostors/layout.ts';
import type { LightingChoice, PartTools, Shading } from '../../../render/parts/part.ts';
import { BRIGHTEST } from '../../../render/shading/programs.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import type { Variant } from '../../../render/shading/variant.ts';
import { Binding, boundTexture, Mode } from './call.ts';
import { placeCard, readCard, type Seen } from './card.ts';
import { coverageOf, FoliageLighting, passedOn } from './foliage.ts';
import { kept, placeMesh, type Sources } from './placing.ts';

/** In units of a card's depth: how far out a solid looks up its shadow. Depths are means, so it would shade itself. */
const SHADOW_LIFT = 0.15;

export class PlantShading {
  readonly #tools: PartTools;
  readonly #sources: Sources;
  readonly #layers = [Binding.Color, Binding.Normal].map(boundTexture);
  readonly #seen = new WeakMap<Surface, Seen>();
  readonly #leaves = new WeakMap<Variant, { normal: Node<'vec3'>; leafy: Node<'float'> }>();

  constructor(tools: PartTools, entries: Table<Float32Array>) {
    this.#tools = tools;
    this.#sources = { entries, records: boundTexture(Binding.Records) };
  }

  place(builder: NodeBuilder, { mode, variant, purpose }: Shading, shaded: boolean): void {
    if (mode === Mode.Card) placeCard(builder, this.#sources, purpose === 'depth');
    else placeMesh(builder, this.#sources, variant, shaded);
  }

  surface(surface: Surface, { mode, variant, purpose }: Shading): void {
    if (mode === Mode.Leafy) surface.normal = normalViewGeometry;
    if (mode === Mode.Card) {
      const seen = readCard(this.#layers, isWebGl(this.#tools.device.renderer), purpose === 'depth');
      this.#seen.set(surface, seen);
      surface.state.color = surface.state.color.mul(seen.color);
      surface.normal = inView(seen.normal.add(vec3(0, 1e-6, 0)))
        .normalize()
        .toVar();
    }
    if (mode <= Mode.Solid || purpose !== 'color') return;
    this.#leaves.set(variant, {
      normal: surface.normal as Node<'vec3'>,
      leafy: this.#seen.get(surface)?.leafy ?? float(1),
    });
  }

  light(choice: LightingChoice, shading: Shading | null): void {
    const leaves = shading && this.#leaves.get(shading.variant);
    if (!leaves) return;
    // Leaves break a shadow's edge up, so a wide filter would be wasted on them.
    choice.taps = Math.min(shading.mode === Mode.Card ? 1 : 2, this.#tools.features.shadowTaps);
    choice.normal = leaves.normal;
    choice.scattering = passedOn(leaves.leafy);
  }

  material(material: NodeMaterial, surface: Surface | null, { mode, purpose, variant }: Shading): void {
    if (!mode) return;
    const seen = surface && this.#seen.get(surface);
    const coverage = (
      seen ? sharpened(seen) : surface ? coverageOf(surface, this.#tools.features.anisotropy) : float(1)
    ).toVar();
    const bySamples = purpose === 'color' && variant.alpha === 'mask' && this.#tools.features.samples > 1;
    const noise = screenCoordinate.xy.floor().dot(vec2(0.75487767, 0.56984029)).fract().mul(0.999).toVar();
    material.maskNode = coverage
      .greaterThan(bySamples ? 0.1 : 0.5)
      .and(noise.greaterThanEqual(kept.x))
      .and(noise.lessThan(kept.y));
    if (purpose === 'depth') {
      if (seen) material.depthNode = this.#depthAt(seen.point);
      return;
    }
    if (variant.unlit) return;
    if (seen) this.#lightCard(material, seen);
    else if (mode === Mode.Leafy) material.setupLightingModel = () => new FoliageLighting(normalViewGeometry, float(1));
    if (!bySamples) return;
    // The target's alpha must still come out as 0, as for all that is lit.
    material.outputNode = vec4((material.outputNode as Node<'vec4'>).rgb, coverage);
    const factors = { blendSrc: OneFactor, blendDst: ZeroFactor, blendSrcAlpha: ZeroFactor, blendDstAlpha: ZeroFactor };
    Object.assign(material, { alphaToCoverage: true, blending: CustomBlending, ...factors });
  }

  #lightCard(material: NodeMaterial, seen: Seen): void {
    const lift = seen.normal.mul(seen.deep.length()).add(seen.deep).mul(seen.leafy.oneMinus().mul(SHADOW_LIFT));
    const [lifted, normal] = [seen.point.add(lift).toVar(), inView(seen.normal).toVar()];
    const lighting = material.setupLighting.bind(material);
    material.setupLightingModel = () => new FoliageLighting(normal, seen.leafy);
    material.setupLighting = (builder) => {
      lifted.toStack();
      const where = (at: NodeBuilder): Node =>
        'shaderStage' in at && at.shaderStage === 'fragment' ? lifted : positionLocal;
      return overrideNode(positionLocal, where, lighting(builder));
    };
    material.outputNode = vec4(this.#tools.data.parts.seen(output.rgb.min(vec3(BRIGHTEST)), seen.point), 0);
  }

  /** A card casts from where its leaves are, so that a crown shades itself as its mesh does. */
  #depthAt(point: Node<'vec3'>): Node<'float'> {
    const { renderer } = this.#tools.device;
    const clip = cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(point, 1))).toVar();
    const depth = clip.z.div(clip.w);
    return (isWebGl(renderer) && !renderer.reversedDepthBuffer ? depth.mul(0.5).add(0.5) : depth).saturate();
  }

  dispose(): void {
    for (const texture of [...this.#layers, this.#sources.records]) texture.blank?.dispose();
  }
}

const inView = (vector: Node<'vec3'>): Node<'vec3'> => cameraViewMatrix.mul(vec4(vector, 0)).xyz;

/** Samples are handed out by alpha alone, so cards that were each half clear would be so however many stood in a row. */
function sharpened({ coverage }: Seen): Node<'float'> {
  return coverage.sub(0.5).div(0.6).add(0.5).saturate();
}
