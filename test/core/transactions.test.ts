import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CoreEngine } from '../../src/core/engine.ts';
import { defineEvent } from '../../src/core/events.ts';
import { field } from '../../src/core/fields.ts';
import { World } from '../../src/core/world.ts';
import { Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { codeOf, seeded } from './checks.ts';
import { apply, createStage, describeWorld, sharedEdits } from './edits.ts';

describe('any transaction', () => {
  test('restores everything when reverted, and reverting that redoes it', () => {
    const property = fc.property(sharedEdits, sharedEdits, (setUp, edits) => {
      const stage = createStage();
      apply(stage, setUp);
      const before = describeWorld(stage);
      let transaction = stage.world.transaction(() => apply(stage, edits));
      const after = describeWorld(stage);
      for (const expected of [before, after, before, after]) {
        transaction = transaction.revert();
        expect(describeWorld(stage)).toEqual(expected);
      }
    });
    fc.assert(property, seeded(150));
  });

  test('takes its place in a stack of undos and redos', () => {
    const property = fc.property(fc.array(sharedEdits, { minLength: 2, maxLength: 4 }), (steps) => {
      const stage = createStage();
      const history = steps.map((edits) => {
        const before = describeWorld(stage);
        return { before, done: stage.world.transaction(() => apply(stage, edits)), after: describeWorld(stage) };
      });
      for (const step of history.toReversed()) {
        step.done = step.done.revert();
        expect(describeWorld(stage)).toEqual(step.before);
      }
      for (const step of history) {
        step.done.revert();
        expect(describeWorld(stage)).toEqual(step.after);
      }
    });
    fc.assert(property, seeded(60));
  });

  test('leaves nothing behind if it throws, whatever became of a transaction inside it', () => {
    const fates = fc.constantFrom('kept', 'reverted', 'thrown');
    const property = fc.property(sharedEdits, sharedEdits, sharedEdits, fates, (setUp, outer, inner, fate) => {
      const stage = createStage();
      const { world } = stage;
      const failing = (change) => () =>
        world.transaction(() => {
          change();
          throw new Error('stop');
        });
      apply(stage, setUp);
      const before = describeWorld(stage);
      const attempt = failing(() => {
        apply(stage, outer);
        if (fate === 'thrown') expect(failing(() => apply(stage, inner))).toThrow('stop');
        else if (fate === 'reverted') world.transaction(() => apply(stage, inner)).revert();
        else world.transaction(() => apply(stage, inner));
        apply(stage, outer);
      });
      expect(attempt).toThrow('stop');
      expect(describeWorld(stage)).toEqual(before);
    });
    fc.assert(property, seeded(80));
  });
});

describe('a transaction', () => {
  test('brings back the same handles, with their private overrides', () => {
    const world = new World();
    const node = world.spawn({ name: 'a' }).override(Look, { wireframe: true });
    world.transaction(() => node.destroy()).revert();
    expect(world.find('a')).toBe(node);
    expect(node.drawn(Look).wireframe).toBe(true);
  });

  test('keeps later writes to other fields', () => {
    const world = new World();
    const paint = material();
    const node = world.spawn({}, Look(), Mesh({ material: paint }));
    const transaction = world.transaction(() => {
      node.setPosition(1, 2, 3).set(Look, { opacity: 0.5 });
      paint.set({ metallic: 1 });
    });
    node.setScale(2).set(Look, { wireframe: true });
    paint.set({ roughness: 0.1 });
    transaction.revert();
    expect(node).toMatchObject({ position: [0, 0, 0], scale: [2, 2, 2] });
    expect(node.get(Look)).toMatchObject({ opacity: 1, wireframe: true });
    expect(paint.values).toMatchObject({ metallic: 0, roughness: 0.1 });
  });

  test('keeps later edits to an asset that it only stopped using', () => {
    const world = new World();
    const paint = material();
    const node = world.spawn({}, Mesh({ material: paint }));
    const transaction = world.transaction(() => node.destroy());
    paint.set({ metallic: 1 });
    transaction.revert();
    expect(paint.values.metallic).toBe(1);
  });

  test('restores an asset that it edited after taking it out of use', () => {
    const world = new World();
    const paint = material();
    const node = world.spawn({}, Mesh({ material: paint }));
    const undone = world
      .transaction(() => {
        node.destroy();
        paint.set({ metallic: 1 });
      })
      .revert();
    expect(paint.values.metallic).toBe(0);
    undone.revert();
    expect(paint.values.metallic).toBe(1);
  });

  test('snapshots and restores state outside components, the random generator included', () => {
    const { world, random } = new CoreEngine();
    let velocity = 1;
    const forget = world.registerState({ snapshot: () => velocity, restore: (saved) => (velocity = saved) });
    let drawn = 0;
    const undone = world
      .transaction(() => {
        velocity = 2;
        drawn = random.next();
      })
      .revert();
    expect([velocity, random.next()]).toEqual([1, drawn]);
    const redone = undone.revert();
    expect(velocity).toBe(2);
    forget();
    redone.revert();
    expect(velocity).toBe(2);
  });

  test('drops its events if it throws', () => {
    const world = new World();
    const Ping = defineEvent('ping', field.number());
    const heard = [];
    world.events.on(Ping, ({ value }) => heard.push(value));
    world.events.emit(Ping, 1);
    const failing = () => {
      world.events.emit(Ping, 2);
      throw new Error('stop');
    };
    expect(() => world.transaction(failing)).toThrow('stop');
    world.events.deliver();
    expect(heard).toEqual([1]);
  });

  test('cannot wait, or be reverted twice', () => {
    const world = new World();
    expect(codeOf(() => world.transaction(async () => world.spawn()))).toBe('async-transaction');
    expect(world.size).toBe(0);
    const transaction = world.transaction(() => world.spawn());
    transaction.revert();
    expect(codeOf(() => transaction.revert())).toBe('already-reverted');
  });
});
