import { Matrix4, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  box,
  Camera,
  createEngine,
  geometry,
  InSector,
  Lod,
  Mesh,
  material,
  Portal,
  pick,
  plane,
  rayAt,
  raycast,
  raycastAll,
  Sector,
  sphere,
  World,
} from '../../src/index.ts';
import { expectNear } from '../core/checks.ts';
import { bruteHits, FAR, ids, randomWorld, shownIn } from './kit.ts';

const cube = Mesh({ geometry: box(1) });
const AHEAD = [0, 0, -1];

describe('raycast', () => {
  test.each([
    [1, [0, 0, 0]],
    [2, [0, 0, 0]],
    [3, FAR],
  ])('equals brute force under edits (seed %i, around %j)', (seed, centre) => {
    const { world, random, near, edit, sectors } = randomWorld(seed, centre);
    let found = 0;
    for (let round = 0; round < 300; round++) {
      if (round % 4 === 0) edit();
      const [origin, target, sector] = [near(12), near(5), random.pick(sectors)];
      const direction = target.map((value, axis) => value - origin[axis]);
      const options = random.pick([{}, { backFaces: false }, { minDistance: 4, maxDistance: 15 }]);
      const expected = bruteHits(shownIn(world, sector), origin, direction, options);
      const all = raycastAll(world, origin, direction, { ...options, sector });
      const summary = (hit) => hit && [hit.node.id, hit.triangle, hit.front];
      expect(all.map(summary)).toEqual(expected.map(summary));
      expect(summary(raycast(world, origin, direction, { ...options, sector }))).toEqual(summary(expected[0] ?? null));
      for (const [i, { distance, normal }] of expected.entries()) {
        const point = new Vector3(...direction).setLength(distance).add(new Vector3(...origin));
        expectNear([all[i].distance, ...all[i].normal, ...all[i].point], [distance, ...normal, ...point], 1e-7);
      }
      found += all.length;
    }
    expect(found).toBeGreaterThan(100);
  });

  test('slips through no edge or corner of a big mesh, and leaves its arrays alone', () => {
    const ball = sphere(1, { segments: 300 });
    const indices = ball.values.indices.slice();
    const node = new World().spawn({}, Mesh({ geometry: ball }));
    expect(ball.triangleCount).toBeGreaterThan(80_000);
    for (let vertex = 0; vertex < ball.vertexCount; vertex += 97) {
      const towards = [...ball.values.positions.subarray(3 * vertex, 3 * vertex + 3)];
      expect(raycast(node, [0, 0, 0], towards).distance).toBeCloseTo(1, 6);
    }
    expect(ball.values.indices.every((index, i) => index === indices[i])).toBe(true);
  });

  test('keeps to a subtree and a filter, and to the finest level', () => {
    const world = new World();
    const group = world.spawn({}, Lod({ distances: [10] }));
    const front = world.spawn({ position: [0, 0, -2] }, cube);
    const fine = world.spawn({ parent: group, position: [0, 0, -6] }, cube);
    world.spawn({ parent: group, position: [0, 0, -4] }, cube);
    expect(ids(raycastAll(world, [0, 0, 0], AHEAD).map(({ node }) => node))).toEqual(ids([front, fine]));
    expect(raycast(group, [0, 0, 0], AHEAD).node).toBe(fine);
    expect(raycast(world, [0, 0, 0], AHEAD, { filter: (node) => node !== front }).distance).toBe(5.5);
  });

  test('hits a flattened node, and passes collapsed and broken ones, lines and points', () => {
    const world = new World();
    world.spawn({ position: [0, 0, -1], scale: 0 }, cube);
    world.spawn({ position: [0, 0, -2], scale: [0, 1, 1] }, cube);
    world.spawn({ position: [0, 0, -3], scale: Number.NaN }, cube);
    world.spawn({}, Mesh({ geometry: geometry({ positions: [-1, 0, -4, 1, 0, -4], topology: 'lines' }) }));
    world.spawn({ position: [0, 0, -5], scale: [1, 1, 0] }, cube);
    expect(raycast(world, [0, 0, 0], AHEAD, { backFaces: false })).toMatchObject({ distance: 5, normal: [0, 0, 1] });
  });

  test('finds vertices that were given 5,000 km out', () => {
    const shape = geometry({ positions: [5e6, 0, -0.001, 5e6 + 0.01, 0, -0.001, 5e6, 0.01, -0.001] });
    const node = new World().spawn({}, Mesh({ geometry: shape }));
    expect(raycast(node, [5e6 + 0.004, 0.005, 0], AHEAD).distance).toBeCloseTo(0.001, 9);
    expect(raycast(node, [5e6 + 0.006, 0.005, 0], AHEAD)).toBe(null);
  });

  test('goes off a mirror that is flush with its wall', () => {
    const world = new World();
    const wall = world.spawn({ position: [0, 0, -2.5] }, cube);
    const mirror = world.spawn({ position: [0, 0, -2] }, Portal({ mirror: true }));
    const behind = world.spawn({ position: [0, 0, 3.5] }, cube);
    const hit = raycast(world, [0, 0, 0], AHEAD);
    expect(ids([hit.node, ...hit.portals])).toEqual(ids([behind, mirror]));
    expectNear([hit.distance, ...hit.point, ...hit.normal], [7, 0, 0, 3, 0, 0, -1], 1e-3);
    expect(raycast(world, [0, 0, 0], AHEAD, { portals: false }).node).toBe(wall);
    expect(raycast(world, [0, 0, 0], AHEAD, { maxDistance: 6.9 })).toBe(null);
  });

  test('goes through a portal into a larger room, and ends between facing mirrors', () => {
    const world = new World();
    const room = world.spawn({}, Sector());
    const exit = world.spawn({ parent: room, position: [100, 0, 0], scale: 2 });
    const statue = world.spawn({ parent: room, position: [100, 0, 6.5] }, cube);
    world.spawn({ position: [0, 0, -2] }, Portal({ exit }));
    const { node, distance, point, warp } = raycast(world, [0, 0, 0], AHEAD);
    expect(node).toBe(statue);
    expectNear([distance, ...point], [5, 100, 0, 6], 1e-3);
    expectNear(new Vector3(0, 0, -5).applyMatrix4(new Matrix4().fromArray(warp)).toArray(), [100, 0, 6], 1e-3);
    world.spawn({ position: [9, 0, -2] }, Portal({ mirror: true }));
    world.spawn({ position: [9, 0, 2] }, Portal({ mirror: true })).rotateY(Math.PI);
    expect(raycast(world, [9, 0, 0], AHEAD)).toBe(null);
  });

  test('names a bad argument', () => {
    const world = new World();
    const cast = (options) => () => raycast(world, [0, 0, 0], AHEAD, options);
    expect(() => raycast(world, [0, Number.NaN, 0], AHEAD)).toThrow(/origin: .* Give finite numbers/);
    expect(() => raycast(world, [0, 0, 0], [0, 0, 0])).toThrow(/direction: .* some length/);
    expect(() => raycast({ world }, [0, 0, 0], AHEAD)).toThrow(/a world or a node/);
    expect(cast({ maxDistance: -1 })).toThrow(/maxDistance/);
    expect(cast({ far: 1 })).toThrow(/no "far"/);
    expect(cast({ sector: world.spawn() })).toThrow(/a node with a Sector/);
    expect(cast({ sector: new World().spawn({}, Sector()) })).toThrow(/a node of this world/);
  });
});

