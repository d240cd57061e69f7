import { box, Camera, clip, geometry, Mesh, plane, play, sphere } from 'cyclorama';
import { Driver, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Grabbable, Input, Rig } from 'cyclorama/input';
import { nature, Ocean } from 'cyclorama/nature';
import { Ownable } from 'cyclorama/net';
import { Boat, Body, Character, Collider, Joint, Physics, Ragdoll, SoftBody, Vehicle, Wheel } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { figure } from '../physics/figure.ts';
import { crate, cube, floor, listen, playroom, refreshes, walker } from './hands-kit.ts';
import { expectAgreement } from './kit.ts';

const gap = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const on = ({ world }, name = 'crate') => world.find(name);

test("a client shows the server's bodies, writes nothing to them, and its walker stands on them", async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    crate(world, [3, 4, 0]);
    world.spawn({ name: 'block', position: [0, 0.5, 0] }, cube(1), Body({ mass: 500 }));
  });
  const ann = await walker(kit, [0, 1.1, 0]);
  await kit.run(3);
  expectNear(on(ann).position, [3, 0.2, 0], 0.01);
  expect(ann.engine.get(Physics).character(ann.body).ground).toBe(on(ann, 'block'));
  expectNear(on(ann, 'block').position, [0, 0.5, 0], 0.01);
  expect(refreshes(ann)).toBe(0);
  expectAgreement(kit);
});

test('a held body pushes others at the speed of the hand, and flies on as it is released', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    crate(world, [0, 0.21, 0], Grabbable());
    crate(world, [1, 0.2, 0]).name = 'other';
  });
  const ann = await kit.join();
  const [own, theirs] = [ann, kit.server].map(({ engine }) => engine.get(Physics));
  await kit.until(ann.net.take(on(ann)));
  let fastest = 0;
  await kit.run(1.5, () => {
    own.setVelocity(on(ann), [1, 0, 0], [0, 0, 0]);
    fastest = Math.max(fastest, theirs.velocity(on(kit.server, 'other'))[0]);
  });
  expect([own.mass(on(ann)), theirs.mass(on(kit.server))]).toEqual([expect.closeTo(5), Infinity]);
  expect(on(kit.server, 'other').position[0]).toBeGreaterThan(1.3);
  expect(fastest).toBeLessThan(2);

  on(ann).setPosition(0, 0.2, 5);
  ann.net.release(on(ann), { velocity: [0, 6, 0] });
  let top = 0;
  await kit.run(3, () => (top = Math.max(top, on(kit.server).position[1])));
  expect(top - 0.2).toBeCloseTo(6 ** 2 / (2 * 9.81), 0.5);
  expect([own.mass(on(ann)), theirs.mass(on(kit.server))]).toEqual([Infinity, expect.closeTo(5)]);
  expectAgreement(kit);
});

test('a held crate is stacked on a shared one without squeezing it out', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    crate(world, [0, 1.5, 0], Grabbable());
    crate(world, [0, 0.2, 0]).name = 'other';
  });
  const ann = await kit.join();
  await kit.until(ann.net.take(on(ann)));
  await kit.run(1.5, () => ann.engine.get(Physics).setVelocity(on(ann), [0, -1, 0]));
  await kit.until(ann.net.release(on(ann)));
  await kit.run(1);
  expectNear([...on(ann).position, ...on(ann, 'other').position], [0, 0.6, 0, 0, 0.2, 0], 0.05);
});

test('a held door keeps to its hinge, and a held link pulls its chain along', async () => {
  const kit = await playroom(({ world }) => {
    const hinge = Joint({ type: 'hinge', axis: [0, 1, 0], anchor: [-0.5, 0, 0], friction: 5 });
    const leaf = Mesh({ geometry: box(1, 2, 0.05) });
    world.spawn({ name: 'door', position: [0.5, 1, 0] }, leaf, Body({ mass: 10 }), hinge, Grabbable());
    let other = null;
    for (const link of [0, 1, 2]) {
      const joint = Joint({ type: 'point', anchor: [0, 0.25, 0], other });
      other = world.spawn(
        { name: `link ${link}`, position: [5, 3 - link / 2, 0] },
        cube(0.2),
        Body({ mass: 1 }),
        joint,
        Grabbable(),
      );
    }
  });
  const ann = await kit.join();
  const physics = ann.engine.get(Physics);
  await kit.until(Promise.all(['door', 'link 2'].map((name) => ann.net.take(on(ann, name)))));
  let pulled = 0;
  await kit.run(2, () => {
    pulled = Math.max(pulled, on(kit.server, 'link 1').position[0] - 5);
    physics.applyForce(on(ann, 'door'), [0, 0, 40]);
    physics.applyForce(on(ann, 'link 2'), [15, 0, 0]);
  });
  const [door, end] = ['door', 'link 2'].map((name) => on(kit.server, name).position);
  expect(gap(door, [0, 1, 0])).toBeCloseTo(0.5, 1);
  expect(door[2]).toBeGreaterThan(0.3);
  expect(gap(end, [5, 3.25, 0])).toBeLessThan(1.3);
  expect(pulled).toBeGreaterThan(0.3);
  expect(refreshes(ann)).toBe(0);

  await kit.until(ann.net.release(on(ann, 'door')));
  await kit.run(0.2);
  const angle = kit.server.engine.get(Physics).jointPosition(on(kit.server, 'door'));
  const [x, y, z] = on(kit.server, 'door').position;
  expectNear([angle, y], [Math.atan2(-z, x), 1], 0.02);
});

