import type { Plugin } from '../core/plugin.ts';
import { AfterLoad, Preparations } from '../core/plugin.ts';
import type { Watched } from '../picking/pixels.ts';
import { AfterRestore } from '../saving/points.ts';
import { x3dBehavior } from '../x3d/behavior.ts';
import { INTERPOLATORS } from './actors/interpolators.ts';
import { LOGIC } from './actors/logic.ts';
import { sequence } from './actors/sequence.ts';
import { stateMachine } from './actors/state-machine.ts';
import { timeSensor } from './actors/time-sensor.ts';
import { Behaviors } from './behavior.ts';
import { Graph } from './graph/graph.ts';
import { addViewing, link } from './local/viewing.ts';
import { graphs } from './route.ts';
import { dragSensors } from './sensors/drags.ts';
import { keySensor, watchKeys } from './sensors/keys.ts';
import { Pointers } from './sensors/pointers.ts';
import { presenceSensors } from './sensors/presence.ts';
import { touchSensor } from './sensors/touch.ts';

/** The plugin that runs routes, sensors, interpolators, sequences and state machines, and the events of X3D and VRML files. */
export function behavior(): Plugin<Watched> {
  return {
    name: 'behavior',
    async setup(context) {
      const { engine } = context;
      const graph = new Graph(context);
      const pointers = new Pointers(context, (run) => graph.post(run));
      const behaviors = [
        ...[timeSensor, sequence, stateMachine, link, ...INTERPOLATORS, ...LOGIC],
        ...[keySensor, touchSensor(pointers), ...dragSensors(pointers), ...presenceSensors(engine)],
        x3dBehavior(context, () => graph.catchUp()),
      ];
      for (const one of behaviors) context.add(Behaviors, one);
      watchKeys(context);
      addViewing(context);
      graphs.set(engine.world, graph);
      // Before a script's own systems, which then see this frame's poses.
      context.on('update', () => engine.clock.resting || graph.update(), { order: -100 });
      for (const point of [Preparations, AfterLoad]) context.add(point, () => graph.prepare());
      context.add(AfterRestore, () => graph.restart());
      context.onDispose(engine.world.events.on(null, (event) => graph.hear(event)));
      context.onDispose(() => {
        graphs.delete(engine.world);
        graph.dispose();
      });
      await graph.prepare();
    },
  };
}
