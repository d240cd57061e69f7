import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { colourDistance } from '../support/pixels.ts';
import { gltfSquare, script } from '../support/samples.ts';
import { pictureOf, settle, useViewer } from '../support/viewer.ts';

const view = useViewer();

/** A square with two clips: one slides it along X, and one shrinks it. */
function animated(seconds = 2): string {
  const gltf = JSON.parse(gltfSquare([], { nodes: [{ name: 'panel', mesh: 0 }] }));
  const keys = Float32Array.of(0, seconds, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0.1, 0.1, 0.1);
  const buffer =
    gltf.buffers.push({ byteLength: 56, uri: `data:;base64,${Buffer.from(keys.buffer).toString('base64')}` }) - 1;
  const bufferView = gltf.bufferViews.push({ buffer, byteLength: 56 }) - 1;
  const accessor = (byteOffset, type) =>
    gltf.accessors.push({ bufferView, byteOffset, type, count: 2, componentType: 5126 }) - 1;
  const clip = (name, path, offset) => ({
    name,
    samplers: [{ input: accessor(0, 'SCALAR'), output: accessor(offset, 'VEC3') }],
    channels: [{ sampler: 0, target: { node: 0, path } }],
  });
  return JSON.stringify({ ...gltf, animations: [clip('slide', 'translation', 8), clip('<b>shrink</b>', 'scale', 32)] });
}

test('a model plays its first clip, and the timeline pauses, scrubs and changes it', async () => {
  const page = await view(folderWith({ 'a.gltf': animated() }), ['a.gltf', '--no-governor']);
  const [clips, slider] = [page.getByLabel('Clip'), page.getByRole('slider', { name: 'Time' })];
  const covered = async () => {
    const picture = await pictureOf(page);
    const background = picture.at(2, picture.height / 2);
    return picture.share((colour, _x, y) => y === 200 && colourDistance(colour, background) > 10);
  };
  expect(await clips.locator('option').allTextContents()).toEqual(['No clip', 'slide', '<b>shrink</b>']);
  await expect.poll(() => slider.inputValue()).not.toBe('0');

  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  const held = await slider.inputValue();
  await settle(page, 10);
  expect(await slider.inputValue()).toBe(held);

  await clips.selectOption({ index: 2 });
  await page.getByText('0.00 / 2.00 s').waitFor();
  const whole = await covered();
  await slider.fill('1');
  await page.getByText('1.00 / 2.00 s').waitFor();
  expect((await covered()) / whole).toBeCloseTo(0.55, 1);

  await page.getByRole('button', { name: 'Loop' }).click();
  await page.getByLabel('Playing speed').selectOption('4');
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await page.getByText('2.00 / 2.00 s').waitFor();
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  await clips.selectOption({ index: 0 });
  expect(await covered()).toBe(whole);
});

test("the slider's end is the clip's end, whichever way the browser rounds it", async () => {
  const page = await view(folderWith({ 'a.gltf': animated(1.1583333) }), ['a.gltf']);
  await page.getByRole('slider', { name: 'Time' }).press('End');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  expect(await page.getByRole('slider', { name: 'Time' }).getAttribute('aria-valuetext')).toBe('1.16 / 1.16 s');
});

test('a script decides what plays, and the timeline waits to be asked for', async () => {
  const page = await view(folderWith({ 'a.gltf': animated(), 'scene.ts': script("await engine.load('a.gltf');") }), [
    'scene.ts',
  ]);
  expect(await page.getByLabel('Clip').isVisible()).toBe(false);
  await page.keyboard.press('t');
  expect(await page.getByLabel('Clip').inputValue()).toBe('No clip');
});

test('--time plays the first clip of a model, in its units, and leaves the bounds as loaded', async () => {
  const folder = folderWith({ 'a.gltf': animated() });
  const at = async (flags) =>
    JSON.parse((await cyclorama(folder, `info a.gltf --json --node panel ${flags}`.trim())).stdout);
  const reports = await Promise.all(['', '--time 0.5', '--time 2', '--time 3', '--time 1 --units cm'].map(at));
  expect(reports.map(({ node }) => node.position[0])).toEqual(
    [0, 0.25, 1, 0.5, 0.005].map((x) => expect.closeTo(x, 9)),
  );
  expect(reports[1].bounds).toEqual(reports[0].bounds);
});
