import { readFileSync } from 'node:fs';
import { createDecoder } from '../../src/devices/vrpn/decoder.ts';
import { shared } from '../support/needs.ts';

export function decode(bytes, cuts = []) {
  const [messages, problems] = [[], []];
  const decoder = createDecoder({
    message: (device, message, sent) => message.kind !== 'pong' && messages.push({ device, sent, ...message }),
    problem: (text) => problems.push(text),
  });
  const ends = [...cuts].sort((a, b) => a - b);
  for (let at = 0; at <= ends.length; at++) decoder.push(bytes.subarray(ends[at - 1] ?? 0, ends[at]));
  return { messages, problems };
}

/** What VRPN's server sent, and what VRPN's client made of it. */
export function readCapture() {
  const bytes = readFileSync(shared('devices/vrpn-capture.bin'));
  const fieldsOf = {
    'vrpn_Tracker Pos_Quat': ({ sensor, pos, quat }) => ({ kind: 'pose', sensor, position: pos, rotation: quat }),
    'vrpn_Button Change': ({ button, state }) => ({ kind: 'button', button, pressed: state === 1 }),
    'vrpn_Button States': ({ states }) => ({ kind: 'buttons', pressed: states.map(Boolean) }),
    'vrpn_Analog Channel': ({ channels }) => ({ kind: 'analog', channels }),
  };
  const expected = JSON.parse(readFileSync(shared('devices/vrpn-capture.json'), 'utf8')).map((report) => ({
    device: report.sender,
    sent: report.sec + report.usec / 1e6,
    ...fieldsOf[report.type](report),
  }));
  const written = JSON.stringify(expected);

  return { bytes, expected, written };
}
