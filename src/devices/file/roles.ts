// What a device file says that each device is for. Any `Roles` can be read as such a file's.
import { type Field, field, invalid, type Json } from '../../core/fields.ts';
import type { Fields, ValuesOf } from '../../core/schema.ts';
import { choice, custom, later, read } from '../../display/layout/fields.ts';
import { CONTROLLER_BUTTONS } from '../../input/controls.ts';
import { objectAt } from '../../saving/world/json.ts';
import { malformed } from '../../saving/world/problems.ts';
import type { GloveRole, HandRole, Roles, SensorName, TrackedRole } from '../roles.ts';
import { label, listOf, POSE, SENSOR } from './fields.ts';
import type { DeviceSetup } from './setup.ts';

export const ROLE_KEYS = ['head', 'wand', 'leftHand', 'stylus'] as const;
export const USUAL_CONTROLS: readonly string[] = [
  'trigger',
  'primary',
  'secondary',
  'squeeze',
  'padPress',
  'stickPress',
];
const MOST_CHANNELS = 1024;

function channel(initial: number): Field<number> {
  return field.number({ default: initial, min: 0, max: MOST_CHANNELS - 1, integer: true });
}

/** A name, or an object with `device`, `sensor` and some fields. `usual` is what is meant where no device is named. */
function naming<const F extends Fields>(
  fields: F,
  input: unknown,
  path: string,
  usual?: SensorName | null,
): SensorName & ValuesOf<F> {
  if (typeof input !== 'string' && (typeof input !== 'object' || Array.isArray(input)))
    throw invalid(path, "a device's name, or an object", input);
  const written = typeof input === 'string' ? { device: input } : objectAt(input as Json, path);
  const meant = written.device === undefined || written.device === usual?.device ? usual : null;
  const all = { device: label(meant?.device ?? ''), sensor: custom(meant?.sensor ?? 0, SENSOR.parse), ...fields };
  const given = read(all as Fields, written, path) as SensorName & ValuesOf<F>;
  if (given.device !== '') return given;
  throw malformed(path, '"device" is missing', 'Add the name that `cyclorama devices` shows for it.');
}

function trackedOf(input: unknown, path: string): TrackedRole | null {
  return input == null ? null : naming({ offset: POSE }, input, path);
}

function controlOf(input: string | null, path: string): string | null {
  if (
    input === null ||
    CONTROLLER_BUTTONS.includes(input) ||
    (typeof input === 'string' && /^button\d{1,4}$/.test(input))
  )
    return input;
  throw invalid(path, `one of ${CONTROLLER_BUTTONS.join(', ')}, a name such as button7, or null`, input);
}

function gloveOf(input: unknown, path: string): GloveRole {
  const joints = listOf(4, [], channel(0).parse);
  const finger = (each: number | number[], at: string): readonly number[] =>
    typeof each === 'number' ? [channel(0).parse(each, at)] : joints.parse(each as never, at);
  const readings = field.optional(listOf(MOST_CHANNELS, [], field.number().parse));
  const fields = { fingers: listOf(5, [[0], [1], [2], [3], [4]], finger), open: readings, closed: readings };
  const glove = naming(fields, input, path);
  const { fingers, open, closed } = glove;
  if (fingers.length !== 5) throw invalid(`${path}.fingers`, 'the channels of five fingers, from the thumb', fingers);
  const needed = Math.max(-1, ...fingers.flat()) + 1;
  for (const [key, values] of Object.entries({ open, closed })) {
    if ((open || closed) && !(values && values.length >= needed))
      throw invalid(
        `${path}.${key}`,
        `what each of its first ${needed} channels reads, in both "open" and "closed"`,
        values,
      );
  }
  return glove;
}

/** `other` is the right hand, whose buttons the left does not take unasked. */
function handOf(input: unknown, path: string, other?: HandRole | null): HandRole | null {
  if (input == null) return null;
  const keys = {
    device: later,
    sensor: later,
    offset: later,
    tracker: later,
    buttons: later,
    stick: later,
    glove: later,
  };
  const given = read(keys, typeof input === 'string' ? { device: input } : input, path);
  const { device, sensor, offset } = given;
  const isFlat = (device ?? sensor ?? offset) !== undefined;
  if (isFlat && given.tracker !== undefined)
    throw malformed(path, 'it names its tracker twice', 'Give either "tracker", or "device", "sensor" and "offset".');
  const tracker = isFlat ? trackedOf({ device, sensor, offset }, path) : trackedOf(given.tracker, `${path}.tracker`);
  const glove = given.glove == null ? null : gloveOf(given.glove, `${path}.glove`);
  // A Flystick's buttons share its number. VRPN's belong to the whole device.
  const own = tracker && { device: tracker.device, sensor: tracker.device.endsWith('flystick') ? tracker.sensor : 0 };
  const isTaken = own?.device === other?.buttons?.device && own?.sensor === other?.buttons?.sensor;
  const unasked = own && !glove && !isTaken ? {} : null;
  const [buttons, stick] = [given.buttons, given.stick].map((part) => (part === undefined ? unasked : part));
  const controls = listOf(MOST_CHANNELS, USUAL_CONTROLS, controlOf);
  const axes = { x: channel(0), y: channel(1), invertY: field.boolean() };
  return {
    tracker,
    buttons: buttons === null ? null : naming({ controls }, buttons, `${path}.buttons`, own),
    stick: stick === null ? null : naming(axes, stick, `${path}.stick`, own),
    glove,
  };
}

export function stylusOf(input: unknown): DeviceSetup['stylus'] {
  const fields = {
    source: field.optional(label('')),
    maxForce: field.number({ default: 3, min: 0, max: 40 }),
    maxStiffness: field.number({ default: 1000, min: 1, max: 20_000 }),
    surfaces: choice('planes', ['planes', 'fields']),
  };
  return input == null ? null : naming(fields, input, 'stylus');
}

export function rolesOf(given: Partial<Record<keyof Roles, unknown>>): Roles {
  const wand = handOf(given.wand, 'wand');
  const stylus = stylusOf(given.stylus);
  return {
    head: trackedOf(given.head, 'head'),
    wand,
    leftHand: handOf(given.leftHand, 'leftHand', wand),
    stylus: stylus && { device: stylus.device },
  };
}

/** What is meant by a DTrack source in a file that gives no roles. */
export function dtrackRoles(prefix = ''): Roles {
  return rolesOf({ head: `${prefix}body`, wand: `${prefix}flystick` });
}
