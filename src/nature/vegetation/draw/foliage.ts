// How leaves are cut out and lit. It is the same on meshes and on cards, so that neither shows where the other takes over.
import { diffuseColor, float, mix, positionViewDirection, vec3 } from 'three/tsl';
import { LightingModel, type Node, type NodeBuilder } from 'three/webgpu';
import type { Scattering } from '../../../render/lighting/direct.ts';
import { Texel } from '../../../render/shading/material-table.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import { drawn } from './call.ts';

/** What each level of mipmap past the second figure adds to opacity. Averaged down, thin leaves would fall below the cut-off. */
export const [THICKENING, THIN_FROM] = [0.19, 3.3];

/** The share of a pixel that a surface covers. */
export function coverageOf(surface: Surface, anisotropy: number): Node<'float'> {
  if (surface.variant.alpha !== 'mask') return float(1);
  const uv = surface.uv(surface.has('opacityMap') ? 'opacityMap' : 'colorMap');
  const [across, down] = [uv.dFdx().length().toVar(), uv.dFdy().length().toVar()];
  const mipmap = across.max(down).div(Math.max(anisotropy, 1)).max(across.min(down)).mul(drawn.facts.w).max(1).log2();
  const opacity = surface.state.opacity.mul(mipmap.sub(THIN_FROM).clamp(0, 4).mul(THICKENING).add(1)).toVar();
  return opacity.sub(surface.texel(Texel.Surface).z).div(opacity.fwidth().clamp(1e-4, 0.2)).add(0.5).saturate();
}

interface Gathered {
  irradiance: Node<'vec3'>;
  reflectedLight: { indirectDiffuse: Node<'vec3'> };
}

/** Light that has come through a leaf is yellower than what it reflects. */
const THROUGH = [1.15, 1.1, 0.45];

/** The share of a light that reaches a shaded leaf by way of others. */
const PASSED_ON = 0.07;

export function passedOn(leafy: Node<'float'>): Scattering {
  return {
    inputs: [leafy],
    of: (_, color) =>
      color
        .mul(diffuseColor.rgb)
        .mul(vec3(...THROUGH))
        .mul(leafy.mul(PASSED_ON / Math.PI)),
  };
}

/** For a pixel that holds many leaves, or if not `leafy` a matt solid. It is nearly linear in the normal, so a mean one serves. */
export class FoliageLighting extends LightingModel {
  readonly #normal: Node<'vec3'>;
  readonly #leafy: Node<'float'>;

  /** `normal` is in view space. */
  constructor(normal: Node<'vec3'>, leafy: Node<'float'>) {
    super();
    this.#normal = normal;
    this.#leafy = leafy;
  }

  override start(builder: NodeBuilder): void {
    // TSL declares a variable where it is first used, which must not be in the loop over lights.
    for (const input of [this.#normal, positionViewDirection]) vec3(input).toVar().toStack();
    super.start(builder);
  }

  override direct(light: Parameters<LightingModel['direct']>[0]): void {
    const toLight = light.lightDirection as Node<'vec3'>;
    const cosine = this.#normal.dot(toLight).toVar();
    const wrapped = cosine.mul(0.62).add(0.26).max(0.05);
    const behind = positionViewDirection.dot(toLight).mul(-0.5).add(0.5).pow4();
    const leaves = vec3(...THROUGH)
      .mul(behind.mul(0.7))
      .add(wrapped);
    const share = mix(vec3(cosine.max(0)), leaves, this.#leafy);
    (light.reflectedLight.directDiffuse as Node<'vec3'>).addAssign(
      (light.lightColor as Node<'vec3'>).mul(share).mul(diffuseColor.rgb).div(Math.PI),
    );
  }

  override indirect(builder: NodeBuilder): void {
    const { irradiance, reflectedLight } = builder.context as Gathered;
    // Leaves take light on both sides.
    const gain = this.#leafy.mul(0.25).add(1).div(Math.PI);
    reflectedLight.indirectDiffuse.addAssign(irradiance.mul(diffuseColor.rgb).mul(gain));
  }
}
