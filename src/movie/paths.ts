// Where a movie's camera is at each instant.
import { Quaternion, Vector3 } from 'three';
import { between, type Shot, shotOf } from '../cameras/shots.ts';
import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { aim, type Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Schema } from '../core/schema.ts';
import type { World } from '../core/world.ts';
import { Slide } from '../present/components.ts';
import { slidesOf } from '../present/slides.ts';
import { POINT_FIELDS } from './path-fields.ts';

export interface CameraPath {
  /** In seconds. After that it stays at its end, unless it is a turntable. */
  readonly duration: number;
  /** `seconds` count from the movie's start. What the path leaves open, such as the lens, is as `usual` has it. */
  at(seconds: number, usual: Node): Shot & { readonly slide?: Node };
}

export interface PathPoint {
  /** To look from, with its lens if it has a `Camera`. It may move meanwhile. */
  node?: Node | null;
  /** In place of the node's position, and of the way that it faces. */
  eye?: Vec3 | null;
  target?: Vec3 | null;
  fov?: number | null;
  /** When the camera gets there. Unless given, 3 s after it has left the point before. */
  time?: number | null;
  /** How long it stays. With none, it sweeps through in one curve. */
  wait?: number;
}

const TRAVEL_SECONDS = 3;
const SLIDE_TRAVEL_SECONDS = 1.5;
const MOST_POINTS = 100_000;

const pointSchema = new Schema<Required<PathPoint>, PathPoint>('point', {
  node: field.node(),
  ...POINT_FIELDS,
});
const [span, place] = [field.number({ min: 1e-3 }), field.vec3()];

type Stop = Required<PathPoint> & { time: number };

function stopsOf(points: readonly PathPoint[], travel: number): Stop[] {
  if (!Array.isArray(points) || points.length === 0 || points.length > MOST_POINTS)
    throw invalid('path', `a list of 1 to ${MOST_POINTS} points`, points);
  let left = -Infinity;
  return points.map((given, index) => {
    const where = `path[${index}]`;
    const point = pointSchema.merge(pointSchema.defaults, given, where);
    const { node, eye, target, wait } = point;
    const time = point.time ?? (index === 0 ? 0 : left + travel);
    const refuse = (problem: string, remedy: string): never => {
      throw new CycloramaError('bad-path', problem, { place: where, remedy });
    };
    if (!node && !(eye && target))
      refuse('it says neither where the camera is nor where it looks', 'Give "eye" and "target", or "node".');
    if (eye && target && eye.every((part, axis) => part === target[axis]))
      refuse('the eye is at the target', 'Move one of them.');
    if (time < left)
      refuse(`its time, ${time}, is before the camera leaves the last point, at ${left}`, 'Give rising times.');
    left = time + wait;
    return { ...point, time };
  });
}

function shotAt({ node, eye, target, fov }: Stop, usual: Node): Shot {
  const { lens, sector, ...own } = shotOf(node?.alive ? node : usual, usual);
  const position = eye ? new Vector3(...eye) : own.position;
  const rotation = target
    ? new Quaternion(...aim(position, new Vector3(...target), new Vector3(0, 1, 0)))
    : own.rotation;
  return { position, rotation, sector, lens: { ...lens, fov: fov ?? lens.fov } };
}

function along(stops: readonly Stop[], duration: number | undefined): CameraPath {
  const last = stops[stops.length - 1];
  const natural = last.time + last.wait;
  const pace = duration === undefined ? 1 : natural / span.parse(duration, 'duration');
  return {
    duration: duration ?? natural,
    at(seconds, usual) {
      const time = seconds * pace;
      const index = Math.max(
        stops.findLastIndex((stop) => stop.time <= time),
        0,
      );
      const [from, to = from] = stops.slice(index, index + 2);
      const leaves = from.time + from.wait;
      const share = to.time > leaves ? (time - leaves) / (to.time - leaves) : 0;
      const sweep = (through: Stop, beyond: Stop | undefined): Shot | undefined =>
        through.wait === 0 && beyond ? shotAt(beyond, usual) : undefined;
      const [before, after] = [sweep(from, stops[index - 1]), sweep(to, stops[index + 2])];
      const { node } = share < 0.5 ? from : to;
      const shot = between(usual.world, shotAt(from, usual), shotAt(to, usual), share, before, after);
      return { ...shot, slide: node?.alive && node.has(Slide) ? node : undefined };
    },
  };
}

/** Through some points, starting and ending at rest. With a `duration`, all its times are scaled to fill that. */
export function cameraPath(points: readonly PathPoint[], { duration }: { duration?: number } = {}): CameraPath {
  return along(stopsOf(points, TRAVEL_SECONDS), duration);
}

/** Through the saved views, showing each for its own `seconds`, with its caption, cuts and hidden parts. */
export function slidePath(world: World, { duration }: { duration?: number } = {}): CameraPath {
  const points = slidesOf(world).map((node) => ({ node, wait: node.get(Slide)?.seconds }));
  if (points.length === 0)
    throw new CycloramaError('no-slides', 'the world has no slides', { remedy: 'Give some cameras a `Slide`.' });
  return along(stopsOf(points, SLIDE_TRAVEL_SECONDS), duration);
}

/** One even turn about the upright through `target`, anticlockwise from above, so that the movie loops. */
export function turntable({ eye, target, duration = 8 }: { eye: Vec3; target: Vec3; duration?: number }): CameraPath {
  const [start] = stopsOf([{ eye, target }], 0);
  const middle = new Vector3(...place.parse(target, 'target'));
  span.parse(duration, 'duration');
  return {
    duration,
    at(seconds, usual) {
      const { position, rotation, ...rest } = shotAt(start, usual);
      const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), (2 * Math.PI * seconds) / duration);
      return {
        ...rest,
        position: position.sub(middle).applyQuaternion(turn).add(middle),
        rotation: rotation.premultiply(turn),
      };
    },
  };
}
