import type { Plugin } from '../core/plugin.ts';
import type { Watched } from '../input/rig/view.ts';
import { checkOptions } from '../picking/scope.ts';
import { onceRendered } from '../scene/once-rendered.ts';
import type { DisplayLayout } from './layout/types.ts';
import { Display, type ShowOptions } from './service.ts';
import { Showing } from './showing.ts';
import { installHeadset } from './xr/install.ts';

export interface DisplayOptions extends ShowOptions {
  /** What to show from the start. */
  layout?: DisplayLayout;
}

/** The plugin for stereo, walls, domes and headsets. Until it is given a layout or a headset, it changes nothing. */
export function display(options: DisplayOptions = {}): Plugin<Watched> {
  checkOptions('display options', options, ['layout', 'windows', 'arrange']);
  const { layout, ...how } = options;
  return {
    name: 'display',
    after: ['renderer'],
    async setup(context) {
      const showing = new Showing(context.engine.observer);
      if (layout) showing.show(layout, how);
      context.provide(Display, showing);
      context.onDispose(() => showing.show(null));
      await onceRendered(context, async () => (await import('./draw/install.ts')).install(context, showing));
      installHeadset(context);
    },
  };
}
