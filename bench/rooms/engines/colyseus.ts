import type { AddressInfo } from 'node:net';
import { type Client, defineRoom, defineServer, Room } from '@colyseus/core';
import { Encoder, type SchemaType, schema, t } from '@colyseus/schema';
import { Client as Sdk } from '@colyseus/sdk';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { HEIGHT, LEFT, PERSON, POSE, RIGHT } from '../../../src/net/poses.ts';
import { stroll } from '../../../src/server/bots/stroll.ts';
import { homeOf, type RoomEngine, whoIsAt } from '../scene.ts';

const float = () => t.float32();
const Pose = schema({ x: float(), y: float(), z: float(), qx: float(), qy: float(), qz: float(), qw: float() }, 'Pose');
const Player = schema({ head: Pose, left: Pose, right: Pose }, 'Player');
const State = schema({ players: t.map(Player) }, 'State');
type State = SchemaType<typeof State>;

const POSES = 0;

function assign(pose: SchemaType<typeof Pose>, view: DataView, at: number): void {
  pose.x = view.getFloat32(at, true);
  pose.y = view.getFloat32(at + 4, true);
  pose.z = view.getFloat32(at + 8, true);
  pose.qx = view.getFloat32(at + 12, true);
  pose.qy = view.getFloat32(at + 16, true);
  pose.qz = view.getFloat32(at + 20, true);
  pose.qw = view.getFloat32(at + 24, true);
}

class Hall extends Room<{ state: State }> {
  override state = new State();

  override onCreate(): void {
    // Raw bytes are the cheapest form of message for it to read.
    this.onMessageBytes(POSES, (client: Client, bytes: Uint8Array) => {
      const player = this.state.players.get(client.sessionId);
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
      if (!player) return;
      assign(player.head, view, 0);
      assign(player.left, view, 4 * POSE);
      assign(player.right, view, 8 * POSE);
    });
  }

  override onJoin({ sessionId }: Client): void {
    this.state.players.set(sessionId, new Player({ head: new Pose(), left: new Pose(), right: new Pose() }));
  }

  override onLeave({ sessionId }: Client): void {
    this.state.players.delete(sessionId);
  }
}

/** Its default transport and its default of 20 patches a second. */
export default {
  async host() {
    Encoder.BUFFER_SIZE = 256 * 1024;
    const transport = new WebSocketTransport();
    await defineServer({ transport, greet: false, rooms: { hall: defineRoom(Hall) } }).listen(0, '127.0.0.1');
    return `http://127.0.0.1:${(transport.server?.address() as AddressInfo | undefined)?.port}`;
  },

  async join(address, count) {
    const sdk = new Sdk(address);
    const first = await sdk.create<State>('hall');
    const rooms = [first];
    const [person, floats] = [new Float64Array(PERSON), new Float32Array(HEIGHT)];
    const [heard, seen] = [new Uint16Array(count), new Float64Array(count)];
    const crowd = {
      bytes: 0,
      step(index: number, now: number) {
        stroll(index, homeOf(index, count), now / 1000, person);
        for (const hand of [LEFT, RIGHT]) for (let axis = 0; axis < 3; axis++) person[hand + axis] += person[axis];
        floats.set(person.subarray(0, HEIGHT));
        rooms[index].sendBytes(POSES, new Uint8Array(floats.buffer));
      },
      count() {
        heard.fill(0);
        // All get the same patches, and near and far are alike to it.
        return () => ({ nearest: heard.reduce((sum, one) => sum + one) / count, least: Math.min(...heard) });
      },
    };
    first.onStateChange(({ players }) => {
      for (const { head } of players.values()) {
        const other = whoIsAt(head.x, head.z, count);
        if (seen[other] !== head.y + head.x) heard[other]++;
        seen[other] = head.y + head.x;
      }
    });
    for (let index = 0; index < count; index++) {
      rooms[index] ??= await sdk.joinById<State>(first.roomId);
      const { events } = rooms[index].connection;
      // Only the first decodes. All of them doing so would take more than the machine has.
      const decode = index === 0 ? events.onmessage : undefined;
      events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
        crowd.bytes += event.data.byteLength;
        decode?.(event);
      };
      rooms[index].onLeave((code) => Promise.reject(new Error(`a client was dropped: ${code}`)));
    }
    return crowd;
  },
} satisfies RoomEngine;
