import { type PluginContext, Preparations } from '../../core/plugin.ts';
import type { Engine } from '../../engine.ts';
import { Surface } from '../../input/surface.ts';
import { Drawers } from '../../render/drawers/drawer.ts';
import { Covers } from '../cover.ts';
import { Page } from '../panels/page/page.ts';
import type { Shows } from '../panels/shows.ts';
import { PanelDrawing } from './panel-drawing.ts';
import { PagePictures } from './panel-pictures.ts';

export function install(context: PluginContext, shows: Shows): void {
  const engine = context.engine as Engine;
  const canvas = engine.extensions(Surface).at(-1);
  const page = canvas && new Page(shows, engine.observer, canvas);
  context.add(Drawers, {
    name: 'panels',
    create: (tools) => new PanelDrawing(shows, tools, page ? new PagePictures(engine, page) : null),
  });
  if (!page) return;
  const update = (): void => {
    shows.update();
    page.update();
  };
  context.add(Covers, () => [...page.windows.values()].map(({ box }) => box));
  context.on('render', update, { order: -1 });
  context.add(Preparations, async () => {
    const { size } = page.windows;
    update();
    // The renderer has had its turn, and must have another to fetch the images of new windows.
    if (page.windows.size > size) void engine.track(new Promise((done) => setTimeout(done)));
  });
  context.onDispose(() => page.dispose());
}
