import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { pictureOf, useViewer } from '../support/viewer.ts';
import { ADDON, blender, build } from './kit.ts';

describeWith('blender', 'the viewer beside Blender', () => {
  const view = useViewer();

  test('opens an export ready to walk, and follows a save without moving the player', async () => {
    const folder = folderWith();
    await blender(folder, ['--python', join(ADDON, 'example_level.py'), '--', 'level.world.json']);
    const page = await view(folder, ['level.world.json'], { viewport: { width: 480, height: 300 } });
    const eye = () => page.evaluate(() => [...viewer.session.engine.observer.camera.worldPosition]);
    (await pictureOf(page)).save('blender-level');
    expect(await eye()).toEqual([expect.closeTo(0), expect.closeTo(1.65, 0), expect.closeTo(3)]);
    await page.keyboard.down('w');
    await expect.poll(async () => (await eye())[2], { timeout: 60_000 }).toBeLessThan(2);
    await page.keyboard.up('w');

    await build(
      `
      bpy.ops.wm.open_mainfile(filepath=os.path.abspath("level.blend"))
      bpy.context.scene.cyclorama.on_save = True
      cube("Newcomer", (2, 4, 3))
      bpy.ops.wm.save_mainfile()`,
      folder,
    );
    await page.waitForFunction(
      () => document.body.dataset.state === 'ready' && viewer.session.engine.world.find('Newcomer'),
    );
    await expect.poll(async () => (await eye())[2], { timeout: 30_000 }).toBeLessThan(2);
    expect(await page.evaluate(() => viewer.session.engine.reporter.reports.map(({ message }) => message))).toEqual([]);
  });
});
