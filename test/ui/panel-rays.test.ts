import { box, Camera, Mesh, Pointable, Portal, Sector } from 'cyclorama';
import { Grabbable, Hand, Rig } from 'cyclorama/input';
import {
  Panel,
  PanelButton,
  PanelInput,
  PanelList,
  PanelSlider,
  Panels,
  PanelToggle,
  PanelTree,
  panel,
} from 'cyclorama/ui';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { beside, numbered, room } from './panel-wand.ts';

test('a button is pressed by a ray that goes down and up on it, and only then', async () => {
  const { sign, at, drag } = await room();
  const pressed = vi.fn();
  const button = sign.button('Go', pressed);
  // A bar of 40, a margin of 14 and half a button, at 500 pixels a metre.
  expectNear(at(button), [0, 2 - 72 / 500, 0.002]);
  drag(at(button), beside(at(button), 0, 30));
  drag(beside(at(button), 0, 22), at(button));
  expect(pressed).toHaveBeenCalledTimes(0);
  drag(at(button), beside(at(button), 20, 8));
  expect(pressed).toHaveBeenCalledTimes(1);
  button.set(PanelButton, { enabled: false });
  drag(at(button));
  expect(pressed).toHaveBeenCalledTimes(1);
});

test('a wall hides a panel from a ray, as the panel hides what is behind it; its back does nothing', async () => {
  const { world, sign, click, wand, heard } = await room();
  const button = sign.button('Go');
  const [pressed, clicked] = [heard(PanelButton.events.pressed), heard(Pointable.events.click)];
  const wall = world.spawn({ position: [0, 2, 0.3] }, Mesh({ geometry: box(3, 3, 0.1) }), Pointable());
  click(button);
  expect([pressed.length, clicked.length]).toEqual([0, 1]);
  wall.setPosition(0, 2, -0.05);
  click(button);
  expect([pressed.length, clicked.length]).toEqual([1, 1]);
  wall.destroy();
  wand([0, 1.7, -1]).click(button);
  expect(pressed.length).toBe(1);
});

test('a ray reaches a panel in another sector only through a portal, and one far from the origin', async () => {
  const { world, sign, click, wand, heard } = await room();
  const [button, pressed] = [sign.button('Go'), heard(PanelButton.events.pressed)];
  click(button);
  const sector = world.spawn({}, Sector());
  sign.node.setParent(sector);
  click(button);
  expect(pressed.length).toBe(1);
  world.spawn({ position: [0, 2, 0.5] }, Portal({ size: [2, 2], sector }));
  click(button);
  expect(pressed.length).toBe(2);
  sign.node
    .setParent(world.spawn({ position: [6e6, 0, 0] }))
    .rotateY(0.5)
    .setScale(0.1);
  wand([6e6, 2, 1]).click(button);
  expect(pressed.length).toBe(3);
});

test('a slider follows a drag in steps and past its ends, while a second ray works a toggle', async () => {
  const { sign, at, aim, pointer, wand } = await room();
  const [slid, toggled] = [vi.fn(), vi.fn()];
  const slider = sign.slider({ min: -1, max: 1, step: 0.1 }, slid);
  const toggle = sign.toggle('Lamp', toggled);
  aim(at(slider, 0.66));
  pointer.press();
  wand([1, 1.5, 1]).click(toggle);
  aim(beside(at(slider), -900, 300));
  aim(beside(at(slider), 900, 300));
  pointer.release();
  aim(at(slider));
  expect(slid.mock.calls.flat()).toEqual([0.3, -1, 1]);
  expect([toggled.mock.calls, toggle.get(PanelToggle).value, slider.get(PanelSlider).value]).toEqual([
    [[true]],
    true,
    1,
  ]);
});

test('a panel that reads from the right is mirrored', async () => {
  const { sign, at, drag } = await room({ title: 'لوحة' });
  const slider = sign.slider({ max: 100, step: 1 });
  drag(beside(at(slider), -64, 0));
  expect(slider.get(PanelSlider).value).toBe(75);
});

test('a list of 5,000 scrolls by wheel, by drag and by its scrollbar, and shows a value that the program sets', async () => {
  const { sign, at, aim, drag, pointer } = await room();
  const list = sign.list({ items: numbered(5000) });
  const middle = at(list);
  const inTheMiddle = () => {
    drag(middle);
    return list.get(PanelList).value;
  };
  expect(inTheMiddle()).toBe('item 2');
  aim(middle);
  expect(pointer.scroll(3)).toBe(true);
  expect(inTheMiddle()).toBe('item 8');
  drag(middle, beside(middle, 0, -280));
  expect(list.get(PanelList).value).toBe('item 8');
  expect(inTheMiddle()).toBe('item 18');
  drag(beside(middle, 130, -55), beside(middle, 130, 200));
  expect(inTheMiddle()).toBe('item 4997');
  expect(at(list, 'item 100')).toBeNull();
  list.set(PanelList, { value: 'item 100' });
  expect(at(list, 'item 100')).not.toBeNull();
});

