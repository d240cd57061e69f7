// What a scene's node holds besides meshes and physics: lights, cameras, planes and user data.
import { Matrix4, Vector3 } from 'three';
import { field, type Json } from '../../core/fields.ts';
import { type CameraData, clamp, type LightData } from '../model-data.ts';
import { plainLight } from '../phong/lights.ts';
import type { Soup } from '../soup/soup.ts';
import type { Element } from '../xml.ts';
import { type Attributes, flagIn, numberIn } from './document.ts';

/** OGRE's own range, which stands for none. */
const ENDLESS_RANGE = 100_000;

/** Exporters disagree on the unit, but no lens or cone is wider than π radians, or as narrow as π degrees. */
const inDegrees = (angle: number): number => (angle > Math.PI + 1e-6 ? angle : (angle * 180) / Math.PI);

export interface Lamp {
  light: LightData;
  /** The share of its brightness that is left at a distance, in the file's units. Absent if `intensity` is final. */
  fading?(distance: number): number;
}

export function lampOf(element: Element, read: Attributes): Lamp {
  const word = element.attributes.type?.toLowerCase() ?? '';
  const type = word.startsWith('dir') ? 'directional' : word.startsWith('spot') || word === 'rect' ? 'spot' : 'point';
  const [cone, fall] = [
    element.child('lightRange') ?? element.child('spotLightRange'),
    element.child('lightAttenuation'),
  ];
  const outer = word === 'rect' ? Math.PI : (read.number(cone, 'outer') ?? (40 * Math.PI) / 180);
  const inner = Math.min(read.number(cone, 'inner') ?? outer * 0.75, outer) * (inDegrees(outer) / (outer || 1));
  const color = read.color(element.child('colourDiffuse')) ?? [1, 1, 1];
  const intensity = read.number(element, 'intensity');
  const brightness = intensity ?? read.number(element, 'powerScale', 'power') ?? 1;
  const light = plainLight(type, color, brightness, inner, inDegrees(outer));
  const range = read.number(fall, 'range') ?? 0;
  if (range > 0 && range < ENDLESS_RANGE && (type !== 'directional' || intensity !== undefined)) light.range = range;
  light.shadows = read.flag(element, 'castShadows') ?? false;
  if (intensity !== undefined) return { light };
  const [constant, linear, quadratic] = ['constant', 'linear', 'quadratic'].map((key) =>
    Math.max(0, read.number(fall, key) ?? 0),
  );
  return { light, fading: (distance) => 1 / (constant + (linear + quadratic * distance) * distance || 1) };
}

/** `usual` is the scene's own `clipping`. */
export function cameraOf(element: Element, usual: Element | undefined, read: Attributes): CameraData {
  const depth = (...keys: string[]) => read.number(element.child('clipping'), ...keys) ?? read.number(usual, ...keys);
  const depths = { near: depth('near', 'nearPlaneDist'), far: depth('far', 'farPlaneDist') };
  const { projectionType, type } = element.attributes;
  if ((projectionType ?? type)?.toLowerCase() !== 'orthographic')
    return { projection: 'perspective', ...depths, fov: clamp(inDegrees(read.number(element, 'fov') ?? 45), 0, 179) };
  const width = read.number(element, 'orthoScale', 'orthoWidth');
  const height =
    read.number(element, 'orthoHeight') ?? (width && width / (read.number(element, 'aspectRatio') || 4 / 3));
  return { projection: 'orthographic', ...depths, height };
}

/** As OGRE builds it, but in one piece. */
export function planeOf(element: Element, read: Attributes): Soup {
  const number = (key: string, usual: number): number => read.number(element, key) ?? usual;
  const front = new Vector3(...(read.vector(element.child('normal')) ?? [0, 0, 1])).normalize();
  const up = new Vector3(
    ...(read.vector(element.child('upVector')) ?? (Math.abs(front.y) > 0.999 ? [0, 0, 1] : [0, 1, 0])),
  );
  const right = up.normalize().clone().cross(front);
  if (right.lengthSq() === 0) throw read.fault(element, 'has an upVector along its normal');
  const transform = new Matrix4()
    .makeBasis(right, up, front)
    .setPosition(front.clone().multiplyScalar(number('distance', 0)));
  const [x, y, u, v] = [number('width', 10) / 2, number('height', 10) / 2, number('uTile', 1), number('vTile', 1)];
  return {
    positions: Float64Array.of(-x, -y, 0, x, -y, 0, x, y, 0, -x, y, 0),
    corners: Uint32Array.of(0, 1, 2, 3),
    starts: Uint32Array.of(0, 4),
    uvs: { values: [0, 0, u, 0, u, v, 0, v], stride: 2 },
    transform,
  };
}

const json = field.json();

/** Text that is not of its type stays text. Ogitor numbers its types. */
function typedValue(type: string, text: string): unknown {
  if (/^(bool|boolean|8)$/.test(type)) return flagIn(text) ?? text;
  if (/^(float|real|double|int|integer|time|[0-6])$/.test(type))
    return Number.isFinite(numberIn(text)) ? numberIn(text) : text;
  try {
    return type === 'json' ? json.parse([JSON.parse(text)] as Json, '') && JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** From all its `userData`. OgreMax's is plain text, which goes under that name. */
export function propertiesOf(element: Element): Record<string, unknown> | undefined {
  const entries: [string, unknown][] = [];
  for (const data of element.all('userData')) {
    for (const { attributes } of data.all('property')) {
      const { name, type = '', data: text = attributes.value ?? '' } = attributes;
      if (name !== undefined) entries.push([name, typedValue(type.toLowerCase(), text)]);
    }
    if (data.children.length === 0 && data.text.trim()) entries.push(['userData', data.text.trim()]);
  }
  const reference = element.child('userDataReference')?.attributes.id;
  if (reference !== undefined) entries.push(['userDataReference', reference]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
