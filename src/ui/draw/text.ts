import { type PluginContext, Preparations } from '../../core/plugin.ts';
import { Surface } from '../../input/surface.ts';
import { Drawers } from '../../render/drawers/drawer.ts';
import { Board, LabelBoard } from '../text/board.ts';
import { TextDrawing } from './text-drawing.ts';
import { hearLabelClicks, SpokenHud } from './text-page.ts';

/** Has the renderer draw `Text`, `HudText` and `Label`. */
export function installText(context: PluginContext): void {
  const { engine } = context;
  const { world } = engine;
  const board = new Board(world);
  const host = {
    world,
    board,
    live: false,
    warn: context.warn,
    track: (work: Promise<unknown>) => void engine.track(work),
  };
  const setLive = (live: boolean): void => {
    host.live = live;
  };
  context.on('render', ({ forced }) => setLive(!forced), { order: -Number.MAX_VALUE });
  context.on('render', () => setLive(false), { order: Number.MAX_VALUE });
  context.provide(LabelBoard, board);
  context.add(Drawers, { name: 'text', create: (tools) => new TextDrawing(tools, host) });
  // So that the picture after `ready` is the same whatever came before it.
  context.add(Preparations, async () => board.forget());

  const canvas = engine.extensions(Surface).at(-1);
  if (!canvas) return;
  const [spoken, ended] = [new SpokenHud(world, canvas), new AbortController()];
  context.on('render', () => spoken.update());
  hearLabelClicks(world, board, canvas, ended.signal);
  context.onDispose(() => {
    spoken.dispose();
    ended.abort();
  });
}
