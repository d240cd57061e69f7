// A source that a test speaks for.
import { createEngine } from 'cyclorama';
import { input } from 'cyclorama/input';
import { onTestFinished } from 'vitest';
import { devices } from '../../src/devices/plugin.ts';
import { NO_ROLES } from '../../src/devices/roles.ts';
import { Devices } from '../../src/devices/service.ts';
import { Stream } from '../../src/devices/tracking/stream.ts';

export const UNTURNED = [0, 0, 0, 1];
/** A quarter turn to the left. */
export const LEFT = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const tracker = (sensor, position = [0, 0, 0]) => ({ device: 'T', sensor, offset: { position, rotation: UNTURNED } });

export const CAVE_ROLES = {
  head: tracker(0, [0, 0, -0.1]),
  wand: {
    tracker: tracker(1),
    buttons: { device: 'W', sensor: 0, controls: ['trigger', null, 'primary'] },
    stick: { device: 'W', sensor: 0, x: 0, y: 1, invertY: true },
    glove: null,
  },
};

export function handSource(roles = {}, more = {}) {
  const stream = new Stream();
  const say = (report) => stream.take({ time: 0, sensor: 0, ...report });
  return {
    roles: { ...NO_ROLES, ...roles },
    listen: stream.listen,
    close() {},
    pose: (sensor, position, rotation = UNTURNED) => say({ kind: 'pose', device: 'T', sensor, position, rotation }),
    button: (button, pressed) => say({ kind: 'button', device: 'W', button, pressed }),
    analog: (...channels) => say({ kind: 'analog', device: 'W', channels }),
    status: (device, sensor, state) => say({ kind: 'status', device, sensor, state, message: `${device} is ${state}` }),
    ...more,
  };
}

export async function labEngine(source, { actions, plugins = [] } = {}) {
  const engine = await createEngine({ plugins: [input({ actions }), devices({ source }), ...plugins] });
  engine.reporter.listen(() => {});
  onTestFinished(() => engine.dispose());
  return { engine, world: engine.world, lab: engine.get(Devices) };
}

export const rounded = (values) => [...values].map((value) => Math.round(value * 1e5) / 1e5 + 0);
