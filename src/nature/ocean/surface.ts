// The surface at a place: Gerstner's waves, which move water sideways as well as up.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { WaterSample } from '../../scene/water.ts';
import { TURN } from './lattice.ts';
import type { Seabed } from './seabed.ts';
import { shoaling, surfAt } from './shore.ts';
import type { Spectrum } from './spectrum.ts';

export interface Surface {
  readonly level: number;
  readonly time: number;
  readonly spectrum: Spectrum;
  readonly seabed: Seabed | null;
  readonly current: Vec2;
}

/** The search for the water that has swayed to a place ends this near, in metres, or after so many steps. */
const [NEAR_ENOUGH, MOST_STEPS] = [0.002, 8];
/** Metres and seconds over which the breakers' slope and speed are taken. */
const NUDGE = 0.02;

const gains = [1, 1, 1];

export function sampleOf(surface: Surface, x: number, z: number, span: number): WaterSample {
  const { level, time, spectrum, seabed, current } = surface;
  const { waves, moving, sway, heights } = spectrum;
  const highest = span > 0 ? (2 * TURN) / span : Infinity;
  const nearEnough = NEAR_ENOUGH + span * 0.01;
  let restX = x;
  let restZ = z;
  for (let step = 1; ; step++) {
    const depth = seabed?.depthAt(restX, restZ);
    for (let band = 0; band < gains.length; band++)
      gains[band] = depth === undefined ? 1 : shoaling(depth, heights[band]);
    let height = 0;
    let shiftX = 0;
    let shiftZ = 0;
    let slopeX = 0;
    let slopeZ = 0;
    let xx = 0;
    let xz = 0;
    let zz = 0;
    let speedX = 0;
    let speedY = 0;
    let speedZ = 0;
    for (let at = 0; at < moving; at++) {
      const wave = waves[at];
      if (wave.number >= highest) break;
      const felt = 1 - MathUtils.smoothstep(wave.number / highest, 0.5, 1);
      const amplitude = wave.amplitude * gains[wave.band] * felt;
      const angle = wave.x * restX + wave.z * restZ + wave.phase - wave.pace * time;
      const reduced = angle - TURN * Math.round(angle / TURN);
      const sine = amplitude * Math.sin(reduced);
      const cosine = amplitude * Math.cos(reduced);
      const swayX = (sway * wave.x) / wave.number;
      const swayZ = (sway * wave.z) / wave.number;
      height += cosine;
      shiftX -= swayX * sine;
      shiftZ -= swayZ * sine;
      slopeX -= wave.x * sine;
      slopeZ -= wave.z * sine;
      xx += swayX * wave.x * cosine;
      xz += swayX * wave.z * cosine;
      zz += swayZ * wave.z * cosine;
      speedX += swayX * wave.pace * cosine;
      speedY += wave.pace * sine;
      speedZ += swayZ * wave.pace * cosine;
    }
    const [missX, missZ] = [x - restX - shiftX, z - restZ - shiftZ];
    // Newton's step, kept short where a crest all but folds.
    const spread = Math.max((1 - xx) * (1 - zz) - xz * xz, 0.3);
    if (step < MOST_STEPS && Math.abs(missX) + Math.abs(missZ) > nearEnough) {
      restX += ((1 - zz) * missX + xz * missZ) / spread;
      restZ += (xz * missX + (1 - xx) * missZ) / spread;
      continue;
    }
    let riseX = ((1 - zz) * slopeX + xz * slopeZ) / spread;
    let riseZ = (xz * slopeX + (1 - xx) * slopeZ) / spread;
    if (seabed) {
      const surf = (east: number, south: number, later: number): number => {
        const [atX, atZ] = [restX + east, restZ + south];
        return surfAt(atX, atZ, seabed.depthAt(atX, atZ), time + later, spectrum.height);
      };
      const here = surf(0, 0, 0);
      height += here;
      if (here !== 0) {
        riseX += (surf(NUDGE, 0, 0) - here) / NUDGE;
        riseZ += (surf(0, NUDGE, 0) - here) / NUDGE;
        speedY += (surf(0, 0, NUDGE) - here) / NUDGE;
      }
    }
    const length = Math.sqrt(riseX * riseX + 1 + riseZ * riseZ);
    return {
      height: level + height,
      normal: [0 - riseX / length, 1 / length, 0 - riseZ / length],
      velocity: [speedX + current[0], speedY, speedZ + current[1]],
    };
  }
}
