import { TourCamera } from '../cameras/components.ts';
import type { Node } from '../core/node.ts';
import { type Plugin, Preparations } from '../core/plugin.ts';
import type { Watched } from '../picking/pixels.ts';
import { sideOf } from '../scene/sharing.ts';
import { Label } from '../ui/text/components.ts';
import { Measurement, Slide } from './components.ts';
import { Explosions } from './explosions.ts';
import { Notes } from './notes.ts';
import { Ruler, rulerParts } from './ruler.ts';
import { Show } from './show.ts';
import { Slides } from './slides.ts';

export { Exploded, Measurement, Note, Slide } from './components.ts';
export { type Anchor, anchorOn, cornerNear, type Measured, measured } from './measuring.ts';
export { Slides, slideState, slidesOf } from './slides.ts';

/** After cameras have moved, and before labels are laid out. */
const ORDER = 1900;

/** The plugin that shows slides, exploded views, measurements and notes. All that it does is private to each participant. */
export function present(): Plugin<Watched> {
  return {
    name: 'present',
    after: ['ui', 'cameras'],
    setup(context) {
      const { engine } = context;
      const { world, observer } = engine;
      const [show, explosions, notes, parts] = [
        new Show(engine),
        new Explosions(world),
        new Notes(world),
        rulerParts(),
      ];
      const rulers = new Map<Node, Ruler>();
      const followRulers = (): void => {
        for (const [node, ruler] of rulers) {
          if (ruler.alive && node.alive && node.shown && node.drawn(Measurement)) continue;
          ruler.dispose();
          rulers.delete(node);
        }
        for (const node of world.queryDrawn(Measurement)) {
          if (!node.shown) continue;
          if (!rulers.has(node)) rulers.set(node, new Ruler(node, parts));
          rulers.get(node)?.follow(observer.camera?.drawnMatrix.slice(12, 15) ?? [0, 0, 0]);
        }
      };
      const update = (): void => {
        if (sideOf(world) === 'server') return;
        show.update();
        explosions.update();
        notes.update();
        followRulers();
      };
      context.provide(Slides, show);
      context.on('late', update, { order: ORDER });
      context.add(Preparations, async () => update());
      context.onDispose(world.events.on(Label.events.click, ({ node }) => node && notes.flip(node)));
      context.onDispose(
        world.events.on(TourCamera.events.arrived, ({ node, value: stop }) => {
          if (node === observer.camera && stop?.alive && stop.has(Slide)) show.show(stop, { camera: false });
        }),
      );
      context.onDispose(() => {
        for (const part of [show, explosions, notes, ...rulers.values()]) part.dispose();
      });
    },
  };
}
