import { Joysticks } from 'cyclorama/devices';
import { Input } from 'cyclorama/input';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseEffect } from '../../src/devices/joysticks/effects.ts';
import { HidInput } from '../../src/devices/joysticks/hid-input.ts';
import { AxisReader, guessLayout } from '../../src/devices/joysticks/layout.ts';
import { PidMotor } from '../../src/devices/joysticks/pid-motor.ts';
import { PidReports } from '../../src/devices/joysticks/pid-reports.ts';
import { connect } from '../../src/display/xr/source.ts';
import { rumbleOf } from '../../src/input/dom/gamepads.ts';
import { labEngine } from './hand-source.ts';
import { installHid } from './hid.ts';

afterEach(() => vi.useRealTimers());
const word = (value) => [value & 255, (value >> 8) & 255];

describe('axes', () => {
  const reading = (name, count) => {
    const [reader, layout] = [new AxisReader(), guessLayout(name, Array(count).fill(true), count >= 10)];
    return (given) =>
      reader
        .read(
          Array.from({ length: count }, (_, at) => given[at] ?? 0),
          layout,
        )
        .slice(0, 8)
        .map((v) => v + 0);
  };

  test("Chromium's hat goes clockwise from -1, and rests past 1 or at 0", () => {
    const read = reading('Stick', 10);
    const hats = [0, -1, -5 / 7, -3 / 7, 1 / 7, 5 / 7, 1, 9 / 7, 23 / 7].map((hat) => read({ 9: hat }).slice(6).join());
    expect(hats).toEqual(['0,0', '0,1', '1,1', '1,0', '0,-1', '-1,0', '-1,1', '0,0', '0,0']);
  });

  test('one stick reads the same numbered by usage and packed together', () => {
    const [byUsage, packed] = [reading('Extreme 3D', 10), reading('Extreme 3D', 6)];
    for (const read of [byUsage, packed]) read({});
    const expected = [0.5, 1, -0.25, 0.75, 0, 0, 1, 0];
    expect(byUsage({ 0: 0.5, 1: -1, 5: -0.25, 6: -0.5, 9: -3 / 7 })).toEqual(expected);
    expect(packed([0.5, -1, -0.25, -0.5, 1, 0])).toEqual(expected);
  });

  test('a lever that has not moved, and an axis that rests at one end, move nobody', () => {
    expect(reading('Pad', 6)([0, 0, -1, -1])).toEqual(Array(8).fill(0));
    const wheel = reading('G29 Driving Force Racing Wheel', 10);
    wheel({});
    expect(wheel({ 0: 0.25, 1: 1, 2: 1, 5: 1 })).toEqual([0.25, 0, 0, 0, 0, 0, 0, 0]);
  });

  test('a descriptor places signed fields across bytes, a hat and buttons', () => {
    const stick = new HidInput(installHid().stick);
    // X is -512 and Y is 511 in ten bits each, and the hat's 2 is to the right.
    stick.hear(1, new DataView(Uint8Array.of(0x00, 0xfe, 0x27, 255, 0, 0b101).buffer));
    expect([0, 1, 5, 6, 9].map((at) => stick.axes[at])).toEqual([-1, 1, 1, -1, expect.closeTo(-3 / 7)]);
    expect(stick.buttons.slice(0, 4)).toEqual([true, false, true, false]);
    stick.hear(1, new DataView(new ArrayBuffer(1)));
    expect(stick.axes[0]).toBe(-1);
  });
});

describe('force feedback', () => {
  const packets = (name, effect, gain = 1) =>
    PidReports.of(installHid()[name].collections)
      .describe(7, parseEffect(effect), 2, gain)
      .map(([id, data]) => [id, ...data]);

  test('a direction is where the force comes from, and a force is clamped', () => {
    const whole = (degrees) => [1, 7, 1, ...word(2000), 255, 0b100, ...word(100 * degrees)];
    const constant = (force) => packets('stick', { type: 'constant', force });
    // As in Linux's input.h: 0 degrees pulls towards the user, and 90 to the left.
    expect(constant([0, -0.5])).toEqual([[5, 7, ...word(5000)], whole(0)]);
    expect(constant([-0.25, 0])).toEqual([[5, 7, ...word(2500)], whole(90)]);
    expect(constant([30, 30])).toEqual([[5, 7, ...word(-10000)], whole(45)]);
    expect(packets('wheel', { type: 'constant', force: [0.6, 0.8] }, 0.5)[0]).toEqual([5, 7, ...word(-3000)]);
  });

  test("springs and waves are written in the device's own ranges and units", () => {
    const spring = { type: 'spring', strength: 0.8, center: [0.5, 0.25], deadZone: 0.1 };
    expect(packets('stick', spring, 0.5).slice(0, 2)).toEqual([
      [3, 7, 0, 50, 40, 40, 100, 100, 20],
      [3, 7, 1, 256 - 25, 40, 40, 100, 100, 20],
    ]);
    expect(packets('wheel', spring).map(([id]) => id)).toEqual([3, 1]);
    const [wave, whole] = packets('stick', { type: 'periodic', strength: 2, frequency: 25, wave: 'triangle' });
    // It has no triangle, and its third type is the sine.
    expect([wave, whole[2]]).toEqual([[4, 7, 200, ...word(400)], 3]);
  });

  test('an effect is loaded once, changed in place, kept alive by frames, and freed', async () => {
    vi.useFakeTimers();
    const { stick } = installHid();
    await stick.open();
    const motor = new PidMotor(stick, PidReports.of(stick.collections), expect.unreachable);
    const key = {};
    const want = async (forces, milliseconds = 0) => {
      for (const x of forces)
        motor.want(
          new Map(x ? [[key, { effect: parseEffect({ type: 'constant', force: [x, 0] }), seconds: Infinity }]] : []),
          1,
        );
      await vi.advanceTimersByTimeAsync(milliseconds);
      return stick.sent.splice(0);
    };
    const first = await want([-0.5]);
    expect(first.slice(0, 4)).toEqual([
      [12, 4],
      [12, 3],
      [12, 1],
      ['feature', 1, 1],
    ]);
    expect(first.slice(4).map(([id]) => id)).toEqual([5, 1, 10]);
    expect(await want([-0.5])).toEqual([]);
    const changed = await want([-0.1, -0.2, -0.3, -0.4], 1100);
    expect([changed.length <= 2, changed.at(-1)]).toEqual([true, [5, 1, ...word(4000)]]);
    expect(await want([-0.4])).toEqual([[10, 1, 1, 1]]);
    expect(await want([0])).toEqual([
      [10, 1, 3, 1],
      [11, 1],
    ]);
  });
});

