import fc from 'fast-check';
import { Box3, Matrix4, Plane, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import type { Node } from '../../src/core/node.ts';
import { World } from '../../src/core/world.ts';
import { box } from '../../src/geometry/primitives.ts';
import { GroupMaterial, Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { SlotFlag, Slots } from '../../src/visibility/slots.ts';
import { expectNear, seeded } from '../core/checks.ts';
import { anyEdits, apply, createStage, nodesOf } from '../core/edits.ts';

const rounds = fc.array(
  fc.record({
    edits: anyEdits,
    undo: fc.constantFrom(false, false, false, true),
    update: fc.constantFrom(true, true, false),
    origin: fc.constantFrom([0, 0, 0], [0, 0, 0], [8, -4, 2]),
  }),
  { minLength: 1, maxLength: 6 },
);

function play(script, check: (slots: Slots, nodes: Node[]) => void, prepare = () => {}) {
  const stage = createStage();
  const slots = new Slots(stage.world);
  prepare();
  for (const [index, { edits, undo, update, origin }] of script.entries()) {
    if (undo) stage.world.transaction(() => apply(stage, edits)).revert();
    else apply(stage, edits);
    if (!update && index < script.length - 1) continue;
    slots.update(origin);
    check(slots, nodesOf(stage.world));
  }
}

/** What should be drawn for a node, from the documented rules and nothing kept. */
function rebuild(node: Node, origin) {
  const mesh = node.drawn(Mesh);
  const line = [node];
  while (line.at(-1).parent) line.push(line.at(-1).parent);
  const looks = line.map((each) => each.drawn(Look)).filter(Boolean);
  const groups = line.map((each) => each.drawn(GroupMaterial)).filter((group) => group?.material);
  const product = (read) => looks.reduce((result, look) => result * read(look), 1);
  const opacity = product((look) => look.opacity);
  if (!mesh?.geometry || !node.shown || opacity === 0) return null;
  const wireframe = looks.find((look) => look.wireframe !== null)?.wireframe ?? false;
  const matrix = new Matrix4()
    .makeTranslation(...origin.map((x) => -x))
    .multiply(new Matrix4().fromArray(node.drawnMatrix))
    .multiply(new Matrix4().makeTranslation(...mesh.geometry.values.origin));
  return {
    geometry: mesh.geometry,
    material: groups.find((group) => group.override)?.material ?? mesh.material ?? groups[0]?.material ?? null,
    look: { opacity, wireframe, tint: [0, 1, 2].map((channel) => product((look) => look.tint[channel])) },
    casts: mesh.castShadow && !wireframe,
    receives: mesh.receiveShadow,
    mirrored: matrix.determinant() < 0,
    matrix,
    box: new Box3().setFromArray(mesh.geometry.values.positions).applyMatrix4(matrix),
  };
}

function readSlot(slots: Slots, slot: number) {
  const flags = slots.flags.data[slot];
  if (!(flags & SlotFlag.Drawn)) return null;
  const { opacity, wireframe, tint } = slots.inherited[slot];
  return {
    geometry: slots.geometries[slot],
    material: slots.materials[slot],
    look: { opacity, wireframe, tint },
    casts: (flags & SlotFlag.CastsShadow) !== 0,
    receives: (flags & SlotFlag.ReceivesShadow) !== 0,
    mirrored: slots.states.data[slot] === 1,
  };
}

const matrixOf = (slots: Slots, slot: number) => slots.matrices.data.slice(slot * 12, slot * 12 + 12);

function expectSlot(style, matrix, expected) {
  if (!expected) return expect(style ?? null).toBe(null);
  const { matrix: expectedMatrix, box: _, ...expectedStyle } = expected;
  expect(style?.geometry === expected.geometry && style.material === expected.material).toBe(true);
  expect(style).toEqual(expectedStyle);
  expectNear(matrix, expectedMatrix.clone().transpose().elements.slice(0, 12), 1e-6);
}

describe('after any run of edits', () => {
  test('each slot equals a full rebuild', () => {
    const check = (slots, nodes) => {
      for (const node of nodes) {
        expectSlot(readSlot(slots, node.index), matrixOf(slots, node.index), rebuild(node, slots.origin));
      }
    };
    fc.assert(
      fc.property(rounds, (script) => play(script, check)),
      seeded(150),
    );
  });

  test('a renderer that copies only the placed and restyled slots equals a full rebuild', () => {
    const [styles, matrices] = [new Map(), new Map()];
    const check = (slots, nodes) => {
      for (const slot of slots.restyled) styles.set(slot, readSlot(slots, slot));
      for (const slot of slots.placed.data.subarray(0, slots.placedCount)) matrices.set(slot, matrixOf(slots, slot));
      const expected = new Map(nodes.map((node) => [node.index, rebuild(node, slots.origin)]));
      for (let slot = 0; slot < slots.end; slot++) expectSlot(styles.get(slot), matrices.get(slot), expected.get(slot));
    };
    fc.assert(
      fc.property(rounds, (script) => play(script, check, () => styles.clear())),
      seeded(150),
    );
  });

  test('culling and bounds equal brute force', () => {
    const coordinate = fc.integer({ min: -10, max: 10 });
    const plane = fc
      .tuple(coordinate, coordinate, coordinate, coordinate)
      .map(([x, y, z, w]) => new Plane(new Vector3(x, y, z + 0.3).normalize(), w + 5.01));
    const property = fc.property(rounds, fc.array(plane, { maxLength: 4 }), fc.boolean(), (script, planes, shadow) =>
      play(script, (slots, nodes) => {
        const wanted = shadow ? SlotFlag.CastsShadow : SlotFlag.Drawn;
        const count = slots.cull(planes, wanted);
        const kept = new Set(slots.visible.data.subarray(0, count));
        const union = new Box3();
        for (const node of nodes) {
          const drawn = rebuild(node, slots.origin);
          if (!drawn || (shadow && !drawn.casts)) continue;
          union.union(drawn.box);
          const farthest = ({ normal }) =>
            new Vector3(...['x', 'y', 'z'].map((axis) => drawn.box[normal[axis] > 0 ? 'max' : 'min'][axis]));
          const margin = Math.min(...planes.map((each) => each.distanceToPoint(farthest(each))));
          const wasKept = kept.delete(node.index);
          // Within single precision of a plane, either answer is right.
          if (Math.abs(margin) > 1e-3) expect(wasKept).toBe(margin > 0);
        }
        expect([...kept]).toEqual([]);
        const bounds = slots.bounds(wanted);
        if (union.isEmpty()) expect(bounds).toBe(null);
        else expectNear([...bounds.min, ...bounds.max], [...union.min, ...union.max], 1e-5);
      }),
    );
    fc.assert(property, seeded(100));
  });
});

describe('slots', () => {
  const cube = Mesh({ geometry: box() });

  test('cost what changed, not what exists', () => {
    const world = new World();
    const groups = Array.from({ length: 100 }, () => world.spawn());
    for (const parent of groups) for (let i = 0; i < 10; i++) world.spawn({ parent }, cube);
    const slots = new Slots(world);
    const work = () => slots.update() && [slots.placedCount, slots.restyled.length];
    expect([work(), work()]).toEqual([
      [1000, 1000],
      [0, 0],
    ]);
    groups[7].rotateY(1);
    expect(work()).toEqual([10, 0]);
    groups[8].set(Look, { tint: 'red' });
    expect(work()).toEqual([0, 10]);
  });

  test('inherit a material and a look with no material made', () => {
    const world = new World();
    const [paint, own] = [material(), material()];
    const top = world.spawn({}, GroupMaterial({ material: paint }), Look({ tint: [1, 0.5, 0], opacity: 0.5 }));
    const bare = world.spawn({ parent: world.spawn({ parent: top }, Look({ opacity: 0.5 })) }, cube);
    const painted = world.spawn({ parent: top }, cube).set(Mesh, { material: own });
    const slots = new Slots(world);
    const usesPaint = () => slots.update() && [bare, painted].map((node) => slots.materials[node.index] === paint);
    expect(usesPaint()).toEqual([true, false]);
    expect(slots.inherited[bare.index]).toMatchObject({ tint: [1, 0.5, 0], opacity: 0.25 });
    top.set(GroupMaterial, { override: true });
    expect([usesPaint(), world.assets.size]).toEqual([[true, true], 3]);
  });

  test('leave out and name a node whose transform is not a number, until it is mended', () => {
    const world = new World();
    const broken = [];
    const slots = new Slots(world);
    slots.watch({ updated() {}, broken: (node) => broken.push(node.name) });
    const bad = world.spawn({ name: 'bad' }, cube).setPosition(Number.NaN, 0, 0);
    world.spawn({}, cube);
    const drawn = () => slots.update() && slots.cull([]);
    expect([drawn(), drawn(), broken]).toEqual([1, 1, ['bad']]);
    bad.setPosition(0, 0, 0);
    expect(drawn()).toBe(2);
  });

  test('are found when shown again, or moved, far from the rest', () => {
    const world = new World();
    const [lone, roaming] = [100, 0, 0].map((x) => world.spawn({ position: [x, 0, 0] }, cube));
    const slots = new Slots(world);
    const beyond = (x: number) => slots.update() && slots.cull([new Plane(new Vector3(1, 0, 0), -x)]);
    lone.visible = false;
    expect([beyond(0), beyond(50)]).toEqual([2, 0]);
    lone.visible = true;
    expect(beyond(50)).toBe(1);
    roaming.setPosition(300, 0, 0);
    expect(beyond(200)).toBe(1);
  });

  test('keep a millimetre 10,000 km out, and leave the world whole when disposed', () => {
    const world = new World();
    const node = world.spawn({ position: [1e7 + 0.001, 0, 0] }, cube);
    const slots = new Slots(world);
    slots.update([1e7, 0, 0]);
    expect(matrixOf(slots, node.index)[3]).toBeCloseTo(0.001, 8);
    node.override({ position: [1, 2, 3] });
    slots.dispose();
    expect([node.worldPosition[0], node.drawnMatrix[14]]).toEqual([1e7 + 0.001, 3]);
  });
});
