import { float, texture3D, vec4 } from 'three/tsl';
import { Data3DTexture, Group, LinearFilter, type Node, RedFormat, RepeatWrapping } from 'three/webgpu';
import { dropFar, type FarMesh, farSheet } from '../../../render/atmosphere/far.ts';
import { noiseOf, type Ray } from '../../../render/atmosphere/rays.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { BILLOW_SIDE, cloudBillows } from '../noise.ts';
import { cloudsAlong, type Volume } from './clouds.ts';
import { discs } from './discs.ts';
import type { SkyInputs } from './inputs.ts';
import type { SkyMaps } from './maps.ts';
import { stars } from './stars.ts';

/** The angle that clouds are filtered for. It is fixed, so that walls agree. */
const PIXEL = 0.001;
/** The deviations that a byte of the billows spans. */
const SPAN = 8;

function billowTexture(): Data3DTexture {
  const bytes = Uint8ClampedArray.from(cloudBillows(), (value) => 255 * (0.5 + value / SPAN));
  return Object.assign(new Data3DTexture(new Uint8Array(bytes.buffer), BILLOW_SIDE, BILLOW_SIDE, BILLOW_SIDE), {
    ...{ format: RedFormat, minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true },
    ...{ wrapS: RepeatWrapping, wrapT: RepeatWrapping, wrapR: RepeatWrapping },
  });
}

/** All that is seen behind the world: the air with the sun and moon, then the stars, then the clouds. */
export class Backdrop {
  readonly object = new Group();
  readonly #meshes: FarMesh[];
  readonly #billows: Data3DTexture | null;

  constructor({ device: { renderer }, features, data }: PartTools, inputs: SkyInputs, maps: SkyMaps) {
    const billows = features.cloudSteps > 0 ? billowTexture() : null;
    const volume: Volume | null = billows && {
      steps: features.cloudSteps,
      billow: (at) => texture3D(billows, at, float(0)).r.sub(0.5).mul(SPAN),
    };
    // A little grain keeps a slow gradient from banding in 8 bits.
    const gainAlong = (ray: Ray): Node<'float'> => noiseOf(ray).sub(0.5).mul(0.02).add(1).mul(inputs.gain);
    this.#billows = billows;
    this.#meshes = [
      farSheet(renderer, (ray) =>
        vec4(discs(inputs, ray.direction).add(maps.clear(ray.direction)).mul(gainAlong(ray)), 1),
      ),
      stars(renderer, inputs, data.pixel),
      farSheet(renderer, (ray) => {
        const clouds = cloudsAlong(inputs, { ...ray, haze: maps.haze(ray.direction).toVar(), pixel: PIXEL }, volume);
        return vec4(clouds.rgb.mul(inputs.lightning.gainAlong(ray.direction)).mul(gainAlong(ray)), clouds.w.oneMinus());
      }),
    ];
    this.object.add(...this.#meshes);
  }

  dispose(): void {
    for (const mesh of this.#meshes) dropFar(mesh);
    this.#billows?.dispose();
  }
}
