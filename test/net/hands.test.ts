import { Pointable, Pointer, Portal, Sector, sectorOf } from 'cyclorama';
import { Grabbable, Rig } from 'cyclorama/input';
import { Held, holderOf } from 'cyclorama/net';
import { Panels, panel, ui } from 'cyclorama/ui';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { crate, cube, floor, listen, playroom, refreshes, walker } from './hands-kit.ts';
import { expectAgreement, stage } from './kit.ts';

const on = ({ world }, name = 'crate') => world.find(name);
const DOWN = -Math.atan2(1.44, 1.5);

/** Ann and Bob face each other across a crate on the floor, and look at it. */
async function pair(options = {}) {
  const kit = await playroom(({ world }) => {
    floor(world);
    crate(world, [0, 0.2, -1.5], Grabbable({ throwSpeed: 5 }));
  });
  const ann = await walker(kit, [0, 0, 0], { name: 'Ann', pitch: DOWN });
  const bob = await walker(kit, [0, 0, -3], { name: 'Bob', yaw: Math.PI, pitch: DOWN, ...options });
  const [grabbed, released] = ['grabbed', 'released'].map((name) => listen(kit.server, Grabbable.events[name]));
  return { kit, ann, bob, grabbed, released };
}

test('a hand lifts a shared crate at once, all see it, and a throw goes on at the server', async () => {
  const { kit, ann, bob, grabbed, released } = await pair();
  ann.way.delay = 150;
  ann.click();
  await kit.run(2 / 60);
  ann.face({ pitch: 0, yaw: Math.PI / 2 });
  await kit.run(0.1);
  expect([on(ann).position[1] > 0.6, on(kit.server).has(Held)]).toEqual([true, false]);
  await kit.run(1.2);
  expectNear(on(bob).position, on(ann).position, 0.01);
  const seen = bob.net.person(ann.net.me.id).presence;
  expect([seen.walking, seen.rightHand.visible, seen.leftHand.visible]).toEqual([true, true, false]);
  expectNear(seen.head.worldPosition, [0, 1.64, 0], 0.02);

  const [x] = on(ann).position;
  ann.click('right');
  await kit.run(4);
  expect([...grabbed, ...released].map(({ by, value }) => [by, value.rig.id, value.thrown])).toEqual([
    ['Ann', ann.net.me.node.id, undefined],
    ['Ann', ann.net.me.node.id, true],
  ]);
  expectNear(released[0].value.velocity, [-5, 0, 0], 0.05);
  expect(on(bob).position[0]).toBeLessThan(x - 2);
  expect(seen.rightHand.visible).toBe(false);
  expectAgreement(kit);
});

test('of two who grab at once one keeps it, and the other cannot steal it', async () => {
  const { kit, ann, bob, grabbed } = await pair({ delay: 120 });
  for (const one of [ann, bob]) one.click();
  await kit.run(2 / 60);
  expect([ann.hand().held, bob.hand().held]).toEqual([on(ann), on(bob)]);
  await kit.run(1.5);
  expect([ann.hand().held, bob.hand().held, holderOf(on(bob))]).toEqual([on(ann), null, ann.net.me.id]);
  expectNear(on(bob).position, on(ann).position, 0.01);

  const [, y, z] = on(bob).position;
  bob.face({ pitch: Math.atan2(y - 1.64, z + 3) });
  await kit.run(0.1);
  bob.click();
  await kit.run(2 / 60);
  expect([bob.hand().over, bob.hand().held, grabbed.length]).toEqual([null, null, 1]);
});

test('what is given goes from hand to hand, and someone who leaves drops it', async () => {
  const { kit, ann, bob, grabbed, released } = await pair();
  ann.click();
  await kit.run(0.3);
  bob.face({ pitch: 0 });
  await kit.until(ann.net.give(on(ann), ann.net.person(bob.net.me.id)));
  await kit.run(1);
  expect([ann.hand().held, bob.hand().held]).toEqual([null, on(bob)]);
  expectNear(on(ann).position, [0, 1.44, -1.9], 0.05);
  bob.session.leave();
  await kit.run(2);
  expect(on(ann).position[1]).toBeCloseTo(0.2, 1);
  expect([grabbed.map(({ by }) => by), released.length]).toEqual([['Ann', 'Bob'], 2]);
});

