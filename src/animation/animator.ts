import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Clip } from './clip.ts';

const share = field.number({ default: 1, min: 0, max: 1 });

export const track = field.record({
  /** With none, the clip called `name` of the model that the node is the root of; with no name either, its first. */
  clip: field.asset<Clip>('clip'),
  name: field.string(),
  /** Higher layers are laid over lower ones. Within one, clips are averaged by weight. */
  layer: field.number({ integer: true }),
  loop: field.boolean({ default: true }),
  /** Below 0 it plays backwards. */
  speed: field.number({ default: 1 }),
  paused: field.boolean(),
  /** Where the clip was at the instant `since`. */
  time: field.number({ unit: 's' }),
  since: field.instant(),
  /** It goes from `fadeFrom` to this in `fade` seconds, starting at `fadeStart`. */
  weight: share,
  fadeFrom: field.number({ min: 0, max: 1 }),
  fadeStart: field.instant(),
  fade: field.number({ min: 0, unit: 's' }),
  /** The track is removed when its fade is over. */
  stopping: field.boolean(),
  /** Names of nodes. If there are any, only those and what is below them are moved. */
  mask: field.list(field.string()),
  /** Names of nodes that are left alone, with what is below them. */
  except: field.list(field.string()),
  /** Adds how the clip differs from its start to the pose below. */
  additive: field.boolean(),
});

export type Track = typeof track.default;

const played = { clip: field.string(), layer: field.number({ integer: true }) };

/** Plays clips on a node and those below it. The pose is a function of these values and the clock. */
export const Animator = defineComponent('Animator', {
  tracks: field.list(track),
  /** Play has passed one of a clip's `cues`. */
  cue: field.event(field.record({ ...played, name: field.string() })),
  loop: field.event(field.record(played)),
  /** A clip that does not loop has reached its end, where it stays. */
  end: field.event(field.record(played)),
});

/** Seconds of the clip in one of the clock. */
export function rateOf({ paused, speed }: Track): number {
  return paused ? 0 : speed;
}

/** How far a track has played at an instant, loops included. */
export function progressAt(track: Track, instant: number): number {
  return track.time + (instant - track.since) * rateOf(track);
}

/** Where in its clip a track is at an instant. */
export function timeAt(track: Track, duration: number, instant: number): number {
  const progress = progressAt(track, instant);
  if (track.loop && duration > 0) {
    // One that is held on its last key shows that, and not its first.
    return progress === duration && track.paused ? duration : progress - Math.floor(progress / duration) * duration;
  }
  return Math.min(Math.max(progress, 0), duration);
}

export function weightAt({ weight, fadeFrom, fadeStart, fade }: Track, instant: number): number {
  if (fade === 0 || instant >= fadeStart + fade) return weight;
  return fadeFrom + (weight - fadeFrom) * Math.max(0, (instant - fadeStart) / fade);
}

/** The instant at which a track that does not loop reaches its end; infinite if it never will. */
export function endOf(track: Track, duration: number): number {
  const rate = rateOf(track);
  if (track.loop || rate === 0) return Infinity;
  return track.since + ((rate > 0 ? duration : 0) - track.time) / rate;
}

/** The instant after which a track changes nothing. */
export function restsAt(track: Track, duration: number): number {
  const moving = rateOf(track) !== 0 && duration > 0 && track.weight > 0;
  return Math.max(
    moving ? endOf(track, duration) : -Infinity,
    track.fade > 0 ? track.fadeStart + track.fade : -Infinity,
  );
}
