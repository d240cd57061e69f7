import { OneShot, SoundSource } from '../audio/components.ts';
import { CycloramaError } from '../core/errors.ts';
import type { EventType, WorldEvent } from '../core/events.ts';
import { field, invalid } from '../core/fields.ts';
import { NetEvents } from '../net/commands.ts';
import type { Observed } from '../net/plugin.ts';
import { Net } from '../net/service.ts';
import { writeValue } from '../net/values.ts';
import { addRecorder } from '../scene/sharing.ts';
import { Kind, LARGEST_RUN, opening, writeChunk } from './chunks.ts';
import { type BasePart, type Frame, type Head, packFrames, type RecordedEvent } from './frames.ts';
import type { Inventory } from './inventory.ts';
import { Marked } from './marks.ts';
import { Sampler } from './sampler.ts';
import { nameNode } from './scope.ts';
import { showSelf } from './self.ts';

export interface RecordOptions {
  /** Is given the file, piece by piece, about once a second. Without it the file is kept in memory, for `bytes`. */
  write?(bytes: Uint8Array): void;
  /** Frames a second: 20 unless given. */
  rate?: number;
  /** Also records the fields that only some roles see. Whoever has the file can then read them. */
  secrets?: boolean;
  /** In a world that is not shared: records this machine's viewpoint and hands as a person of that name. */
  self?: string;
  /** False lets a viewer choose the exposure, as it does for a bare model. */
  lit?: boolean;
}

const settings = field.record({
  rate: field.number({ default: 20, min: 0.1, max: 240 }),
  secrets: field.boolean(),
  self: field.optional(field.string()),
  lit: field.boolean({ default: true }),
});

/** Seconds of frames in a chunk, and the fewest between keys. */
const [BLOCK, KEYS] = [1, 5];
/** A frame is taken this early rather than a whole step late. */
const EARLY = 0.75;
/** They tell of one machine's devices, pointer or view. */
const UNRECORDED =
  /^((Input|Devices|headset|behavior)\.|(Pointable\.(enter|move|leave|dragMove)|net\.moved|edit\.saved)$)/;
const ORDER = 4e9;
/** The nodes in a part of the base, and the parts that are written at once. The rest follow one to a frame. */
const [PART, FIRST_PARTS] = [1000, 3];

function partsOf({ nodes = [], ...frame }: Frame): BasePart[] {
  const count = Math.max(1, Math.ceil(nodes.length / PART));
  return Array.from({ length: count }, (_, index) => ({
    ...frame,
    nodes: nodes.slice(index * PART, (index + 1) * PART),
    more: index < count - 1 || undefined,
  }));
}

/** A run that is being recorded. */
export class Recording {
  /** False once it has been stopped, or could not be written. */
  active = true;
  /** Of the file so far, in bytes. */
  size = 0;
  /** @internal While a room shows a replay, what is said about it is no part of the run. */
  hearsChat = true;
  /** @internal By name, those that it has recorded. */
  readonly eventTypes = new Map<string, EventType<unknown, never>>();
  readonly #engine: Observed;
  readonly #sampler: Sampler;
  readonly #write: (bytes: Uint8Array) => void;
  readonly #kept: Uint8Array[] | null;
  readonly #cleanUps: (() => void)[] = [];
  #time = 0;
  #last: Frame;
  /** Those that are still to be written. */
  #baseParts: BasePart[];
  /** The components that the file has named. */
  readonly #named = new Set<string>();
  #frames: Frame[] = [];
  #events: RecordedEvent[] = [];
  #flushed = 0;
  /** When the last key was, and the size that the file must have reached before another is worth its bytes. */
  #key = { time: 0, worth: 0 };

  /** @internal */
  constructor(engine: Observed, { write, ...options }: RecordOptions) {
    const { rate, secrets, self, lit } = settings.parse(options, 'record options');
    if (write !== undefined && typeof write !== 'function') throw invalid('record options.write', 'a function', write);
    const { camera } = engine.observer;
    const head: Head = {
      date: new Date().toISOString(),
      seed: engine.random.seed,
      camera: camera && nameNode(camera),
      lit,
    };
    const kept: Uint8Array[] = [];
    this.#engine = engine;
    this.#kept = write ? null : kept;
    this.#write = write ?? ((bytes) => kept.push(bytes));
    if (self !== null) this.#cleanUps.push(showSelf(engine, self));
    this.#sampler = new Sampler(engine, secrets);
    this.#cleanUps.unshift(() => this.#sampler.close());
    try {
      this.#last = this.#sampler.take(0);
      this.#baseParts = partsOf(this.#last);
      this.#append(opening());
      this.#append(writeChunk(Kind.Head, 0, head));
      this.#writeDefinitions();
      this.#writeBase(FIRST_PARTS);
    } catch (error) {
      this.#end();
      throw error;
    }
    const hear = (event: Omit<WorldEvent, 'origin'>): void => this.#guard(() => this.#note(event));
    const source = 'recording';
    this.#cleanUps.push(
      engine.on('input', ({ dt }) => (this.#time += dt), { order: -ORDER, source }),
      engine.on('late', ({ dt }) => this.#guard(() => this.#endFrame(dt, rate)), { order: ORDER, source }),
      // A server records only what everyone is sent, since any of them may come to see the replay.
      engine.extensions(Net).at(-1)?.backend.overhear?.(hear) ?? engine.world.events.on(null, hear),
      addRecorder(engine.world, hear),
    );
  }

  /** Seconds of the engine's clock, up to the latest frame that has been taken. */
  get duration(): number {
    return this.#last.time;
  }

  /** @internal */
  get inventory(): Inventory {
    return this.#sampler.inventory;
  }

  /** Puts a labelled mark at this moment. */
  mark(label: string): void {
    const value = Marked.payload.parse(label, 'recording.mark');
    if (this.active) this.#note({ type: Marked, value, node: null });
  }

  /** Writes all that has happened so far. */
  flush(): void {
    this.#guard(() => {
      this.#take();
      this.#writeBlock();
    });
  }

