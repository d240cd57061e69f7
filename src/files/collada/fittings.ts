import type { CameraData, LightData } from '../model-data.ts';
import { plainLight } from '../phong/lights.ts';
import type { Element } from '../xml.ts';
import { numberOf, usableNumbers } from './document.ts';

export function cameraOf(camera: Element): CameraData | undefined {
  const lens = camera.child('optics', 'technique_common')?.children[0];
  if (!lens) return undefined;
  const number = (name: string) => numberOf(lens.child(name));
  const aspect = number('aspect_ratio') || 1;
  const depths = { near: number('znear'), far: number('zfar') };
  if (lens.name === 'orthographic')
    return { projection: 'orthographic', ...depths, height: 2 * (number('ymag') ?? (number('xmag') ?? 1) / aspect) };
  const halfWidth = Math.tan(((number('xfov') ?? 45) * Math.PI) / 360);
  return {
    projection: 'perspective',
    ...depths,
    fov: number('yfov') ?? (Math.atan(halfWidth / aspect) * 360) / Math.PI,
  };
}

/** Ambient light is left to the environment. */
export function lightOf(light: Element): LightData | undefined {
  const lamp = light.child('technique_common')?.children[0];
  const type = lamp?.name;
  if (!lamp || (type !== 'point' && type !== 'directional' && type !== 'spot')) return undefined;
  const outer = numberOf(lamp.child('falloff_angle')) ?? 180;
  const brightness = numberOf(light.search(({ name }) => name === 'intensity'));
  return plainLight(
    type,
    usableNumbers(lamp.child('color'), 3)?.slice(0, 3) ?? [1, 1, 1],
    brightness,
    outer * 0.8,
    outer,
  );
}
