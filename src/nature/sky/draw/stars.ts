import {
  attribute,
  cameraProjectionMatrix,
  cameraViewMatrix,
  Fn,
  mix,
  positionGeometry,
  smoothstep,
  varying,
  vec3,
  vec4,
} from 'three/tsl';
import { BufferAttribute, BufferGeometry, MathUtils, type Node, type WebGPURenderer } from 'three/webgpu';
import { type FarMesh, farDepth, farMesh } from '../../../render/atmosphere/far.ts';
import type { SkyInputs } from './inputs.ts';
import { throughAir } from './scattering.ts';
import { STARS } from './stars.generated.ts';

/** What a star of magnitude 0 shows at an exposure of 1, and the tens by which a magnitude dims it: 0.4 in truth, which a screen cannot show. */
const [BRIGHTNESS, FALL] = [1.1, 0.29];

function squares(): BufferGeometry {
  const count = STARS.length / 4;
  const [places, looks, indices] = [
    new Float32Array(12 * count),
    new Float32Array(16 * count),
    new Uint16Array(6 * count),
  ];
  for (let star = 0; star < count; star++) {
    const [ascension, declination, magnitude, index] = STARS.slice(4 * star, 4 * star + 4).map((value) => value / 100);
    const [around, up] = [ascension, declination].map(MathUtils.degToRad);
    for (let corner = 0; corner < 4; corner++) {
      places.set(
        [Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)],
        12 * star + 3 * corner,
      );
      looks.set([corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 10 ** (-FALL * magnitude), index], 16 * star + 4 * corner);
    }
    indices.set(
      [0, 1, 2, 2, 1, 3].map((corner) => 4 * star + corner),
      6 * star,
    );
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(places, 3))
    .setAttribute('look', new BufferAttribute(looks, 4))
    .setIndex(new BufferAttribute(indices, 1));
}

/** Each is a spot of a few pixels. `pixel` is one in clip space. */
export function stars(renderer: WebGPURenderer, inputs: SkyInputs, pixel: Node<'vec2'>): FarMesh {
  const look = attribute<'vec4'>('look', 'vec4');
  const direction = inputs.celestial.mul(positionGeometry);
  const peak = look.z.mul(inputs.starlight).mul(BRIGHTNESS);
  const vertex = Fn(() => {
    const clip = cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(direction, 0))).toVar();
    // Those too faint to show have no size.
    const radius = look.z.sqrt().mul(0.9).add(1.5).mul(peak.step(0.002));
    return vec4(
      look.xy.mul(pixel).mul(radius.mul(clip.w)).add(clip.xy),
      clip.w.mul(Math.abs(farDepth(renderer) - 1e-7)),
      clip.w,
    );
  })();
  const color = Fn(() => {
    const { left, over } = throughAir(inputs, inputs.height, direction.y);
    const tint = mix(vec3(0.72, 0.92, 1.5), vec3(1.25, 0.95, 0.75), smoothstep(-0.2, 1.6, look.w));
    const shows = over.step(0).mul(direction.distance(inputs.moon.direction).step(inputs.moon.radius));
    return tint.mul(left).mul(peak.mul(shows).mul(inputs.gain));
  })();
  const corner = varying(look.xy);
  return farMesh(squares(), vertex, vec4(varying(color).mul(corner.dot(corner).oneMinus().max(0).pow(3)), 0));
}
