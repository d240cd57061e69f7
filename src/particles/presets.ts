import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { type EffectValues, Emitter, type EmitterOptions, type EmitterValues, ParticleEffect } from './components.ts';

/** A sub-emitter names its parent as `below`. */
type Part = EmitterOptions & { readonly name: string; readonly below?: string };

const PUFFS = { image: 'smoke', lit: true, randomFrame: true, rotation: Math.PI, sizeVariation: 0.3 } as const;
const COOLING = [
  { at: 0, color: [1, 0.62, 0.25], opacity: 1 },
  { at: 0.4, color: [1, 0.22, 0.02] },
  { at: 0.75, opacity: 0.8 },
  { at: 1, color: [0.5, 0.03, 0], opacity: 0, size: 0.5 },
] as const;
const SPARKS = { draw: 'streak', glow: 1, intensity: 5, soft: 0, overLife: COOLING } as const;

// biome-ignore format: one topic a line
const PRESETS: Record<EffectValues['preset'], readonly Part[]> = {
  fire: [
    { name: 'smoke', ...PUFFS, rate: 9, life: 4, lifeVariation: 0.25,
      shape: 'cone', radius: 0.12, speed: 0, acceleration: [0, 1.7, 0], drag: 1.8, turbulence: 0.6,
      size: 1.3, spin: 0.5, color: [0.2, 0.19, 0.18], opacity: 0.3,
      overLife: [{ at: 0, size: 0.25 }, { at: 0.2, opacity: 0 }, { at: 0.4, opacity: 1, size: 0.7 }, { at: 1, size: 1.5, opacity: 0 }] },
    { name: 'flames', image: 'flame', draw: 'upright', rate: 20, life: 0.8, lifeVariation: 0.25,
      shape: 'cone', radius: 0.22, spread: 0, speed: 0, acceleration: [0, 0.75, 0], drag: 0.4, inherit: 0.85,
      size: 0.85, sizeVariation: 0.4, rotation: 0.1, frameRate: 30, randomFrame: true, intensity: 1.3, glow: 0.3, soft: 0.15,
      overLife: [{ at: 0, size: 0.35, color: [1, 0.55, 0.4], opacity: 0 }, { at: 0.2, color: 'white', opacity: 1, glow: 1 }, { at: 0.5, size: 1, color: [1, 0.95, 0.8], glow: 0.1 }, { at: 0.8, opacity: 0.9, glow: 0 }, { at: 1, size: 0.45, color: [1, 0.7, 0.4], opacity: 0 }] },
    { name: 'heart', image: 'flame', draw: 'upright', rate: 14, life: 0.6, lifeVariation: 0.25,
      shape: 'cone', radius: 0.15, spread: 0, speed: 0, acceleration: [0, 0.6, 0], drag: 0.3, inherit: 0.95,
      size: 0.58, sizeVariation: 0.3, rotation: 0.15, frameRate: 36, randomFrame: true, color: [0.45, 0.55, 1], intensity: 0.9, glow: 1, soft: 0.15,
      overLife: [{ at: 0, size: 0.6, opacity: 0 }, { at: 0.35, size: 1, opacity: 1 }, { at: 1, opacity: 0 }] },
    { name: 'embers', ...SPARKS, glow: 0, intensity: 3, rate: 12, life: 1.8, lifeVariation: 0.6,
      shape: 'cone', radius: 0.2, spread: 0.4, speed: 1.3, speedVariation: 0.5, acceleration: [0, 1.3, 0], drag: 1.2, turbulence: 1.7, turbulenceSize: 1.2,
      size: 0.012, sizeVariation: 0.5, stretch: 0.025 },
  ],
  smoke: [
    { name: 'smoke', ...PUFFS, rate: 14, life: 7, lifeVariation: 0.2,
      shape: 'cone', radius: 0.15, spread: 0.25, speed: 1, speedVariation: 0.2, acceleration: [0, 0.45, 0], drag: 0.6, turbulence: 0.25, turbulenceSize: 3,
      size: 2.2, spin: 0.35, color: [0.22, 0.22, 0.22], opacity: 0.75,
      overLife: [{ at: 0, size: 0.15, opacity: 0 }, { at: 0.04, opacity: 1 }, { at: 0.3, size: 0.6, opacity: 0.7 }, { at: 1, size: 1.4, opacity: 0 }] },
  ],
  sparks: [
    { name: 'sparks', ...SPARKS, rate: 140, life: 1.1, lifeVariation: 0.6,
      spread: 0.7, speed: 4.5, speedVariation: 0.55, gravity: 1, drag: 0.7, mass: 1e-5, collision: 'bounce', restitution: 0.4,
      size: 0.012, sizeVariation: 0.4, stretch: 0.03 },
    { name: 'flash', rate: 30, life: 0.1, speed: 0, size: 0.3, sizeVariation: 0.6, color: [1, 0.5, 0.18], intensity: 0.9, glow: 1, soft: 0.2 },
  ],
  steam: [
    { name: 'steam', ...PUFFS, rate: 50, life: 1.7, lifeVariation: 0.3,
      spread: 0.12, speed: 3, speedVariation: 0.2, acceleration: [0, 1.1, 0], drag: 2, turbulence: 0.9, turbulenceSize: 1.2,
      size: 0.9, spin: 1.2, color: [0.95, 0.96, 0.98], opacity: 0.5,
      overLife: [{ at: 0, size: 0.05, opacity: 0 }, { at: 0.04, opacity: 1 }, { at: 0.3, size: 0.6, opacity: 0.45 }, { at: 1, size: 1.3, opacity: 0 }] },
  ],
  waterJet: [
    { name: 'jet', image: 'spray', draw: 'streak', lit: true, randomFrame: true, frameRate: 0, rate: 300, life: 2.2,
      spread: 0.022, speed: 8, speedVariation: 0.035, gravity: 1, drag: 0.12, mass: 0.02, collision: 'die',
      size: 0.24, sizeVariation: 0.3, stretch: 0.06, color: [0.8, 0.9, 1], opacity: 0.55, soft: 0.2,
      overLife: [{ at: 0, size: 0.12 }, { at: 0.5, size: 0.9, opacity: 1 }, { at: 1, size: 1.4, opacity: 0.3 }] },
    { name: 'splash', below: 'jet', on: 'hit', count: 1.5, image: 'disc', draw: 'streak', lit: true, life: 0.4, lifeVariation: 0.4,
      spread: 1.2, speed: 1.7, speedVariation: 0.6, inherit: 0.3, gravity: 1,
      size: 0.014, sizeVariation: 0.5, stretch: 0.015, color: [0.85, 0.93, 1], opacity: 0.8, soft: 0, overLife: [{ at: 0.6, opacity: 1 }, { at: 1, opacity: 0 }] },
    { name: 'mist', below: 'jet', on: 'hit', count: 0.12, ...PUFFS, life: 1, spread: 1.3, speed: 0.9, inherit: 0.15, drag: 2.5,
      size: 0.8, spin: 1, color: [0.9, 0.95, 1], opacity: 0.25, overLife: [{ at: 0, size: 0.3, opacity: 0 }, { at: 0.15, opacity: 1 }, { at: 1, size: 1.2, opacity: 0 }] },
  ],
  explosion: [
    { name: 'smoke', ...PUFFS, rate: 0, bursts: [{ time: 0.05, count: 36 }], life: 3.6, lifeVariation: 0.3,
      shape: 'sphere', radius: 0.4, speed: 3.6, speedVariation: 0.6, acceleration: [0, 2.4, 0], drag: 3, turbulence: 1, turbulenceSize: 3,
      size: 2.2, spin: 0.5, color: [0.07, 0.065, 0.06], opacity: 0.85,
      overLife: [{ at: 0, size: 0.3, opacity: 0 }, { at: 0.12, size: 0.8, opacity: 1 }, { at: 0.5, opacity: 0.6 }, { at: 1, size: 1.4, opacity: 0 }] },
    { name: 'fireball', ...PUFFS, lit: false, rate: 0, bursts: [{ time: 0, count: 40 }], life: 0.9, lifeVariation: 0.6,
      shape: 'sphere', radius: 0.25, speed: 5.5, speedVariation: 0.7, acceleration: [0, 4, 0], drag: 5,
      size: 1.5, spin: 1.5, intensity: 3, glow: 0.15,
      overLife: [{ at: 0, size: 0.3, color: [1, 0.7, 0.3], glow: 1 }, { at: 0.18, size: 0.85, color: [0.8, 0.24, 0.02] }, { at: 0.42, color: [0.2, 0.025, 0.002], opacity: 1 }, { at: 0.65, color: [0.008, 0.004, 0.003], glow: 0 }, { at: 1, size: 1.15, opacity: 0 }] },
    { name: 'flash', rate: 0, bursts: [{ time: 0, count: 1 }], life: 0.2, speed: 0, size: 7, color: [1, 0.65, 0.3], intensity: 4, glow: 1, soft: 0.3,
      overLife: [{ at: 0, size: 0.5, opacity: 1 }, { at: 1, size: 1, opacity: 0 }] },
    { name: 'sparks', ...SPARKS, rate: 0, bursts: [{ time: 0, count: 120 }], life: 1.3, lifeVariation: 0.5,
      shape: 'sphere', radius: 0.2, speed: 11, speedVariation: 0.6, gravity: 0.7, drag: 1.6, size: 0.03, sizeVariation: 0.5 },
  ],
  dust: [
    { name: 'cloud', ...PUFFS, rate: 12, life: 4, lifeVariation: 0.3,
      shape: 'cone', radius: 0.5, spread: 1.5, speed: 1, speedVariation: 0.5, acceleration: [0, 0.18, 0], drag: 1, turbulence: 0.3,
      size: 2.1, spin: 0.3, color: [0.52, 0.42, 0.3], opacity: 0.3, soft: 0.35,
      overLife: [{ at: 0, size: 0.35, opacity: 0 }, { at: 0.15, opacity: 1 }, { at: 1, size: 1.3, opacity: 0 }] },
    { name: 'specks', image: 'disc', lit: true, rate: 50, life: 3, lifeVariation: 0.4,
      shape: 'cone', radius: 0.7, spread: 1.2, speed: 0.8, speedVariation: 0.8, acceleration: [0, 0.15, 0], drag: 1.2, turbulence: 0.8, turbulenceSize: 1,
      size: 0.008, sizeVariation: 0.5, color: [0.75, 0.65, 0.5], soft: 0, overLife: [{ at: 0, opacity: 0 }, { at: 0.2, opacity: 1 }, { at: 1, opacity: 0 }] },
  ],
};

