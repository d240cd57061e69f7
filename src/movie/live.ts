// MediaRecorder, unlike WebCodecs, is there on a plain http page too.
import { isLive } from '../audio/playback/output.ts';
import { Sounds } from '../audio/service.ts';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import { Schema } from '../core/schema.ts';
import type { Engine } from '../engine.ts';
import { Graphics } from '../render/index.ts';
import { MOVIE_FORMATS, type MovieFormat, USUAL_FPS } from './formats.ts';
import { recorderType } from './recorder-types.ts';

export interface LiveOptions {
  /** `webm` unless given. */
  format?: MovieFormat;
  /** The most frames a second. 30 unless given. */
  fps?: number;
}

export interface LiveRecording {
  /** By the wall clock. */
  readonly seconds: number;
  readonly hasSound: boolean;
  /** Resolves after `stop`, or when it has ended by itself: at 1 GB, or with the engine. */
  readonly file: Promise<Blob>;
  /** Returns `file`. */
  stop(): Promise<Blob>;
}

const optionsSchema = new Schema<Required<LiveOptions>, LiveOptions>('recording options', {
  format: field.choice(...MOVIE_FORMATS),
  fps: field.number({ default: USUAL_FPS, min: 1, max: 120 }),
});

/** Encoding any more would take the scene's own frames from it. */
const MOST_PIXELS = 1920 * 1080;
const BITS_A_PIXEL = 0.15;
/** The whole file is in memory while it is given its index. */
const MOST_BYTES = 1e9;

/**
 * A canvas of one size that shows the latest frame. The renderer's own changes size with the window and the governor, and gives
 * no frames while the world is still.
 */
function mirror(engine: Engine, fps: number): { canvas: HTMLCanvasElement; tick(): void; stop(): void } {
  const graphics = engine.get(Graphics);
  const source = graphics.canvas;
  const [shownWidth, shownHeight] = graphics.shownSize;
  const scale = Math.min(Math.sqrt(MOST_PIXELS / (shownWidth * shownHeight)), devicePixelRatio);
  const [width, height] = graphics.shownSize.map((side) => 2 * Math.max(Math.round((side * scale) / 2), 1));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  let [seen, copied] = [graphics.stats.frames, -Infinity];
  const copy = (): void => {
    const fit = Math.min(width / source.width, height / source.height);
    // Rounding alone must leave no bar.
    const filling = (side: number, whole: number): number => (side > 0.99 * whole ? whole : side);
    const [across, down] = [filling(source.width * fit, width), filling(source.height * fit, height)];
    pen.fillRect(0, 0, width, height);
    pen.drawImage(source, (width - across) / 2, (height - down) / 2, across, down);
    copied = performance.now();
  };
  // A canvas can be read only in the task that drew it.
  const follow = (): void => {
    if (graphics.stats.frames !== seen) copy();
    seen = graphics.stats.frames;
  };
  const stop = engine.on('render', follow, { order: Number.MAX_VALUE, source: 'recorder' });
  return { canvas, stop, tick: () => performance.now() - copied > 1000 / fps && pen.drawImage(canvas, 0, 0) };
}

function soundOf(engine: Engine): { track: MediaStreamTrack; stop(): void } | undefined {
  const mix = engine.extensions(Sounds).at(-1)?.output;
  if (!mix || !isLive(mix.context)) return undefined;
  const { context } = mix;
  const outlet = mix.connect(new MediaStreamAudioDestinationNode(context)) as MediaStreamAudioDestinationNode;
  // A recorder waits for its first samples before it takes any picture.
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(outlet);
  silence.start();
  context.resume().catch(() => {});
  const stop = (): void => {
    silence.stop();
    mix.disconnect(outlet);
  };
  return { track: outlet.stream.getAudioTracks()[0], stop };
}

/** Records what a running engine shows and sounds, as it happens. Call it in a click, so that the browser lets sound start. */
export function recordLive(engine: Engine, options: LiveOptions = {}): LiveRecording {
  const { format, fps } = optionsSchema.merge(optionsSchema.defaults, options);
  if (!recorderType(format, true)) {
    const remedy = 'Try the other format, or another browser.';
    throw new CycloramaError('no-encoder', `this browser cannot record ${format}`, { remedy });
  }
  const picture = mirror(engine, fps);
  // A still world would give no first frame. This may have been called from within one, as by a panel's button.
  Promise.resolve()
    .then(() => engine.step(0))
    .catch((error) => engine.reporter.error(error, 'recorder'));
  const sound = soundOf(engine);
  const stream = new MediaStream([...picture.canvas.captureStream(fps).getTracks(), ...(sound ? [sound.track] : [])]);
  const recorder = new MediaRecorder(stream, {
    mimeType: recorderType(format, !!sound),
    videoBitsPerSecond: Math.max(picture.canvas.width * picture.canvas.height * fps * BITS_A_PIXEL, 1e6),
    // Players seek to key frames, of which there would otherwise be few.
    videoKeyFrameIntervalDuration: 2000,
  } as MediaRecorderOptions);
  const pieces: Blob[] = [];
  const started = performance.now();
  let [ended, bytes, failure]: [number | undefined, number, unknown] = [
    undefined,
    0,
    'it was stopped before its first frame',
  ];
  const end = (): void => void (recorder.state === 'inactive' || recorder.stop());
  const timer = setInterval(() => (engine.disposed || bytes > MOST_BYTES ? end() : picture.tick()), 1000 / fps);
  recorder.addEventListener('dataavailable', ({ data }) => {
    pieces.push(data);
    bytes += data.size;
  });
  recorder.addEventListener('error', ({ error }) => {
    failure = error;
  });
  const file = new Promise((resolve) => recorder.addEventListener('stop', resolve)).then(async () => {
    ended = performance.now();
    clearInterval(timer);
    for (const part of [picture, sound, ...stream.getTracks()]) part?.stop();
    if (bytes === 0)
      throw new CycloramaError('empty-recording', `nothing was recorded: ${messageOf(failure)}`, {
        remedy: 'Try again.',
      });
    const recorded = new Blob(pieces, { type: `video/${format}` });
    try {
      return await (await import('./seekable.ts')).seekable(recorded);
    } catch (error) {
      // It still plays from its start.
      engine.reporter.warn('not-seekable', `The recording could not be given an index: ${messageOf(error)}`);
      return recorded;
    }
  });
  recorder.start(1000);
  return {
    get seconds() {
      return ((ended ?? performance.now()) - started) / 1000;
    },
    hasSound: !!sound,
    file,
    stop() {
      end();
      return file;
    },
  };
}
