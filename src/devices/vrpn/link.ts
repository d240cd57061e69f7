// A VRPN server as one of a station's sources.
import type { VrpnAddress } from '../file/setup.ts';
import type { Intake, Link } from '../station/intake.ts';
import { VrpnConnection } from './connection.ts';

/** By their codes. The next means that all is well again. */
const FORCE_ERRORS = [
  'a value of the surface is out of range',
  'its servo loop takes too long',
  'its force is too great, its motors are too hot, or its amplifiers are off',
  'it has a fault',
];

export function openVrpn({ host, port, device: only }: VrpnAddress, intake: Intake): Link {
  const connection = new VrpnConnection({
    host,
    port,
    onOpen: () => intake.up(),
    onDown: (cause) => intake.down(cause),
    onProblem: (text) => intake.warn(text),
    onMessage(device, message, sent) {
      if (only !== null && device !== only) return;
      // A button device answers each ping with its states, which is no sign that anything reports.
      if (message.kind !== 'buttons') intake.heard();
      if (message.kind === 'pose') intake.pose(device, message.sensor, message, sent);
      else if (message.kind === 'unseen') intake.lose(device, message.sensor, 'its pose is not a number');
      else if (message.kind === 'button') intake.button(device, 0, message.button, message.pressed);
      else if (message.kind === 'buttons') intake.buttons(device, 0, message.pressed);
      else if (message.kind === 'analog') intake.analog(device, 0, message.channels);
      else if (message.kind === 'force') intake.force(device, message.force);
      else if (message.kind === 'force-error' && message.code !== FORCE_ERRORS.length)
        intake.warn(`${device} says that ${FORCE_ERRORS[message.code] ?? FORCE_ERRORS.at(-1)}`);
    },
  });
  return {
    silence:
      only === null
        ? 'the server is there, but its devices are quiet'
        : `the server is there, but ${only} is quiet or absent`,
    isWatched: true,
    close: () => connection.close(),
  };
}
