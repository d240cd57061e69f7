import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { emulate } from './emulator.ts';

const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
const modules = Object.fromEntries(
  ['render', 'display', 'input', 'ui'].map((name) => [`${name}Module`, `src/${name}/index.ts`]),
);

describe('under iwer', () => {
  const browser = useBrowser('webgl2', { width: 128, height: 64, modules: { cyclorama: 'src/index.ts', ...modules } });

  /** A floor, a cube on the far side of it, a panel in the world and one on the page. */
  async function open(changes = {}) {
    const { page } = browser;
    if (changes) await emulate(page, changes);
    await page.evaluate(async () => {
      const { box, Camera, createEngine, Mesh, material } = cyclorama;
      const plugins = [
        renderModule.renderer({ canvas, backend, antialias: false }),
        displayModule.display(),
        uiModule.ui(),
      ];
      const engine = await createEngine({ plugins });
      const { world } = engine;
      const plain = (color, ...size) => Mesh({ geometry: box(...size), material: material({ color, unlit: true }) });
      world.spawn({ position: [0, -0.5, 0] }, plain('green', 40, 1, 40));
      const cube = world.spawn({ position: [0.25, 1.2, -7] }, plain('red', 0.2), inputModule.Grabbable());
      const camera = world.spawn({ position: [0, 3, 0] }, Camera({ fov: 50 })).lookAt([0, 0, -6]);
      const heard = [];
      const button = uiModule
        .panel(world, { show: 'world', position: [-1, 1.5, -7] })
        .button('Go', () => heard.push('go'));
      const docked = uiModule.panel(world, { title: 'Menu', show: 'page' }).button('Menu', () => heard.push('menu'));
      for (const [name, type] of Object.entries(displayModule.HeadsetEvents))
        world.events.on(type, ({ value }) => heard.push(`${name} ${value}`));
      const headset = engine.get(displayModule.Headset);
      const eyes = () => engine.observer.camera.drawnMatrix.slice(12, 15);
      const pointOf = (widget) => engine.get(uiModule.Panels).pointOf(widget);
      Object.assign(window, { engine, world, headset, cube, camera, button, docked, heard, eyes, pointOf });
      if (window.xr) xr.engine = engine;
      await engine.ready();
      engine.step(0);
    });
    return page;
  }

  test('enter, teleport, grab, press a button, leave', async () => {
    const page = await open();
    const desktop = await browser.picture();
    const before = await page.evaluate(() => [world.size, camera.matrix]);
    const entered = await page.evaluate(async () => {
      await headset.enter();
      await xr.frames();
      return [headset.state, eyes()];
    });
    expect(entered).toEqual(['presenting', near([0, 1.6, 0])]);

    const landed = await page.evaluate(async () => {
      const { right } = device.controllers;
      right.position.set(0.25, 1.2, -0.3);
      right.updateAxes('thumbstick', 0, -1);
      await xr.frames();
      right.updateAxes('thumbstick', 0, 0);
      await xr.until(() => eyes()[2] < -1);
      return eyes();
    });
    // A level throw from 1.2 m, with v²/g = 12 m.
    expect(landed).toEqual(near([0.25, 1.6, -0.3 - Math.sqrt(2 * 12 * 1.2)], 1));

    const carried = await page.evaluate(async () => {
      const { right } = device.controllers;
      await xr.aim(right, cube.position);
      await xr.press(right, 'squeeze', 1);
      right.position.y += 0.5;
      await xr.frames();
      await xr.press(right, 'squeeze', 0);
      right.position.y -= 0.5;
      await xr.frames();
      return cube.position;
    });
    expect(carried).toEqual(near([0.25, 1.7, -7]));

    const heard = await page.evaluate(async () => {
      const { left } = device.controllers;
      for (const widget of [button, docked]) {
        await xr.aim(left, pointOf(widget));
        await xr.press(left, 'trigger', 1);
        await xr.press(left, 'trigger', 0);
      }
      await headset.leave();
      cube.setPosition(0.25, 1.2, -7);
      await engine.ready();
      engine.step(0);
      return heard;
    });
    expect(heard).toEqual(['entered vr', 'go', 'menu', 'left program']);
    const after = await page.evaluate(() => [
      world.size,
      camera.matrix,
      engine.observer.camera === camera,
      engine.running,
    ]);
    expect(after).toEqual([...before, true, false]);
    expect((await browser.picture()).data).toEqual(desktop.data);
    expect(browser.messages).toEqual([]);
  });

  test('controllers keep their sides through a reconnection, and vibrate', async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      await headset.enter();
      const [{ left, right }, input] = [device.controllers, engine.get(inputModule.Input)];
      const kinds = () => input.devices.map(({ kind }) => kind).filter((kind) => kind.endsWith('Hand'));
      left.connected = false;
      await xr.frames();
      await xr.press(right, 'trigger', 1);
      const alone = [kinds(), headset.immersion.leftHand.visible, input.down('grab'), input.down('leftGrab')];
      left.connected = true;
      await xr.press(right, 'trigger', 0);
      await xr.press(left, 'trigger', 1);
      const again = [headset.immersion.leftHand.position, input.down('grab'), input.down('leftGrab')];
      const pulses = [];
      for (const { handedness, gamepad } of headset.session.inputSources)
        gamepad.hapticActuators[0].pulse = async (...pulse) => pulses.push([handedness, ...pulse]);
      input.rumble({ device: 'leftHand', strong: 0.4, weak: 0, seconds: 0.25 });
      return { alone, again, pulses, at: left.position.vec3 };
    });
    expect(found.alone).toEqual([['rightHand'], false, true, false]);
    expect(found.again).toEqual([near(Object.values(found.at)), false, true]);
    expect(found.pulses).toEqual([['left', 0.4, 250]]);
  });

  test("a bare hand pinches what it touches, and lets go when the system's menu opens", async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      await headset.enter();
      await xr.frames();
      device.primaryInputMode = 'hand';
      const { right } = device.hands;
      await xr.frames();
      cube.setPosition(...headset.immersion.wand.worldPosition);
      const [start, held] = [cube.position, () => headset.immersion.wand.get(inputModule.Hand).held === cube];
      await xr.frames();
      const states = [held()];
      right.updatePinchValue(1);
      await xr.frames();
      right.position.x -= 0.3;
      await xr.frames();
      states.push(held(), world.find('right glove').shown, world.find('right controller').shown);
      const moved = cube.position.map((value, axis) => value - start[axis]);
      device.updateVisibilityState('visible-blurred');
      await xr.frames();
      return { moved, states: [...states, held(), world.find('right glove').shown], heard };
    });
    expect(found.states).toEqual([false, true, true, false, false, false]);
    expect(found.moved).toEqual(near([-0.3, 0, 0]));
    expect(found.heard).toContain('visibility visible-blurred');
  });

  test('a controller that loses its tracking lets go after a moment, and comes back', async () => {
    const page = await open();
    const states = await page.evaluate(async () => {
      await headset.enter();
      await xr.frames();
      const [{ right }, { wand }] = [device.controllers, headset.immersion];
      await xr.aim(right, cube.position);
      await xr.press(right, 'trigger', 1);
      const state = () => [wand.visible, wand.get(inputModule.Hand).held === cube];
      const [states, { getPose }] = [[state()], XRFrame.prototype];
      XRFrame.prototype.getPose = function (space, base) {
        return space === right.inputSource.targetRaySpace ? null : getPose.call(this, space, base);
      };
      await xr.until(() => !wand.visible);
      states.push(state());
      XRFrame.prototype.getPose = getPose;
      await xr.frames();
      return [...states, state()];
    });
    expect(states).toEqual([
      [true, true],
      [false, false],
      [true, false],
    ]);
  });

  test.each([
    ['a room', 'room', {}, 1.1],
    ['a seat', 'seated', {}, 1.6],
    ['a room with no floor', 'room', { supportedFeatures: ['viewer', 'local'] }, 1.6],
  ])(
    'in %s the eyes start over the same spot, and stay there through a reset',
    async (_name, space, changes, height) => {
      const page = await open(changes);
      const [start, stepped, reset] = await page.evaluate(async (space) => {
        device.position.set(2, 1.1, 1);
        await headset.enter({ space });
        await xr.frames();
        const start = eyes();
        device.position.x += 0.5;
        await xr.frames();
        const stepped = eyes();
        device.recenter();
        await xr.frames();
        return [start, stepped, eyes()];
      }, space);
      expect([start, stepped, reset]).toEqual([near([0, height, 0]), near([0.5, height, 0]), near([0.5, height, 0])]);
    },
  );

  test('a seated wearer sees and reaches as one who stands', async () => {
    const page = await open();
    const pose = async (space, height) => {
      const places = await page.evaluate(
        async ([space, height]) => {
          await headset.leave();
          device.position.y = height;
          device.primaryInputMode = 'controller';
          device.controllers.right.position.y = device.hands.right.position.y = height - 0.2;
          await headset.enter({ space });
          await xr.frames();
          const heights = [headset.immersion.wand, world.find('right controller')].map((node) => node.position[1]);
          device.primaryInputMode = 'hand';
          await xr.frames();
          cube.setPosition(0, 1.6, -0.6);
          await engine.ready();
          await xr.frames();
          return [...heights, world.find('right glove').children[0].position[1]];
        },
        [space, height],
      );
      return { places, ahead: (await browser.picture()).at(32, 32).slice(0, 3) };
    };
    const standing = await pose('room', 1.6);
    expect(standing.ahead).toEqual([255, 0, 0]);
    expect(await pose('seated', 1.1)).toEqual({ places: near(standing.places), ahead: standing.ahead });
  });

  test("the edges darken while the stick moves the wearer, and the system's end gives the page its frames back", async () => {
    const page = await open();
    await page.evaluate(async () => {
      engine.start();
      await headset.enter({ vignette: 1 });
      await xr.frames();
      xr.turn(device, 0, -1.4);
      await xr.frames();
      await engine.ready();
      await xr.frames();
    });
    const still = await browser.picture();
    await page.evaluate(async () => {
      device.controllers.left.updateAxes('thumbstick', 0, -1);
      await xr.until(() => eyes()[2] < -1.5);
      await engine.ready();
      engine.on('update', () => eyes()[2] < -10 && headset.immersion.rig.setPosition(0, 0, -9));
    });
    const moving = await browser.picture();
    expect([still.at(2, 61)[1], still.at(32, 32)[1], moving.at(32, 32)[1]]).toEqual([128, 128, 128]);
    expect(moving.at(2, 61)[1]).toBeLessThan(64);
    const ended = await page.evaluate(async () => {
      await headset.session.end();
      await xr.frames();
      return [headset.state, heard.at(-1), engine.observer.camera === camera];
    });
    expect(ended).toEqual(['idle', 'left system', true]);
  });

  test("a program's own loop adds no time, hears of the end, and has the last word on running", async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      const { requestSession } = navigator.xr;
      let asked = false;
      navigator.xr.requestSession = (...options) => {
        asked = true;
        return requestSession.apply(navigator.xr, options);
      };
      const entering = headset.enter();
      const found = [asked];
      await entering;
      engine.stop();
      await xr.frames();
      const { time } = engine.clock;
      engine.step(0.1);
      found.push(engine.clock.time - time);
      await headset.session.end();
      found.push(heard.at(-1), engine.running);
      await headset.enter();
      engine.start();
      await headset.leave();
      return [...found, engine.running];
    });
    expect(found).toEqual([true, 0, 'left system', false, true]);
  });

  test('leaving drops what is held and calls off a teleport, and disposing ends the session', async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      const { left, right } = device.controllers;
      const size = world.size;
      for (const type of [inputModule.Grabbable.events.released, inputModule.Locomotion.events.teleported])
        world.events.on(type, () => heard.push(type.name));
      await headset.enter();
      await xr.frames();
      await xr.aim(right, cube.position);
      await xr.press(right, 'trigger', 1);
      // The left ray rests on a panel, which does not keep the right stick from aiming.
      await xr.aim(left, pointOf(docked));
      right.updateAxes('thumbstick', 0, -1);
      await xr.frames();
      const aims = world.roots.some(({ name, shown }) => name.includes('teleport') && shown);
      await headset.leave();
      for (let step = 0; step < 30; step++) engine.step(1 / 60, { draw: false });
      const after = [aims, heard.toSorted(), world.size - size];
      await headset.enter();
      await xr.frames();
      engine.dispose();
      return [...after, headset.state, engine.running, device.activeSession ?? null];
    });
    expect(found).toEqual([true, ['Grabbable.released', 'entered vr', 'left program'], 0, 'idle', false, null]);
    expect(browser.messages).toEqual([]);
  });

  test('passthrough asks for AR, and draws no controllers', async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      await headset.enter({ mode: 'ar' });
      await xr.frames();
      return [
        headset.mode,
        headset.session.environmentBlendMode,
        !!world.find('left controller'),
        world.find('ray').shown,
      ];
    });
    expect(found).toEqual(['ar', 'alpha-blend', false, true]);
  });

  test('a refusal, a change of mind and a bad option leave all as it was', async () => {
    const page = await open();
    const found = await page.evaluate(async () => {
      const size = world.size;
      const codeOf = (entering) =>
        entering.then(
          () => headset.state,
          (error) => error.code,
        );
      const codes = [await codeOf(headset.enter({ foveation: 2 }))];
      const entering = codeOf(headset.enter());
      codes.push(await codeOf(headset.enter()));
      await headset.leave();
      codes.push(await entering, device.activeSession ?? null);
      navigator.xr.requestSession = () => Promise.reject(new DOMException('The user said no.', 'NotAllowedError'));
      return [...codes, await codeOf(headset.enter()), headset.state, world.size - size];
    });
    expect(found).toEqual(['invalid-value', 'already-immersed', 'idle', null, 'headset-refused', 'idle', 0]);
  });

  test('it says what is in the way', async () => {
    const page = await open(null);
    const found = await page.evaluate(async () => {
      const obstacles = [];
      const ask = async (changes, target = navigator) => {
        for (const [name, value] of Object.entries(changes))
          Object.defineProperty(target, name, { value, configurable: true });
        obstacles.push((await headset.availability()).obstacle);
      };
      await ask({ xr: { isSessionSupported: async () => false } });
      await ask({ xr: { isSessionSupported: () => Promise.reject(new DOMException('', 'SecurityError')) } });
      await ask({ xr: undefined });
      await ask({ isSecureContext: false }, window);
      return [obstacles, await headset.enter().catch((error) => error.message)];
    });
    expect(found).toEqual([
      ['no-device', 'forbidden', 'no-webxr', 'insecure'],
      expect.stringMatching(/plain http.*https/),
    ]);
  });
});

describe('on WebGPU', () => {
  const browser = useBrowser('webgpu', { width: 16, height: 16, modules: { cyclorama: 'src/index.ts', ...modules } });

  test('it says that a headset needs WebGL2', async () => {
    await emulate(browser.page);
    const found = await browser.page.evaluate(async () => {
      const engine = await cyclorama.createEngine({
        plugins: [renderModule.renderer({ canvas, backend }), displayModule.display()],
      });
      engine.step(0);
      return engine.get(displayModule.Headset).availability();
    });
    expect(found).toMatchObject({ available: false, obstacle: 'webgpu' });
  });
});
