// What a diver sees besides things: the endless water behind them, shafts of light, and the waterline on the mask.
import { cameraWorldMatrix, float, If, Loop, smoothstep, vec3, vec4 } from 'three/tsl';
import { type FarMesh, farSheet } from '../../../render/atmosphere/far.ts';
import { noiseOf } from '../../../render/atmosphere/rays.ts';
import type { WaterKit } from './kit.ts';

/** Shafts are looked for over this many metres, in so many steps. */
const [SHAFT_REACH, SHAFT_STEPS] = [18, 20];
/** They are this many times as wide as the caustics' net. */
const SHAFT_SCALE = 4;
/** The waterline's half width, as a share of the near distance. */
const MENISCUS = 0.012;

/** It is drawn after the surface, only where nothing else is. */
export function deepSheet({ tools, immersion }: WaterKit): FarMesh {
  return farSheet(tools.device.renderer, (ray) =>
    vec4(immersion.glowAlong(ray.direction).mul(noiseOf(ray).mul(0.02).add(0.99)), 1).mul(
      immersion.sunkAtStart(ray).greaterThan(0).select(float(1), float(0)),
    ),
  );
}

/** It is drawn over all of the picture. */
export function shaftSheet({ tools, immersion, caustics, refracts }: WaterKit): FarMesh {
  const { toLight, beam, dive } = immersion;
  const sheet = farSheet(tools.device.renderer, (ray) => {
    const sunk = immersion.sunkAtStart(ray).toVar();
    const light = vec3(0).toVar();
    const ahead = cameraWorldMatrix.mul(vec4(0, 0, -1, 0)).xyz.dot(ray.direction);
    // In one pass, where nothing says how far things are, they stop short.
    const clear = refracts ? tools.distances.node.div(ahead).min(SHAFT_REACH).toVar() : float(SHAFT_REACH / 3);
    If(sunk.greaterThan(0), () => {
      const toSurface = dive.x.sub(ray.from.y).max(0).div(ray.direction.y.max(1e-4));
      const [stride, jitter] = [
        clear.min(toSurface).div(SHAFT_STEPS).toVar(),
        noiseOf(ray).mul(0.16).add(0.42).toVar(),
      ];
      Loop(SHAFT_STEPS, ({ i }) => {
        const distance = float(i).add(jitter).mul(stride).toVar();
        const point = ray.from.add(ray.direction.mul(distance)).toVar();
        const depth = dive.x.sub(point.y).toVar();
        const entry = point.add(toLight.mul(depth.div(toLight.y))).add(tools.data.patternOrigin);
        const bright = caustics.at(entry.xz.div(SHAFT_SCALE), stride.mul(0.06).add(0.04)).sub(0.85).max(0);
        light.addAssign(immersion.leftAlong(distance.add(depth.mul(0.7))).mul(bright.mul(stride)));
      });
      light.mulAssign(beam.mul(ray.direction.dot(toLight).mul(0.5).add(0.5).pow(3).add(0.12)).mul(0.055));
    });
    const line = smoothstep(0, dive.z.mul(MENISCUS), sunk.abs()).oneMinus().mul(0.85).toVar();
    return vec4(light.add(immersion.glowAlong(vec3(0, 0.3, 0)).mul(line)), line);
  });
  sheet.material.depthTest = false;
  return sheet;
}