test('a window scrolls once its content is taller than it may be', async () => {
  const { sign, at, aim, click, pointer, heard } = await room({ maxHeight: 200 });
  const buttons = numbered(20).map((label) => sign.button(label));
  const pressed = heard(PanelButton.events.pressed);
  expect(at(buttons[19])).toBeNull();
  aim(at(buttons[0]));
  pointer.scroll(100);
  click(buttons[19]);
  expect([at(buttons[0]), pressed.map(({ node }) => node.name)]).toEqual([null, ['item 19']]);
});

test('a tree opens at its twisty, tells twins apart, and opens the way to a value', async () => {
  const { sign, at, drag, click } = await room();
  const arm = (id) => ({ label: 'Arm', children: ['Hand', { label: 'Elbow', id }] });
  const tree = sign.tree({ items: [arm('left elbow'), arm('right elbow')], rows: 8 });
  expect(at(tree, 'Hand')).toBeNull();
  drag(beside(at(tree, 'Arm#2'), -120, 0));
  expect(tree.get(PanelTree)).toMatchObject({ open: ['Arm#2'], value: null });
  click(tree, 'Hand#2');
  expect(tree.get(PanelTree).value).toBe('Hand#2');
  tree.set(PanelTree, { value: 'left elbow' });
  click(tree, 'Hand');
  expect(tree.get(PanelTree).value).toBe('Hand');
});

test('the keyboard in the world types, shifts, moves its caret by whole letters, and submits', async () => {
  const { sign, at, drag, click, wand } = await room();
  const submitted = vi.fn();
  const input = sign.input({ label: 'Name', value: '👩‍🚒' }, undefined, submitted);
  const type = (...keys) => {
    for (const key of keys) click(input, key);
    return input.get(PanelInput).value;
  };
  expect(at(input, 'a')).toBeNull();
  click(input);
  expect(type('left', 'shift', 'a', 'b', ' ', '7', '#+=', '@', 'éñü', 'ñ')).toBe('Ab 7@ñ👩‍🚒');
  expect(type('right', 'backspace')).toBe('Ab 7@ñ');
  drag(beside(at(input), -135, 0));
  expect(type('abc', 'z', 'enter')).toBe('zAb 7@ñ');
  expect([submitted.mock.calls, at(input, 'a')]).toEqual([[['zAb 7@ñ']], null]);
  click(input);
  wand().drag([5, 5, 0]);
  expect(type('q')).toBe('zAb 7@ñq');
  drag([5, 5, 0]);
  expect(at(input, 'a')).toBeNull();
});

test.each([30, 144])('at %i frames a second, a held backspace repeats only after half a second', async (rate) => {
  const { sign, at, aim, click, pointer } = await room();
  const input = sign.input({ value: 'a'.repeat(15) });
  let now = 1000;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const deletedBy = (until: number) => {
    for (; now < 1000 + until; now += 1000 / rate) aim(at(input, 'backspace'));
    return 15 - input.get(PanelInput).value.length;
  };
  click(input);
  aim(at(input, 'backspace'));
  pointer.press();
  expect([deletedBy(490), deletedBy(970)]).toEqual([1, 9]);
});

test('the title bar carries a window round whoever holds it, and its button hides it', async () => {
  const { world, engine, sign, at, wand, heard } = await room({ closable: true });
  const [y, closed] = [at(sign.node)[1], heard(Panel.events.closed)];
  const { aim, drag, click, pointer } = wand([0, y, 1]);
  drag(at(sign.node), [1, y, 1]);
  expectNear([...sign.node.position, ...sign.node.rotation], [1, 2, 1, 0, -Math.SQRT1_2, 0, Math.SQRT1_2]);
  aim(at(sign.node));
  pointer.press();
  const cursor = world.cursor();
  cursor.take();
  aim(at(sign.node));
  expect(cursor.take().empty).toBe(true);
  pointer.release();
  sign.node.set(Panel, { movable: false });
  drag(at(sign.node), [0, y, 0]);
  expectNear(sign.node.position, [1, 2, 1]);
  click(sign.node, 'close');
  engine.step();
  expect([sign.node.visible, closed.length, pointer.onPanel]).toEqual([false, 1, false]);
});

