import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hdrFile } from '../files/image-files.ts';
import { zipOf } from '../files/support.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { CUBE, isGreen, SQUARE, script, solidPng, texturedPanel } from '../support/samples.ts';
import { drop, pictureOf, useViewer, waitFor } from '../support/viewer.ts';

const open = useViewer();
const ids = (page) => page.evaluate(() => viewer.session.engine.world.roots[0].children.map(({ id }) => id));
const warnings = (page) => page.evaluate(() => viewer.session.engine.reporter.reports.map(({ message }) => message));
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** A textured square, in a format whose side files the server finds by parsing it. */
const SCAN = `ply\nformat ascii 1.0\ncomment TextureFile Skin.png\nelement vertex 4
${[...'xyzst'].map((name) => `property float ${name}`).join('\n')}
element face 1\nproperty list uchar int vertex_indices\nend_header
2 -1 0 0 0\n4 -1 0 0 0\n4 1 0 0 0\n2 1 0 0 0\n4 0 1 2 3\n`;
const SITE = { ...texturedPanel('hall/'), 'scan.ply': SCAN, 'textures/skin.png': solidPng(0, 200, 0) };
const files = () => ({
  ...Object.fromEntries(Object.entries(SITE).map(([path, content]) => [`site/${path}`, content])),
  'site.zip': zipOf(SITE),
});

async function expectSite(page) {
  expect([await ids(page), await warnings(page)]).toEqual([['w:1/hall', 'w:1/scan.ply'], []]);
  const picture = await pictureOf(page);
  const { left, right } = picture.box(isGreen);
  expect([left < 100, right > 540, isGreen(picture.centre)]).toEqual([true, true, false]);
}

test.each(['site', 'site.zip'])('%s opens as one scene, served or dropped', async (name) => {
  const folder = folderWith({ ...files(), 'cube.obj': CUBE });
  const page = await open(folder, [name]);
  await expectSite(page);
  for (const dropped of ['cube.obj', name]) {
    await drop(page, join(folder, dropped));
    await page.getByRole('heading', { name: dropped, exact: true }).waitFor();
  }
  await expectSite(page);
});

test('of several dropped files, a broken one is named and the rest open', async () => {
  const folder = folderWith({
    'a.obj': CUBE,
    'b.stl': 'solid b\nfacet',
    'scan.ply': SCAN,
    'skin.png': solidPng(0, 200, 0),
    'c.blend': '',
  });
  const page = await open(folder, [], {}, 'empty');
  await drop(page, join(folder, 'c.blend'));
  expect(await page.getByRole('alert').textContent()).toContain('File > Export > glTF');
  await drop(page, ...['a.obj', 'b.stl', 'scan.ply', 'skin.png'].map((name) => join(folder, name)));
  await page.getByRole('heading', { name: 'Some models did not open' }).waitFor();
  expect(await page.getByRole('alert').textContent()).toContain('b.stl: line 2: the file is cut off');
  expect(await ids(page)).toEqual(['w:1/a.obj', 'w:1/scan.ply']);
  await press(page, 'Close');
  expect((await pictureOf(page)).share(isGreen)).toBeGreaterThan(0.03);
});

test('an absurd size offers other units, and one click applies them', async () => {
  const folder = folderWith({ 'a.obj': 'v 0 0 0\nv 4000 0 0\nv 0 2500 0\nf 1 2 3\n', 'b.obj': SQUARE });
  const page = await open(folder, ['a.obj']);
  const bar = page.getByRole('region', { name: 'Units and up axis' });
  await bar.getByText('It measures 4,000 × 2,500 × 0 m. Is the file in another unit?').waitFor();
  await press(page, 'mm');
  await bar.getByText('It measures 4 × 2.5 × 0 m. Next time, give --units mm.').waitFor();
  await press(page, 'Z up');
  await bar.getByText('It measures 4 × 0 × 2.5 m. Next time, give --units mm --up z.').waitFor();
  await drop(page, join(folder, 'b.obj'));
  await bar.waitFor({ state: 'hidden' });
  await waitFor(page, 'ready');
  await page.keyboard.press('u');
  await bar.getByText('It measures 2 × 2 × 0 m.').waitFor();
});

test("a script's folders, archives and mounts are served", async () => {
  const body = `engine.mount('/kit', 'library');
    await engine.load('site');
    await engine.load('site.zip/hall/panel.obj');
    await engine.load('/kit/cube.obj');
    world.spawn({}, Environment({ image: await engine.loadTexture('/kit/sky.hdr') }));`;
  const library = {
    'library/cube.obj': CUBE,
    'library/sky.hdr': hdrFile([
      [
        [1, 1, 1],
        [1, 1, 1],
      ],
    ]),
  };
  const page = await open(folderWith({ ...files(), ...library, 'main.ts': script(body) }), ['main.ts']);
  const names = await page.evaluate(() => viewer.session.engine.world.roots.slice(0, 3).map(({ name }) => name));
  expect([names, await warnings(page)]).toEqual([['site', 'panel', 'cube'], []]);
});

test('a world is served with all that it places, and so is the zip that `convert` makes of it', async () => {
  const body = `await engine.load('site/hall');
    await engine.load('site.zip/scan.ply');
    (await engine.load('site/scan.ply')).setPosition(0, 3, 0);`;
  const folder = folderWith({ ...files(), 'main.ts': script(body) });
  for (const args of ['main.ts a.world.json', 'a.world.json out/a.zip'])
    expect(await cyclorama(folder, `convert ${args}`)).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining('warning'),
    });
  for (const name of ['a.world.json', 'out/a.zip', '.']) {
    const { format, triangles } = JSON.parse((await cyclorama(folder, `info ${name} --json`)).stdout);
    expect([format, triangles]).toEqual(['world', 6]);
    const page = await open(folder, [name]);
    expect(await warnings(page)).toEqual([]);
    expect((await pictureOf(page)).share(isGreen)).toBeGreaterThan(0.11);
  }
});
