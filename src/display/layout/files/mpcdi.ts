// VESA's Multiple Projector Common Data Interchange.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { invalid } from '../../../core/fields.ts';
import type { Vec2, Vec3 } from '../../../core/math.ts';
import type { Bundle } from '../../../files/bundle.ts';
import { Faults, quote } from '../../../files/faults.ts';
import { METRES } from '../../../files/frame.ts';
import { Xml } from '../../../files/xml.ts';
import type { CorrectionDescription, Sides } from '../description.ts';
import { checkLimit } from '../limits.ts';
import { STANDING_HEAD } from '../projections.ts';
import type { DisplayLayout, FrustumProjection, Mask, PlaneProjection } from '../types.ts';
import { type ForeignScreen, foreignLayout, namer } from './foreign.ts';
import { aviation, tangents } from './geometry.ts';
import { raised } from './masks.ts';
import type { MeshFile } from './meshes/mesh.ts';
import { readFloatMap, readMpcdiPfm, samplesOf, warpOfMap } from './meshes/pfm.ts';
import { Part } from './part.ts';
import { bytesOf, type SideFiles } from './side-files.ts';

/** One projector's share. */
export interface Region {
  screen: ForeignScreen & { name: string };
  size: Vec2;
  /** Left, top, width and height, as shares of its buffer. */
  place: Sides;
  /** Its buffer's size in pixels, if that is stated. */
  buffer: Vec2 | undefined;
}

const UNITS = new Map(Object.entries({ ...METRES, dm: 0.1, yd: 0.9144 }));
const PROJECTOR_GAMMA = 2.2;
/** The 2d profile has no geometry, so its buffer becomes a wall this wide and this far ahead, in metres. */
const MEDIA = { width: 3.2, distance: 2 };

function resolutionOf(part: Part): Vec2 | undefined {
  const [width, height] = [part.number('xresolution'), part.number('yresolution')];
  return width && height ? [Math.round(width), Math.round(height)] : undefined;
}

function mediaPlane([x, y, width, height]: Sides, aspect: number): PlaneProjection {
  const at = (u: number, v: number): Vec3 => [
    (u - 0.5) * MEDIA.width,
    ((0.5 - v) * MEDIA.width) / aspect,
    -MEDIA.distance,
  ];
  return { type: 'plane', lowerLeft: at(x, y + height), lowerRight: at(x + width, y + height), upperLeft: at(x, y) };
}

/** A coordinate frame gives a position, and in the same axes those of pitch (right), yaw (down) and roll (ahead). */
function positionIn(frame: Part): Vec3 {
  const vector = (name: string): Vector3 => new Vector3().fromArray(frame.numbers(`${name}x`, `${name}y`, `${name}z`));
  const [position, right, down, ahead] = ['pos', 'pitch', 'yaw', 'roll'].map(vector);
  return [position.dot(right), 0 - position.dot(down), 0 - position.dot(ahead)];
}

function frustumOf(region: Part, unit: number): FrustumProjection {
  const frustum = region.need('frustum');
  const [yaw, pitch, roll] = frustum.numbers('yaw', 'pitch', 'roll');
  const angles = frustum.numbers('leftangle', 'rightangle', 'downangle', 'upangle');
  const wide = angles.find((angle) => Math.abs(angle) >= 90);
  if (wide !== undefined) throw invalid(frustum.path, 'less than 90 degrees to each side', wide);
  const [left, right, bottom, top] = tangents(angles);
  const frame = region.one('coordinateframe');
  const position = frame ? new Vector3(...positionIn(frame)).multiplyScalar(unit).toArray() : null;
  return { type: 'frustum', left, right, bottom, top, rotation: aviation(yaw, pitch, roll).toArray(), position };
}

