import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { usePanels } from './panel-browser.ts';

const site = usePanels('webgl2', 700, 680);
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const everything = (options = {}) => site.run((given) => void everything(given), options);

test.each(['page', 'world'])(
  "in the %s, Chromium's accessibility tree has each widget, and axe finds no fault",
  async (show) => {
    await everything({ show });
    const { nodes } = await (await site.page.context().newCDPSession(site.page)).send('Accessibility.getFullAXTree');
    const named = nodes.filter(({ ignored, name, role }) => !ignored && name?.value && !/Text/.test(role.value));
    expect(
      named
        .map(({ role, name }) => `${role.value} ${name.value}`)
        .filter((one) => !/Valve \d/.test(one))
        .sort(),
    ).toEqual([
      'button Close',
      'button Move with the arrow keys',
      'button Start',
      'button Stop',
      'dialog Pump',
      'heading Pump',
      'heading Station 4',
      'image Plan',
      'listbox Valves',
      'progressbar Tank',
      'slider Flow',
      'switch Lamp',
      'textbox Note',
      'tree Parts',
      'treeitem Casing',
      'treeitem Motor',
    ]);
    await site.page.evaluate(AXE);
    const { violations, passes } = await site.page.evaluate(() => axe.run('.cyclorama-panels'));
    expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
    expect(passes.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['aria-required-children', 'button-name', 'label']),
    );
  },
);

test.each(['page', 'world'])('in the %s, the keyboard alone works every widget, and moves no player', async (show) => {
  await everything({ show });
  await site.run(() => {
    window.walked = 0;
    engine.on('update', () => {
      walked += Math.hypot(...actions.vector('move'));
    });
  });
  await site.keys('Tab', 'Tab', 'Tab', 'Enter', 'Space', 'w', 'Tab', 'Space', 'Tab', 'ArrowRight');
  await site.keys('Tab', 'ArrowDown', 'End', 'PageUp', 'Tab', 'Home', 'ArrowRight', 'ArrowRight', 's', 'ArrowLeft');
  await site.keys('ArrowLeft', 'ArrowDown', 'Tab', 'w', 'Enter');
  expect((await site.heard()).map((event) => event.join(' '))).toEqual([
    ...['Start ', 'Start ', 'Lamp true', 'Flow 2.5', 'Valves Valve 0', 'Valves Valve 4999', 'Valves Valve 4996'],
    ...['Parts Motor', 'Parts Rotor', 'Parts Stator', 'Parts Motor', 'Parts Casing', 'Note w', 'Note w'],
  ]);
  expect(await site.page.evaluate(() => walked)).toBe(0);
  await site.keys('Escape', 'w');
  await site.draw();
  expect(await site.page.evaluate(() => walked)).toBe(1);
});

test('the mouse works the widgets, and a list of 5,000 keeps a few rows in the page', async () => {
  const { page } = site;
  await everything();
  await page.getByRole('button', { name: 'Start' }).click();
  await page.getByRole('button', { name: 'Stop' }).click({ force: true });
  await page.getByText('Lamp').click();
  await page.getByRole('slider').click();
  await page.getByRole('listbox').hover();
  await page.mouse.wheel(0, 28_000);
  await page.getByRole('option', { name: 'Valve 1001' }).click();
  await page.getByRole('treeitem', { name: 'Motor' }).locator('svg').click();
  await site.draw();
  await page.getByRole('treeitem', { name: 'Rotor', level: 2 }).click();
  expect(await page.getByRole('option').count()).toBeLessThan(15);
  await page.getByRole('button', { name: 'Close' }).click();
  expect((await site.heard()).map(([, value]) => value)).toEqual([null, true, 5, 'Valve 1001', 'Rotor', null]);
  expect(await page.locator('.cyclorama-panels').count()).toBe(0);
});

test('focus and caret survive changes, and a value that the program refuses is taken back', async () => {
  const { page } = site;
  await everything();
  await page.getByRole('textbox').fill('ac');
  await site.keys('ArrowLeft');
  await site.run(() => {
    world.find('Lamp').destroy();
    world.find('Note').set(PanelInput, { label: 'Remark' });
    const pump = world.find('Pump');
    new PanelBuilder(pump).button('New').setParent(pump, { before: pump.children[0] });
  });
  await site.keys('b');
  expect(await page.getByRole('textbox', { name: 'Remark' }).inputValue()).toBe('abc');
  await site.run(
    () => void world.events.on(PanelInput.events.changed, ({ node }) => node.set(PanelInput, { value: 'abc' })),
  );
  await site.keys('x');
  await site.draw();
  expect(await page.getByRole('textbox').inputValue()).toBe('abc');
});

test('windows share a dock, move by mouse, finger and keys, and stay over the canvas', async () => {
  const { page } = site;
  await site.run(() => {
    for (const title of ['A', 'B']) panel(world, { title, width: 200 }).button('Go');
    Object.assign(canvas.style, { margin: '50px 30px', width: '500px', height: '400px' });
  });
  const cornerOf = async (name) => Object.values(await page.getByRole('dialog', { name }).boundingBox()).slice(0, 2);
  expect([await cornerOf('A'), await cornerOf('B')]).toEqual([
    [318, 62],
    [318, 176],
  ]);
  await page.mouse.move(350, 80);
  await page.mouse.down();
  await page.mouse.move(250, 280);
  expect(await cornerOf('A')).toEqual([218, 262]);
  await page.mouse.move(0, 670);
  await page.mouse.up();
  expect(await cornerOf('A')).toEqual([30, 346]);
  await page.getByRole('dialog', { name: 'A' }).getByRole('button', { name: 'Move' }).focus();
  await site.keys('ArrowRight', 'Shift+ArrowUp');
  expect(await cornerOf('A')).toEqual([46, 282]);
  const devtools = await page.context().newCDPSession(page);
  for (const [type, ...touchPoints] of [
    ['touchStart', { x: 80, y: 300 }],
    ['touchMove', { x: 180, y: 340 }],
    ['touchEnd'],
  ])
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await expect.poll(() => cornerOf('A')).toEqual([146, 322]);
  await site.run(() => void Object.assign(canvas.style, { width: '250px', height: '200px' }));
  await expect.poll(() => cornerOf('A')).toEqual([80, 146]);
});

test("markup stays text, and neither a strict policy nor the page's own styles change a panel", async () => {
  const { page } = site;
  const markup = '<img src=x onerror="alert(1)"><b>&amp;';
  const build = (text) => {
    window.sign?.node.destroy();
    window.sign = panel(world, { title: text });
    for (const kind of ['text', 'button', 'toggle', 'slider', 'progress']) sign[kind](text);
    for (const kind of ['list', 'tree']) sign[kind]({ label: text, items: [text], rows: 1 });
    sign.input({ label: text, value: text, placeholder: text });
  };
  await site.run(build, markup);
  const before = await site.picture();
  await site.run(() => {
    sign.node.visible = false;
    document.head.insertAdjacentHTML(
      'beforeend',
      `<style>div, button, body { color: red; font: 30px serif; letter-spacing: 3px } div { padding: 9px }</style>
      <meta http-equiv="Content-Security-Policy" content="style-src 'none'; require-trusted-types-for 'script'">`,
    );
  });
  await site.run(build, markup);
  expect((await site.picture()).difference(before, 0)).toBe(0);
  expect([await page.getByText(markup).count(), await page.locator('img, b').count(), site.messages]).toEqual([
    11,
    0,
    [],
  ]);
});
