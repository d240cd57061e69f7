// A user's hands on the workbench. The page's own objects are only read, to know where to aim and what came of it.
import { createRequire } from 'node:module';
import type { Locator, Page } from 'playwright-core';
import { settle } from '../support/viewer.ts';

export function handsOn(page: Page) {
  const bench = page.getByRole('region', { name: 'Workbench' });
  const middle = async (locator: Locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const hands = {
    bench,
    middle,
    button: (name: string | RegExp) => bench.getByRole('button', { name, exact: true }),
    row: (name: string) => bench.getByRole('treeitem', { name, exact: true }),
    field: (name: string | RegExp) => bench.locator('.inspector').getByLabel(name, { exact: true }),
    /** `node(name)` and `world` are in scope. */
    read: (code: string) =>
      page.evaluate(`{ const { world } = viewer.session.engine; const node = (name) => world.find(name); ${code} }`),
    look: async (name: string) => {
      if (!process.env.SHOTS) return;
      await settle(page, 8);
      await page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
    },
    async edit() {
      await page.keyboard.press('y');
      await hands.button('Done').waitFor();
      await settle(page);
    },
    async choose(menu: string, item: string | RegExp) {
      await hands.button(menu).click();
      await bench.getByRole('option', { name: item }).first().click();
    },
    async type(name: string, text: string) {
      await hands.field(name).click();
      await page.keyboard.press('Control+a');
      await page.keyboard.type(`${text}\n`);
    },
    /** Where a point of the world is in the window. */
    async pixelOf(point: number[]) {
      await settle(page);
      return page.evaluate(([x, y, z]) => {
        const { canvas, stage } = viewer.session;
        const { pose } = stage;
        const seen = pose.position.clone().set(x, y, z).sub(pose.position).applyQuaternion(pose.rotation.invert());
        const { left, top, width, height } = canvas.getBoundingClientRect();
        const pixels = height / 2 / (-seen.z * pose.halfHeight);
        return { x: left + width / 2 + seen.x * pixels, y: top + height / 2 - seen.y * pixels };
      }, point);
    },
    async clickAt(point: number[]) {
      const { x, y } = await hands.pixelOf(point);
      await page.mouse.click(x, y);
    },
    async grip(name: string) {
      await settle(page);
      return middle(bench.locator(`[data-grip="${name}"] .solid`));
    },
    async drag(from: { x: number; y: number }, to: { x: number; y: number }, midway = async () => {}) {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      await page.mouse.move(to.x, to.y, { steps: 3 });
      await midway();
      await page.mouse.up();
    },
    async faults() {
      await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core') });
      return page.evaluate(
        `axe.run({ exclude: 'canvas' }).then(({ violations }) => violations.map(({ id, nodes }) => id + ' ' + nodes[0].html.slice(0, 160)))`,
      );
    },
  };
  return hands;
}
