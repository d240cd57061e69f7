// The page that `cyclorama render` drives.
import { Graphics } from '../render/index.ts';
import { describeFailure, engineFor, fetchManifest, runScripts, servedSource } from './served-scene.ts';
import { isArranged, playFirstClips } from './stage/clips.ts';
import type { Manifest, Shot, ShotResult } from './stage/manifest.ts';
import { addMissingPlugins } from './stage/plugins.ts';
import { holdStill, simulate } from './stage/script.ts';
import { Stage } from './stage/stage.ts';

/** Provided by the command. */
declare function showProgress(text: string): Promise<void>;

async function draw(manifest: Manifest, shot: Shot): Promise<ShotResult> {
  const source = await servedSource(manifest);
  const [canvas] = document.getElementsByTagName('canvas');
  // This browser's storage ends with it.
  const engine = await engineFor(source, canvas, manifest.draw, false);
  holdStill(engine);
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
  if (shot.time !== undefined && !isArranged(formats)) playFirstClips(engine.world, shot.time);
  simulate(engine, shot.time ?? 0);
  // A frame of no length lets scripts place what they move, the camera included, before the scene is framed.
  engine.step(0, { draw: false });
  new Stage(engine, { aspect: innerWidth / innerHeight }, source.scripts.length > 0, shot);
  await engine.ready();
  const graphics = engine.get(Graphics);
  // A whole step, so that plugins' render systems run. The canvas can be read only in the task that drew it.
  engine.step(0);
  const hasHtml = !!document.querySelector('.cyclorama-panels')?.shadowRoot?.querySelector('.dock section');
  const png = hasHtml ? null : canvas.toDataURL().replace(/^[^,]*,/, '');
  const { trianglesDrawn, drawCalls, visible, occluded, merged, portalViews } = graphics.stats;
  const counts = { trianglesDrawn, drawCalls, visible, occluded, merged, portalViews };
  // A camera's picture reaches a panel on the page only after the frame that drew it.
  if (hasHtml) await engine.ready();
  const warnings = engine.reporter.reports.map(({ message }) => message);
  return { png, ...counts, backend: graphics.backend, warnings };
}

export async function capture(shot: Shot): Promise<ShotResult> {
  const manifest = await fetchManifest();
  const stray = new Promise<never>((_, reject) => {
    addEventListener('error', (event) => event.error && reject(event.error));
    addEventListener('unhandledrejection', (event) => reject(event.reason));
  });
  try {
    return await Promise.race([draw(manifest, shot), stray]);
  } catch (error) {
    return { failure: await describeFailure(error, manifest.scripts[0]?.name ?? manifest.title) };
  }
}
