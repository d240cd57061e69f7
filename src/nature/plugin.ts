import type { Plugin } from '../core/plugin.ts';
import { setUpWater } from './ocean/setup.ts';
import type { SkyEngine } from './sky/conditions.ts';
import { setUpSky } from './sky/plugin.ts';
import { setUpTerrain } from './terrain/setup.ts';
import { Plots } from './vegetation/plots.ts';
import { setUpVegetation } from './vegetation/setup.ts';
import { setUpWeather } from './weather/setup.ts';

/** The plugin for land, sky, plants, water and weather. */
export function nature(): Plugin<SkyEngine> {
  return {
    name: 'nature',
    after: ['renderer'],
    async setup(context) {
      setUpTerrain(context);
      await setUpVegetation(context);
      await setUpSky(context);
      await setUpWeather(context);
      await setUpWater(context);
      // The commands add it to a world that is already loaded, and step that at once.
      await Plots.in(context.engine.world).ready();
    },
  };
}
