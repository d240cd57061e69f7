import { Components, type Plugin } from '../core/plugin.ts';
import { Composites } from '../files/composite.ts';
import { Kept, PrefabInstance } from './components.ts';

/** Opens world files. Their reader is fetched on first use. */
export const worldFiles: Plugin = {
  name: 'world files',
  setup(context) {
    for (const type of [PrefabInstance, Kept]) context.add(Components, type);
    context.add(Composites, {
      name: 'world',
      extensions: ['.world.json'],
      recognizes: (head) => /"format"\s*:\s*"cyclorama-world"/.test(new TextDecoder().decode(head)),
      open: async (file) => (await import('./world/open.ts')).openWorld(file),
    });
  },
};
