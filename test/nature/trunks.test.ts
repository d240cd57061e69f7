import { box, cylinder, Mesh, raycast, Sector, sphere, texture } from 'cyclorama';
import { agents, Navigation } from 'cyclorama/agents';
import { heightAt, sculpt, Terrain, Vegetation } from 'cyclorama/nature';
import { Body, Character, Collider, Physics, physics, Vehicle, Walkable, Wheel } from 'cyclorama/physics';
import { restore, snapshot } from 'cyclorama/saving';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Builder } from '../../src/nature/vegetation/plants/builder.ts';
import { near } from '../physics/kit.ts';
import { ANY_SLOPE, plantsAbout, pngOf, ROUGH, shaped, start } from './plot-kit.ts';

const POLE = { kind: 'conifer', trunk: 0.5, scale: [1, 1] };
const SPARSE = { spacing: 40, species: [POLE] };
const ball = (world, position, body = {}, parent = null) =>
  world.spawn({ position, parent }, Collider({ radius: 0.3 }), Body({ mass: 5, ...body }));

/** The point of a plant's axis at a height above its foot. */
function axisAt({ position, rotation }, height) {
  const up = new Vector3(0, 1, 0).applyQuaternion(new Quaternion(...rotation));
  return up
    .multiplyScalar(height / up.y)
    .add(new Vector3(...position))
    .toArray();
}

describe('rays', () => {
  test('meet trunks where they meet meshes of cylinders, on a plot that is turned and scaled', async () => {
    const { world } = await start();
    const model = world.spawn({ visible: false });
    world.spawn({ parent: model, position: [0, 2, 0] }, Mesh({ geometry: cylinder(0.4, 4, { segments: 128 }) }));
    const land = world
      .spawn({ position: [3e6, 0, 0], scale: [2, 3, 2] }, Terrain({ ...ROUGH, height: 10, endless: true }))
      .rotateY(1);
    const node = world.spawn(
      { parent: land },
      Vegetation({ size: [30, 30], spacing: 2, species: [{ model, lean: 1, slopes: ANY_SLOPE }] }),
    );
    const [copies, geometry] = [world.spawn({}), cylinder(0.4, 4.4, { segments: 128 })];
    for (const { position, rotation, scale } of plantsAbout(node, 99))
      world.spawn(
        { parent: world.spawn({ parent: copies, position, rotation, scale }), position: [0, 1.8, 0] },
        Mesh({ geometry }),
      );
    const random = new Random(2);
    const fronts = [];
    for (let i = 0; i < 300; i++) {
      const [x, z] = [3e6 + random.range(-40, 40), random.range(-40, 40)];
      const origin = [x, heightAt(world, x, z) + random.range(0, 12), z];
      const way = i % 5 ? [random.range(-1, 1), random.range(-0.5, 0.2), random.range(-1, 1)] : [0, -1, 0];
      const [own, meshes] = [raycast(node, origin, way), raycast(copies, origin, way)];
      expect(own?.front).toBe(meshes?.front);
      if (!own) continue;
      fronts.push(own.front);
      near(own.distance, meshes.distance, 0.01);
      near(own.normal, meshes.normal, 0.03);
      expect([own.node, raycast(node, origin, way, { trunks: false })]).toEqual([node, null]);
    }
    expect(fronts.length).toBeGreaterThan(100);
    expect(fronts).toContain(false);
  });

  test("physics' casts find them, but not grass, bushes, or what is hidden or not walkable", async () => {
    const { engine, world } = await start(physics());
    const grown = vi.spyOn(Builder.prototype, 'build');
    const node = world.spawn({}, Vegetation(SPARSE), Mesh({ geometry: box(1) }));
    const sim = engine.get(Physics);
    const [x, y, z] = axisAt(plantsAbout(node, 20, [1020, 20])[0], 1);
    const cast = () => sim.raycast([x - 5, y, z], [1, 0, 0], { distance: 9 });
    expect(cast().node).toBe(node);
    near(cast().distance, 4.5, 0.005);
    near(
      sim.shapecast({ shape: 'sphere', radius: 0.25 }, [x - 5, y, z], [1, 0, 0], { distance: 9 }).distance,
      4.25,
      0.005,
    );
    expect([0.7, 0.8].map((off) => sim.overlap({ shape: 'sphere', radius: 0.25 }, [x + off, y, z]))).toEqual([
      [node],
      [],
    ]);
    expect(sim.raycast([0, 5, 0], [0, -1, 0])).toBeNull();
    for (const change of [
      () => node.add(Walkable({ enabled: false })),
      () => (node.visible = false),
      () => node.set(Vegetation, { species: [{ ...POLE, trunk: 0 }] }),
      () => node.add(Sector()),
    ]) {
      const done = world.transaction(change);
      expect(cast()).toBeNull();
      done.revert();
      near(cast().distance, 4.5, 0.005);
    }
    const stops = (kind) => {
      node.set(Vegetation, { spacing: 2, species: [{ kind, scale: [1, 1] }] });
      return sim.raycast([5, 0.3, 5], [1, 0, 0.3], { distance: 99 }) !== null;
    };
    expect(['broadleaf', 'conifer', 'palm', 'rock', 'bush', 'fern', 'grass', 'flowers'].filter(stops)).toEqual([
      'broadleaf',
      'conifer',
      'palm',
      'rock',
    ]);
    expect(grown).not.toHaveBeenCalled();
    grown.mockRestore();
  });

  test('a model is measured again when it changes, and trunks that stand too close are a warning', async () => {
    const { world, warnings } = await start();
    const model = world.spawn({ visible: false }, Mesh({ geometry: cylinder(0.2, 8) }));
    const node = world.spawn({ name: 'wood' }, Vegetation({ spacing: 40, species: [{ model, scale: [1, 1] }] }));
    const [x, y, z] = axisAt(plantsAbout(node, 20, [20, 20])[0], 1);
    near(raycast(world, [x - 5, y, z], [1, 0, 0]).distance, 4.8, 0.01);
    model.set(Mesh, { geometry: cylinder(1, 8) });
    near(raycast(world, [x - 5, y, z], [1, 0, 0]).distance, 4, 0.01);
    node.set(Vegetation, { spacing: 0.05 });
    expect(raycast(world, [x - 5, y, z], [1, 0, 0])).toBeNull();
    expect(`${warnings()}`).toMatch(/"wood" is not solid.*spacing/);
  });
});