/** From the points of the screen that the projector lights: the view from `eye` that holds them all, and its warp. */
function fitSurface(
  bytes: Uint8Array,
  faults: Faults,
  unit: number,
  eye: Vec3,
): MeshFile & { view: FrustumProjection } {
  const map = readFloatMap(bytes, faults);
  const rayTo = (point: number[]): Vector3 =>
    new Vector3()
      .fromArray(point)
      .multiplyScalar(unit)
      .sub(new Vector3(...eye))
      .normalize();
  const rays = samplesOf(map)
    .map(({ point }) => rayTo(point))
    .filter((ray) => ray.lengthSq() > 0);
  const middle = rays.reduce((sum, ray) => sum.add(ray), new Vector3()).normalize();
  if (rays.length === 0 || rays.some((ray) => ray.dot(middle) < 0.02))
    throw faults.malformed(undefined, 'its points are not all on one side of the eye');
  const up = Math.abs(middle.y) > 0.9 ? new Vector3(0, 0, middle.y) : new Vector3(0, 1, 0);
  const rotation = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), middle, up));
  const back = rotation.clone().invert();
  const flat = (ray: Vector3): Vector3 => ray.applyQuaternion(back).divideScalar(-ray.z);
  const [least, most] = [new Vector3().setScalar(Infinity), new Vector3().setScalar(-Infinity)];
  for (const point of rays.map(flat)) {
    least.min(point);
    most.max(point);
  }
  const warp = warpOfMap(map, faults, (point, s, t) => {
    const { x, y } = flat(rayTo(point));
    return [s, t, (x - least.x) / (most.x - least.x), (most.y - y) / (most.y - least.y)];
  });
  const sides = { left: least.x, right: most.x, bottom: least.y, top: most.y };
  return { warp, view: { type: 'frustum', ...sides, rotation: rotation.toArray(), position: null } };
}

function unitOf(warp: Part | undefined): number {
  const part = warp?.one('geometricunit');
  const name = part?.asText.toLowerCase() ?? 'm';
  if (!UNITS.has(name) && !name.startsWith('unk'))
    throw invalid(part?.path ?? '', `one of ${[...UNITS.keys()].join(', ')}`, name);
  return UNITS.get(name) ?? 1;
}

/** A map holds light raised to one over its own gamma, and a mask holds a projector's signal. */
async function maskOf(map: Part | undefined, files: SideFiles): Promise<Mask | undefined> {
  const path = map?.text('path');
  if (!map || !path) return undefined;
  // The image itself says these.
  map.all('componentdepth', 'bitdepth');
  const mask = await files.mask(path);
  const gamma = map.number('gammaembedded') || PROJECTOR_GAMMA;
  return mask && raised(mask, Math.abs(gamma) / PROJECTOR_GAMMA);
}

class Profile {
  head: Vec3 = [0, 0, 0];
  readonly #kind: string;
  readonly #filesets: Part[];
  readonly #files: SideFiles;

