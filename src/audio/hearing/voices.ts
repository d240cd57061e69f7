import { MathUtils, Vector3 } from 'three';
import { messageOf } from '../../core/errors.ts';
import { durationOf } from '../durations.ts';
import type { Buffers } from '../playback/buffers.ts';
import { bufferFeed, streamFeed } from '../playback/feeds.ts';
import type { Graph } from '../playback/output.ts';
import type { Panning } from '../playback/panners.ts';
import { type Mix, Voice } from '../playback/voice.ts';
import { ROUNDING } from '../timekeeper.ts';
import type { Listener } from './listener.ts';
import { blockedShare } from './muffling.ts';
import type { Take } from './take.ts';

/** A sound that is due since fewer seconds than this plays from its beginning, and one that had to wait. */
const GRACE = { late: 0.1, awaited: 1 };
/** A sound with a voice keeps it against one up to this much louder, so that the two do not take turns. */
const HOLD = 1.4;
/** A voice with more than `left` seconds to go goes back to the clock once that is `drift` behind and has run evenly. */
const RESYNC = { drift: 0.5, left: 5, evenFor: 1 };

const outranks = (a: Take, b: Take): boolean =>
  a.voicing.priority === b.voicing.priority ? a.claim > b.claim : a.voicing.priority > b.voicing.priority;

/** The instant at which the sound that arrives now left its source. */
export function heardInstant({ voicing, emitter }: Take, now: number): number {
  return voicing.positional ? now - emitter.delay : now;
}

/** Whether a take that has never sounded may still do so from its beginning. `lead` is as of `Take.leadAt`. */
export function isFresh({ voiced, awaited }: Take, lead: number, dt: number): boolean {
  return !voiced && -lead <= dt + (awaited ? GRACE.awaited : GRACE.late);
}

/** Shares the voices among the takes that can be heard. */
export class Voices {
  /** This frame's best, in order. */
  chosen: Take[] = [];
  #before: Take[] = [];
  readonly #budget: number;
  readonly #panning: Panning;
  readonly #buffers: Buffers;
  readonly #listener: Listener;
  readonly #mix: Mix = { gain: 0, muffle: 0, direction: new Vector3() };
  #frame = 0;
  /** Slow frames hold the engine's clock back. Voices run on, since a stutter is worse than a drift. */
  readonly #pace = { at: 0, drift: 0, unevenAt: 0 };

  constructor(budget: number, panning: Panning, buffers: Buffers, listener: Listener) {
    this.#budget = budget;
    this.#panning = panning;
    this.#buffers = buffers;
    this.#listener = listener;
  }

  /** Starts a frame's choice. */
  begin(): void {
    [this.chosen, this.#before] = [this.#before, this.chosen];
    this.chosen.length = 0;
    this.#frame++;
  }

  offer(take: Take): void {
    const { chosen } = this;
    take.claim = take.voice ? take.gain * HOLD : take.gain;
    let at = chosen.length;
    if (at === this.#budget && !outranks(take, chosen[--at])) return;
    for (; at > 0 && outranks(take, chosen[at - 1]); at--) chosen[at] = chosen[at - 1];
    chosen[at] = take;
  }

  /** Fades out those that were not chosen, and starts or steers the rest. Returns how many sound. */
  play(graph: Graph, now: number, dt: number, speed: number): number {
    for (const take of this.chosen) take.chosenIn = this.#frame;
    for (const take of this.#before) if (take.chosenIn !== this.#frame) take.silence();
    const isEven = this.#keepPace(graph.context.currentTime, dt, speed);
    let count = 0;
    for (const take of this.chosen) {
      const { emitter, voicing } = take;
      const mix = this.#mix;
      mix.gain = take.gain;
      mix.muffle = voicing.positional ? blockedShare(emitter) * voicing.muffling : 0;
      this.#listener.localise(emitter.bearing, mix.direction);
      const tempo = speed * (voicing.positional ? emitter.doppler : 1);
      if (this.#isStale(take, now, isEven)) take.silence();
      take.voice ??= this.#start(graph, take, heardInstant(take, now), dt, tempo);
      take.voice?.feed.steer(tempo * voicing.pitch, voicing.loop);
      take.voice?.update(mix);
      if (take.voice) count++;
    }
    return count;
  }

  #keepPace(audioTime: number, dt: number, speed: number): boolean {
    const pace = this.#pace;
    const lost = (audioTime - pace.at) * speed - dt;
    pace.at = audioTime;
    pace.drift += lost;
    if (Math.abs(lost) > 0.1 * speed) pace.unevenAt = audioTime;
    return audioTime - pace.unevenAt > RESYNC.evenFor;
  }

  #isStale(take: Take, now: number, isEven: boolean): boolean {
    const { voice, began, sound, voicing } = take;
    if (!voice || !began) return false;
    if (began.values !== sound.values || voice.positional !== voicing.positional) return true;
    if (voicing.loop || !isEven || Math.abs(this.#pace.drift - began.drift) < RESYNC.drift) return false;
    return (durationOf(sound) ?? 0) - take.positionAt(now) > RESYNC.left;
  }

  #start(graph: Graph, take: Take, instant: number, dt: number, tempo: number): Voice | undefined {
    const { sound, voicing } = take;
    const { context } = graph;
    const lead = take.leadAt(instant);
    const fresh = isFresh(take, lead, dt);
    const playable = this.#buffers.get(sound);
    if (!playable) {
      take.awaited ||= fresh;
      return undefined;
    }
    const duration = durationOf(sound) ?? 0;
    const played = take.positionAt(fresh || lead > 0 ? instant + lead : instant);
    const position = voicing.loop ? MathUtils.euclideanModulo(played + ROUNDING, duration) : Math.max(played, 0);
    const when = context.currentTime + Math.max(lead, 0) / tempo;
    const cue = { when, position, rate: tempo * voicing.pitch, loop: voicing.loop };
    const feed =
      playable instanceof Blob
        ? streamFeed(context as AudioContext, playable, cue)
        : bufferFeed(context, playable, cue);
    feed.over.catch((error) => this.#buffers.fail(sound, messageOf(error)));
    take.voiced = true;
    take.began = { values: sound.values, drift: this.#pace.drift };
    const fadeIn = position > 1e-6 || voicing.loop;
    const panning = voicing.positional ? (graph.panning ?? this.#panning) : undefined;
    return new Voice(graph, feed, this.#mix, fadeIn ? when : undefined, panning);
  }

  silence(): void {
    for (const take of this.chosen) take.silence();
  }
}
