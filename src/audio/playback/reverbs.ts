import { Random } from '../../core/random.ts';
import { type Graph, SMOOTHING } from './output.ts';

export interface Room {
  readonly decay: number;
  readonly damping: number;
}

/** The first echoes come after this many seconds. */
const PRE_DELAY = 0.012;
/** `damping` acts above this frequency. */
const TREBLE = 2500;
/** Reverbs that have fallen silent are kept, up to this many, since making one takes milliseconds. */
const MOST_KEPT = 8;

/** Decaying noise, different for each ear, that passes as much power below `TREBLE` as it is given. */
function impulseOf(context: BaseAudioContext, { decay, damping }: Room): AudioBuffer {
  const { sampleRate } = context;
  const first = Math.round(PRE_DELAY * sampleRate);
  const buffer = new AudioBuffer({ numberOfChannels: 2, length: first + Math.ceil(decay * sampleRate), sampleRate });
  const [bassFall, trebleFall] = [decay, decay * (1 - 0.9 * damping)].map((time) => 0.001 ** (1 / (time * sampleRate)));
  const follow = 1 - Math.exp((-2 * Math.PI * TREBLE) / sampleRate);
  // Uniform noise has a power of a third, and each ear gets half.
  const level = Math.sqrt(1.5 * (1 - bassFall ** 2));
  const random = new Random('reverb');
  for (const channel of [0, 1]) {
    const data = buffer.getChannelData(channel);
    for (let i = first, once = 0, twice = 0, bass = level, treble = level; i < data.length; i++) {
      const noise = random.next() * 2 - 1;
      once += (noise - once) * follow;
      twice += (once - twice) * follow;
      data[i] = twice * bass + (noise - twice) * treble;
      bass *= bassFall;
      treble *= trebleFall;
    }
  }
  return buffer;
}

interface Reverb {
  readonly send: GainNode;
  readonly convolver: ConvolverNode;
  wanted: number;
  level: number;
  /** When it was last fed, on the audio clock. Undefined while it is cut off. */
  fedAt: number | undefined;
}

/** One convolver for each kind of room that the listener is in, or has just left. */
export class Reverbs {
  readonly #reverbs = new Map<string, Reverb>();

  /** Asks for a room in this frame. */
  want({ context, input }: Graph, room: Room, level: number): void {
    // Rounded, so that a decay which is animated does not make a convolver at each frame.
    const key = `${Math.round(Math.log(room.decay) * 20)} ${Math.round(room.damping * 10)}`;
    let reverb = this.#reverbs.get(key);
    if (!reverb) {
      const convolver = new ConvolverNode(context, { disableNormalization: true, buffer: impulseOf(context, room) });
      reverb = { send: new GainNode(context, { gain: 0 }), convolver, wanted: 0, level: 0, fedAt: undefined };
      reverb.send.connect(convolver).connect(input);
      this.#reverbs.set(key, reverb);
    }
    reverb.wanted += level;
  }

  /** Sets the levels that were asked for, and fades the rest. Their tails ring on. */
  update({ context, room }: Graph): void {
    const now = context.currentTime;
    for (const [key, reverb] of this.#reverbs) {
      const { send, wanted } = reverb;
      if (wanted > 0 && reverb.fedAt === undefined) room.connect(send);
      if (wanted > 0) reverb.fedAt = now;
      if (wanted !== reverb.level) send.gain.setTargetAtTime(wanted, now, SMOOTHING);
      reverb.level = wanted;
      reverb.wanted = 0;
      if (reverb.fedAt !== undefined && now > reverb.fedAt + 10 * SMOOTHING) {
        room.disconnect(send);
        reverb.fedAt = undefined;
      }
      if (reverb.fedAt === undefined && this.#reverbs.size > MOST_KEPT) this.#reverbs.delete(key);
    }
  }
}
