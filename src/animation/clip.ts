import { Asset } from '../core/asset.ts';
import { CycloramaError } from '../core/errors.ts';
import { field, typedNumbers } from '../core/fields.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';

const channel = field.record({
  /** The names down from the node that plays the clip, as in a part's id: `arm/hand`. Empty for that node itself. */
  node: field.string(),
  /** `position`, `rotation`, `scale`, `weights`, or a numeric field, as in `Light.intensity` or `material.color`. */
  property: field.string({ default: 'position' }),
  interpolation: field.choice('linear', 'step', 'cubic'),
  /** Seconds, in rising order. */
  times: typedNumbers(Float32Array),
  /** Of each key in turn. A cubic key is its slope on arriving, its value and its slope on leaving, as in glTF. */
  values: typedNumbers(Float64Array),
});

const fields = {
  name: field.string(),
  /** The time of the last key unless given. */
  duration: field.number({ min: 0, unit: 's' }),
  channels: field.list(channel),
  /** Each is announced as `Animator.events.cue` when play passes it. */
  cues: field.list(field.record({ time: field.number({ min: 0, unit: 's' }), name: field.string() })),
};

export type Channel = typeof channel.default;
export type ClipValues = ValuesOf<typeof fields>;
export type ClipOptions = InputOf<typeof fields>;

const schema = new Schema<ClipValues, ClipOptions>('clip', fields);

export const TRANSFORM_WIDTHS: Readonly<Record<string, number | undefined>> = { position: 3, rotation: 4, scale: 3 };

/** Keyframes for some nodes' transforms, morph weights and fields. It names its nodes, so many can share it. */
export class Clip extends Asset<ClipValues, ClipOptions> {
  readonly kind = 'clip';

  constructor(options: ClipOptions) {
    super(schema, checked(schema.defaults, options));
  }

  get name(): string {
    return this.values.name;
  }

  /** Seconds. */
  get duration(): number {
    return this.values.duration;
  }

  override set(changes: ClipOptions): this {
    this.replace(checked(this.values, changes));
    return this;
  }
}

export function clip(options: ClipOptions): Clip {
  return new Clip(options);
}

/** How many numbers one of a channel's values has. */
export function widthOf({ times, values, interpolation }: Channel): number {
  return values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
}

function checked(base: ClipValues, changes: ClipOptions): ClipValues {
  const values = schema.merge(base, changes);
  if (!changes.channels) return values;
  let end = 0;
  for (const [index, entry] of values.channels.entries()) {
    const { times, property } = entry;
    const fault = (problem: string, remedy: string): CycloramaError =>
      new CycloramaError('invalid-clip', problem, { place: `clip.channels[${index}]`, remedy });
    const width = widthOf(entry);
    const wanted = Object.hasOwn(TRANSFORM_WIDTHS, property) ? TRANSFORM_WIDTHS[property] : undefined;
    if (!(Number.isInteger(width) && width > 0) || width !== (wanted ?? width)) {
      const remedy = `Give ${wanted ?? 'the same count of'} numbers for each key, or three times that if it is cubic.`;
      throw fault(`${entry.values.length} values do not fit ${times.length} times`, remedy);
    }
    if (times.some((time, i) => i > 0 && time < times[i - 1])) throw fault('its times fall', 'Sort the keys by time.');
    end = Math.max(end, times[times.length - 1]);
  }
  return changes.duration === undefined ? Object.freeze({ ...values, duration: end }) : values;
}
