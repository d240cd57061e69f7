import { Camera, createEngine, Portal, Sector, sectorOf, Traveller, teleport, throughPortals } from 'cyclorama';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import example from '../../examples/portals.ts';
import { Node } from '../../src/core/node.ts';
import { firstPortal } from '../../src/portals/rays.ts';
import { expectNear } from '../core/checks.ts';

/** A doorway at the origin, entered going north, that comes out at x = 100 of another sector, going east. */
async function doorway(exitOptions = {}, shape = {}) {
  const engine = await createEngine();
  const { world } = engine;
  engine.reporter.listen(() => {});
  const hall = world.spawn({ name: 'hall' }, Sector());
  const exit = world.spawn({ parent: hall, position: [100, 0, 0], ...exitOptions }).rotateY(Math.PI / 2);
  const door = world.spawn({ name: 'door' }, Portal({ exit, ...shape }));
  exit.add(Portal({ exit: door, ...shape }));
  const crossed = [];
  world.events.on(Traveller.events.crossed, ({ node, value }) => crossed.push([node, value.portal]));
  const move = (node, ...position) => {
    engine.step();
    node.setPosition(...position);
    engine.step();
  };
  return { engine, world, hall, door, exit, crossed, move };
}

const forwardOf = (node) => node.worldMatrix.slice(8, 11).map((value) => -value);

test('a camera comes out of the exit, turned and in its sector, and can go back', async () => {
  const { engine, world, hall, door, exit, crossed, move } = await doorway();
  const camera = world.spawn({ position: [0.2, 0.5, 1] }, Camera());
  move(camera, 0.2, 0.5, -0.25);
  expectNear(camera.worldPosition, [100.25, 0.5, 0.2]);
  expectNear(forwardOf(camera), [1, 0, 0]);
  expect(engine.observer.views(1)[0].sector).toBe(hall);
  move(camera, 99.5, 0.5, 0.2);
  expectNear(camera.worldPosition, [0.2, 0.5, 0.5]);
  expectNear(forwardOf(camera), [0, 0, -1]);
  expect(sectorOf(camera)).toBe(null);
  expect(crossed.map(([node, portal]) => [node.id, portal.id])).toEqual([door, exit].map(({ id }) => [camera.id, id]));
});

test('a larger exit makes a traveller larger, and leaves a plain node alone', async () => {
  const { world, move } = await doorway({ scale: 3 });
  const parent = world.spawn({ scale: 2 });
  const [traveller, plain] = [[Traveller()], []].map((parts) =>
    world.spawn({ parent, position: [0, 0.25, 0.5] }, ...parts),
  );
  for (const node of [traveller, plain]) move(node, 0, 0.25, -0.5);
  expectNear(traveller.worldPosition, [103, 1.5, 0]);
  expectNear(traveller.scale, [3, 3, 3]);
  expectNear(plain.worldPosition, [0, 0.5, -1]);
});

test('a rig passes when the camera on it does', async () => {
  const { world, move } = await doorway();
  const rig = world.spawn({ position: [0, -5, 2] }, Traveller());
  const camera = world.spawn({ parent: rig, position: [0, 5, -1] }, Camera());
  move(rig, 0, -5, 0.5);
  expectNear(rig.worldPosition, [99.5, -5, 0]);
  expectNear(camera.position, [0, 5, -1]);
});

test('nothing passes from behind, beside, by a jump, through a mirror or a hidden portal, or when told not to', async () => {
  const { engine, world, door, crossed, move } = await doorway();
  const camera = (...position) => world.spawn({ position }, Camera());
  move(camera(0, 0, -1), 0, 0, 1);
  move(camera(0.6, 0, 1), 0.6, 0, -1);
  move(camera(0, 0, 3), 0, 0, -3);
  move(camera(0, 0, 1).add(Traveller({ enabled: false })), 0, 0, -1);
  const jumper = camera(0, 0, 1);
  engine.step();
  teleport(jumper, { position: [0, 0, -1] });
  engine.step();
  expect(jumper.position).toEqual([0, 0, -1]);
  door.visible = false;
  move(camera(0, 0, 1), 0, 0, -1);
  door.set(Portal, { mirror: true }).visible = true;
  move(camera(0, 0, 1), 0, 0, -1);
  expect(crossed).toEqual([]);
  door.set(Portal, { mirror: false });
  move(camera(0, 0, 1), 0, 0, -1);
  expect(crossed).toHaveLength(1);
});

test('a moving portal takes in a camera that stands still', async () => {
  const { world, door, move } = await doorway();
  const camera = world.spawn({ position: [0, 0, 1] }, Camera());
  move(door, 0, 0, 1.5);
  expectNear(camera.worldPosition, [100.5, 0, 0]);
});