test('hovering and scrolling write nothing, and private values and poses stay private', async () => {
  const { world, sign, at, aim, drag, click, pointer } = await room();
  const [list, slider] = [sign.list({ items: numbered(50) }), sign.slider({ max: 4, step: 1 })];
  slider.override(PanelSlider, { value: 0 });
  sign.node.override({ position: [0, 2.1, 0] });
  const cursor = world.cursor();
  cursor.take();
  aim(at(list));
  pointer.scroll(2);
  click(slider, 0.75);
  drag(at(sign.node), beside(at(sign.node), 100, 0));
  expect([slider.drawn(PanelSlider).value, sign.node.drawnMatrix[12] > 0.15, cursor.take().empty]).toEqual([
    3,
    true,
    true,
  ]);
});

test('widgets that are destroyed, hidden, moved or brought back under a ray are followed', async () => {
  const { world, engine, sign, at, aim, pointer, click, heard } = await room();
  const [first, second] = [sign.button('First'), sign.row().button('Second')];
  const [top, pressed] = [at(first), heard(PanelButton.events.pressed)];
  aim(top);
  pointer.press();
  const done = world.transaction(() => first.destroy());
  pointer.release();
  expect(at(second)).toEqual(top);
  done.revert();
  expect(at(first)).toEqual(top);
  first.override({ visible: false });
  expect([at(first), at(second)]).toEqual([null, top]);
  const other = panel(world, { show: 'world', position: [1, 2, 0] });
  second.setParent(other.node);
  click(second);
  aim(at(second));
  pointer.press();
  other.node.destroy();
  aim(top);
  pointer.release();
  engine.step();
  expect(pressed.map(({ node }) => node)).toEqual([second]);
});

test('a display switches panels that are `auto` to the world, and removing the plugin takes them away', async () => {
  const { engine, sign, at, aim, pointer } = await room({ show: 'auto' });
  const button = sign.button('Go');
  expect(at(button)).toBeNull();
  engine.get(Panels).auto = 'world';
  const point = at(button);
  aim(point);
  expect(pointer.onPanel).toBe(true);
  expect(() => Object.assign(engine.get(Panels), { auto: 'wall' })).toThrow('one of page, world');
  engine.remove('ui');
  aim(point);
  expect(pointer.onPanel).toBe(false);
});

test('a tracked hand presses, slides and scrolls, and does not grab through a panel', async () => {
  const { world, sign, at, run, tap, gamepad, mouse, heard } = await room();
  const [button, slider, list] = [
    sign.button('Go'),
    sign.slider({ max: 4, step: 1 }),
    sign.list({ items: numbered(50) }),
  ];
  world.spawn({ position: [0, 2, -1] }, Mesh({ geometry: box(5, 5, 0.1) }), Grabbable());
  const hand = world.spawn({ parent: world.spawn({}, Rig({ aim: 'tracked' })), position: [0.3, 1.4, 1] }, Hand());
  const [pressed, grabbed] = [heard(PanelButton.events.pressed), heard(Grabbable.events.grabbed)];
  run(0.05);
  hand.lookAt(at(button));
  tap('rightTrigger', gamepad);
  run(0.05);
  tap('west', gamepad);
  run(0.05);
  expect(pressed.length).toBe(2);
  hand.lookAt(at(slider, 0));
  gamepad.set('rightTrigger', 1);
  run(0.05);
  hand.lookAt(at(slider, 0.75));
  run(0.05);
  gamepad.set('rightTrigger', 0);
  hand.lookAt(at(slider, 0.75));
  run(0.05);
  hand.lookAt(at(list));
  mouse.move('wheel', -1);
  run(0.05);
  expect([slider.get(PanelSlider).value, at(list, 'item 1'), at(list, 'item 2') !== null]).toEqual([3, null, true]);
  expect(grabbed.filter(({ value }) => value.hand === hand)).toEqual([]);
});

test('a rig that aims by the view presses what is in the middle of the picture', async () => {
  const { world, sign, at, run, tap, mouse, heard } = await room();
  const [button, pressed] = [sign.button('Go'), heard(PanelButton.events.pressed)];
  world.spawn({ position: [0, 1.6, 2] }, Camera()).lookAt(at(button));
  world.spawn({}, Rig());
  run(0.05);
  tap('left', mouse);
  run(0.05);
  expect(pressed.length).toBe(1);
});
