// The arithmetic of voice, with no Web Audio in it.

/** Packets a second. */
export const PACKET_RATE = 50;
/** Below this root mean square, about -48 dB, is silence. */
export const SILENCE = 0.004;
/** Packets that are still sent after the last loud one, and those that are kept to go before the first. */
const [HANGOVER, LEAD_IN] = [15, 2];

export function loudnessOf(samples: Float32Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / (samples.length || 1));
}

/** From 0 at silence to 1 at a shout, by decibels. */
export function levelAt(loudness: number): number {
  return Math.min(Math.max(Math.log10(loudness / SILENCE) / 2, 0), 1) || 0;
}

/** Lets speech through, with its soft start and end, and nothing between. */
export class Gate<Frame> {
  #left = 0;
  #before: Frame[] = [];

  get isOpen(): boolean {
    return this.#left > 0;
  }

  /** Returns the frames to send now. */
  pass(frame: Frame, loudness: number): Frame[] {
    this.#left = loudness > SILENCE ? HANGOVER + 1 : Math.max(this.#left - 1, 0);
    if (this.isOpen) return [...this.#before.splice(0), frame];
    this.#before = [...this.#before, frame].slice(-LEAD_IN);
    return [];
  }

  shut(): void {
    this.#left = this.#before.length = 0;
  }
}

/** Changes the rate of a stream. Web Audio would do so for each packet by itself, with a click between them. */
export class Resampler {
  #last = 0;
  /** Of the next sample out, in samples in, from `#last`. */
  #phase = 0;

  /** `step` is the rate in over the rate out. */
  run(samples: Float32Array, step: number): Float32Array<ArrayBuffer> {
    const out = new Float32Array(Math.max(Math.ceil((samples.length - this.#phase) / step - 1e-9), 0));
    for (let i = 0; i < out.length; i++) {
      const place = this.#phase + i * step;
      const at = Math.floor(place);
      const from = at > 0 ? samples[at - 1] : this.#last;
      out[i] = from + (samples[at] - from) * (place - at);
    }
    this.#phase = Math.max(this.#phase + out.length * step - samples.length, 0);
    this.#last = samples.at(-1) ?? this.#last;
    return out;
  }
}

/** Has a packet start as `other` does, and turn into itself. */
export function blendFrom(samples: Float32Array, other: Float32Array): void {
  const length = Math.min(samples.length, other.length) >> 2;
  for (let i = 0; i < length; i++) samples[i] = other[i] + ((samples[i] - other[i]) * i) / length;
}
