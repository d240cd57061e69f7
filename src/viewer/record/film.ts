// What `cyclorama render` does in its page for a movie.
import { type StandIn, standIns, unheard } from '../../audio/service.ts';
import type { Engine } from '../../index.ts';
import { LONGEST_MOVIE } from '../../movie/formats.ts';
import { renderMovie } from '../../movie/render.ts';
import { Graphics } from '../../render/index.ts';
import { direct } from './direction.ts';
import type { CameraKind, MovieResult, MovieShot, Opened } from './movie-shot.ts';

/** Provided by the command. */
declare function showFrames(done: number, total: number, camera: CameraKind): Promise<void>;
declare function writeMovie(data: Uint8Array, position: number): Promise<void>;

const SAMPLE_RATE = 48_000;

export async function film(
  shot: MovieShot,
  open: (prepare: (engine: Engine) => void) => Promise<Opened>,
): Promise<MovieResult> {
  const { fps, format, quality } = shot;
  // It has to be there before the scene is, and so before its length is known. Nothing reads its own channel.
  const longest = (shot.duration ?? LONGEST_MOVIE) + 1 / fps + 1;
  const standIn: StandIn = {
    context: new OfflineAudioContext(1, Math.ceil(longest * SAMPLE_RATE), SAMPLE_RATE),
    rolling: false,
  };
  const opened = await open((engine) => {
    if (shot.sound === false) return;
    standIns.set(engine, standIn);
    unheard.delete(engine);
  });
  const { engine } = opened;
  const graphics = engine.get(Graphics);
  graphics.resolutionScale = shot.scale;
  const { camera, path, duration } = direct(opened, shot, innerWidth / innerHeight);
  standIn.rolling = true;
  const { file: _, ...movie } = await renderMovie(engine, {
    ...{ fps, format, quality, path, write: writeMovie },
    duration: Math.min(duration, LONGEST_MOVIE),
    onProgress: ({ loaded, total }) => void showFrames(loaded, total ?? loaded, camera),
  });
  const { backend, stats } = graphics;
  const warnings = engine.reporter.reports.map(({ message }) => message);
  if (duration > LONGEST_MOVIE)
    warnings.push(
      `The movie ends at its limit of ${LONGEST_MOVIE} s, out of ${Math.ceil(duration)}. Make another with --time.`,
    );
  if (format === 'mp4' && movie.codecs.video !== 'avc')
    warnings.push(
      `This browser cannot encode H.264 at that size, so the MP4 holds ${movie.codecs.video}, which fewer players know.`,
    );
  return { ...movie, camera, trianglesDrawn: stats.trianglesDrawn, drawCalls: stats.drawCalls, backend, warnings };
}
