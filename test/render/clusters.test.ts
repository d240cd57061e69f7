import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Clusters } from '../../src/render/lighting/clusters.ts';
import { LIGHT_TEXELS } from '../../src/render/lighting/light-record.ts';

const ORIGIN = [0, 0, 0];

function listedAt({ corner, cell, counts, data }, point) {
  const { x, y, z } = point.clone().sub(corner).divideScalar(cell).floor();
  const listed = [];
  for (let texel = 1 + (z * counts.y + y) * counts.x + x; texel; texel = data[4 * texel + 3])
    listed.push(...data.subarray(4 * texel, 4 * texel + 3));
  return listed;
}

test('the grid of lights outlasts most steps of one that drifts, and lists it wherever it shines', () => {
  const clusters = new Clusters();
  let builds = 0;
  for (let step = 0; step < 100; step++) {
    const lights = [0.1 * step, 30, 60, 90].map((x) => ({ type: 'point', range: 10, position: new Vector3(x, 0, 0) }));
    if (!clusters.holds(lights, ORIGIN)) {
      clusters.build(lights, LIGHT_TEXELS, ORIGIN);
      builds++;
    }
    for (const reach of [-9.99, 9.99])
      expect(listedAt(clusters, new Vector3(0.1 * step + reach, 0, 0))).toContain(LIGHT_TEXELS);
  }
  expect(builds).toBeLessThan(15);
});
