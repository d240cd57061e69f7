// As much of a VRPN server as a stylus needs: poses out, and planes in.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Vec3 } from '../../src/core/math.ts';
import { PLANE } from '../../src/devices/vrpn/force.ts';
import {
  cookie,
  type Frame,
  FrameReader,
  NAMES_SENDER,
  NAMES_TYPE,
  writeFrame,
  writeName,
} from '../../src/devices/vrpn/frames.ts';

export interface Server {
  readonly port: number;
  pose(position: Vec3): void;
}

export async function serve(onPlane: (plane: number[]) => void): Promise<Server> {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    let planeType: number | undefined;
    const frame = ({ sender, type, payload }: Frame): void => {
      if (type === planeType) onPlane([0, 4, 8, 12].map((at) => payload.getFloat32(at)));
      if (type !== NAMES_TYPE) return;
      const name = Buffer.from(payload.buffer, payload.byteOffset + 4, payload.byteLength - 5).toString();
      if (name === PLANE) planeType = sender;
    };
    const reader = new FrameReader({ greeted() {}, skipped() {}, frame });
    socket.write(cookie());
    socket.write(writeFrame(0, NAMES_SENDER, writeName('Phantom0'), 0));
    socket.write(writeFrame(0, NAMES_TYPE, writeName('vrpn_Tracker Pos_Quat'), 0));
    clients.add(socket);
    socket.on('data', (chunk: Uint8Array) => reader.push(chunk));
    for (const end of ['close', 'error']) socket.on(end, () => clients.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    pose(position) {
      const payload = Buffer.alloc(64);
      for (const [index, value] of [...position, 0, 0, 0, 1].entries()) payload.writeDoubleBE(value, 8 + 8 * index);
      for (const client of clients) client.write(writeFrame(0, 0, payload, Date.now() / 1000));
    },
  };
}
