import { CycloramaError } from '../../core/errors.ts';
import { field, invalid, type Json } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import { quote } from '../../files/faults.ts';
import { METRES } from '../../files/frame.ts';
import { arrayAt, type JsonObject, objectAt } from '../../saving/world/json.ts';
import { suggestion } from '../../saving/world/problems.ts';
import type { Viewport } from '../../scene/view.ts';
import { correctionOf, type Lookup } from './corrections.ts';
import type { DisplayDescription, PresetName } from './description.ts';
import { choice, custom, later, length, name, numbers, pixels, point, read } from './fields.ts';
import { checkLimit } from './limits.ts';
import { projectionOf, STANDING_HEAD } from './projections.ts';
import { shapeOf } from './shapes.ts';
import { checkNames, STEREO_CHOICES, swapped, withEyeWindows } from './stereo.ts';
import type { DisplayLayout, DisplayWindow, Screen } from './types.ts';

const STEREO = [...STEREO_CHOICES, 'active'] as const;
const UNITS = field.choice('m', 'mm', 'cm', 'in', 'ft');
/** Thirds are written as 0.33334. */
const ROUNDING = 1e-3;

const VERSION = custom(1, (input: number, path) => {
  if (input !== 1) throw invalid(path, '1, or update Cyclorama', input);
  return input;
});

const SCREEN = {
  viewport: numbers<Viewport>(
    [0, 0, 1, 1],
    'left, top, width and height, as shares of the window',
    ([x, y, width, height]) =>
      Math.min(x, y) >= -ROUNDING && Math.min(width, height) > 1e-6 && Math.max(x + width, y + height) <= 1 + ROUNDING,
  ),
  eye: field.choice('centre', 'left', 'right'),
  tracked: field.boolean({ default: true }),
  projection: later,
  correction: later,
};

const PLACING = {
  machine: name(''),
  size: pixels([1920, 1080]),
  position: field.optional(
    numbers<Vec2>([0, 0], 'two whole numbers', (all) => all.every((n) => Number.isInteger(n) && Math.abs(n) < 1e6)),
  ),
  monitor: field.optional(field.number({ min: 0, max: 1023, integer: true })),
};

const LEADER = custom<DisplayLayout['leader']>(null, (input, path) => {
  const port = field.optional(field.number({ min: 0, max: 65_535, integer: true }));
  const leader = read({ address: name(''), port }, input, path);
  if (!leader.address) throw invalid(`${path}.address`, "the leader's name or address", leader.address);
  return leader;
});

interface Entry {
  input: JsonObject;
  path: string;
  /** Metres in each unit of its projections. */
  unit: number;
}

interface Usual {
  stereo: (typeof STEREO)[number];
  swapEyes: boolean;
  fullscreen: boolean;
}

function overlaid(base: JsonObject, over: JsonObject, path: string): JsonObject {
  const [first, second] = [base, over].map((each) => objectAt(each.correction, `${path}.correction`));
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given), correction: { ...first, ...second } };
}

function screenOf({ input, path, unit }: Entry, usualName: string, size: Vec2, lookup?: Lookup): Screen {
  const given = read({ name: name(''), ...SCREEN }, input, path);
  const { viewport, eye, tracked } = given;
  const aspect = (size[0] * viewport[2]) / (size[1] * viewport[3]);
  const correction = correctionOf(input.correction as JsonObject, `${path}.correction`, aspect, lookup);
  const isWarped = correction.warp !== null;
  const site = { name: given.name || usualName, path: `${path}.projection`, unit, aspect, isWarped };
  const projection = projectionOf(given.projection, site);
  return { name: site.name, viewport, eye, tracked, projection, correction };
}

function windowOf(
  { input, path, unit }: Entry,
  index: number,
  usual: Usual,
  lookup?: Lookup,
): { window: DisplayWindow; splits: boolean } {
  const showing = {
    fullscreen: field.boolean({ default: usual.fullscreen }),
    stereo: choice(usual.stereo, STEREO),
    swapEyes: field.boolean({ default: usual.swapEyes }),
  };
  const given = read({ name: name(''), ...PLACING, ...showing, ...SCREEN, screens: later }, input, path);
  const { machine, size, position, monitor, fullscreen, swapEyes } = given;
  const own = given.name || `window-${index + 1}`;
  const shared = Object.fromEntries(Object.keys(SCREEN).map((key) => [key, input[key]]));
  const list = input.screens === undefined ? [{}] : arrayAt(input.screens, `${path}.screens`);
  if (list.length === 0) throw invalid(`${path}.screens`, 'at least one screen', list);
  const screens = Array.from(list, (screen, i) => {
    const at = input.screens === undefined ? path : `${path}.screens[${i}]`;
    const entry = { input: overlaid(shared, objectAt(screen, at), at), path: at, unit };
    return screenOf(entry, list.length > 1 ? `${own}-${i + 1}` : own, size, lookup);
  });
  const splits = given.stereo === 'windows';
  // A window that is to be split needs only to have some stereo until then.
  const stereo = given.stereo === 'windows' ? 'active' : given.stereo;
  const window = { name: own, machine, size, position, monitor, fullscreen, stereo, swapEyes: false, screens };
  return { window: swapEyes ? swapped(window) : window, splits };
}

