// Where on one canvas each screen of some windows goes, for each eye.
import type { Vec2 } from '../core/math.ts';
import type { Viewport } from '../scene/view.ts';
import { OTHER } from './layout/stereo.ts';
import type { DisplayWindow, Eye, Screen } from './layout/types.ts';

export interface Pane {
  readonly window: DisplayWindow;
  readonly screen: Screen;
  /** Two where they share the same pixels: that of even rows or of red first. */
  readonly eyes: readonly Eye[];
  /** As shares of the canvas. */
  readonly box: Viewport;
  /** The share of the canvas that is above its window. */
  readonly windowTop: number;
}

/** The canvas's pixels for each of the windows', when they stand in a row. */
export function rowScale(windows: readonly DisplayWindow[], [width, height]: Vec2): number {
  const [across, down] = rowSize(windows);
  return Math.min(width / across, height / down);
}

function rowSize(windows: readonly DisplayWindow[]): Vec2 {
  return [windows.reduce((sum, { size }) => sum + size[0], 0), Math.max(...windows.map(({ size }) => size[1]))];
}

function within([left, top, width, height]: Viewport, part: Viewport): Viewport {
  return [left + part[0] * width, top + part[1] * height, part[2] * width, part[3] * height];
}

const HALVES: Partial<Record<DisplayWindow['stereo'], readonly Viewport[]>> = {
  'side-by-side': [
    [0, 0, 0.5, 1],
    [0.5, 0, 0.5, 1],
  ],
  'top-bottom': [
    [0, 0, 1, 0.5],
    [0, 0.5, 1, 0.5],
  ],
};

export function panesIn(window: DisplayWindow, area: Viewport): Pane[] {
  const { stereo, swapEyes, screens } = window;
  const pane = (screen: Screen, eyes: readonly Eye[], part: Viewport): Pane => ({
    window,
    screen,
    eyes: swapEyes ? eyes.map((eye) => OTHER[eye]) : eyes,
    box: within(part, screen.viewport),
    windowTop: area[1],
  });
  const halves = HALVES[stereo];
  if (!halves) return screens.map((screen) => pane(screen, stereo === 'none' ? [screen.eye] : ['left', 'right'], area));
  return halves.flatMap((half, index) =>
    screens.map((screen) => pane(screen, [index === 0 ? 'left' : 'right'], within(area, half))),
  );
}

/** One window fills the canvas, since that is the screen. Several keep their shapes, in a row. */
export function panesOf(windows: readonly DisplayWindow[], canvas: Vec2): Pane[] {
  if (windows.length === 1) return panesIn(windows[0], [0, 0, 1, 1]);
  const [scale, row] = [rowScale(windows, canvas), rowSize(windows)];
  const [across, down] = [scale / canvas[0], scale / canvas[1]];
  let left = (1 - row[0] * across) / 2;
  return windows.flatMap((window) => {
    const area = [left, (1 - row[1] * down) / 2, window.size[0] * across, window.size[1] * down] as const;
    left += area[2];
    return panesIn(window, area);
  });
}
