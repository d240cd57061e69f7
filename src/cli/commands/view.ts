import open from 'open';
import { CycloramaError } from '../../core/errors.ts';
import { usersFolder } from '../../files/cache/disk.ts';
import { BRIDGE_PATH, DeviceBridge } from '../../server/devices/bridge.ts';
import type { DrawOptions } from '../../viewer/stage/manifest.ts';
import type { LeadFlags } from '../cluster/lead.ts';
import { openLab } from '../lab.ts';
import { printNews, printResult, printWarnings } from '../output.ts';
import { findScene } from '../scenes.ts';
import { listen } from '../server/http.ts';
import { networkFor } from '../server/network.ts';
import { SAVE_PATH, sceneRoutes } from '../server/scene-server.ts';
import { interrupted, qrCode } from '../terminal.ts';

interface ViewFlags extends Required<DrawOptions>, Omit<LeadFlags, keyof DrawOptions> {
  display?: string;
}

const OF_DISPLAYS = [
  'stereo',
  'swapEyes',
  'testPattern',
  'join',
  'name',
  'secret',
  'barrierTimeout',
  'checkSync',
] as const;

/** Serves until interrupted. */
export async function view(names: string[], flags: ViewFlags): Promise<void> {
  const scenes = names.map((name) => findScene(name, flags));
  if (flags.display !== undefined) return (await import('../cluster/lead.ts')).lead(scenes, flags.display, flags);
  const stray = OF_DISPLAYS.find((key) => flags[key] !== undefined);
  if (stray) {
    const flag = stray.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new CycloramaError('no-display', `--${flag} is for a display`, { remedy: 'Give --display too.' });
  }
  const { backend, lod, occlusion, governor } = flags;
  const source = await openLab(flags, null, (message) => printWarnings([message]));
  const bridge = source && new DeviceBridge(source);
  const network = await networkFor(flags, usersFolder());
  // Behind a proxy, everybody seems to be on this machine.
  const offers = { devices: source !== null, saving: !network.publicUrl };
  const routes = await sceneRoutes('viewer', scenes, flags, { backend, lod, occlusion, governor }, offers);
  const server = await listen(routes, flags.port, {
    network,
    writable: ({ pathname }) => pathname.startsWith(SAVE_PATH),
    upgrade: ({ pathname }, ...connection) =>
      bridge && pathname === BRIDGE_PATH ? bridge.upgrade(...connection) : 404,
  });
  const stopped = interrupted();
  printResult(flags.host || flags.bind ? `${server.url}\n\n${qrCode(server.url)}` : server.url);
  if (process.stderr.isTTY) process.stderr.write('Press Ctrl+C to stop.\n');
  if (flags.open) open(server.url).catch(() => printWarnings(['no browser opened; visit the address yourself']));
  source?.tellOfLinks(printNews);
  await stopped;
  bridge?.close();
  server.close();
  await source?.close();
}
