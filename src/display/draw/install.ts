import type { PluginContext } from '../../core/plugin.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Drawers } from '../../render/drawers/drawer.ts';
import { Graphics } from '../../render/graphics.ts';
import type { Output } from '../../render/output.ts';
import { OpenHeadsetOutput } from '../headset-output.ts';
import type { Showing } from '../showing.ts';
import { Shade } from './headset/shade.ts';
import { Walls } from './walls.ts';

export function install(context: PluginContext<Watched>, showing: Showing): void {
  const graphics = context.engine.get(Graphics);
  const output: Output = { open: (device) => new Walls(device, showing, context.warn) };
  let remove: (() => void) | null = null;
  showing.onShow = () => {
    if (showing.shown) remove ??= graphics.addOutput(output);
    else remove?.();
    if (!showing.shown) remove = null;
  };
  showing.onShow();

  let shade: Shade | undefined;
  context.provide(OpenHeadsetOutput, async (session, options) => {
    const { openHeadset } = await import('./headset/output.ts');
    if (!shade) {
      shade = new Shade();
      context.add(Drawers, shade);
    }
    return openHeadset(context.engine, session, options, shade);
  });
}
