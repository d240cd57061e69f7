import { definePlugin } from 'cyclorama';
import { controlLabel, InputEvents, InputSources } from 'cyclorama/input';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from '../../src/input/dom/gamepads.ts';
import { expectNear } from '../core/checks.ts';
import { desk } from './desk.ts';

test('a button is pressed for one frame, down until it is let go, and held by any of its controls', async () => {
  const { engine, input, keyboard, gamepad } = await desk();
  const state = () => {
    engine.step();
    return [input.pressed('jump'), input.down('jump'), input.released('jump')];
  };
  keyboard.set('Space', 1);
  expect([state(), state()]).toEqual([
    [true, true, false],
    [false, true, false],
  ]);
  gamepad.set('south', 1);
  keyboard.set('Space', 0);
  expect(state()).toEqual([false, true, false]);
  gamepad.set('south', 0);
  expect(state()).toEqual([false, false, true]);
});

test('taps between two frames come in order, with their devices, and count as held for one frame', async () => {
  const { engine, input, gamepad, tap, heard } = await desk({ actions: { fire: { bindings: ['gamepad/north'] } } });
  const pressed = heard(InputEvents.pressed);
  input.define('view', { bindings: [] });
  tap('KeyC');
  tap('north', gamepad);
  engine.step();
  expect(input.events.map(({ action, type, device }) => `${action} ${type} ${device}`)).toEqual([
    'crouch pressed keyboard 1',
    'crouch released keyboard 1',
    'fire pressed gamepad 1',
    'fire released gamepad 1',
  ]);
  expect(pressed.map(({ value }) => value.control)).toEqual(['KeyC', 'north']);
  tap('KeyW');
  engine.step();
  expect(input.vector('move')).toEqual([0, 1]);
  engine.step();
  expect(input.vector('move')).toEqual([0, 0]);
});

