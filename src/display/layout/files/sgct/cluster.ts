// The configurations of SGCT, the Simple Graphics Cluster Toolkit: its JSON, and the XML of version 2.
import { Vector3 } from 'three';
import { invalid } from '../../../../core/fields.ts';
import type { Vec2, Vec3 } from '../../../../core/math.ts';
import { Faults, quote } from '../../../../files/faults.ts';
import { checkLimit } from '../../limits.ts';
import type { DisplayLayout, StereoMode } from '../../types.ts';
import { type ForeignScreen, type ForeignWindow, foreignLayout, namer } from '../foreign.ts';
import { mpcdiIn, readRegions } from '../mpcdi.ts';
import type { Part } from '../part.ts';
import { transformed } from './projections.ts';
import { trackersOf, userOf, worldFromRoom } from './trackers.ts';
import { mirroredScreen, type Reading, screensOf } from './viewports.ts';

/** `hasChoice` says that the user has chosen a stereo mode in place of the file's. */
type ClusterReading = Reading & { hasChoice: boolean };

const STEREO = new Map<string, StereoMode>([
  ['none', 'none'],
  ['no_stereo', 'none'],
  ['active', 'active'],
  ['quadbuffer', 'active'],
  ['checkerboard', 'active'],
  ['side_by_side', 'side-by-side'],
  ['top_bottom', 'top-bottom'],
  ['vertical_interlaced', 'interleaved'],
  ...['anaglyph_red_cyan', 'anaglyph_amber_blue', 'anaglyph_wimmer', 'test', 'dummy'].map(
    (name) => [name, 'anaglyph'] as const,
  ),
]);

function stereoOf(
  window: Part,
  rows: number,
  { file, hasChoice }: ClusterReading,
): { stereo: StereoMode; swapEyes: boolean } {
  const outer = window.one('stereo');
  const part = outer?.one('type') ?? outer;
  if (!part) return { stereo: 'none', swapEyes: false };
  const written = part.asText.toLowerCase();
  const name = written.replace(/_inverted$/, '');
  const stereo = STEREO.get(name);
  if (!stereo) throw invalid(part.path, `one of ${[...STEREO.keys()].join(', ')}`, written);
  if (name === 'checkerboard' && !hasChoice) {
    const remedy = 'Choose another with --stereo: side-by-side, top-bottom, interleaved, anaglyph, windows or none.';
    throw new Faults(file.name).unsupported(part.path, 'checkerboard stereo is unsupported', remedy);
  }
  if (stereo === 'anaglyph' && name !== 'anaglyph_red_cyan' && !hasChoice)
    file.warn('display-unsupported', `${part.path}: ${quote(name)} is shown as a red and cyan anaglyph`);
  // SGCT gives the left eye the bottom row, and we give it the top one.
  const countsFromBelow = stereo === 'interleaved' && rows % 2 === 0 && !hasChoice;
  return { stereo, swapEyes: (name !== written) !== countsFromBelow };
}

/** A window of version 2 may take its viewports from an MPCDI archive. */
async function regionsOf(window: Part, { files }: Reading): Promise<{ size?: Vec2; screens: ForeignScreen[] }> {
  const path = window.text('mpcdi');
  const archive = path && (await files.find(path));
  if (!archive) return { screens: [] };
  const { regions } = await readRegions(await mpcdiIn(archive), files);
  const screens = regions.map(({ screen, place: [x, y, width, height] }) => ({
    ...screen,
    viewport: [x, 1 - y - height, width, height] as const,
  }));
  return { size: regions[0].buffer, screens };
}

async function windowOf(part: Part, reading: ClusterReading): Promise<Omit<ForeignWindow, 'name'> | undefined> {
  const leaveOut = (reason: string): undefined => {
    reading.file.warn('display-ignored', `${part.take().path} is left out, since it ${reason}`);
  };
  if (part.flag('hidden')) return leaveOut('is hidden');
  const pair = (key: string): Vec2 | undefined => part.one(key)?.numbers('x', 'y').map(Math.round) as Vec2 | undefined;
  const regions = await regionsOf(part, reading);
  const size = pair('size') ?? regions.size ?? [1280, 720];
  const { screens } = regions;
  for (const viewport of part.all('viewports', 'viewport')) {
    checkLimit('screens', screens.length + 1, { place: part.path });
    screens.push(...(await screensOf(viewport, size, reading)));
  }
  if (screens.length === 0) return leaveOut('has no viewport to show');
  const [inX, inY] = [part.flag('mirrorx') ?? false, part.flag('mirrory') ?? false];
  const monitor = part.number('monitor');
  const fullscreen = part.flag('fullscreen') ?? false;
  // SGCT places any other window on the whole desktop.
  if (!fullscreen) part.one('monitor')?.leave();
  return {
    path: part.path,
    size,
    position: pair('pos'),
    monitor: fullscreen && monitor !== undefined && monitor >= 0 ? monitor : null,
    fullscreen,
    ...stereoOf(part, size[1], reading),
    screens: inX || inY ? screens.map((screen) => mirroredScreen(screen, inX, inY)) : screens,
  };
}

export async function readSgct(root: Part, name: string, reading: ClusterReading): Promise<DisplayLayout> {
  root.one('version');
  const master = root.text('masteraddress');
  const nodes = root.all('nodes', 'node');
  const user = userOf(root);
  const toWorld = worldFromRoom(root.one('scene'));
  const windows: ForeignWindow[] = [];
  const unique = namer();
  for (const [index, node] of nodes.entries()) {
    const address = node.text('address', 'ip') ?? '';
    const nodeName = node.text('name') ?? `node${index}`;
    const parts = node.all('windows', 'window');
    for (const [count, part] of parts.entries()) {
      checkLimit('windows', windows.length + 1, { place: part.path });
      const window = await windowOf(part, reading);
      if (!window) continue;
      windows.push({
        ...window,
        name: unique(part.text('name') ?? (parts.length > 1 ? `${nodeName}-window${count}` : nodeName)),
        machine: address.toLowerCase() === master?.toLowerCase() ? '' : address,
        screens: window.screens.map((screen) => ({ ...screen, projection: transformed(screen.projection, toWorld) })),
      });
    }
  }
  if (windows.length === 0) {
    const remedy =
      'Give a node a window whose viewport has a plane, a fisheye, a cylinder or a sphere for its projection.';
    throw new Faults(reading.file.name).unsupported(undefined, 'it has no window that can be shown', remedy);
  }
  const stated = user?.one('pos')?.asPoint;
  const head: Vec3 = new Vector3(...(reading.head ?? stated ?? [0, 0, 0])).applyMatrix4(toWorld).toArray();
  const eyeSeparation = (user?.number('eyeseparation') ?? 0.06) * toWorld.getMaxScaleOnAxis();
  const rest = { name, head, eyeSeparation, trackers: trackersOf(root) };
  const control = windows.find(({ machine }) => machine === '')?.name;
  const layout = foreignLayout({ ...rest, control, leader: master ? { address: master } : null }, windows);
  root.warnOfRest(reading.file);
  return layout;
}
