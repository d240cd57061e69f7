import type { Vector3 } from 'three';
import type { Clock } from '../../core/clock.ts';
import { Change, type Changes } from '../../core/journal.ts';
import type { Vec3 } from '../../core/math.ts';
import { Node } from '../../core/node.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { SoundSource, type Voicing } from '../components.ts';
import { durationOf } from '../durations.ts';
import type { Sound } from '../sound.ts';
import { ROUNDING, type SourceValues } from '../timekeeper.ts';
import { Emitter, Take } from './take.ts';

/** In seconds. A new `start` and `offset` that move the position by less are bookkeeping, not a seek. */
const SAME_POSITION = 0.05;

/** The world's sources and the one-shots, as they are drawn here. */
export class Emitters {
  /** Those that a frame looks at. The rest have nothing to play, or are loops far out of earshot. */
  readonly awake = new Set<Emitter>();
  readonly byNode = new Map<Node, Emitter>();
  readonly #parked = new Set<Emitter>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  readonly #wake = (emitter: Emitter): void => {
    this.#parked.delete(emitter);
    this.awake.add(emitter);
  };

  park(emitter: Emitter): void {
    this.awake.delete(emitter);
    emitter.trail.clear();
    emitter.reach = Math.max(...emitter.takes.map(({ voicing }) => voicing.maxDistance));
    if (emitter.takes.length > 0) this.#parked.add(emitter);
    else if (emitter.node && !emitter.node.drawn(SoundSource)) this.#forget(emitter.node, emitter);
  }

  /** Wakes those whose sound reaches to within `slack` of a point. */
  wakeNear(point: Vector3, sector: Node | null, slack: number): void {
    for (const emitter of this.#parked)
      if (emitter.sector === sector && emitter.position.distanceTo(point) < emitter.reach + slack) this.#wake(emitter);
  }

  wakeAll(): void {
    for (const emitter of this.#parked) this.#wake(emitter);
  }

  /** `regrouped` says that any node may have been hidden, shown or put in another sector. */
  follow(changes: Changes, regrouped: boolean): void {
    const { anyBits, bits } = changes;
    if (anyBits & Change.Vacated)
      for (const [node, emitter] of this.byNode) if (!node.alive) this.#forget(node, emitter);
    if (anyBits & Change.Created) {
      changes.forEachNode((node, own) => {
        if (!(own & Change.Created)) return;
        // It may have been given a one-shot already, or have come back from being destroyed.
        this.byNode.get(node)?.readSurroundings();
        this.#move(this.byNode.get(node));
        this.notice(node);
      });
    }
    const changed = changes.components.get(SoundSource);
    if (changed) for (const node of changed.keys()) this.notice(node);
    if (regrouped) {
      for (const emitter of this.byNode.values()) {
        const { sector } = emitter;
        emitter.readSurroundings();
        if (emitter.sector !== sector) this.#wake(emitter);
      }
    }
    if (!(anyBits & Change.Moved)) return;
    if (changes.count < this.byNode.size)
      changes.forEachNode((node, own) => own & Change.Moved && this.#move(this.byNode.get(node)));
    else
      for (const emitter of this.byNode.values())
        if (bits[(emitter.node as Node).index] & Change.Moved) this.#move(emitter);
  }

  #move(emitter: Emitter | undefined): void {
    emitter?.readPose();
    if (emitter && this.#parked.size > 0 && this.#parked.has(emitter)) this.#wake(emitter);
  }

  /** Its source stops, while one-shots play on where it last was. */
  #forget(node: Node, emitter: Emitter): void {
    this.byNode.delete(node);
    this.#close(emitter);
    emitter.node = null;
    for (const take of emitter.takes) if (take.voicing.loop) take.stop(this.#clock.time);
  }

  #emitterOf(node: Node): Emitter {
    const emitter = this.byNode.get(node) ?? new Emitter(node);
    this.byNode.set(node, emitter);
    return emitter;
  }

  /** Brings a node's take into line with its source. */
  notice(node: Node): void {
    const values = node.drawn(SoundSource);
    const emitter = values ? this.#emitterOf(node) : this.byNode.get(node);
    if (!emitter) return;
    const take = emitter.current;
    this.#wake(emitter);
    if (take && values && continues(take, values)) {
      Object.assign(take, { voicing: values, start: values.start ?? take.start, offset: values.offset });
      return;
    }
    this.#close(emitter);
    if (!values?.playing || !values.sound) return;
    const start = values.start ?? this.#clock.time;
    emitter.current = new Take(emitter, values.sound, values, start, values.offset, this.#wake);
  }

  #close(emitter: Emitter): void {
    const take = emitter.current;
    emitter.current = undefined;
    if (!take) return;
    const { time } = this.#clock;
    // A voice that started a frame late is left to finish.
    const isOver = !take.voicing.loop && take.positionAt(time + ROUNDING) >= (durationOf(take.sound) ?? Infinity);
    if (!isOver) take.stop(time);
  }

  play(sound: Sound, voicing: Voicing, start: number, at: Node | Vec3, sector: Node | null): Take {
    const emitter = at instanceof Node ? this.#emitterOf(at) : new Emitter(null);
    if (!(at instanceof Node)) {
      emitter.position.fromArray(at);
      emitter.sector = sector && sectorOf(sector);
    }
    return new Take(emitter, sound, voicing, start, 0, this.#wake);
  }

  clear(): void {
    // The handle of a one-shot may still wake its emitter.
    for (const emitter of this.byNode.values()) emitter.node = null;
    for (const emitter of [...this.awake, ...this.#parked]) emitter.takes.length = 0;
    for (const set of [this.awake, this.#parked, this.byNode]) set.clear();
  }
}

function continues(take: Take, { playing, sound, start, offset, loop }: SourceValues): boolean {
  if (!playing || sound !== take.sound) return false;
  // After slow frames a voice runs out before its source does, which may yet be made to loop.
  if (loop && !take.emitter.takes.includes(take)) return false;
  if ((start ?? take.start) === take.start && offset === take.offset) return true;
  if (start === null || offset === 0) return false;
  const gap = Math.abs(take.positionAt(start) - offset);
  const period = (take.voicing.loop && durationOf(take.sound)) || Infinity;
  return Math.min(gap % period, period - (gap % period)) < SAME_POSITION;
}
