import { MathUtils } from 'three';

/** What the mean of a picture is brought to: a photographer's grey card. */
const MIDDLE_GREY = 0.18;
/** Seconds in which two thirds of a change are made. Eyes take to the light faster than to the dark. */
const [TO_LIGHT, TO_DARK] = [0.4, 1.2];
/** In stops. Within this it rests, so that a still world stops being drawn. */
const CLOSE_ENOUGH = 0.02;

/** The factor on exposure `dt` seconds on, given the geometric mean of what is seen, before any exposure. */
export function adapt(
  current: number,
  luminance: number | null,
  dt: number,
  { exposure, autoExposure }: { exposure: number; autoExposure: number },
): number {
  if (autoExposure === 0 || exposure === 0) return 1;
  if (luminance === null) return current;
  const wanted = MathUtils.clamp(Math.log2(MIDDLE_GREY / (luminance * exposure)), -autoExposure, autoExposure);
  const gap = wanted - Math.log2(current);
  if (Math.abs(gap) < CLOSE_ENOUGH) return current;
  return current * 2 ** (gap * -Math.expm1(-dt / (gap < 0 ? TO_LIGHT : TO_DARK)));
}
