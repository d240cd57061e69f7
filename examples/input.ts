// A puck that the keys, a stick or a finger push about, with an action of its own that can be rebound.
import { cylinder, type Engine, Look, Mesh, material, plane } from 'cyclorama';
import { Input, InputEvents, input } from 'cyclorama/input';

export const plugins = [
  input({
    storage: 'puck bindings',
    actions: {
      flash: { bindings: ['keyboard/Space', 'gamepad/south', 'touch/flash'] },
      rebind: { label: 'Choose another key for Flash', bindings: ['keyboard/KeyR'] },
    },
  }),
];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const actions = engine.get(Input);
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(10) }));
  const puck = world.spawn(
    { name: 'puck', position: [0, 0.15, 0] },
    Mesh({ geometry: cylinder(0.5, 0.3), material: material({ color: 'tomato' }) }),
  );
  engine.on('update', ({ dt }) => {
    const [[right, ahead], [x, y, z]] = [actions.vector('move'), puck.position];
    if (right || ahead) puck.setPosition(x + 4 * right * dt, y, z - 4 * ahead * dt);
    puck.set(Look, { tint: actions.down('flash') ? [3, 3, 3] : [1, 1, 1] });
  });
  world.events.on(InputEvents.pressed, ({ value: { action, device } }) => {
    if (action === 'flash') actions.rumble({ device });
    if (action === 'rebind') void actions.rebind('flash');
  });
}
