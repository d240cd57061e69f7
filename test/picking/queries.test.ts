import { Box3, Frustum, Matrix4, Ray, Sphere, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  box,
  Camera,
  createEngine,
  geometry,
  InSector,
  Mesh,
  overlaps,
  plane,
  queryBox,
  queryFrustum,
  queryOverlaps,
  querySphere,
  Sector,
  sphere,
  torus,
  World,
} from '../../src/index.ts';
import { boxOf, FAR, ids, randomWorld, shownIn, trianglesOf } from './kit.ts';

const cube = Mesh({ geometry: box(1) });
const PLACES = [
  [1, [0, 0, 0]],
  [2, FAR],
];

describe('queries', () => {
  test.each(PLACES)('equal brute force under edits (seed %i, around %j)', (seed, middle) => {
    const { world, random, near, numbers, turn, edit, sectors } = randomWorld(seed, middle);
    const totals = { loose: 0, exact: 0 };
    for (let round = 0; round < 60; round++) {
      edit();
      const [centre, half, sector] = [near(8), numbers(3, 5).map(Math.abs), random.pick(sectors)];
      const shown = shownIn(world, sector);
      const check = (query, reaches, touches) => {
        const loose = shown.filter((node) => reaches(boxOf(node, centre)));
        const exact = loose.filter((node) => trianglesOf(node, centre).some(touches));
        expect(ids(query({ sector }))).toEqual(ids(loose));
        expect(ids(query({ sector, exact: true }))).toEqual(ids(exact));
        totals.loose += loose.length;
        totals.exact += exact.length;
      };

      const region = new Box3(new Vector3(...half).negate(), new Vector3(...half));
      const bounds = { min: centre.map((at, i) => at - half[i]), max: centre.map((at, i) => at + half[i]) };
      check(
        (options) => queryBox(world, bounds, options),
        (other) => region.intersectsBox(other),
        (triangle) => region.intersectsTriangle(triangle),
      );

      const ball = new Sphere(new Vector3(), half[0]);
      check(
        (options) => querySphere(world, centre, half[0], options),
        (other) => ball.intersectsBox(other),
        (triangle) => ball.containsPoint(triangle.closestPointToPoint(ball.center, new Vector3())),
      );

      // An orthographic frustum is a box in the view's space, where three.js has an exact test.
      const node = new World().spawn({ rotation: turn() });
      const turned = new Matrix4().fromArray(node.worldMatrix);
      const toView = turned.clone().invert();
      const sides = { left: -1, right: half[0], bottom: -half[1], top: 2, near: 1, far: 9 };
      const view = { ...sides, pose: turned.clone().setPosition(...centre), orthographic: true };
      const frustumOf = (lens) => new Frustum().setFromProjectionMatrix(lens.multiply(toView));
      const [straight, widening] = ['makeOrthographic', 'makePerspective'].map((make) =>
        frustumOf(new Matrix4()[make](-1, half[0], 2, -half[1], 1, 9)),
      );
      const inView = new Box3(new Vector3(-1, -half[1], -9), new Vector3(half[0], 2, -1));
      check(
        (options) => queryFrustum(world, view, options),
        (other) => straight.intersectsBox(other),
        (triangle) =>
          [triangle.a, triangle.b, triangle.c].every((p) => p.applyMatrix4(toView)) &&
          inView.intersectsTriangle(triangle),
      );
      expect(ids(queryFrustum(world, { ...view, orthographic: false, sector }))).toEqual(
        ids(shown.filter((other) => widening.intersectsBox(boxOf(other, centre)))),
      );
    }
    expect(totals.exact).toBeGreaterThan(100);
    expect(totals.loose).toBeGreaterThan(totals.exact + 50);
  });

  test('take lines, points, endless regions, subtrees and filters', () => {
    const world = new World();
    const positions = [0, 0, 0, 4, 4, 0];
    const line = world.spawn({}, Mesh({ geometry: geometry({ positions, topology: 'lines' }) }));
    const dots = world.spawn({}, Mesh({ geometry: geometry({ positions, topology: 'points' }) }));
    const exact = { exact: true };
    expect(ids(querySphere(world, [2, 1, 0], 0.71, exact))).toEqual(ids([line]));
    expect(querySphere(world, [2, 1, 0], 0.7, exact)).toEqual([]);
    expect(ids(querySphere(world, [0, 0, 0], Infinity))).toEqual(ids([line, dots]));
    const slab = { min: [1, -Infinity, -Infinity], max: [2, Infinity, Infinity] };
    expect(ids(queryBox(world, slab, exact))).toEqual(ids([line]));
    expect(ids(queryBox(dots, slab))).toEqual(ids([dots]));
    expect(ids(queryBox(world, slab, { filter: (node) => node === line }))).toEqual(ids([line]));
    expect(queryBox(world, { min: slab.min.with(0, -Infinity), max: slab.max.with(0, Infinity) })).toHaveLength(2);
  });

  test('leave out a broken node and its children until it is mended, and take a collapsed one for a point', async () => {
    const engine = await createEngine();
    const { world } = engine;
    const sound = world.spawn({}, cube);
    const collapsed = world.spawn({ position: [1, 0, 0], scale: 0 }, cube);
    const lost = world.spawn({}, cube).setPosition(Number.NaN, 0, 0);
    const child = world.spawn({ parent: lost }, cube);
    world.spawn({}, cube).setPosition(0, Infinity, 0);
    world.spawn({}, cube).setRotation(Number.NaN, 0, 0, 1);
    world.spawn({ position: [0, 0, 9] }, Camera());
    const expectFound = (...nodes) => {
      for (const exact of [false, true]) {
        expect(ids(queryBox(world, { min: [-2, -2, -2], max: [2, 2, 2] }, { exact }))).toEqual(ids(nodes));
        expect(ids(querySphere(world, [0, 0, 0], Infinity, { exact }))).toEqual(ids(nodes));
        expect(ids(queryFrustum(world, engine.observer.views(1)[0], { exact }))).toEqual(ids(nodes));
      }
    };
    expectFound(sound, collapsed);
    expect(ids(querySphere(world, [1.25, 0, 0], 0.24))).toEqual([]);
    lost.setPosition(0, 1, 0);
    expectFound(sound, collapsed, lost, child);
  });

  test('name a bad argument', () => {
    const world = new World();
    expect(() => queryBox(world, { min: [1, 0, 0], max: [0, 1, 1] })).toThrow(/nowhere above/);
    expect(() => queryBox(world, { min: [Number.NaN, 0, 0], max: [0, 1, 1] })).toThrow(/nowhere above/);
    expect(() => queryBox(world, null)).toThrow(/box.min/);
    expect(() => querySphere(world, [0, 0, 0], -1)).toThrow(/radius/);
    expect(() => queryFrustum(world, world.spawn())).toThrow(/observer.views/);
    expect(() => overlaps(world.spawn(), new World().spawn())).toThrow(/a node of this world/);
  });
});