test("a spectator's hand takes nothing", async () => {
  const { kit, bob } = await pair({ role: 'spectator' });
  bob.click();
  await kit.run(2 / 60);
  expect([bob.hand().over, bob.hand().held]).toEqual([null, null]);
});

test('what is carried through a portal is in that sector for everyone', async () => {
  const kit = await playroom(({ world }) => {
    const sector = world.spawn({ name: 'beyond' }, Sector());
    for (const ground of [floor(world), floor(world).setParent(sector)]) ground.name = 'ground';
    world.spawn({ position: [0, 1.5, -3] }, Portal({ size: [3, 3], sector }));
    crate(world, [0, 0.2, -1.5], Grabbable());
  });
  const ann = await walker(kit, [0, 0, 0], { pitch: DOWN });
  ann.click();
  await kit.run(0.1);
  ann.face({ pitch: 0 });
  ann.keyboard.set('KeyW', 1);
  await kit.run(2.5);
  ann.keyboard.set('KeyW', 0);
  await kit.run(0.5);
  expect([ann.hand().held, sectorOf(on(kit.server))?.name]).toEqual([on(ann), 'beyond']);
  ann.click();
  await kit.run(3);
  expectAgreement(kit);
});

test('`self` follows a tracked rig, but not in a part that the program has set', async () => {
  const kit = await playroom(() => {});
  const { world, net } = await kit.join();
  const [rig, glove] = [world.spawn({}, Rig({ aim: 'tracked' })), world.spawn()];
  net.self.leftHand = glove;
  await kit.run(0.05);
  const { head, rightHand } = rig.get(Rig);
  expect([net.self.head, net.self.body, net.self.leftHand, net.self.rightHand].map(({ id }) => id)).toEqual(
    [head, rig, glove, rightHand].map(({ id }) => id),
  );
  rig.set(Rig, { enabled: false });
  await kit.run(0.05);
  expect([net.self.head, net.self.body, net.self.leftHand]).toEqual([null, null, glove]);
});

/** Presses at `from`, and moves a metre to the right, from three metres in front. */
async function drag(kit, { world }, [x, y, z], during = () => {}) {
  const pointer = new Pointer(world);
  const aim = (right) => pointer.aim({ origin: [x + right, y, z + 3], direction: [0, 0, -1] });
  aim(0);
  pointer.press();
  await kit.run(0.5, (frame) => aim((frame + 1) / 30));
  await kit.run(0.5);
  await during();
  pointer.release();
  await kit.run(1.5);
}

test('a drag moves a shared node for all, and nobody else can drag it meanwhile', async () => {
  const kit = await stage(({ world }) => world.spawn({ name: 'crate' }, cube(), Pointable({ drag: 'view' })));
  const [ann, bob] = [await kit.join({ name: 'Ann' }), await kit.join({ name: 'Bob' })];
  const events = ['dragStart', 'dragEnd'].map((name) => listen(kit.server, Pointable.events[name]));
  await drag(kit, ann, [0, 0, 0], async () => {
    expectNear(on(bob).position, [1, 0, 0], 0.01);
    await drag(kit, bob, [1, 0, 0]);
  });
  expectNear(on(kit.server).position, [1, 0, 0], 1e-6);
  expect(events.flat().map(({ by }) => by)).toEqual(['Ann', 'Ann']);
  expect([on(kit.server).has(Held), refreshes(bob)]).toEqual([false, 0]);
  expectAgreement(kit);
});

test('a shared panel is carried by its bar', async () => {
  const build = ({ world }) => panel(world, { title: 'Sign', show: 'world', position: [0, 2, 0] }).text('Hello');
  const kit = await stage(build, { plugins: () => [ui()] });
  const [ann, bob] = [await kit.join(), await kit.join()];
  await drag(kit, ann, ann.engine.get(Panels).pointOf(on(ann, 'Sign')), () => {
    expect(holderOf(on(bob, 'Sign'))).toBe(ann.net.me.id);
  });
  expectNear(on(bob, 'Sign').position, [1, 2, 0], 1e-6);
  expect(on(bob, 'Sign').has(Held)).toBe(false);
});
