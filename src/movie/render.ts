import { FIXED_RATE } from '../core/clock.ts';
import { field, invalid } from '../core/fields.ts';
import type { Progress } from '../core/plugin.ts';
import { Schema } from '../core/schema.ts';
import type { Engine } from '../engine.ts';
import { Graphics } from '../render/index.ts';
import { type Encoder, type MovieWrite, openEncoder } from './encoder.ts';
import { fly } from './flight.ts';
import {
  FPS_RANGE,
  frameCount,
  LONGEST_MOVIE,
  MOVIE_FORMATS,
  MOVIE_QUALITIES,
  type MovieFormat,
  type MovieQuality,
  USUAL_FPS,
} from './formats.ts';
import type { CameraPath } from './paths.ts';
import { Soundtrack } from './soundtrack.ts';

export interface MovieOptions {
  /** In seconds. Unless given, the path's. */
  duration?: number;
  /** 30 unless given. */
  fps?: number;
  /** `webm` unless given. */
  format?: MovieFormat;
  quality?: MovieQuality;
  /** Unless given, the active camera is used. */
  path?: CameraPath;
  /** Takes the file piece by piece, so that it is never whole in memory. */
  write?: MovieWrite;
  /** After each frame. */
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

export interface Movie {
  /** Null if it went to `write`. */
  readonly file: Blob | null;
  readonly frames: number;
  /** Of those frames. */
  readonly duration: number;
  readonly codecs: { readonly video: string; readonly audio: string | null };
}

type Settings = Required<Pick<MovieOptions, 'duration' | 'fps' | 'format' | 'quality'>>;

const settingsSchema = new Schema<Settings, Partial<Settings>>('movie options', {
  duration: field.number({ min: 0, max: LONGEST_MOVIE }),
  fps: field.number({ default: USUAL_FPS, ...FPS_RANGE }),
  format: field.choice(...MOVIE_FORMATS),
  quality: field.choice(...MOVIE_QUALITIES),
});

/** Sums of frame times fall just short of the instants that they stand for. */
const ROUNDING = 1e-9;

/** The instants at which to step after `from`, up to `to`. They include each of the engine's fixed steps, so that no script can tell the movie's rate. */
function* instantsBetween(from: number, to: number): Generator<number> {
  for (let tick = Math.floor(from * FIXED_RATE + ROUNDING) + 1; tick / FIXED_RATE < to - ROUNDING; tick++)
    yield tick / FIXED_RATE;
  if (to > from) yield to;
}

/** Holds the engine's own loop and the governor, until the returned function is called. */
function takeOver(engine: Engine): () => void {
  const { governor } = engine.get(Graphics);
  const [{ running }, { enabled }] = [engine, governor];
  engine.stop();
  governor.enabled = false;
  return () => {
    governor.enabled = enabled;
    if (running && !engine.disposed) engine.start();
  };
}

/**
 * Steps the engine, and encodes its canvas. Frame k shows the world k / fps seconds on from now, with all that it needs loaded,
 * however long that takes. The movie has sound if `audio()` was given an `OfflineAudioContext`.
 */
export async function renderMovie(engine: Engine, options: MovieOptions = {}): Promise<Movie> {
  const { path, write, onProgress, signal, ...given } = options;
  const settings = settingsSchema.merge(settingsSchema.defaults, {
    ...given,
    duration: given.duration ?? path?.duration,
  });
  if (settings.duration === 0)
    throw invalid('movie options.duration', 'a time above 0, or a path that takes one', given.duration);
  const { fps } = settings;
  const frames = frameCount(settings.duration, fps);
  const { canvas } = engine.get(Graphics);
  const start = engine.clock.time;
  let now = start;
  const endings = [takeOver(engine)];
  let encoder: Encoder | undefined;
  try {
    if (path) endings.unshift(fly(engine, path, () => now - start));
    // The canvas takes its size.
    await engine.ready();
    const sound = Soundtrack.of(engine, frames / fps);
    encoder = await openEncoder({ ...settings, canvas, frames, sampleRate: sound?.sampleRate, write });
    for (let frame = 0; frame < frames; frame++) {
      signal?.throwIfAborted();
      await engine.ready();
      // A canvas can be read only in the task that drew it.
      engine.step(0);
      await encoder.addFrame(frame);
      onProgress?.({ loaded: frame + 1, total: frames });
      for (const instant of instantsBetween(now, start + (frame + 1) / fps)) {
        if (sound) await encoder.addSound(await sound.reach(instant - start));
        const dt = instant - now;
        now = instant;
        engine.step(dt, { draw: false });
      }
    }
    if (sound) await encoder.addSound(await sound.rest());
    return { file: await encoder.finish(), frames, duration: frames / fps, codecs: encoder.codecs };
  } catch (error) {
    await encoder?.cancel();
    throw error;
  } finally {
    for (const end of endings) end();
  }
}