interface Resolved {
  readonly name: string;
  readonly values: EmitterValues;
  /** A place in the same list. */
  readonly parent: number | null;
}

/** Checked once, so that all effects of a kind share their curves. */
const checked = new Map<string, readonly Resolved[]>();

function partsOf(preset: EffectValues['preset']): readonly Resolved[] {
  const parts =
    checked.get(preset) ??
    PRESETS[preset].map(({ name, below, ...options }, _, all) => ({
      name,
      values: Emitter(options).values,
      parent: below ? all.findIndex((other) => other.name === below) : null,
    }));
  checked.set(preset, parts);
  return parts;
}

const resolved = new WeakMap<EffectValues, Resolved[]>();

/** The emitters that an effect stands for. */
export function emittersOf(effect: EffectValues): readonly Resolved[] {
  if (!resolved.has(effect)) resolved.set(effect, resolve(effect));
  return resolved.get(effect) as Resolved[];
}

function resolve({ preset, amount, tint, ...running }: EffectValues): Resolved[] {
  return partsOf(preset).map(({ values, ...part }) => {
    // What is still in the air goes on making splashes.
    const timing = part.parent === null ? {} : { emitting: true, start: null };
    const color = values.color.map((channel, index) => channel * tint[index]) as unknown as Vec3;
    const bursts = values.bursts.map(({ time, count }) => ({ time, count: count * amount }));
    return { ...part, values: { ...values, ...running, ...timing, color, bursts, rate: values.rate * amount } };
  });
}

/** Spawns an effect as plain `Emitter` nodes below `parent`, to be edited. Each is named for its part, such as "flames". */
export function spawnEmitters(parent: Node, effect: Parameters<typeof ParticleEffect>[0]): Node[] {
  const nodes: Node[] = [];
  for (const { name, values, parent: from } of emittersOf(ParticleEffect(effect).values))
    nodes.push(parent.world.spawn({ name, parent }, Emitter({ ...values, from: nodes[from ?? -1] ?? null })));
  return nodes;
}
