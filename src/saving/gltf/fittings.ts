import type { ComponentValues } from '../../core/component.ts';
import type { Camera, Light } from '../../scene/components.ts';
import type { Part } from './document.ts';

export function cameraPart({ projection, fov, height, near, far }: ComponentValues<typeof Camera>): Part {
  const znear = projection === 'perspective' ? near || far * 1e-7 || 0.1 : near;
  const zfar = far > znear ? far : znear + 1;
  const lens = projection === 'perspective' ? { yfov: (fov * Math.PI) / 180 } : { xmag: height / 2, ymag: height / 2 };
  return { type: projection, [projection]: { ...lens, znear, zfar } };
}

export function lightPart({
  type,
  color,
  intensity,
  range,
  innerAngle,
  outerAngle,
}: ComponentValues<typeof Light>): Part {
  const brightest = Math.max(1, ...color);
  const outerConeAngle = Math.max(outerAngle, 1e-4);
  return {
    type,
    color: color.map((channel) => channel / brightest),
    intensity: intensity * brightest,
    range: type !== 'directional' && range > 0 ? range : undefined,
    spot: type === 'spot' ? { innerConeAngle: Math.min(innerAngle, outerConeAngle - 1e-5), outerConeAngle } : undefined,
  };
}
