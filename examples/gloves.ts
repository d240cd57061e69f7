// A made-up glove of five sensors goes through its gestures, and a lamp answers each. A device file can name a real one.
import { Camera, type Engine, Look, Mesh, material, sphere } from 'cyclorama';
import { Devices, DrawnHand, devices } from 'cyclorama/devices';
import { Input, input } from 'cyclorama/input';

const GESTURES = { point: 'deepskyblue', fist: 'tomato', pinch: 'gold' };
const actions = Object.fromEntries(Object.keys(GESTURES).map((name) => [name, { bindings: [`rightHand/${name}`] }]));
export const plugins = [input({ actions }), devices()];

/** From the thumb to the little finger: a point, a fist and a pinch. */
const POSES = [
  [0.8, 0, 1, 1, 1],
  [1, 1, 1, 1, 1],
  [0.45, 0.55, 0.15, 0.1, 0.1],
];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ position: [-0.38, 0.12, -0.25] }, Camera({ fov: 40, near: 0.01 })).lookAt([0, 0, -0.09]);
  world.spawn({ name: 'hand' }, DrawnHand({ side: 'right' }));
  const lamp = world.spawn(
    { name: 'lamp', position: [0, 0.08, -0.2] },
    Mesh({ geometry: sphere(0.015), material: material({ unlit: true }) }),
  );
  const lab = engine.get(Devices);
  const isMadeUp = !lab.roles.wand?.glove;
  if (isMadeUp) {
    const glove = {
      device: 'Demo',
      sensor: 0,
      fingers: [[0], [1], [2], [3], [4]],
      open: [0, 0, 0, 0, 0],
      closed: [1, 1, 1, 1, 1],
    };
    const wand = { tracker: null, buttons: null, stick: null, glove };
    lab.add({ roles: { head: null, wand, leftHand: null, stylus: null }, listen: () => () => {}, close() {} });
  }
  engine.on('update', ({ time }) => {
    const share = Math.min(1.5 * Math.sin((Math.PI * time) / 2) ** 2, 1);
    const channels = POSES[Math.floor(time / 2) % POSES.length].map((curl) => curl * share);
    if (isMadeUp) lab.publish({ kind: 'analog', device: 'Demo', sensor: 0, channels });
    const made = Object.entries(GESTURES).find(([name]) => engine.get(Input).down(name));
    lamp.set(Look, { tint: made?.[1] ?? 'dimgray' });
  });
}
