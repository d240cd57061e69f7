import { type Sounds, standIns, unheard } from '../service.ts';
import type { Panning } from './panners.ts';

/** The nodes that all voices lead to. */
export interface Graph {
  readonly context: BaseAudioContext;
  /** Takes what is to be heard. */
  readonly input: AudioNode;
  /** Takes what rooms may echo. It leads only to reverbs. */
  readonly room: AudioNode;
  /** All of it, before this participant's volume. */
  readonly mix: AudioNode;
  /** In place of the plugin's own choice. */
  readonly panning?: Panning;
}

/** Browsers differ in which of these count as a gesture. */
const GESTURES = ['pointerdown', 'pointerup', 'touchend', 'click', 'keydown'];
/** Sums are left as they are up to `KNEE`, and are rounded off from there to `HEADROOM`. */
const [KNEE, HEADROOM] = [0.8, 4];
/** The time constant of changes of level, in seconds. */
export const SMOOTHING = 0.015;

/** A compressor node would delay all sound, and raise the level of what is quiet. */
function softClip(context: BaseAudioContext): WaveShaperNode {
  const curve = Float32Array.from({ length: 1025 }, (_, i) => {
    const x = (i / 512 - 1) * HEADROOM;
    const over = Math.abs(x) - KNEE;
    return over <= 0 ? x : Math.sign(x) * (KNEE + (1 - KNEE) * Math.tanh(over / (1 - KNEE)));
  });
  return new WaveShaperNode(context, { curve });
}

export function isLive(context: BaseAudioContext): context is AudioContext {
  return !('startRendering' in context);
}

/** The audio context, which is opened on first need and unlocked by the first gesture. */
export class Output {
  volume = 1;
  muted = false;
  readonly #given: BaseAudioContext | null | undefined;
  readonly #engine: object;
  readonly #closed = new AbortController();
  #graph: (Graph & { level: GainNode }) | undefined;

  /** `engine` is only a key, by which commands silence it or give it a context. */
  constructor(given: BaseAudioContext | null | undefined, engine: object) {
    this.#given = given ?? (typeof AudioContext === 'function' ? given : null);
    this.#engine = engine;
  }

  get state(): Sounds['state'] {
    if (this.#given === null || this.#closed.signal.aborted || unheard.has(this.#engine)) return 'silent';
    const context = this.#graph?.context;
    if (!context) return 'idle';
    if (context.state === 'closed') return 'silent';
    if (standIns.get(this.#engine)?.rolling === false) return 'waiting';
    return context.state === 'running' || !isLive(context) ? 'running' : 'waiting';
  }

  /** Whether the gesture has come, and the device has yet to start. */
  get isUnlocking(): boolean {
    return this.state === 'waiting' && !standIns.has(this.#engine) && navigator.userActivation?.isActive === true;
  }

  open(): Graph | undefined {
    if (this.state === 'silent') return undefined;
    if (this.#graph) return this.#graph;
    const standIn = standIns.get(this.#engine)?.context;
    const context = standIn ?? this.#given ?? new AudioContext();
    // Left to itself, it would widen to a surround file's channels, and mix every other sound down with that.
    const input = new GainNode(context, { gain: 1 / HEADROOM, channelCount: 2, channelCountMode: 'explicit' });
    const level = new GainNode(context, { gain: this.muted ? 0 : this.volume });
    const mix = input.connect(softClip(context));
    mix.connect(level).connect(context.destination);
    // A movie is as likely to meet loudspeakers, and Chromium's offline HRTF can deadlock.
    this.#graph = { context, input, room: new GainNode(context), mix, level, panning: standIn && 'stereo' };
    if (isLive(context)) this.#unlockOnGesture(context);
    return this.#graph;
  }

  #unlockOnGesture(context: AudioContext): void {
    // Ours is resumed after any interruption, such as a call. A caller may suspend theirs on purpose.
    let isTheirs = false;
    const { signal } = this.#closed;
    const follow = (): void => {
      isTheirs ||= context === this.#given && context.state === 'running';
    };
    const unlock = (): void => {
      if (!isTheirs && this.state === 'waiting') context.resume().catch(() => {});
    };
    follow();
    context.addEventListener('statechange', follow, { signal });
    for (const type of GESTURES) addEventListener(type, unlock, { capture: true, passive: true, signal });
  }

  setLevel(volume: number, muted: boolean): void {
    this.volume = volume;
    this.muted = muted;
    this.#graph?.level.gain.setTargetAtTime(muted ? 0 : volume, this.#graph.context.currentTime, SMOOTHING);
  }

  close(): void {
    this.#closed.abort();
    this.#graph?.level.disconnect();
    const context = this.#graph?.context;
    if (context && !this.#given && isLive(context)) context.close().catch(() => {});
  }
}
