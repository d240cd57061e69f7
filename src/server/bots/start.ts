import { fork } from 'node:child_process';
import { Quaternion, Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Observed } from '../../net/plugin.ts';
import { raycast } from '../../picking/raycast.ts';
import { boundsOf } from '../../scene/measure.ts';
import type { Server } from '../serve.ts';
import { pathOfRoom } from '../site.ts';
import type { BotOptions } from './bot.ts';
import { EYES, SPACING } from './stroll.ts';

/** In metres: how far ahead of the starting view the crowd's middle is. */
const AHEAD = 5;

/** Spots on the floor, in a spiral around what people first see. */
function homesIn({ world, observer: { camera } }: Observed, count: number): Vec3[] {
  const { min, max } = boundsOf(world) ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const middle = new Vector3((min[0] + max[0]) / 2, min[1] + EYES, (min[2] + max[2]) / 2);
  if (camera) {
    const forward = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...camera.worldRotation));
    middle.fromArray(camera.worldPosition).add(forward.setY(0).setLength(AHEAD));
  }
  const floorAt = (x: number, z: number): number | undefined => raycast(world, [x, middle.y, z], [0, -1, 0])?.point[1];
  const usual = floorAt(middle.x, middle.z) ?? min[1];
  return Array.from({ length: count }, (_, index) => {
    // A sunflower's seeds keep an even distance however many there are.
    const [radius, angle] = [0.65 * SPACING * Math.sqrt(index + 0.5), index * Math.PI * (3 - Math.sqrt(5))];
    const [x, z] = [middle.x + radius * Math.cos(angle), middle.z + radius * Math.sin(angle)];
    return [x, floorAt(x, z) ?? usual, z];
  });
}

/** Has `count` clients walk about in the server's first room, from another process. Returns a function that ends them. */
export function startBots({ rooms, localUrl }: Server, count: number, warn: (problem: string) => void): () => void {
  const [[name, { room, links }]] = rooms;
  const url = `${localUrl.replace(/^http/, 'ws')}${pathOfRoom(name)}socket`;
  const [, key] = links.participant.split('#key=');
  const bots = homesIn(room.engine, count).map(
    (home, index): BotOptions => ({ url, key, home, index, name: `Bot ${index + 1}` }),
  );
  const child = fork(new URL('./main.js', import.meta.url), {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  child.on('message', (problem) => warn(String(problem)));
  child.on('error', ({ message }) => warn(`the bots cannot run: ${message}`));
  child.send(bots);
  return () => child.kill();
}
