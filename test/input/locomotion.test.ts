import { box, Camera, Mesh, Portal, Sector, sectorOf } from 'cyclorama';
import { FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Locomotion, Rig } from 'cyclorama/input';
import { Character, physics } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { comfortOf } from '../../src/input/locomotion/comfort.ts';
import { desk, drawnAt, forward } from './desk.ts';

const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const block = (world, size, position, parent = null) =>
  world.spawn({ position, parent }, Mesh({ geometry: box(...size) }));

/** A tracked room on a floor, with the head off its middle. */
async function room(settings = {}) {
  const kit = await desk();
  const { world, input, run } = kit;
  const ground = block(world, [60, 1, 60], [0, -0.5, 0]);
  const rig = world.spawn({}, Rig({ aim: 'tracked' }), Locomotion(settings));
  run(1 / 60);
  const { head, wand } = rig.get(Rig);
  head.setPosition(1, 1.6, 0).add(Camera());
  wand.setPosition(1, 1.2, 0);
  const [left, right] = ['leftHand', 'rightHand'].map((kind) => input.connect({ kind }));
  const hold = (device, control, seconds, value = 1) => {
    device.set(control, value);
    run(seconds);
    device.set(control, 0);
    run(0.5);
  };
  return { ...kit, ground, rig, head, wand, left, right, hold };
}

describe.each([
  ['keyboard', { move: 'KeyW', turn: 'Period', teleport: 'KeyJ', grow: 'BracketRight', fly: 'KeyL' }],
  ['gamepad', { move: 'leftStickY', turn: 'right', teleport: 'up', grow: 'start', fly: 'down' }],
  ['controllers', { move: 'stickY', turn: 'stickX', teleport: 'stickY', grow: 'secondary', fly: 'stickPress' }],
])('by %s', (kind, controls) => {
  const open = async (settings = {}) => {
    const kit = await room(settings);
    const deviceFor = (action) => kit[kind] ?? (['move', 'grow'].includes(action) ? kit.left : kit.right);
    return { ...kit, act: (action, seconds) => kit.hold(deviceFor(action), controls[action], seconds) };
  };

  test('it walks level where the head looks, and flies along its gaze', async () => {
    const { head, act } = await open();
    head.rotateY(Math.PI / 2).rotateX(Math.PI / 6);
    act('move', 1);
    expect(drawnAt(head)).toEqual(near([-1, 1.6, 0]));
    act('fly', 0.1);
    act('move', 1);
    expect(drawnAt(head)).toEqual(near([-1 - 4 * Math.cos(Math.PI / 6), 3.6, 0]));
  });

  test('it snaps once about the head, however long that is held', async () => {
    const { head, act } = await open();
    act('turn', 1);
    expect(drawnAt(head)).toEqual(near([1, 1.6, 0]));
    expect(forward(head)).toEqual(near([0.5, 0, -Math.sqrt(0.75)]));
  });

  test('it lands where a throw would', async () => {
    const { head, wand, act } = await open({ range: 10 });
    wand.setPosition(1, 0.5, 0).rotateX(Math.PI / 4);
    act('teleport', 0.1);
    // With v²/g = R, from a height h at 45 degrees: R/2 (1 + √(1 + 4h/R)).
    expect(drawnAt(head)).toEqual(near([1, 1.6, -5 * (1 + Math.sqrt(1.2))], 1));
  });

  test('it grows up to its limit, with its feet on the ground', async () => {
    const { head, act } = await open({ maxScale: 3 });
    act('grow', 0.5);
    expect(drawnAt(head)).toEqual(near([1, 1.6 * Math.exp(0.5), 0]));
    act('grow', 2);
    expect(drawnAt(head)).toEqual(near([1, 4.8, 0]));
  });
});

test('in the air it shrinks about the eyes, and a smooth turn goes by the time', async () => {
  const { rig, head, left, right, hold } = await room({ flying: true, turning: 'smooth', turnSpeed: 1 });
  hold(left, 'primary', 1);
  hold(right, 'stickX', 0.5, -1);
  expect(rig.scale).toEqual(near(Array(3).fill(1 / Math.E)));
  expect(drawnAt(head)).toEqual(near([1, 1.6, 0]));
  expect(forward(head).map((value) => value * Math.E)).toEqual(near([-Math.sin(0.5), 0, -Math.cos(0.5)]));
});

test('walking keeps to the ground', async () => {
  const { world, head, left, hold } = await room();
  block(world, [4, 0.3, 4], [1, 0.15, -3]);
  hold(left, 'stickY', 1);
  expect(drawnAt(head)).toEqual(near([1, 1.9, -2], 2));
});

test.each([
  ['no ground', ({ ground }) => ground.destroy()],
  ['steep ground', ({ world }) => block(world, [9, 0.1, 9], [0, 0, -4]).rotateX(0.8)],
  ['a low roof', ({ world, wand }) => block(world, [9, 0.1, 9], [0, 0.9, -5]) && wand.setPosition(1, 0.5, 0)],
  ['ground in a mirror', ({ world }) => world.spawn({ position: [1, 1, -2] }, Portal({ mirror: true }))],
])('a teleport refuses %s', async (_name, build) => {
  const kit = await room();
  build(kit);
  kit.hold(kit.right, 'stickY', 0.1);
  expect(kit.rig.position).toEqual([0, 0, 0]);
});

test('a teleport shows its ring, jumps while all is black, and leaves nothing in sight', async () => {
  const { world, rig, right, run } = await room();
  right.set('stickY', 1);
  run(0.1);
  const ring = world.find('landing');
  const shown = drawnAt(ring);
  expect(ring.shown).toBe(true);
  right.set('stickY', 0);
  const frames = Array.from({ length: 20 }, () => {
    run(1 / 60);
    return { fade: comfortOf(rig).fade, z: rig.position[2] };
  });
  expect(frames.find(({ z }) => z !== 0)).toEqual({ fade: 1, z: expect.closeTo(shown[2]) });
  expect([frames.at(-1).fade, ring.shown, world.find('teleport fade').shown]).toEqual([0, false, false]);
});

test('a teleport goes through a portal, and comes out turned and resized by it', async () => {
  const { world, rig, head, right, hold } = await room();
  const hall = world.spawn({}, Sector());
  block(world, [99, 1, 99], [100, -0.5, 0], hall);
  const exit = world.spawn({ parent: hall, position: [100, 2, 0], scale: 2 }).rotateY(Math.PI / 2);
  world.spawn({ position: [1, 1, -2] }, Portal({ exit }));
  hold(right, 'stickY', 0.1);
  expect(sectorOf(rig)).toBe(hall);
  expect(drawnAt(head)).toEqual(near([100 + 2 * (Math.sqrt(2 * 12 * 1.2) - 2), 3.2, 0], 1));
  expect(forward(head)).toEqual(near([2, 0, 0]));
});

test('on a desk it turns the camera, teleports the player and flies', async () => {
  const { world, run, tap, keyboard } = await desk({ plugins: [physics()] });
  block(world, [60, 1, 60], [0, -0.5, 0]);
  const me = world.spawn({}, Character(), Player(), Rig(), Locomotion({ snapAngle: Math.PI / 2 }));
  const camera = world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  run(0.2);
  tap('Comma');
  run(0.2);
  expect(forward(camera)).toEqual(near([-1, 0, 0]));
  tap('KeyJ');
  run(0.5);
  expect(me.position[0]).toBeCloseTo(-0.35 - Math.sqrt(2 * 12 * 1.34), 0);
  tap('KeyL');
  keyboard.set('KeyE', 1);
  run(1);
  expect(me.position[1]).toBeGreaterThan(3.5);
});
