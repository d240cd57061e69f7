// What a stylus's force does, besides reaching a force device.
import { Vector3 } from 'three';
import type { CoreEngine } from '../core/engine.ts';
import { Input } from '../input/service.ts';
import { Physics } from '../physics/service.ts';
import type { StylusState } from './service.ts';

/** In seconds. Each frame renews it, so it ends by itself when they stop. */
const PULSE = 0.1;
/** Trembling by this share of the greatest force runs the small motor in full. */
const FULL_BUZZ = 0.1;

/** The large motor gives the pressure, and the small one knocks and texture. */
export function vibrate(engine: CoreEngine, device: string, force: number, buzz: number, maxForce: number): void {
  const [strong, weak] = [force / maxForce, buzz / maxForce / FULL_BUZZ].map((share) => Math.min(share, 1));
  if (strong + weak > 0.01) engine.extensions(Input).at(-1)?.rumble({ device, strong, weak, seconds: PULSE });
}

/** At each fixed step: a dynamic body is pushed as hard as the hand is. */
export function pushBody(engine: CoreEngine, { touching, force, proxy }: StylusState): void {
  const physics = engine.extensions(Physics).at(-1);
  const body = touching?.alive ? physics?.bodyOf(touching) : null;
  if (!physics || !body || physics.mass(body) === Infinity || engine.world.isRemote(body)) return;
  physics.applyForce(body, new Vector3(...force).negate().toArray(), proxy);
}
