import { expect, test } from 'vitest';
import { IWER, wearQuest } from '../display/emulator.ts';
import { folderWith } from '../support/command.ts';
import { CUBE } from '../support/samples.ts';
import { pictureOf, useViewer, waitFor } from '../support/viewer.ts';

const open = useViewer();
const openCube = () => open(folderWith({ 'cube.obj': CUBE }), ['cube.obj'], { viewport: { width: 620, height: 300 } });

test('Enter VR says why it cannot, and stereo comes and goes', async () => {
  const page = await openCube();
  const enter = page.getByRole('button', { name: 'Enter VR' });
  await enter.click();
  const said = await page.getByRole('complementary').getByRole('status').textContent();
  expect(said).toMatch(/No headset was found|no WebXR/);
  expect(await enter.getAttribute('data-tip')).toContain(said.slice(0, -1));
  expect(await page.getByRole('button', { name: 'Enter AR' }).count()).toBe(0);

  await page.keyboard.press('6');
  const choose = async (name: string, isOn: boolean) => {
    await page.getByRole('radio', { name }).check();
    await page.waitForFunction((on) => !!viewer.session.engine.observer.display === on, isOn);
    await page.evaluate(() => viewer.session.engine.ready());
    await page.locator('.chrome').evaluate((chrome) => (chrome.style.opacity = '0'));
    const picture = await pictureOf(page);
    const isCube = (x: number) => picture.at(x, 150).join() !== picture.at(2, 150).join();
    return [155, 310, 465].map(isCube);
  };
  expect(await choose('Side by side', true)).toEqual([true, false, true]);
  expect(await choose('Off', false)).toEqual([false, true, false]);
});

test('under iwer the keys move the wearer, and Escape brings back the camera as it was', async () => {
  const page = await openCube();
  await page.addInitScript({ path: IWER });
  await page.addInitScript(wearQuest);
  await page.reload();
  await waitFor(page, 'ready');
  const view = () =>
    page.evaluate(() => {
      const { observer, world } = viewer.session.engine;
      return [observer.camera.id, observer.camera.drawnMatrix, world.size];
    });
  const before = await view();
  await page.getByRole('button', { name: 'Enter VR' }).click();
  await page.waitForFunction(() => viewer.session.headset?.state === 'presenting');
  await page.evaluate(() => {
    xr.engine = viewer.session.engine;
    return xr.frames();
  });
  const [, start] = await view();
  await page.keyboard.down('KeyS');
  await page.waitForFunction((z) => viewer.session.headset.immersion.head.worldPosition[2] > z + 0.2, start[14]);
  await page.keyboard.up('KeyS');
  await page.keyboard.press('Escape');
  await page.locator('[aria-label="Enter VR"][aria-pressed="false"]').waitFor();
  await page.waitForFunction(() => viewer.session.headset.state === 'idle');
  expect(await view()).toEqual(before);
  await page.getByRole('button', { name: 'Help' }).click();
});
