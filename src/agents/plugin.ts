import { DebugViews } from '../core/debugging.ts';
import { type Plugin, Preparations } from '../core/plugin.ts';
import { relayed } from '../display/cluster/relayed.ts';
import type { Watched } from '../input/rig/view.ts';
import { Smoothing } from '../physics/smoothing.ts';
import { AfterRestore } from '../saving/points.ts';
import { Crowd } from './crowd/crowd.ts';
import { playGaits } from './crowd/gaits.ts';
import { loadRecast } from './mesh/library.ts';
import { NavMesh } from './mesh/nav-mesh.ts';
import { Planner } from './paths/planner.ts';
import { queriesOf } from './queries.ts';
import { Navigation } from './service.ts';
import { Displays } from './wayfinding/displays.ts';

/** Agents step after the program's fixed systems and before physics. Displays follow the camera, once that is placed. */
const ORDER = { step: 500, smooth: -900, show: 1500 };
const MESH_COLORS = { ground: '#2fa8ff', costly: '#ff9a1f', border: '#e6f4ff', link: '#ff3fb4' };

/** Builds a navigation mesh, walks agents and guided cameras over it, and shows routes, signs and maps. It provides `Navigation`. */
export function agents(): Plugin<Watched> {
  return {
    name: 'agents',
    async setup(context) {
      const { engine, warn } = context;
      const { world, clock } = engine;
      const mesh = new NavMesh(engine, await engine.track(loadRecast()), warn);
      const planner = new Planner(mesh);
      const crowd = new Crowd(engine, planner, warn);
      const displays = new Displays(engine, planner);
      const smoothing = new Smoothing(world);
      const settle = (): void => {
        smoothing.beginStep();
        smoothing.draw(1);
      };
      const step = ({ dt, time }: { dt: number; time: number }): void => {
        smoothing.beginStep();
        crowd.sweep();
        crowd.step(dt, engine.plugins.includes('renderer') || relayed.has(world) ? smoothing : null);
        playGaits(world, clock.tick, time, dt, warn);
      };
      context.provide(Navigation, queriesOf(engine, planner));
      context.add(DebugViews, {
        name: 'navigation',
        about: 'Where agents can walk, and their links.',
        legend: Object.entries(MESH_COLORS),
        load: async () => (await import('./wayfinding/mesh-view.ts')).meshView(mesh, MESH_COLORS),
      });
      context.on('fixed', step, { order: ORDER.step });
      context.on('update', () => smoothing.idle || smoothing.draw(clock.alpha), { order: ORDER.smooth });
      context.on('late', () => displays.update(), { order: ORDER.show });
      context.add(Preparations, async () => {
        crowd.prepare();
        displays.prepare();
      });
      context.add(AfterRestore, () => {
        settle();
        mesh.reset();
      });
      context.onDispose(() => {
        settle();
        displays.dispose();
        mesh.reset();
      });
    },
  };
}