test('however near to the plane a camera stops, far from the origin too, it passes once', async () => {
  const { engine, world, door, crossed } = await doorway({ position: [5e6, 3e5, -4e6] });
  door.rotateY(0.3).rotateX(0.2);
  const steps = fc.array(fc.constantFrom(0, 1e-12, 1e-9, 5e-8, 1e-7, 2e-7, 1e-3), { minLength: 8, maxLength: 8 });
  const walk = (lengths) => {
    crossed.length = 0;
    const camera = world.spawn({ matrix: door.worldMatrix }, Camera());
    for (const length of [0, ...lengths, 0.1, 0]) {
      camera.setPosition(...camera.position.map((value, axis) => value + forwardOf(camera)[axis] * length));
      engine.step();
    }
    camera.destroy();
    expect(crossed).toHaveLength(1);
  };
  fc.assert(fc.property(steps, walk), { seed: 3, numRuns: 60 });
});

test('a concave outline lets through only what is inside it, whichever way it is wound', async () => {
  // biome-ignore format: an L
  const corners = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
  for (const outline of [corners, corners.toReversed()]) {
    const { world } = await doorway({}, { outline });
    const place = fc.integer({ min: -5, max: 24 }).map((tenths) => tenths / 10 + 0.05);
    const passes = (x, y) => {
      const inside = x > 0 && y > 0 && Math.max(x, y) < 2 && Math.min(x, y) < 1;
      expect(throughPortals(world, [x, y, 1], [x, y, -1]).crossings).toHaveLength(Number(inside));
      expect(firstPortal(world, { origin: [x, y, 1], direction: [0, 0, -1], sector: null })?.distance).toBe(
        inside ? 1 : undefined,
      );
    };
    fc.assert(fc.property(place, place, passes), { seed: 4 });
  }
});

test('one move can go round a loop many times, but not for ever', async () => {
  const { world } = await createEngine();
  world.spawn({}, Portal({ exit: world.spawn({ position: [0, 0, 2] }).rotateY(Math.PI) }));
  const passage = throughPortals(world, [0, 0, 1], [0, 0, -6.5]);
  expectNear(passage.position, [0, 0, 1.5]);
  expect(passage.crossings).toHaveLength(4);
  expect(throughPortals(world, [0, 0, 1], [0, 0, -1e9]).crossings).toHaveLength(64);
});

test('a ray leaves a mirror at the angle that it came', async () => {
  const { world } = await createEngine();
  world.spawn({}, Portal({ mirror: true }));
  const hit = firstPortal(world, { origin: [-3, 0, 4], direction: [0.6, 0, -0.8], sector: null });
  expectNear([hit.distance, ...hit.beyond.origin, ...hit.beyond.direction], [5, 0, 0, 0, 0.6, 0, 0.8], 1e-5);
  expect(firstPortal(world, hit.beyond)).toBe(null);
});

test('each broken portal is named once, and the rest still work', async () => {
  const { engine, world, crossed, move } = await doorway();
  const gone = world.spawn();
  world.spawn({ name: 'flat', scale: [1, 0, 1] }, Portal());
  const lost = world.spawn({ name: 'lost', position: [Number.NaN, 0, 0] }, Portal({ mirror: true }));
  world.spawn({ name: 'thin' }, Portal({ size: [0, 1] }));
  world.spawn({ name: 'dead end', position: [9, 0, 0] }, Portal({ exit: gone }));
  world.spawn({ name: 'shrunk' }, Portal({ exit: world.spawn({ scale: 0 }) }));
  engine.step();
  gone.destroy();
  lost.rotateY(1);
  move(world.spawn({ position: [0, 0, 1] }, Camera()), 0, 0, -1);
  expect(crossed).toHaveLength(1);
  expect(engine.reporter.reports.map(({ message, count }) => [message, count])).toEqual([
    ['portal "flat" is left out, as its transform is flat or not finite', 1],
    ['portal "lost" is left out, as its transform is flat or not finite', 1],
    ['portal "thin" is left out, as it has no area', 1],
    [`portal "shrunk" is left out, as its exit's transform is flat or not finite`, 1],
    ['portal "dead end" is left out, as its exit is no longer in this world', 1],
  ]);
});

test('a world with no portals keeps no cursor for them, and tracks no traveller', async () => {
  const engine = await createEngine();
  const { world } = engine;
  const cursors = () => world.store.journal.cursors.length;
  const usual = cursors();
  const walker = world.spawn({}, Camera(), Traveller());
  const reads = vi.spyOn(Node.prototype, 'worldMatrix', 'get');
  onTestFinished(() => reads.mockRestore());
  const step = () => {
    reads.mockClear();
    walker.rotateY(1);
    engine.step();
    return [cursors() - usual, reads.mock.calls.length > 0];
  };
  expect(step()).toEqual([0, false]);
  const door = world.spawn({}, Portal());
  expect(step()).toEqual([1, true]);
  door.destroy();
  expect(step()).toEqual([0, false]);
});

test("the example's ball falls for ever between its rings", async () => {
  const engine = await createEngine();
  await example(engine);
  for (let frame = 0; frame < 300; frame++) engine.step(1 / 60);
  // It falls 10 m from a height of 2, and is lifted 2.95 m three times.
  expectNear(engine.world.find('ball').worldPosition, [0, 2 - 10 + 3 * 2.95, 0]);
});
