import type { Node } from '../core/node.ts';
import type { Plugin } from '../core/plugin.ts';
import { Pointable } from '../picking/pointable.ts';
import { Cut, CutHandles } from '../scene/inside.ts';
import { sideOf } from '../scene/sharing.ts';
import { Frame } from './frame.ts';

export { CutHandles };

/** The plugin that shows `CutHandles`. In a shared world each participant has their own, and they move the one cut. */
export function handles(): Plugin {
  return {
    name: 'handles',
    setup(context) {
      const { world } = context.engine;
      const frames = new Map<Node, Frame>();
      const wanted = (node: Node): boolean =>
        node.alive && node.shown && !!node.drawn(Cut) && !!node.drawn(CutHandles) && sideOf(world) !== 'server';
      context.on('late', () => {
        for (const [node, frame] of frames) {
          if (wanted(node) && frame.fits()) continue;
          frame.dispose();
          frames.delete(node);
        }
        for (const node of world.queryDrawn(CutHandles).filter(wanted)) {
          if (!frames.has(node)) frames.set(node, new Frame(node));
          frames.get(node)?.follow();
        }
      });
      for (const name of ['enter', 'leave', 'dragStart', 'dragMove', 'dragEnd'] as const) {
        const stop = world.events.on(Pointable.events[name], ({ node, value }) => {
          for (const frame of frames.values()) frame.hear(name, node, value);
        });
        context.onDispose(stop);
      }
      context.onDispose(() => {
        for (const frame of frames.values()) frame.dispose();
      });
    },
  };
}
