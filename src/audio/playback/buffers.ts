import { messageOf } from '../../core/errors.ts';
import { durationOf, fileOf, typeOf, undecodable } from '../durations.ts';
import type { Sound } from '../sound.ts';
import { RATE, synthesise } from '../synth/synthesise.ts';
import { isLive, type Output } from './output.ts';

/** In seconds. Decoded, a longer file would take over 11 MB. */
const LONGEST_DECODED = 30;

/** What a voice plays: samples, or a file to stream. */
export type Playable = AudioBuffer | Blob;

/** Makes each sound playable once, and keeps the result for as long as the sound lives. */
export class Buffers {
  readonly #output: Output;
  readonly #warn: (message: string) => void;
  /** By a file's bytes, which several sounds may share, or else by a sound's values. */
  readonly #decoded = new WeakMap<object, AudioBuffer | Promise<void>>();
  readonly #streamed = new WeakMap<Uint8Array, Blob>();
  /** By their fields, since a file or a loop easily makes many sounds that are all alike. */
  readonly #synths = new Map<string, WeakRef<AudioBuffer>>();
  readonly #failed = new WeakSet<object>();

  constructor(output: Output, warn: (message: string) => void) {
    this.#output = output;
    this.#warn = warn;
  }

  hasFailed(sound: Sound): boolean {
    return this.#failed.has(fileOf(sound) ?? sound.values);
  }

  fail(sound: Sound, problem: string): void {
    this.#failed.add(fileOf(sound) ?? sound.values);
    this.#warn(undecodable(sound, problem));
  }

  async prepare(sound: Sound): Promise<void> {
    if (!this.get(sound)) await this.#decoded.get(fileOf(sound) ?? sound.values);
  }

  /** Undefined while it is being decoded, which this starts. */
  get(sound: Sound): Playable | undefined {
    const context = this.#output.open()?.context;
    const duration = durationOf(sound);
    if (!context || !duration) return undefined;
    const bytes = fileOf(sound);
    const { stream } = sound.values;
    if (bytes && isLive(context) && (stream === 'always' || (stream === 'auto' && duration > LONGEST_DECODED))) {
      if (!this.#streamed.has(bytes))
        this.#streamed.set(bytes, new Blob([bytes as Uint8Array<ArrayBuffer>], { type: typeOf(bytes) }));
      return this.#streamed.get(bytes);
    }
    const key = bytes ?? sound.values;
    if (!this.#decoded.has(key))
      this.#decoded.set(key, bytes ? this.#decode(context, sound, bytes) : this.#make(sound));
    const known = this.#decoded.get(key);
    return known instanceof Promise ? undefined : known;
  }

  #make(sound: Sound): AudioBuffer {
    const { synth, seed, seconds, frequency } = sound.values;
    if (!synth) return bufferOf(sound);
    const key = [synth, seed, seconds, frequency].join();
    const known = this.#synths.get(key)?.deref();
    if (known) return known;
    for (const [other, kept] of this.#synths) if (!kept.deref()) this.#synths.delete(other);
    const buffer = bufferOf(sound);
    this.#synths.set(key, new WeakRef(buffer));
    return buffer;
  }

  async #decode(context: BaseAudioContext, sound: Sound, bytes: Uint8Array): Promise<void> {
    try {
      // The decoder takes the memory that it is given.
      this.#decoded.set(bytes, await context.decodeAudioData(new Uint8Array(bytes).buffer));
    } catch (error) {
      this.fail(sound, messageOf(error));
    }
  }
}

function bufferOf({ values }: Sound): AudioBuffer {
  const { synth } = values;
  const samples = synth ? synthesise(synth, values) : (values.samples as Float32Array);
  const [numberOfChannels, sampleRate] = synth ? [1, RATE] : [values.channels, values.sampleRate];
  const buffer = new AudioBuffer({
    length: Math.floor(samples.length / numberOfChannels),
    numberOfChannels,
    sampleRate,
  });
  for (let channel = 0; channel < numberOfChannels; channel++) {
    const data = buffer.getChannelData(channel);
    for (let i = 0; i < data.length; i++) data[i] = samples[i * numberOfChannels + channel];
  }
  return buffer;
}
