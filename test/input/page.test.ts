// The sources that read a page, in a real browser. Frames are stepped by hand, and nothing is drawn.
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const site = { modules: { cyclorama: 'src/index.ts', cycloramaInput: 'src/input/index.ts' }, width: 400, height: 300 };

describe('input in a page', () => {
  const context = useBrowser('webgl2', site);

  /** `frame(...names)` runs a frame, and gives those actions' vectors. */
  const start = (options = {}, page = context.page) =>
    page.evaluate(async (given) => {
      window.engine = await cyclorama.createEngine({ plugins: [cycloramaInput.input({ element: canvas, ...given })] });
      window.input = engine.get(cycloramaInput.Input);
      window.frame = (...names) => {
        engine.step();
        return names.flatMap((name) => input.vector(name));
      };
      engine.step();
    }, options);
  const frame = (...names: string[]) => context.page.evaluate((list) => frame(...list), names);
  const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 5));

  test('keys typed in a form move nothing, and nothing sticks when the focus goes', async () => {
    const { page } = context;
    await start();
    await page.evaluate(() => {
      const host = document.body.appendChild(document.createElement('div'));
      host.attachShadow({ mode: 'open' }).innerHTML = '<input id=shadowed>';
      document.body.insertAdjacentHTML('beforeend', '<textarea></textarea><p contenteditable>a</p><button>b</button>');
    });
    for (const field of ['textarea', '[contenteditable]', '#shadowed']) {
      await page.locator(field).pressSequentially('w ');
      expect(await frame('move', 'jump')).toEqual([0, 0, 0, 0]);
    }
    expect(await page.locator('textarea').inputValue()).toBe('w ');
    await page.locator('button').pressSequentially('w ');
    expect(await frame('move', 'jump')).toEqual([0, 1, 0, 0]);

    for (const leave of [
      () => page.locator('textarea').focus(),
      () => page.locator('#shadowed').focus(),
      () => page.evaluate(() => dispatchEvent(new Event('blur'))),
    ]) {
      await page.locator('button').focus();
      await page.keyboard.down('d');
      expect(await frame('move')).toEqual([1, 0]);
      await leave();
      expect(await frame('move')).toEqual([0, 0]);
      await page.keyboard.up('d');
    }
  });

  test('it takes a key from the page only while something answers it, and never a shortcut', async () => {
    const { page } = context;
    await start();
    await page.evaluate(() => {
      window.taken = [];
      addEventListener('keydown', (event) => event.key !== 'Control' && taken.push(event.defaultPrevented));
    });
    await page.keyboard.press('Space');
    await frame('jump');
    await page.keyboard.press('Space');
    await page.keyboard.press('Control+Space');
    await frame();
    await frame();
    await page.keyboard.press('Space');
    expect(await page.evaluate(() => taken)).toEqual([false, true, false, false]);
  });

  test('a drag looks, two buttons work at once, the wheel zooms, and a release off the canvas is heard', async () => {
    const { mouse } = context.page;
    await start();
    await mouse.move(100, 100);
    await mouse.move(110, 100);
    expect(await frame('look')).toEqual([0, 0]);
    await mouse.down();
    await mouse.move(150, 80);
    await mouse.down({ button: 'right' });
    await mouse.wheel(0, -100);
    await context.page.evaluate(() => new Promise((done) => setTimeout(done, 200)));
    expect(await frame('look', 'grab', 'throw', 'zoom')).toEqual(near(0.1, 0.05, 1, 0, 1, 0, 0.18, 0));
    expect(await context.page.evaluate(() => input.cursor)).toEqual([150, 80]);
    await context.page.evaluate(() => (canvas.style.width = '100px'));
    await mouse.up({ button: 'right' });
    await mouse.up();
    expect(await frame('grab', 'throw')).toEqual([0, 0, 0, 0]);
  });

  test('the click that locks the mouse grabs nothing, and where the lock is refused clicks still do', async () => {
    const { page } = context;
    await start();
    // Playwright's calls count as a user's gesture, which would lock it with no click.
    await page.evaluate(() => Object.defineProperty(navigator, 'userActivation', { value: undefined }));
    await page.evaluate(() => (input.pointerLock = true));
    await page.mouse.click(100, 100);
    await page.waitForFunction(() => input.pointerLocked);
    expect(await frame('grab')).toEqual([0, 0]);
    await page.evaluate(() => {
      canvas.dispatchEvent(new PointerEvent('pointermove', { bubbles: true, movementX: 40, pointerType: 'mouse' }));
    });
    expect(await frame('look')).toEqual(near(0.1, 0));
    expect(await page.evaluate(() => input.cursor)).toBe(null);
    await page.evaluate(() => (input.pointerLock = false));
    await frame();
    await page.waitForFunction(() => !document.pointerLockElement && !input.pointerLocked);

    await page.evaluate(() => {
      canvas.requestPointerLock = async () => void document.dispatchEvent(new Event('pointerlockerror'));
      input.pointerLock = true;
    });
    await page.mouse.click(100, 100);
    await frame();
    await page.mouse.click(100, 100);
    expect(await frame('grab')).toEqual([1, 0]);
  });

  test('a gamepad is found, read, shaken and lost', async () => {
    const { page } = context;
    await start();
    await page.evaluate(() => {
      window.effects = [];
      const buttons = Array.from({ length: 17 }, (_, index) => ({ value: index === 0 ? 1 : 0 }));
      const vibrationActuator = { playEffect: async (...effect) => effects.push(effect) };
      const id = 'Pad (STANDARD GAMEPAD Vendor: 045e Product: 02fd)';
      window.pads = [
        null,
        { id, index: 1, connected: true, mapping: 'standard', buttons, axes: [0, -1, 0, 0], vibrationActuator },
      ];
      navigator.getGamepads = () => pads;
    });
    expect(await frame('move', 'jump')).toEqual([0, 1, 1, 0]);
    const [device, effects] = await page.evaluate(() => {
      input.rumble({ strong: 0.5, seconds: 1 });
      pads.pop();
      return [input.device, effects];
    });
    expect(device).toEqual({
      id: 'gamepad 1',
      kind: 'gamepad',
      name: 'Pad',
      vendor: 0x45e,
      product: 0x2fd,
      rumbles: true,
    });
    expect(effects).toEqual([['dual-rumble', { duration: 1000, strongMagnitude: 0.5, weakMagnitude: 1 }]]);
    expect(await frame('move', 'jump')).toEqual([0, 0, 0, 0]);
  });

  test('one finger works the stick while another looks and a third presses a button', async () => {
    const page = await context.browser.newPage({
      viewport: { width: 400, height: 300 },
      hasTouch: true,
      isMobile: false,
    });
    await page.goto(context.url);
    await page.evaluate('loaded');
    await start({}, page);
    const read = () => page.evaluate(() => frame('move', 'look', 'jump'));
    await page.touchscreen.tap(200, 50);
    await read();
    await read();
    expect(await page.getByRole('button').allTextContents()).toEqual(['Jump']);
    const middle = async (selector) => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return { x: x + width / 2, y: y + height / 2 };
    };
    const [stick, jump] = [await middle('.cyclorama-stick'), await middle('.cyclorama-button')];
    const devtools = await page.context().newCDPSession(page);
    const touch = (type, ...points) =>
      devtools.send('Input.dispatchTouchEvent', { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
    await touch('touchStart', stick, { x: 200, y: 50 }, jump);
    await touch('touchMove', { x: stick.x, y: stick.y - 100 }, { x: 240, y: 50 }, jump);
    await page.evaluate(() => new Promise((done) => setTimeout(done, 200)));
    expect(await read()).toEqual(near(0, 1, 0.2, 0, 1, 0));
    await touch('touchEnd');
    expect(await read()).toEqual([0, 0, 0, 0, 0, 0]);
    await page.keyboard.press('w');
    await read();
    expect(await page.locator('.cyclorama-touch').count()).toBe(0);
    await page.close();
  });

  test('bindings outlast the page, and storage that holds rubbish only warns', async () => {
    const { page } = context;
    await start({ storage: 'keys' });
    await page.evaluate(() => {
      window.rebound = input.rebind('jump');
    });
    await page.keyboard.press('j');
    expect(await page.evaluate(() => rebound)).toBe('keyboard/KeyJ');
    await page.reload();
    await page.evaluate('loaded');
    await start({ storage: 'keys' });
    await page.keyboard.press('j');
    expect(await frame('jump')).toEqual([1, 0]);
    await page.evaluate(() => {
      engine.dispose();
      localStorage.keys = '{"jump": [';
    });
    await start({ storage: 'keys' });
    await page.keyboard.press('Space');
    expect(await frame('jump')).toEqual([1, 0]);
    expect(context.messages.join()).toContain('The bindings under "keys" were not read');
  });
});
