import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startRoom } from '../server/kit.ts';
import { launchBrowser } from '../support/browser.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { dropAt, waitFor } from '../support/viewer.ts';
import { handsOn } from './hands.ts';
import { block, crate, worldFile } from './scenes.ts';

it("shows a guest what the host edits, and lets only the host save, beside the room's scene", async () => {
  const scene = worldFile(crate('crate'));
  const [folder, elsewhere] = [
    folderWith({ 'yard.world.json': scene }),
    folderWith(block('peg', [0.2, 1, 0.2], '0 1 0')),
  ];
  const links = (await startRoom(folder, 'yard.world.json')).links.main;
  const browser = await launchBrowser('webgl2');
  onTestFinished(() => browser.close());
  const enter = async (link, viewport) => {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
    await page.goto(link);
    await waitFor(page, 'ready');
    return { page, ...handsOn(page) };
  };
  const host = await enter(links.host, { width: 1024, height: 480 });
  const guest = await enter(links.participant, { width: 200, height: 150 });
  const guestSees = (code) => expect.poll(() => guest.read(code), { timeout: 60_000 });
  expect(await guest.page.getByRole('button', { name: 'Edit' }).count()).toBe(0);

  await host.edit();
  await host.row('crate').click();
  const tip = await host.grip('move Y');
  await host.drag(tip, { x: tip.x, y: tip.y - 40 });
  await guestSees(`node('crate').position[1]`).toBeGreaterThan(0.55);
  await host.page.keyboard.press('Delete');
  await guestSees(`node('crate')?.name`).toBeUndefined();
  await host.page.keyboard.press('Control+z');
  await guestSees(`node('crate')?.name`).toBe('crate');
  await dropAt(host.page, { x: 350, y: 350 }, join(elsewhere, 'peg.obj'), join(elsewhere, 'peg.mtl'));
  await guestSees(`node('peg')?.name`).toBe('peg');
  await host.look('room');

  const path = join(folder, 'yard-main.world.json');
  writeFileSync(path, 'older');
  await host.button('Save').click();
  await host.bench.getByRole('dialog', { name: 'yard-main.world.json is there already' }).waitFor();
  expect(readFileSync(path, 'utf8')).toBe('older');
  await host.button('Replace it').click();
  await host.bench.getByText('Saved yard-main.world.json').waitFor();
  const { stdout } = await cyclorama(folder, 'info yard-main.world.json --json --node crate');
  expect(JSON.parse(stdout)).toMatchObject({ triangles: 24, warnings: [] });
  expect(JSON.parse(stdout).node.position[1]).toBeGreaterThan(0.55);
  expect(readFileSync(join(folder, 'yard.world.json'), 'utf8')).toBe(scene);
  expect(readdirSync(folder).filter((name) => name.endsWith('.json'))).toHaveLength(2);
}, 300_000);
