import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { World } from '../../src/core/world.ts';
import { geometry } from '../../src/geometry/geometry.ts';
import { box, capsule, cone, cylinder, plane, sphere, torus } from '../../src/geometry/primitives.ts';
import { Mesh } from '../../src/scene/components.ts';
import { measure } from '../../src/scene/measure.ts';
import { codeOf, expectNear } from '../core/checks.ts';

const { PI } = Math;
const FINE = { segments: 128 };
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const measured = (shape) => measure(new World().spawn({}, Mesh({ geometry: shape })));

function* trianglesOf({ values: { positions, normals, indices } }) {
  for (let i = 0; i < indices.length; i += 3) {
    const read = (array) => [0, 1, 2].map((corner) => new Vector3().fromArray(array, indices[i + corner] * 3));
    yield { corners: read(positions), normals: read(normals) };
  }
}

describe.each([
  { name: 'box', shape: box(2, 3, 4), area: 52, volume: 24, half: [1, 1.5, 2] },
  { name: 'sphere', shape: sphere(2, FINE), area: 16 * PI, volume: (32 / 3) * PI, half: [2, 2, 2] },
  { name: 'cylinder', shape: cylinder(2, 3, FINE), area: 20 * PI, volume: 12 * PI, half: [2, 1.5, 2] },
  { name: 'cone', shape: cone(3, 4, FINE), area: 24 * PI, volume: 12 * PI, half: [3, 2, 3] },
  { name: 'capsule', shape: capsule(1, 5, FINE), area: 10 * PI, volume: (3 + 4 / 3) * PI, half: [1, 2.5, 1] },
  { name: 'plane', shape: plane(2, 6, { segments: 3 }), area: 12, volume: 0, half: [1, 0, 3] },
  { name: 'torus', shape: torus(3, 1, FINE), area: 12 * PI ** 2, volume: 6 * PI ** 2, half: [4, 1, 4] },
])('a $name', ({ shape, area, volume, half }) => {
  test('has the area, volume and bounds of its formulas', () => {
    const figures = measured(shape);
    let enclosed = 0;
    for (const {
      corners: [a, b, c],
    } of trianglesOf(shape))
      enclosed += a.dot(b.cross(c)) / 6;
    expectNear([figures.area], [area], 0.003);
    expectNear([enclosed], [volume], 0.003);
    expectNear([...figures.bounds.min, ...figures.bounds.max], [...half.map((x) => -x), ...half], 1e-6);
  });

  test('has unit normals on the side of its front faces, and coordinates for a whole texture', () => {
    let worst = 1;
    for (const {
      corners: [a, b, c],
      normals,
    } of trianglesOf(shape)) {
      const facing = b.sub(a).cross(c.sub(a));
      if (facing.length() > 1e-9) worst = Math.min(worst, ...normals.map((normal) => normal.dot(facing.normalize())));
    }
    expect(worst).toBeGreaterThan(0.99);
    expectNear([Math.min(...shape.values.uvs), Math.max(...shape.values.uvs)], [0, 1], 0.01);
  });
});

test("a plane faces up with an image's top left to the north-west, and a cone points up", () => {
  const { positions, normals, uvs } = plane(2, 2).values;
  const corner = [0, 1, 2, 3].find((vertex) => uvs[vertex * 2] === 0 && uvs[vertex * 2 + 1] === 0);
  expectNear([...positions.subarray(corner * 3, corner * 3 + 3), ...normals.subarray(0, 3)], [-1, 0, -1, 0, 1, 0]);
  const tip = cone(1, 2).values.positions;
  expect(tip.every((_, i) => i % 3 !== 1 || tip[i] < 1 || Math.hypot(tip[i - 1], tip[i + 1]) === 0)).toBe(true);
});

test('primitives refuse impossible sizes', () => {
  const attempts = [() => box(-1), () => sphere(Number.NaN), () => capsule(1, 1), () => sphere(1, { segments: 1e6 })];
  expect(attempts.map(codeOf)).toEqual(attempts.map(() => 'invalid-value'));
});

describe('geometry()', () => {
  test('copies its arrays', () => {
    const given = {
      positions: Float32Array.from(TRIANGLE),
      uvs: new Float32Array(6),
      indices: Uint16Array.of(0, 1, 2),
    };
    const { values } = geometry(given);
    for (const array of Object.values(given)) array.fill(7);
    expect([[...values.positions], values.uvs[0], [...values.indices]]).toEqual([TRIANGLE, 0, [0, 1, 2]]);
  });

  test('keeps the millimetres of survey coordinates, through an edit too', () => {
    const shape = geometry({ positions: Float64Array.from(TRIANGLE, (x) => 5_000_000 + x / 1000) });
    expect(measured(shape).area).toBeCloseTo(0.5e-6, 10);
    const { positions, origin } = shape.values;
    shape.set({ positions: positions.map((x) => x * 2), origin });
    expect(measured(shape).bounds.max[0]).toBeCloseTo(5_000_000.0015, 6);
  });

  test('follows edited vertices, and keeps the old ones if an edit is refused', () => {
    const shape = geometry({ positions: TRIANGLE, colors: [1, 0, 0, 0, 1, 0, 0, 0, 1] });
    expect([...shape.values.colors.subarray(0, 8)]).toEqual([1, 0, 0, 1, 0, 1, 0, 1]);
    expect(shape.bounds.max).toEqual([1, 1, 0]);
    shape.set({ positions: TRIANGLE.map((x) => x * 3) });
    expect(() => shape.set({ positions: [...TRIANGLE, ...TRIANGLE] })).toThrow(/colors.*6 vertices/);
    expect([shape.bounds.max, shape.version]).toEqual([[3, 3, 0], 1]);
  });

  test.each([
    [{}, /positions/],
    [{ positions: [0, 0] }, /three for each vertex/],
    [{ positions: TRIANGLE.with(4, Number.NaN) }, /positions\[4\]/],
    [{ positions: TRIANGLE.with(4, 1e300) }, /positions\[4\]/],
    [{ positions: TRIANGLE, indices: [0, 1, 3] }, /indices\[2\].*no vertex 3/],
    [{ positions: TRIANGLE, indices: [0, 1, 65_538] }, /no vertex 65538/],
    [{ positions: TRIANGLE, indices: [0, 1] }, /whole triangles/],
    [{ positions: TRIANGLE, topology: 'lines' }, /whole lines/],
    [{ positions: TRIANGLE, normals: [0, 0, 1] }, /normals/],
  ])('names the fault in bad input %#', (options, message) => {
    expect(() => geometry(options)).toThrow(message);
  });
});
