import type { Node, Vec3 } from 'cyclorama';
import { type Plant, plantsIn, Terrain, Vegetation } from 'cyclorama/nature';
import { MathUtils } from 'cyclorama/three';
import { noise } from '../city/making.ts';
import { chart, HUT, offPath, SIDE, TREE_LINE, turned } from './land.ts';

const { smoothstep } = MathUtils;
/** Two pixels a metre. */
const FINE = 2 * SIDE;
/** Plants that have these in common keep to the same woods. */
const WOODS = { seed: 4, glades: 0.38, patchSize: 170 };

/** The densities of trees, of the bushes at their edge, and of rocks. The pasture widens with the view. */
function densities(right: number, ahead: number): Vec3 {
  const ragged = 22 * (noise(right / 16 + 99, ahead / 16 + 99) - 0.5);
  const pasture = Math.max(Math.abs(right - 6) - 20 - 0.36 * Math.max(ahead, 0), -22 - ahead);
  // A bay to the west lets the evening sun in.
  const outside = Math.min(pasture, Math.hypot(right + 34, ahead + 34) - 46) + ragged;
  const beyond = smoothstep(Math.hypot(right, ahead), 150, 185);
  const isClear = offPath(right, ahead) < 3 || Math.hypot(right - HUT[0], ahead - HUT[1]) < 9;
  const shares = [smoothstep(outside, -3, 6), 0.02 + Math.exp(-((outside / 7) ** 2)) + 0.2 * Number(outside > 0), 1];
  const [trees, bushes, rocks] = isClear ? [0, 0, 0] : shares;
  return [Math.max(trees, beyond), bushes + (0.15 - bushes) * beyond, Math.max(rocks, beyond)];
}

/** Lays the path, and fallen leaves under each tree, where grass then gives way to ferns. */
function strew(land: Node, trees: readonly Plant[]): void {
  const litter = new Float32Array(FINE * FINE);
  const pixel = (metres: number): number => Math.floor(2 * metres + SIDE);
  for (const { position, scale } of trees) {
    const [column, row, reach] = [pixel(position[0]), pixel(position[2]), Math.round(12 * scale)];
    for (let down = -reach; down <= reach; down++)
      for (let across = -reach; across <= reach; across++)
        litter[(row + down) * FINE + column + across] += Math.max(1 - Math.sqrt(across ** 2 + down ** 2) / reach, 0);
  }
  const coverageMap = chart(FINE, (right, ahead) => {
    const [x, z] = turned(right, ahead);
    const floor = Math.hypot(right - HUT[0], ahead - HUT[1]) < 4 ? 1 : litter[pixel(z) * FINE + pixel(x)];
    return [1.25 - offPath(right, ahead), floor, 0];
  });
  land.set(Terrain, { coverageMap });
}

export function plant(land: Node): void {
  const sow = (name: string, values: Parameters<typeof Vegetation>[0]): Node =>
    land.world.spawn({ name, parent: land }, Vegetation(values));
  const densityMap = chart(SIDE / 2, densities);
  const forest = sow('forest', {
    ...WOODS,
    densityMap,
    spacing: 7.5,
    heights: [0, TREE_LINE],
    slopes: [0, 0.8],
    species: [
      { kind: 'broadleaf', seed: 0, heights: [0, 170] },
      { kind: 'broadleaf', seed: 2, heights: [0, 260], weight: 0.8 },
      { kind: 'conifer', seed: 0, weight: 2.2, scale: [0.6, 1.35] },
      { kind: 'conifer', seed: 1, heights: [0, 300], weight: 0.5 },
    ],
  });
  const inner = SIDE / 2 - 12;
  strew(land, plantsIn(forest, { min: [-inner, -inner], max: [inner, inner] }));

  sow('bushes', {
    densityMap,
    channel: 'g',
    spacing: 4,
    viewDistance: 500,
    species: [
      { kind: 'bush', weight: 2 },
      { kind: 'bush', seed: 1 },
    ],
  });
  sow('ferns', {
    spacing: 1.2,
    density: 0.6,
    glades: 0.2,
    patchSize: 3,
    species: [{ kind: 'fern', soils: ['dirt'] }],
    clearings: [{ at: turned(...HUT), radius: 6 }],
  });
  sow('rocks', {
    densityMap,
    channel: 'b',
    spacing: 11,
    glades: 0.5,
    patchSize: 25,
    species: [{ kind: 'rock', scale: [0.2, 1.1] }],
  });
  sow('grass', {
    species: [
      { kind: 'grass', weight: 6, variation: 0.4 },
      { kind: 'grass', seed: 1, variation: 0.25 },
    ],
    mixing: 0.7,
  });
  sow('flowers', {
    spacing: 0.7,
    glades: 0.45,
    patchSize: 5,
    mixing: 0.35,
    species: [3, 3, 1.2, 0.5].map((weight, seed) => ({ kind: 'flowers', seed, weight })),
  });
}
