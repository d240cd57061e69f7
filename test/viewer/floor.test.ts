import { box, createEngine, Mesh } from 'cyclorama';
import { Box3, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Pose } from '../../src/cameras/pose.ts';
import { findFloor, guessScale } from '../../src/viewer/walk/floor.ts';

const sized = (x, y, z) => new Box3(new Vector3(-x / 2, 0, -z / 2), new Vector3(x / 2, y, z / 2));

/** Where a walker starts among boxes, each given as its centre and size, from an eye that looks at the origin. */
async function start(eye, blocks) {
  const { world } = await createEngine();
  const bounds = new Box3();
  for (const [position, size] of blocks) {
    world.spawn({ position }, Mesh({ geometry: box(...size) }));
    bounds.union(new Box3().setFromCenterAndSize(new Vector3(...position), new Vector3(...size)));
  }
  const view = new Pose().face(new Vector3(...eye).negate());
  view.position.set(...eye);
  return findFloor({ world, sector: null, box: bounds, scale: 1 }, view)?.toArray() ?? null;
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
