import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Animator, endOf, progressAt, rateOf, type Track } from './animator.ts';
import type { Clip } from './clip.ts';

/** One step announces at most this many laps of a track: the latest. */
const MOST_LAPS = 1000;

/** Something that a track passes. */
export interface Milestone {
  readonly instant: number;
  readonly kind: 'cue' | 'loop' | 'end';
  readonly root: Node;
  readonly value: { clip: string; layer: number; name?: string };
}

/**
 * Lists what a track passes between two instants. A cue counts as play leaves it, and a loop or an end, with any cue
 * there, as play reaches it, so each comes exactly once however the time is cut into frames.
 */
export function findMilestones(root: Node, track: Track, clip: Clip, from: number, to: number, out: Milestone[]): void {
  const rate = rateOf(track);
  const start = Math.max(from, track.since);
  if (rate === 0 || to <= start || track.stopping || track.weight === 0) return;
  const { duration, cues, name } = clip.values;
  const looping = track.loop && duration > 0;
  const sign = Math.sign(rate);
  const before = progressAt(track, start) * sign;
  const after = progressAt(track, to) * sign;
  const firstLap = looping ? Math.floor(before / duration) : 0;
  const lastLap = looping ? Math.floor(after / duration) : 0;
  const end = endOf(track, duration);
  const ends = end <= to && (end > start || (duration === 0 && start === track.since));
  if (cues.length === 0 && firstLap === lastLap && !ends) return;

  const value = { clip: name, layer: track.layer };
  const add = (kind: Milestone['kind'], at: number, extra = {}): unknown =>
    out.push({ instant: track.since + (at * sign - track.time) / rate, kind, root, value: { ...value, ...extra } });
  for (let lap = Math.max(firstLap, lastLap - MOST_LAPS); lap <= lastLap; lap++) {
    if (lap > firstLap) add('loop', lap * duration);
    for (const cue of cues) {
      // Keys are single floats, so a cue at the last key's time may miss it by a rounding.
      const time = Math.fround(cue.time) === duration ? duration : cue.time;
      const at = lap * duration + (looping && sign < 0 ? duration - time : time * sign);
      const last = time === (sign > 0 ? duration : 0);
      const passed = last ? (looping ? lap < lastLap : ends) : at >= before && at < after;
      if (passed && time <= duration) add('cue', at, { name: cue.name });
    }
  }
  if (ends) add('end', sign > 0 ? duration : 0);
}

/** Emits them in order of time, and empties the list. */
export function emitMilestones({ events }: World, milestones: Milestone[]): void {
  if (milestones.length === 0) return;
  for (const { kind, value, root } of milestones.splice(0).sort((a, b) => a.instant - b.instant))
    events.emit(Animator.events[kind], value, root);
}
