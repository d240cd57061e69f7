import { execFileSync } from 'node:child_process';
import {
  type BufferGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
  TorusKnotGeometry,
  Triangle,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { afterAll, describe, expect, it } from 'vitest';
import { Geometry, geometry } from '../../src/geometry/geometry.ts';
import { type Level, LevelBuilder, MAX_LEVELS } from '../../src/visibility/levels/builder.ts';
import { PROJECT } from '../support/needs.ts';

const builder = new LevelBuilder();
afterAll(() => builder.dispose());

function adopt({ attributes, index }: BufferGeometry, keep = ['normal', 'uv']): Geometry {
  const array = (name: string) => (keep.includes(name) ? attributes[name].array : null);
  return geometry({
    positions: attributes.position.array,
    normals: array('normal'),
    uvs: array('uv'),
    indices: index?.array ?? null,
  });
}

function cornersOf({ values: { indices }, triangleCount }: Geometry): number[][] {
  return Array.from({ length: triangleCount }, (_, at) => [0, 1, 2].map((i) => indices?.[at * 3 + i] ?? at * 3 + i));
}

function trianglesOf(mesh: Geometry): Triangle[] {
  return cornersOf(mesh).map(
    (corners) => new Triangle(...corners.map((at) => new Vector3().fromArray(mesh.values.positions, at * 3))),
  );
}

const distance = (point: Vector3, triangles: Triangle[]) =>
  triangles.reduce(
    (least, one) => Math.min(least, one.closestPointToPoint(point, new Vector3()).distanceTo(point)),
    Infinity,
  );
const areaOf = (mesh: Geometry) => trianglesOf(mesh).reduce((sum, one) => sum + one.getArea(), 0);

/** What the renderer relies on, whatever the mesh. */
async function levelsOf(source: Geometry): Promise<Level[]> {
  const levels = await builder.build(source);
  const names = ({ values }: Geometry) =>
    Object.keys(values)
      .filter((name) => name !== 'indices' && values[name])
      .sort();
  expect(levels.length).toBeLessThanOrEqual(MAX_LEVELS);
  let last = { geometry: source, error: 0 };
  for (const level of levels) {
    const { values, bounds, vertexCount, triangleCount } = level.geometry;
    expect(triangleCount).toBeLessThanOrEqual(last.geometry.triangleCount * 0.6);
    expect(level.error).toBeGreaterThan(last.error * 1.499);
    expect(names(level.geometry)).toEqual(names(source));
    expect(values.origin).toEqual(source.values.origin);
    expect(new Set(values.indices).size).toBe(vertexCount);
    expect(
      bounds.min.every((low, axis) => low >= source.bounds.min[axis] && bounds.max[axis] <= source.bounds.max[axis]),
    ).toBe(true);
    last = level;
  }
  return levels;
}

describe('automatic levels', () => {
  const ball = () => new SphereGeometry(1, 48, 24);
  const faceted = () => {
    const soup = ball().toNonIndexed();
    soup.computeVertexNormals();
    return soup;
  };
  const inSlab = () => {
    const { positions, normals, indices } = adopt(ball()).values;
    const slab = new Float32Array([9, 9, ...positions, ...normals, 9]);
    return new Geometry({
      topology: 'triangles',
      origin: [5e6, 0, 0],
      positions: slab.subarray(2, 2 + positions.length),
      normals: slab.subarray(2 + positions.length, -1),
      indices: new Uint16Array([7, ...indices, 3, 3, 3, 60, 61, 60]).subarray(1),
    });
  };

  it.each([
    ['smooth, with a seam', () => adopt(ball())],
    ['with no normals', () => adopt(ball(), [])],
    ['as soup', () => adopt(ball().toNonIndexed())],
    ['faceted', () => adopt(faceted(), ['normal'])],
    ['in views of one buffer, with degenerate triangles', inSlab],
  ])('gives errors near the deepest sagitta of a sphere: %s', async (_, make) => {
    const levels = await levelsOf(make());
    expect(levels.length).toBeGreaterThanOrEqual(3);
    for (const level of levels) {
      const sagitta = 1 - distance(new Vector3(), trianglesOf(level.geometry));
      const ownSagitta = 1 - Math.cos(Math.PI / 48) ** 2;
      expect(level.error).toBeGreaterThan((sagitta - ownSagitta) * 0.95);
      expect(level.error).toBeLessThan(sagitta * 2.5);
    }
  });

  it('bounds the distances between the surfaces, found by brute force at other points', async () => {
    const source = adopt(new TorusKnotGeometry(1, 0.3, 72, 12), ['normal']);
    const levels = await levelsOf(source);
    expect(levels.length).toBeGreaterThanOrEqual(2);
    const inside = ({ a, b, c }: Triangle) => a.clone().lerp(b, 0.3).lerp(c, 0.2);
    const farthest = (from: Triangle[], to: Triangle[]) => Math.max(...from.map((one) => distance(inside(one), to)));
    for (const level of levels) {
      const [fine, coarse] = [trianglesOf(source), trianglesOf(level.geometry)];
      expect(Math.max(farthest(fine, coarse), farthest(coarse, fine))).toBeLessThan(level.error * 1.05);
    }
  });

  it('gives a faceted mesh the normals of its new faces', async () => {
    const [{ geometry: level }] = await levelsOf(adopt(faceted(), ['normal']));
    const corners = cornersOf(level);
    for (const [at, triangle] of trianglesOf(level).entries()) {
      const normal = new Vector3().fromArray(level.values.normals, corners[at][1] * 3);
      expect(normal.dot(triangle.getNormal(new Vector3()))).toBeCloseTo(1, 4);
    }
  });

  describe('on a flat sheet', () => {
    const sheet = adopt(new PlaneGeometry(2, 2, 24, 24));
    const points = Array.from({ length: sheet.vertexCount }, (_, at) =>
      new Vector3().fromArray(sheet.values.positions, at * 3),
    );
    const { positions, indices } = sheet.values;
    /** The first number of an attribute, where the level lies over a point. */
    const shownAt = (level: Geometry, name: string, size: number) => {
      const [triangles, corners] = [trianglesOf(level), cornersOf(level)];
      return (point: Vector3) => {
        const at = triangles.findIndex((one) => distance(point, [one]) < 1e-6);
        const weights = [...triangles[at].getBarycoord(point, new Vector3())];
        return corners[at].reduce((sum, vertex, i) => sum + level.values[name][vertex * size] * weights[i], 0);
      };
    };

    it('loses nothing where there is nothing to lose', async () => {
      const last = (await levelsOf(sheet)).at(-1);
      expect(last.geometry.triangleCount).toBeLessThan(8);
      expect(last.error).toBeLessThan(1e-5);
      expect(areaOf(last.geometry)).toBeCloseTo(4, 5);
    });

    it('counts how far a texture slides', async () => {
      // u is x plus a ripple, so that a difference in u is about that distance along x.
      const warp = ({ x, y }: Vector3) => x + 0.03 * Math.sin(5 * x) * Math.sin(5 * y);
      const levels = await levelsOf(
        geometry({ positions, indices, uvs: points.flatMap((point) => [warp(point), point.y]) }),
      );
      expect(levels.length).toBeGreaterThanOrEqual(2);
      for (const level of levels) {
        const shown = shownAt(level.geometry, 'uvs', 2);
        const slide = Math.max(...points.map((point) => Math.abs(shown(point) - warp(point))));
        expect(level.error).toBeGreaterThan(slide * 0.8);
        expect(level.error).toBeLessThan(slide * 2.5);
      }
    });

    it.each(['colors', 'normals'])('keeps a spot that is painted in %s until the error is its size', async (name) => {
      const radius = 0.3;
      const paint = (point: Vector3) => (point.length() < radius ? [1, 0, 0] : [0, 0, 1]);
      const levels = await levelsOf(geometry({ positions, indices, [name]: points.flatMap(paint) }));
      expect(levels.length).toBeGreaterThanOrEqual(1);
      for (const level of levels) {
        const shown = shownAt(level.geometry, name, name === 'colors' ? 4 : 3);
        const wrong = points.filter((point) => Math.abs(shown(point) - paint(point)[0]) > 0.9);
        for (const point of wrong) expect(Math.abs(point.length() - radius)).toBeLessThan(level.error * 1.5);
      }
    });

    it('keeps the border of a fine level where a neighbour expects it', async () => {
      const hills = points.flatMap(({ x, y }) => [x, y, 0.1 * Math.sin(3 * x) * Math.cos(2 * y)]);
      const [first] = await levelsOf(geometry({ positions: hills, indices }));
      const corners = trianglesOf(first.geometry).flatMap(({ a, b, c }) => [a, b, c]);
      expect(new Set(corners.filter(({ x }) => x === 1).map(({ y }) => y)).size).toBe(25);
    });
  });

  it('keeps the area of a mass of small pieces, and of wires', async () => {
    const many = (make: () => BufferGeometry) =>
      Array.from({ length: 100 }, (_, at) => make().translate((at % 10) / 10, 0, Math.floor(at / 10) / 10));
    const beads = adopt(mergeGeometries(many(() => new SphereGeometry(0.01, 12, 8))), ['normal']);
    const wires = adopt(mergeGeometries(many(() => new CylinderGeometry(0.002, 0.002, 1, 12, 3))), ['normal']);
    const leaves = adopt(
      mergeGeometries([new SphereGeometry(0.2, 48, 24), ...many(() => new PlaneGeometry(0.05, 0.05))]),
      [],
    );
    for (const source of [beads, wires, leaves]) {
      const levels = await levelsOf(source);
      expect(levels.length).toBeGreaterThanOrEqual(1);
      for (const level of levels) expect(areaOf(level.geometry) / areaOf(source)).toBeGreaterThan(0.88);
    }
  });

  it('gives none for few triangles, lines, or triangles with no area', async () => {
    const positions = Array.from({ length: 1800 }, (_, at) => (at % 3 ? 0 : at));
    const sources = [
      adopt(new SphereGeometry(1, 6, 4)),
      geometry({ positions, topology: 'lines' }),
      geometry({ positions }),
    ];
    expect(await Promise.all(sources.map((source) => builder.build(source)))).toEqual([[], [], []]);
  });

  it('answers each of many requests with its own levels, and leaves the sources whole', async () => {
    const sources = Array.from({ length: 150 }, (_, at) => adopt(new SphereGeometry(at + 1, 16, 14)));
    const before = sources[7].values.positions.slice();
    const built = await Promise.all(sources.map((source) => builder.build(source)));
    const radii = built.map(([first]) => Math.round(new Vector3().fromArray(first.geometry.values.positions).length()));
    expect(radii).toEqual(sources.map((_, at) => at + 1));
    expect(sources[7].values.positions).toEqual(before);
  });

  it('settles what is waiting when disposed', async () => {
    const own = new LevelBuilder();
    const waiting = own.build(adopt(ball()));
    own.dispose();
    expect([await waiting, await own.build(adopt(ball()))]).toEqual([[], []]);
  });

  it('holds Node while it works, and not after', () => {
    const program = `
      import { LevelBuilder } from './dist/visibility/levels/builder.js';
      import { sphere } from './dist/geometry/primitives.js';
      new LevelBuilder().build(sphere()).then((levels) => console.log(levels.length > 0, process.getActiveResourcesInfo().filter((name) => /Timeout|Port|Worker/.test(name))));`;
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
      cwd: PROJECT,
      timeout: 60_000,
    });
    expect(`${output}`.trim()).toBe('true []');
  });
});
