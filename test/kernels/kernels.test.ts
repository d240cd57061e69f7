import fc from 'fast-check';
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { Arena, Rows } from '../../src/kernels/arena.ts';
import { LINKS, SlotState } from '../../src/kernels/layout.ts';
import { expectNear, seeded } from '../core/checks.ts';

// Quarters are exact in single precision, so that a box touching a plane has one right answer.
const number = fc.integer({ min: -40, max: 40 }).map((quarters) => quarters / 4);
const numbers = (count: number, each = number) => fc.array(each, { minLength: count, maxLength: count });
const many = <T>(each: fc.Arbitrary<T>) => fc.array(each, { maxLength: 40, size: 'max' });
const size = number.map(Math.abs);
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Copies arrays into a fresh memory, each followed by zeros. Read `data` and `at` afterwards. */
function load<Names extends string>(arrays: Record<Names, Float64Array | Float32Array | Uint32Array | Uint8Array>) {
  const arena = new Arena();
  const rows = new Rows(arena);
  rows.reserve(1024);
  const columns = Object.entries(arrays).map(([name, array]) => {
    const column = rows.column(array.constructor);
    column.data.set(array);
    return [name, column];
  });
  return { kernels: arena.kernels, ...Object.fromEntries(columns) };
}

const topRows = (matrix: Matrix4) => matrix.clone().transpose().elements.slice(0, 12);

describe('the transform kernels', () => {
  const local = fc.record({
    position: numbers(3),
    rotation: numbers(4).filter((q) => q.some(Boolean)),
    stretch: numbers(
      6,
      number.map((x) => x / 5),
    ),
  });
  const forests = many(fc.record({ up: fc.nat(), stale: fc.boolean(), local, override: local, mask: fc.nat(7) })).map(
    (nodes) => nodes.map((node, index) => ({ ...node, index: index + 1, parent: node.up % (index + 1) })),
  );
  const ancestry = (forest, index: number) => (index ? [...ancestry(forest, forest[index - 1].parent), index] : []);
  const isStale = (forest, index: number) => ancestry(forest, index).some((at) => forest[at - 1].stale);
  const rowsOf = (locals) =>
    Float64Array.from([...range(13), ...locals.flatMap((l) => [...l.position, ...l.rotation, ...l.stretch])]);

  function loadForest(forest) {
    const links = new Uint32Array((forest.length + 1) * LINKS);
    for (const { index, parent } of forest.toReversed()) {
      links[index * LINKS] = parent;
      links[index * LINKS + 2] = links[parent * LINKS + 1];
      links[parent * LINKS + 1] = index;
    }
    return load({
      links,
      list: Uint32Array.from(forest, (node) => node.index),
      backwards: Uint32Array.from(forest, (node) => node.index).reverse(),
      stale: Uint8Array.from([0, ...forest.map((node) => Number(node.stale))]),
      masks: Uint8Array.from([0, ...forest.map((node) => node.mask)]),
      locals: rowsOf(forest.map((node) => node.local)),
      overrides: rowsOf(forest.map((node) => node.override)),
      worlds: Float64Array.from(topRows(new Matrix4())),
      out: new Uint32Array(),
    });
  }

  test("compose equals three's matrix products, with and without overrides", () => {
    const property = fc.property(forests, fc.boolean(), (forest, masked) => {
      const { kernels, list, links, locals, worlds, overrides, masks } = loadForest(forest);
      kernels.compose(list.at, forest.length, links.at, locals.at, worlds.at, overrides.at, masked ? masks.at : 0);
      const expected = [new Matrix4()];
      for (const { index, parent, local, override, mask } of forest) {
        const from = (bit: number) => (masked && mask & bit ? override : local);
        const [sx, sy, sz, xy, xz, yz] = from(4).stretch;
        expected[index] = expected[parent]
          .clone()
          .multiply(new Matrix4().makeTranslation(...from(1).position))
          .multiply(new Matrix4().makeRotationFromQuaternion(new Quaternion(...from(2).rotation).normalize()))
          .multiply(new Matrix4().set(sx, xy, xz, 0, 0, sy, yz, 0, 0, 0, sz, 0, 0, 0, 0, 1));
        expectNear(worlds.data.subarray(index * 12, index * 12 + 12), topRows(expected[index]), 1e-11);
      }
    });
    fc.assert(property, seeded(100));
  });

  test('collectStale lists each node under a stale one once, after its parent', () => {
    const property = fc.property(forests, fc.constantFrom('list', 'backwards'), (forest, order) => {
      const { kernels, links, stale, out, [order]: roots } = loadForest(forest);
      const listed = [
        ...out.data.subarray(0, kernels.collectStale(roots.at, forest.length, links.at, stale.at, out.at)),
      ];
      const expected = forest.filter(({ index }) => isStale(forest, index));
      expect(listed.toSorted((a, b) => a - b)).toEqual(expected.map(({ index }) => index));
      for (const { index, parent } of expected) expect(listed.indexOf(parent)).toBeLessThan(listed.indexOf(index));
      expect(stale.data.some(Boolean)).toBe(false);
    });
    fc.assert(property, seeded(100));
  });

  test('stalePath lists the way down from the topmost stale ancestor', () => {
    const property = fc.property(forests, (forest) => {
      const { kernels, links, stale, out } = loadForest(forest);
      for (const { index } of forest) {
        const path = out.data.subarray(0, kernels.stalePath(index, links.at, stale.at, out.at));
        expect([...path]).toEqual(ancestry(forest, index).filter((at) => isStale(forest, at)));
      }
    });
    fc.assert(property, seeded(50));
  });
});

