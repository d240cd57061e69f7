// The world's lights, as the surface takes them.
import { cameraViewMatrix, float, smoothstep, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Irradiance } from '../../../render/lighting/ambient.ts';
import { plainChoice } from '../../../render/lighting/choice.ts';
import { DirectLighting } from '../../../render/lighting/direct.ts';
import type { Part, PartTools } from '../../../render/parts/part.ts';
import { MIRRORED } from './optics.ts';

/** All are exposed. */
export interface Lit {
  /** What is mirrored of the lights themselves. */
  readonly glints: Node<'vec3'>;
  /** What matt white shows, lying level and lying on the waves. */
  readonly level: Node<'vec3'>;
  readonly facing: Node<'vec3'>;
  /** The light that is ahead of the eye, and so shines through a crest, or down through the surface to a diver. */
  readonly through: Node<'vec3'>;
}

export interface Facet {
  readonly normal: Node<'vec3'>;
  readonly toEye: Node<'vec3'>;
  readonly roughness: Node<'float'>;
  /** The way that light comes from to pass through, and the power of the cosine that it falls off by. */
  readonly onward: Node<'vec3'>;
  readonly focus: Node<'float'>;
}

/** The mean squared slope that spreads a glint as far as the sun's own width does, and then a little. */
const SMOOTHEST = 2.5e-4;
/** A glint is no brighter than this, or one sample of it would bloom over its neighbours. */
const BRIGHTEST_GLINT = 40;

/** Call it within a `Fn`. `others` are the parts that have a say in the light. */
export function lightOn(
  { lights, surroundings }: PartTools,
  others: readonly Part[],
  { normal, toEye, roughness, onward, focus }: Facet,
): Lit {
  const up = vec3(0, 1, 0);
  const choice = plainChoice(cameraViewMatrix.mul(vec4(up, 0)).xyz.toVar());
  for (const part of others) part.light?.(choice, null);
  const irradiance: Irradiance = choice.irradiance ?? surroundings.irradiance;
  const ambient = irradiance(up).toVar();
  const [glints, level, facing, through] = [vec3(0), ambient, ambient, vec3(0)].map((start) => vec3(start).toVar());
  const [spread, seen] = [roughness.add(SMOOTHEST).toVar(), normal.dot(toEye).max(0).toVar()];
  const options = { receives: float(1), taps: Math.min(lights.features.shadowTaps, 2), overcast: choice.overcast };
  new DirectLighting(lights, choice.normal, options).forEachLight(({ toLight, falling, shadow }) => {
    const [half, light] = [toLight.add(toEye).normalize().toVar(), falling.mul(shadow).toVar()];
    // Slopes at sea are normally distributed (Cox and Munk).
    const squared = half.dot(normal).max(0.01).pow2().toVar();
    const facets = squared.sub(1).div(squared.mul(spread)).exp().div(spread.mul(squared.pow2()).mul(Math.PI));
    const fresnel = half
      .dot(toEye)
      .saturate()
      .oneMinus()
      .pow(5)
      .mul(1 - MIRRORED)
      .add(MIRRORED);
    const risen = smoothstep(-0.02, 0.03, toLight.y).toVar();
    glints.addAssign(
      light.mul(
        facets
          .mul(fresnel)
          .mul(risen)
          .div(seen.add(spread.sqrt().mul(0.6)).mul(4)),
      ),
    );
    // Light spreads in water, so shadows on it are faint.
    level.addAssign(falling.mul(toLight.y.max(0)).mul(shadow.mul(0.6).add(0.4)));
    facing.addAssign(light.mul(toLight.dot(normal).mul(0.8).add(0.2).max(0)).mul(risen));
    through.addAssign(light.mul(toLight.dot(onward).max(1e-4).pow(focus)).mul(risen));
  });
  const peak = glints.r.max(glints.g).max(glints.b);
  return {
    glints: glints.div(peak.div(BRIGHTEST_GLINT).add(1)).toVar(),
    ...{ level: level.div(Math.PI).toVar(), facing: facing.div(Math.PI).toVar(), through },
  };
}
