import { type PluginContext, Preparations } from '../../core/plugin.ts';
import type { Engine } from '../../engine.ts';
import { Surface } from '../../input/surface.ts';
import { sizeOf } from '../../picking/pixels.ts';
import { Drawers } from '../../render/drawers/drawer.ts';
import { type Cover, Covers, insetsOf } from '../cover.ts';
import { Board, LabelBoard } from '../text/board.ts';
import { TextDrawing } from './text-drawing.ts';
import { hearLabelClicks, SpokenHud } from './text-page.ts';

/** Has the renderer draw `Text`, `HudText` and `Label`. */
export function installText(context: PluginContext): void {
  const engine = context.engine as Engine;
  const { world } = engine;
  const canvas = engine.extensions(Surface).at(-1);
  const board = new Board(world);
  const host = {
    world,
    board,
    live: false,
    cover: () => coverOf(engine, canvas),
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
  // So that a picture after `ready` is the same whatever came before it. In a running engine, that would be a blink.
  context.add(Preparations, async () => void (engine.running || board.forget()));

  if (!canvas) return;
  const [spoken, ended] = [new SpokenHud(world, canvas), new AbortController()];
  context.on('render', () => spoken.update());
  hearLabelClicks(world, board, canvas, ended.signal);
  context.onDispose(() => {
    spoken.dispose();
    ended.abort();
  });
}

function coverOf(engine: Engine, canvas: HTMLElement | undefined): Cover {
  const [width, height] = sizeOf(engine, undefined);
  const [top, right, bottom, left] = canvas ? insetsOf(getComputedStyle(canvas)) : [0, 0, 0, 0];
  const windows = engine.observer.windows(width / height).map(({ viewport: [x, y, across, down] }) => ({
    left: x * width,
    top: y * height,
    right: (x + across) * width,
    bottom: (y + down) * height,
  }));
  const boxes = [...windows, ...engine.extensions(Covers).flatMap((some) => some())];
  return { free: { left, top, right: width - right, bottom: height - bottom }, boxes };
}
