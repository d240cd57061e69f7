import { Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { mix } from './chance.ts';
import { BORN, CLEAR_UNTIL, CLEAR_X, LIFE } from './layout.ts';
import type { Obstacle, Obstacles } from './obstacles.ts';
import { STEP, type Stream } from './stream.ts';

/** One ray clears this many seconds of a path. */
const AHEAD = 4 * STEP;
/** How far off a surface a particle is put, in metres. */
const SKIN = 0.002;
/** Below this speed along a floor, in metres a second, a hopping particle comes to rest. */
const STILL = 0.15;
const MOST_HITS = 3;
/** Later than any clock, so that the particle waits where it is. */
const NEVER = 1e30;
/** Times are single floats. */
const ROUNDING = 1e-4;

export interface Impact {
  readonly other: Node;
  /** In the world. */
  readonly point: Vector3;
  readonly normal: Vector3;
  readonly speed: number;
  /** What the particle gave up. */
  readonly impulse: Vector3;
}

/**
 * Follows a stream's particles through the step that ends at `time`. Each ray starts where the last one ended, so no
 * bend in a path can take a particle through a surface.
 */
export function collide(stream: Stream, obstacles: Obstacles, time: number, heard?: (impact: Impact) => void): void {
  const { swarm, ground } = stream;
  const { epoch, anchor } = ground;
  const [from, path] = [new Vector3(), new Vector3()];
  for (let row = swarm.first; row < swarm.end; row++) {
    for (let hits = 0; ; hits++) {
      const clear = stream.read(CLEAR_UNTIL, row) + epoch;
      const death = stream.read(BORN, row) + stream.read(LIFE, row) + epoch;
      if (clear > time - ROUNDING || death <= clear) break;
      from.set(stream.read(CLEAR_X, row), stream.read(CLEAR_X + 1, row), stream.read(CLEAR_X + 2, row));
      if (hits === MOST_HITS) {
        // It is in a corner, where it waits for the step to end.
        stream.stateAt(row, clear);
        stream.redirect(row, from, stream.velocity, time);
        stream.setClear(row, from, time);
        break;
      }
      const end = time - STEP + AHEAD;
      stream.stateAt(row, end);
      const length = path.subVectors(stream.place, from).length();
      const obstacle = length > 0 ? obstacles.cast(from, anchor, path.divideScalar(length), length) : null;
      const when = obstacle ? clear + ((end - clear) * obstacle.distance) / length : end;
      if (!obstacle || when > time || when > death) {
        const until = obstacle ? time : end;
        const share = Math.min((until - clear) / (end - clear), obstacle ? obstacle.distance / length - 1e-3 : 1);
        stream.setClear(row, from.addScaledVector(path, length * Math.max(share, 0)), until);
        break;
      }
      rebound(stream, row, obstacle, Math.max(when, time - STEP + ROUNDING), heard);
    }
  }
}

function rebound(
  stream: Stream,
  row: number,
  obstacle: Obstacle,
  when: number,
  heard?: (impact: Impact) => void,
): void {
  const { collision, restitution, friction, mass } = stream.values;
  const { anchor, epoch } = stream.ground;
  const { node, point, normal, velocity: carried } = obstacle;
  stream.stateAt(row, when);
  const before = stream.velocity.clone();
  const sliding = before.clone().sub(carried);
  const speed = Math.max(0, -sliding.dot(normal));
  sliding.addScaledVector(normal, -sliding.dot(normal)).multiplyScalar(collision === 'bounce' ? 1 - friction : 0);
  // A particle slides by hops, each as long as a ray looks ahead.
  const pressing = -stream.acceleration.dot(normal);
  const hop = Math.max(0, pressing * AHEAD * 0.7);
  const onFloor = pressing > 0.8 * stream.acceleration.length() && !obstacle.moves;
  const rests = collision !== 'bounce' || (onFloor && speed * restitution <= hop && sliding.length() < STILL);
  const after = rests ? carried : sliding.addScaledVector(normal, Math.max(speed * restitution, hop)).add(carried);

  const place = point.clone().sub(anchor).addScaledVector(normal, SKIN);
  // At rest it keeps a trace of its velocity, so that it still points the same way.
  stream.redirect(row, place, rests ? before.clone().multiplyScalar(1e-4) : after, rests ? NEVER : when);
  stream.setClear(row, place, rests ? NEVER : when);
  if (collision === 'die') stream.set(LIFE, row, when - epoch - stream.read(BORN, row));
  // A light body gives way during the hit, and so is never driven faster than the particle came.
  const reduced = 1 / (1 / mass + 1 / obstacle.mass);
  heard?.({ other: node, point, normal, speed, impulse: before.clone().sub(after).multiplyScalar(reduced) });
  if (collision !== 'bounce' || speed > 2 * hop)
    stream.trigger(
      'hit',
      when,
      mix(stream.idOf(row), Math.round(when / STEP)),
      place,
      rests ? before.projectOnPlane(normal) : after,
      normal,
    );
}
