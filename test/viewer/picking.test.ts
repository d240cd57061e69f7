import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { isGreen, isRed, script } from '../support/samples.ts';
import { pictureOf, settle, useViewer } from '../support/viewer.ts';

const open = useViewer();
const eye = (page: Page) => page.evaluate(() => viewer.session.engine.observer.camera.worldPosition);
const card = (page: Page) => page.getByRole('region', { name: 'Selected part' });
const landed = async (page: Page) => {
  await page.waitForFunction(() => !viewer.session.navigator.flight);
  await settle(page);
};
const close = (values: number[], digits = 3) => values.map((value) => expect.closeTo(value, digits));

/** A camera 10 m from the origin, where a metre is 20 pixels and the origin is at (320, 200). */
const scene = (body: string) =>
  folderWith({
    'a.ts': script(
      `const paint = (color) => material({ name: color, color, unlit: true });
      const block = (name, position, color, parent) => world.spawn({ name, position, parent }, Mesh({ geometry: box(2, 2, 0.002), material: paint(color) }));
      world.spawn({ position: [0, 0, 10] }, Camera({ fov: 90 }));
      ${body}`,
      `import { Pointable, Portal, Sector } from 'cyclorama';`,
    ),
  });

test('a click selects, a drag does not, and nothing of the scene is changed', async () => {
  const page = await open(scene(`block('<b>pump</b>', [5, 2, 0], 'silver', world.spawn({ name: 'plant' }));`), [
    'a.ts',
  ]);
  const colour = async () => (await pictureOf(page)).at(420, 160);
  const plain = await colour();
  await page.mouse.click(430, 150);
  await card(page).waitFor();
  expect(await card(page).textContent()).toBe(
    '<b>pump</b>InplantMaterialsilverTriangles12Size2 × 2 × 0.002 mPoint5.499, 2.5, 0.001IsolateX-rayOutline',
  );
  expect(await colour()).toSatisfy(([red, , blue]) => blue > red + 60);
  await page.keyboard.press('Escape');
  expect(await colour()).toEqual(plain);
  expect(await card(page).isHidden()).toBe(true);

  await page.mouse.click(420, 160);
  await card(page).waitFor();
  await page.mouse.click(500, 280);
  await card(page).waitFor({ state: 'hidden' });
  await page.mouse.move(420, 160);
  await page.mouse.down();
  await page.mouse.move(430, 160);
  await page.mouse.up();
  await settle(page);
  expect(await card(page).isHidden()).toBe(true);
});

test('a selection outlasts the wireframe, and ends with its part', async () => {
  const page = await open(scene(`block('pump', [5, 2, 0], 'silver');`), ['a.ts']);
  await page.mouse.click(420, 160);
  const selected = (await pictureOf(page)).at(425, 152);
  await page.keyboard.press('x');
  expect((await pictureOf(page)).at(420, 145)).not.toEqual(selected);
  await page.keyboard.press('x');
  expect((await pictureOf(page)).at(425, 152)).toEqual(selected);
  await page.evaluate(() => viewer.session.engine.world.find('pump').destroy());
  await card(page).waitFor({ state: 'hidden' });
  await page.mouse.click(420, 160);
});

test('a double click, or a double tap, flies to the point and faces it', async () => {
  const page = await open(scene(`block('far', [6, 3, 0], 'red');`), ['a.ts'], { hasTouch: true });
  await page.mouse.dblclick(440, 140);
  await landed(page);
  const [x, y, z] = await eye(page);
  expect(z).toSatisfy((depth) => depth > 1 && depth < 5);
  expect([x, y]).toEqual(close([6 - 0.6 * z, 3 - 0.3 * z], 2));
  expect(await page.evaluate(() => viewer.session.stage.pose.forward.toArray())).toEqual(
    close([6, 3, -10].map((part) => part / Math.hypot(6, 3, 10))),
  );
  const devtools = await page.context().newCDPSession(page);
  const timestamp = Date.now() / 1000;
  for (const [index, type] of ['touchStart', 'touchEnd', 'touchStart', 'touchEnd'].entries()) {
    const touchPoints = index % 2 ? [] : [{ x: 320, y: 200 }];
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: timestamp + index * 0.05 });
  }
  await landed(page);
  expect((await eye(page))[2]).toBeLessThan(0.51 * z);
});

test("a scene's own pointable part is dragged and clicked, and the camera keeps still", async () => {
  const page = await open(
    scene(`const crate = block('crate', [0, 0, 0], 'red').add(Pointable({ drag: 'surface' }));
      world.events.on(Pointable.events.click, () => crate.set(Mesh, { material: paint('lime') }));`),
    ['a.ts'],
  );
  await page.mouse.move(320, 200);
  await page.mouse.down();
  await page.mouse.move(400, 160, { steps: 2 });
  await page.mouse.up();
  expect((await pictureOf(page)).at(400, 160)).toSatisfy(isRed);
  expect(await page.evaluate(() => viewer.session.engine.world.find('crate').position)).toEqual(close([4, 2, 0], 2));
  await page.mouse.dblclick(400, 160);
  await landed(page);
  expect((await pictureOf(page)).at(400, 160)).toSatisfy(isGreen);
  expect([await eye(page), await card(page).isHidden()]).toEqual([[0, 0, 10], true]);
});

/** A door at z = 6 lets out at x = 100, heading along +X, towards a green block 30 m on. */
const DOOR = `block('decoy', [0, 0, -5], 'red');
  const room = world.spawn({ name: 'room', position: [100, 0, 0] }, Sector());
  const exit = world.spawn({ parent: room }).rotateY(Math.PI / 2);
  block('goal', [30, 0, 0], 'lime', room).rotateY(Math.PI / 2);
  world.spawn({ position: [0, 0, 6] }, Portal({ size: [3, 3], exit }));`;

test.each(['no-preference', 'reduce'])('a flight goes through a portal, with motion: %s', async (reducedMotion) => {
  const page = await open(scene(DOOR), ['a.ts'], { reducedMotion });
  await page.mouse.dblclick(320, 200);
  await landed(page);
  expect(await card(page).getByRole('heading').textContent()).toBe('goal');
  const [x, ...across] = await eye(page);
  expect(x).toSatisfy((along) => along > 120 && along < 129);
  expect(across).toEqual(close([0, 0]));
  expect((await pictureOf(page)).centre).toSatisfy(isGreen);
});

test('the keys walk through a portal and on, and H comes home', async () => {
  const page = await open(scene(DOOR), ['a.ts']);
  await page.keyboard.down('Shift');
  await page.keyboard.down('KeyW');
  await page.waitForFunction(() => viewer.session.engine.observer.camera.worldPosition[0] > 101);
  await page.keyboard.up('KeyW');
  expect((await eye(page)).slice(1)).toEqual(close([0, 0]));
  expect((await pictureOf(page)).centre).toSatisfy(isGreen);
  await page.keyboard.press('h');
  expect((await pictureOf(page)).share(isRed)).toBeGreaterThan(0.2);
});

test('a part is selected in a mirror, and a flight there stops before the glass', async () => {
  const page = await open(
    scene(`block('behind', [0, 0, 14], 'red'); world.spawn({}, Portal({ size: [8, 8], mirror: true }));`),
    ['a.ts'],
  );
  await page.mouse.dblclick(320, 200);
  await landed(page);
  expect(await card(page).getByRole('heading').textContent()).toBe('behind');
  expect(await eye(page)).toEqual(close([0, 0, 5]));
});