  /** Ends the file. */
  stop(): void {
    if (!this.#engine.disposed) this.#guard(() => this.#take());
    this.#guard(() => {
      this.#writeBlock();
      this.#append(writeChunk(Kind.End, this.duration, null));
    });
    this.#end();
  }

  /** The file so far, unless it has been given to `write`. */
  bytes(): Uint8Array {
    if (!this.#kept)
      throw new CycloramaError('run-not-kept', 'this recording has gone to `write`', { remedy: 'Read it from there.' });
    if (!this.#engine.disposed) this.flush();
    const whole = new Uint8Array(this.size);
    let at = 0;
    for (const piece of this.#kept) {
      whole.set(piece, at);
      at += piece.length;
    }
    return whole;
  }

  #end(): void {
    this.active = false;
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  /** A full disk ends the recording, and not the world. What has been written still plays. */
  #guard(work: () => void): void {
    try {
      if (this.active) work();
    } catch (error) {
      this.#end();
      this.#engine.reporter.error(error, 'recording');
    }
  }

  #note({ type, value, node }: Omit<WorldEvent, 'origin'>): void {
    const { name, payload } = type;
    if (UNRECORDED.test(name) || (name === NetEvents.chat.name && !this.hearsChat)) return;
    this.eventTypes.set(name, type);
    const written = writeValue(payload, value, this.inventory);
    this.#events.push({ time: this.#time, name, node: (node && nameNode(node)) ?? undefined, value: written });
  }

  #take(): void {
    this.#last = this.#sampler.take(this.#time);
    this.#frames.push(this.#last);
  }

  #endFrame(dt: number, rate: number): void {
    // While the clock is paused, nothing else would bring the last moments to the disk.
    const pauses = dt === 0 && this.#engine.clock.paused && this.#time > this.#flushed;
    if (this.#time - this.duration >= EARLY / rate || (pauses && this.#time > this.duration)) this.#take();
    if (this.#baseParts.length > 0) this.#writeBase(1);
    else if (this.duration - this.#flushed >= BLOCK - EARLY / rate / 2 || pauses) this.#writeBlock();
  }

  #writeBase(parts: number): void {
    for (const part of this.#baseParts.splice(0, parts)) this.#append(writeChunk(Kind.Base, 0, part));
  }

  #writeBlock(): void {
    this.#writeBase(Infinity);
    if (this.#frames.length === 0) return;
    const time = this.duration;
    this.#writeDefinitions();
    if (this.#events.length > 0) this.#append(writeChunk(Kind.Events, time, this.#events.splice(0)));
    this.#append(writeChunk(Kind.Frames, time, packFrames(this.#frames.splice(0))));
    this.#flushed = time;
    if (time - this.#key.time < KEYS || this.size < this.#key.worth) return;
    const key = writeChunk(Kind.Key, time, this.#sampler.tally.asKey(this.#last));
    this.#append(key);
    this.#key = { time, worth: this.size + key.length };
  }

  #writeDefinitions(): void {
    const records = this.inventory.takeDefinitions();
    if (records.length > 0) this.#append(writeChunk(Kind.Assets, this.duration, records));
    const used = [...this.#sampler.components, ...(this.eventTypes.has(OneShot.name) ? [SoundSource] : [])];
    const names = used.map(({ schema }) => schema.name).filter((name) => !this.#named.has(name));
    for (const name of names) this.#named.add(name);
    if (names.length > 0) this.#append(writeChunk(Kind.Uses, this.duration, names));
  }

  #append(bytes: Uint8Array): void {
    if (this.size + bytes.length > LARGEST_RUN)
      throw new CycloramaError('run-too-large', 'the recording has reached 2 GB, and has ended', {
        remedy: 'Start another.',
      });
    this.#write(bytes);
    this.size += bytes.length;
  }
}

/** Starts to record a world's run: its states, events and people. */
export function record(engine: Observed, options: RecordOptions = {}): Recording {
  return new Recording(engine, options);
}
