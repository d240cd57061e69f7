import type { ComponentValues } from '../../core/component.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Element } from '../../files/xml.ts';
import type { Camera, Light } from '../../scene/components.ts';
import { isObject } from '../world/json.ts';
import { colorElement } from './colors.ts';
import { element } from './xml.ts';

/** OGRE's own range, which stands for none. */
const ENDLESS_RANGE = 100_000;

/** In OGRE a power of 1 shows white as white, which takes π lux here. */
export function lightElement(name: string, light: ComponentValues<typeof Light>, visible?: false): Element {
  const { type, range, shadows: castShadows } = light;
  const peak = Math.max(1, ...light.color);
  const [color, intensity] = [light.color.map((channel) => channel / peak) as unknown as Vec3, light.intensity * peak];
  return element(
    'light',
    { name, type, visible, castShadows, powerScale: intensity / Math.PI, intensity },
    colorElement('colourDiffuse', color),
    colorElement('colourSpecular', color),
    type === 'spot'
      ? element('lightRange', { inner: light.innerAngle * 2, outer: light.outerAngle * 2, falloff: 1 })
      : undefined,
    element('lightAttenuation', { range: range || ENDLESS_RANGE, constant: 0, linear: 0, quadratic: 1 }),
  );
}

export function cameraElement(
  name: string,
  { projection, fov, height, near, far }: ComponentValues<typeof Camera>,
): Element {
  const lens = projection === 'perspective' ? { fov: (fov * Math.PI) / 180 } : { orthoHeight: height };
  return element('camera', { name, projectionType: projection, ...lens }, element('clipping', { near, far }));
}

export function userDataElement(properties: Readonly<Record<string, unknown>>): Element | undefined {
  const data = element('userData');
  for (const [name, value] of Object.entries(properties)) {
    const number = typeof value === 'number' && (value | 0) === value ? 'int' : 'float';
    const type = { string: 'str', boolean: 'bool', number }[typeof value as string] ?? 'json';
    data.children.push(
      element('property', { name, type, data: type === 'str' ? String(value) : JSON.stringify(value) }),
    );
  }
  return data.children.length > 0 ? data : undefined;
}

const isColor = (value: unknown): value is Vec3 =>
  Array.isArray(value) && value.length === 3 && value.every((channel) => typeof channel === 'number' && channel >= 0);
const hasOnly = (value: unknown, tests: Record<string, (item: unknown) => boolean>): value is Record<string, number> =>
  isObject(value) && Object.entries(value).every(([key, item]) => Object.hasOwn(tests, key) && tests[key](item));
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isOneOf = (value: unknown, ...choices: string[]): value is string => choices.includes(value as string);

/** The scene's attributes, from the properties that the reader gives a root. One of another form stays user data. */
export function sceneParts(properties: Readonly<Record<string, unknown>>, background: Vec3 | undefined) {
  const rest = { ...properties };
  const take = <T>(key: string, accepts: (value: unknown) => value is T): T | undefined => {
    const value = rest[key];
    if (!accepts(value)) return undefined;
    delete rest[key];
    return value;
  };
  const isText = (value: unknown): value is string => typeof value === 'string';
  const isFogMode = (mode: unknown): boolean => isOneOf(mode, 'exp', 'exp2', 'linear');
  const fogTests = { mode: isFogMode, density: isNumber, start: isNumber, end: isNumber, color: isColor };
  const fog = take(
    'fog',
    (value): value is Record<string, number> => hasOnly(value, fogTests) && isFogMode(value.mode),
  );
  const clipping = take('clipping', (value) => hasOnly(value, { near: isNumber, far: isNumber }));
  const ambient = take('ambient', isColor);
  const type = take('sceneType', (value) => isOneOf(value, 'indoor', 'outdoor'));
  const shading = take('shading', (value) => isOneOf(value, 'flat', 'gouraud', 'phong'));
  const environment = element(
    'environment',
    {},
    fog &&
      element(
        'fog',
        // OGRE's DTD has the first names, and its loader the second.
        {
          mode: fog.mode,
          expDensity: fog.density,
          linearStart: fog.start,
          linearEnd: fog.end,
          density: fog.density,
          start: fog.start,
          end: fog.end,
        },
        isColor(fog.color) ? colorElement('colourDiffuse', fog.color) : undefined,
      ),
    ambient && colorElement('colourAmbient', ambient),
    background && colorElement('colourBackground', background),
  );
  return {
    values: { sceneManager: take('sceneManager', isText), author: take('author', isText) },
    children: [
      environment.children.length > 0 ? environment : undefined,
      type || shading || clipping
        ? element('attributes', { type, shading }, clipping && element('clipping', clipping))
        : undefined,
      userDataElement(rest),
    ],
  };
}
