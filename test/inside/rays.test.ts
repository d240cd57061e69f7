import { box, Cut, createEngine, geometry, Look, Mesh, plane, raycast, raycastAll, sphere, torus } from 'cyclorama';
import fc from 'fast-check';
import { Plane, Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { sectionOf } from '../../src/geometry/section.ts';
import { hollowSphere } from './shapes.ts';

const AHEAD = [0, 0, -1] as const;
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3));

function areaOf({ values }, cut: Plane): number {
  const faces = sectionOf(values, cut, values).triangles.map(([a, b, c]) => new Triangle(a, b, c));
  return faces.reduce((sum, face) => sum - face.getArea() * face.getNormal(new Vector3()).dot(cut.normal), 0);
}

test('any section of a hollow sphere has the area of its ring or disc', () => {
  const shell = hollowSphere(1, 0.6);
  const share = fc.integer({ min: -9, max: 9 }).map((tenths) => tenths / 10);
  fc.assert(
    fc.property(share, share, share, share, (x, y, z, height) => {
      fc.pre(Math.hypot(x, y, z) > 0);
      const expected = Math.PI * (1 - height ** 2 - Math.max(0, 0.36 - height ** 2));
      expect(Math.abs(areaOf(shell, new Plane(new Vector3(x, y, z).normalize(), height)) - expected)).toBeLessThan(
        0.01,
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a torus gives two discs or a ring, a sheet nothing, and a box with gaps its square', () => {
  const ring = torus(1, 0.25, { segments: 128 });
  expect(areaOf(ring, new Plane(new Vector3(1, 0, 0), 0))).toBeCloseTo(2 * Math.PI * 0.25 ** 2, 2);
  expect(areaOf(ring, new Plane(new Vector3(0, 1, 0), 0))).toBeCloseTo(Math.PI * (1.25 ** 2 - 0.75 ** 2), 2);
  expect(areaOf(plane(2), new Plane(new Vector3(1, 0, 0), 0.1))).toBe(0);
  const { positions, normals, indices } = box(2).values;
  const loose = geometry({ indices, positions: positions.map((value, i) => value + 1e-4 * normals[i]) });
  expect(areaOf(loose, new Plane(new Vector3(0, 1, 0), 0.3))).toBeCloseTo(4, 2);
});

test('a ray passes what is cut away, and stops at a cap or in the hollow', async () => {
  const { world } = await createEngine();
  const node = world.spawn({ position: [1e6, 0, 0], scale: [-1, 1, 1] }, Mesh({ geometry: hollowSphere(1, 0.6) }));
  world.spawn({ position: [0, 0, 0.2] }, Cut());
  const at = (x: number, options = {}) => raycast(world, [1e6 + x, 0, 5], AHEAD, { backFaces: false, ...options });
  expect(at(0.8).node).toBe(node);
  expect(at(0.8)).toMatchObject({
    triangle: -1,
    front: true,
    point: near([1e6 + 0.8, 0, 0.2]),
    normal: near([0, 0, 1]),
  });
  expect(at(0).point[2]).toBeCloseTo(-0.6, 3);
  expect(at(0, { cuts: false }).point[2]).toBeCloseTo(1, 3);
  node.override(Look, { cuttable: false });
  expect(at(0).point[2]).toBeCloseTo(1, 3);
});

test('of nested solids the innermost cap is hit', async () => {
  const { world } = await createEngine();
  for (const radius of [0.6, 0.3, 1]) world.spawn({ name: `${radius}` }, Mesh({ geometry: sphere(radius) }));
  const cut = world.spawn({}, Cut()).rotateY(0.3);
  const names = () => [0, 0.45, 0.8].map((y) => raycast(world, [0, y, 5], AHEAD, { backFaces: false })?.node.name);
  expect(names()).toEqual(['0.3', '0.6', '1']);
  expect(raycastAll(world, [0, 0, 5], AHEAD).map(({ node }) => node.name)).toEqual(['0.3', '0.6', '1']);
  cut.set(Cut, { caps: false });
  expect(raycast(world, [0, 0, 5], AHEAD)).toMatchObject({ front: false, distance: expect.closeTo(5.3, 2) });
});

test('cuts combine, and follow a mesh into and out of their scope', async () => {
  const { world } = await createEngine();
  const [scope, group] = [world.spawn({}), world.spawn({})];
  world.spawn({ parent: group }, Mesh({ geometry: box(2) }));
  world.spawn({ position: [0, 0, 0.5] }, Cut({ scope }));
  world.spawn({ position: [1, 0, 1], scale: [2, 4, 2] }, Cut({ scope, shape: 'box', invert: true }));
  const depths = () => [-0.5, 0.5].map((x) => raycast(world, [x, 0.1, 5], AHEAD).point[2]);
  expect(depths()).toEqual([1, 1]);
  group.setParent(scope);
  expect(depths()).toEqual(near([0.5, 0]));
  expect(raycast(world, [5, 0.1, 0.25], [-1, 0, 0])).toMatchObject({
    point: near([0, 0.1, 0.25]),
    normal: near([1, 0, 0]),
  });
  expect(raycast(world, [5, 0.1, 0.75], [-1, 0, 0])).toBeNull();
  group.setParent(null);
  expect(depths()).toEqual([1, 1]);
});
