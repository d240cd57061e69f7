// Runs in the page: records an engine through an OfflineAudioContext, and measures the recording.
import { Camera, createEngine } from 'cyclorama';
import { audio, SoundSource, Sounds, sound } from 'cyclorama/audio';

export * from 'cyclorama';
export * from 'cyclorama/audio';
export { ChaseCamera } from 'cyclorama/cameras';
export { restore, snapshot } from '../../src/saving/index.ts';

export const RATE = 48000;
/** A whole number of Web Audio's blocks, so that frames fall exactly where they are asked for. */
export const FRAME = 768 / RATE;
/** The RMS of the synth `tone`. */
export const TONE = 0.5 / Math.SQRT2;

export class Signal {
  constructor(readonly data: Float32Array) {}

  cut(from: number, to: number) {
    return new Signal(this.data.subarray(Math.round(from * RATE), Math.round(to * RATE)));
  }

  get rms() {
    return Math.sqrt(this.data.reduce((sum, value) => sum + value * value, 0) / this.data.length);
  }

  get mean() {
    return this.data.reduce((sum, value) => sum + value, 0) / this.data.length;
  }

  /** From its rising zero crossings. */
  get frequency() {
    const { data } = this;
    const crossings = [];
    for (let i = 1; i < data.length; i++)
      if (data[i - 1] < 0 && data[i] >= 0) crossings.push(i - data[i] / (data[i] - data[i - 1]));
    return ((crossings.length - 1) * RATE) / (crossings.at(-1) - crossings[0]);
  }

  /** The amplitude of one frequency. */
  at(frequency: number) {
    let [x, y] = [0, 0];
    this.data.forEach((value, i) => {
      const weighed = value * (1 - Math.cos((2 * Math.PI * i) / this.data.length));
      x += weighed * Math.cos((2 * Math.PI * frequency * i) / RATE);
      y += weighed * Math.sin((2 * Math.PI * frequency * i) / RATE);
    });
    return (2 * Math.hypot(x, y)) / this.data.length;
  }

  onset(threshold = 1e-3) {
    return this.data.findIndex((value) => Math.abs(value) > threshold) / RATE;
  }

  /** The largest second difference, which a click makes far larger than a low tone does. */
  get roughness() {
    return this.data.reduce(
      (most, v, i, all) => (i < 2 ? 0 : Math.max(most, Math.abs(v - 2 * all[i - 1] + all[i - 2]))),
      0,
    );
  }
}

export const tone = (frequency = 1000) => sound({ synth: 'tone', frequency });
/** Each sample is its own time in tenths of a second, so a recording shows where it was played from. */
export const ramp = (seconds: number) =>
  sound({ samples: Float32Array.from({ length: seconds * RATE }, (_, i) => i / RATE / 10), sampleRate: RATE });

let hrtf: Promise<PannerNode> | undefined;

/**
 * Chromium deadlocks if an offline context waits for its HRTF tables before their thread has begun to load them, as on a
 * busy machine. A live context never waits, so one is played until it has them. Its panner keeps them loaded.
 */
export function loadHrtf() {
  hrtf ??= (async () => {
    const context = new AudioContext({ sampleRate: RATE });
    const [tone, analyser] = [new OscillatorNode(context), new AnalyserNode(context)];
    const panner = new PannerNode(context, { panningModel: 'HRTF' });
    tone.connect(panner).connect(analyser);
    tone.start();
    const heard = new Float32Array(analyser.fftSize);
    while (!heard.some(Boolean)) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      analyser.getFloatTimeDomainData(heard);
    }
    await context.suspend();
    return panner;
  })();
  return hrtf;
}

/** `build` may return a function that runs before each frame, with the time that the frame will have. */
export async function record(seconds: number, build, options = {}) {
  if (options.panning === 'hrtf') await loadHrtf();
  const context = new OfflineAudioContext(2, Math.round(seconds * RATE), RATE);
  const engine = await createEngine({ plugins: [audio({ context, panning: 'stereo', ...options })] });
  engine.reporter.listen(() => {});
  const { world } = engine;
  const camera = world.spawn({}, Camera());
  const sounds = engine.get(Sounds);
  const source = (position, fields = {}, more = {}) =>
    world.spawn({ position, ...more }, SoundSource({ sound: tone(), loop: true, ...fields }));
  const each = await build({ engine, world, camera, sounds, source });
  await engine.ready();
  const stats = [];
  const step = async (frame: number) => {
    if (typeof each === 'function') await each(frame * FRAME, frame);
    engine.step(frame === 0 ? 0 : FRAME);
    stats.push({ ...sounds.stats });
  };
  await step(0);
  const failures = [];
  for (let frame = 1; (frame + 0.5) * FRAME < seconds; frame++) {
    context
      .suspend((frame * 768 - 0.5) / RATE)
      .then(() => step(frame))
      .catch((error) => failures.push(error))
      .then(() => context.resume());
  }
  const buffer = await context.startRendering();
  if (failures.length > 0) throw failures[0];
  const [left, right] = [0, 1].map((channel) => new Signal(buffer.getChannelData(channel)));
  const warnings = engine.reporter.reports.map(({ message }) => message);
  engine.dispose();
  /** The power of both ears, as a share of the tone's own. */
  const level = (from = seconds - 0.1, to = seconds) =>
    Math.hypot(left.cut(from, to).rms, right.cut(from, to).rms) / TONE;
  return { left, right, level, stats, warnings };
}