test('someone who walks sets off triggers and nudges light bodies on the server, and a spectator does not', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    world.spawn({ name: 'gate', position: [0, 1, -1] }, Collider({ shape: 'box', size: [9, 2, 0.2], role: 'trigger' }));
    for (const x of [0, 3]) world.spawn({ name: `box ${x}`, position: [x, 0.5, -3] }, cube(1), Body({ mass: 10 }));
  });
  const [entered, exited] = ['entered', 'exited'].map((name) => listen(kit.server, Collider.events[name]));
  const [ann, eve] = [await walker(kit), await walker(kit, [3, 0, 0], { role: 'spectator' })];
  for (const { keyboard } of [ann, eve]) keyboard.set('KeyW', 1);
  await kit.run(4);
  expect([...entered, ...exited].map(({ value }) => value.other.id)).toEqual([ann.net.me.node.id, ann.net.me.node.id]);
  expect(on(kit.server, 'box 0').position[2]).toBeLessThan(-3.3);
  expect(on(kit.server, 'box 3').position[2]).toBeCloseTo(-3);
  expect(eve.body.position[2]).toBeCloseTo(-2.2, 1);
  expect(kit.server.net.people[0].node.has(Body)).toBe(false);
});

test("the room's own player is nobody's, and a shared character is in the way", async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    const player = world.spawn({ name: 'player', position: [0, 0, -1] }, Character(), Player(), Rig());
    world.spawn({}, Camera(), FirstPersonCamera({ target: player }));
    world.spawn({ name: 'guard', position: [0, 0, -3] }, Character());
  });
  const ann = await walker(kit);
  kit.server.engine.get(Input).connect({ kind: 'keyboard' }).set('KeyW', 1);
  ann.keyboard.set('KeyW', 1);
  await kit.run(1.5);
  ann.keyboard.set('KeyW', 0);
  await kit.run(1);
  expect(ann.body.position[2]).toBeLessThan(-2);
  expect(gap(ann.body.position, on(ann, 'guard').position)).toBeGreaterThan(0.53);
  for (const machine of [ann, kit.server])
    expect([on(machine, 'player').position, on(machine, 'player').children]).toEqual([[0, 0, -1], []]);
  expect(refreshes(ann)).toBe(0);
});

test('cloth drapes on each client by itself, and only its place is sent', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    world.spawn({ position: [0, 0.5, 0] }, Mesh({ geometry: sphere(0.5) }), Collider({ friction: 2 }));
    const sheet = Mesh({ geometry: plane(1.6, 1.6, 8, 8) });
    world.spawn(
      { name: 'cloth', position: [0, 1.5, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
      sheet,
      SoftBody(),
    );
  });
  const ann = await kit.join();
  await kit.run(3);
  const heights = (machine) => {
    const [node, all] = [on(machine, 'cloth'), []];
    const [{ positions }, m] = [node.drawn(Mesh).geometry.values, node.drawnMatrix];
    for (let i = 0; i < positions.length; i += 3)
      all.push(m[1] * positions[i] + m[5] * positions[i + 1] + m[9] * positions[i + 2] + m[13]);
    return [Math.min(...all), Math.max(...all)];
  };
  expectNear(heights(ann), heights(kit.server), 0.1);
  expect([heights(ann)[0] < 0.5, heights(ann)[1] > 0.95]).toEqual([true, true]);
  expect(refreshes(ann)).toBe(0);
  expect(Math.max(...ann.way.received.slice(5).map(({ length }) => length))).toBeLessThan(300);
});

