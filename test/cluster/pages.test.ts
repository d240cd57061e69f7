import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { displayFile, freePort, INSECURE_NAME, openPage, startLeader, until } from './pages.ts';

const SCENE = `
import { box, Camera, Look, Mesh, material } from 'cyclorama';
import { panel, ui } from 'cyclorama/ui';
export const plugins = [ui()];
const block = (color) => Mesh({ geometry: box(2), material: material({ unlit: true, color }) });
export default ({ world }) => {
  world.spawn({ position: [0, 1.6, 0] }, Camera());
  world.spawn({ position: [0, 1.6, -4] }, block('#ff0000'));
  const side = world.spawn({ name: 'side', position: [-4, 1.6, 0] }, block('#00ff00'));
  panel(world, { title: 'Shared', width: 120 }).button('Blue', () => side.add(block('#0000ff')));
};
export function local({ world }) {
  const own = panel(world, { title: 'Own', width: 120, dock: 'bottom-left' });
  own.button('Yellow', () => world.spawn({ position: [-2.5, 1.6, 0], scale: 0.3 }, block('#ffff00')));
  own.button('Fail', () => JSON.parse('{'));
}`;

const middleOf = async (page) => {
  const picture = new Picture(await page.screenshot());
  return picture.at(picture.width >> 1, picture.height >> 1);
};

test('over plain HTTP, walls show their sides of the world, follow the control window, and outlast their leader', async () => {
  const folder = folderWith({
    'scene.ts': SCENE,
    'cave.json': displayFile([64, 64], { leader: { address: INSECURE_NAME } }),
  });
  const args = ['scene.ts', '--display', 'cave.json', '--barrier-timeout', '15000', '--port', await freePort()];
  args.push('--bind', '127.0.0.1', '--secret', 'not-so-secret');
  const leader = await startLeader(folder, args);
  const url = leader.url.replace('127.0.0.1', INSECURE_NAME);
  const left = await openPage(`${url}?window=left`, [64, 64]);
  const front = await openPage(`${url}?window=front`, [240, 280], left.browser);
  await Promise.all([left.shown(), front.shown()]);
  expect(await middleOf(left)).toEqual([0, 255, 0]);
  expect(await left.evaluate(() => isSecureContext)).toBe(false);
  expect(await left.getByRole('button', { name: 'Blue' }).count()).toBe(0);

  await front.getByRole('button', { name: 'Blue' }).click();
  await until(async () => expect(await middleOf(left)).toEqual([0, 0, 255]));
  await front.getByRole('button', { name: 'Yellow' }).click();
  await until(async () => expect(await middleOf(left)).toEqual([255, 255, 0]));
  await front.getByRole('button', { name: 'Fail' }).click();
  await until(() => expect(leader.stderr).toMatch(/warning: front: scene\.ts: line 15: .*JSON/));

  const cameraOf = (page) => page.evaluate(() => wall.engine.observer.camera.worldPosition);
  await front.getByLabel('The scene').focus();
  await front.keyboard.down('KeyW');
  await until(async () => expect((await cameraOf(left))[2]).toBeLessThan(0));
  await front.keyboard.up('KeyW');
  await front.keyboard.press('F2');
  await left.waitForFunction(() => wall.display.testPattern);

  await front.close();
  await leader.stop();
  await left.getByText('Waiting for the leader').waitFor();
  // As if the leader went again while the page was loading.
  await left.route('**/layout', (route) => route.abort(), { times: 1 });
  await startLeader(folder, args);
  await left.shown();
  expect(await middleOf(left)).toEqual([0, 255, 0]);
}, 600_000);
