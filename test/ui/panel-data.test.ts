import { join } from 'node:path';
import { createEngine, texture } from 'cyclorama';
import { encode, restore, save } from 'cyclorama/saving';
import { PanelButton, PanelList, PanelText, PanelTree, panel } from 'cyclorama/ui';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Shows } from '../../src/ui/panels/shows.ts';
import { Words } from '../../src/ui/panels/surface/words.ts';
import { folderWith } from '../support/command.ts';
import { numbered, room } from './panel-wand.ts';

const textOf = async (engine) => [...(await encode(engine, 'a.world.json')).files.values()][0].text();

test('every widget comes back from a world file, also in an engine without the plugin, and works', async () => {
  const { engine, sign, click } = await room({ closable: true, dock: 'center' });
  sign.text({ text: '<b>שלום</b>\n你好', style: 'heading' });
  sign.image({ texture: texture({ pixels: { width: 1, height: 1, data: new Uint8Array(4) } }), height: 20 });
  sign.row().column().button('Go');
  sign.toggle({ label: 'Lamp', value: true });
  sign.progress({ value: 0.3 });
  sign.list({ items: ['a', 'a', { label: 'b', id: '7' }], value: '7', rows: 1 });
  sign.tree({ items: [{ label: 'a', children: ['b'] }], open: ['a'], rows: 1 });
  sign.input({ value: 'typed' });
  click(sign.slider({ label: 'Heat', max: 4, step: 1 }), 0.75);
  const file = join(folderWith(), 'a.world.json');
  await save(engine, file);
  const plain = await createEngine();
  onTestFinished(() => plain.dispose());
  await restore(plain, file);
  expect(await textOf(plain)).toBe(await textOf(engine));
  expect(await textOf(plain)).toContain('"value": 3');

  const other = await room();
  const pressed = other.heard(PanelButton.events.pressed);
  await restore(other.engine, file);
  other.click(other.world.find('Go'));
  expect(pressed.length).toBe(1);
});

test('a world file takes items as a program gives them, and names the place of a bad one', async () => {
  const { engine, world } = await room();
  const open = (items) => {
    const nodes = [{ name: 'parts', components: { PanelTree: { items } } }];
    return restore(engine, join(folderWith({ 'a.world.json': JSON.stringify({ version: 1, nodes }) }), 'a.world.json'));
  };
  await open([{ label: 'Motor', children: ['Rotor', { label: 'Stator', id: 's' }] }, 'Casing']);
  expect(world.find('parts').get(PanelTree).items).toEqual([
    { label: 'Motor', id: '', depth: 0 },
    { label: 'Rotor', id: '', depth: 1 },
    { label: 'Stator', id: 's', depth: 1 },
    { label: 'Casing', id: '', depth: 0 },
  ]);
  await expect(open([{ children: [{ lable: 'a' }] }])).rejects.toThrow(/items\[0\].children\[0\]: there is no "lable"/);
});

test('bad items and overlong text are refused, with their place', () => {
  const loop = { label: 'a', children: [] };
  loop.children.push(loop);
  for (const [make, message] of [
    [() => PanelTree({ items: [loop] }), /PanelTree.items.*nested at most 32 deep/],
    [() => PanelTree({ items: ['a', { depth: 2 }] }), /items\[1\].depth.*at most 1/],
    [() => PanelTree({ items: [{ children: [{ label: 7 }] }] }), /items\[0\].children\[0\].label.*a string/],
    [() => PanelList({ items: [{ id: 'a' }, { id: 'a' }] }), /items\[1\].id.*no other item/],
    [() => PanelList({ items: [{ children: ['a'] }] }), /nested items to a PanelTree/],
    [() => PanelList({ items: [null] }), /items\[0\].*a label/],
    [() => PanelList({ items: new Array(100_001).fill('a') }), /at most 100000 items/],
    [() => PanelText({ text: 'a'.repeat(20_001) }), /PanelText.text.*at most 20000 characters/],
  ])
    expect(make).toThrow(message);
});

test('a panel with too many widgets, or groups too deep, shows the rest and says so', async () => {
  const { engine, world, sign, at } = await room();
  const first = numbered(1001).map((label) => sign.button(label))[0];
  let group = panel(world, { title: 'Deep' });
  for (let depth = 0; depth < 3000; depth++) group = group.row();
  expect(at(first)).not.toBeNull();
  expect(engine.reporter.reports.map(({ message }) => message)).toEqual([
    'Panel "Sign" shows only its first 1000 widgets.',
    'Panel "Deep" shows only groups nested up to 16 deep.',
  ]);
});

test('lines break at spaces, and between words where a script has none; a long word is cut', () => {
  // With no canvas, each letter is 5 wide in this font.
  const wrap = (text, letters) => new Words().wrap(text, '10px serif', 5 * letters).map((line) => line.text);
  expect(wrap('one two, (three) well-known\n\nend', 9)).toEqual(['one two,', '(three)', 'well-', 'known', '', 'end']);
  expect(wrap('今天天气很好。我们去公园', 7)).toEqual(['今天天气很好。', '我们去公园']);
  expect(wrap('abcdefgh', 3)).toEqual(['abc', 'def', 'gh']);
});

test('what is followed change by change equals a fresh reading', async () => {
  const index = fc.nat(30);
  const verbs = fc.constantFrom(
    'panel',
    'row',
    'button',
    'button',
    'destroy',
    'hide',
    'move',
    'edit',
    'undo',
    'look',
    'crowd',
  );
  const shape = ({ node, values, children, widgets = children }) => [node.id, values, widgets.map(shape)];
  const shapes = (shows) => {
    shows.update();
    return [...shows.onPage.values()].map(shape).sort(([a], [b]) => a.localeCompare(b));
  };
  const engine = await createEngine();
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const follows = (steps) => {
    world.clear();
    const shows = new Shows(world, () => {});
    const builders = [panel(world)];
    let last = null;
    for (const [verb, a, b] of steps) {
      const nodes = [];
      world.traverse((node) => nodes.push(node));
      const [one, other, builder] = [nodes[a % nodes.length], nodes[b % nodes.length], builders[a % builders.length]];
      const done = world.transaction(() => {
        if (verb === 'panel') builders.push(panel(world, { parent: b % 2 ? one : null }));
        if (verb === 'row' && builder.node.alive) builders.push(builder.row());
        if (verb === 'button' && builder.node.alive) builder.button(`${b}`);
        if (verb === 'crowd') for (let i = 0; i < 150; i++) world.spawn();
        if (verb === 'destroy') one?.destroy();
        if (verb === 'hide' && one) one.visible = !one.visible;
        if (verb === 'move' && one && !world.store.tree.contains(one.index, other.index)) one.setParent(other);
        if (verb === 'edit') one?.set(PanelButton, { label: `${b}` });
      });
      if (verb === 'undo') last?.revert();
      if (verb === 'look') shows.update();
      else last = done;
    }
    const fresh = new Shows(world, () => {});
    expect(shapes(shows)).toEqual(shapes(fresh));
    for (const one of [shows, fresh]) one.dispose();
  };
  fc.assert(fc.property(fc.array(fc.tuple(verbs, index, index), { maxLength: 40, size: 'max' }), follows), {
    seed: 6,
    numRuns: 400,
  });
});
