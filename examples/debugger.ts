// The debugger, with a view and a command of a plugin's own. Press F8 or `, and look under Views and Console.
import {
  box,
  Camera,
  DebugCommands,
  DebugViews,
  definePlugin,
  type Engine,
  Light,
  Mesh,
  material,
  pattern,
  sphere,
} from 'cyclorama';
import { debug } from 'cyclorama/debug';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';

const motion = definePlugin({
  name: 'motion',
  needs: ['physics'],
  setup(context) {
    const { engine } = context;
    context.add(DebugViews, {
      name: 'velocities',
      about: 'Where each body would be in half a second.',
      draw(pen) {
        for (const node of engine.world.query(Body)) {
          const [[x, y, z], [dx, dy, dz]] = [node.worldPosition, engine.get(Physics).velocity(node)];
          pen.line([x, y, z], [x + dx / 2, y + dy / 2, z + dz / 2], 'cyan');
        }
      },
    });
    context.add(DebugCommands, {
      name: 'toss',
      usage: 'NODE',
      about: 'Throws a body into the air.',
      takes: ['node'],
      run: ([word], node) => engine.get(Physics).setVelocity(node(word), [0, 6, 0], [2, 1, 0]),
    });
  },
});

export const plugins = [debug(), physics(), motion];

export default async function ({ world }: Engine): Promise<void> {
  const tiles = material({ colorMap: pattern('checker', { from: '#667', to: '#99a', repeat: 5 }) });
  world.spawn(
    { name: 'floor', position: [0, -0.1, 0] },
    Mesh({ geometry: box(10, 0.2, 10), material: tiles }),
    Collider(),
  );
  const crate = Mesh({ geometry: box(1, 1, 1), material: material({ color: 'peru' }) });
  for (let i = 0; i < 4; i++)
    world.spawn({ name: `crate ${i + 1}`, position: [0.2 * i - 1, 0.5 + i, 0] }, crate, Body());
  const ball = Mesh({ geometry: sphere(0.6), material: material({ color: 'tomato' }) });
  world.spawn({ name: 'ball', position: [1.5, 3, 1] }, ball, Body());
  world
    .spawn({ name: 'sun', position: [3, 6, 4] }, Light({ type: 'directional', intensity: 2, shadows: true }))
    .lookAt([0, 0, 0]);
  world.spawn({ name: 'camera', position: [4, 4, 8] }, Camera()).lookAt([0, 1.2, 0]);
}
