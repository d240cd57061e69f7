import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { isGreen, isRed, script } from '../support/samples.ts';
import { pictureOf, useViewer } from '../support/viewer.ts';

const open = useViewer();
const PATIENT = { timeout: 90_000 };
const NESTED = script(`
  const paint = (color) => material({ color, unlit: true });
  world.spawn({ name: 'case' }, Mesh({ geometry: box(4), material: paint('red') }));
  world.spawn({ name: 'core' }, Mesh({ geometry: box(2), material: paint('lime') }));
  world.spawn({ position: [3, 2, 10] }, Camera({ fov: 60 })).lookAt([0, 0, 0]);`);

test('the section tool opens a case, its handle closes it again, and marks go on the selected part', async () => {
  const page = await open(folderWith({ 'a.ts': NESTED }), ['a.ts'], { viewport: { width: 900, height: 400 } });
  const middle = async () => (await pictureOf(page)).at(450, 200);
  await expect.poll(middle, PATIENT).toSatisfy(isRed);
  await page.keyboard.press('g');
  await page.getByRole('radio', { name: 'Plane' }).check();
  await page.waitForFunction(() => viewer.session.engine.world.find('slide -x+y'));
  await expect.poll(middle, PATIENT).toSatisfy(isGreen);

  const eye = () => page.evaluate(() => viewer.session.engine.observer.camera.worldPosition);
  const before = await eye();
  // The handle is at (-2.24, 2.24, 0), which this camera puts here.
  await page.mouse.move(379, 129);
  await page.mouse.down();
  await page.mouse.move(330, 125, { steps: 3 });
  await page.waitForFunction(() => viewer.session.section.node.position[2] > 2);
  await page.mouse.up();
  expect(await eye()).toEqual(before);
  await expect.poll(middle, PATIENT).toSatisfy(isRed);

  await page.getByRole('radio', { name: 'None' }).check();
  await page.mouse.click(450, 200);
  await page.getByRole('button', { name: 'X-ray' }).click();
  await page.mouse.click(450, 200);
  await page.getByRole('heading', { name: 'core' }).waitFor();
  await page.getByRole('button', { name: 'Isolate' }).click();
  await page.waitForFunction(() => viewer.session.graphics.stats.visible === 1);
  await page.getByRole('button', { name: 'Put all parts back' }).click();
  await expect.poll(middle, PATIENT).toSatisfy(isRed);
});
