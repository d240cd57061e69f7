import type { ComponentType, World } from '../../index.ts';
import { Weather } from '../../nature/weather/components.ts';
import { Emitter, ParticleEffect } from '../../particles/components.ts';
import { Body } from '../../physics/components/index.ts';

const LIVE = 'Press Play to see it. What you change while it plays is kept.';

/** Things that do nothing while the world rests, and would seem broken. */
const ADVICE = new Map<ComponentType, string>([
  [Body, 'Press Play to see it fall. It lands on what is solid, such as a Floor from Add.'],
  [Emitter, LIVE],
  [ParticleEffect, LIVE],
  [Weather, LIVE],
]);

/** Returns a function that gives each piece of advice once, when the world gets its first such component. */
export function adviser(world: World): () => string | undefined {
  const isUsed = (type: ComponentType): boolean => !!world.store.components.get(type)?.size;
  const left = new Map([...ADVICE].filter(([type]) => !isUsed(type)));
  return () => {
    const [type, advice] = [...left].find(([one]) => isUsed(one)) ?? [];
    if (type) left.delete(type);
    return advice;
  };
}
