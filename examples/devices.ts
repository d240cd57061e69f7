// A probe that follows a tracker and leaves a bead at each press of a button. It goes round by itself until a real one reports:
//   cyclorama view examples/devices.ts --vrpn HOST:PORT
import { box, type Engine, Mesh, material, plane, sphere } from 'cyclorama';
import { Devices, devices, Tracked } from 'cyclorama/devices';
import { Input, input } from 'cyclorama/input';

const actions = { mark: { bindings: ['Button0/button0', 'keyboard/KeyB'] } };
export const plugins = [input({ actions }), devices()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const lab = engine.get(Devices);
  const room = world.spawn({ name: 'lab' }, Mesh({ geometry: plane(3) }));
  const probe = world.spawn(
    { name: 'probe', parent: room, position: [0, 1, 0] },
    Mesh({ geometry: box(0.05, 0.05, 0.4), material: material({ color: 'tomato' }) }),
    Tracked({ device: 'Turntable', offset: [0, 0, -0.2] }),
  );
  const bead = Mesh({ geometry: sphere(0.04), material: material({ color: 'gold' }) });

  engine.on('update', ({ time }) => {
    const real = lab.list.findLast(({ device, pose }) => pose && device !== 'Turntable');
    if (real && probe.get(Tracked)?.device === 'Turntable')
      probe.set(Tracked, { device: real.device, sensor: real.sensor });
    if (engine.get(Input).pressed('mark')) world.spawn({ position: probe.worldPosition }, bead);
    if (real) return;
    const position = [Math.cos(time), 1, -Math.sin(time)] as const;
    const rotation = [0, Math.sin(time / 2), 0, Math.cos(time / 2)] as const;
    lab.publish({ kind: 'pose', device: 'Turntable', sensor: 0, position, rotation });
  });
}