test('whatever the frame times, frames and fixed steps each hear of every tap and all motion just once', async () => {
  const frame = fc.record({ dt: fc.constantFrom(1 / 240, 1 / 144, 1 / 60, 1 / 17), taps: fc.nat(3), moved: fc.nat(9) });
  const property = fc.asyncProperty(fc.array(frame, { maxLength: 30 }), async (frames) => {
    const { engine, input, mouse, tap } = await desk();
    const sums = { update: [0, 0], fixed: [0, 0] };
    for (const [phase, sum] of Object.entries(sums)) {
      engine.on(phase, () => {
        sum[0] += input.events.filter(({ action, type }) => action === 'jump' && type === 'pressed').length;
        sum[1] += input.vector('look')[0];
      });
    }
    for (const { dt, taps, moved } of frames) {
      for (let i = 0; i < taps; i++) tap('Space');
      mouse.move('dragX', moved);
      engine.step(dt);
    }
    engine.step(1 / 30);
    const total = (key) => frames.reduce((sum, one) => sum + one[key], 0);
    for (const sum of Object.values(sums)) expectNear(sum, [total('taps'), 0.0025 * total('moved')]);
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test('what is pressed while the clock is paused does not go off in the next fixed step', async () => {
  const { engine, input, tap } = await desk();
  let jumps = 0;
  engine.on('fixed', () => (jumps += Number(input.pressed('jump'))));
  engine.clock.paused = true;
  tap('Space');
  engine.step();
  expect(input.pressed('jump')).toBe(true);
  engine.clock.paused = false;
  engine.step();
  expect(jumps).toBe(0);
});

test('dead zones are round and rescaled, diagonals are no faster, and a held stick counts by the second', async () => {
  const { engine, input, keyboard, gamepad } = await desk();
  const moveWith = (x, y) => {
    gamepad.set('leftStickX', x);
    gamepad.set('leftStickY', y);
    engine.step();
    return input.vector('move');
  };
  expect(moveWith(0.1, -0.1)).toEqual([0, 0]);
  const stretched = (0.5 - 0.15) / 0.85;
  expectNear(moveWith(0.3, 0.4), [0.6 * stretched, 0.8 * stretched]);
  keyboard.set('KeyW', 1);
  keyboard.set('KeyA', 1);
  expectNear(moveWith(0, 0), [-Math.SQRT1_2, Math.SQRT1_2]);
  gamepad.set('rightStickX', 1);
  engine.step(0.05);
  expectNear(input.vector('look'), [2.8 * 0.05, 0]);
});

test('halves of axes, modifiers, inversion and one gamepad of two', async () => {
  const actions = {
    back: { bindings: ['gamepad/leftStickY-'] },
    lift: { type: 'axis', bindings: [{ control: 'gamepad 2/leftTrigger', scale: -3 }] },
    save: { bindings: [{ control: 'keyboard/KeyS', with: 'keyboard/ShiftLeft' }] },
  };
  const { engine, input, keyboard, gamepad } = await desk({ actions });
  const read = () => {
    engine.step();
    return [input.down('back'), input.value('lift'), input.down('save')];
  };
  gamepad.set('leftStickY', 1);
  gamepad.set('leftTrigger', 1);
  keyboard.set('KeyS', 1);
  expect(read()).toEqual([false, 0, false]);
  gamepad.set('leftStickY', -1);
  input.connect({ kind: 'gamepad' }).set('leftTrigger', 0.5);
  keyboard.set('ShiftLeft', 1);
  expect(read()).toEqual([true, -1.5, true]);
});

test('a trigger that trembles about half way presses once, and NaN is dropped', async () => {
  const { engine, input, gamepad } = await desk();
  for (const value of [0.52, 0.48, 0.53, Number.NaN, 0.45]) gamepad.set('rightTrigger', value);
  engine.step();
  expect(input.events.filter(({ action }) => action === 'grab')).toHaveLength(1);
  expect(input.value('grab')).toBe(0.45);
});

test('a source plugs a device in and out, which lets go of all that it held', async () => {
  const rumbles = [];
  const wand = definePlugin({
    name: 'wand',
    setup: (context) =>
      context.add(InputSources, (input) => {
        const feed = input.connect({ kind: 'wand', name: 'Flystick', rumble: (effect) => rumbles.push(effect) });
        return { poll: () => feed.set('trigger', 1), close: feed.disconnect };
      }),
  });
  const { engine, input, heard } = await desk({ plugins: [wand] });
  const [connected, disconnected] = [heard(InputEvents.connected), heard(InputEvents.disconnected)];
  input.bind('use', ['wand/trigger']);
  engine.step();
  expect(connected.at(-1).value).toMatchObject({ id: 'wand 1', name: 'Flystick', rumbles: true });
  expect([input.down('use'), input.device.id]).toEqual([true, 'wand 1']);
  input.rumble({ weak: 0.5 });
  input.rumble({ device: 'gamepad 1' });
  expect(rumbles).toEqual([{ strong: 1, weak: 0.5, seconds: 0.2 }]);
  engine.remove(wand);
  engine.step();
  expect([input.released('use'), disconnected.length, input.devices.length]).toEqual([true, 1, 3]);
});

test('rebinding takes the next control, which sets nothing off until it is pressed again', async () => {
  const { engine, input, keyboard, gamepad, tap } = await desk();
  const rebound = input.rebind('jump');
  keyboard.set('KeyC', 1);
  expect(await rebound).toBe('keyboard/KeyC');
  gamepad.set('leftStickX', 0.01);
  engine.step();
  expect(input.events).toEqual([]);
  keyboard.set('KeyC', 0);
  tap('Space');
  engine.step();
  expect(input.down('jump')).toBe(false);
  tap('KeyC');
  engine.step();
  expect(input.down('jump')).toBe(true);

  const forwards = input.rebind('move', { part: 'up' });
  tap('KeyI');
  await forwards;
  const stick = input.rebind('look');
  gamepad.set('leftStickY', -1);
  await stick;
  expect(input.saveBindings().move[0]).toMatchObject({ up: 'keyboard/KeyI', down: 'keyboard/KeyS' });
  expect(input.saveBindings().look[2]).toEqual({ control: 'gamepad/leftStick', scale: [2.8, 1.8] });
});

test('Escape and an abort end a capture with nothing', async () => {
  const { input, tap } = await desk();
  const escaped = input.rebind('jump');
  tap('Escape');
  const abort = new AbortController();
  const aborted = input.capture({ signal: abort.signal });
  abort.abort();
  expect([await escaped, await aborted, input.saveBindings()]).toEqual([null, null, {}]);
});

test('saved bindings are JSON, and wait for actions that are defined later', async () => {
  const first = await desk({ actions: { horn: { bindings: ['keyboard/KeyH'] } } });
  first.input.bind('horn', ['keyboard/KeyJ']);
  const { engine, input, tap } = await desk();
  input.loadBindings(JSON.parse(JSON.stringify(first.input.saveBindings())));
  input.define('horn', { bindings: ['keyboard/KeyH'] });
  tap('KeyJ');
  engine.step();
  expect(input.pressed('horn')).toBe(true);
  input.bind('horn', null);
  expect(input.actions.at(-1).bindings).toEqual([{ control: 'keyboard/KeyH' }]);
});

test.each([
  [{ jump: ['Space'] }, /jump\[0\].*keyboard\/Space/],
  [{ jump: ['keyboard/w'] }, /KeyboardEvent.code/],
  [{ jump: ['gamepad/A'] }, /south/],
  [{ move: ['keyboard/KeyW'] }, /left, right, down and up/],
  [{ jump: [{ up: 'keyboard/KeyW' }] }, /there is no "up"/],
  [{ steer: [{ control: 'gamepad/leftStickX', deadZone: 1 }] }, /deadZone/],
  [{ jump: 'keyboard/Space' }, /an array/],
  [[], /an object/],
])('bad bindings %j are refused by name, and change nothing', async (saved, message) => {
  const { input } = await desk();
  input.bind('use', ['keyboard/KeyF']);
  expect(() => input.loadBindings(saved)).toThrow(message);
  expect(input.saveBindings()).toEqual({ use: [{ control: 'keyboard/KeyF' }] });
});

test('an unknown action is named; `enabled` and `consume` put actions at rest', async () => {
  const { engine, input, keyboard } = await desk();
  expect(() => input.down('jmup')).toThrow(/no action "jmup".*jump/);
  keyboard.set('Space', 1);
  engine.step();
  input.consume('jump');
  expect([input.pressed('jump'), input.down('jump'), input.down('handbrake')]).toEqual([false, false, true]);
  input.enabled = false;
  engine.step();
  expect([input.released('handbrake'), input.answered]).toEqual([true, []]);
});

test('gamepads are identified from each browser’s form of id, and controls have plain names', () => {
  const ids = [
    'Wireless Controller (STANDARD GAMEPAD Vendor: 054c Product: 09cc)',
    '54c-9cc-Wireless Controller',
    'Xbox 360 Controller (XInput STANDARD GAMEPAD)',
  ];
  const sony = { name: 'Wireless Controller', vendor: 0x054c, product: 0x09cc };
  expect(ids.map(identify)).toEqual([sony, sony, { name: 'Xbox 360 Controller' }]);
  expect(['keyboard/KeyW', 'keyboard/ShiftLeft', 'gamepad/leftStick'].map(controlLabel)).toEqual([
    'W',
    'Shift',
    'Left stick',
  ]);
});
