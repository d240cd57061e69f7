import type { CoreEngine } from '../core/engine.ts';
import { Components, type Plugin } from '../core/plugin.ts';
import { AfterRestore } from '../saving/points.ts';
import type { Observer } from '../scene/observer.ts';
import { Portal, Traveller } from './components.ts';
import { Crossings } from './crossing.ts';
import { Portals } from './portals.ts';

/** After the systems that move things, such as a camera that follows. */
const ORDER = 1000;

export const portals: Plugin<CoreEngine & { readonly observer: Observer }> = {
  name: 'portals',
  setup(context) {
    const { world, reporter, observer } = context.engine;
    const crossings = new Crossings(world);
    for (const type of [Portal, Traveller]) context.add(Components, type);
    const cross = (): void => {
      const placed = Portals.of(world);
      placed.report(reporter);
      if (placed.empty) crossings.rest();
      else crossings.update(placed, observer.camera);
    };
    context.add(AfterRestore, () => {
      crossings.rest();
      cross();
    });
    context.on('late', cross, { order: ORDER });
  },
};
