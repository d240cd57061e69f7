import type { Clock } from '../core/clock.ts';
import type { ComponentValues } from '../core/component.ts';
import { Change, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { isReplica } from '../scene/sharing.ts';
import { SoundSource } from './components.ts';
import { durationOf } from './durations.ts';

export type SourceValues = ComponentValues<typeof SoundSource>;

/** Sums of frame times fall just short of the instants that they stand for. */
export const ROUNDING = 1e-9;

/** Where in its sound a source is at an instant. */
export function positionAt({ sound, playing, start, offset, pitch, loop }: SourceValues, instant: number): number {
  const played = offset + (playing && start !== null ? Math.max(instant - start, 0) * pitch : 0);
  const duration = sound ? (durationOf(sound) ?? Infinity) : 0;
  return loop && duration > 0 ? played % duration : Math.min(played, duration);
}

/** In seconds. The server's word that a source has ended may be this far ahead of a client's clock. */
const AHEAD = 0.25;

function endOf({ sound, start, offset, pitch }: SourceValues): number {
  return (start ?? Infinity) + Math.max(((sound && durationOf(sound)) ?? Infinity) - offset, 0) / pitch;
}

/** Keeps `start` and `offset` true through pauses, seeks and changes of pitch, and ends sounds. It needs no audio. */
export class Timekeeper {
  readonly #world: World;
  readonly #clock: Clock;
  readonly #cursor: Cursor;
  /** The last record of each source that is playing. */
  readonly #known = new WeakMap<Node, SourceValues>();
  readonly #finite = new Set<Node>();
  /** For shared sources, which a client does not write: the last end that it has told of. */
  readonly #told = new WeakMap<Node, number>();

  constructor(world: World, clock: Clock) {
    this.#world = world;
    this.#clock = clock;
    this.#cursor = world.cursor();
  }

  follow(): void {
    const changes = this.#cursor.take();
    if (changes.anyBits & Change.Created) {
      changes.forEachNode((node, bits) => {
        if (!(bits & Change.Created && node.has(SoundSource))) return;
        this.#known.delete(node);
        this.#settle(node);
      });
    }
    const changed = changes.components.get(SoundSource);
    if (changed) for (const node of changed.keys()) this.#settle(node);
  }

  #settle(node: Node): void {
    const given = node.get(SoundSource);
    const before = this.#known.get(node);
    const correction = given && !isReplica(node) && this.#correction(given, before);
    if (correction) node.set(SoundSource, correction);
    const wasRewound = given?.playing === false && given.offset === 0 && before && this.#finite.has(node);
    if (wasRewound && isReplica(node) && endOf(before) < this.#clock.time + AHEAD) this.#tell(node, endOf(before));
    const values = node.get(SoundSource);
    const runs = values?.playing && values.sound;
    if (runs) this.#known.set(node, values);
    else this.#known.delete(node);
    if (runs && !values.loop) this.#finite.add(node);
    else this.#finite.delete(node);
  }

  #tell(node: Node, end: number): void {
    if (this.#told.get(node) !== end) this.#world.events.emit(SoundSource.events.ended, end, node);
    this.#told.set(node, end);
  }

  #correction(values: SourceValues, before: SourceValues | undefined): Partial<SourceValues> | undefined {
    const now = this.#clock.time;
    const { start, sound, playing } = values;
    if (start === null) return playing && sound ? { start: now } : undefined;
    // Whoever writes `start` means it, and a start that is still to come holds through other changes.
    if (!before || start !== before.start || (start > now && playing)) return undefined;
    const sought = values.offset !== before.offset;
    const offset = sought ? values.offset : sound === before.sound ? positionAt(before, now) : 0;
    if (!playing || !sound) return { start: null, offset };
    const altered = sought || sound !== before.sound || values.pitch !== before.pitch || values.loop !== before.loop;
    return altered ? { start: now, offset } : undefined;
  }

  /** `ending` is told of each source just before it stops. */
  finish(ending: (node: Node) => void): void {
    for (const node of this.#finite) {
      const values = node.alive ? node.get(SoundSource) : undefined;
      if (!values?.sound || values.start === null) {
        this.#finite.delete(node);
        continue;
      }
      const end = endOf(values);
      if (end > this.#clock.time + ROUNDING) continue;
      ending(node);
      if (isReplica(node)) {
        this.#finite.delete(node);
        this.#tell(node, end);
        continue;
      }
      node.set(SoundSource, { playing: false, start: null, offset: 0 });
      this.#settle(node);
      this.#world.events.emit(SoundSource.events.ended, end, node);
    }
  }

  close(): void {
    this.#cursor.close();
  }
}
