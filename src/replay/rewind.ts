import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import type { Cursor } from '../core/journal.ts';
import { defineService, type Plugin, type PluginContext, type Point } from '../core/plugin.ts';
import { Held } from '../net/components.ts';
import { sideOf } from '../scene/sharing.ts';
import { Checkpoint } from './checkpoint.ts';

export interface RewindOptions {
  /** How far back it can go: 60 unless given. */
  seconds?: number;
  /** Seconds between checkpoints, at least: 0.5 unless given. */
  interval?: number;
  /** The most memory that they take, in megabytes: 64 unless given. The oldest go first. */
  megabytes?: number;
  /** The most of the wall's time that taking them may use: 0.01 unless given. A costly world has fewer. */
  share?: number;
}

const settings = field.record({
  seconds: field.number({ default: 60, min: 0 }),
  interval: field.number({ default: 0.5, min: 0 }),
  megabytes: field.number({ default: 64, min: 0 }),
  share: field.number({ default: 0.01, min: 1e-6, max: 1 }),
});
const span = field.number({ min: 0 });

/** What a checkpoint takes for each node, at least. */
const NODE_BYTES = 136;
/** Milliseconds that may be spent ahead of the share, so that a slow first checkpoint does not put off the second. */
const CREDIT = 20;
const ROUNDING = 1e-6;
/** Who holds what is the room's affair, and people are not rewound. */
export const PEOPLES: readonly ComponentType[] = [Held];
const [FIRST, LAST] = [-3e9, 3e9];

/** Keeps the last while of a running world, and goes back into it. */
export class Rewinder {
  readonly #engine: CoreEngine;
  readonly #settings: typeof settings.default;
  /** Oldest first. */
  #ring: Checkpoint[] = [];
  /** The latest that was taken, which the cursor's changes count from. */
  #last: Checkpoint | undefined;
  #cursor: Cursor | undefined;
  /** By the wall, when the time that has been spent is paid for. */
  #paid = -Infinity;
  /** While timers and fixed steps run, the clock cannot be set. */
  #isAdvancing = false;
  #due: Checkpoint | undefined;

  /** @internal */
  constructor(context: PluginContext, values: typeof settings.default) {
    this.#engine = context.engine;
    this.#settings = values;
    context.on('input', () => this.#beginFrame(), { order: FIRST });
    context.on('input', () => (this.#isAdvancing = true), { order: LAST });
    context.on('update', () => this.#catchUp(), { order: FIRST });
    context.onDispose(() => this.clear());
  }

  /** The seconds that it can go back. */
  get reach(): number {
    return Math.max(0, this.#engine.clock.time - (this.#ring[0]?.time ?? Infinity));
  }

  /** About what its checkpoints take. */
  get bytes(): number {
    const own = this.#ring.slice(1).reduce((sum, { bytes }) => sum + bytes, 0);
    return own + (this.#ring.length > 0 ? Math.max(this.#ring[0].bytes, this.#engine.world.size * NODE_BYTES) : 0);
  }

  /**
   * Goes to the latest checkpoint that is at least so many seconds back, or to the oldest, and returns how far that is. The
   * world runs on from there. From a fixed step, a timer or a transaction, it takes effect just after that.
   */
  back(seconds: number): number {
    const { world, clock } = this.#engine;
    if (sideOf(world) === 'client')
      throw new CycloramaError('not-authority', 'a copy of a room or a replay cannot be rewound', {
        remedy: 'In a room, send `ReplayCommands.rewind`. In a replay, seek.',
      });
    const goal = clock.time - span.parse(seconds, 'rewind.back') + ROUNDING;
    const found = this.#ring.findLast(({ time }) => time <= goal) ?? this.#ring[0];
    if (!found || found.time > clock.time) return 0;
    const gone = clock.time - found.time;
    this.#ring.length = this.#ring.indexOf(found) + 1;
    this.#due = found;
    if (!this.#isAdvancing && !world.store.history.log) this.#catchUp();
    return gone;
  }

  /** Forgets the past, as after an edit that is not to be rewound. */
  clear(): void {
    this.#cursor?.close();
    this.#ring = [];
    this.#last = this.#cursor = this.#due = undefined;
  }

  #catchUp(): void {
    const [due, { clock }] = [this.#due, this.#engine];
    this.#isAdvancing = false;
    if (!due) return;
    const { scale, paused } = clock;
    this.#due = undefined;
    due.restore({ keep: PEOPLES });
    Object.assign(clock, { scale, paused });
  }

  #beginFrame(): void {
    const [{ world, clock }, { seconds, interval, megabytes, share }] = [this.#engine, this.#settings];
    this.#catchUp();
    const since = clock.time - (this.#ring.at(-1)?.time ?? -Infinity);
    // Something else has set the clock back, or there is no past of this machine's own, or none that would fit.
    if (since < 0 || sideOf(world) === 'client' || world.size * NODE_BYTES > megabytes * 2 ** 20) {
      if (this.#last) this.clear();
      return;
    }
    const start = performance.now();
    if (since <= 0 || since < interval - ROUNDING || start < this.#paid - CREDIT / share) return;
    this.#cursor ??= world.cursor();
    const changes = this.#cursor.take();
    this.#last = new Checkpoint(this.#engine, this.#last && { last: this.#last, changes });
    this.#ring.push(this.#last);
    while (
      this.#ring.length > 1 &&
      (this.#ring[1].time <= clock.time - seconds + ROUNDING || this.bytes > megabytes * 2 ** 20)
    )
      this.#ring.shift();
    this.#paid = Math.max(this.#paid, start) + (performance.now() - start) / share;
  }
}

/** `engine.get(Rewind)`, once the plugin `rewinding()` is installed. */
export const Rewind: Point<Rewinder> = defineService('rewind');

/** Provides the service `Rewind`. */
export function rewinding(options: RewindOptions = {}): Plugin {
  const values = settings.parse(options, 'rewinding options');
  return { name: 'rewinding', setup: (context) => context.provide(Rewind, new Rewinder(context, values)) };
}

/** @internal The engine's own, or else a new one with the usual settings. */
export function rewinderOf(engine: CoreEngine): Rewinder {
  // Its set-up waits for nothing.
  if (!engine.plugins.includes('rewinding')) void engine.use(rewinding());
  return engine.get(Rewind);
}
