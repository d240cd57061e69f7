import { field } from '../core/fields.ts';
import type { Plugin } from '../core/plugin.ts';
import { Locomotion } from '../input/rig/components.ts';
import { Gazes, type Watched } from '../input/rig/view.ts';
import { Input } from '../input/service.ts';
import { Traveller } from '../portals/components.ts';
import { Portals } from '../portals/portals.ts';
import { AfterRestore } from '../saving/points.ts';
import { CameraTransition } from './components.ts';
import { Director } from './director.ts';
import { Players } from './players.ts';
import { Cameras } from './service.ts';

/** Players move before physics steps. Cameras are placed after all that they follow has moved, and has passed portals. */
const ORDER = { steer: -1000, walk: -500, place: 1100 };
const duration = field.number({ min: 0 });

/** Camera controllers, smooth changes between cameras, `Player` and `Driver`. It needs `input()`. */
export function cameras(): Plugin<Watched> {
  return {
    name: 'cameras',
    needs: ['input'],
    setup(context) {
      const { engine } = context;
      const { world } = engine;
      const director = new Director(engine, engine.get(Input));
      const players = new Players(engine, engine.get(Input));
      context.provide(Gazes, director.gazeOf);
      context.provide(Cameras, {
        switchTo(camera, seconds) {
          world.checkOwn(camera, 'camera');
          const usual = (camera.get(CameraTransition) ?? CameraTransition.schema.defaults).seconds;
          director.transitions.switchTo(camera, duration.parse(seconds ?? usual, 'seconds'));
        },
        get gliding() {
          return director.transitions.gliding;
        },
      });
      const place = ({ dt }: { dt: number }): void => {
        // This frame's crossings, which would otherwise be heard of only after the camera had been placed.
        if (!Portals.of(world).empty) world.events.deliver();
        director.update(dt);
      };
      context.on('input', () => director.steer(), { order: ORDER.steer });
      context.on('fixed', ({ dt }) => players.step(dt, director.outlookOn), { order: ORDER.walk });
      context.on('late', place, { order: ORDER.place });
      context.add(AfterRestore, () => director.reset());
      context.onDispose(
        world.events.on(Traveller.events.crossed, ({ node, value }) => node?.alive && director.carry(node, value)),
      );
      context.onDispose(world.events.on(Locomotion.events.turned, ({ value }) => director.turn(value)));
      context.onDispose(() => {
        director.reset();
        players.release();
      });
    },
  };
}
