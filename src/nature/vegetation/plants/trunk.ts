import type { Vec3 } from '../../../core/math.ts';
import { type Builder, type Curve, scaled, steps } from './builder.ts';

/** In metres: how far a trunk goes into the ground. */
const ROOTED = 0.6;

export interface Trunk {
  /** From the ground to its top. */
  readonly curve: Curve;
  readonly height: number;
  /** At breast height, and the share of that along its length. */
  readonly radius: number;
  readonly taper: (along: number) => number;
  readonly shade: (along: number) => Vec3;
}

/** A stem that spreads into roots at the ground, where it is mossy. */
export function addTrunk(bark: Builder, { curve, height, radius, taper, shade }: Trunk, level: number): void {
  const foot = (level === 0 ? [-ROOTED, 0, 0.25, 0.65, 1.3] : [-ROOTED, 0.7]).map((y) => y / height);
  const low = foot[foot.length - 1];
  const flare = (along: number): number => Math.exp(-Math.max(along * height, -0.15) / 0.35);
  bark.tube({
    curve,
    rings: [...foot.slice(0, -1), ...steps(level === 0 ? 9 : 4).map((t) => low + (1 - low) * t)],
    sides: level === 0 ? 10 : 5,
    radius: (along, angle) =>
      radius *
      (taper(Math.max(along, 0)) + flare(along) * (0.55 + 0.25 * Math.cos(3 * angle) + 0.15 * Math.cos(5 * angle))),
    shade(_, along) {
      const moss = Math.min(flare(along / 2), 1);
      const [r, g, b] = shade(Math.max(along, 0));
      return scaled([r * (1 - 0.2 * moss), g, b * (1 - 0.4 * moss)], 1 - 0.35 * moss);
    },
    tiling: [Math.max(Math.round(radius * 6), 1), 1.3],
  });
}
