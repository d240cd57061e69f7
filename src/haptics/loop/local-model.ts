// What a force device is told. Its own servo renders that until the next message, so a network's delay is not felt.
import { Vector3 } from 'three';
import type { ForceField, Plane, PlaneEffects } from '../../devices/vrpn/force.ts';
import type { Force } from './force.ts';
import type { ProxyBall } from './proxy.ts';
import type { Solid } from './solid.ts';
import type { Tip } from './tip.ts';

export interface LocalModel {
  plane: Plane | null;
  effects: PlaneEffects | null;
  field: ForceField | null;
}

export interface Situation {
  readonly tip: Tip;
  readonly proxy: ProxyBall;
  readonly force: Force;
  readonly gain: number;
  readonly maxForce: number;
  readonly maxStiffness: number;
}

/** In metres: a surface this near is sent before it is met, as a server may report only 60 times a second. */
export const LOOK_AHEAD = 0.015;
/** How far from its origin a field holds. Past that the server cuts it out. */
const REACH = { surface: 0.004, volume: 0.02 };
/** VRPN's Phantom server takes newtons a millimetre, up to these. */
const [MOST_SPRING, MOST_DAMPING] = [1, 0.005];
const NOTHING: LocalModel = { plane: null, effects: null, field: null };
const [ahead, push, normal] = [new Vector3(), new Vector3(), new Vector3()];

/** `depth` is negative before the surface is met. */
function planeOf({ tip, gain, maxForce, maxStiffness }: Situation, { feel }: Solid, depth: number): LocalModel {
  const stiffness = Math.min(feel.stiffness, maxStiffness, MOST_SPRING * 1000);
  const staticFriction = Math.max(feel.staticFriction ?? 0, feel.friction);
  // The server has no limit of ours, so the plane gives way. Friction, damping and bumps all add to its spring.
  const most = maxForce / Math.hypot(1, staticFriction);
  const speed = Math.max(-normal.dot(tip.velocity), 0);
  const damping = Math.min(feel.damping, MOST_DAMPING * 1000, most / 2 / speed);
  const textureAmplitude = Math.min(feel.texture, most / stiffness / 4);
  const deepest = (most - damping * speed) / stiffness - textureAmplitude;
  const plane = {
    normal: normal.toArray(),
    offset: -normal.dot(tip.position) - Math.min(depth, deepest),
    spring: (gain * stiffness) / 1000,
    damping: (gain * damping) / 1000,
    dynamicFriction: Math.min(feel.friction, 1),
    staticFriction: Math.min(staticFriction, 1),
  };
  const still = { normalAdhesion: 0, lateralAdhesion: 0, buzzAmplitude: 0, buzzFrequency: 60 };
  return { plane, effects: { ...still, textureAmplitude, textureWavelength: feel.grain }, field: null };
}

/** Nowhere within its reach does it pull, or go past the limit. */
function fieldOf({ tip, gain, maxForce }: Situation, force: Vector3, stiffness: number): ForceField | null {
  const radius = stiffness > 0 ? REACH.surface : REACH.volume;
  push.copy(force).clampLength(0, maxForce);
  const room = Math.max(Math.min(push.dot(normal), maxForce - push.length()), 0);
  const slope = -gain * Math.min(stiffness, room / radius);
  const n = normal.toArray();
  const jacobian = n.flatMap((row) => n.map((column) => slope * row * column));
  if (push.length() < 1e-6) return null;
  return { origin: tip.position.toArray(), force: push.multiplyScalar(gain).toArray(), jacobian, radius };
}

export class Modeller {
  readonly #surfaces: 'planes' | 'fields';
  /** Towards the surface that was last sent. */
  readonly #lastWay = new Vector3();

  constructor(surfaces: 'planes' | 'fields') {
    this.#surfaces = surfaces;
  }

  model(situation: Situation): LocalModel {
    const { tip, proxy, force, gain, maxForce } = situation;
    if (gain === 0 || maxForce === 0) return NOTHING;
    normal.copy(proxy.normal);
    if (this.#surfaces === 'fields') return { ...NOTHING, field: fieldOf(situation, force.total, force.stiffness) };
    const solid = proxy.touching ?? this.#lookAhead(situation);
    const drag = Math.min(force.drag.length(), solid ? maxForce / 2 : maxForce);
    const field = fieldOf({ ...situation, maxForce: drag }, force.drag, 0);
    if (!solid) return { ...NOTHING, field };
    if (proxy.touching) ahead.copy(proxy.position).addScaledVector(normal, -proxy.radius);
    this.#lastWay.copy(normal).negate();
    return {
      ...planeOf({ ...situation, maxForce: maxForce - drag }, solid, ahead.sub(tip.position).dot(normal)),
      field,
    };
  }

  /** Leaves a point of what it finds in `ahead`, and its normal in `normal`. */
  #lookAhead({ tip, proxy }: Situation): Solid | null {
    for (const way of [tip.velocity, this.#lastWay]) {
      if (way.lengthSq() < 1e-8) continue;
      const sweep = proxy.lookTo(ahead.copy(way).setLength(LOOK_AHEAD).add(proxy.position));
      if (!sweep.solid) continue;
      ahead.copy(sweep.point);
      normal.copy(sweep.normal);
      return sweep.solid;
    }
    this.#lastWay.set(0, 0, 0);
    return null;
  }
}
