import { createRequire } from 'node:module';
import { beforeEach, describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.ts';

describe('the route graph', () => {
  const browser = useBrowser('webgl2', { modules: { routePage: 'test/routes/page.ts' }, width: 700, height: 260 });
  beforeEach(() => browser.page.evaluate('routePage.open()'));
  const DOOR = '<b>door</b>';
  const card = (name) => browser.page.getByRole('group', { name, exact: true });
  const port = (name, label) => card(name).getByRole('button', { name: label, exact: true });
  const status = () => browser.page.getByRole('status').innerText();
  const run = (code) => browser.page.evaluate(code);
  const middle = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const look = (name) => process.env.SHOTS && browser.page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
  async function drag(from, to, midway = async () => {}) {
    const { mouse } = browser.page;
    const [start, end] = [await middle(from), await middle(to)];
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(end.x, end.y, { steps: 3 });
    await midway();
    await mouse.up();
  }
  async function add(name, behaviour) {
    await port(name, 'Add behaviour').click();
    await look('menu');
    await browser.page.getByRole('option', { name: behaviour }).click();
  }

  it('wires a button to a door by mouse, shows it working, and takes the wire away', async () => {
    const { page } = browser;
    await run('editor.select([button])');
    await add('button', 'Is clicked');
    await run('editor.select([door])');
    await add(DOOR, 'Swings open');
    await drag(port('button', 'Is clicked'), port(DOOR, 'Open or close'), async () => {
      await look('drag');
      expect(await page.locator('.fits .name').allTextContents()).toEqual(['Open or close']);
    });
    expect(await run('routes()')).toEqual(['TouchSensor.touched Mover.flip']);
    const glows = `graph.root.querySelector('.glow').getAnimations().length`;
    expect(await run(`[(run(0.1), ${glows}), (click(), run(1.5), ${glows})]`)).toEqual([0, 1]);
    await look('live');
    expect(await port(DOOR, 'Is open').locator('.value').innerText()).toBe('on');
    expect(await run('door.position')).toEqual([2.5, 1, -0.5].map((part) => expect.closeTo(part)));
    await run('click(), run(1.5)');
    expect(await run('door.position')).toEqual([3, 1, 0]);

    const [from, to] = [await middle(port('button', 'Is clicked')), await middle(port(DOOR, 'Open or close'))];
    await page.mouse.click((from.x + to.x) / 2, (from.y + to.y) / 2);
    await look('wire');
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core') });
    const faults = `axe.run(graph.root).then(({ violations }) => violations.map(({ id }) => id))`;
    expect(await run(faults)).toEqual([]);
    await page.getByRole('button', { name: 'Remove wire' }).click();
    expect(await run('routes()')).toEqual([]);
    await run('editor.undo()');
    expect(await page.locator('.wire').count()).toBe(1);
  });

  it('refuses a misfit in words, and offers what would join the two', async () => {
    const { page } = browser;
    await run('button.add(TouchSensor()), editor.select([lamp])');
    await drag(port('button', 'Is clicked'), port('lamp', 'Is shown'));
    await look('misfit');
    expect(await status()).toContain('“Is clicked” gives a moment, but “Is shown” takes on or off.');
    expect(await run('routes()')).toEqual([]);
    await page.getByRole('button', { name: 'Switch it each time' }).click();
    await drag(port('button', 'Is clicked'), port('lamp', 'Colour of light'));
    await page.getByRole('button', { name: 'Set it to a value' }).click();
    await page.keyboard.type('no colour\n');
    await look('constant');
    expect(await page.getByRole('alert').innerText()).toContain('Give a colour');
    await page.getByLabel('Sets it to').fill('blue');
    await page.keyboard.press('Enter');
    await run('click(), run(0.1)');
    expect(await run('[lamp.visible, lamp.get(Light).color]')).toEqual([false, [0, 0, 1]]);
  });

  it('is worked by keyboard alone, and keeps Delete from the page', async () => {
    const press = async (keys) => {
      for (const key of keys.split(' ')) await browser.page.keyboard.press(key);
    };
    await run(
      `door.add(Mover()), editor.select([button]), addEventListener('keydown', ({ key }) => window.last = key)`,
    );
    await press('Tab ArrowRight ArrowDown ArrowDown Enter Enter');
    expect(await run('button.has(TouchSensor)')).toBe(true);
    await press('ArrowUp ArrowUp ArrowUp Enter ArrowRight Enter');
    expect(await run('routes()')).toEqual(['TouchSensor.touched Mover.flip']);
    const before = await middle(card(DOOR));
    await press('Shift+ArrowDown');
    expect((await middle(card(DOOR))).y).toBeCloseTo(before.y + 20);
    await press('Tab Delete');
    expect(await run('[routes(), last]')).toEqual([[], 'Tab']);
    expect(await run(`graph.root.matches(':focus-within')`)).toBe(true);
  });

  it('is wired by a finger, and pinched by two', async () => {
    const devtools = await browser.page.context().newCDPSession(browser.page);
    const touch = async (...moments) => {
      for (const [index, touchPoints] of moments.entries())
        await devtools.send('Input.dispatchTouchEvent', { type: index ? 'touchMove' : 'touchStart', touchPoints });
      await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };
    await run('door.add(Mover()), button.add(ProximitySensor()), run(0)');
    const [from, to] = [await middle(port('button', 'Someone is near')), await middle(port(DOOR, 'Is open'))];
    await touch([from], [{ ...from, x: from.x + 40 }], [to]);
    await expect.poll(() => run('routes()')).toEqual(['ProximitySensor.active Mover.on']);
    const fingers = (x) => [
      { id: 0, x: 20, y: 30 },
      { id: 1, x, y: 30 },
    ];
    await touch(fingers(100), fingers(80), fingers(60));
    await expect.poll(async () => (await card(DOOR).boundingBox()).width).toBeCloseTo(100, 0);
  });

  it('shows only the neighbours of the selection among 10,000 routes, with their live values', async () => {
    await run(`{
      door.add(TimeSensor({ loop: true }));
      window.parts = Array.from({ length: 5000 }, (_, i) =>
        world.spawn({ name: 'part ' + i }, PositionInterpolator({ values: [[0, 0, 0], [10, 0, 0]] }),
          Routes({ list: [
            { from: door, output: 'TimeSensor.fraction', input: 'PositionInterpolator.fraction' },
            { output: 'PositionInterpolator.value', input: 'position' },
          ] })));
      run(0.2), editor.select([parts[4000]]), run(0.1), run(0.2);
    }`);
    await look('many');
    expect(await browser.page.locator('.card').count()).toBe(24);
    expect(await status()).toContain('of 10,000 routes');
    expect(await card(DOOR).locator('small').innerText()).toBe('+4,977 routes');
    expect(await port('part 4000', 'Place there').locator('.value').innerText()).toBe('5, 0, 0');
    const { y, height } = await card('part 4000').boundingBox();
    expect(y > 0 && y + height < 230).toBe(true);
    expect((await card(DOOR).boundingBox()).y).toBe(y);
  });
});
