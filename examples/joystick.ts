// A joystick rolls a ball about. A spring centres the stick, the wind leans on it, the gravel shakes it and the kerb knocks.
import { Camera, cylinder, type Engine, Mesh, material, plane, sphere } from 'cyclorama';
import { devices, Joysticks } from 'cyclorama/devices';
import { Input, input } from 'cyclorama/input';

export const plugins = [input(), devices()];

const [EDGE, GRAVEL] = [4.7, 2];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const [actions, joysticks] = [engine.get(Input), engine.get(Joysticks)];
  world.spawn({ position: [0, 8, 9] }, Camera()).lookAt([0, 0, 0]);
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(10), material: material({ color: 'slategray' }) }));
  world.spawn({ name: 'gravel' }, Mesh({ geometry: cylinder(GRAVEL, 0.02), material: material({ color: 'tan' }) }));
  const ball = world.spawn(
    { name: 'ball', position: [0, 0.3, 3.5] },
    Mesh({ geometry: sphere(0.3), material: material({ color: 'tomato' }) }),
  );

  // These two would keep a gamepad humming, so they are for joysticks alone.
  joysticks.play({ type: 'spring', strength: 0.4 }, { device: 'joystick' });
  const wind = joysticks.play({ type: 'constant', force: [0, 0] }, { device: 'joystick' });
  const gravel = joysticks.play({ type: 'periodic', strength: 0, frequency: 30 });
  let wasAtKerb = false;
  engine.on('update', ({ dt, time }) => {
    const [[right, ahead], [x, y, z]] = [actions.vector('move'), ball.position];
    const wanted = [x + 4 * right * dt, z - 4 * ahead * dt];
    const [across, along] = wanted.map((value) => Math.min(Math.max(value, -EDGE), EDGE));
    if (right || ahead) ball.setPosition(across, y, along);
    wind.change({ force: [wind.mode === 'force' ? 0.2 * Math.sin(time) : 0, 0] });
    gravel.change({ strength: Math.hypot(x, z) < GRAVEL ? 0.5 * Math.hypot(right, ahead) : 0 });
    const isAtKerb = Math.max(Math.abs(across), Math.abs(along)) === EDGE;
    if (isAtKerb && !wasAtKerb) joysticks.play({ type: 'constant', force: [-right, -ahead] }, { seconds: 0.08 });
    wasAtKerb = isAtKerb;
  });
}