describe('pick', () => {
  const size = [400, 200];

  test('finds the point that three.js projects to the pixel, in each kind of view', async () => {
    const engine = await createEngine();
    const { world, observer } = engine;
    world.spawn({}, Mesh({ geometry: plane(100, 100) }));
    const eye = world.spawn({ position: [1, 5, 6] }, Camera({ fov: 50 })).lookAt([0, 0, 0]);
    const above = world
      .spawn({ position: [2, 9, 1] }, Camera({ projection: 'orthographic', height: 8 }))
      .lookAt([0, 0, 0]);
    const frustum = { left: -0.1, right: 0.9, bottom: -0.6, top: 0.2 };
    const offAxis = new PerspectiveCamera();
    offAxis.projectionMatrix.makePerspective(-0.1, 0.9, 0.2, -0.6, 1, 100);
    const views = [
      [{ camera: eye, viewport: [0, 0, 1, 1] }, new PerspectiveCamera(50, 2)],
      [{ camera: above, viewport: [0.75, 0, 0.25, 0.5] }, new OrthographicCamera(-4, 4, 4, -4)],
      [{ camera: eye, viewport: [0, 0.5, 0.25, 0.5], frustum }, offAxis],
    ];
    observer.setViews(views.map(([view]) => view));
    for (const [{ camera, viewport }, lens] of views) {
      lens.matrixWorldInverse.fromArray(camera.worldMatrix).invert();
      const { x, y } = new Vector3(1.5, 0, 0.7).project(lens);
      const pixel = [viewport[0] + (viewport[2] * (x + 1)) / 2, viewport[1] + (viewport[3] * (1 - y)) / 2];
      const { point, normal } = pick(engine, pixel[0] * size[0], pixel[1] * size[1], { size });
      expectNear([...point, ...normal], [1.5, 0, 0.7, 0, 1, 0]);
    }
    expect(rayAt(engine, 400, 10, { size })).toBe(null);
  });

  test('sees what is drawn: between near and far, in its own sector, and no backs', async () => {
    const engine = await createEngine();
    const { world } = engine;
    const camera = world.spawn({}, Camera({ fov: 90, near: 2, far: 10 }));
    const wall = (z, options = {}) =>
      world
        .spawn({ position: [0, 0, z] }, Mesh({ geometry: plane(99, 99), material: material(options) }))
        .rotateX(Math.PI / 2);
    // In the corner, distance is well over twice the depth.
    const corner = (options) => pick(engine, 0, 0, { size, ...options })?.node;
    wall(-1.9);
    wall(-10.1);
    wall(-3).rotateX(Math.PI);
    expect(corner()).toBe(undefined);
    const far = wall(-9.9);
    const twoSided = wall(-4, { doubleSided: true }).rotateX(Math.PI);
    expect(ids([corner(), corner({ within: far })])).toEqual(ids([twoSided, far]));
    const sector = world.spawn({}, Sector());
    for (const node of [camera, far]) node.set(InSector, { sector });
    expect(corner()).toBe(far);
    camera.setScale(0);
    expect(corner()).toBe(undefined);
  });

  test('needs a size where there is no canvas', async () => {
    const engine = await createEngine();
    expect(() => pick(engine, 1, 1)).toThrow(/Give `size/);
    expect(() => pick(engine, 1, 1, { size: [0, 1] })).toThrow(/above 0/);
    expect(() => pick(engine, Number.NaN, 1, { size })).toThrow(/x: NaN/);
    expect(pick(engine, 1, 1, { size })).toBe(null);
  });
});
