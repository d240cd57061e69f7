import { withPage } from '../harness/browser.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import type { Times } from './page.ts';

const FRAME_MILLISECONDS = 1000 / 60;
/** What is answered within this feels immediate. */
const IMMEDIATE_MILLISECONDS = 100;

/** Works the tree with all of its rows open, and times each deed until the rows are laid out. */
export default async function run({ tiny }: BenchOptions): Promise<BenchResult> {
  const times: Times = await withPage('bench/workbench/page.ts', 'webgl2', async ({ page }) => {
    await page.waitForFunction('globalThis.timeTree');
    return page.evaluate((count) => timeTree(count), tiny ? 1000 : 100_000);
  });
  const rows = Object.entries(times);
  const slowest = Math.max(...rows.map(([, { median }]) => median));
  return {
    figures: times,
    table: [
      ['', 'Median, ms', 'Worst, ms'],
      ...rows.map(([name, { median, worst }]) => [name, median.toFixed(1), worst.toFixed(1)]),
    ],
    targets: [
      { label: 'a frame of 60 Hz over a scroll', ratio: FRAME_MILLISECONDS / rows[0][1].median, needed: 1 },
      { label: '100 ms over the slowest deed', ratio: IMMEDIATE_MILLISECONDS / slowest, needed: 1 },
    ],
  };
}