describe('overlaps', () => {
  /** Whether an edge of one passes through a triangle of the other. */
  function pierces(triangles, others) {
    return triangles.some(({ a, b, c }) =>
      [
        [a, b],
        [b, c],
        [c, a],
      ].some(([from, to]) => {
        const ray = new Ray(from, to.clone().sub(from).normalize());
        const point = new Vector3();
        return others.some(
          (t) => ray.intersectTriangle(t.a, t.b, t.c, false, point)?.distanceTo(from) <= to.distanceTo(from),
        );
      }),
    );
  }

  function holds(triangles, point) {
    const ray = new Ray(point, new Vector3(0.3, 0.5, 0.7).normalize());
    return triangles.filter(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, new Vector3())).length % 2 === 1;
  }

  test.each(PLACES)('equals brute force for sheared and mirrored solids (seed %i, around %j)', (seed, centre) => {
    const { random, near, numbers } = randomWorld(seed, centre);
    const shapes = [box(1, 2, 3), sphere(1, { segments: 10 }), torus(1, 0.3, { segments: 8 })];
    const counts = { apart: 0, crossing: 0, inside: 0 };
    for (let round = 0; round < 100; round++) {
      const world = new World();
      const [a, b] = [random.pick([0.1, 1]), 2].map((size) =>
        world.spawn(
          { matrix: [0, 1, 2].flatMap(() => [...numbers(3, size), 0]).concat(near(0.8), 1) },
          Mesh({ geometry: random.pick(shapes) }),
        ),
      );
      const [first, second] = [trianglesOf(a, centre), trianglesOf(b, centre)];
      const crossing = pierces(first, second) || pierces(second, first);
      const kind = crossing ? 'crossing' : holds(first, second[0].a) || holds(second, first[0].a) ? 'inside' : 'apart';
      counts[kind]++;
      expect([overlaps(a, b), overlaps(b, a), queryOverlaps(a).length === 1]).toEqual(Array(3).fill(kind !== 'apart'));
    }
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(3);
  });

  test.each(PLACES)('counts faces, edges and corners that just touch (%i, around %j)', (_seed, position) => {
    const world = new World();
    const parent = world.spawn({ position }).rotateY(0.7).rotateX(0.3);
    const at = (...place) => world.spawn({ parent, position: place }, Mesh({ geometry: box(0.7) }));
    const first = at(0, 0, 0);
    for (const [y, z] of [
      [0.2, 0.1],
      [0.7, 0],
      [0.7, 0.7],
    ]) {
      expect([overlaps(first, at(0.7, y, z)), overlaps(first, at(0.700002, y, z))]).toEqual([true, false]);
    }
  });

  test('tells sheets in one plane apart', () => {
    const world = new World();
    const sheet = (x) => world.spawn({ position: [x, 0, x] }, Mesh({ geometry: plane(1, 1) })).rotateY(Math.PI / 4);
    expect([overlaps(sheet(0), sheet(0.7)), overlaps(sheet(0), sheet(0.72))]).toEqual([true, false]);
  });

  test('needs a closed mesh to be inside, and finds any one piece there', () => {
    const world = new World();
    const { positions, indices } = box(4).values;
    const closed = world.spawn({}, Mesh({ geometry: box(4) }));
    const open = world.spawn({}, Mesh({ geometry: geometry({ positions, indices: indices.slice(6) }) }));
    const pieces = world.spawn(
      {},
      Mesh({ geometry: geometry({ positions: [9, 0, 0, 9, 1, 0, 9, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1] }) }),
    );
    expect([overlaps(pieces, closed), overlaps(pieces, open)]).toEqual([true, false]);
  });

  test('takes subtrees and hidden triggers, but no hidden part, broken node or other sector', () => {
    const world = new World();
    const trigger = world.spawn({ visible: false }, cube);
    const car = world.spawn({ position: [5, 0, 0] });
    const wheel = world.spawn({ parent: car, position: [-4.5, 0, 0] }, cube);
    expect([overlaps(car, trigger), ids(queryOverlaps(trigger)), queryOverlaps(car)]).toEqual([true, [wheel.id], []]);
    wheel.visible = false;
    expect(overlaps(car, trigger)).toBe(false);
    expect(overlaps(wheel.set(InSector, { sector: world.spawn({}, Sector()) }), trigger)).toBe(false);
    expect(overlaps(world.spawn({}, cube).setPosition(Number.NaN, 0, 0), trigger)).toBe(false);
    expect(overlaps(world.spawn({ scale: [1, 0, 1] }, cube), trigger)).toBe(true);
  });
});
