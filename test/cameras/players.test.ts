// These run on the real physics.
import { box, Camera, Mesh, Portal, Sector, sectorOf } from 'cyclorama';
import { ChaseCamera, Driver, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Grabbable, Hand, Locomotion, Rig } from 'cyclorama/input';
import { nature, Ocean } from 'cyclorama/nature';
import { Boat, Body, Character, Collider, Joint, Physics, physics, Vehicle } from 'cyclorama/physics';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { desk, drawnAt, forward } from '../input/desk.ts';

const solid = (...size) => [Mesh({ geometry: box(...size) }), Collider()];

async function yard(follows = FirstPersonCamera) {
  const all = await desk({ plugins: [physics({ interpolate: true })] });
  const { engine, world, run } = all;
  world.spawn({ position: [0, -0.5, 0] }, ...solid(60, 1, 60));
  const me = world.spawn({}, Character(), Player(), Rig());
  const camera = world.spawn({}, Camera(), follows({ target: me }));
  run(0.3);
  const wand = me.get(Rig).wand;
  const crateAt = (position) => world.spawn({ position }, ...solid(0.4), Body(), Grabbable());
  return { ...all, me, camera, wand, crateAt, simulation: engine.get(Physics) };
}

test('a player walks and runs where the camera looks, faces that way, and stops when turned off', async () => {
  const { me, keyboard, look, run, simulation } = await yard();
  look(Math.PI / 2, -1);
  keyboard.set('KeyW', 1);
  run(0.5);
  expectNear([...simulation.velocity(me), ...forward(me)], [2.2, 0, 0, 1, 0, 0], 0.01);
  keyboard.set('ShiftLeft', 1);
  keyboard.set('KeyD', 1);
  run(0.5);
  expectNear(simulation.velocity(me), [5 * Math.SQRT1_2, 0, 5 * Math.SQRT1_2], 0.01);
  me.set(Player, { enabled: false });
  run(0.5);
  expectNear(simulation.velocity(me), [0, 0, 0], 0.01);
});

test('seen from behind, it turns to where it goes', async () => {
  const { me, gamepad, run } = await yard(ChaseCamera);
  gamepad.set('leftStickX', -1);
  run(0.5);
  expectNear(forward(me), [-1, 0, 0], 1e-6);
});

test('at 240 frames a second a tap still jumps, and the eye moves evenly between fixed steps', async () => {
  const { engine, me, camera, keyboard, tap, run } = await yard();
  keyboard.set('KeyW', 1);
  run(0.5, 240);
  tap('Space');
  let [top, last] = [0, drawnAt(camera)[2]];
  for (let frame = 0; frame < 240; frame++) {
    engine.step(1 / 240);
    top = Math.max(top, me.position[1]);
    expect(last - drawnAt(camera)[2]).toBeCloseTo(2.2 / 240, 3);
    last = drawnAt(camera)[2];
  }
  expect(top).toBeCloseTo(0.9, 1);
});

test('a tap of crouch stays down and a long press does not, and the eye follows the stance', async () => {
  const { me, camera, keyboard, tap, run } = await yard();
  const stance = (seconds = 1) => {
    run(seconds);
    return [me.get(Character).stance, Math.round(10 * camera.position[1]) / 10];
  };
  tap('KeyC');
  expect(stance()).toEqual(['crouch', expect.closeTo(0.95, 0.5)]);
  tap('KeyZ');
  expect(stance()).toEqual(['crawl', 0.4]);
  keyboard.set('KeyC', 1);
  expect(stance()[0]).toBe('crouch');
  keyboard.set('KeyC', 0);
  expect(stance()).toEqual(['stand', expect.closeTo(1.65, 0.5)]);
});

test('a driver works the pedals, eases the wheel, and parks when turned off', async () => {
  const { world, keyboard, run } = await desk();
  const car = world.spawn({}, Vehicle(), Driver({ steerTime: 0.5 }));
  keyboard.set('KeyW', 1);
  keyboard.set('ArrowLeft', 1);
  run(0.25);
  expect(car.get(Vehicle)).toMatchObject({ throttle: 1, steer: expect.closeTo(-0.5, 9), handbrake: 0 });
  car.set(Driver, { enabled: false });
  run(0.05);
  expect(car.get(Vehicle)).toMatchObject({ throttle: 0, steer: 0, handbrake: 1 });
});

