import type { Plugin } from '../core/plugin.ts';
import { onceRendered } from '../scene/once-rendered.ts';
import { runPanels } from './panels/run.ts';

/** Shows text, labels and panels. */
export function ui(): Plugin {
  return {
    name: 'ui',
    after: ['renderer'],
    async setup(context) {
      await runPanels(context);
      await onceRendered(context, async () => (await import('./draw/text.ts')).installText(context));
    },
  };
}
