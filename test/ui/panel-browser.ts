import { beforeEach } from 'vitest';
import { type Backend, useBrowser } from '../support/browser.ts';

export function usePanels(backend: Backend, width: number, height: number) {
  const site = useBrowser(backend, { modules: { kit: 'test/ui/panel-kit.ts' }, width, height });
  beforeEach(() => site.page.evaluate(() => kit.open()));
  const draw = () => site.page.evaluate(() => window.draw());
  return Object.assign(site, {
    draw,
    /** Runs something in the page, and then draws. */
    async run(work, argument?) {
      const result = await site.page.evaluate(work, argument);
      await draw();
      return result;
    },
    /** The events since the last call, each as its node's name and its value. */
    async heard() {
      await draw();
      return site.page.evaluate(() => window.heard.splice(0));
    },
    async keys(...keys: string[]) {
      for (const key of keys) await site.page.keyboard.press(key);
    },
  });
}
