import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { NetEvents } from '../net/commands.ts';
import { Presence } from '../net/components.ts';
import type { AssetRecord } from '../net/patch.ts';
import { type Chunk, contentOf, damaged, Kind, readChunks } from './chunks.ts';
import { type BasePart, type Block, type Frame, type Head, type RecordedEvent, unpackFrames } from './frames.ts';
import { type Mark, marksAmong } from './marks.ts';
import { Tally } from './tally.ts';

/** Chunks that are kept as they were read: enough to go back and forth between two keys. */
const MOST_KEPT = 48;

const headFields = field.record({
  date: field.string(),
  seed: field.string(),
  camera: field.optional(field.string()),
  lit: field.boolean(),
});
const names = field.list(field.string());
const seconds = field.number({ min: 0, max: 1e12 });

function checked<T extends Frame>(frames: T[]): T[] {
  for (const { time, clock } of frames) for (const value of [time, clock]) seconds.parse(value, 'time');
  if (frames.length === 0) throw new Error('it has no frames');
  return frames;
}

/** The index of the first item that is later than `time`. */
export function firstAfter(items: readonly { time: number }[], time: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (items[middle].time > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A recording, opened. It has been checked, and its frames are read as they are needed. */
export class Run {
  /** In seconds. */
  readonly duration: number;
  /** False if it was cut off, or is still being written. */
  readonly complete: boolean;
  /** @internal */
  readonly head: Head;
  /** @internal The chunks of frames, and each key with the index of the block that follows it. */
  readonly blocks: Chunk[] = [];
  /** @internal */
  readonly keys: (Chunk & { next: number })[] = [];
  /** @internal */
  readonly definitions = new Map<string, AssetRecord>();
  /** @internal The names of the components that it has at any time. */
  readonly components = new Set<string>();
  /** @internal */
  readonly start: Frame;
  /** @internal */
  readonly base = new Tally();
  readonly #file: string | undefined;
  readonly #chunks: readonly Chunk[];
  readonly #kept = new Map<Chunk, readonly Frame[]>();
  #events: RecordedEvent[] | undefined;
  #marks: Mark[] | undefined;

  /** @internal */
  constructor(bytes: Uint8Array, file?: string) {
    this.#file = file;
    this.#chunks = readChunks(bytes, file);
    const [head, start] = [this.#chunks.find(({ kind }) => kind === Kind.Head), this.#readBase()];
    if (!head || !start)
      throw new CycloramaError('run-empty', 'the recording was cut off before its first moment', {
        file,
        remedy: 'There is nothing in it to play.',
      });
    for (const chunk of this.#chunks) {
      if (chunk.kind === Kind.Frames) this.blocks.push(chunk);
      else if (chunk.kind === Kind.Key) this.keys.push({ ...chunk, next: this.blocks.length });
      else if (chunk.kind === Kind.Assets)
        this.within(chunk, () => contentOf<AssetRecord[]>(chunk).map((one) => this.definitions.set(one.id, one)));
      else if (chunk.kind === Kind.Uses)
        this.within(chunk, () => names.parse(contentOf(chunk), 'uses').map((name) => this.components.add(name)));
    }
    this.head = this.within(head, () => headFields.parse(contentOf(head), 'head'));
    this.start = start;
    this.duration = this.blocks.at(-1)?.time ?? 0;
    this.complete = this.#chunks.at(-1)?.kind === Kind.End;
  }

  /** Returns its time and clock, or nothing if it was cut off. */
  #readBase(): Frame | undefined {
    for (const chunk of this.#chunks.filter(({ kind }) => kind === Kind.Base)) {
      const [part] = this.within(chunk, () => checked([contentOf<BasePart>(chunk)]));
      this.within(chunk, () => this.base.fold(part));
      if (!part.more) return { time: part.time, clock: part.clock };
    }
  }

  /** When it began. */
  get date(): Date {
    return new Date(this.head.date);
  }

  /** In order. Values are as they are sent, with ids for nodes and assets. */
  get events(): readonly RecordedEvent[] {
    const read = (chunk: Chunk): RecordedEvent[] =>
      contentOf<RecordedEvent[]>(chunk).filter(
        ({ time, name }) => seconds.parse(time, 'time') <= this.duration && typeof name === 'string',
      );
    this.#events ??= this.#chunks.flatMap((chunk) =>
      chunk.kind === Kind.Events ? this.within(chunk, () => read(chunk)) : [],
    );
    return this.#events;
  }

  /** Comings and goings, chat, `recording.mark`, and the world's own events but for components'. */
  get marks(): readonly Mark[] {
    this.#marks ??= marksAmong(this.events);
    return this.#marks;
  }

  /** The names of those who were there at its start, and of those who came. */
  get people(): string[] {
    const first = [...this.base.entries.values()].map((entry) => entry?.add?.[Presence.schema.name]);
    const later = this.events.flatMap(({ name, value }) => (name === NetEvents.joined.name ? Object(value) : []));
    const byId = new Map([...first, ...later].flatMap((one) => (one ? [[one.id, String(one.name ?? '')]] : [])));
    return [...byId.values()];
  }

  /** @internal Whatever goes wrong in reading a chunk is damage to it. */
  within<T>(chunk: Chunk, read: () => T): T {
    try {
      return read();
    } catch (cause) {
      throw cause instanceof CycloramaError && cause.code === 'run-damaged'
        ? cause
        : damaged(this.#file, chunk.at, cause);
    }
  }

  /** @internal Those of a block, or the one of a key. */
  framesOf(chunk: Chunk): readonly Frame[] {
    const read = (): Frame[] => (chunk.kind === Kind.Key ? [contentOf(chunk)] : unpackFrames(contentOf<Block>(chunk)));
    const frames = this.#kept.get(chunk) ?? this.within(chunk, () => checked(read()));
    this.#kept.delete(chunk);
    this.#kept.set(chunk, frames);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value as Chunk);
    return frames;
  }
}

/** Opens the bytes of a `.run` file, which it goes on using. `name` is for messages. */
export function openRun(bytes: Uint8Array, name?: string): Run {
  if (!(bytes instanceof Uint8Array)) throw invalid('openRun', 'a Uint8Array', bytes);
  return new Run(bytes, name);
}
