import { defineComponent } from '../core/component.ts';
import { defineEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';
import type { ValuesOf } from '../core/schema.ts';
import type { Sound } from './sound.ts';

const TURN = 2 * Math.PI;
const volume = field.number({ default: 1, min: 0 });
const share = (initial: number) => field.number({ default: initial, min: 0, max: 1 });

/** How a sound is heard, which sources and one-shots share. */
export const VOICING = {
  volume,
  /** Its speed: 2 is an octave up and half as long. */
  pitch: field.number({ default: 1, min: 0.01, max: 16 }),
  loop: field.boolean(),
  bus: field.string({ default: 'effects' }),
  /** Of two sounds that can be heard, the higher gets a voice first, however faint. */
  priority: field.number(),
  /** False plays it as it is, wherever the listener is: music, narration. */
  positional: field.boolean({ default: true }),
  /** Nearer than this, it gets no louder. */
  minDistance: field.number({ default: 1, min: 0.001, unit: 'm' }),
  /** It fades to nothing over the last tenth of this. */
  maxDistance: field.number({ default: 10000, min: 0, unit: 'm' }),
  falloff: field.choice('inverse', 'linear', 'exponential'),
  rolloff: field.number({ default: 1, min: 0 }),
  /** Whole angles around -Z. It is at full volume within the first, and at `coneVolume` outside the second. */
  coneInner: field.number({ default: TURN, min: 0, max: TURN, unit: 'rad' }),
  coneOuter: field.number({ default: TURN, min: 0, max: TURN, unit: 'rad' }),
  coneVolume: share(0),
  /** How much geometry in the way dulls it. 0 casts no rays. */
  muffling: share(1),
  /** Surfaces nearer to it than this are its own, and do not muffle it. */
  radius: field.number({ default: 0.25, min: 0, unit: 'm' }),
};

export type Voicing = ValuesOf<typeof VOICING>;

/** Plays a sound from its node. Where it has got to is `offset + (clock.time - start) * pitch`. */
export const SoundSource = defineComponent('SoundSource', {
  sound: field.asset<Sound>('sound'),
  /** False pauses it. It turns false at the end. */
  playing: field.boolean({ default: true }),
  /** When it was, or will be, at `offset`. Null means now, and the plugin fills that in. */
  start: field.optional(field.instant()),
  offset: field.number({ min: 0, unit: 's' }),
  ...VOICING,
  /** Carries the instant at which the source, not the listener, reached the end. */
  ended: field.event(field.number({ unit: 's' })),
});

/** The volume of all sounds that name this bus, or one below it. */
export const SoundBus = defineComponent('SoundBus', {
  name: field.string({ default: 'master' }),
  parent: field.string({ default: 'master' }),
  volume,
  muted: field.boolean(),
});

/** A place around its node, with the reverb and the ambience that a listener has there. */
export const SoundZone = defineComponent('SoundZone', {
  shape: field.choice('box', 'sphere'),
  size: field.vec3({ default: [10, 10, 10] }),
  radius: field.number({ default: 5, min: 0, unit: 'm' }),
  /** It fades out over this distance beyond its shape. */
  edge: field.number({ default: 1, min: 0, unit: 'm' }),
  /** Where zones overlap, the higher covers the lower; of equals, the smaller covers the larger. */
  priority: field.number(),
  /** The level of the reverb, beside that of the direct sound. */
  reverb: field.number({ min: 0, max: 4 }),
  /** How long the reverb takes to fall by 60 dB. */
  decay: field.number({ default: 1.5, min: 0.05, max: 20, unit: 's' }),
  /** How much sooner its treble dies away. */
  damping: share(0.5),
  /** Loops all around the listener, at `volume`, on `bus`. */
  ambience: field.asset<Sound>('sound'),
  volume,
  bus: field.string({ default: 'ambience' }),
});

/** How sound travels. The latest in the listener's sector applies, else the latest in the default sector. */
export const SoundSettings = defineComponent('SoundSettings', {
  speedOfSound: field.number({ default: 343, min: 1, unit: 'm/s' }),
  /** Multiplies the speeds in the Doppler shift. 0 turns it off. */
  doppler: field.number({ default: 1, min: 0, max: 10 }),
  /** False has every sound arrive at once. */
  delay: field.boolean({ default: true }),
});

/** @internal From a server's `Sounds.play`. With no sound it changes an earlier shot, and with no voicing either it stops that. */
export const OneShot = defineEvent(
  'audio.shot',
  field.record({
    shot: field.number(),
    sound: field.asset<Sound>('sound'),
    voicing: field.optional(field.record(VOICING)),
    start: field.instant(),
    node: field.node(),
    point: field.vec3(),
    sector: field.node(),
  }),
);

export const SOUNDING = [SoundSource, SoundZone];
export const AUDIO_COMPONENTS = [...SOUNDING, SoundBus, SoundSettings];
