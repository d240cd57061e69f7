import { Vector3 } from 'three';
import type { Feed } from './feeds.ts';
import { type Graph, SMOOTHING } from './output.ts';
import { PANNERS, type Panner, type Panning } from './panners.ts';

/** How a voice sounds at one moment. */
export interface Mix {
  gain: number;
  /** From 0 to 1. */
  muffle: number;
  /** Of unit length, in the listener's own space, so that no large coordinate reaches single precision. */
  readonly direction: Vector3;
}

/** What is left behind a wall: this share of the level, below this frequency. */
const MUFFLED = { gain: 0.4, cutoff: 600, smoothing: 0.06 };
/** By then a fade has fallen by 70 dB. */
const FADE = 8 * SMOOTHING;

/** One sound's way through Web Audio: its level, and if it is positional, a filter and a panner. */
export class Voice {
  readonly feed: Feed;
  readonly positional: boolean;
  /** Whether its feed has run out. */
  ended = false;
  readonly #context: BaseAudioContext;
  readonly #level: GainNode;
  readonly #filter: BiquadFilterNode | undefined;
  readonly #panner: Panner | undefined;
  readonly #sent: Mix;
  /** Its level is not changed before its fade has begun. */
  readonly #from: number;

  /** With no `panning` it is not positional. With no time to `fadeIn` from, it starts at full level, which keeps an attack sharp. */
  constructor({ context, input, room }: Graph, feed: Feed, mix: Mix, fadeIn: number | undefined, panning?: Panning) {
    this.feed = feed;
    this.positional = panning !== undefined;
    this.#context = context;
    this.#sent = { gain: levelOf(mix), muffle: mix.muffle, direction: new Vector3().copy(mix.direction) };
    this.#level = new GainNode(context, { gain: fadeIn === undefined ? this.#sent.gain : 0 });
    this.#from = fadeIn ?? 0;
    if (fadeIn !== undefined) this.#level.gain.setTargetAtTime(this.#sent.gain, fadeIn, SMOOTHING);
    if (panning) {
      const mono = { channelCount: 1, channelCountMode: 'explicit' } as const;
      this.#filter = new BiquadFilterNode(context, { ...mono, frequency: this.#cutoff(mix.muffle), Q: -3 });
      this.#panner = PANNERS[panning](context, mix.direction);
      this.#filter.frequency.automationRate = 'k-rate';
      feed.node.connect(this.#filter).connect(this.#level).connect(this.#panner.node).connect(input);
      this.#level.connect(room);
    } else feed.node.connect(this.#level).connect(input);
    const end = (): void => {
      this.ended = true;
    };
    // With nothing to feed them, the other nodes ring out and are collected.
    feed.over.then(end, end);
  }

  /** At half the sample rate, the filter passes everything. */
  #cutoff(muffle: number): number {
    const open = this.#context.sampleRate / 2;
    return open * (MUFFLED.cutoff / open) ** muffle;
  }

  /** Sends only what has changed enough to be heard. */
  update(mix: Mix): void {
    const sent = this.#sent;
    const now = this.#context.currentTime;
    const gain = levelOf(mix);
    if (Math.abs(gain - sent.gain) > 0.003 * gain) {
      sent.gain = gain;
      this.#level.gain.setTargetAtTime(gain, Math.max(now, this.#from), SMOOTHING);
    }
    if (!this.#filter || !this.#panner) return;
    if (mix.muffle !== sent.muffle) {
      sent.muffle = mix.muffle;
      this.#filter.frequency.setTargetAtTime(this.#cutoff(mix.muffle), now, MUFFLED.smoothing);
    }
    if (sent.direction.distanceToSquared(mix.direction) < 1e-4) return;
    this.#panner.aim(sent.direction.copy(mix.direction));
  }

  release(): void {
    if (this.ended) return;
    this.#level.gain.setTargetAtTime(0, Math.max(this.#context.currentTime, this.#from), SMOOTHING);
    this.feed.stopAfter(FADE);
  }
}

function levelOf({ gain, muffle }: Mix): number {
  return gain * MUFFLED.gain ** muffle;
}
