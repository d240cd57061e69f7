import { describe, expect, test } from 'vitest';
import { emulate } from '../display/emulator.ts';
import { useBrowser } from '../support/browser.ts';
import { installHid } from './hid.ts';

const modules = Object.fromEntries(
  ['devices', 'input', 'render', 'display'].map((name) => [`${name}Module`, `src/${name}/index.ts`]),
);

describe('in a page', () => {
  const browser = useBrowser('webgl2', { width: 64, height: 32, modules: { cyclorama: 'src/index.ts', ...modules } });

  async function open(...allowed) {
    const { page } = browser;
    await page.evaluate(installHid);
    await page.evaluate(async (names) => {
      bench.allowed = names.map((name) => bench[name]);
      window.make = () => cyclorama.createEngine({ plugins: [inputModule.input(), devicesModule.devices()] });
      const engine = await make();
      const [mouse, joysticks] = [devicesModule.SpaceMouse, devicesModule.Joysticks].map((name) => engine.get(name));
      const input = engine.get(inputModule.Input);
      const frame = (...actions) => {
        engine.step(1 / 60);
        return actions.flatMap((action) => input.vector(action));
      };
      const until = (isSo) => bench.until(() => frame() && isSo());
      Object.assign(window, { engine, mouse, joysticks, input, frame, until });
    }, allowed);
    return page;
  }

  test('an allowed SpaceMouse is found unasked, mice are left alone, and an unplugged one comes to rest', async () => {
    const page = await open('mouse', 'cadMouse', 'navigator');
    const found = await page.evaluate(async () => {
      await until(() => mouse.connected.length > 0);
      const first = [mouse.connected, bench.mouse.opened, bench.cadMouse.opened];
      bench.navigator.say(1, Int16Array.of(0, -400, 0));
      bench.navigator.say(3, Uint8Array.of(1, 0));
      const pushed = frame('move', 'grab');
      bench.plug(bench.navigator, 'disconnect');
      const gone = [frame('move', 'grab'), mouse.motion, engine.get(devicesModule.Devices).get('spacemouse').state];
      bench.plug(bench.wireless);
      await until(() => mouse.connected.length > 0);
      bench.wireless.say(1, Int16Array.of(0, 0, -350, 0, 0, 350));
      return { first, pushed, gone, motion: mouse.motion };
    });
    expect(found).toMatchObject({
      first: [[{ id: 'spacemouse 1', name: 'SpaceNavigator', vendor: 0x46d, product: 0xc626 }], false, false],
      pushed: [0, 1, 1, 0],
      gone: [[0, 0, 0, 0], null, 'offline'],
      motion: { push: [0, 1, 0], turn: [0, -1, 0] },
    });
  });

  test('a request names what went wrong, and two engines share a device until the last has gone', async () => {
    const page = await open();
    const ask = () => page.evaluate(() => mouse.request().catch(({ message }) => message));
    expect(await ask()).toBe(false);
    await page.evaluate(() => bench.choice.push(Object.assign(bench.wireless, { isBusy: true })));
    expect(await ask()).toMatch(/SpaceMouse Wireless could not be opened.*hidraw/);
    await page.evaluate(() => Object.assign(bench.wireless, { isBusy: false }));
    expect(await ask()).toBe(true);
    const shared = await page.evaluate(async () => {
      const other = await make();
      const own = other.get(devicesModule.SpaceMouse);
      await bench.until(() => own.connected.length > 0);
      engine.dispose();
      await new Promise((resolve) => setTimeout(resolve));
      bench.wireless.say(1, Int16Array.of(350, 0, 0, 0, 0, 0));
      const { push } = own.motion;
      other.dispose();
      await bench.until(() => !bench.wireless.opened);
      return push;
    });
    expect(shared).toEqual([1, 0, 0]);
    const obstacles = await page.evaluate(() => {
      Object.defineProperty(navigator, 'hid', { value: undefined });
      const first = mouse.availability.obstacle;
      Object.defineProperty(window, 'isSecureContext', { value: false });
      return [first, mouse.availability.obstacle];
    });
    expect(obstacles).toEqual(['no-webhid', 'insecure']);
  });

  test('a joystick is read through the Gamepad API until WebHID has it, and is never there twice', async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      const id = 'Force Stick (Vendor: 1209 Product: 0001)';
      const pad = { id, index: 0, connected: true, mapping: '', buttons: [{ value: 1 }], axes: Array(10).fill(0) };
      navigator.getGamepads = () => [pad];
      const listed = () =>
        input.devices.filter(({ vendor }) => vendor).map(({ id, name }) => [id, name, joysticks.hasForces(id)]);
      frame();
      Object.assign(pad.axes, { 1: -1, 2: 1 });
      const byPad = [frame('move', 'grab'), listed()];
      joysticks.nameAxes('force stick', ['stickX', null, '-brake']);
      frame();
      pad.axes[2] = -1;
      const renamed = frame('move', 'throttle');
      joysticks.nameAxes('force stick', null);
      bench.plug(bench.stick);
      await until(() => bench.stick.opened && joysticks.hasForces('joystick 1'));
      for (const x of [
        [0, 0],
        [0, 2],
      ])
        bench.stick.say(1, Uint8Array.of(...x, 0x80, 128, 0, 0));
      return { byPad, renamed, byHid: [frame('move', 'grab'), listed()] };
    });
    expect(found).toEqual({
      byPad: [[0, 1, 1, 0], [['joystick 1', 'Force Stick', false]]],
      renamed: [0, 0, -1, 0],
      byHid: [[expect.closeTo(-1), expect.closeTo(0), 0, 0], [['joystick 1', 'Force Stick', true]]],
    });
  });

  test('forces stop while the page is hidden, and when the engine is disposed', async () => {
    const page = await open('stick');
    const found = await page.evaluate(async () => {
      const { stick } = bench;
      const spring = joysticks.play({ type: 'spring' });
      await until(() => stick.playing.size === 1);
      const friction = joysticks.play({ type: 'friction' });
      await until(() => stick.playing.size === 2);
      stick.room = 2;
      const damper = joysticks.play({ type: 'damper' });
      await until(() => damper.mode !== 'force');
      const modes = [spring, friction, damper].map(({ mode }) => mode);
      const hide = (value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
        return stick.playing.size;
      };
      const hidden = hide(true);
      await until(() => stick.blocks.size === 0);
      hide(false);
      await until(() => stick.playing.size === 2);
      engine.dispose();
      await bench.until(() => !stick.opened);
      return { modes, hidden, left: [stick.playing.size, stick.blocks.size, spring.playing] };
    });
    expect(found).toEqual({ modes: ['force', 'rumble', 'rumble'], hidden: 0, left: [0, 0, false] });
    expect(browser.messages).toEqual([]);
  });

  test("a headset's bare hand is the same model, and is replayed as a glove", async () => {
    const { page } = browser;
    await emulate(page);
    const found = await page.evaluate(async () => {
      const { devices, Devices, Hands, Recorder } = devicesModule;
      const drawn = [renderModule.renderer({ canvas, backend, antialias: false }), displayModule.display()];
      const engine = await cyclorama.createEngine({ plugins: [...drawn, inputModule.input(), devices()] });
      engine.world.spawn({}, cyclorama.Camera());
      xr.engine = engine;
      device.primaryInputMode = 'hand';
      device.hands.right.poseId = 'point';
      await engine.get(displayModule.Headset).enter({ models: false });
      const hands = engine.get(Hands);
      await xr.until(() => hands.right?.gestures.point);
      const { source, curls, joints } = hands.right;
      const recording = new Recorder(engine.get(Devices)).stop();
      await engine.get(displayModule.Headset).leave();
      engine.step(0);
      const after = hands.right;
      for (const line of recording.trim().split('\n').slice(1)) engine.get(Devices).publish(JSON.parse(line));
      engine.step(0);
      const again = [hands.right.source, hands.right.gestures.point];
      return { source, curls: curls.slice(1).map(Math.round), indexTip: [...joints.slice(156, 159)], after, again };
    });
    expect(found).toEqual({
      source: 'webxr',
      curls: [0, 1, 1, 1],
      indexTip: [-0.026, -0.02, -0.179].map((value) => expect.closeTo(value)),
      after: null,
      again: ['glove', true],
    });
  });
});
