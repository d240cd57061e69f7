// Where a voice's signal comes from.

/** Where and how a feed begins. */
export interface Cue {
  /** On the audio clock. */
  readonly when: number;
  /** Seconds into the sound. */
  readonly position: number;
  readonly rate: number;
  readonly loop: boolean;
}

export interface Feed {
  readonly node: AudioNode;
  /** Resolves when it has run out or has been stopped, and rejects if it cannot be played. Either disconnects it. */
  readonly over: Promise<unknown>;
  steer(rate: number, loop: boolean): void;
  stopAfter(seconds: number): void;
}

/** The time constant of changes of pitch, which hides the steps from frame to frame. */
const GLIDE = 0.025;

export function bufferFeed(context: BaseAudioContext, buffer: AudioBuffer, cue: Cue): Feed {
  let { rate } = cue;
  const node = new AudioBufferSourceNode(context, { buffer, loop: cue.loop, playbackRate: rate });
  const over = new Promise((resolve) => node.addEventListener('ended', resolve)).then(() => node.disconnect());
  // On whole samples, since playing between them would take off some treble.
  const whole = (seconds: number, { sampleRate }: { sampleRate: number }): number =>
    Math.round(seconds * sampleRate) / sampleRate;
  node.start(whole(cue.when, context), whole(cue.position, buffer));
  return {
    node,
    over,
    steer(next, loop) {
      if (node.loop !== loop) node.loop = loop;
      if (Math.abs(next / rate - 1) < 1e-4) return;
      rate = next;
      node.playbackRate.setTargetAtTime(rate, context.currentTime, GLIDE);
    },
    stopAfter: (seconds) => node.stop(context.currentTime + seconds),
  };
}

/** In seconds. After a seek, the first of what is decoded may be noise, so a stream waits and then fades in. */
const SETTLE = 0.04;

/** Chromium frees no element's node before its context closes, so each is used again. */
const spareNodes = new WeakMap<AudioContext, MediaElementAudioSourceNode[]>();

/** A media element decodes the file as it goes. */
export function streamFeed(context: AudioContext, file: Blob, cue: Cue): Feed {
  const spares = spareNodes.get(context) ?? [];
  spareNodes.set(context, spares);
  const node = spares.pop() ?? context.createMediaElementSource(new Audio());
  const element = node.mediaElement;
  // The voice's own fade is over before an element gets going.
  const gate = node.connect(new GainNode(context, { gain: cue.position > 0.001 ? 0 : 1 })) as GainNode;
  const url = URL.createObjectURL(file);
  const finished = new AbortController();
  const { signal } = finished;
  const steer = (rate: number, loop: boolean): void => {
    if (signal.aborted) return;
    // The range that browsers accept. Each change flushes their resampler, so small ones are left out.
    const allowed = Math.min(Math.max(rate, 1 / 16), 16);
    if (Math.abs(allowed / element.playbackRate - 1) > 0.005) element.playbackRate = allowed;
    if (element.loop !== loop) element.loop = loop;
  };
  let stop!: () => void;
  const over = new Promise<void>((resolve, reject) => {
    stop = () => resolve();
    const fail = (): void => reject(new Error(element.error?.message || 'the browser refused it'));
    element.addEventListener('ended', stop, { signal });
    element.addEventListener('error', fail, { signal });
  }).finally(() => {
    finished.abort();
    clearTimeout(starting);
    for (const each of [node, gate]) each.disconnect();
    element.removeAttribute('src');
    element.load();
    URL.revokeObjectURL(url);
    spares.push(node);
  });
  const open = (): void => void gate.gain.setTargetAtTime(1, context.currentTime + SETTLE, SETTLE);
  element.addEventListener('playing', open, { once: true, signal });
  element.src = url;
  element.preservesPitch = false;
  element.currentTime = cue.position;
  steer(cue.rate, cue.loop);
  // Some browsers unlock each element apart, so one that is refused tries again at the next gesture.
  const begin = (): void =>
    void element.play().catch((error) => {
      if (error.name === 'NotAllowedError') addEventListener('click', begin, { once: true, signal });
    });
  const starting = setTimeout(begin, (cue.when - context.currentTime) * 1000);
  return { node: gate, over, steer, stopAfter: (seconds) => void setTimeout(stop, seconds * 1000) };
}
