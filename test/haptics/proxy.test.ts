import fc from 'fast-check';
import { Matrix4, Ray, Triangle, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Sweep } from '../../src/haptics/loop/casts.ts';
import { ProxyBall } from '../../src/haptics/loop/proxy.ts';
import { Solid } from '../../src/haptics/loop/solid.ts';
import { Tree } from '../../src/haptics/loop/tree.ts';
import { refine } from '../../src/haptics/refine.ts';
import { box, Feel, geometry, Mesh, plane, sphere, torus } from '../../src/index.ts';
import { bench, SLICK } from './kit.ts';

function solidOf({ values }, matrix = new Matrix4(), feel = {}) {
  const job = Tree.build(values);
  let step = job.next();
  while (!step.done) step = job.next();
  return Object.assign(new Solid(1, step.value, matrix, Feel(feel).values), { hollow: true });
}

/** Two sheets that meet along Z, and open upwards by `angle`. */
function crease(angle, gap = 0) {
  const [x, y] = [Math.sin(angle / 2), Math.cos(angle / 2)];
  const side = (s) => [s * gap, 0, -1, s * gap, 0, 1, s * x, y, 1, s * gap, 0, -1, s * x, y, 1, s * x, y, -1];
  return geometry({ positions: [...side(1), ...side(-1)] });
}

/** Has the tip jump about, from a nudge to a lunge, and calls `check` after each step. */
function thrash(solids, start, seed, check, steps = 300) {
  const [random, proxy, goal] = [new Random(seed), new ProxyBall(), new Vector3(...start)];
  proxy.put(goal);
  for (let step = 0; step < steps; step++) {
    const size = 10 ** random.range(-5, -0.7);
    goal.add(new Vector3(random.range(-1, 1), random.range(-1.3, 1), random.range(-1, 1)).multiplyScalar(size));
    proxy.follow(goal.clampScalar(-0.2, 0.2), solids, 0, 0);
    check(proxy.position);
  }
  return { proxy, goal };
}

const runs = { seed: 9, numRuns: 40 };
const friction = fc.constantFrom(0, 0.5);

describe('the proxy', () => {
  it('never falls through a thin sheet, from either side', () => {
    fc.assert(
      fc.property(
        fc.nat(),
        fc.integer({ min: 1, max: 150 }),
        fc.boolean(),
        friction,
        (seed, segments, flip, friction) => {
          const turn = new Matrix4().makeRotationX(flip ? Math.PI : 0).multiply(new Matrix4().makeRotationY(seed));
          let least = Infinity;
          thrash([solidOf(plane(1, 1, { segments }), turn, { friction })], [0, 0.001, 0], seed, ({ y }) => {
            least = Math.min(least, y);
          });
          expect(least).toBeGreaterThan(3e-5);
          expect(least).toBeLessThan(6e-5);
        },
      ),
      runs,
    );
  });

  it('never falls through a crease, however sharp, or through a hairline crack along it', () => {
    const angles = fc.constantFrom(0.01, 0.05, 0.3, 1, Math.PI / 2, 2.5, 3.1);
    fc.assert(
      fc.property(fc.nat(), angles, fc.constantFrom(0, 2e-5), friction, (seed, angle, gap, friction) => {
        const solids = [solidOf(crease(angle, gap), undefined, { friction })];
        let outside = -Infinity;
        const { proxy, goal } = thrash(solids, [0, 0.1, 0], seed, ({ x, y }) => {
          outside = Math.max(outside, -y, (Math.abs(x) - gap) * Math.cos(angle / 2) - y * Math.sin(angle / 2));
        });
        expect(outside).toBeLessThan(0);
        // Nor is it stuck there.
        for (let i = 0; i < 3; i++) proxy.follow(goal.set(0, 0.19, 0), solids, 0, 0);
        expect(proxy.position.distanceTo(goal)).toBeLessThan(1e-9);
      }),
      { ...runs, numRuns: 100 },
    );
  });

  it('stays within a closed shell that is made of separate meshes', () => {
    const walls = [0, 1, 2, 3].map((i) => new Matrix4().makeRotationX((i * Math.PI) / 2));
    walls.push(new Matrix4().makeRotationZ(Math.PI / 2), new Matrix4().makeRotationZ(-Math.PI / 2));
    const out = new Matrix4().makeTranslation(0, 0.01, 0);
    const solids = walls.map((turn) => solidOf(plane(0.02, 0.02, { segments: 7 }), turn.multiply(out), SLICK));
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        let most = 0;
        const { proxy, goal } = thrash(solids, [0, 0, 0], seed, (p) => {
          most = Math.max(most, ...p.toArray().map(Math.abs));
        });
        expect(most).toBeLessThan(0.01);
        // In a convex room, the nearest point is the only place to rest.
        proxy.follow(goal, solids, 0, 0);
        expect(proxy.position.distanceTo(goal.clampScalar(-0.00995, 0.00995))).toBeLessThan(2e-5);
      }),
      runs,
    );
  });

  it('slides over the edges of a flat mesh as if there were none', () => {
    const [solids, proxy, goal] = [
      [solidOf(plane(0.1, 0.1, { segments: 300 }), undefined, SLICK)],
      new ProxyBall(),
      new Vector3(),
    ];
    proxy.put(goal.set(-0.04, 0.001, -0.03));
    for (let step = 0; step < 100; step++) {
      proxy.follow(goal.set(-0.04 + step * 7e-4, -0.005, -0.03 + step * 5e-4), solids, 0, 0);
      expect(proxy.position.distanceTo(goal.setY(5e-5))).toBeLessThan(1e-6);
    }
  });

  it('is lifted by a sheet that moves up through the tip, and by one that bulges', async () => {
    const raisers = [
      (sheet, y) => sheet.setPosition(0, y, 0),
      (sheet, y) => {
        const shape = sheet.get(Mesh).geometry;
        shape.set({
          positions: shape.values.positions.map((v, i, p) => (i % 3 === 1 ? y * (1 - 4 * p[i - 1] ** 2) : v)),
        });
      },
    ];
    for (const raise of raisers) {
      const kit = await bench();
      const sheet = kit.add(plane(0.2, 0.2, { segments: 8 }));
      kit.hand.setPosition(0, 0.013, 0.003);
      kit.warm();
      kit.frames(4, (share) => void raise(sheet, 0.02 * share));
      expect(kit.frames(3)).toMatchObject({
        touching: sheet,
        force: [expect.anything(), expect.closeTo(3.5, 1), expect.anything()],
      });
      kit.frames(4, (share) => void raise(sheet, 0.02 - 0.02 * share));
      expect(kit.frames(3).touching).toBe(null);
    }
  });

  it('is dragged along by a rough surface that moves under it', async () => {
    const kit = await bench();
    const belt = kit.add(plane(1), { friction: 0.5 });
    kit.warm();
    kit.to([0, -0.004, 0]);
    expect(kit.frames(20, (share) => void belt.setPosition(0.02 * share, 0, 0)).force[0]).toBeCloseTo(0.5 * 2, 3);
  });

  it('feels the nearest of more meshes than the loop holds', async () => {
    const kit = await bench();
    const stud = box(0.004);
    const studs = Array.from({ length: 900 }, (_, i) =>
      kit.add(stud, SLICK, { position: [(i % 30) * 0.005, 0, Math.floor(i / 30) * 0.005] }),
    );
    kit.warm();
    kit.to([0.145, 0.01, 0.145]);
    expect(kit.to([0.145, 0.001, 0.145]).touching).toBe(studs[899]);
  });
});