test("a ragdoll's pose reaches clients over its clips, and a car's wheels roll there", async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    const nod = { node: 'hips/chest', property: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0.1, 0, 0, 0.995] };
    play(figure(world, { position: [5, 0, 0] }), clip({ channels: [nod] }));
    const car = world.spawn({ name: 'car', position: [0, 0.6, 0] }, Body({ mass: 1000 }), Vehicle({ throttle: 0.3 }));
    car.add(Collider({ shape: 'box', size: [1.6, 0.4, 3] }));
    for (const x of [-0.8, 0.8])
      for (const z of [-1, 1])
        world.spawn({ name: 'wheel', parent: car, position: [x, -0.3, z] }, Wheel({ radius: 0.3, driven: true }));
  });
  const ann = await kit.join();
  on(kit.server, 'figure').add(Ragdoll());
  kit.server.engine.get(Physics).applyImpulse(on(kit.server, 'figure'), [0, 0, 100]);
  await kit.run(1);
  const pitch = () => Math.atan2(on(ann, 'wheel').drawnMatrix[6], on(ann, 'wheel').drawnMatrix[5]);
  const [before, from] = [pitch(), on(ann, 'car').position[2]];
  await kit.run(0.1);
  const rolled = (on(ann, 'car').position[2] - from) / 0.3;
  expect(rolled).toBeLessThan(-0.1);
  expect(Math.cos(pitch() - before - rolled)).toBeGreaterThan(0.98);
  await kit.run(4);
  const head = (machine) => on(machine, 'head');
  const chest = (machine) => on(machine, 'chest');
  expect(head(ann).worldPosition[1]).toBeLessThan(0.5);
  expectNear(
    [...chest(ann).rotation, ...head(ann).worldPosition],
    [...chest(kit.server).rotation, ...head(kit.server).worldPosition],
    0.01,
  );
  on(kit.server, 'figure').set(Ragdoll, { active: false });
  await kit.run(1.5);
  expectNear(chest(ann).rotation, chest(kit.server).rotation, 0.02);
  expect(head(ann).worldPosition[1]).toBeCloseTo(1.53, 1);
  expect(refreshes(ann)).toBe(0);
});

test('a body whose mesh comes late is solid once it has, with no warning', async () => {
  const kit = await playroom(({ world }) => {
    floor(world);
    const { positions, indices } = sphere(1, { segments: 128 }).values;
    const heavy = () => Mesh({ geometry: geometry({ positions, indices }) });
    world.spawn({ name: 'boulder', position: [0, 1, 0] }, heavy(), Body());
    world.spawn({ position: [5, 1, 0] }, heavy(), Collider());
  });
  const ann = await kit.join({ fetchDelay: 300 });
  const reach = (x) => ann.engine.get(Physics).raycast([x, 5, 0], [0, -1, 0]).distance;
  expect(reach(0)).toBeCloseTo(5);
  await kit.until(ann.engine.ready());
  expectNear([reach(0), reach(5)], [3, 3], 0.02);
});

test('what has a driver and an owner is not for others to take', async () => {
  const kit = await playroom(({ world }) => void world.spawn({ name: 'car' }, Driver(), Ownable()));
  const [ann, bob] = [await kit.join(), await kit.join()];
  await kit.until(ann.net.claim(on(ann, 'car')));
  await expect(kit.until(bob.net.take(on(bob, 'car')))).rejects.toThrow(/not yours to move/);
  await kit.until(ann.net.take(on(ann, 'car')));
  expect(ann.net.holds(on(ann, 'car'))).toBe(true);
});

test('one participant drives a boat that they have taken, another rides on its deck, and a third swims', async () => {
  const kit = await playroom(
    ({ world }) => {
      world.spawn({}, Ocean({ windSpeed: 6 }));
      const hull = Collider({ size: [4, 2, 12], density: 400 });
      world.spawn({ name: 'boat', position: [0, 0.2, 0] }, Body(), hull, Boat(), Driver());
    },
    () => [nature()],
  );
  const [ann, bob, eve] = [
    await walker(kit, [40, -1, 0]),
    await walker(kit, [0, 1.5, 2]),
    await walker(kit, [20, -1, 0]),
  ];
  await kit.until(ann.net.take(on(ann, 'boat')));
  for (const { keyboard } of [ann, eve]) keyboard.set('KeyW', 1);
  await kit.run(5);
  expect(on(kit.server, 'boat').position[2]).toBeLessThan(-5);
  expect(bob.engine.get(Physics).character(bob.body).ground).toBe(on(bob, 'boat'));
  expectNear([bob.body.position[2] - on(bob, 'boat').position[2]], [2], 0.5);
  expect(bob.engine.get(Physics).boat(on(bob, 'boat')).afloat).toBe(true);
  expect(eve.engine.get(Physics).character(eve.body).swimming).toBe(true);
  expect(eve.body.position[2]).toBeLessThan(-4);
});
