// The formulas of loudness and pitch. Distance and cones follow Web Audio's, and Doppler follows OpenAL's.
import type { Voicing } from '../components.ts';

/** The share of `maxDistance` over which a sound fades to nothing. */
const LAST_STRETCH = 0.1;

export function distanceGain({ falloff, minDistance, maxDistance, rolloff }: Voicing, distance: number): number {
  if (!(distance < maxDistance)) return 0;
  const fade = Math.min((1 - distance / maxDistance) / LAST_STRETCH, 1);
  const beyond = distance - minDistance;
  if (beyond <= 0) return fade;
  if (falloff === 'inverse') return (fade * minDistance) / (minDistance + rolloff * beyond);
  if (falloff === 'exponential') return fade * (distance / minDistance) ** -rolloff;
  // A line that reaches nothing by itself needs no fade.
  return Math.min(fade, Math.max(1 - (rolloff * beyond) / (maxDistance - minDistance), 0));
}

/** `cosine` is of the angle between the source's -Z and the way that the sound leaves it. */
export function coneGain({ coneInner, coneOuter, coneVolume }: Voicing, cosine: number): number {
  if (coneInner >= 2 * Math.PI) return 1;
  const angle = 2 * Math.acos(Math.min(Math.max(cosine, -1), 1));
  if (angle <= coneInner) return 1;
  if (angle >= coneOuter) return coneVolume;
  return 1 + ((coneVolume - 1) * (angle - coneInner)) / (coneOuter - coneInner);
}

/** Each speed is towards the other. They count up to half that of sound, so the ratio stays between 1/3 and 3. */
export function dopplerRatio(listenerSpeed: number, sourceSpeed: number, speedOfSound: number): number {
  const mach = (speed: number): number => Math.min(Math.max(speed / speedOfSound, -0.5), 0.5);
  return (1 + mach(listenerSpeed)) / (1 - mach(sourceSpeed));
}
