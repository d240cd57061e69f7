import { describe, expect, test } from 'vitest';
import { defineComponent } from '../../src/core/component.ts';
import { CycloramaError } from '../../src/core/errors.ts';
import { field } from '../../src/core/fields.ts';
import { World } from '../../src/core/world.ts';
import { box } from '../../src/geometry/primitives.ts';
import { Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { texture } from '../../src/scene/texture.ts';
import { expectNear } from './checks.ts';

const Door = defineComponent('Door', {
  speed: field.number({ default: 1, min: 0, max: 5, unit: 'm/s' }),
  panes: field.number({ integer: true }),
  locked: field.boolean(),
  label: field.string(),
  swing: field.choice('in', 'out'),
  hinge: field.vec3(),
  paint: field.color(),
  stops: field.list(field.number()),
  limit: field.optional(field.number()),
  key: field.node(),
  finish: field.asset('material'),
  opened: field.event(field.number()),
});

describe('a component', () => {
  test('has defaults, and set changes only the fields given', () => {
    const node = new World().spawn({}, Door({ locked: true }));
    const first = node.get(Door);
    node.set(Door, { speed: 2, label: undefined });
    expect(first).toEqual({
      ...{ speed: 1, panes: 0, locked: true, label: '', swing: 'in', hinge: [0, 0, 0], paint: [1, 1, 1] },
      ...{ stops: [], limit: null, key: null, finish: null },
    });
    expect(node.get(Door)).toEqual({ ...first, speed: 2 });
    expect(node.add(Door()).get(Door).locked).toBe(false);
    expect(node.remove(Door).has(Door)).toBe(false);
  });

  test('cannot be changed behind the journal', () => {
    const [hinge, stops] = [[1, 2, 3], [1]];
    const values = new World().spawn({}, Door({ hinge, stops })).get(Door);
    hinge[0] = stops[0] = 9;
    expect(values).toMatchObject({ hinge: [1, 2, 3], stops: [1] });
    expect([values, values.hinge, values.stops].every(Object.isFrozen)).toBe(true);
  });

  test.each([
    [{ speed: 6 }, /Door\.speed: 6 .*up to 5/],
    [{ speed: Number.NaN }, /Door\.speed/],
    [{ panes: 1.5 }, /whole number/],
    [{ locked: 1 }, /true or false/],
    [{ swing: 'up' }, /one of in, out/],
    [{ hinge: [1, 2] }, /Door\.hinge.*3 numbers/],
    [{ hinge: null }, /Door\.hinge/],
    [{ paint: 'bleu' }, /"bleu".*CSS colour/],
    [{ paint: 0xff0000 }, /CSS colour/],
    [{ stops: [1, 'x'] }, /Door\.stops\[1\]/],
    [{ key: 'w:1' }, /a node or null/],
    [{ finish: box() }, /a material or null/],
    [{ sped: 1 }, /no "sped".*speed/],
  ])('refuses bad input %#, names the field, and writes nothing', (changes, message) => {
    const node = new World().spawn({}, Door());
    const write = () => node.set(Door, { label: 'written', ...changes });
    expect(write).toThrow(message);
    expect(write).toThrow(CycloramaError);
    expect(node.get(Door).label).toBe('');
  });

  test('holds CSS colours as linear values', () => {
    const linear = (byte: number) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
    for (const paint of ['tomato', '#FF6347', 'rgb(255 99 71)']) {
      expectNear(Door({ paint }).values.paint, [1, linear(99), linear(71)]);
    }
    expectNear(Door({ paint: 'hsl(120 100% 50%)' }).values.paint, [0, 1, 0]);
  });

  test('describes its fields and events to tools', () => {
    expect(Door.schema.fields.get('speed')).toMatchObject({ kind: 'number', min: 0, max: 5, unit: 'm/s' });
    expect(Door.schema.fields.get('swing').choices).toEqual(['in', 'out']);
    expect(Door.events.opened.name).toBe('Door.opened');
  });
});

describe('an asset', () => {
  const image = () => texture({ pixels: { width: 1, height: 1, data: new Uint8Array(4) } });

  test('is released with its last user, with the assets that it uses, and stays usable', () => {
    const world = new World();
    const released = [];
    world.assets.onRelease((asset) => released.push(asset.kind));
    const paint = material({ colorMap: image() });
    const [first, second] = [0, 1].map(() => world.spawn({}, Mesh({ material: paint })));
    const id = world.assets.idOf(paint);
    first.destroy();
    second.add(Mesh({ material: paint, castShadow: false }));
    expect(released).toEqual([]);
    second.remove(Mesh);
    expect(released.sort()).toEqual(['material', 'texture']);
    world.spawn({}, Mesh({ material: paint }));
    expect([world.assets.size, world.assets.idOf(paint)]).toEqual([2, id]);
  });

  test('journals an edit in each world that uses it, and in no other', () => {
    const paint = material();
    const cursors = [paint, paint, material()].map((used) => {
      const world = new World();
      world.spawn({}, Mesh({ material: used }));
      const cursor = world.cursor();
      cursor.take();
      return cursor;
    });
    const colorMap = image();
    paint.set({ colorMap, roughness: paint.values.roughness });
    const [first, second, third] = cursors.map((cursor) => cursor.take());
    for (const changes of [first, second]) {
      expect([...changes.editedAssets.get(paint)]).toEqual(['colorMap']);
      expect(changes.addedAssets.has(colorMap)).toBe(true);
    }
    expect(third.empty).toBe(true);
  });
});

describe('a private override', () => {
  test('is drawn, and reaches neither the shared values nor a cursor that saves or sends', () => {
    const world = new World();
    const node = world.spawn({}, Look({ opacity: 0.5 }));
    const child = world.spawn({ parent: node, position: [1, 0, 0] });
    const [shared, drawn] = [world.cursor(), world.cursor({ drawn: true })];
    shared.take();
    drawn.take();
    const highlight = material();
    node.override(Look, { wireframe: true }).override(Mesh, { material: highlight });
    node.override({ visible: false, position: [0, 2, 0] });

    expect(node.drawn(Look)).toMatchObject({ opacity: 0.5, wireframe: true });
    expect([child.shown, child.drawnMatrix.slice(12, 15)]).toEqual([false, [1, 2, 0]]);
    expect([node.get(Look).wireframe, node.has(Mesh), node.visible]).toEqual([null, false, true]);
    expect([child.worldPosition, world.assets.has(highlight)]).toEqual([[1, 0, 0], false]);
    expect(shared.take().empty).toBe(true);
    const changes = drawn.take();
    expect([...changes.components.get(Look).get(node)]).toEqual(['wireframe']);
    expect(changes.addedAssets.has(highlight)).toBe(true);
    expect(node.clone().drawn(Look).wireframe).toBe(null);
  });

  test('lies over later shared writes until it is cleared', () => {
    const node = new World().spawn().override(Look, { opacity: 0.1 }).override({ visible: false });
    node.set(Look, { opacity: 0.9, wireframe: true });
    expect(node.drawn(Look)).toMatchObject({ opacity: 0.1, wireframe: true });
    node.clearOverride(Look).clearOverride();
    expect([node.drawn(Look).opacity, node.shown]).toEqual([0.9, true]);
  });
});

test('an error has a code and a remedy, and its message is one line', () => {
  const details = { file: 'a\nb.obj', place: 'line 3', remedy: 'Export it again.' };
  expect(new CycloramaError('cut-off', 'it ends\r\n\u001bearly', details)).toMatchObject({
    code: 'cut-off',
    remedy: 'Export it again.',
    message: 'a b.obj: line 3: it ends early. Export it again.',
  });
});