describe('placeSlots', () => {
  const slots = many(
    fc.record({
      rows: numbers(12),
      origin: numbers(3),
      centre: numbers(3),
      half: numbers(3, size),
      poison: fc.constantFrom(0, 0, 0, 0, Number.NaN, Number.POSITIVE_INFINITY),
      spot: fc.nat(11),
      state: fc.nat(2),
    }),
  );

  test('gives the box of the eight corners, relative to a far origin, and finds mirrored and broken slots', () => {
    const property = fc.property(slots, fc.constantFrom(0, 1e7 + 0.125), (all, far) => {
      const worldOf = ({ rows, poison, spot }) =>
        rows.map((value, at) => value + (at % 4 === 3 ? far : 0) + (at === spot ? poison : 0));
      const { kernels, list, worlds, shapeOf, shapes, matrices, boxes, states, flipped } = load({
        list: Uint32Array.from(all.keys()),
        worlds: Float64Array.from(all.flatMap(worldOf)),
        shapeOf: Uint32Array.from(all.keys()).reverse(),
        shapes: Float64Array.from(
          all.toReversed().flatMap((slot) => [...slot.origin, ...slot.centre, ...slot.half, 0, 1]),
        ),
        matrices: new Float32Array(),
        boxes: new Float32Array(),
        states: Uint8Array.from(all, (slot) => slot.state),
        flipped: new Uint32Array(),
      });
      const sources = [list.at, all.length, worlds.at, shapeOf.at, shapes.at];
      const flips = kernels.placeSlots(...sources, far, far, far, matrices.at, boxes.at, states.at, flipped.at);

      const expectedStates = all.map(({ rows, origin, centre, half, poison }, slot) => {
        if (poison !== 0) return SlotState.Broken;
        const matrix = new Matrix4().set(...rows, 0, 0, 0, 1).multiply(new Matrix4().makeTranslation(...origin));
        const box = new Box3().setFromCenterAndSize(new Vector3(...centre), new Vector3(...half).multiplyScalar(2));
        box.applyMatrix4(matrix);
        expectNear(matrices.data.subarray(slot * 12, slot * 12 + 12), topRows(matrix), 1e-7);
        const corners = [0, 4].map((at) => new Vector3().fromArray(boxes.data, slot * 8 + at));
        expect(new Box3(...corners).containsBox(box)).toBe(true);
        expectNear([...corners[0], ...corners[1]], [...box.min, ...box.max], 1e-5);
        return matrix.determinant() < 0 ? SlotState.Mirrored : 0;
      });
      expect([...states.data.subarray(0, all.length)]).toEqual(expectedStates);
      const changed = range(all.length).filter((slot) => expectedStates[slot] !== all[slot].state);
      expect([...flipped.data.subarray(0, flips)]).toEqual(changed);
    });
    fc.assert(property, seeded(100));
  });
});

describe('grouping', () => {
  test('groupEntries is a stable sort', () => {
    const property = fc.property(numbers(30, fc.nat(5)), fc.shuffledSubarray(range(30)), (batches, chosen) => {
      const { kernels, list, batchOf, ends, out } = load({
        list: Uint32Array.from(chosen),
        batchOf: Uint32Array.from(batches),
        ends: new Uint32Array(6).fill(99),
        out: new Uint32Array(),
      });
      kernels.groupEntries(list.at, chosen.length, batchOf.at, 6, ends.at, out.at);
      expect([...out.data.subarray(0, chosen.length)]).toEqual(chosen.toSorted((a, b) => batches[a] - batches[b]));
      const upTo = (batch: number) => chosen.filter((slot) => batches[slot] <= batch).length;
      expect([...ends.data.subarray(0, 6)]).toEqual(range(6).map(upTo));
    });
    fc.assert(property, seeded(100));
  });
});

test('columns keep their contents, and new rows are zero, as an arena grows and shrinks', () => {
  const steps = many(fc.record({ action: fc.constantFrom('add', 'grow', 'free'), table: fc.nat(2), n: fc.nat(3000) }));
  const property = fc.property(steps, (script) => {
    const arena = new Arena();
    const tables = range(3).map(() => ({ rows: new Rows(arena), columns: [] }));
    for (const [step, { action, table, n }] of script.entries()) {
      const { rows, columns } = tables[table];
      if (action === 'grow') rows.reserve(n);
      if (action === 'add') {
        const column = rows.column([Uint8Array, Float32Array, Float64Array][n % 3], 1 + (n % 5));
        columns.push({ column, mark: step + 1, filled: 0 });
      }
      if (action === 'free') {
        rows.free();
        columns.length = 0;
      }
      for (const entry of tables.flatMap((each) => each.columns)) {
        const { column, mark, filled } = entry;
        const intact = column.data.length > 0 && column.data.every((value, at) => value === (at < filled ? mark : 0));
        expect([intact, column.at % 16]).toEqual([true, 0]);
        entry.filled = column.data.fill(mark).length;
      }
    }
  });
  fc.assert(property, seeded(30));
});
