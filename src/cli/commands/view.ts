import { once } from 'node:events';
import open from 'open';
import type { DrawOptions } from '../../viewer/stage/manifest.ts';
import type { SceneFlags } from '../flags.ts';
import { printResult, printWarnings } from '../output.ts';
import { findScene } from '../scenes.ts';
import { listen } from '../server/http.ts';
import { sceneRoutes } from '../server/scene-server.ts';

interface ViewFlags extends SceneFlags, Required<DrawOptions> {
  port?: number;
  open: boolean;
}

const USUAL_PORT = 4360;

/** Serves until interrupted. */
export async function view(names: string[], flags: ViewFlags): Promise<void> {
  const scenes = names.map((name) => findScene(name, flags));
  const { backend, lod, occlusion, governor } = flags;
  const routes = await sceneRoutes('viewer', scenes, flags, { backend, lod, occlusion, governor });
  const server = await (flags.port === undefined
    ? listen(routes, USUAL_PORT).catch(() => listen(routes, 0))
    : listen(routes, flags.port));
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  printResult(server.url);
  if (process.stderr.isTTY) process.stderr.write('Press Ctrl+C to stop.\n');
  if (flags.open) open(server.url).catch(() => printWarnings(['no browser opened; visit the address yourself']));
  await stopped;
  server.close();
}
