import { field } from '../../../../core/fields.ts';
import type { Vec2, Vec3 } from '../../../../core/math.ts';
import type { Bundle } from '../../../../files/bundle.ts';
import { quote } from '../../../../files/faults.ts';
import type { Viewport } from '../../../../scene/view.ts';
import { gridIndices, gridPlaces } from '../../corrections.ts';
import type { Mask, WarpMesh } from '../../types.ts';
import type { ForeignScreen } from '../foreign.ts';
import { mirrored, multiplied } from '../masks.ts';
import { type MeshFile, moved } from '../meshes/mesh.ts';
import { readEyesPfm, readMpcdiPfm, readTexturePfm } from '../meshes/pfm.ts';
import { readObjWarp } from '../meshes/text.ts';
import type { Part } from '../part.ts';
import { extensionOf, meshReaderFor, type SideFiles } from '../side-files.ts';
import { mirrorFaces, PROJECTIONS, USUAL_PLANE } from './projections.ts';

/** One SGCT file being read. */
export interface Reading {
  file: Bundle;
  files: SideFiles;
  /** Set by a mesh that says where it is seen from. */
  head?: Vec3;
}

const MIRROR = 'sphericalmirrorprojection';
const HINTS = new Map(
  Object.entries({ domeprojection: 'csv', scalable: 'ol', sciss: 'sgc', simcad: 'simcad', skyskan: 'skyskan' }),
);
const EYES = field.choice('center', 'left', 'right');

/** SGCT's start from the bottom left. */
function viewportOf(part: Part): Viewport {
  const [x, y] = part.one('pos')?.numbers('x', 'y') ?? [0, 0];
  const [width, height] = part.one('size')?.numbers('x', 'y') ?? [1, 1];
  return [x, 1 - y - height, width, height];
}

async function meshOf(
  part: Part,
  kind: string,
  viewport: Viewport,
  aspect: number,
  { files }: Reading,
): Promise<(MeshFile & { format: string }) | undefined> {
  const path = part.text('mesh');
  if (!path) return undefined;
  const hint = part.text('hint')?.toLowerCase() ?? '';
  const extension = extensionOf(path);
  const format = HINTS.get(hint) ?? extension;
  const pfm = kind === 'texturemappedprojection' ? readTexturePfm : readEyesPfm;
  const read = hint === 'mpcdi' ? readMpcdiPfm : format === 'pfm' ? pfm : meshReaderFor(format);
  const mesh = await files.mesh(path, aspect, read);
  if (!mesh || format !== 'obj') return mesh && { ...mesh, format };
  // An OBJ spans the window, where the others span the viewport.
  const within = (x: number, y: number): number[] => [(x - viewport[0]) / viewport[2], (y - viewport[1]) / viewport[3]];
  return {
    format,
    warp: { ...mesh.warp, positions: moved(mesh.warp.positions, within), uvs: moved(mesh.warp.uvs, within) },
  };
}

/** SGCT multiplies the picture by its black-level mask too. */
async function blendOf(part: Part, { files }: Reading): Promise<Mask | undefined> {
  const masks: Mask[] = [];
  for (const path of [part.text('blendmask', 'mask'), part.text('blacklevelmask')]) {
    const mask = path && (await files.mask(path));
    if (mask) masks.push(mask);
  }
  return masks.length > 1 ? multiplied(masks[0], masks[1]) : masks[0];
}

async function mirrorScreens(
  mirror: Part,
  base: Omit<ForeignScreen, 'projection'>,
  aspect: number,
  { files }: Reading,
): Promise<ForeignScreen[]> {
  const screens: ForeignScreen[] = [];
  for (const [key, projection] of mirrorFaces(mirror.number('tilt') ?? 0)) {
    const mesh = await files.mesh(mirror.need('geometry').need(key).asText, aspect, readObjWarp);
    if (!mesh) continue;
    const positions = moved(mesh.warp.positions, (x, y) => [0.5 + (x - 0.5) / aspect, y]);
    screens.push({ ...base, projection, correction: { ...base.correction, warp: { ...mesh.warp, positions } } });
  }
  return screens;
}

/** A spherical mirror makes four screens, and a projection that is unsupported none. */
export async function screensOf(part: Part, size: Vec2, reading: Reading): Promise<ForeignScreen[]> {
  // JSON gives a type under one key, where XML has an element for each.
  const shape = part.one(
    'projection',
    ...part.children.map(({ key }) => key).filter((key) => /.projection$|^(view|projection)plane$/.test(key)),
  );
  const type = shape?.key === 'projection' ? shape.need('type').asText : (shape?.path.split('.').at(-1) ?? '');
  const kind = shape?.key === 'projection' ? type.toLowerCase() : (shape?.key ?? '');
  if (shape && kind !== MIRROR && !PROJECTIONS.has(kind)) {
    reading.file.warn(
      'display-unsupported',
      `${part.take().path}: ${quote(type)} is unsupported, so the viewport is left out`,
    );
    return [];
  }
  const viewport = viewportOf(part);
  const aspect = (size[0] * viewport[2]) / (size[1] * viewport[3]);
  const side = part.one('eye');
  const eye = side ? EYES.parse(side.asText.toLowerCase() as never, side.path) : 'center';
  const base = {
    path: part.path,
    name: part.text('name'),
    viewport,
    eye: eye === 'center' ? ('centre' as const) : eye,
    tracked: part.flag('tracked') ?? false,
    correction: { blend: await blendOf(part, reading) },
  };
  if (shape && kind === MIRROR) return mirrorScreens(shape, base, aspect, reading);
  const stated = (shape && PROJECTIONS.get(kind)?.(shape)) ?? USUAL_PLANE;
  const mesh = await meshOf(part, kind, viewport, aspect, reading);
  reading.head = mesh?.head ?? reading.head;
  let projection = stated.type === 'plane' ? (mesh?.projection ?? stated) : stated;
  if (projection !== stated) shape?.leave();
  if (projection.type === 'fisheye' && mesh?.format === 'data') projection = { ...projection, fills: true };
  return [{ ...base, projection, correction: { ...base.correction, warp: mesh?.warp } }];
}

const UNWARPED: WarpMesh = {
  positions: gridPlaces(2, 2),
  uvs: gridPlaces(2, 2),
  colors: null,
  indices: gridIndices(2, 2),
};

/** As a window's `mirrorx` and `mirrory` show it. */
export function mirroredScreen(screen: ForeignScreen, inX: boolean, inY: boolean): ForeignScreen {
  const [x, y, width, height] = screen.viewport ?? [0, 0, 1, 1];
  const { blend } = screen.correction;
  const warp = (screen.correction.warp ?? UNWARPED) as WarpMesh;
  const uvs = moved(warp.uvs, (u, v) => [inX ? 1 - u : u, inY ? 1 - v : v]);
  return {
    ...screen,
    viewport: [inX ? 1 - x - width : x, inY ? 1 - y - height : y, width, height],
    correction: { ...screen.correction, warp: { ...warp, uvs }, blend: blend && mirrored(blend, inX, inY) },
  };
}
