import type { CoreEngine } from '../core/engine.ts';
import type { Plugin } from '../core/plugin.ts';
import { AfterRestore } from '../saving/points.ts';
import type { Observer } from '../scene/observer.ts';
import { onceRendered } from '../scene/once-rendered.ts';
import { Billboards } from './billboards.ts';
import { Memory } from './memory.ts';
import { Roster } from './roster.ts';
import { Particles, serviceOf } from './service.ts';

/** Just ahead of the physics step, which then has the particles' impulses. */
const BEFORE_PHYSICS = 900;

/** The plugin that runs and draws emitters, effects, sprites and billboards. */
export function particles(): Plugin<CoreEngine & { readonly observer: Observer }> {
  return {
    name: 'particles',
    after: ['renderer'],
    async setup(context) {
      const { engine } = context;
      const roster = new Roster(engine, await Memory.open(), context.warn);
      const billboards = new Billboards();
      const follow = (): void => {
        billboards.update(engine.world, engine.observer);
        roster.follow();
      };
      context.provide(Particles, serviceOf(roster));
      context.add(AfterRestore, () => roster.restart());
      // What was spawned or placed between frames counts as there from the frame's start.
      context.on('input', () => roster.beginFrame(), { order: -Number.MAX_VALUE });
      context.on('fixed', () => roster.beginStep(), { order: -Number.MAX_VALUE });
      context.on('fixed', () => roster.fixedStep(), { order: BEFORE_PHYSICS });
      context.on('fixed', () => roster.endStep(), { order: Number.MAX_VALUE });
      context.on('late', follow, { order: Number.MAX_VALUE });
      context.onDispose(() => {
        roster.dispose();
        billboards.dispose();
      });
      await onceRendered(context, async () => (await import('./draw/drawing.ts')).install(context, roster, follow));
    },
  };
}
