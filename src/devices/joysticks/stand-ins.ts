// What each force feels like on motors that can only shake.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { Effect } from './effects.ts';

export type Motors = Record<'strong' | 'weak' | 'leftTrigger' | 'rightTrigger', number>;

export interface Stick {
  readonly position: Vec2;
  /** In full pushes a second. */
  readonly speed: number;
}

/** A motor follows a wave up to the first of these, in hertz. From there to the second, the light motor takes over. */
const [SLOW, FAST] = [8, 80];
/** A damper is at its strength when the stick goes this fast, and friction from this speed on. */
const [BRISK, CREEP] = [4, 0.2];
/** A steady shake is felt more than a steady push, so it is kept lower. */
const STEADY = 0.6;

/** From 0 to 1 over each turn. */
const SHAPES = {
  sine: (turn: number) => 0.5 + 0.5 * Math.sin(2 * Math.PI * turn),
  square: (turn: number) => Number(turn < 0.5),
  triangle: (turn: number) => 1 - Math.abs(2 * turn - 1),
  sawtooth: (turn: number) => turn,
};

/** `age` is in seconds. */
export function standIn(effect: Effect, age: number, { position, speed }: Stick): Partial<Motors> {
  switch (effect.type) {
    case 'rumble':
      return effect;
    case 'constant':
      return { strong: Math.hypot(...effect.force) };
    case 'spring': {
      const stretch = Math.hypot(position[0] - effect.center[0], position[1] - effect.center[1]) - effect.deadZone;
      // A stick never comes back to just 0, and would hum for ever.
      return { strong: stretch > 0.1 ? STEADY * effect.strength * Math.min(stretch, 1) : 0 };
    }
    case 'damper':
      return { weak: speed > CREEP ? effect.strength * Math.min(speed / BRISK, 1) : 0 };
    case 'friction':
      return { weak: speed > CREEP ? STEADY * effect.strength : 0 };
    case 'periodic': {
      const { strength, frequency, wave } = effect;
      if (frequency <= SLOW) return { strong: strength * SHAPES[wave]((age * frequency) % 1) };
      const light = MathUtils.clamp(Math.log(frequency / SLOW) / Math.log(FAST / SLOW), 0, 1);
      return { strong: strength * (1 - light), weak: strength * light };
    }
  }
}
