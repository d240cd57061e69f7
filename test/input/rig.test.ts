import { box, Camera, Mesh, Pointable, Portal, Sector, sectorOf } from 'cyclorama';
import { ChaseCamera, FirstPersonCamera, OrbitCamera } from 'cyclorama/cameras';
import { Grabbable, Hand, Rig, Usable } from 'cyclorama/input';
import { Character } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { desk, forward } from './desk.ts';

const cube = (size = 0.4) => Mesh({ geometry: box(size) });

/** Someone at the origin who looks north from 1.64 m, with no physics. */
async function person(follows = FirstPersonCamera) {
  const all = await desk();
  const me = all.world.spawn({}, Character(), Rig());
  const camera = all.world.spawn({}, Camera(), follows({ target: me }));
  all.run(0.05);
  return { ...all, me, camera, hand: () => me.get(Rig).wand.get(Hand) };
}

test('a rig spawns its parts, and its head follows the view', async () => {
  const { me, look, run } = await person();
  look(Math.PI / 2);
  run(0.05);
  const { head, leftHand, rightHand, wand } = me.get(Rig);
  expectNear([...head.worldPosition, ...forward(head), ...forward(wand)], [0, 1.64, 0, 1, 0, 0, 1, 0, 0]);
  expect([leftHand.worldPosition[2] < 0, rightHand.worldPosition[2] > 0]).toEqual([true, true]);
});

test('a click picks up what is in reach, carries it level, and a second sets it down', async () => {
  const { world, hand, mouse, tap, look, run, heard } = await person();
  const crate = world.spawn({ position: [0, 1.64, -3.5] }, Grabbable());
  world.spawn({ parent: crate }, cube());
  const [grabbed, released] = [heard(Grabbable.events.grabbed), heard(Grabbable.events.released)];
  tap('left', mouse);
  run(0.05);
  expect([hand().over, grabbed]).toEqual([null, []]);
  crate.setPosition(0, 1.64, -2);
  run(0.05);
  expect(hand().over).toBe(crate);
  tap('left', mouse);
  look(Math.PI / 2, 0.5);
  run(1);
  const [x, y, z] = crate.worldPosition;
  expectNear([Math.atan2(y + 0.2 - 1.64, x), z, ...forward(crate)], [0.5, 0, 1, 0, 0], 1e-6);
  tap('left', mouse);
  look(1);
  run(0.1);
  expectNear(crate.worldPosition, [x, y, z]);
  expect([grabbed.length, released.length, hand().held]).toEqual([1, 1, null]);
});

test('a long press lets go when it ends, and a throw tells its velocity', async () => {
  const { world, hand, gamepad, tap, run, heard } = await person();
  const crate = world.spawn({ position: [0, 1.64, -2] }, cube(), Grabbable({ throwSpeed: 5 }));
  const released = heard(Grabbable.events.released);
  gamepad.set('rightTrigger', 1);
  run(1);
  expect(hand().held).toBe(crate);
  gamepad.set('rightTrigger', 0);
  run(0.05);
  expect(hand().held).toBe(null);
  crate.setPosition(0, 1.64, -2);
  tap('rightTrigger', gamepad);
  run(0.2);
  tap('rightBumper', gamepad);
  run(0.05);
  expect(released.map(({ value }) => value.thrown)).toEqual([false, true]);
  expectNear(released[1].value.velocity, [0, 0, -5]);
});

test('it uses what it points at but not through a wall, and nothing later hears that press', async () => {
  const { engine, world, input, me, tap, run, heard } = await person();
  const lever = world.spawn({ position: [0, 1.64, -2] }, cube(), Usable());
  const wall = world.spawn({ position: [0, 1.64, -1] }, cube());
  const used = heard(Usable.events.used);
  let others = 0;
  engine.on('update', () => (others += Number(input.pressed('use'))));
  tap('KeyE');
  run(0.05);
  expect([used.length, others]).toEqual([0, 1]);
  wall.destroy();
  tap('KeyE');
  run(0.05);
  expect([used[0].node === lever, used[0].value.rig === me, others]).toEqual([true, true, 1]);
  expectNear(used[0].value.point, [0, 1.64, -1.8], 1e-6);
});

test('its wand clicks `Pointable` nodes, unless a cursor shows', async () => {
  const { world, mouse, tap, run, heard } = await person();
  world.spawn({ position: [0, 1.64, -20] }, cube(), Pointable());
  const clicks = heard(Pointable.events.click);
  tap('left', mouse);
  run(0.05);
  mouse.point([100, 50]);
  tap('left', mouse);
  run(0.05);
  expect(clicks.map(({ value }) => value.pointer)).toEqual(['wand']);
});

