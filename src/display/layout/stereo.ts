import { CycloramaError } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import { quote } from '../../files/faults.ts';
import type { StereoChoice } from './description.ts';
import { read } from './fields.ts';
import type { DisplayLayout, DisplayWindow, Eye } from './types.ts';

export const STEREO_CHOICES = ['none', 'side-by-side', 'top-bottom', 'interleaved', 'anaglyph', 'windows'] as const;

export interface StereoOptions {
  /** For the windows that have stereo; if none has, for each that is not given to one eye. */
  stereo?: StereoChoice;
  /** Gives each eye the other's picture. If the layout swaps them already, this swaps them back. */
  swapEyes?: boolean;
}

export const OTHER: Record<Eye, Eye> = { left: 'right', right: 'left', centre: 'centre' };

/** Throws if a window asks for active stereo. */
export function checkShowable(windows: readonly DisplayWindow[]): void {
  const active = windows.find(({ stereo }) => stereo === 'active');
  if (!active) return;
  const problem = `the window ${quote(active.name)} asks for active stereo, but browsers have no quad buffer`;
  const choices = 'side-by-side, top-bottom, interleaved, anaglyph, windows (one for each eye) or none';
  const remedy = `Choose what the projector takes, with --stereo or withStereo: ${choices}.`;
  throw new CycloramaError('active-stereo', problem, { remedy });
}

/** In a window with no stereo of its own, the screens' eyes are swapped instead. */
export function swapped(window: DisplayWindow): DisplayWindow {
  if (window.stereo !== 'none') return { ...window, swapEyes: !window.swapEyes };
  return { ...window, screens: window.screens.map((screen) => ({ ...screen, eye: OTHER[screen.eye] })) };
}

/** The right eye's window goes past all of its machine's, on the desktop and among the monitors. */
function eyeWindows(window: DisplayWindow, all: readonly DisplayWindow[]): DisplayWindow[] {
  const near = all.filter(({ machine }) => machine === window.machine);
  const monitors = Math.max(...near.map(({ monitor }) => monitor ?? 0)) + 1;
  const edges = near.flatMap(({ position, size }) => (position ? [position[0], position[0] + size[0]] : []));
  const { monitor, position } = window;
  const beyond: Partial<DisplayWindow> =
    monitor === null
      ? { position: position && [position[0] + Math.max(...edges) - Math.min(...edges), position[1]] }
      : { monitor: monitor + monitors };
  return (['left', 'right'] as const).map((side) => ({
    ...window,
    ...(side === 'right' && beyond),
    name: `${window.name}-${side}-eye`,
    stereo: 'none',
    swapEyes: false,
    screens: window.screens.map((screen) => ({
      ...screen,
      name: `${screen.name}-${side}-eye`,
      eye: window.swapEyes ? OTHER[side] : side,
    })),
  }));
}

export function checkNames(windows: readonly DisplayWindow[]): void {
  for (const [kind, named] of Object.entries({ windows, screens: windows.flatMap(({ screens }) => screens) })) {
    const twin = named.find(({ name }, index) => named.findIndex((other) => other.name === name) < index);
    if (!twin) continue;
    const problem = `two ${kind} are named ${quote(twin.name)}`;
    throw new CycloramaError('duplicate-name', problem, { remedy: 'Give each a name of its own.' });
  }
}

/** Each window that is chosen becomes two. */
export function withEyeWindows(layout: DisplayLayout, chosen: (window: DisplayWindow) => boolean): DisplayLayout {
  const parts = layout.windows.map((window) => (chosen(window) ? eyeWindows(window, layout.windows) : [window]));
  const windows = parts.flat();
  checkNames(windows);
  const control = parts[layout.windows.findIndex(({ name }) => name === layout.control)]?.[0].name;
  return { ...layout, windows, control: control ?? layout.control };
}

function withChoice(layout: DisplayLayout, stereo: StereoChoice): DisplayLayout {
  const { windows } = layout;
  if (stereo === 'none') {
    const mono = windows.map((window) => ({
      ...window,
      stereo,
      swapEyes: false,
      screens: window.screens.map((screen) => ({ ...screen, eye: 'centre' as const })),
    }));
    return { ...layout, windows: mono };
  }
  const hasStereo = windows.some((window) => window.stereo !== 'none');
  const chosen = (window: DisplayWindow): boolean =>
    hasStereo ? window.stereo !== 'none' : window.screens.every(({ eye }) => eye === 'centre');
  if (stereo === 'windows') return withEyeWindows(layout, chosen);
  if (!windows.some(chosen)) {
    const problem = `no window can be ${stereo}, since the display gives each eye screens of its own`;
    throw new CycloramaError('stereo-fixed', problem, { remedy: 'Leave the stereo mode out.' });
  }
  return { ...layout, windows: windows.map((window) => (chosen(window) ? { ...window, stereo } : window)) };
}

/** A copy with another way of showing the eyes. */
export function withStereo(layout: DisplayLayout, options: StereoOptions = {}): DisplayLayout {
  const fields = { stereo: field.optional(field.choice(...STEREO_CHOICES)), swapEyes: field.boolean() };
  const { stereo, swapEyes } = read(fields, options, '');
  const changed = stereo ? withChoice(layout, stereo) : layout;
  return swapEyes ? { ...changed, windows: changed.windows.map(swapped) } : changed;
}
