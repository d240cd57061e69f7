// What a client tells a VRPN force device: `connection.send(device, PLANE, planePayload(plane))`.
import type { Vec3 } from '../../core/math.ts';

export const PLANE = 'vrpn_ForceDevice Plane';
export const PLANE_EFFECTS = 'vrpn_ForceDevice Plane2';
export const FORCE_FIELD = 'vrpn_ForceDevice Force_Field';

export interface Plane {
  /** The surface is where `normal` · x + `offset` is 0, and it pushes along `normal`. */
  readonly normal: Vec3;
  readonly offset: number;
  readonly spring: number;
  readonly damping: number;
  readonly dynamicFriction: number;
  readonly staticFriction: number;
  /** Which of the server's planes. 0 unless given. */
  readonly index?: number;
  /** The servo cycles over which the server moves from the last plane to this one. 1 unless given. */
  readonly recoveryCycles?: number;
}

export interface PlaneEffects {
  readonly normalAdhesion: number;
  readonly lateralAdhesion: number;
  readonly textureAmplitude: number;
  readonly textureWavelength: number;
  readonly buzzAmplitude: number;
  readonly buzzFrequency: number;
}

/** Within `radius` of `origin`, the force at x is `force` + `jacobian` (x - `origin`). */
export interface ForceField {
  readonly origin: Vec3;
  readonly force: Vec3;
  /** Nine numbers, row by row. */
  readonly jacobian: readonly number[];
  readonly radius: number;
}

function floats(values: readonly number[], spare = 0): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * values.length + spare));
  for (let at = 0; at < values.length; at++) view.setFloat32(4 * at, values[at]);
  return new Uint8Array(view.buffer);
}

export function planePayload(plane: Plane): Uint8Array {
  const { normal, offset, spring, damping, dynamicFriction, staticFriction } = plane;
  const bytes = floats([...normal, offset, spring, damping, dynamicFriction, staticFriction], 8);
  const view = new DataView(bytes.buffer);
  view.setInt32(32, plane.index ?? 0);
  view.setInt32(36, plane.recoveryCycles ?? 1);
  return bytes;
}

/** A plane with no normal ends the surface. A server still checks the rest, so give it those of the last plane. */
export function planeStopPayload(last: Omit<Plane, 'normal' | 'offset'>): Uint8Array {
  return planePayload({ ...last, normal: [0, 0, 0], offset: 0 });
}

export function planeEffectsPayload(effects: PlaneEffects): Uint8Array {
  const { normalAdhesion, lateralAdhesion, textureAmplitude, textureWavelength } = effects;
  const { buzzAmplitude, buzzFrequency } = effects;
  return floats([normalAdhesion, lateralAdhesion, textureAmplitude, textureWavelength, buzzAmplitude, buzzFrequency]);
}

export function fieldPayload({ origin, force, jacobian, radius }: ForceField): Uint8Array {
  return floats([...origin, ...force, ...jacobian, radius]);
}

export function fieldStopPayload(): Uint8Array {
  return new Uint8Array(64);
}
