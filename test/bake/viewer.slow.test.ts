import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { pictureOf, useViewer } from '../support/viewer.ts';

const view = useViewer();

test('the museum opens baked, and stays fresh as its lights are dimmed', async () => {
  const page = await view(folderWith(), ['museum'], { viewport: { width: 800, height: 480 } });
  const brightness = async (name: string) => (await pictureOf(page)).save(name).at(200, 400)[0];
  const day = await brightness('museum-day');
  await page.getByRole('slider', { name: 'Daylight' }).fill('0');
  const night = await brightness('museum-night');
  expect(night).toBeLessThan(day * 0.8);
  expect(night).toBeGreaterThan(0);
  expect(await page.evaluate(() => viewer.session.engine.reporter.reports.map(({ message }) => message))).toEqual([]);
});
