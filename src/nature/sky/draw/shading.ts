import { Fn, mix } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { rayTo } from '../../../render/atmosphere/rays.ts';
import type { Irradiance, Radiance } from '../../../render/lighting/ambient.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { Backdrop } from './backdrop.ts';
import { behindClouds, cloudShade } from './clouds.ts';
import { SkyInputs } from './inputs.ts';
import { SkyMaps } from './maps.ts';
import { clearness } from './scattering.ts';

/** A sky on the GPU, and what other shaders ask of it. Colours are exposed, and positions are less the origin. */
export class SkyShading {
  /** How many layers of cloud it has room for. */
  readonly room: number;
  readonly inputs: SkyInputs;
  readonly maps: SkyMaps;
  readonly backdrop: Backdrop;
  readonly #hasVolumes: boolean;

  constructor(tools: PartTools, room: number) {
    this.room = room;
    this.#hasVolumes = tools.features.cloudSteps > 0;
    this.inputs = new SkyInputs(room);
    this.maps = new SkyMaps(this.inputs);
    this.backdrop = new Backdrop(tools, this.inputs, this.maps);
  }

  /** The sky and its clouds, without the discs, whose light is the world's directional one. */
  readonly radiance: Radiance = (direction, roughness) =>
    Fn(() =>
      this.maps
        .radiance(direction.toVar(), roughness)
        .mul(this.inputs.ambientGain)
        .mul(this.inputs.lightning.gainAlong(direction)),
    )();

  readonly irradiance: Irradiance = (normal) => Fn(() => this.maps.irradiance(normal).mul(this.inputs.ambientGain))();

  /** The share of the sun's or moon's light that the clouds let through to a point. */
  shade(position: Node<'vec3'>): Node<'float'> {
    return Fn(() => cloudShade(this.inputs, position, this.#hasVolumes))();
  }

  /** The colour that leaves a point, as it reaches the eye through clouds and air. */
  seen(rgb: Node<'vec3'>, position: Node<'vec3'>): Node<'vec3'> {
    const { inputs } = this;
    return Fn(() => {
      const ray = rayTo(position);
      const color = behindClouds(inputs, rgb, ray);
      const [from, to] = [ray.from, position].map(({ y }) => y.add(inputs.originY).toVar());
      const clear = clearness(inputs, from, to, ray.length.mul(inputs.present));
      return mix(this.maps.haze(ray.direction).mul(inputs.gain), color, clear);
    })();
  }

  dispose(): void {
    for (const part of [this.backdrop, this.maps, this.inputs]) part.dispose();
  }
}