test('a body is lifted, carried, and thrown on a parabola', async () => {
  const { me, wand, crateAt, keyboard, mouse, tap, look, run, simulation } = await yard();
  const crate = crateAt([0, 0.2, -1.44]);
  look(0, -Math.PI / 4);
  run(0.2);
  tap('left', mouse);
  run(0.1);
  look(0, Math.PI / 4);
  keyboard.set('KeyW', 1);
  run(1);
  keyboard.set('KeyW', 0);
  run(0.5);
  expect(wand.get(Hand).held).toBe(crate);
  expectNear(crate.position, [0, 1.44, me.position[2] - 1.13], 0.01);
  const [, y, z] = crate.position;
  tap('right', mouse);
  run(0.4);
  expectNear(crate.position, [0, y - (9.81 * 0.4 ** 2) / 2, z - 8 * 0.4], 0.01);
  expect(simulation.velocity(crate)[2]).toBeCloseTo(-8, 1);
});

test('a carried body stops at a wall, cannot lift its carrier, and is dropped if it is left behind', async () => {
  const { world, me, wand, crateAt, keyboard, look, run } = await yard();
  const crate = crateAt([0, 1.6, -1.2]);
  const wall = world.spawn({ position: [0, 2, -2] }, ...solid(9, 4, 0.1));
  wand.set(Hand, { held: crate });
  keyboard.set('KeyW', 1);
  run(1.5);
  expect(crate.position[2]).toBeGreaterThan(-1.95 + 0.2 - 0.03);
  keyboard.set('KeyW', 0);
  look(Math.PI, -1.5);
  run(1.5);
  expect([wand.get(Hand).held === crate, me.position[1] < 0.05]).toEqual([true, true]);
  wall.setPosition(0, 2, -2);
  me.setPosition(0, 0, -6);
  run(1.5);
  expect(wand.get(Hand).held).toBe(null);
});

test('a door is pulled open on its hinge', async () => {
  const { world, wand, keyboard, mouse, tap, run, simulation } = await yard();
  const hinge = Joint({ type: 'hinge', anchor: [-0.5, 0, 0] });
  const door = world.spawn(
    { position: [-0.4, 1.1, -1.5] },
    ...solid(1, 2, 0.05),
    Body({ mass: 20 }),
    hinge,
    Grabbable(),
  );
  run(0.1);
  tap('left', mouse);
  keyboard.set('KeyS', 1);
  run(0.3);
  keyboard.set('KeyS', 0);
  run(1);
  expect(wand.get(Hand).held).toBe(door);
  expect(Math.abs(simulation.jointPosition(door))).toSatisfy((angle) => angle > 0.4 && angle < 1.1);
  expect(Math.hypot(...simulation.angularVelocity(door))).toBeLessThan(0.1);
});

test.each([
  ['first person', FirstPersonCamera],
  ['chase', ChaseCamera],
])('in %s, a player carries a crate through a portal and walks straight on', async (_name, follows) => {
  const { engine, world, me, camera, wand, crateAt, keyboard, run } = await yard(follows);
  const hall = world.spawn({}, Sector());
  world.spawn({ parent: hall, position: [50, -0.5, 0] }, ...solid(60, 1, 60));
  const door = world.spawn({ position: [0, 2, -3] });
  const size = [2, 4];
  const exit = world.spawn({ parent: hall, position: [50, 2, 0] }, Portal({ exit: door, size })).rotateY(Math.PI / 2);
  door.add(Portal({ exit, size }));
  const crate = crateAt([0, 1.5, -1.2]);
  wand.set(Hand, { held: crate });
  keyboard.set('KeyW', 1);
  run(0.75, 144);
  const gone = () => (sectorOf(camera) === hall ? drawnAt(camera)[0] - 47 : -drawnAt(camera)[2]);
  for (let frame = 0; frame < 3.5 * 144; frame++) {
    const before = gone();
    engine.step(1 / 144);
    expect(Math.abs(gone() - before - 2.2 / 144)).toBeLessThan(0.04);
    expect(gone() > 3).toBe(sectorOf(camera) === hall);
  }
  expect([me, camera, crate].map((node) => sectorOf(node) === hall)).toEqual([true, true, true]);
  expect(wand.get(Hand).held).toBe(crate);
  expectNear(
    [me.worldPosition[2], crate.worldPosition[2], crate.worldPosition[0] - me.worldPosition[0]],
    [0, 0, 1.05],
    0.15,
  );
});

