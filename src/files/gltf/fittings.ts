// What a node holds besides a mesh: a light, a camera, extras.
import { type CameraData, clamp, type LightData, type Triple } from '../model-data.ts';
import { type Entry, isObject } from './entry.ts';
import { OWN_FIELDS } from './physics/names.ts';

export function convertLight(light: Entry): LightData {
  const type = light.string('type');
  if (type !== 'directional' && type !== 'point' && type !== 'spot')
    throw light.fault('expected directional, point or spot', 'type');
  const data: LightData = {
    type,
    color: light.numbers('color', [1, 1, 1]).map((channel) => Math.max(0, channel)) as Triple,
    intensity: Math.max(0, light.number('intensity', 1)),
    range: type === 'directional' ? 0 : Math.max(0, light.number('range', 0)),
  };
  if (type !== 'spot') return data;
  const spot = light.child('spot');
  const outerAngle = clamp(spot.number('outerConeAngle', Math.PI / 4), 0, Math.PI / 2);
  return { ...data, outerAngle, innerAngle: clamp(spot.number('innerConeAngle', 0), 0, outerAngle) };
}

/** Stands for glTF's endless far plane, as a multiple of the near one. */
const ENDLESS_DEPTH = 1e7;

export function convertCamera(camera: Entry): CameraData {
  const projection = camera.string('type');
  if (projection !== 'perspective' && projection !== 'orthographic')
    throw camera.fault('expected perspective or orthographic', 'type');
  const lens = camera.child(projection);
  const near = Math.max(lens.number('znear', 0.1), projection === 'perspective' ? 1e-6 : 0);
  const stated = lens.number('zfar', 0);
  const far = stated > near ? stated : Math.max(near, 0.01) * ENDLESS_DEPTH;
  if (projection === 'orthographic')
    return { projection, near, far, height: Math.max(1e-9, Math.abs(lens.number('ymag')) * 2) };
  return { projection, near, far, fov: clamp((lens.number('yfov') * 180) / Math.PI, 0.001, 179) };
}

/** The extras of some entries, later ones winning. Extras that are not an object go under the key `extras`. */
export function propertiesOf(...entries: (Entry | undefined)[]): Record<string, unknown> | undefined {
  let properties: Record<string, unknown> | undefined;
  for (const entry of entries) {
    if (!entry?.has('extras')) continue;
    const { extras } = entry.json;
    checkJson(extras, entry, 1);
    properties = { ...properties, ...(isObject(extras) ? extras : { extras }) };
    delete properties[OWN_FIELDS];
  }
  return properties;
}

function checkJson(value: unknown, entry: Entry, depth: number): void {
  if (value === Infinity || value === -Infinity) throw entry.fault('holds a number too large for a double', 'extras');
  if (typeof value !== 'object' || value === null) return;
  entry.faults.limit('propertyDepth', depth, entry.placeOf('extras'));
  for (const item of Object.values(value)) checkJson(item, entry, depth + 1);
}
