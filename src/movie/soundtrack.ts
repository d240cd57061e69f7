import { isLive } from '../audio/playback/output.ts';
import { Sounds } from '../audio/service.ts';
import { CycloramaError } from '../core/errors.ts';
import type { Engine } from '../engine.ts';

/** Web Audio works in blocks of this many samples, and can wait only between them. */
const BLOCK = 128;
/** The most that an analyser remembers. */
const WINDOW = 32_768;
/** Samples are handed on once there are this many, which leaves room in the window for one more step. */
const BATCH = WINDOW / 2;

/**
 * Has an offline audio context keep pace with the frames. Its own buffer could be read only at the very end, and a muxer
 * would hold every frame back until then, so the mix is read from analysers as it goes.
 */
export class Soundtrack {
  readonly sampleRate: number;
  readonly #context: OfflineAudioContext;
  readonly #ears: AnalyserNode[];
  readonly #length: number;
  #rendered = 0;
  #taken = 0;

  /** Null unless the engine's `audio()` plays into an offline context. */
  static of(engine: Engine, seconds: number): Soundtrack | null {
    const mix = engine.extensions(Sounds).at(-1)?.output;
    return mix && !isLive(mix.context) ? new Soundtrack(mix, seconds) : null;
  }

  private constructor(mix: AudioNode, seconds: number) {
    const context = mix.context as OfflineAudioContext;
    [this.#context, this.sampleRate] = [context, context.sampleRate];
    this.#length = Math.round(seconds * context.sampleRate);
    if (context.currentTime > 0 || context.length <= this.#length + BLOCK) {
      const problem = context.currentTime > 0 ? 'has been used already' : 'is not longer than the movie';
      const remedy = `Give audio() a new one of at least ${Math.ceil(seconds) + 1} seconds.`;
      throw new CycloramaError('bad-context', `the OfflineAudioContext ${problem}`, { remedy });
    }
    const splitter = mix.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    this.#ears = [0, 1].map(
      (channel) => splitter.connect(new AnalyserNode(context, { fftSize: WINDOW }), channel) as AnalyserNode,
    );
  }

  async #renderTo(sample: number): Promise<void> {
    if (sample <= this.#rendered) return;
    const context = this.#context;
    // The instant is rounded up to a block.
    const paused = context.suspend((sample - 0.5) / this.sampleRate);
    await Promise.race([paused, this.#rendered === 0 ? context.startRendering() : context.resume().then(() => paused)]);
    this.#rendered = sample;
  }

  #take(): AudioBuffer {
    const [fresh, end] = [this.#rendered - this.#taken, Math.min(this.#rendered, this.#length)];
    const buffer = new AudioBuffer({ length: end - this.#taken, numberOfChannels: 2, sampleRate: this.sampleRate });
    const heard = new Float32Array(WINDOW);
    for (const [channel, ear] of this.#ears.entries()) {
      ear.getFloatTimeDomainData(heard);
      buffer.copyToChannel(heard.subarray(WINDOW - fresh), channel);
    }
    this.#taken = end;
    return buffer;
  }

  /** Renders up to an instant that is one step on, and returns the samples since the last batch, if they make one. */
  async reach(seconds: number): Promise<AudioBuffer | null> {
    await this.#renderTo(Math.floor((seconds * this.sampleRate) / BLOCK + 1e-6) * BLOCK);
    return this.#rendered - this.#taken >= BATCH ? this.#take() : null;
  }

  /** The last of it, once `reach` has come to the end. */
  async rest(): Promise<AudioBuffer | null> {
    await this.#renderTo(Math.ceil(this.#length / BLOCK) * BLOCK);
    return this.#taken < this.#length ? this.#take() : null;
  }
}
