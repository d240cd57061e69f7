import { MathUtils } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { WaterBody } from '../body.ts';
import { MOVING_BANDS, TURN } from '../lattice.ts';
import { DEEPEST } from '../seabed.ts';
import { SURF_PERIOD } from '../shore.ts';
import { STRONGEST_WIND } from '../spectrum.ts';
import { Look } from './call.ts';
import { extinctionOf } from './optics.ts';
import type { Texels } from './texels.ts';
import { wrapped } from './uniforms.ts';

/** Whitecaps form mostly on waves of some tens of metres. */
const WHITECAP_BIAS = [1, 1.35, 0.8];

interface Circumstances {
  readonly origin: Vec3;
  /** The mean squared slope that each band's picture holds. */
  readonly pictured: readonly number[];
  readonly isSounded: boolean;
  /** In millimetres an hour. */
  readonly rain: number;
}

/** Writes its moving waves to `texels`: the turns in a metre along X and Z, the amplitude, and the turn at the origin. */
export function lookOf(body: WaterBody, texels: Texels, { origin, pictured, isSounded, rain }: Circumstances): Look {
  const { spectrum, values, time, outline, level } = body;
  const { waves, moving, heights, slopes, windSpeed, windHeading } = spectrum;
  const look = new Look();
  const starts = [0, 0, 0, 0].fill(texels.length);
  for (let at = 0; at < moving; at++) {
    const { band, x, z, amplitude, phase, pace } = waves[at];
    texels.add(x / TURN, z / TURN, amplitude, wrapped((x * origin[0] + z * origin[2] + phase - pace * time) / TURN, 1));
    starts.fill(texels.length, band + 1);
  }
  look.waves.fromArray(starts);
  look.sea.set(level - origin[1], spectrum.sway, spectrum.height, Number(isSounded));
  look.heights.set(heights[0], heights[1], heights[2], wrapped(time / SURF_PERIOD, 1));
  look.gains.fromArray(slopes.map((slope, band) => Math.sqrt(slope / (pictured[band] || 1))));

  const weights = slopes.slice(0, MOVING_BANDS).map((slope, band) => Math.sqrt(slope) * WHITECAP_BIAS[band]);
  const sum = Math.hypot(...weights) || 1;
  // Whitecaps start in a gentle breeze, and cover a tenth of the sea in a gale. A pool has no room for any.
  const wind = Math.min(windSpeed, STRONGEST_WIND) * MathUtils.smoothstep(spectrum.height, 0.03, 0.3);
  look.whitecaps.set(weights[0] / sum, weights[1] / sum, weights[2] / sum, 0.7 + 4.6 * Math.exp(-wind / 9));
  look.color.set(...values.color, values.foam);
  look.murk.set(...extinctionOf(body), Math.min(level - body.bottom, DEEPEST));
  if (outline) {
    look.outline.set(outline.centre[0] - origin[0], outline.centre[1] - origin[2], ...outline.axis);
    look.extent.set(1 / outline.half[0], 1 / outline.half[1], Number(outline.round), 0);
  }
  // Seen aslant, a steep sea shows only the faces of its waves, which mirror little. So a storm's is dark.
  look.extent.w = 1.5 * Math.sqrt(slopes.reduce((all, slope) => all + slope)) * MathUtils.smoothstep(wind, 5, 17);
  const wetting = 1 - Math.exp(-rain / 12);
  look.air.set(Math.cos(windHeading), Math.sin(windHeading), 0.45 * slopes[MOVING_BANDS] + 0.006 * wetting, wetting);
  return look;
}
