import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BACKENDS } from '../support/browser.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { colourDistance, Picture } from '../support/pixels.ts';
import { CUBE, gltfSquare, isGreen, isRed, SQUARE, script, texturedPanel } from '../support/samples.ts';
import { WALLED_BALLS } from '../viewer/scenes.ts';

async function render(folder: string, args: string) {
  const { status, stdout, stderr } = await cyclorama(folder, `render --size 160x120 ${args} -o out/a.png --json`);
  expect(status, stderr).toBe(0);
  return { report: JSON.parse(stdout), picture: new Picture(readFileSync(join(folder, 'out/a.png'))) };
}

const shown = (picture: Picture) => picture.box((colour) => colourDistance(colour, picture.at(0, 0)) > 20);
const near = (pixels: number) =>
  expect.toSatisfy((value: number) => Math.abs(value - pixels) <= 1.5, `about ${pixels}`);
const RED_BOX = `Mesh({ geometry: box(1, 1, 1), material: material({ color: 'red', unlit: true }) })`;

test.each(BACKENDS)('a model is framed, lit and counted, the same twice, on %s', async (backend) => {
  const folder = folderWith({ 'cube.obj': CUBE });
  const { report, picture } = await render(folder, `cube.obj --backend ${backend}`);
  expect(report).toMatchObject({ trianglesDrawn: 12, drawCalls: 1, backend, warnings: [] });
  expect([picture.width, picture.height]).toEqual([160, 120]);
  const { top, bottom } = shown(picture);
  expect(top).toBeGreaterThan(2);
  expect(bottom).toBeLessThan(117);
  expect(bottom - top).toBeGreaterThan(96);
  // Three faces show, each in a shade of its own.
  const [roof, front, side] = [picture.at(80, 22), picture.at(62, 70), picture.at(108, 70)];
  expect(
    Math.min(colourDistance(roof, front), colourDistance(front, side), colourDistance(roof, side)),
  ).toBeGreaterThan(5);
  const again = await render(folder, `cube.obj --backend ${backend} --no-lod --no-occlusion`);
  expect(again.picture.difference(picture, 0)).toBe(0);
});

test('--eye, --target and --fov give exactly that camera, negative values included', async () => {
  const { picture } = await render(
    folderWith({ 'a.obj': SQUARE }),
    'a.obj --eye -1,-0.5,4 --target -1,-0.5,0 --fov 90',
  );
  // At 4 m, a 90 degree view spans 8 m in 120 pixels.
  expect(shown(picture)).toEqual({ left: near(80), right: near(109.5), top: near(37.5), bottom: near(67) });
});

test('a script has its camera, its time and its relative files', async () => {
  const folder = folderWith({
    ...texturedPanel('models/'),
    'scene/main.ts': script(`
      const name = 'panel';
      (await engine.load(\`../models/\${name}.obj\`)).setPosition(-3, 0, 0);
      (await engine.load(new URL('../models/panel.obj', import.meta.url))).setPosition(-3, 3, 0);
      const crate = world.spawn({}, ${RED_BOX});
      engine.on('update', ({ time }) => crate.setPosition(time, 0, 0));
      world.spawn({ position: [0, 0, 9] }, Camera({ projection: 'orthographic', height: 12 }));
      engine.start();`),
  });
  const { report, picture } = await render(folder, 'scene/main.ts --time 2.5');
  expect(report).toMatchObject({ trianglesDrawn: 16, warnings: [] });
  expect(picture.box(isRed)).toEqual({ left: near(100), right: near(109), top: near(55), bottom: near(64) });
  expect(picture.box(isGreen)).toEqual({ left: near(40), right: near(59), top: near(20), bottom: near(69) });
});

test("a file's camera is used when asked for by name", async () => {
  const cameras = [{ type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.1 } }];
  const folder = folderWith({
    'a.gltf': gltfSquare([{ name: 'far', camera: 0, translation: [0, 0, 6] }], { cameras }),
  });
  expect(shown((await render(folder, 'a.gltf')).picture).top).toBeLessThan(12);
  expect(shown((await render(folder, 'a.gltf --camera far')).picture).top).toEqual(near(50));
});