describe('what moves', () => {
  test('a fast ball, a walker and a car stop at a trunk', async () => {
    const { world, run } = await start(physics());
    world.spawn({}, Collider({ shape: 'plane' }));
    const node = world.spawn({}, Vegetation(SPARSE));
    const trees = [20, 220, 420].map((z) => plantsAbout(node, 20, [20, z])[0]);
    const [a, b, c] = [axisAt(trees[0], 2), axisAt(trees[1], 1), axisAt(trees[2], 0.7)];
    const shot = ball(world, [a[0] - 6, 2, a[2]], { velocity: [120, 0, 0], gravityScale: 0 });
    const walker = world.spawn({ position: [b[0] - 2, 0, b[2]] }, Character({ radius: 0.3, move: [1.5, 0, 0] }));
    const car = world.spawn(
      { position: [c[0], 0.7, c[2] + 6] },
      Body({ mass: 1000 }),
      Collider({ size: [1.8, 0.6, 4] }),
      Vehicle({ throttle: 0.5 }),
    );
    for (const i of [0, 1, 2, 3])
      world.spawn({ parent: car, position: [i & 1 ? 0.8 : -0.8, -0.35, i & 2 ? 1.4 : -1.4] }, Wheel({ radius: 0.35 }));
    run(0.25);
    expect(shot.position[0]).toBeLessThan(a[0] - 0.75);
    run(1);
    near(walker.position[0], b[0] - 0.8, 0.08);
    run(3);
    near(car.position[2], c[2] + 2.5, 0.1);
  });

  test('a crate rests on a rock far out on endless land, follows edits, and is pushed out of a new trunk', async () => {
    const { world, run } = await start(physics());
    const species = [{ kind: 'rock', scale: [4, 4], trunk: 0.6, lean: 0 }];
    const node = world.spawn(
      {},
      Terrain({ height: 0, endless: true, layers: [{ kind: 'grass' }] }),
      Vegetation({ spacing: 40, species }),
    );
    const [x, , z] = axisAt(plantsAbout(node, 20, [2e6 + 20, -1e6 + 20])[0], 2.8);
    const crate = world.spawn({ position: [x, 4, z] }, Collider({ size: [0.5, 0.5, 0.5], friction: 2 }), Body());
    run(3);
    const top = raycast(world, [x, 9, z], [0, -1, 0]).point[1];
    expect(top).toBeGreaterThan(2);
    near(crate.position[1], top + 0.25, 0.1);
    const rested = crate.position[1];
    sculpt(node, { at: [x, z], radius: 20, raise: -0.5, hardness: 0.9 });
    run(2);
    near(crate.position[1], rested - 0.5, 0.05);
    node.set(Vegetation, { clearings: [{ at: [x, z], radius: 5 }] });
    run(2);
    near(crate.position[1], -0.25, 0.02);

    crate.destroy();
    node.set(Vegetation, { ...SPARSE, clearings: [] });
    const [east, y, south] = plantsAbout(node, 20, [2e6 + 220, -1e6 + 20])[0].position;
    const walker = world.spawn({ position: [east + 0.1, y, south] }, Character({ radius: 0.3 }));
    run(1);
    expect(Math.hypot(walker.position[0] - east, walker.position[2] - south)).toBeGreaterThan(0.75);
    near(walker.position[1], y, 0.05);
  });

  test('balls that roll through a wood go the same way after a revert, a restore, and a restore elsewhere', async () => {
    const { engine, world, run } = await start(physics());
    const densityMap = texture({ bytes: pngOf(4, (u) => [150 + 100 * u, 0, 0, 255]) });
    const node = world.spawn(
      {},
      Terrain({ heightmap: shaped((x) => -0.3 * x), layers: [{ kind: 'grass' }] }),
      Vegetation({ spacing: 2, species: [POLE], densityMap }),
    );
    await engine.ready();
    const balls = Array.from({ length: 8 }, (_, i) => ball(world, [-20, 6.5, i * 3], { velocity: [5, 0, 0] }));
    run(1);
    const [saved, sim] = [await snapshot(engine), engine.get(Physics)];
    const done = world.transaction(() => run(2));
    const [end, places] = [sim.hash(), balls.map(({ position }) => position)];
    done.revert();
    run(2);
    expect(sim.hash()).toBe(end);
    await restore(engine, saved);
    run(2);
    expect(sim.hash()).toBe(end);

    // Its map has other bytes, and so has to be decoded.
    await restore(engine, saved);
    node.set(Vegetation, { densityMap: texture({ bytes: pngOf(4, (u) => [150 + 100 * u, 9, 0, 255]) }) });
    await engine.ready();
    const other = await start(physics());
    await restore(other.engine, await snapshot(engine));
    other.run(2);
    expect(other.engine.get(Physics).hash()).toBe(end);

    await restore(engine, saved);
    node.remove(Vegetation);
    run(2);
    expect(balls.filter(({ position }, i) => position[0] > places[i][0] + 2).length).toBeGreaterThan(4);
  });

  test('a long walk holds few shapes', async () => {
    const { engine, world, run } = await start(physics());
    world.spawn({}, Vegetation({ spacing: 3 }));
    const probe = world.spawn({}, Mesh({ geometry: sphere(1) }), Body({ gravityScale: 0, sleeps: false }));
    const memoryAfter = (from) => {
      for (let i = from; i < from + 500; i++) {
        probe.setPosition((i % 40) * 24 + 6, 1, Math.floor(i / 40) * 24 + 6);
        run(1 / 60);
      }
      return engine.get(Physics).statistics.memory;
    };
    const [first, second] = [memoryAfter(0), memoryAfter(500)];
    expect(second - first).toBeLessThan(100_000);
  });
});