describe('rumble', () => {
  async function shaken() {
    const { engine } = await labEngine();
    vi.useFakeTimers();
    const felt = [];
    const pad = engine.get(Input).connect({ kind: 'gamepad', rumble: (effect) => felt.push(effect) });
    const frame = (milliseconds = 20) => {
      vi.advanceTimersByTime(milliseconds);
      engine.step(0.02);
      return felt.at(-1);
    };
    return { engine, felt, pad, frame, joysticks: engine.get(Joysticks) };
  }

  test('stand-ins are mixed and clamped, follow the stick, and stop at once', async () => {
    const { joysticks, pad, frame, felt } = await shaken();
    const spring = joysticks.play({ type: 'spring', strength: 1 });
    expect([spring.mode, frame()]).toEqual(['rumble', undefined]);
    pad.set('leftStickX', 0.5);
    expect(frame()).toMatchObject({ strong: 0.3, weak: 0 });
    const push = joysticks.play({ type: 'constant', force: [0.3, 0.4] });
    joysticks.play({ type: 'damper', strength: 1 });
    pad.set('leftStickX', 0.54);
    expect(frame()).toMatchObject({ strong: expect.closeTo(0.824), weak: expect.closeTo(0.5) });
    push.change({ force: [5, 0] });
    expect(frame()).toMatchObject({ strong: 1, weak: 0 });
    joysticks.stopAll();
    expect([felt.at(-1), push.playing, push.mode]).toEqual([{ strong: 0, weak: 0, seconds: 0 }, false, 'none']);
  });

  test('a knock outlasts a slow frame, and a long effect is renewed until the engine goes', async () => {
    const { engine, joysticks, frame, felt } = await shaken();
    const knock = joysticks.play({ type: 'rumble', strong: 1 }, { seconds: 0.05 });
    expect(frame(500)).toEqual({ strong: 1, weak: 0, seconds: expect.closeTo(0.05) });
    frame(60);
    expect(knock.playing).toBe(false);
    felt.length = 0;
    joysticks.play({ type: 'periodic', frequency: 80, strength: 0.5 });
    for (let count = 0; count < 50; count++) frame();
    expect(felt).toEqual(Array(8).fill({ strong: 0, weak: 0.5, seconds: 0.25 }));
    engine.dispose();
    expect(felt.at(-1).weak).toBe(0);
  });

  test('bad effects are named', async () => {
    const { joysticks } = await shaken();
    expect(() => joysticks.play({ type: 'sproing' })).toThrow(/one of constant, spring/);
    expect(() => joysticks.play({ type: 'constant', force: [Number.NaN, 0] })).toThrow(/effect.force/);
    expect(() => joysticks.play({ type: 'constant' })).toThrow(/effect.force/);
    expect(() => joysticks.play({ type: 'damper', strenght: 1 })).toThrow(/strenght/);
    expect(() => joysticks.nameAxes('G29', ['gas'])).toThrow(/accelerator/);
    expect(joysticks.play({ type: 'damper' }, { device: 'joystick' }).mode).toBe('none');
  });

  test('triggers shake where they can, and a WebXR controller by either of its two ways', async () => {
    const played = [];
    const motors = (effects) => ({ effects, playEffect: async (...effect) => played.push(effect) });
    for (const effects of [['dual-rumble', 'trigger-rumble'], undefined])
      rumbleOf({ vibrationActuator: motors(effects) })({ strong: 0, weak: 0, seconds: 1, rightTrigger: 0.5 });
    const input = (await labEngine()).engine.get(Input);
    const pulsing = { hapticActuators: [{ pulse: async (...pulse) => played.push(pulse) }] };
    for (const gamepad of [pulsing, { vibrationActuator: motors() }])
      connect(input, 'right', { gamepad, profiles: [] });
    input.rumble({ device: 'rightHand', strong: 0.75, weak: 0.25, seconds: 0.1 });
    expect(played).toMatchObject([
      ['trigger-rumble', { rightTrigger: 0.5, weakMagnitude: 0 }],
      ['dual-rumble', { weakMagnitude: 0.5 }],
      [0.75, 100],
      ['dual-rumble', { strongMagnitude: 0.75, duration: 100 }],
    ]);
  });
});
