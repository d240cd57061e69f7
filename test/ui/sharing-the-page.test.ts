import { expect, test } from 'vitest';
import { usePanels } from './panel-browser.ts';

const site = usePanels('webgl2', 480, 360);
const isRed = ([red, green]) => red > 170 && green < 20;

/** Around the red pixels. */
async function redBox() {
  const picture = await site.picture();
  const [across, down] = [[], []];
  for (let y = 0; y < picture.height; y++)
    for (let x = 0; x < picture.width; x++) {
      if (!isRed(picture.at(x, y))) continue;
      across.push(x);
      down.push(y);
    }
  const [left, top] = [Math.min(...across), Math.min(...down)];
  return { left, top, right: Math.max(...across) + 1, bottom: Math.max(...down) + 1 };
}

test("the head-up display and the docks keep clear of the page's own bars", async () => {
  await site.run(() => {
    window.hud = world.spawn({}, HudText({ text: 'Score', background: 'red', cornerRadius: 0, margin: 5 }));
    panel(world, { title: 'A', width: 150 });
  });
  expect(await redBox()).toMatchObject({ left: 5, top: 5 });
  await site.run(() => {
    for (const [side, px] of Object.entries({ top: 50, right: 30, bottom: 40, left: 20 }))
      document.body.style.setProperty(`--cyclorama-inset-${side}`, `${px}px`);
  });
  expect(await redBox()).toMatchObject({ left: 25, top: 55 });
  expect(await site.page.getByRole('dialog').boundingBox()).toMatchObject({ x: 480 - 30 - 12 - 150, y: 62 });
  await site.run(() => void hud.set(HudText, { anchor: 'bottom-right' }));
  const { right, bottom } = await redBox();
  expect([Math.abs(right - 445) <= 1, Math.abs(bottom - 315) <= 1]).toEqual([true, true]);
});

test.each(['panel', 'window', 'head-up display'])('a label moves out from under a %s', async (kind) => {
  await site.run(() => {
    const label = Label({ text: 'Valve', background: 'red', leader: 0, cornerRadius: 0 });
    world.spawn({ position: [0, -0.3, 0] }, label);
  });
  expect((await redBox()).top).toBeLessThan(145);
  // Each covers the whole width, down to 145 pixels.
  await site.run((kind) => {
    if (kind === 'panel') panel(world, { width: 480, maxHeight: 133 }).list({ rows: 9 });
    else if (kind === 'window')
      world.spawn({}, Camera(), CameraWindow({ left: 0, top: 0, width: 1, height: 145 / 360 }));
    else world.spawn({}, HudText({ text: 'm'.repeat(9), size: 58, width: 900, lineHeight: 2.5, margin: 0 }));
  }, kind);
  const { top, bottom } = await redBox();
  expect([top > 145, bottom - top > 24]).toEqual([true, true]);
});

test('where the two sides have no room beside each other, their windows stack', async () => {
  await site.run(() => {
    for (const dock of ['bottom-left', 'top-right', 'top-left']) panel(world, { title: dock, dock, width: 260 });
  });
  const boxOf = (name) => site.page.getByRole('dialog', { name }).boundingBox();
  const [first, second, last] = await Promise.all(['top-left', 'top-right', 'bottom-left'].map(boxOf));
  expect([first.y, second.y, last.y + last.height]).toEqual([12, 12 + first.height + 10, 348]);
  await site.run(() => void world.find('top-right').set(Panel, { width: 150 }));
  expect((await boxOf('top-right')).y).toBe(12);
});

test('on a small screen, a window folds up to its title bar', async () => {
  await site.run(() => void panel(world, { title: 'Pump' }).button('Go'));
  const [fold, go] = ['Contents', 'Go'].map((name) => site.page.getByRole('button', { name }));
  await fold.click();
  expect([(await site.page.getByRole('dialog').boundingBox()).height, await go.count()]).toEqual([40, 0]);
  await site.keys('Enter');
  expect([await fold.getAttribute('aria-expanded'), await go.count()]).toEqual(['true', 1]);
  await site.keys('Enter');
  await site.run(() => void Object.assign(canvas.style, { width: '700px', height: '500px' }));
  expect([await fold.count(), await go.count()]).toEqual([0, 1]);
});

test('panels, texts and cameras that come and go leave no elements or textures behind', async () => {
  const round = () =>
    site.run(async () => {
      const [root, texture] = [world.spawn(), blankTexture()];
      world.spawn({ parent: root }, Camera(), CameraTexture({ texture, width: 32, height: 32 }), CameraWindow());
      world.spawn(
        { parent: root, position: [0, -0.3, 0] },
        Text({ text: 'a' }),
        Label({ text: 'b' }),
        HudText({ text: 'c' }),
      );
      for (const show of ['page', 'world']) everything({ show, parent: root }).image({ texture });
      await draw();
      root.destroy();
      await draw();
      return { textures: graphics.renderer.info.memory.textures, elements: document.querySelectorAll('*').length };
    });
  const { length } = await site.page.locator('*').all();
  const first = await round();
  expect([first.textures > 0, first.elements]).toEqual([true, length]);
  await round();
  expect(await round()).toEqual(first);
});

test('two engines keep their own panels and text, and one that is disposed leaves nothing in the page', async () => {
  await site.run(async () => {
    Object.assign(canvas.style, { height: '180px' });
    const other = document.body.appendChild(canvas.cloneNode());
    window.second = await createEngine({ plugins: [renderer({ canvas: other, backend }), ui()] });
    for (const [title, one] of Object.entries({ First: engine, Second: second })) {
      one.world.spawn({ position: [0, 0, 3] }, Camera());
      one.world.spawn({}, HudText({ text: title }), Label({ text: title }), Text({ text: title }));
      panel(one.world, { title, width: 150 }).button(`${title} go`, () => heard.push(title));
      panel(one.world, { show: 'world' }).input('Name');
    }
    await second.ready();
    second.step();
  });
  await site.page.getByRole('button', { name: 'Second go' }).click();
  await site.run(() => second.step());
  expect(await site.heard()).toEqual(['Second']);
  expect((await site.page.getByRole('dialog', { name: 'Second' }).boundingBox()).y).toBe(192);
  await site.run(() => second.dispose());
  await site.page.getByRole('button', { name: 'First go' }).click();
  expect(await site.heard()).toContain('First');
  const left = await site.page.evaluate(() => {
    engine.dispose();
    return [...document.body.querySelectorAll(':not(script)')].map(({ localName }) => localName);
  });
  expect([left, site.messages]).toEqual([['canvas', 'canvas'], []]);
});
