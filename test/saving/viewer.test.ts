import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../files/support.ts';
import { folderWith } from '../support/command.ts';
import { drop, pictureOf, useViewer, waitFor } from '../support/viewer.ts';
import { TRUCK, worldOf } from './kit.ts';
import { gltfErrors } from './outside.ts';

const view = useViewer();

/** Returns the path of the download, which is put in `folder`. */
async function saveAs(page, choice: string, folder: string): Promise<string> {
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: choice }).click(),
  ]);
  await download.saveAs(join(folder, download.suggestedFilename()));
  return join(folder, download.suggestedFilename());
}

const eyeOf = (page) =>
  page.evaluate(() => viewer.session.engine.observer.camera.worldPosition.map((value) => value.toFixed(6)));

test('a saved world opens from the same view, and saves over itself', async () => {
  const folder = folderWith({ 'my truck.gltf': TRUCK });
  const page = await view(folder, ['my truck.gltf']);
  await page.mouse.move(300, 200);
  await page.mouse.wheel(0, 300);
  await pictureOf(page);
  const path = await saveAs(page, 'World file', folder);
  const first = JSON.parse(readFileSync(path, 'utf8'));
  expect(path).toBe(join(folder, 'my truck.world.json'));
  expect(first.nodes.map(({ name, model }) => [name, model])).toEqual([
    ['my truck', 'my truck.gltf'],
    ['saved view', undefined],
  ]);

  const again = await view(folder, ['my truck.world.json']);
  expect(await eyeOf(again)).toEqual(await eyeOf(page));
  await again.getByRole('button', { name: 'Show everything' }).click();
  const second = JSON.parse(readFileSync(await saveAs(again, 'World file', folder), 'utf8'));
  expect([second.files, second.nodes.map(({ id }) => id)]).toEqual([first.files, first.nodes.map(({ id }) => id)]);
  expect(second.nodes[1].position).not.toEqual(first.nodes[1].position);
});

test('dropped files are saved as a world beside them, as a zip and as a GLB', async () => {
  const folder = folderWith({
    'site/cars/truck.gltf': TRUCK,
    'site/a.world.json': worldOf([{ model: 'cars/truck.gltf' }, { model: 'cars/truck.gltf' }]),
  });
  const page = await view(folder, [], {}, 'empty');
  await drop(page, join(folder, 'site'));
  await waitFor(page, 'ready');
  const paths = [
    await saveAs(page, 'World file', join(folder, 'site')),
    await saveAs(page, 'Zip', folder),
    await saveAs(page, 'GLB', folder),
  ];
  for (const path of paths) expect(await open(path)).toMatchObject({ triangles: 12, warnings: [] });
  expect(await gltfErrors(paths[2])).toEqual([]);
});

test('a script in a page restores a snapshot, and the viewer keeps its own camera', async () => {
  const script = `
    import { restore, snapshot } from 'cyclorama/saving';
    export default async (engine) => {
      await engine.load('truck.gltf');
      const moment = await snapshot(engine);
      globalThis.rewind = () => restore(engine, moment);
    };`;
  const page = await view(folderWith({ 'truck.gltf': TRUCK, 'scene.ts': script }), ['scene.ts']);
  const drawn = async (action) => {
    await page.evaluate(action);
    await pictureOf(page);
    return page.evaluate(() => viewer.session.graphics.stats.trianglesDrawn);
  };
  const [whole, eye] = [await drawn(() => {}), await eyeOf(page)];
  expect(await drawn(() => viewer.session.engine.world.find('body').destroy())).toBeLessThan(whole);
  expect([await drawn(() => rewind()), await eyeOf(page)]).toEqual([whole, eye]);
  expect(await page.evaluate(() => viewer.session.engine.reporter.reports)).toEqual([]);
});
