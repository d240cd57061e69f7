import { describe, expect, test } from 'vitest';
import { defineEvent } from '../../src/core/events.ts';
import { field } from '../../src/core/fields.ts';
import { Change } from '../../src/core/journal.ts';
import { World } from '../../src/core/world.ts';
import { Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { codeOf } from './checks.ts';

function caughtUp(world: World, options = {}) {
  const cursor = world.cursor(options);
  cursor.take();
  return cursor;
}

function bitsByName(changes) {
  const bits = {};
  changes.forEachNode((node, mask) => Object.assign(bits, { [node.name]: mask }));
  return bits;
}

describe('a cursor', () => {
  test('starts with the whole world, then holds only what changed, once', () => {
    const world = new World();
    const [a] = ['a', 'b'].map((name) => world.spawn({ name }, Look()));
    const cursor = world.cursor();
    expect(bitsByName(cursor.take())).toEqual({ a: Change.Created, b: Change.Created });
    for (let i = 1; i < 100; i++) a.setPosition(i, 0, 0).set(Look, { opacity: i / 100 });
    const changes = cursor.take();
    expect(bitsByName(changes)).toEqual({ a: Change.Position | Change.Components });
    expect([...changes.components.get(Look).get(a)]).toEqual(['opacity']);
    a.set(Look, { opacity: 0.99, tint: 'white' }).name = 'a';
    expect(cursor.take().empty).toBe(true);
  });

  test('names every field of an added component, for each reader', () => {
    const world = new World();
    const node = world.spawn();
    const cursors = [caughtUp(world), caughtUp(world)];
    node.add(Mesh());
    for (const cursor of cursors) {
      expect([...cursor.take().components.get(Mesh).get(node)]).toEqual([
        'geometry',
        'material',
        'castShadow',
        'receiveShadow',
      ]);
    }
  });

  test('that stalls keeps nothing of nodes and assets that came and went', () => {
    const world = new World();
    const cursor = caughtUp(world);
    for (let i = 0; i < 1000; i++) world.spawn({}, Mesh({ material: material() })).destroy();
    const changes = cursor.take();
    expect([changes.empty, changes.count]).toEqual([true, 1]);
  });

  test('marks descendants as moved only if asked', () => {
    const world = new World();
    const parent = world.spawn({ name: 'parent' });
    world.spawn({ name: 'child', parent });
    world.spawn({ name: 'bystander' });
    const [plain, moves] = [caughtUp(world), caughtUp(world, { moves: true })];
    parent.rotateY(1);
    expect(bitsByName(moves.take())).toEqual({ parent: Change.Rotation | Change.Moved, child: Change.Moved });
    expect(bitsByName(plain.take())).toEqual({ parent: Change.Rotation });
  });

  test('does not echo the writes of its own origin', () => {
    const world = new World();
    const paint = material();
    const [node, doomed] = [world.spawn({ name: 'node' }, Mesh({ material: paint })), world.spawn()];
    const [ann, bob] = [caughtUp(world, { origin: 'ann' }), caughtUp(world, { origin: 'bob' })];
    world.withOrigin('ann', () => {
      node.setPosition(1, 0, 0);
      paint.set({ metallic: 1 });
      doomed.destroy();
      world.spawn({ name: 'new' }, Mesh({ material: material() }));
    });
    expect(ann.take().empty).toBe(true);
    const changes = bob.take();
    expect(bitsByName(changes)).toEqual({ node: Change.Position, new: Change.Created });
    expect([changes.removed, changes.editedAssets.size, changes.addedAssets.size]).toEqual([[doomed.id], 1, 1]);
    node.setScale(2);
    expect(bitsByName(ann.take())).toEqual({ node: Change.Scale });
  });

  test('keeps an edit that it has not seen when its own origin brings the asset back into use', () => {
    const world = new World();
    const paint = material();
    const node = world.spawn({}, Mesh({ material: paint }));
    const ann = caughtUp(world, { origin: 'ann' });
    paint.set({ metallic: 1 });
    node.destroy();
    world.withOrigin('ann', () => world.spawn({}, Mesh({ material: paint })));
    expect(ann.take().editedAssets.get(paint)).toContain('metallic');
  });

  test('hears nothing once closed', () => {
    const world = new World();
    const cursor = caughtUp(world);
    cursor.close();
    world.spawn();
    expect(cursor.take().empty).toBe(true);
  });
});

describe('events', () => {
  const Ping = defineEvent('ping', field.number());
  const Pong = defineEvent('pong', field.string());

  test('arrive in order, never coalesce, and carry their node and origin', () => {
    const world = new World();
    const node = world.spawn();
    const heard = [];
    world.events.on(null, (event) => heard.push([event.value, event.node?.id, event.origin]));
    const stop = world.events.on(Ping, () => world.events.emit(Pong, 'answer'));
    world.events.emit(Ping, 1, node);
    world.withOrigin('ann', () => world.events.emit(Ping, 1));
    expect(heard).toEqual([]);
    world.events.deliver();
    const answer = ['answer', undefined, null];
    expect(heard).toEqual([[1, node.id, null], [1, undefined, 'ann'], answer, answer]);
    stop();
    world.events.emit(Ping, 2);
    world.events.deliver();
    expect(heard).toHaveLength(5);
  });

  test('are validated, and survive a listener that throws', () => {
    const { events } = new World();
    expect(() => events.emit(Ping, 'one')).toThrow(/ping: "one"/);
    const heard = [];
    events.on(Ping, () => {
      throw new Error('deaf');
    });
    events.on(Ping, ({ value }) => heard.push(value));
    events.emit(Ping, 1);
    events.emit(Ping, 2);
    expect(() => events.deliver()).toThrow('deaf');
    expect(heard).toEqual([1, 2]);
  });

  test('that answer each other for ever are stopped', () => {
    const { events } = new World();
    events.on(Ping, () => events.emit(Ping, 0));
    events.emit(Ping, 0);
    expect(codeOf(() => events.deliver())).toBe('event-cascade');
  });
});
