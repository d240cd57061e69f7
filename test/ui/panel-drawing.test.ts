import { describe, expect, test } from 'vitest';
import { BACKENDS } from '../support/browser.ts';
import { colourDistance } from '../support/pixels.ts';
import { usePanels } from './panel-browser.ts';

const [SURFACE, ACCENT, GREY] = [
  [0x1e, 0x21, 0x26],
  [0x8a, 0xb8, 0xff],
  [128, 128, 128],
];
const QUARTERS = [[255, 0, 0], [0, 255, 0], [0, 0, 255], GREY];
const expectColour = (seen, wanted) => expect(colourDistance(seen, wanted), `${seen}`).toBeLessThanOrEqual(2);

describe.each(BACKENDS)('%s', (backend) => {
  const site = usePanels(backend, 480, 640);
  const placeOf = (name, part?) => site.page.evaluate(([a, b]) => placeOf(world.find(a), b), [name, part]);
  const click = async (name, part?) => site.page.mouse.click(...(await placeOf(name, part)));

  test.each(['Pump', 'משאבה'])(
    'the surface of %s looks as the browser lays out its HTML, whatever the exposure',
    async (title) => {
      await site.run((title) => {
        window.sign = everything({ title, show: 'world' });
        sign.node.setPosition(0.18, 0, 0);
        sign.text('مرحبا بالعالم');
      }, title);
      const surface = (await site.picture()).save(`panel-world-${title}-${backend}`);
      await site.run(() => {
        for (const side of ['top', 'right']) document.body.style.setProperty(`--cyclorama-inset-${side}`, '-12px');
        sign.node.set(Panel, { show: 'page' });
      });
      const page = (await site.picture()).save(`panel-page-${title}-${backend}`);
      for (const picture of [surface, page]) {
        expectColour(picture.at(186, 100), SURFACE);
        for (const [i, colour] of QUARTERS.entries())
          expectColour(picture.at(320 + 20 * (i % 2), 94 + 20 * (i >> 1)), colour);
      }
      expect(surface.difference(page, 90)).toBeLessThan(0.01);
      expect(site.messages).toEqual([]);
    },
  );

  test('it is hidden by a wall, plain from behind, seen in a mirror, and comes back after a lost device', async () => {
    await site.run(() => {
      window.sign = panel(world, { show: 'world', movable: false, width: 200, position: [-0.2, 0, 0] });
      sign.button({ primary: true });
      const wall = Mesh({ geometry: box(0.1, 1, 0.01), material: material({ color: 'red', unlit: true }) });
      world.spawn({ position: [-0.3, 0, 0.1] }, wall);
      sign.node.clone().setPosition(0.2, 0, 0).rotateY(Math.PI);
      sign.node.clone().setPosition(0, -0.4, 3).rotateY(Math.PI);
      world.spawn({ position: [0, -0.5, -1] }, Portal({ size: [1, 0.4], mirror: true }));
    });
    const picture = await site.picture();
    for (const [x, y, colour] of [
      [160, 32, ACCENT],
      [90, 32, [255, 0, 0]],
      [340, 32, SURFACE],
      [240, 232, ACCENT],
      [40, 0, GREY],
    ])
      expectColour(picture.at(x, y), colour);
    await site.run(async () => {
      if (backend === 'webgpu') return graphics.renderer.onDeviceLost({ message: 'unplugged' });
      const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      loser.loseContext();
      await new Promise((resolve) => canvas.addEventListener('webglcontextlost', () => setTimeout(resolve)));
      loser.restoreContext();
    });
    expect((await site.picture()).difference(picture, 1)).toBe(0);
  });

  test("it is painted only when it changes, more finely from near, and shows a camera's picture in both forms", async () => {
    await site.run(() => {
      window.paints = [];
      const { reset } = OffscreenCanvasRenderingContext2D.prototype;
      OffscreenCanvasRenderingContext2D.prototype.reset = function () {
        paints.push(this.canvas.width);
        reset.call(this);
      };
      const feed = blankTexture();
      window.paint = material({ color: 'red', unlit: true });
      world.spawn({ position: [50, 0, -1] }, Mesh({ geometry: box(9, 9, 0.1), material: paint }));
      world.spawn({ position: [50, 0, 0] }, Camera(), CameraTexture({ texture: feed, width: 32, height: 32 }));
      window.sign = panel(world, { show: 'world', width: 200 });
      sign.image({ texture: feed, height: 40 });
      window.bar = sign.progress('Tank');
      panel(world, { dock: 'bottom-left', width: 200 }).image({ texture: feed, height: 40 });
    });
    const paintsAfter = async (work) => {
      await site.run(work);
      return site.page.evaluate(() => paints.splice(0));
    };
    expect(await paintsAfter(() => {})).toEqual([400]);
    expect(await paintsAfter(() => void paint.set({ color: 'blue' }))).toEqual([]);
    const picture = await site.picture();
    for (const place of [
      [240, 74],
      [112, 594],
    ])
      expectColour(picture.at(...place), [0, 0, 255]);
    expect(await paintsAfter(() => void sign.node.setPosition(0.01, 0, 0))).toEqual([]);
    expect(await paintsAfter(() => void bar.set(PanelProgress, { value: 1 }))).toEqual([400]);
    expect(await paintsAfter(() => void sign.node.setScale(3))).toEqual([800]);
    expect(await paintsAfter(() => void sign.node.setScale(0.2))).toEqual([50]);
    expect(await paintsAfter(() => void bar.set(PanelProgress, { value: 0 }).parent.setPosition(9, 0, 0))).toEqual([]);
  });

  if (backend === 'webgpu') return;

  test('the mouse hovers, presses, slides and scrolls over the canvas, and both keyboards type in one field', async () => {
    const { page } = site;
    await site.run(() => void everything({ show: 'world', maxHeight: 400 }));
    const start = await placeOf('Start');
    await page.mouse.move(...start);
    await site.draw();
    expectColour((await site.picture()).at(start[0] + 40, start[1]), [0xaa, 0xcb, 0xff]);
    await click('Start');
    await page.mouse.move(...(await placeOf('Flow', 0.2)));
    await page.mouse.down();
    await page.mouse.move(479, 600);
    await page.mouse.up();
    await page.mouse.move(...start);
    for (let turn = 0; turn < 2; turn++) await page.mouse.wheel(0, 300);
    await expect.poll(() => page.evaluate(() => engine.get(Panels).pointOf(world.find('Note')))).not.toBeNull();
    await click('Note');
    await page.keyboard.type('wd');
    await site.keys('ArrowLeft');
    await site.draw();
    await click('Note', 'e');
    await page.keyboard.insertText('日本');
    await site.draw();
    (await site.picture()).save('panel-keyboard');
    await site.keys('Enter');
    const values = (await site.heard()).map(([, value]) => value);
    expect(values).toEqual([null, 10, 'w', 'wd', 'wed', 'we日本d', 'we日本d']);
    expect(
      await page.evaluate(() => [document.activeElement.tagName, engine.get(Panels).pointOf(world.find('Note'), 'e')]),
    ).toEqual(['BODY', null]);
  });
});
