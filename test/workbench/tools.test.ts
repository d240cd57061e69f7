import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { folderWith } from '../support/command.ts';
import { dropAt, settle, useViewer } from '../support/viewer.ts';
import { handsOn } from './hands.ts';
import { block, crate, worldFile } from './scenes.ts';

const open = useViewer();
const LAPTOP = { viewport: { width: 1024, height: 600 } };
const YARD = worldFile({ name: 'pair', children: [crate('near'), crate('far', [3, 0.5, 0])] });

it('moves, turns, scales, measures, labels, cuts and explodes by mouse, and undoes it all to the same bytes', async () => {
  const [folder, pegs] = [folderWith({ 'yard.world.json': YARD }), folderWith(block('peg', [0.2, 1, 0.2], '0 1 0'))];
  const page = await open(folder, ['yard.world.json'], LAPTOP);
  const { bench, button, row, field, read, look, edit, drag, grip, pixelOf, clickAt } = handsOn(page);
  const { keyboard } = page;
  const save = async () => {
    await keyboard.press('Control+s');
    await bench.getByText('Saved yard.world.json').waitFor();
    await bench.locator('.notice').evaluate((notice) => notice.remove());
    return readFileSync(join(folder, 'yard.world.json'), 'utf8');
  };
  await edit();
  const saved = await save();
  const selected = () => bench.getByRole('treeitem', { selected: true }).allInnerTexts();
  await clickAt([0.3, 0.9, 0.5]);
  expect(await selected()).toEqual(['pair']);
  await clickAt([0.3, 0.9, 0.5]);
  expect(await selected()).toEqual(['near']);

  // Each drag goes from a point of the world to another, so its result is known.
  const along = async (name, from, to, midway?) => {
    const [held, start, end] = [await grip(name), await pixelOf(from), await pixelOf(to)];
    await drag(held, { x: held.x + end.x - start.x, y: held.y + end.y - start.y }, midway);
  };
  await along('move freely', [0, 0.5, 0], [0.6, 0.5, 1.1]);
  expectNear(await read(`node('near').position`), [0.6, 0.5, 1.1], 0.02);
  await along('move freely', [0.6, 0.5, 1.1], [-0.04, 0.5, 0.05], () => keyboard.press('Escape'));
  expectNear(await read(`node('near').position`), [0.6, 0.5, 1.1], 0.02);
  await keyboard.press('n');
  await along('move freely', [0.6, 0.5, 1.1], [-0.04, 0.5, 0.05]);
  expectNear(await read(`node('near').position`), [0, 0.5, 0], 1e-12);

  await keyboard.press('2');
  await settle(page);
  await look('turn');
  const onRing = await bench.locator('[data-grip="turn Y"] .line').evaluate((ring: SVGPathElement) => {
    const { x, y } = ring.getPointAtLength(0.2 * ring.getTotalLength()).matrixTransform(ring.getScreenCTM());
    return { x, y };
  });
  await drag(onRing, { x: onRing.x + 60, y: onRing.y });
  const degrees = Number(await field('Rotation Y').inputValue());
  expect([degrees > 0, degrees % 15, await field('Rotation X').inputValue()]).toEqual([true, 0, '0']);
  await keyboard.press('Control+z');
  await keyboard.press('3');
  const [tip, middle] = [await grip('scale Y'), await grip('scale evenly')];
  await drag(tip, { x: tip.x, y: tip.y - (middle.y - tip.y) / 2 }, () => look('scale'));
  expect(await read(`node('near').scale`)).toEqual([1, 1.5, 1]);
  await keyboard.press('Control+z');

  await keyboard.press('4');
  for (const point of [
    [0.48, 0.98, 0.5],
    [2.52, 0.98, 0.5],
  ])
    await clickAt(point);
  await keyboard.press('5');
  for (const point of [
    [2.52, 0.02, 0.5],
    [3.48, 0.02, 0.5],
    [2.52, 0.98, 0.5],
  ])
    await clickAt(point);
  await keyboard.press('6');
  await clickAt([0, 1, 0]);
  await keyboard.type('<img src=x> lid\n');
  await button('Add a note').click();
  await clickAt([3, 1, 0]);
  await keyboard.type('Store\n');
  await bench.getByRole('group', { name: 'Note' }).getByLabel('Text').fill('Keep it dry.');
  await keyboard.press('Enter');
  await row('<img src=x> lid').waitFor();
  await settle(page, 6);
  const labels = `[...world.store.components].find(([type]) => type.schema.name === 'Label')[1].values().map(({ text }) => text).toArray()`;
  expect((await read(labels)).sort()).toEqual(['2 m', '45.0°', '<img src=x> lid', 'Store']);
  await look('marks');

  await row('pair').click();
  await button('Exploded view').click();
  await settle(page, 6);
  expect(await read(`node('far').drawnMatrix[12]`)).toBe(4.5);
  await button('Cut a section').click();
  await button('Look at the selection').click();
  await look('section');
  expect(await field(/^Scope/).innerText()).toBe('pair');

  await dropAt(page, await pixelOf([1.5, 0, 0.7]), join(pegs, 'peg.obj'), join(pegs, 'peg.mtl'));
  await row('peg').waitFor();
  expectNear(await read(`node('peg').worldPosition`), [1.5, 0, 0.7], 0.05);
  expect(await save()).not.toBe(saved);
  while (await button(/^Undo/).isEnabled()) await button(/^Undo/).click();
  expect(await save()).toBe(saved);

  const frames = () => settle(page, 20).then(() => page.evaluate('viewer.session.graphics.stats.frames'));
  await expect.poll(async () => (await frames()) - (await frames()), { timeout: 30_000 }).toBe(0);
}, 300_000);

