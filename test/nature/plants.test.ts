import { growPlant } from 'cyclorama/nature';
import { describe, expect, test } from 'vitest';

// Species, the most triangles, and the range of heights.
const KINDS = {
  broadleaf: [3, 3500, [13, 17.5]],
  conifer: [3, 3500, [17, 21]],
  palm: [2, 3500, [10, 14]],
  bush: [3, 700, [1.2, 2.4]],
  fern: [1, 200, [0.6, 1]],
  grass: [2, 40, [0.35, 0.6]],
  flowers: [4, 60, [0.4, 0.7]],
  rock: [2, 320, [0.8, 1.6]],
};
const SPECIES = Object.entries(KINDS).flatMap(([kind, [count]]) =>
  Array.from({ length: count }, (_, seed) => [kind, seed]),
);
const TREES = SPECIES.filter(([kind]) => KINDS[kind][1] === 3500);

const trianglesOf = ({ parts }) => parts.reduce((sum, { geometry }) => sum + geometry.triangleCount, 0);
const cornersOf = ({ positions, indices }, at) =>
  [0, 1, 2].map((i) => positions.subarray(3 * indices[at + i], 3 * indices[at + i] + 3));

/** The square metres that a level hides from the south, with its cards cut out. */
function silhouette({ parts }) {
  const CELL = 0.12;
  const hidden = new Set();
  for (const { geometry, material } of parts) {
    const { uvs, indices } = geometry.values;
    const { width, height, data } = material.values.colorMap.texture.values.pixels;
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = cornersOf(geometry.values, at).map(([x, y]) => [x / CELL, y / CELL]);
      const area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
      for (let x = Math.ceil(Math.min(a[0], b[0], c[0])); x < Math.max(a[0], b[0], c[0]); x++)
        for (let y = Math.ceil(Math.min(a[1], b[1], c[1])); y < Math.max(a[1], b[1], c[1]); y++) {
          const s = ((x - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (y - a[1])) / area;
          const t = ((b[0] - a[0]) * (y - a[1]) - (x - a[0]) * (b[1] - a[1])) / area;
          if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
          const mapped = (axis) =>
            (1 - s - t) * uvs[2 * indices[at] + axis] +
            s * uvs[2 * indices[at + 1] + axis] +
            t * uvs[2 * indices[at + 2] + axis];
          const alpha = data[4 * (Math.floor(mapped(1) * height) * width + Math.floor(mapped(0) * width)) + 3];
          if (material.values.alphaMode !== 'mask' || alpha > 127) hidden.add(y * 1000 + x);
        }
    }
  }
  return hidden.size * CELL * CELL;
}

describe('generated plants', () => {
  test.each(SPECIES)('%s %i is sound, rooted and within its budget', (kind, seed) => {
    const [, most, [lowest, tallest]] = KINDS[kind];
    for (const form of [0, 1, 2]) {
      const { levels } = growPlant(kind, { seed, form });
      expect(trianglesOf(levels[0])).toBeLessThanOrEqual(most);
      for (const { parts } of levels) {
        expect(parts.length).toBeLessThanOrEqual(2);
        const top = Math.max(...parts.map(({ geometry }) => geometry.bounds.max[1]));
        expect(top).toBeGreaterThan(lowest);
        expect(top).toBeLessThan(tallest);
        expect(parts[0].geometry.bounds.min[1]).toBeLessThan(0);
        for (const { geometry } of parts) {
          const { normals } = geometry.values;
          const isUnit = (_, i) =>
            i % 3 > 0 || Math.abs(Math.hypot(normals[i], normals[i + 1], normals[i + 2]) - 1) < 1e-4;
          expect(normals.every(isUnit)).toBe(true);
        }
      }
    }
  });

  test.each(TREES)('%s %i hides as much with a third of its triangles', (kind, seed) => {
    const [fine, coarse] = growPlant(kind, { seed }).levels;
    expect(trianglesOf(coarse)).toBeLessThan(trianglesOf(fine) / 3);
    expect(Math.abs(silhouette(coarse) / silhouette(fine) - 1)).toBeLessThan(0.15);
  });

  test.each(TREES)('the trunk of %s %i collides where it is drawn', (kind, seed) => {
    const { levels, trunk } = growPlant(kind, { seed });
    const { positions } = levels[0].parts[0].geometry.values;
    const radii = [];
    for (let i = 0; i < positions.length; i += 3)
      if (Math.abs(positions[i + 1] - 1.2) < 0.16) radii.push(Math.hypot(positions[i], positions[i + 2]));
    radii.sort((a, b) => a - b);
    // The middle of its ring of eleven. Any farther out are twigs.
    expect(radii[5]).toBeCloseTo(trunk.radius, 1);
  });

  test('a rock is closed, with its faces outwards', () => {
    for (let form = 0; form < 12; form++) {
      const { values } = growPlant('rock', { seed: form, form }).levels[0].parts[0].geometry;
      const edges = [];
      let volume = 0;
      for (let at = 0; at < values.indices.length; at += 3) {
        const [a, b, c] = cornersOf(values, at);
        edges.push([a, b], [b, c], [c, a]);
        volume +=
          (a[0] * (b[1] * c[2] - b[2] * c[1]) +
            a[1] * (b[2] * c[0] - b[0] * c[2]) +
            a[2] * (b[0] * c[1] - b[1] * c[0])) /
          6;
      }
      expect(edges.map(([a, b]) => `${a} ${b}`).sort()).toEqual(edges.map(([a, b]) => `${b} ${a}`).sort());
      expect(volume).toBeGreaterThan(1);
    }
  });

  test('the same arguments give the same plant, and another form another', () => {
    const leaves = (form) => growPlant('bush', { seed: -4, form }).levels[0].parts[1];
    expect(leaves(1).geometry.values.positions).toEqual(leaves(1).geometry.values.positions);
    expect(leaves(1).geometry.values.positions).not.toEqual(leaves(2).geometry.values.positions);
    expect(leaves(1).material).toBe(leaves(2).material);
  });

  test('a colour changes the leaves alone, and paints nothing anew', () => {
    const [plain, red] = [null, [0.4, 0.1, 0.02]].map((color) => growPlant('bush', { color }).levels[0].parts);
    const [r, g, b] = red[1].material.values.color;
    expect([r / g, g / b]).toEqual([expect.closeTo(4), expect.closeTo(5)]);
    expect(plain[1].material.values.color[1]).toBeGreaterThan(plain[1].material.values.color[0]);
    expect(red[1].material.values.colorMap.texture).toBe(plain[1].material.values.colorMap.texture);
    expect(red[0].material).toBe(plain[0].material);
  });

  test('bad arguments are named', () => {
    expect(() => growPlant('cactus')).toThrow(/growPlant\.kind.*broadleaf/);
    expect(() => growPlant('fern', { seed: 0.5 })).toThrow(/growPlant\.seed/);
  });
});