test.each([
  { type: 'directional', intensity: 100_000 },
  { type: 'point', intensity: 54_351 },
  { type: 'point', intensity: 0.0001 },
])('a file lit by %o is neither burnt out nor dark', async (light) => {
  const node = { translation: [0, 0, 3], extensions: { KHR_lights_punctual: { light: 0 } } };
  const extra = { extensionsUsed: ['KHR_lights_punctual'], extensions: { KHR_lights_punctual: { lights: [light] } } };
  const { picture } = await render(folderWith({ 'a.gltf': gltfSquare([node], extra) }), 'a.gltf');
  expect(picture.centre[1]).toBeGreaterThan(100);
  expect(picture.centre[1]).toBeLessThan(215);
});

test('a scene with no light gets one that casts shadows', async () => {
  const scene = (castShadow: boolean) =>
    script(`world.spawn({}, Mesh({ geometry: plane(6, 6) }));
      world.spawn({ position: [0, 1, 0] }, Mesh({ geometry: box(1, 2, 1), castShadow: ${castShadow} }));`);
  const folder = folderWith({ 'on.ts': scene(true), 'off.ts': scene(false) });
  const [on, off] = [(await render(folder, 'on.ts')).picture, (await render(folder, 'off.ts')).picture];
  expect(on.share(([red], x, y) => red < off.at(x, y)[0] - 20)).toBeGreaterThan(0.005);
});

test('--no-occlusion and --no-lod submit more, and occlusion changes no pixel', async () => {
  const folder = folderWith({ 'a.ts': WALLED_BALLS });
  const usual = await render(folder, 'a.ts');
  const unculled = await render(folder, 'a.ts --no-occlusion');
  const full = await render(folder, 'a.ts --no-lod');
  const { triangles } = JSON.parse((await cyclorama(folder, 'info a.ts --json')).stdout);
  expect(usual.report).toMatchObject({ visible: 2, occluded: 20, merged: 0, portalViews: 0 });
  expect(unculled.report).toMatchObject({ visible: 22, occluded: 0 });
  expect(unculled.picture.difference(usual.picture, 0)).toBe(0);
  expect(unculled.report.trianglesDrawn).toBeLessThan(triangles / 4);
  expect(full.report.trianglesDrawn).toBe(12 + (triangles - 12) / 21);
  expect(usual.report.trianglesDrawn).toBeLessThan(full.report.trianglesDrawn / 2);
  expect(full.picture.difference(usual.picture, 40)).toBeLessThan(0.005);
});

test('broken nodes neither blank the picture nor spoil its framing, and each is named once', async () => {
  const broken = `world.spawn({ name: 'lost' }, Mesh({ geometry: box(9) })).setPosition(Number.NaN, 0, 0);
    world.spawn({ name: 'collapsed', scale: 0 }, Mesh({ geometry: box(9) }));`;
  const sound = `world.spawn({}, ${RED_BOX});`;
  const folder = folderWith({ 'sound.ts': script(sound), 'broken.ts': script(sound + broken) });
  const { picture, report } = await render(folder, 'broken.ts');
  expect(picture.difference((await render(folder, 'sound.ts')).picture, 0)).toBe(0);
  for (const name of ['"lost"', '"collapsed"'])
    expect(report.warnings.filter((line) => line.includes(name))).toHaveLength(1);
});

test('a scene that lies wholly in a sector is framed and lit there', async () => {
  const body = (parent: string) => `world.spawn({ parent: ${parent} }, Mesh({ geometry: box(1) }));`;
  const folder = folderWith({
    'plain.ts': script(body('null')),
    'inside.ts': script(body('world.spawn({}, Sector())'), `import { Sector } from 'cyclorama';`),
  });
  const [plain, inside] = [await render(folder, 'plain.ts'), await render(folder, 'inside.ts')];
  expect(inside.picture.difference(plain.picture, 0)).toBe(0);
});