const OWN = `
import { box, Components, defineComponent, field, Mesh } from 'cyclorama';
const Pump = defineComponent('WaterPump', { flowRate: field.number({ default: 2, min: 0, max: 10, unit: 'l/s' }), tilt: field.number({ unit: 'rad' }), tone: field.color() });
export const plugins = [{ name: 'pumps', setup: (context) => context.add(Components, Pump) }];
export default async ({ world }) => {
  globalThis.Pump = Pump;
  world.spawn({ name: 'pump' }, Mesh({ geometry: box() }));
  const store = world.spawn({ name: 'store' });
  for (let index = 0; index < 100_000; index++) world.spawn({ name: 'bolt ' + index, parent: store });
};`;

it("searches and rearranges 100,000 nodes by keyboard, and tunes a user's own component, refusing what is not valid", async () => {
  const page = await open(folderWith({ 'plant.ts': OWN }), ['plant.ts'], LAPTOP);
  const { bench, button, row, field, read, look, edit, type, drag, middle, faults } = handsOn(page);
  const { keyboard } = page;
  await edit();
  await bench.getByRole('tree').focus();
  await keyboard.press('End');
  await row('bolt 99999').waitFor();
  expect(await bench.getByRole('treeitem').count()).toBeLessThan(25);
  for (const key of ['Shift+ArrowUp', 'Control+g', 'F2']) await keyboard.press(key);
  await keyboard.type('spares\n');
  for (const key of ['Alt+ArrowLeft', 'Control+d']) await keyboard.press(key);
  const roots = () =>
    read(`world.roots.filter(({ tags }) => !tags.length).map((root) => root.name + ':' + root.children.length)`);
  expect(await roots()).toEqual(['pump:0', 'store:99998', 'spares:2', 'spares 2:2']);
  await drag(await middle(row('spares 2')), await middle(row('spares')));
  expect(await roots()).toEqual(['pump:0', 'store:99998', 'spares:3']);
  await look('tree');

  await keyboard.press('Control+f');
  await keyboard.type('bolt 4242');
  await bench.getByText('20 found').waitFor();
  await bench.getByRole('searchbox').fill('mesh');
  await keyboard.press('Enter');
  await button('Add a component').click();
  await keyboard.type('water pump\n');
  await type('Flow rate', '7,5');
  await type('Tilt', '90');
  await type('Tone', 'blue');
  for (const [name, text, why] of [
    ['Flow rate', '11', '11 is out of range. Give a number from 0 up to 10.'],
    ['Tilt', 'steep', '“steep” is not a number. Give one such as 1.5.'],
    ['Tone', 'bluish', '"bluish" is not valid. Give a CSS colour'],
    ['Scale X', '0', 'A scale of 0 would leave nothing.'],
  ]) {
    await type(name, text);
    expect(await field(name).getAttribute('aria-invalid')).toBe('true');
    expect(await bench.locator(`#${await field(name).getAttribute('aria-errormessage')}`).innerText()).toContain(why);
  }
  await look('refused');
  expect(await faults()).toEqual([]);
  expect(await read(`node('pump').get(Pump)`)).toEqual({ flowRate: 7.5, tilt: Math.PI / 2, tone: [0, 0, 1] });
}, 300_000);

