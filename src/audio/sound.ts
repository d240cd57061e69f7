import { Asset } from '../core/asset.ts';
import { field, invalid, typedNumbers } from '../core/fields.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';

const fields = {
  name: field.string(),
  /** A WAV, Ogg or MP3 file, kept as it is. */
  bytes: field.optional(field.bytes()),
  /** Whether a file is decoded as it plays. `auto` does so past 30 seconds. */
  stream: field.choice('auto', 'always', 'never'),
  /** From -1 to 1, with the channels interleaved. Used in place of `bytes`. */
  samples: field.optional(typedNumbers(Float32Array)),
  sampleRate: field.number({ default: 44100, min: 8000, max: 96000, unit: 'Hz' }),
  channels: field.number({ default: 1, min: 1, max: 2, integer: true }),
  /** A built-in sound, used in place of both. It is worked out only where it is heard. */
  synth: field.optional(
    field.choice(
      ...(['tone', 'noise', 'fire', 'wind', 'crickets', 'stream', 'engine', 'rain', 'hail', 'tune'] as const),
      ...(['chime', 'click', 'thud', 'explosion', 'thunder', 'surf'] as const),
    ),
  ),
  seed: field.number({ integer: true }),
  /** Each synth has its own length and frequency, unless these are given. */
  seconds: field.optional(field.number({ min: 0.01, max: 60, unit: 's' })),
  frequency: field.optional(field.number({ min: 10, max: 10000, unit: 'Hz' })),
};

export type SoundValues = ValuesOf<typeof fields>;
export type SoundOptions = InputOf<typeof fields>;
export type SynthName = NonNullable<SoundValues['synth']>;

export const soundSchema = new Schema<SoundValues, SoundOptions>('sound', fields);

/** Something to play: a file, samples or a synth. */
export class Sound extends Asset<SoundValues, SoundOptions> {
  readonly kind = 'sound';

  constructor(options: SoundOptions) {
    super(soundSchema, soundSchema.merge(soundSchema.defaults, options));
    const { bytes, samples, synth } = this.values;
    if (!bytes && !samples && !synth) throw invalid('sound', '`bytes`, `samples` or `synth`', options);
  }
}

export function sound(options: SoundOptions): Sound {
  return new Sound(options);
}
