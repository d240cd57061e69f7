// Listens for a DTrack controller's datagrams.
import type { Socket } from 'node:dgram';
import { isLoopback } from '../file/addresses.ts';
import type { DtrackAddress } from '../file/setup.ts';
import type { Intake, Link } from '../station/intake.ts';
import { type DtrackFrame, frameOrder, readFrame } from './frames.ts';

const RETRY = 1000;
const CAUSES: Record<string, string> = {
  EADDRINUSE: 'another program listens on its port',
  EADDRNOTAVAIL: 'the address to listen on is not one of this machine',
  EACCES: 'its port needs more rights',
};

/** Returns a function that passes a frame on. What the last frame had and this one lacks is lost. */
function passer(intake: Intake): (frame: DtrackFrame) => void {
  let seen = new Map<string, [string, number]>();
  return ({ things, sent, malformed }) => {
    const before = seen;
    seen = new Map();
    for (const { device, id, pose, buttons, axes } of things) {
      if (pose) {
        seen.set(`${device} ${id}`, [device, id]);
        intake.pose(device, id, pose, sent);
      }
      if (buttons) intake.buttons(device, id, buttons);
      if (axes?.length) intake.analog(device, id, axes);
    }
    for (const keyword of malformed) intake.warn(`a malformed "${keyword}" line was dropped`);
    for (const [key, [device, id]] of before) {
      if (seen.has(key)) continue;
      if (malformed.length > 0) seen.set(key, [device, id]);
      else intake.lose(device, id, 'the cameras do not see it');
    }
  };
}

export function openDtrack({ bind, port, from }: DtrackAddress, intake: Intake): Link {
  const { createSocket } = process.getBuiltinModule('node:dgram');
  const [pass, isNewer] = [passer(intake), frameOrder()];
  let socket: Socket | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function listen(): void {
    const own = createSocket('udp4');
    socket = own;
    own.on('message', (bytes, { address }) => {
      if (from !== null && address !== from) return intake.warn('datagrams from another sender are ignored');
      const frame = readFrame(bytes.toString('latin1'));
      if (!frame) return intake.warn("datagrams that are not DTrack's text are ignored");
      intake.heard();
      if (isNewer(frame.counter)) pass(frame);
    });
    own.on('error', ({ code = 'it failed' }: NodeJS.ErrnoException) => {
      if (socket !== own) return;
      socket = null;
      own.close();
      timer = setTimeout(listen, RETRY);
      intake.down(CAUSES[code] ?? code);
    });
    own.bind(port, bind, () => intake.up());
  }

  listen();
  return {
    silence: isLoopback(bind)
      ? `it listens to this machine only. For a controller on the network, give 0.0.0.0:${port} in place of the port`
      : "check DTrack's output channel, that it is measuring, and the firewall",
    isWatched: false,
    close() {
      clearTimeout(timer);
      const own = socket;
      socket = null;
      return new Promise((resolve) => (own ? own.close(resolve) : resolve()));
    },
  };
}
