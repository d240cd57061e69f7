import { join } from 'node:path';
import { box, createEngine, Mesh, material } from 'cyclorama';
import { Collider, Physics, physics } from 'cyclorama/physics';
import { Box3, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { Pose } from '../../src/cameras/pose.ts';
import { Stage } from '../../src/viewer/stage/stage.ts';
import { findFloor, guessScale } from '../../src/viewer/walk/floor.ts';
import { Play } from '../../src/viewer/walk/play.ts';
import { expectNear } from '../core/checks.ts';
import { PROJECT } from '../support/needs.ts';

const sized = (x, y, z) => new Box3(new Vector3(-x / 2, 0, -z / 2), new Vector3(x / 2, y, z / 2));

/** Where a walker starts among boxes, each given as its centre and size, from an eye that looks at the origin. */
async function start(eye, blocks) {
  const engine = await createEngine({ plugins: [physics()] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const bounds = new Box3();
  for (const [position, size, look] of blocks) {
    world.spawn({ position }, Mesh({ geometry: box(...size), material: material(look) }));
    bounds.union(new Box3().setFromCenterAndSize(new Vector3(...position), new Vector3(...size)));
  }
  const view = new Pose().face(new Vector3(...eye).negate());
  view.position.set(...eye);
  return (
    findFloor({ world, physics: engine.get(Physics), sector: null, box: bounds, scale: 1 }, view)?.toArray() ?? null
  );
}

const GROUND = [
  [0, -0.5, 0],
  [60, 1, 60],
];

test('from above it starts in the street, and neither on nor in the block that it looks at', async () => {
  const [x, y, z] = await start(
    [0, 80, 40],
    [
      GROUND,
      [
        [0, 5, 0],
        [10, 10, 10],
      ],
    ],
  );
  expect(y).toBeCloseTo(0, 5);
  expect(Math.max(Math.abs(x), Math.abs(z))).toSatisfy((out) => out > 5.3 && out < 16);
});

test('it starts on the bank, and neither on the water nor under it', async () => {
  const water = [[0, 2, 10], [60, 4, 40], { roughness: 0.1 }];
  expect(
    (
      await start(
        [0, 80, 40],
        [
          GROUND,
          water,
          [
            [0, 2.5, -20],
            [60, 5, 20],
          ],
        ],
      )
    )[1],
  ).toBeCloseTo(5, 5);
});

test('from inside it starts on the storey that it is in', async () => {
  const storeys = [3, 6].map((y) => [
    [0, y - 0.1, 0],
    [20, 0.2, 20],
  ]);
  expect(await start([2, 4.5, 2], [GROUND, ...storeys])).toEqual([2, expect.closeTo(3, 5), 2]);
});

test('a crate is no floor, nor is the top of a fence', async () => {
  expect(
    await start(
      [3, 3, 3],
      [
        [
          [0, 0, 0],
          [2, 2, 2],
        ],
      ],
    ),
  ).toBe(null);
  expect(
    await start(
      [3, 3, 3],
      [
        [
          [0, 0, 0],
          [30, 2, 0.2],
        ],
      ],
    ),
  ).toBe(null);
});

test('a house in millimetres or centimetres gets a walker to suit, but land and a house in metres do not', () => {
  const boxes = [
    sized(12, 6, 9),
    sized(1200, 600, 900),
    sized(12_000, 6000, 9000),
    sized(40_000, 2500, 40_000),
    sized(0.1, 0.05, 0.1),
  ];
  expect([...boxes, new Box3()].map(guessScale)).toEqual([1, 100, 1000, 1, 0.1, 1]);
});

test.each([1, 100, 1000])(
  'in a hall built at a scale of %f, the walker stands, climbs a step and stops at the wall',
  async (unit) => {
    const engine = await createEngine();
    const hall = engine.world.spawn({ scale: unit });
    const block = (position, size) => engine.world.spawn({ parent: hall, position }, Mesh({ geometry: box(...size) }));
    block([0, -0.1, 0], [9, 0.2, 9]);
    block([0, 0.1, -3], [9, 0.2, 3]);
    block([0, 1.5, -4], [9, 3, 0.2]);
    const stage = new Stage(engine, { aspect: 1 }, false);
    Object.assign(stage.pose, { yaw: 0, pitch: 0 }).position.set(0, 2 * unit, unit);
    stage.apply();
    const play = new Play(engine, stage, false);
    await play.walk(0);
    const keyboard = play.input.connect({ kind: 'keyboard' });
    keyboard.set('KeyW', 1);
    for (let frame = 0; frame < 240; frame++) engine.step();
    // The wall's face, less the capsule's radius and its skin.
    expectNear(play.foothold.position, [0, 0.2 * unit, (-3.9 + 0.27 + 0.02) * unit], 1e-3);
    engine.dispose();
  },
);

/** Opens a scene as the viewer would, and walks in it for a second. */
async function walkIn(build) {
  const engine = await createEngine({ plugins: [physics()] });
  onTestFinished(() => engine.dispose());
  await build(engine.world, engine);
  const stage = new Stage(engine, { aspect: 1.5 }, false);
  const play = new Play(engine, stage, false);
  await play.walk(0);
  for (let frame = 0; frame < 60; frame++) engine.step();
  return { ...play.foothold, unseenFloor: engine.world.find('unseen floor') };
}

test.each([
  ['nothing', []],
  ['a crate', [0]],
  ['two crates far apart', [-6, 6]],
])('a floor that is only a collider is stood on, with %s to be seen above it', async (_, places) => {
  const { position, unseenFloor } = await walkIn((world) => {
    world.spawn({ position: [0, 1.5, 0] }, Collider({ shape: 'box', size: [30, 1, 30] }));
    for (const x of places) world.spawn({ position: [x, 6, 0] }, Mesh({ geometry: box(1) }));
  });
  expect([position[1], unseenFloor ?? null]).toEqual([expect.closeTo(2, 2), null]);
});

test('it does not start inside an unseen wall', async () => {
  const { position } = await walkIn((world) => {
    world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(40, 1, 40) }));
    world.spawn({ position: [0, 10, 0] }, Collider({ shape: 'box', role: 'barrier', size: [16, 20, 16] }));
  });
  expect([Math.max(Math.abs(position[0]), Math.abs(position[2])) > 8.5, position[1]]).toEqual([
    true,
    expect.closeTo(0, 2),
  ]);
});

test('on a small stage it starts back from the middle, and looks at that', async () => {
  const { position, look } = await walkIn((world) =>
    world.spawn({ position: [0, -0.1, 0] }, Mesh({ geometry: box(10, 0.2, 4) })),
  );
  const [x, , z] = position;
  expect(Math.hypot(x, z)).toBeGreaterThan(2);
  expect([look.yaw, look.pitch < -0.2]).toEqual([expect.closeTo(Math.atan2(x, z), 2), true]);
});

test('seen from outside, it starts in the open and not under a hull', async () => {
  const [x, y, z] = await start(
    [0, 80, 40],
    [
      GROUND,
      [
        [0, 6, 0],
        [24, 6, 24],
      ],
    ],
  );
  expect([Math.max(Math.abs(x), Math.abs(z)) > 12, y]).toEqual([true, expect.closeTo(0, 5)]);
});

test("in the DotScene example it starts on the ramp's side of the unseen wall", async () => {
  const { position } = await walkIn((_, engine) => engine.load(join(PROJECT, 'examples/dotscene/ramp.scene')));
  expect([position[0] < 2, position[1]]).toEqual([true, expect.closeTo(0, 2)]);
});