test('with a cursor, a tap takes what is under it, and a drag only looks around', async () => {
  const { world, hand, mouse, run } = await person();
  // 50 pixels to the right is one half-height, which is tan 30° of the distance.
  const crate = world.spawn({ position: [2 * Math.tan(Math.PI / 6), 1.64, -2] }, cube(), Grabbable());
  const stroke = (from, to) => {
    mouse.point(from);
    mouse.set('left', 1);
    mouse.point(to);
    mouse.set('left', 0);
    run(0.05);
  };
  stroke([150, 50], [170, 50]);
  expect(hand().held).toBe(null);
  stroke([150, 50], [151, 50]);
  expect(hand().held).toBe(crate);
});

test('from behind, it finds a crate on the ground that the middle of the picture misses', async () => {
  const { world, hand, run } = await person(ChaseCamera);
  const crate = world.spawn({ position: [0, 0.2, -1.3] }, cube(), Grabbable());
  run(0.05);
  expect(hand().over).toBe(crate);
});

test('a cursor rig drags a thing under the cursor, and the camera does not orbit meanwhile', async () => {
  const { world, keyboard, mouse, look, run } = await desk();
  const camera = world.spawn({ position: [0, 0, 10] }, Camera({ fov: 90 }), OrbitCamera());
  world.spawn({}, Rig({ aim: 'cursor' }));
  const crate = world.spawn({ position: [0, 0, -1] }, cube(2), Grabbable());
  run(0.05);
  mouse.point([100, 50]);
  mouse.set('left', 1);
  run(0.05);
  mouse.point([150, 50]);
  look(0.3);
  keyboard.set('ShiftLeft', 1);
  run(0.05);
  mouse.set('left', 0);
  run(0.5);
  expectNear(crate.worldPosition, [10 * Math.SQRT1_2, 0, 9 - 10 * Math.SQRT1_2], 1e-6);
  expectNear(camera.worldPosition, [0, 0, 10]);
});

test('tracked hands have their own actions, turn what they hold, and pass it from one to the other', async () => {
  const { world, input, run, heard } = await desk({ actions: { left: { bindings: ['glove/fist'] } } });
  const rig = world.spawn({}, Rig({ aim: 'tracked' }));
  const left = world.spawn({ parent: rig, position: [1, 0, 0] }, Hand({ grab: 'left' }));
  const crate = world.spawn({ position: [1, 0, -1] }, cube(), Grabbable());
  const released = heard(Grabbable.events.released);
  input.connect({ kind: 'glove' }).set('fist', 1);
  run(0.05);
  left.rotateX(Math.PI / 2);
  run(0.05);
  expectNear([...crate.worldPosition, ...forward(crate)], [1, 1, 0, 0, 1, 0], 1e-6);
  rig.get(Rig).wand.set(Hand, { held: crate });
  run(0.05);
  expect([left.get(Hand).held, released.length, crate.worldPosition[0] < 0.01]).toEqual([null, 1, true]);
});

test('it takes a thing through a portal, holds it there, and brings it back', async () => {
  const { world, hand, mouse, tap, look, run } = await person();
  const hall = world.spawn({}, Sector());
  const exit = world.spawn({ parent: hall, position: [50, 1.64, 0] });
  world.spawn({ position: [0, 1.64, -0.5] }, Portal({ exit }));
  const crate = world.spawn({ parent: hall, position: [50, 1.64, 1.5] }, cube(), Grabbable());
  tap('left', mouse);
  run(0.1);
  expect([hand().held === crate, sectorOf(crate) === hall]).toEqual([true, true]);
  const depth = crate.worldPosition[2];
  expect(depth).toSatisfy((z) => z > 0.3 && z < 1);
  look(Math.PI);
  run(0.1);
  expect(sectorOf(crate)).toBe(null);
  expectNear(crate.worldPosition, [0, 1.44, depth + 0.5], 1e-5);
});

test('it lets go when the thing is destroyed or the rig is turned off', async () => {
  const { world, me, hand, run, heard } = await person();
  const [first, second] = [0, 1].map(() => world.spawn({}, cube(), Grabbable()));
  const released = heard(Grabbable.events.released);
  for (const [crate, end] of [
    [first, () => first.destroy()],
    [second, () => me.set(Rig, { enabled: false })],
  ]) {
    me.get(Rig).wand.set(Hand, { held: crate });
    run(0.05);
    end();
    run(0.05);
    expect(hand().held).toBe(null);
  }
  expect(released).toHaveLength(2);
});
