import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { CUBE } from '../support/samples.ts';
import { drop, useViewer, waitFor } from '../support/viewer.ts';

const open = useViewer();
const [PARTS, SIDE] = [50, 100];

/** A rolling sheet of a million triangles with no normals, so that they have to be welded and smoothed. */
function writeSheet(path: string): void {
  for (let part = 0; part < PARTS; part++) {
    const lines = [`o part${part}`];
    for (let i = 0; i < (SIDE + 1) ** 2; i++) {
      const [x, z] = [(part % 10) * SIDE + (i % (SIDE + 1)), Math.floor(part / 10) * SIDE + Math.floor(i / (SIDE + 1))];
      lines.push(`v ${x} ${30 * Math.sin(x / 50) * Math.cos(z / 70)} ${z}`);
    }
    for (let i = 0; i < SIDE ** 2; i++) {
      const a = part * (SIDE + 1) ** 2 + i + Math.floor(i / SIDE) + 1;
      lines.push(`f ${a} ${a + SIDE + 1} ${a + SIDE + 2} ${a + 1}`);
    }
    appendFileSync(path, `${lines.join('\n')}\n`);
  }
}

test('while a big OBJ loads, the page shows progress and answers; a cancelled load leaves the scene', async () => {
  const folder = folderWith({ 'cube.obj': CUBE });
  writeSheet(join(folder, 'sheet.obj'));
  const page = await open(folder, ['cube.obj']);

  // The check runs in the page's animation frames, so it can only click part-way if the load leaves the page free.
  const dropAndClickPartWay = (selector: string) =>
    Promise.all([
      page.waitForFunction((button) => {
        const share = document.querySelector('progress')?.value;
        const partWay = share > 0 && share < 1;
        if (partWay) document.querySelector(button).click();
        return partWay;
      }, selector),
      drop(page, join(folder, 'sheet.obj')),
    ]);

  await dropAndClickPartWay('.loading button');
  await expect.poll(() => page.locator('canvas').count(), { timeout: 60_000 }).toBe(1);
  expect(await page.getByRole('heading').allTextContents()).toEqual(['cube.obj']);

  await dropAndClickPartWay('button[aria-label=Statistics]');
  await waitFor(page, 'ready');
  expect(await page.getByRole('region', { name: 'Statistics' }).textContent()).toContain('Triangles1,000,000');
});