/** The preset's windows with those that are written laid over them, then the rest of those. */
function entriesOf(preset: readonly object[], written: readonly Json[], unit: number): Entry[] {
  const entries: Entry[] = preset.map((input) => ({ input: input as JsonObject, path: 'preset', unit: 1 }));
  const names = entries.map(({ input }) => input.name as string);
  for (const [index, item] of written.entries()) {
    const path = `windows[${index}]`;
    const input = objectAt(item, path);
    const at = names.indexOf(input.name as string);
    const projects = input.projection !== undefined || input.screens !== undefined;
    if (at >= 0) {
      const { screens: _, ...bare } = entries[at].input;
      const base = projects ? { ...bare, projection: undefined as never } : entries[at].input;
      entries[at] = { input: overlaid(base, input, path), path, unit: projects ? unit : entries[at].unit };
    } else if (projects || names.length === 0) entries.push({ input, path, unit });
    else throw noWindow(`${path}.name`, typeof input.name === 'string' ? input.name : '', names);
  }
  return entries;
}

function noWindow(place: string, wanted: string, names: string[]): CycloramaError {
  const remedy = suggestion(wanted, names);
  return new CycloramaError('no-window', `no window is named ${quote(wanted)}`, { place, remedy });
}

/** Checks a description, or takes a preset by its name, and fills in all that is left out. */
export function displayLayout(description: DisplayDescription | PresetName): DisplayLayout {
  return layoutOf(typeof description === 'string' ? { preset: description } : objectAt(description as Json, 'display'));
}

/** `hasChoice` says that `withStereo` will choose another mode, so no window is split between the eyes yet. */
export function layoutOf(input: JsonObject, lookup?: Lookup, hasChoice = false): DisplayLayout {
  // A later version's keys are no slip.
  if (input.version !== undefined) VERSION.parse(input.version as never, 'version');
  const unit = METRES[UNITS.parse((input.units ?? 'm') as never, 'units')];
  const shape = input.preset === undefined ? undefined : shapeOf(input.preset, unit);
  const fields = {
    version: VERSION,
    name: name(shape?.name ?? 'display'),
    units: UNITS,
    preset: later,
    head: point(unit, STANDING_HEAD),
    eyeSeparation: length(unit, 0.064, 0),
    follow: choice(shape?.follow ?? 'camera', ['camera', 'rig']),
    margin: field.number({ default: 32, min: 0, max: 1024, integer: true }),
    control: name(''),
    leader: field.optional(LEADER),
    trackers: field.json(),
    stereo: choice('none', STEREO),
    swapEyes: field.boolean(),
    fullscreen: field.boolean(),
    windows: later,
  };
  const given = read(fields, input, '');
  const written = arrayAt(input.windows, 'windows');
  checkLimit('windows', written.length, { place: 'windows' });
  const entries = entriesOf(shape?.windows ?? [], written, unit);
  if (entries.length === 0) throw invalid('windows', 'at least one window, or a preset', written);
  const counts = entries.map(({ input: { screens } }) => (Array.isArray(screens) ? screens.length : 1));
  checkLimit('windows', entries.length, { place: 'windows' });
  checkLimit(
    'screens',
    counts.reduce((sum, count) => sum + count),
    { place: 'windows' },
  );

  const made = entries.map((entry, index) => windowOf(entry, index, given, lookup));
  const windows = made.map(({ window }) => window);
  checkNames(windows);
  const names = windows.map((window) => window.name);
  const { head, eyeSeparation, follow, margin, leader, trackers } = given;
  const wanted = given.control || shape?.control || names[0];
  const control = hasChoice && !names.includes(wanted) ? wanted.replace(/-(left|right)-eye$/, '') : wanted;
  const layout = withEyeWindows(
    { name: given.name, head, eyeSeparation, follow, margin, control, leader, trackers, windows },
    (window) => !hasChoice && made[windows.indexOf(window)].splits,
  );
  if (!layout.windows.some((window) => window.name === layout.control)) throw noWindow('control', control, names);
  return layout;
}
