import open from 'open';
import { usersFolder } from '../../files/cache/disk.ts';
import type { DrawOptions } from '../../viewer/stage/manifest.ts';
import type { SceneFlags } from '../flags.ts';
import { printResult, printWarnings } from '../output.ts';
import { findScene } from '../scenes.ts';
import { listen } from '../server/http.ts';
import { type NetworkFlags, networkFor } from '../server/network.ts';
import { sceneRoutes } from '../server/scene-server.ts';
import { interrupted, qrCode } from '../terminal.ts';

interface ViewFlags extends SceneFlags, NetworkFlags, Required<DrawOptions> {
  port?: number;
  open: boolean;
}

/** Serves until interrupted. */
export async function view(names: string[], flags: ViewFlags): Promise<void> {
  const scenes = names.map((name) => findScene(name, flags));
  const { backend, lod, occlusion, governor } = flags;
  const routes = await sceneRoutes('viewer', scenes, flags, { backend, lod, occlusion, governor });
  const server = await listen(routes, flags.port, { network: await networkFor(flags, usersFolder()) });
  const stopped = interrupted();
  printResult(flags.host || flags.bind ? `${server.url}\n\n${qrCode(server.url)}` : server.url);
  if (process.stderr.isTTY) process.stderr.write('Press Ctrl+C to stop.\n');
  if (flags.open) open(server.url).catch(() => printWarnings(['no browser opened; visit the address yourself']));
  await stopped;
  server.close();
}