test.each([
  [0.08, 0.9],
  [0.4, 0],
])('a jump that is asked for %f s before landing goes %f m high', async (early, height) => {
  const { me, tap, run } = await yard();
  tap('Space');
  run(2 * Math.sqrt((2 * 0.9) / 9.81) - early);
  tap('Space');
  run(early + Math.sqrt((2 * 0.9) / 9.81));
  expectNear([me.position[1]], [height], 0.05);
});

test('nobody lifts the crate that they stand on, even if it is put in their hand', async () => {
  const { me, camera, wand, crateAt, tap, run } = await yard();
  const crate = crateAt([0, 0.2, 0]).setScale(3, 1, 3);
  me.setPosition(0, 0.4, 0);
  camera.set(FirstPersonCamera, { pitch: -1.5 });
  run(0.5);
  tap('KeyG');
  run(0.1);
  expect(wand.get(Hand)).toMatchObject({ over: null, held: null });
  wand.set(Hand, { held: crate });
  run(2);
  expect(wand.get(Hand).held).toBe(null);
  expectNear(me.position, [0, 0.4, 0], 0.05);
});

async function atSea() {
  const all = await desk({ plugins: [physics(), nature()] });
  all.world.spawn({}, Ocean({ windSpeed: 0 }));
  return { ...all, simulation: all.engine.get(Physics) };
}

test('a player swims level, dives by looking down or by crouching, and rises by jumping', async () => {
  const { world, keyboard, look, run, simulation } = await atSea();
  const me = world.spawn({ position: [0, -1.4, 0] }, Character(), Player(), Rig());
  world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  run(0.2);
  look(0, -0.3);
  keyboard.set('KeyW', 1);
  run(3);
  expectNear(simulation.velocity(me), [0, 0, -1.2], 0.01);
  look(0, -0.7);
  run(3);
  expectNear(simulation.velocity(me), [0, -1.2 * Math.sin(1), -1.2 * Math.cos(1)], 0.01);
  keyboard.set('KeyW', 0);
  keyboard.set('KeyC', 1);
  run(3);
  expectNear(simulation.velocity(me), [0, -1.2, 0], 0.01);
  keyboard.set('KeyC', 0);
  keyboard.set('Space', 1);
  run(8);
  expectNear([me.position[1], ...simulation.velocity(me)], [-0.76 * 1.8, 0, 0, 0], 0.01);
  expect(me.get(Character).stance).toBe('stand');
});

test('a rig with no player swims its body too', async () => {
  const { world, keyboard, run, simulation } = await atSea();
  const me = world.spawn({ position: [0, -1.4, 0] }, Character(), Rig(), Locomotion());
  run(0.2);
  keyboard.set('KeyQ', 1);
  run(2);
  expectNear(simulation.velocity(me), [0, -1.6, 0], 0.01);
  expect(simulation.character(me).submerged).toBe(true);
});

test('a driver hoists sail, which stays set, and furls it on leaving', async () => {
  const { world, keyboard, run } = await atSea();
  const hull = Collider({ size: [1.6, 0.7, 4.5], density: 200 });
  const boat = world.spawn({}, Body(), hull, Boat({ sailArea: 10 }), Driver());
  keyboard.set('KeyW', 1);
  keyboard.set('KeyD', 1);
  run(1);
  expect(boat.get(Boat)).toMatchObject({ throttle: 1, steer: 1, sail: expect.closeTo(0.5) });
  keyboard.set('KeyW', 0);
  run(1);
  expect(boat.get(Boat)).toMatchObject({ throttle: 0, sail: expect.closeTo(0.5) });
  expect(forward(boat)[0]).toBeGreaterThan(0.1);
  boat.set(Driver, { enabled: false });
  run(0.1);
  expect(boat.get(Boat)).toMatchObject({ steer: 0, sail: 0 });
});
