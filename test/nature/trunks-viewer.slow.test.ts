import { Vegetation } from 'cyclorama/nature';
import { expect, test } from 'vitest';
import { near } from '../physics/kit.ts';
import { folderWith } from '../support/command.ts';
import { useViewer } from '../support/viewer.ts';
import { plantsAbout, start } from './plot-kit.ts';

const view = useViewer();
const WOOD = { size: [80, 80], spacing: 40, species: [{ kind: 'rock', scale: [4, 4], trunk: 0.6 }] };

test('a walker in the viewer goes up to a rock and not through it', async () => {
  const { world } = await start();
  const [x, , z] = plantsAbout(world.spawn({}, Vegetation(WOOD)), 20, [20, 20])[0].position;
  const nodes = [
    { components: { Terrain: { size: [128, 128], height: 0, layers: [{ kind: 'grass' }] }, Vegetation: WOOD } },
    { position: [x, 2, z + 6], components: { Camera: {} } },
  ];
  const folder = folderWith({ 'a.world.json': JSON.stringify({ version: 1, nodes }) });
  const page = await view(folder, ['a.world.json'], { viewport: { width: 480, height: 300 } });
  await page.getByRole('button', { name: 'Walk' }).click();
  await page.waitForFunction(() => viewer.session.play.walking && !viewer.session.play.loading);
  await page.evaluate(() => viewer.session.engine.stop());
  await page.keyboard.down('ArrowUp');
  const distances = await page.evaluate(
    ([east, south]) =>
      Array.from({ length: 240 }, () => {
        const { engine } = viewer.session;
        engine.step(1 / 60, { draw: false });
        const eye = engine.observer.camera.drawnMatrix;
        return Math.hypot(eye[12] - east, eye[14] - south);
      }),
    [x, z],
  );
  expect(distances[0]).toBeGreaterThan(5);
  // Its radius and the walker's, give or take its tilt.
  near(Math.min(...distances), 2.4 + 0.3, 0.5);
});
