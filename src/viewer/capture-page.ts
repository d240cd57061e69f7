// The page that `cyclorama render` drives.
import type { Engine } from '../index.ts';
import { Graphics } from '../render/index.ts';
import type { DisplayShot } from './capture-display.ts';
import type { MovieResult, MovieShot, Opened } from './record/movie-shot.ts';
import { describeFailure, engineFor, fetchManifest, runScripts, servedSource } from './served-scene.ts';
import { isArranged, playFirstClips } from './stage/clips.ts';
import type { Captured, Counts, Manifest, Shot, ShotResult } from './stage/manifest.ts';
import { addMissingPlugins } from './stage/plugins.ts';
import { holdStill, simulate } from './stage/script.ts';
import { Stage } from './stage/stage.ts';

/** Provided by the command. */
declare function showProgress(text: string): Promise<void>;
declare function readCache(key: string): Promise<unknown>;
declare function writeCache(key: string, value: object): Promise<void>;

/** Loads the scene, and runs it up to the shot's time. `seconds` is how much longer it will run. */
async function open(
  manifest: Manifest,
  shot: Shot,
  seconds?: number,
  prepare?: (engine: Engine) => void,
): Promise<Opened> {
  const source = await servedSource(manifest);
  const [canvas] = document.getElementsByTagName('canvas');
  // This browser's storage ends with it.
  const engine = await engineFor(source, canvas, manifest.draw, false);
  engine.scriptCache = (work) => work({ get: readCache, put: writeCache });
  holdStill(engine);
  prepare?.(engine);
  engine.reporter.listen(() => {});
  const formats = source.scripts.map(() => 'script');
  for (const load of source.models) {
    await load(engine, {
      onFormat: (format) => formats.push(format),
      onProgress: ({ loaded, total }) =>
        total && showProgress(`Reading ${source.title} ${Math.floor((100 * loaded) / total)}%`),
    });
  }
  await runScripts(engine, source, manifest);
  void showProgress('Drawing');
  // A script may have started loads that it did not wait for.
  if (source.scripts.length > 0) await engine.ready();
  await addMissingPlugins(engine);
  const plays = (shot.time ?? seconds) !== undefined && !isArranged(formats);
  if (plays) playFirstClips(engine.world, (shot.time ?? 0) + (seconds ?? 0));
  simulate(engine, shot.time ?? 0);
  // A frame of no length lets scripts place what they move, the camera included, before the scene is framed.
  engine.step(0, { draw: false });
  return { engine, canvas, authored: source.scripts.length > 0 };
}

async function draw(manifest: Manifest, shot: DisplayShot): Promise<ShotResult> {
  const { engine, canvas, authored } = await open(manifest, shot);
  const isPlain = !shot.layout && !shot.stereo;
  if (isPlain) new Stage(engine, { aspect: innerWidth / innerHeight }, authored, shot);
  const windows = isPlain ? [''] : (await import('./capture-display.ts')).showWindows(engine, canvas, authored, shot);
  const graphics = engine.get(Graphics);
  const pictures: Captured[] = [];
  const counts: Counts = { trianglesDrawn: 0, drawCalls: 0, visible: 0, occluded: 0, merged: 0, portalViews: 0 };
  for await (const name of windows) {
    if (name) void showProgress(`Drawing ${name}`);
    await engine.ready();
    // A whole step, so that plugins' render systems run. The canvas can be read only in the task that drew it.
    engine.step(0);
    const hasHtml =
      isPlain && !!document.querySelector('.cyclorama-panels')?.shadowRoot?.querySelector('.dock section');
    pictures.push({ name, png: hasHtml ? null : canvas.toDataURL().replace(/^[^,]*,/, '') });
    for (const key of Object.keys(counts) as (keyof Counts)[]) counts[key] += graphics.stats[key];
    // A camera's picture reaches a panel on the page only after the frame that drew it.
    if (hasHtml) await engine.ready();
  }
  const warnings = engine.reporter.reports.map(({ message }) => message);
  return { pictures, ...counts, backend: graphics.backend, warnings };
}

async function guarded<Result>(work: (manifest: Manifest) => Promise<Result>): Promise<Result | { failure: string }> {
  const manifest = await fetchManifest();
  const stray = new Promise<never>((_, reject) => {
    addEventListener('error', (event) => event.error && reject(event.error));
    addEventListener('unhandledrejection', (event) => reject(event.reason));
  });
  try {
    return await Promise.race([work(manifest), stray]);
  } catch (error) {
    return { failure: await describeFailure(error, manifest.scripts[0]?.name ?? manifest.title) };
  }
}

export function capture(shot: DisplayShot): Promise<ShotResult> {
  return guarded((manifest) => draw(manifest, shot));
}

export function film(shot: MovieShot): Promise<MovieResult> {
  return guarded(async (manifest) =>
    (await import('./record/film.ts')).film(shot, (prepare) =>
      open(manifest, shot, shot.duration ?? Infinity, prepare),
    ),
  );
}