it('selects, labels and saves by keyboard alone, and opens a note by a click once that is done', async () => {
  const note = { position: [0, 1, 0], components: { Label: { text: 'Lid' }, Note: { text: 'Hot' } } };
  const folder = folderWith({ 'a.world.json': worldFile(crate('crate'), note) });
  const page = await open(folder, ['a.world.json'], LAPTOP);
  const { bench, row, read, edit, look, pixelOf } = handsOn(page);
  const { keyboard } = page;
  await edit();
  for (const key of ['ArrowLeft', 'Enter']) await keyboard.press(key);
  await bench.getByRole('treeitem', { name: 'crate', selected: true }).waitFor();
  for (const key of ['6', 'Enter']) await keyboard.press(key);
  await keyboard.type('Side');
  await keyboard.press('Control+s');
  await bench.getByText('Saved a.world.json').waitFor();
  await row('Side').waitFor();
  expect(readFileSync(join(folder, 'a.world.json'), 'utf8')).toContain('"Side"');

  for (const key of ['Escape', 'y']) await keyboard.press(key);
  await page.getByRole('button', { name: 'Edit' }).waitFor();
  const shown = `[...world.store.overrides.byType].find(([type]) => type.schema.name === 'Label')[1].values().next().value.text`;
  expect(await read(shown)).toBe('Lid …');
  await settle(page, 10);
  await look('note');
  const { x, y } = await pixelOf([0, 1, 0]);
  // A label takes whichever side of its point has room.
  const sides = [
    [44, -33],
    [-44, -33],
    [0, -41],
    [44, 33],
    [-44, 33],
    [0, 41],
    [49, 0],
    [-49, 0],
  ];
  for (const [right, down] of sides) {
    if ((await read(shown)) === 'Lid …') await page.mouse.click(x + right, y + down);
    await settle(page);
  }
  expect(await read(shown)).toBe('Lid\nHot');
});

it('is worked by touch on a tablet', async () => {
  const page = await open(folderWith({ 'yard.world.json': YARD }), ['yard.world.json'], {
    viewport: { width: 768, height: 1024 },
    hasTouch: true,
    isMobile: true,
  });
  const { bench, button, row, read, look, grip } = handsOn(page);
  await page.getByRole('button', { name: 'Edit' }).tap();
  await row('pair').locator('.twisty').tap();
  await row('near').tap();
  await row('far').locator('.kind').tap();
  const [from, devtools] = [await grip('move Y'), await page.context().newCDPSession(page)];
  for (const [type, ...touchPoints] of [
    ['touchStart', from],
    ['touchMove', { x: from.x, y: from.y - 60 }],
    ['touchEnd'],
  ])
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await button(/^Undo: Move 2 things/).waitFor();
  expect(await read(`node('far').position[1]`)).toBeGreaterThan(0.6);
  await look('tablet');
  const outOfReach = await bench.getByRole('button').evaluateAll((all) =>
    all
      .filter((one) => {
        const { left, right, height } = one.getBoundingClientRect();
        return left < 0 || right > innerWidth || height < 38;
      })
      .map(({ ariaLabel }) => ariaLabel),
  );
  expect(outOfReach).toEqual([]);
});
