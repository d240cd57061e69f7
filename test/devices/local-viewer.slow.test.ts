import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { describeDevices } from '../../src/devices/file/check.ts';
import { displayFile, openPage, startLeader, until } from '../cluster/pages.ts';
import { folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { useViewer, waitFor } from '../support/viewer.ts';
import { installHid } from './hid.ts';
import { MockVrpn } from './mocks.ts';

const open = useViewer();
const scene = (more = '') => `
import { box, Camera, Mesh, material } from 'cyclorama';
export default ({ world }) => { ${more} };`;
const TOOL = { name: 'SpaceMouse, joysticks and gloves' };

test('the viewer connects a SpaceMouse, flies by it, and moves the selected part', async () => {
  const folder = folderWith({ 'scene.ts': scene("world.spawn({ name: 'hall' }, Mesh({ geometry: box(100) }));") });
  const page = await open(folder, ['scene.ts'], { viewport: { width: 640, height: 480 } });
  await page.evaluate(installHid);
  await page.evaluate(() => bench.choice.push(bench.wireless));
  await page.getByRole('button', TOOL).click();
  await page.getByRole('button', { name: 'Connect…' }).click();
  await page.getByText('SpaceMouse Wireless').waitFor();
  /** Holds the cap for a frame, and gives how the camera and the part have moved in the view. */
  const push = (...axes) =>
    page.evaluate(async (words) => {
      const { engine, stage } = viewer.session;
      const places = () => [stage.camera.position, engine.world.find('hall').position];
      const before = places();
      bench.wireless.say(1, Int16Array.from(words));
      await bench.until(() => String(places()) !== String(before));
      bench.wireless.say(1, new Int16Array(6));
      return places().map((place, at) => {
        const way = stage.pose.position.clone().set(...place.map((value, axis) => value - before[at][axis]));
        return way.applyQuaternion(stage.pose.rotation.invert()).normalize().round().addScalar(0).toArray();
      });
    }, axes);
  const STILL = [0, 0, 0];
  expect(await push(0, -35, 0, 0, 0, 0)).toEqual([[0, 0, -1], STILL]);
  await page.getByLabel('Turn the whole scene').check();
  expect(await push(35, 0, 0, 0, 0, 0)).toEqual([[-1, 0, 0], STILL]);
  await page.evaluate(() => bench.wireless.say(3, Uint8Array.of(1)));
  await page.getByText('Click a part to select it.').waitFor();
  expect(await page.getByText('Save for the device file').isVisible()).toBe(false);
  await page.mouse.click(270, 240);
  await page.waitForFunction(() => viewer.session.selection.hit);
  expect(await push(0, 0, -35, 0, 0, 0)).toEqual([STILL, [0, 1, 0]]);
});

async function gloveLab(more = {}, files = {}) {
  const vrpn = await MockVrpn.start();
  onTestFinished(() => vrpn.close());
  const worn = { curl: 0 };
  vrpn.every(50, () => {
    vrpn.analog('Glove0', Array(14).fill(0.3 + 0.2 * worn.curl));
    vrpn.pose('Tracker0', 0, [0, 1.6, 0]);
    // Ahead of the eyes, with the fingers upwards.
    vrpn.pose('Tracker0', 1, [0, 1.6, -0.3], [Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
  });
  const wand = { glove: { device: 'Glove0' }, ...more.wand };
  const lab = JSON.stringify({ version: 1, sources: [{ vrpn: vrpn.address }], ...more, wand });
  return { worn, folder: folderWith({ 'lab.json': lab, ...files }) };
}

test('the viewer calibrates a glove, keeps that, and saves it in the form of a device file', async () => {
  const { worn, folder } = await gloveLab({}, { 'scene.ts': scene('world.spawn({}, Mesh({ geometry: box() }));') });
  const page = await open(folder, ['scene.ts', '--devices', 'lab.json'], { viewport: { width: 640, height: 560 } });
  await page.getByRole('button', TOOL).click();
  await page.getByRole('button', { name: 'Right hand: Flat' }).click();
  worn.curl = 1;
  await page.getByText('Right hand: fist').waitFor();
  await page.getByRole('button', { name: 'Right hand: Fist' }).click();
  worn.curl = 0.5;
  await page.reload();
  await waitFor(page, 'ready');
  await page.getByRole('button', TOOL).click();
  await until(async () =>
    expect(await page.getByLabel('Right hand: ring').evaluate(({ value }) => value)).toBeCloseTo(0.5),
  );
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Save for the device file').click(),
  ]);
  const saved = JSON.parse(readFileSync(await download.path(), 'utf8'));
  expect(saved.wand.glove).toMatchObject({ device: 'Glove0', open: Array(14).fill(0.3), closed: Array(14).fill(0.5) });
  expect(describeDevices({ version: 1, sources: [{ vrpn: '127.0.0.1:1' }], ...saved }).roles.wand.glove).toEqual(
    saved.wand.glove,
  );
});

test("a cluster's wall shows a glove's hand, and it closes", async () => {
  const tracked = { head: { device: 'Tracker0', sensor: 0 }, wand: { device: 'Tracker0', sensor: 1 } };
  const backdrop = `world.spawn({ position: [0, 1.6, 0] }, Camera());
    world.spawn({ position: [0, 0, -6] }, Mesh({ geometry: box(40, 40, 1), material: material({ unlit: true, color: 'red' }) }));`;
  const files = { 'scene.ts': scene(backdrop), 'cave.json': displayFile([128, 128], { follow: undefined }) };
  const { worn, folder } = await gloveLab(tracked, files);
  const leader = await startLeader(folder, ['scene.ts', '--display', 'cave.json', '--devices', 'lab.json']);
  const front = await openPage(`${leader.url}?window=front`, [128, 128]);
  await front.shown();
  const covered = async () => new Picture(await front.screenshot()).share(([, green]) => green > 60);
  let flat = 0;
  await until(async () => {
    flat = await covered();
    expect(flat).toBeGreaterThan(0.025);
  });
  worn.curl = 1;
  await until(async () => {
    const closed = await covered();
    expect([closed < 0.85 * flat, closed > 0.4 * flat]).toEqual([true, true]);
  });
});
