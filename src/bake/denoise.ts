// An à-trous filter within each chart, which joins texels only where they differ by no more than their noise.
import type { Atlas } from './atlas.ts';
import type { Texels } from './points.ts';
import { POINT } from './protocol.ts';

/** Direct light has true detail down to a texel. Bounced light has little, and most of the noise. */
const STEPS = { direct: [1], bounced: [1, 2, 4] };
/** Texels that differ by this many standard errors have half the weight. */
const TOLERANCE = { direct: 2, bounced: 3.5 };
/** In opposite pairs. */
const WAYS = [1, 0, -1, 0, 0, 1, 0, -1, 1, 1, -1, -1, 1, -1, -1, 1];

export type Kind = keyof typeof STEPS;

export class Denoiser {
  /** By step, the eight neighbours of each point; -1 where there is none that is like it. */
  readonly #neighbours = new Map<number, Int32Array>();

  /** `mayJoin` says whether a point may take light from one beside it. */
  constructor(
    { width, height }: Atlas,
    { points, places, charts }: Texels,
    mayJoin: (point: number, other: number) => boolean,
  ) {
    const pointAt = new Int32Array(width * height).fill(-1);
    for (let point = 0; point < places.length; point++) pointAt[places[point]] = point;
    const near = new Int32Array(places.length * 8).fill(-1);
    for (let point = 0; point < places.length; point++)
      for (let way = 0; way < 8 && charts[point] >= 0; way++) {
        const other = pointAt[places[point] + WAYS[way * 2] + WAYS[way * 2 + 1] * width] ?? -1;
        if (other >= 0 && charts[other] === charts[point] && mayJoin(point, other)) near[point * 8 + way] = other;
      }
    // A long step is two short ones, so that it cannot jump a wall.
    let chained = near;
    for (const step of STEPS.bounced) {
      const half = chained;
      if (step > 1) chained = half.map((other, at) => (other < 0 ? -1 : half[other * 8 + (at & 7)]));
      const neighbours = chained.map((other, at) => {
        // A wide tap with no opposite would tilt a gradient at the chart's edge, and show as a seam.
        if (other < 0 || (step > 2 && chained[at ^ 1] < 0)) return -1;
        let cosine = 0;
        for (let i = 3; i < 6; i++) cosine += points[(at >> 3) * POINT + i] * points[other * POINT + i];
        return cosine > 0.9 ? other : -1;
      });
      this.#neighbours.set(step, neighbours);
    }
  }

  /** `light` is RGB and variance for each point, and is used up. */
  filter(light: Float32Array, kind: Kind): Float32Array {
    if (!light.some((value, at) => at % 4 === 3 && value > 0)) return light;
    let [from, to]: Float32Array[] = [new Float32Array(light), light];
    // A few runs judge variance poorly, so it is pooled first.
    const near = this.#neighbours.get(1) as Int32Array;
    for (let point = 0; point < light.length / 4; point++) {
      let [sum, count] = [light[point * 4 + 3], 1];
      for (let at = point * 8; at < point * 8 + 8; at++) {
        if (near[at] < 0) continue;
        sum += light[near[at] * 4 + 3];
        count++;
      }
      from[point * 4 + 3] = sum / count;
    }
    for (const step of STEPS[kind]) {
      blur(from, to, this.#neighbours.get(step) as Int32Array, TOLERANCE[kind] ** 2);
      [from, to] = [to, from];
    }
    return from;
  }
}

function blur(from: Float32Array, to: Float32Array, neighbours: Int32Array, tolerance: number): void {
  for (let at = 0; at < from.length; at += 4) {
    const noise = from[at + 3];
    let red = from[at];
    let green = from[at + 1];
    let blue = from[at + 2];
    let variance = noise;
    let total = 1;
    const level = red + green + blue;
    for (let way = 0; way < 8; way++) {
      const other = neighbours[at * 2 + way] * 4;
      if (other < 0) continue;
      const difference = from[other] + from[other + 1] + from[other + 2] - level;
      const excess = (difference * difference) / (tolerance * (noise + from[other + 3]) + 1e-30);
      const weight = (way < 4 ? 0.8 : 0.6) / (1 + excess * excess * excess);
      red += weight * from[other];
      green += weight * from[other + 1];
      blue += weight * from[other + 2];
      variance += weight * weight * from[other + 3];
      total += weight;
    }
    to[at] = red / total;
    to[at + 1] = green / total;
    to[at + 2] = blue / total;
    to[at + 3] = variance / (total * total);
  }
}
