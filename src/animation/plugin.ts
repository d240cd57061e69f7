import type { ComponentType } from '../core/component.ts';
import { Components, type Plugin } from '../core/plugin.ts';
import { derive } from '../scene/sharing.ts';
import { Animator } from './animator.ts';
import { Player } from './player.ts';
import { Rigs } from './rigs.ts';
import { runTweens, Tweens } from './tween.ts';

/** Before the program's own systems, which then see this frame's values. */
const ORDER = -1000;

export const animation: Plugin = {
  name: 'animation',
  setup(context) {
    const { engine } = context;
    const { world, clock } = engine;
    const typeNamed = (name: string): ComponentType | undefined => {
      const isIt = ({ schema }: ComponentType): boolean => schema.name === name;
      return engine.extensions(Components).find(isIt) ?? [...world.store.components.keys()].find(isIt);
    };
    const rigs = new Rigs(world, clock, { typeNamed, warn: (code, message) => context.warn(code, message) });
    const player = new Player(rigs);
    world.store.driver = rigs;
    for (const type of [Animator, Tweens]) context.add(Components, type);
    const tweens = (): void => runTweens(player);
    const catchUp = (): void => {
      derive(world, tweens);
      player.settle();
    };
    clock.catchUp = catchUp;
    context.on(
      'update',
      (frame) => {
        derive(world, () => player.update(frame));
        catchUp();
      },
      { order: ORDER },
    );
    context.onDispose(() => {
      player.dispose();
      world.store.driver = null;
      clock.catchUp = null;
    });
  },
};
