import type { Plugin } from '../core/plugin.ts';

/** Shows text, labels and panels. */
export function ui(): Plugin {
  return {
    name: 'ui',
    after: ['renderer'],
    async setup(_context) {},
  };
}