test('a path goes round trunks, and straight through a clearing', async () => {
  const { engine, world } = await start(agents());
  const node = world.spawn(
    {},
    Terrain({ heightmap: shaped((x) => 0.1 * x), layers: [{ kind: 'grass' }] }),
    Vegetation({ spacing: 4, species: [POLE] }),
  );
  await engine.ready();
  const [x, , z] = plantsAbout(node, 2, [2, 2])[0].position;
  const path = () => engine.get(Navigation).path(...[x - 6, x + 6].map((at) => [at, heightAt(world, at, z), z]));
  const clearance = () => {
    const points = path().points.map(({ position }) => new Vector3(...position).setY(0));
    const walked = points
      .slice(1)
      .flatMap((to, i) => Array.from({ length: 50 }, (_, step) => points[i].clone().lerp(to, step / 50)));
    const feet = plantsAbout(node, 15).map(({ position }) => new Vector3(...position).setY(0));
    expect(points.at(-1).x - points[0].x).toBeGreaterThan(10);
    return Math.min(...feet.map((foot) => Math.min(...walked.map((point) => point.distanceTo(foot)))));
  };
  expect(clearance()).toBeGreaterThan(0.7);
  sculpt(node, { at: [x, z], radius: 12, raise: 1 });
  expect(clearance()).toBeGreaterThan(0.7);
  node.set(Vegetation, { clearings: [{ at: [x, z], radius: 9 }] });
  near(path().length, 12.1, 0.2);
});
