import type { Clock } from '../core/clock.ts';
import type { ComponentValues } from '../core/component.ts';
import { Change, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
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

/** Keeps `start` and `offset` true through pauses, seeks and changes of pitch, and ends sounds. It needs no audio. */
export class Timekeeper {
  readonly #world: World;
  readonly #clock: Clock;
  readonly #cursor: Cursor;
  /** The last record of each source that is playing. */
  readonly #known = new WeakMap<Node, SourceValues>();
  readonly #finite = new Set<Node>();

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
    const correction = given && this.#correction(given, this.#known.get(node));
    if (correction) node.set(SoundSource, correction);
    const values = node.get(SoundSource);
    const runs = values?.playing && values.sound;
    if (runs) this.#known.set(node, values);
    else this.#known.delete(node);
    if (runs && !values.loop) this.#finite.add(node);
    else this.#finite.delete(node);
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
      const end = values.start + Math.max((durationOf(values.sound) ?? Infinity) - values.offset, 0) / values.pitch;
      if (end > this.#clock.time + ROUNDING) continue;
      ending(node);
      node.set(SoundSource, { playing: false, start: null, offset: 0 });
      this.#settle(node);
      this.#world.events.emit(SoundSource.events.ended, end, node);
    }
  }

  close(): void {
    this.#cursor.close();
  }
}