  constructor(root: Part, files: SideFiles) {
    root.all('version', 'date', 'geometry', 'color', 'level');
    const kind = root.need('profile').asText.toLowerCase();
    if (!/^(2d|3d|a3d?|sl)$/.test(kind)) throw invalid('profile', 'one of 2d, 3d, a3, sl', kind);
    this.#kind = kind.slice(0, 2);
    this.#filesets = root.one('files')?.all('fileset') ?? [];
    for (const fileset of this.#filesets) fileset.leave();
    this.#files = files;
  }

  get isFlat(): boolean {
    return this.#kind === '2d';
  }

  async region(part: Part, buffer: Vec2 | undefined): Promise<Region> {
    const name = part.text('id') ?? 'region';
    const place = [
      part.number('x') ?? 0,
      part.number('y') ?? 0,
      part.number('xsize') ?? 1,
      part.number('ysize') ?? 1,
    ] as const;
    const size = resolutionOf(part) ?? (buffer && [Math.round(buffer[0] * place[2]), Math.round(buffer[1] * place[3])]);
    if (!size) throw part.lacks('its resolution');
    const fileset = this.#filesets.find((each) => each.text('region') === name);
    fileset?.keep();
    const blackMask = await maskOf(fileset?.one('betamap'), this.#files);
    const blend = await maskOf(fileset?.one('alphamap'), this.#files);
    const correction: CorrectionDescription = { blend, blackMask, blackLevel: blackMask ? 1 : 0 };
    const whole = buffer ?? [size[0] / place[2], size[1] / place[3]];
    const projection = await this.#geometry(part, fileset?.one('geometrywarpfile'), correction);
    const screen = {
      path: part.path,
      name,
      correction,
      projection: projection ?? mediaPlane(place, whole[0] / whole[1]),
    };
    // A warp that was fitted to a surface is right from one place only.
    return { screen: { ...screen, tracked: this.#kind !== 'a3' }, size, place, buffer };
  }

  async #geometry(
    region: Part,
    file: Part | undefined,
    correction: CorrectionDescription,
  ): Promise<FrustumProjection | undefined> {
    // A shader lamp draws from the projector itself, so it needs no warp.
    if (this.#kind === 'sl') return frustumOf(region, unitOf(file));
    const path = file?.text('path');
    const interpolation = file?.one('interpolation');
    if (interpolation?.asText !== 'linear') interpolation?.leave();
    if (this.#kind !== 'a3') {
      correction.warp = path ? (await this.#files.mesh(path, 1, readMpcdiPfm))?.warp : null;
      return this.isFlat ? undefined : frustumOf(region, 1);
    }
    if (file?.text('originof3ddata')?.toLowerCase() === 'floorcenter') this.head = STANDING_HEAD;
    let view: FrustumProjection | undefined;
    const read = (bytes: Uint8Array, faults: Faults): MeshFile => {
      const fitted = fitSurface(bytes, faults, unitOf(file), this.head);
      view = fitted.view;
      return fitted;
    };
    correction.warp = path ? (await this.#files.mesh(path, 1, read))?.warp : null;
    if (view || region.one('frustum')) return view ?? frustumOf(region, 1);
    throw region.lacks('the geometry warp file, which the a3 profile needs,');
  }
}

/** The XML of an archive or a folder. */
export async function mpcdiIn(archive: Bundle): Promise<Bundle> {
  const candidates = (await archive.members()).filter(({ name }) => /\.xml$/i.test(name) && !name.includes('__MACOSX'));
  const found =
    candidates.find(({ name }) => /\/mpcdi\.xml$/i.test(name)) ??
    candidates.find(({ name }) => /mpcdi[^/]*$/i.test(name));
  if (found || candidates.length === 1) return found ?? candidates[0];
  throw new Faults(archive.name).unsupported(undefined, 'it holds no mpcdi.xml', 'Name the display file in it.');
}

export async function readRegions(
  file: Bundle,
  files: SideFiles,
  bytes?: Uint8Array,
): Promise<{ regions: Region[]; head: Vec3; isFlat: boolean }> {
  const faults = new Faults(file.name);
  const xml = new Xml(bytes ?? (await bytesOf(file, 'textBytes')), faults, { name: 'MPCDI', root: 'MPCDI' });
  const root = Part.ofXml(xml.root);
  const profile = new Profile(root, files.of(file));
  const regions: Region[] = [];
  for (const buffer of root.need('display').all('buffer')) {
    buffer.one('id');
    const size = resolutionOf(buffer);
    for (const part of buffer.all('region')) {
      checkLimit('windows', regions.length + 1, faults);
      regions.push(await profile.region(part, size));
    }
  }
  if (regions.length === 0) throw faults.malformed('display', 'it has no region');
  if (profile.isFlat) {
    const wall = `a flat wall ${MEDIA.width} m wide and ${MEDIA.distance} m ahead`;
    file.warn('display-assumed', `the profile ${quote('2d')} has no geometry, so each buffer is taken for ${wall}`);
  }
  root.warnOfRest(file);
  return { regions, head: profile.head, isFlat: profile.isFlat };
}

/** Each region is a window. */
export async function readMpcdi(
  file: Bundle,
  files: SideFiles,
  name: string,
  bytes?: Uint8Array,
): Promise<DisplayLayout> {
  const { regions, head, isFlat } = await readRegions(file, files, bytes);
  const unique = namer();
  const windows = regions.map(({ screen, size, place, buffer }) => ({
    path: screen.path,
    name: unique(screen.name),
    size,
    // In the 2d profile a buffer is the picture. In the others it is the desktop.
    position:
      buffer && !isFlat ? ([Math.round(place[0] * buffer[0]), Math.round(place[1] * buffer[1])] as const) : null,
    screens: [screen],
  }));
  return foreignLayout({ name, head }, windows);
}
