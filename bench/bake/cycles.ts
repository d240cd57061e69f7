// Has Blender's Cycles bake the Cornell box, and says where each of its texels lies.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Vector3 } from 'three';
import { packShelves } from '../../src/bake/shelves.ts';
import type { Vec3 } from '../../src/index.ts';
import { CACHE, ROOT } from '../harness/paths.ts';
import { QUADS, type Quad } from './cornell.ts';

export interface Run {
  readonly seconds: number;
  readonly cpu: number;
  /** RGB lux at each of the spots. */
  readonly lux: number[];
}

export interface Spot {
  readonly name: string;
  readonly place: Vec3;
}

const vectorsOf = ({ corners }: Quad): Vector3[] => corners.map((corner) => new Vector3(...corner));

/** Whether a block or the lamp covers it, or does within `margin`. Nobody sees that light, and we fill it in on purpose. */
function isCovered(quad: Quad, place: Vector3, margin: number): boolean {
  const covers = QUADS.filter(
    ({ name }) => (quad.name === 'floor' && name.endsWith('top')) || (quad.name === 'ceiling' && name === 'lamp'),
  );
  return covers.some((cover) => {
    const corners = vectorsOf(cover);
    const sides = corners.map(
      (from, at) => corners[(at + 1) % 4].clone().sub(from).normalize().cross(place.clone().sub(from)).y,
    );
    return sides.every((side) => side > -margin) || sides.every((side) => side < margin);
  });
}

/** One bake for each count of samples, each with a seed of its own. */
export function runCycles(texel: number, runs: number[]): { spots: Spot[]; runs: Run[] } {
  const tiles = QUADS.map((quad) => {
    const [a, b, , d] = vectorsOf(quad);
    return { quad, x: 0, y: 0, width: Math.ceil(a.distanceTo(b) / texel), height: Math.ceil(a.distanceTo(d) / texel) };
  });
  const size = packShelves(tiles);
  const quads = tiles.map(({ quad, x, y, width, height }) => ({
    ...quad,
    uvs: [0, 1, 2, 3].map((at) => [(x + (at % 3 ? width : 0)) / size[0], (y + (at > 1 ? height : 0)) / size[1]]),
  }));
  const folder = join(CACHE, 'bake');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'job.json'), JSON.stringify({ size, quads, runs }));
  const script = join(ROOT, 'bench', 'bake', 'cycles.py');
  execFileSync(
    'blender',
    ['-b', '--factory-startup', '--python-exit-code', '1', '-P', script, '--', join(folder, 'job.json')],
    { stdio: 'pipe' },
  );

  const spots: (Spot & { pixel: number })[] = [];
  for (const { quad, x, y, width, height } of tiles)
    for (let cell = 0; quad.name !== 'lamp' && cell < width * height; cell++) {
      const [column, row] = [cell % width, Math.floor(cell / width)];
      const [u, v] = [(column + 0.5) / width, (row + 0.5) / height];
      const shares = [1 - Math.max(u, v), Math.max(0, u - v), Math.min(u, v), Math.max(0, v - u)];
      const place = vectorsOf(quad).reduce((sum, corner, at) => sum.addScaledVector(corner, shares[at]), new Vector3());
      if (!isCovered(quad, place, texel))
        spots.push({ name: quad.name, place: place.toArray(), pixel: (y + row) * size[0] + x + column });
    }
  const times: Omit<Run, 'lux'>[] = JSON.parse(readFileSync(join(folder, 'times.json'), 'utf8'));
  return {
    spots,
    runs: times.map((time, index) => {
      const image = new Float32Array(new Uint8Array(readFileSync(join(folder, `${index}.bin`))).buffer);
      return { ...time, lux: spots.flatMap(({ pixel }) => [...image.subarray(pixel * 4, pixel * 4 + 3)]) };
    }),
  };
}
