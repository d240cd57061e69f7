import fc from 'fast-check';
import { Matrix4, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { partId } from '../../src/core/ids.ts';
import { World } from '../../src/core/world.ts';
import { box } from '../../src/geometry/primitives.ts';
import { Light, Look, Mesh } from '../../src/scene/components.ts';
import { codeOf, expectNear, seeded } from './checks.ts';
import { Link } from './edits.ts';

const QUARTER_TURN_Y = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const names = (nodes) => nodes.map((node) => node.name);
const number = fc.integer({ min: -40, max: 40 }).map((quarters) => quarters / 4);
const vector = fc.tuple(number, number, number);
const affine = fc.tuple(vector, vector, vector, vector).map(([x, y, z, t]) => [...x, 0, ...y, 0, ...z, 0, ...t, 1]);
const invertible = affine.filter((matrix) => Math.abs(new Matrix4().fromArray(matrix).determinant()) > 1);

describe('transforms', () => {
  test('scale, then turn, then move, and are right as soon as an ancestor changes', () => {
    const world = new World();
    const parent = world.spawn({ position: [10, 0, 0], rotation: QUARTER_TURN_Y, scale: [2, 1, 1] });
    const child = world.spawn({ parent, position: [1, 0, 0] });
    expectNear(child.worldPosition, [10, 0, -2]);
    expectNear(child.worldRotation, QUARTER_TURN_Y);
    parent.rotateY(Math.PI / 2);
    expectNear(child.worldPosition, [8, 0, 0]);
  });

  test("rotateX, rotateY and rotateZ turn about the node's own axes", () => {
    const node = new World().spawn().rotateX(0.3).rotateY(0.5).rotateZ(0.7);
    const turn = new Matrix4().makeRotationX(0.3).multiply(new Matrix4().makeRotationY(0.5));
    expectNear(node.worldMatrix, turn.multiply(new Matrix4().makeRotationZ(0.7)).elements);
  });

  test('hold any affine matrix: sheared, mirrored or flat', () => {
    const property = fc.property(affine, (matrix) => {
      const node = new World().spawn({ matrix });
      expectNear(node.matrix, matrix);
      expectNear(node.worldMatrix, matrix);
    });
    const flat = [
      [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 1],
      [0, 0, 0, 0, 0, 2, 1, 0, 0, 4, 2, 0, 0, 0, 0, 1],
      [1, 1, 0, 0, 2, 2, 0, 0, 0, 1, 3, 0, 0, 0, 0, 1],
    ];
    fc.assert(property, { ...seeded(300), examples: flat.map((matrix) => [matrix]) });
  });

  test('keep a millimetre 10,000 km out', () => {
    const world = new World();
    const child = world.spawn({ parent: world.spawn({ position: [1e7, 0, 0] }), position: [0.001, 0, 0] });
    expect(child.worldPosition[0] - 1e7).toBeCloseTo(0.001, 8);
  });

  test('lookAt aims -Z at a world point under any parent', () => {
    const property = fc.property(invertible, vector, (matrix, point) => {
      const world = new World();
      const node = world.spawn({ parent: world.spawn({ matrix }), position: [0.1, 0.2, 0.3] });
      expect(node.lookAt(point)).toBe(node);
      const forward = new Vector3().fromArray(node.worldMatrix, 8).negate().normalize();
      const wanted = new Vector3(...point).sub(new Vector3(...node.worldPosition)).normalize();
      expectNear(forward.toArray(), wanted.toArray(), 1e-7);
    });
    fc.assert(property, seeded(100));
  });

  test('lookAt keeps the horizon level, and puts north at the top when looking straight down', () => {
    const node = new World().spawn({ position: [0, 5, 0] });
    expect(node.lookAt([3, 0, 4]).worldMatrix[1]).toBeCloseTo(0, 12);
    expectNear(node.lookAt([0, 0, 0]).worldMatrix.slice(4, 7), [0, 0, -1]);
  });

  test('refuse an array where separate numbers belong', () => {
    const node = new World().spawn({ position: [1, 2, 3] });
    expect(codeOf(() => node.setPosition([4, 5, 6]))).toBe('invalid-value');
    expect(codeOf(() => node.setRotation(0, 1, 0))).toBe('invalid-value');
    expect(codeOf(() => node.setScale([1, 2, 3]))).toBe('invalid-value');
    expect(codeOf(() => node.rotateY(undefined))).toBe('invalid-value');
    expectNear(node.worldMatrix, new Matrix4().makeTranslation(1, 2, 3).elements);
  });
});

describe('the hierarchy', () => {
  test('reparenting keeps the local transform, or the world pose if asked', () => {
    const property = fc.property(invertible, invertible, affine, (from, to, local) => {
      const world = new World();
      const [first, second] = [world.spawn({ matrix: from }), world.spawn({ matrix: to })];
      const node = world.spawn({ parent: first, matrix: local });
      expectNear(node.setParent(second).matrix, local);
      const pose = node.worldMatrix;
      expectNear(node.setParent(first, { keepWorldPose: true }).worldMatrix, pose, 1e-7);
    });
    fc.assert(property, seeded(100));
  });

  test('refuses a cycle, a parent from another world, and a pose under a flat parent', () => {
    const world = new World();
    const top = world.spawn();
    const below = world.spawn({ parent: top });
    expect(codeOf(() => top.setParent(below))).toBe('parent-cycle');
    expect(codeOf(() => top.setParent(new World().spawn()))).toBe('invalid-value');
    expect(codeOf(() => below.setParent(world.spawn({ scale: 0 }), { keepWorldPose: true }))).toBe('flat-parent');
    expect([top.parent, below.parent?.id]).toEqual([null, top.id]);
  });

  test('keeps siblings in order', () => {
    const world = new World();
    const [a, b, c] = ['a', 'b', 'c'].map((name) => world.spawn({ name }));
    c.setParent(null, { before: a });
    expect(names(world.roots)).toEqual(['c', 'a', 'b']);
    a.setParent(null);
    b.destroy();
    expect(names(world.roots)).toEqual(['c', 'a']);
  });

  test('may be 50,000 deep', () => {
    const world = new World();
    const top = world.spawn();
    let leaf = top;
    for (let depth = 0; depth < 50_000; depth++) leaf = world.spawn({ parent: leaf, position: [1, 0, 0] });
    expect(leaf.worldPosition).toEqual([50_000, 0, 0]);
    top.clone();
    top.destroy();
    expect(world.size).toBe(50_001);
  });

  test('a destroyed subtree throws on use, even after its storage is reused', () => {
    const world = new World();
    const parent = world.spawn();
    const child = world.spawn({ name: 'bolt', parent });
    parent.destroy();
    world.spawn({ parent: world.spawn() });
    expect(child.alive).toBe(false);
    const uses = [() => child.position, () => child.name, () => child.get(Mesh), () => child.setPosition(0, 0, 0)];
    for (const use of [...uses, () => world.spawn({ parent })]) expect(codeOf(use)).toBe('destroyed-node');
    expect(() => child.destroy()).toThrow(/"bolt"/);
  });

  test('a clone shares assets, and its references follow it only within the subtree', () => {
    const world = new World();
    const [outside, geometry] = [world.spawn(), box()];
    const top = world.spawn({ name: 'top', position: [1, 2, 3], tags: ['t'], properties: { a: 1 } });
    const part = world.spawn({ parent: top }, Mesh({ geometry }), Link({ target: outside }));
    top.add(Link({ target: part }));
    const copy = top.clone();
    expect(copy).toMatchObject({ name: 'top', position: [1, 2, 3], tags: ['t'], properties: { a: 1 }, parent: null });
    expect(copy.get(Link).target).toBe(copy.children[0]);
    expect(copy.children[0].get(Link).target).toBe(outside);
    expect(world.assets.uses(geometry)).toBe(2);
    copy.addTag('u').setPosition(0, 0, 0);
    expect(top).toMatchObject({ tags: ['t'], position: [1, 2, 3] });
  });

  test('a spawn that is refused leaves nothing', () => {
    const world = new World();
    expect(() => world.spawn({ positon: [0, 0, 0] })).toThrow(/"positon".*position/);
    expect(() => world.spawn({ position: [0, 0] })).toThrow(/position.*3 numbers/);
    expect(() => world.spawn({}, Mesh)).toThrow(/Mesh\(\{ geometry \}\)/);
    expect(() => world.spawn({ properties: { when: new Date() } })).toThrow(/JSON/);
    expect(() => world.spawn({ properties: 5 })).toThrow(/properties/);
    expect(world.size).toBe(0);
  });
});

describe('finding', () => {
  const world = new World();
  const car = world.spawn({ name: 'car' });
  world.spawn({ name: 'wheel', parent: car, tags: ['round'] }, Mesh());
  const second = world.spawn({ name: 'wheel', parent: car, tags: ['round', 'spare'] }, Mesh(), Look());
  const nut = world.spawn({ name: 'M8/nut', parent: second });
  const hub = world.spawn({ name: 'hub', parent: second });

  test('by name and by path, through twins', () => {
    expect(world.find('wheel')).toBe(car.children[0]);
    expect(world.findPath('car/wheel/hub')).toBe(hub);
    expect(car.findPath(['wheel', 'M8/nut'])).toBe(nut);
    expect(second.find('hub')).toBe(hub);
    expect([world.find('boat'), world.findPath('wheel'), car.children[0].find('hub')]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test('by tag and by component', () => {
    expect(names(world.findTagged('round'))).toEqual(['wheel', 'wheel']);
    expect(world.query(Mesh, Look).map((node) => node.id)).toEqual([second.id]);
    expect(world.query(Light)).toEqual([]);
  });
});

test('properties are copied in, frozen, and removed by undefined', () => {
  const given = { mass: { kg: 2 } };
  const node = new World().spawn({ properties: given }).setProperty('owner', 'lab');
  given.mass.kg = 3;
  expect(node.properties).toEqual({ mass: { kg: 2 }, owner: 'lab' });
  expect(Object.isFrozen(node.properties.mass)).toBe(true);
  expect(node.setProperty('mass', undefined).properties).toEqual({ owner: 'lab' });
});

describe('ids', () => {
  test("are the creator's prefix and a count, and outlast renaming and reparenting", () => {
    const world = new World({ idPrefix: 'ann' });
    const [first, second] = [world.spawn(), world.spawn()];
    second.setParent(first).name = 'renamed';
    expect([first.id, second.id]).toEqual(['ann:1', 'ann:2']);
    expect(world.byId('ann:2')).toBe(second);
  });

  test('are never given out again, even one that came from elsewhere', () => {
    const world = new World();
    const seen = [world.spawn().id, world.reserveId(), world.spawn({ id: 'w:5' }).id];
    expect(codeOf(() => world.spawn({ id: 'w:5' }))).toBe('duplicate-id');
    world.clear();
    for (let i = 0; i < 6; i++) seen.push(world.spawn().id);
    expect(new Set(seen).size).toBe(seen.length);
  });

  test('do not depend on how many parts an earlier model had', () => {
    const idAfter = (parts: number) => {
      const world = new World();
      const parent = world.spawn({ id: world.reserveId() });
      for (let i = 0; i < parts; i++) world.spawn({ parent, id: partId(parent.id, 'part', i) });
      return world.spawn().id;
    };
    expect(idAfter(3)).toBe(idAfter(4));
  });

  test('of parts are name paths that cannot collide, and follow a clone', () => {
    const ids = [partId('m', 'a/b'), partId(partId('m', 'a'), 'b'), partId('m', 'a#1'), partId('m', 'a', 1)];
    expect(new Set([...ids, partId('m', 'a%2Fb')]).size).toBe(5);
    const world = new World();
    const model = world.spawn();
    world.spawn({ parent: model, id: partId(model.id, 'door') });
    const copy = model.clone();
    expect(copy.children[0].id).toBe(partId(copy.id, 'door'));
  });
});
