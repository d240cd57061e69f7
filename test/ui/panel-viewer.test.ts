import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { pictureOf, settle, useViewer } from '../support/viewer.ts';

const view = useViewer();

const SCENE = `
import { box, Camera, Mesh, toScreen } from 'cyclorama';
import { Panels, panel } from 'cyclorama/ui';
export default async (engine) => {
  const { world } = engine;
  globalThis.heard = [];
  world.spawn({ position: [0, 0, 1] }, Camera());
  world.spawn({ position: [0, 0, -1] }, Mesh({ geometry: box(3, 3, 0.1) }));
  const sign = panel(world, { title: 'Sign', show: 'world', position: [-0.4, 0.3, 0] });
  sign.button('Go', () => heard.push('go'));
  sign.slider({ label: 'Heat', max: 4, step: 1 }, (value) => heard.push(value));
  sign.input('Name', undefined, (value) => heard.push(value));
  panel(world, { title: 'Desk', width: 160, maxHeight: 900 }).list({ label: 'Long', items: ['a'], rows: 30 });
  globalThis.placeOf = (name, part) => toScreen(engine, engine.get(Panels).pointOf(world.find(name), part));
};`;

test('in the viewer, working panels moves no camera, selects nothing and sets off no shortcut', async () => {
  const page = await view(folderWith({ 'scene.ts': SCENE }), ['scene.ts'], { hasTouch: true });
  const placeOf = async (name, part?) => {
    const { x, y } = await page.evaluate(([a, b]) => placeOf(a, b), [name, part]);
    return [x, y];
  };
  const state = async () => {
    await settle(page);
    return page.evaluate(() => ({
      camera: viewer.session.engine.observer.camera.drawnMatrix,
      chrome: document.querySelector('.chrome').innerHTML,
    }));
  };
  const before = await state();
  await page.mouse.dblclick(...(await placeOf('Go')));
  await page.mouse.wheel(0, 300);
  await page.touchscreen.tap(...(await placeOf('Go')));
  await page.mouse.move(...(await placeOf('Heat', 0)));
  await page.mouse.down();
  await page.mouse.move(450, 300);
  await page.mouse.up();
  await page.mouse.click(...(await placeOf('Name')));
  await page.keyboard.type('wasd fh?123');
  await page.mouse.click(...(await placeOf('Name', 'enter')));
  await page.getByRole('listbox').focus();
  await page.keyboard.type('wasd fh?123');
  expect(await state()).toEqual(before);
  expect(await page.evaluate(() => heard)).toEqual(['go', 'go', 'go', 4, 'wasd fh?123']);

  const desk = await page.getByRole('dialog', { name: 'Desk' }).boundingBox();
  const [top, foot] = await Promise.all(
    ['header .bar', 'footer .bar:visible'].map((bar) => page.locator(bar).boundingBox()),
  );
  expect([desk.y >= top.y + top.height, desk.y + desk.height <= foot.y]).toEqual([true, true]);
  await page.keyboard.press('Escape');
  await page.keyboard.press('w');
  expect((await state()).camera).not.toEqual(before.camera);
});

test('in the viewer, the head-up display is clear of the toolbars, and text that comes later is in range', async () => {
  const scene = `
    import { box, Mesh } from 'cyclorama';
    import { HudText, Text } from 'cyclorama/ui';
    export default ({ world, observer }) => {
      world.spawn({}, Mesh({ geometry: box(1) }), HudText({ text: 'Score', background: 'lime' }));
      const card = Text({ text: ' ', size: 1000, background: 'red', facing: 'eye' });
      globalThis.addFar = () => world.spawn({ parent: observer.camera, position: [0, 0, -500] }, card);
    };`;
  const page = await view(folderWith({ 'scene.ts': scene }), ['scene.ts', '--no-governor']);
  const title = await page.locator('h1').boundingBox();
  expect((await pictureOf(page)).at(14, title.y + title.height + 24)).toEqual([0, 255, 0]);
  await page.evaluate(() => void addFar());
  await expect.poll(async () => (await pictureOf(page)).at(140, 200), { timeout: 60_000 }).toEqual([255, 0, 0]);
});

test('render shows the panels of a world file, and frames the one in the world', async () => {
  const button = { components: { PanelButton: { primary: true } } };
  const nodes = ['page', 'world'].map((show) => ({
    position: [100, 0, 0],
    components: { Panel: { show, width: 120, movable: false } },
    children: [button],
  }));
  const folder = folderWith({ 'a.world.json': JSON.stringify({ format: 'cyclorama-world', version: 1, nodes }) });
  const { stderr } = await cyclorama(folder, 'render a.world.json -o a.png --size 400x200');
  expect(stderr).toBe('');
  const picture = new Picture(readFileSync(join(folder, 'a.png')));
  expect([picture.at(328, 44), picture.centre]).toEqual([
    [0x8a, 0xb8, 0xff],
    [0x8a, 0xb8, 0xff],
  ]);
});