it("a sweep stops where three.js's rays do, among all the triangles", () => {
  const matrix = new Matrix4().makeRotationX(1).scale(new Vector3(1, 2, -0.5));
  const [shape, random] = [torus(0.05, 0.02, { segments: 40 }), new Random(3)];
  const solid = solidOf(shape, matrix);
  const point = () => new Vector3(random.range(-0.1, 0.1), random.range(-0.1, 0.1), random.range(-0.1, 0.1));
  const { positions, indices } = shape.values;
  const corner = (at) => new Vector3().fromArray(positions, indices[at] * 3).applyMatrix4(matrix);
  const triangles = Array.from({ length: indices.length / 3 }, (_, i) => [0, 1, 2].map((k) => corner(3 * i + k)));
  let hits = 0;
  for (let i = 0; i < 200; i++) {
    const [from, to] = [point(), point()];
    const ray = new Ray(from, to.clone().sub(from).normalize());
    const distances = triangles.map((t) => ray.intersectTriangle(...t, false, new Vector3())?.distanceTo(from) ?? 9);
    const sweep = new Sweep().begin(from, to, 1e-9).against(solid);
    expect(sweep.limit).toBeCloseTo(Math.min(Math.min(...distances) / from.distanceTo(to), 1), 5);
    hits += Number(sweep.solid !== null);
  }
  expect(hits).toBeGreaterThan(50);
});

it('refining keeps the area and leaves no crack, with short edges near the point', () => {
  for (const shape of [box(1), sphere(0.5, { segments: 8 })]) {
    const centre = new Vector3(0.1, 0.48, 0.05);
    const measure = ({ positions, indices }) => {
      const [edges, result] = [new Map(), { area: 0, longest: 0 }];
      for (let at = 0; at < indices.length; at += 3) {
        const points = [0, 1, 2].map((k) => new Vector3().fromArray(positions, indices[at + k] * 3));
        result.area += new Triangle(...points).getArea();
        for (const [k, a] of points.entries()) {
          const b = points[(k + 1) % 3];
          const key = [a, b]
            .map((p) => p.toArray().map((v) => Math.round(v * 1e5) + 0))
            .sort()
            .join();
          edges.set(key, (edges.get(key) ?? 0) + 1);
          if (a.distanceTo(centre) < 0.1) result.longest = Math.max(result.longest, a.distanceTo(b));
        }
      }
      return { ...result, open: [...edges.values()].filter((count) => count !== 2).length };
    };
    const fine = measure(refine(shape.values, centre, 0.1, 0.02).values);
    expect(fine).toMatchObject({ area: expect.closeTo(measure(shape.values).area, 5), open: 0 });
    expect(fine.longest).toBeGreaterThan(0);
    expect(fine.longest).toBeLessThanOrEqual(0.02);
  }
});
