import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { heightAt, nature, Terrain } from 'cyclorama/nature';
import { expect, onTestFinished, test } from 'vitest';
import { startRoom } from '../server/kit.ts';
import { launchBrowser } from '../support/browser.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { pictureOf, useViewer, waitFor } from '../support/viewer.ts';

const view = useViewer();
const worldOf = (components) => JSON.stringify({ version: 1, nodes: [{ components }] });

test('a person of ordinary size walks on mountains, and sees to the end of endless land', async () => {
  const land = { noise: { seed: 7 }, size: [500, 500], endless: true };
  const engine = await createEngine({ plugins: [nature()] });
  onTestFinished(() => engine.dispose());
  engine.world.spawn({}, Terrain(land));
  const folder = folderWith({ 'a.world.json': worldOf({ Terrain: land, Sky: {} }) });
  const page = await view(folder, ['a.world.json'], { viewport: { width: 480, height: 300 } });
  await page.getByRole('button', { name: 'Walk' }).click();
  await page.waitForFunction(() => viewer.session.play.walking && !viewer.session.play.loading);
  await page.evaluate(() => viewer.session.engine.stop());
  const run = (frames) =>
    page.evaluate((count) => {
      const { engine } = viewer.session;
      for (let i = 0; i < count; i++) engine.step(1 / 60, { draw: false });
      return { eye: engine.observer.camera.drawnMatrix.slice(12, 15), far: engine.observer.views(1)[0].far };
    }, frames);
  const start = await run(120);
  await page.keyboard.down('ArrowUp');
  const { eye, far } = await run(300);
  expect(Math.hypot(eye[0] - start.eye[0], eye[2] - start.eye[2])).toBeGreaterThan(4);
  expect(Math.abs(eye[1] - heightAt(engine.world, eye[0], eye[2]) - 1.64)).toBeLessThan(0.3);
  expect(far).toBeGreaterThan(6000 * Math.SQRT2);
});

test('a visitor to a served room sees its land under its sky', async () => {
  const Terrain = { noise: { seed: 7, spacing: 16 }, endless: true, viewDistance: 2000, height: 40 };
  const nodes = [{ components: { Terrain, Sky: {} } }, { position: [0, 50, 0], components: { Camera: { far: 4000 } } }];
  const { url } = await startRoom(
    folderWith({ 'a.world.json': JSON.stringify({ version: 1, nodes }) }),
    'a.world.json',
  );
  const browser = await launchBrowser('webgl2');
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  await waitFor(page, 'ready');
  const picture = (await pictureOf(page)).save('terrain-room');
  expect(picture.share(([red, green, blue]) => green > red && green > 1.3 * blue)).toBeGreaterThan(0.1);
  expect(picture.share(([red, , blue]) => blue > Math.max(1.3 * red, 120))).toBeGreaterThan(0.1);
});

test("a display's room stands on the land", async () => {
  const projection = { lowerLeft: [-1, 0, -1], lowerRight: [1, 0, -1], upperLeft: [-1, 2, -1] };
  const layers = [{ kind: 'snow', color: 'red' }];
  const folder = folderWith({
    'a.world.json': worldOf({ Terrain: { noise: { seed: 7 }, size: [500, 500], layers } }),
    'a.display.json': JSON.stringify({
      version: 1,
      head: [0, 1.7, 0],
      windows: [{ name: 'front', size: [64, 64], projection }],
    }),
  });
  expect(await cyclorama(folder, 'render a.world.json -o a.png --display a.display.json')).toMatchObject({ status: 0 });
  const picture = new Picture(readFileSync(join(folder, 'a.png')));
  expect(picture.share(([red, green], _, y) => y >= 56 && red > 2 * green)).toBe(1 / 8);
});
