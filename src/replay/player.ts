import { FIXED_RATE } from '../core/clock.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { EventType, WorldEvent } from '../core/events.ts';
import { field } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import type { Participant } from '../net/participant.ts';
import { eventNamed } from '../net/service.ts';
import { parseValue } from '../net/values.ts';
import { speedField } from './commands.ts';
import type { Frame } from './frames.ts';
import { type Mark, Marked } from './marks.ts';
import { replayedPeople } from './people.ts';
import { Projector, REPLAYED, type Staging } from './projector.ts';
import { Reel } from './reel.ts';
import { firstAfter, type Run } from './run.ts';

const moment = field.number({ min: -1e12, max: 1e12 });
/** Sums of frame times fall just short of the instants that they stand for. */
const ROUNDING = 1e-9;
/** In seconds. Two frames whose clocks differ by this much more than their times have a rewind or a restore between them. */
const JUMP = 1e-3;

/** @internal Who runs the engine's clock, and hears the events. */
export interface Venue extends Staging {
  emit(event: Omit<WorldEvent, 'origin'>): void;
  /** The time has been set, or the speed or the pause. */
  changed(what: 'time' | 'pace'): void;
  readonly eventTypes?: ReadonlyMap<string, EventType<unknown, never>>;
}

/** Shows a run in a world. */
export class Player {
  readonly run: Run;
  readonly #engine: CoreEngine;
  readonly #venue: Venue;
  readonly #reel: Reel;
  readonly #projector: Projector;
  #time = 0;
  #speed = 1;
  #paused = false;
  #shown: Frame | undefined;
  #isBlended = false;
  /** The index of the next event. It is found when it is needed, so that a seek reads no events. */
  #event: number | undefined;

  /** @internal Call `seek` next. */
  constructor(engine: CoreEngine, run: Run, venue: Venue) {
    this.run = run;
    this.#engine = engine;
    this.#venue = venue;
    this.#reel = new Reel(run);
    this.#projector = new Projector(engine, run, venue);
  }

  /** Seconds into the run. */
  get time(): number {
    return this.#time;
  }

  get duration(): number {
    return this.run.duration;
  }

  get marks(): readonly Mark[] {
    return this.run.marks;
  }

  /** Those who were there at this time. */
  get people(): Participant[] {
    return replayedPeople(this.#engine);
  }

  /** Seconds of the run to a second of the engine's steps. Below 0 it plays backwards. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = speedField.parse(speed, 'replay.speed');
    this.#venue.changed('pace');
  }

  /** It pauses by itself at either end. Played from there, it starts again. */
  get paused(): boolean {
    return this.#paused;
  }
  set paused(paused: boolean) {
    this.#paused = field.boolean().parse(paused, 'replay.paused');
    if (!paused && this.#isAtEnd) this.seek(this.#speed > 0 ? 0 : this.duration);
    this.#venue.changed('pace');
  }

  get #isAtEnd(): boolean {
    return this.#speed > 0 ? this.#time >= this.duration : this.#speed < 0 && this.#time <= 0;
  }

  /** Shows that moment, at once. It emits none of the events on the way. */
  seek(time: number): void {
    const goal = this.#clamped(moment.parse(time, 'replay.seek'));
    this.#projector.doubtStrays();
    this.#shown = this.#event = undefined;
    this.#show(goal, true);
    this.#venue.changed('time');
  }

  /** @internal The node that a recorded id stands for. */
  node(id: string): Node | undefined {
    return this.#projector.node(id);
  }

  /** @internal */
  owns(node: Node): boolean {
    return this.#projector.owns(node);
  }

  #clamped(time: number): number {
    return time > this.duration - ROUNDING ? this.duration : Math.max(time, 0);
  }

  /** @internal What the recorded engine's clock said at this time. */
  get clock(): number {
    const { frame } = this.#reel;
    return frame.clock + Math.max(0, this.#time - frame.time);
  }

  /** @internal */
  setClock(): void {
    const { clock } = this.#engine;
    clock.jump(this.clock);
    clock.tick = Math.floor(clock.time * FIXED_RATE + 1e-6);
  }

  /** @internal Plays so many seconds of the run, in the direction of `speed`. It leaves the clock to the caller. */
  advance(seconds: number): void {
    if (this.#paused || seconds === 0 || this.#speed === 0) return;
    const from = this.#time;
    try {
      this.#show(this.#clamped(from + Math.sign(this.#speed) * seconds), false);
      if (this.#speed > 0) this.#emitSince(from);
      else this.#event = undefined;
    } catch (error) {
      this.paused = true;
      this.#engine.reporter.error(error, 'replay');
    }
    if (this.#isAtEnd) this.paused = true;
  }

  #show(time: number, setsClock: boolean): void {
    const [reel, projector] = [this.#reel, this.#projector];
    reel.windTo(time + ROUNDING);
    this.#time = time;
    if (setsClock) this.setClock();
    const { frame, next, tally } = reel;
    const span = next ? next.time - frame.time : 0;
    const blends = next && time - frame.time > ROUNDING && Math.abs(next.clock - frame.clock - span) < JUMP;
    this.#engine.world.withOrigin(REPLAYED, () => {
      if (frame !== this.#shown || (this.#isBlended && !blends)) projector.show(tally);
      if (blends && next.poses) projector.blend(tally, next.poses, (time - frame.time) / span);
    });
    [this.#shown, this.#isBlended] = [frame, Boolean(blends)];
  }

  /** One whose type is not known here has no listener. */
  #emitSince(from: number): void {
    const [{ events }, engine] = [this.run, this.#engine];
    const [first, end] = [
      this.#event ?? firstAfter(events, from - ROUNDING),
      firstAfter(events, this.#time + ROUNDING),
    ];
    this.#event = end;
    for (const { name, node, value } of events.slice(first, end)) {
      const type =
        this.#venue.eventTypes?.get(name) ??
        [Marked, ...engine.world.events.listened].find((one) => one.name === name) ??
        eventNamed(engine, name);
      if (!type) continue;
      try {
        const read = parseValue<unknown>(type.payload, value, this.#projector, name);
        const event = { type, value: read, node: (node === undefined ? null : this.node(node)) ?? null };
        engine.world.withOrigin(REPLAYED, () => this.#venue.emit(event));
      } catch (error) {
        engine.reporter.error(error, 'replay');
      }
    }
  }

  /** @internal */
  close(goes: (node: Node) => boolean): void {
    this.#projector.close(goes);
  }
}
