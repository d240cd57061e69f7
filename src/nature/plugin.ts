import type { Plugin } from '../core/plugin.ts';
import type { SkyEngine } from './sky/conditions.ts';
import { setUpSky } from './sky/plugin.ts';
import { setUpTerrain } from './terrain/setup.ts';
import { setUpVegetation } from './vegetation/setup.ts';

/** The plugin for land, sky and plants. */
export function nature(): Plugin<SkyEngine> {
  return {
    name: 'nature',
    after: ['renderer'],
    async setup(context) {
      setUpTerrain(context);
      setUpVegetation(context);
      await setUpSky(context);
    },
  };
}
