import { Camera, createEngine, Random } from 'cyclorama';
import { Label } from 'cyclorama/ui';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrangeLabels, GAP } from '../../src/ui/text/arrange.ts';
import { Board } from '../../src/ui/text/board.ts';
import { Roster } from '../../src/ui/text/roster.ts';

const open = (right: number, bottom: number) => ({ free: { left: 0, top: 0, right, bottom }, boxes: [] });
const OPEN = open(640, 480);
const SEEDED = { seed: 15, numRuns: 100 };
const whole = (min: number, max: number) => fc.integer({ min, max });
const claims = fc.array(
  fc.record({
    x: whole(0, 640),
    y: whole(0, 480),
    width: whole(10, 700),
    height: whole(10, 80),
    leader: whole(0, 60),
    priority: whole(0, 3),
    held: whole(-1, 79),
    stays: fc.boolean(),
  }),
  { maxLength: 60, size: 'max' },
);
const plain = { width: 80, height: 22, leader: 28, priority: 0, held: -1 };

test('labels stay inside what is free, and overlap neither each other nor what covers the view', () => {
  fc.assert(
    fc.property(claims, whole(0, 600), whole(0, 400), (all, left, top) => {
      const free = { left: 10, top: 56, right: 620, bottom: 424 };
      const cover = { free, boxes: [{ left, top, right: left + 150, bottom: top + 90 }] };
      const boxes = arrangeLabels(all, cover).flatMap((place, i) =>
        place ? [[place.left, place.top, place.left + all[i].width, place.top + all[i].height]] : [],
      );
      for (const [i, a] of boxes.entries()) {
        expect(Math.min(a[0] - 10, a[1] - 56, 620 - a[2], 424 - a[3])).toBeGreaterThanOrEqual(GAP - 1e-9);
        const gaps = [...boxes.slice(i + 1), [left, top, left + 150, top + 90]].map((b) =>
          Math.max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3]),
        );
        expect(Math.min(...gaps)).toBeGreaterThanOrEqual(GAP - 1e-9);
      }
    }),
    SEEDED,
  );
});

test('one that outranks all others has a place if it fits the view', () => {
  fc.assert(
    fc.property(claims, whole(0, 640), whole(0, 480), (all, x, y) => {
      expect(arrangeLabels([...all, { ...plain, x, y, priority: 4 }], OPEN).at(-1)).not.toBeNull();
    }),
    SEEDED,
  );
});

test('where there is room for few, the highest priorities have it', () => {
  const all = Array.from({ length: 30 }, (_, i) => ({ ...plain, x: 50, y: 50, width: 90, priority: (i * 7) % 30 }));
  const kept = arrangeLabels(all, open(100, 100)).flatMap((place, i) => (place ? all[i].priority : []));
  expect(kept.length).toBeGreaterThan(1);
  expect(kept.sort((a, b) => b - a)).toEqual(kept.map((_, rank) => 29 - rank));
});

/** Points on a turning ball. */
function ball(seed: number, count: number) {
  const random = new Random(seed);
  const points = Array.from({ length: count }, () => [random.range(0, 7), random.range(-1, 1)]);
  return (turn: number) =>
    points.map(([angle, up]) => ({
      ...plain,
      x: 320 + 170 * Math.sqrt(1 - up * up) * Math.cos(angle + turn),
      y: 240 + 170 * up,
    }));
}

test('with room to spare, few points are covered and few leaders cross', () => {
  let [covered, crossed, placed] = [0, 0, 0];
  for (let seed = 0; seed < 20; seed++) {
    const all = ball(seed, 20)(0);
    const places = arrangeLabels(all, OPEN);
    const clamp = (value, low, span) => Math.max(low, Math.min(low + span, value));
    const tips = places.map(({ left, top }, i) => ({ x: clamp(all[i].x, left, 80), y: clamp(all[i].y, top, 22) }));
    const turn = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    for (const [i, { left, top }] of places.entries()) {
      placed++;
      covered += all.filter(({ x, y }) => x > left && x < left + 80 && y > top && y < top + 22).length;
      const splits = (a, b) => turn(all[a], tips[a], all[b]) * turn(all[a], tips[a], tips[b]) < 0;
      for (let j = 0; j < i; j++) crossed += Number(splits(i, j) && splits(j, i));
    }
  }
  expect(covered / placed).toBeLessThan(0.01);
  expect(crossed / placed).toBeLessThan(0.02);
});

test('labels hold their places as their points move, and come to rest when those do', () => {
  const at = ball(3, 30);
  const movesWith = (remembers: boolean, turnOf: (frame: number) => number) => {
    let [slots, moves] = [[], []];
    for (let frame = 0; frame < 240; frame++) {
      const all = at(turnOf(frame)).map((claim, i) => ({ ...claim, held: remembers ? (slots[i] ?? -1) : -1 }));
      const next = arrangeLabels(all, OPEN).map((place) => place?.slot ?? -1);
      [slots, moves] = [next, [...moves, next.filter((slot, i) => frame > 0 && slot !== slots[i]).length]];
    }
    return moves;
  };
  const total = (moves: number[]) => moves.reduce((sum, count) => sum + count);
  const [calm, fresh] = [true, false].map((remembers) => total(movesWith(remembers, (frame) => frame / 240)));
  expect(calm).toBeLessThan(fresh / 4);
  expect(total(movesWith(true, (frame) => Math.min(frame, 100) / 240).slice(110))).toBe(0);
});

test('a running board takes a crowd in turns, never shows two on one spot, and comes to rest', async () => {
  const engine = await createEngine();
  const { world } = engine;
  world.spawn({ position: [0, 0, 5] }, Camera());
  const random = new Random(4);
  for (let i = 0; i < 120; i++)
    world.spawn({ position: [random.range(-3, 3), random.range(-2, 2), 0] }, Label({ text: 'a' }));
  const [roster, board] = [new Roster(world, Label), new Board(world)];
  const settle = () => {
    let frames = 0;
    roster.update();
    do board.update(roster.members, engine.observer.views(4 / 3)[0], [640, 480], OPEN, () => [60, 20], 1 / 60);
    while (board.restless && ++frames < 500);
    const corners = board.posted.map(({ x, y, offset }) => [x + offset[0], y + offset[1]]);
    const overlaps = corners.filter(([x, y], i) =>
      corners.slice(i + 1).some(([u, v]) => Math.abs(x - u) < 60 && Math.abs(y - v) < 20),
    );
    expect([frames < 100, corners.length > 80, overlaps]).toEqual([true, true, []]);
  };
  settle();
  const urgent = world.spawn({}, Label({ text: 'b', priority: 1 }));
  settle();
  expect(board.posted.some(({ member }) => member.node === urgent)).toBe(true);
  engine.dispose();
});
