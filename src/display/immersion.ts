import { CycloramaError } from '../core/errors.ts';
import { field } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Locomotion } from '../input/rig/components.ts';
import type { Watched } from '../input/rig/view.ts';
import { Input } from '../input/service.ts';
import { checkOptions } from '../picking/scope.ts';
import { BEFORE_GLIDES, CameraKeeper } from './immersion/camera-keeper.ts';
import { type LocomotionOptions, Room, type RoomOptions } from './immersion/room.ts';
import type { HeadPose } from './vantage.ts';

export interface ImmerseOptions {
  /** With `wand`, the default, the left hand is hidden and does nothing. */
  hands?: 'wand' | 'both';
  /** Where the head is in the room until a tracker says. 1.6 m above its origin unless given. */
  head?: Vec3;
  /** `model` stands before the whole scene as if it were on a table, outside its player and whichever camera it chooses. */
  start?: 'auto' | 'model';
  /** Whether each hand shows a ray. True unless given. */
  rays?: boolean;
  /** Fields of `Locomotion`, for a scene whose rig has none. */
  locomotion?: LocomotionOptions;
}

/**
 * A person in a scene. Write the parts' local poses before the `input` phase's order -1100, and hide a hand that is not tracked.
 * The nodes are made anew if the scene destroys what carries them, so read them at each use.
 */
export interface Immersion {
  /** The room: its floor is at y = 0. */
  readonly rig: Node;
  /** It has the observer's camera. */
  readonly head: Node;
  /** The same node as `rightHand`. Hands point along -Z. */
  readonly wand: Node;
  readonly leftHand: Node;
  readonly rightHand: Node;
  /** Gives the head a pose that is no movement, such as a tracker's first. The room is moved to keep the person in place. */
  rebase(head: HeadPose, options?: { keepHeading?: boolean }): void;
  /** Goes back to the camera that was in use, or to the last that the scene has chosen since. */
  leave(): void;
  /** @internal */
  readonly room: Room;
}

/** The room rides once cameras are placed, and rays follow the hands. */
const ORDER = { notice: BEFORE_GLIDES, place: 1150, draw: 1260 };
const immersions = new WeakMap<Watched, Immersion>();

/** The person who is in an engine's world, if there is one. */
export function immersionOf(engine: Watched): Immersion | null {
  return immersions.get(engine) ?? null;
}

function checkImmerseOptions(options: ImmerseOptions): RoomOptions {
  checkOptions('immerse options', options, ['hands', 'head', 'start', 'rays', 'locomotion']);
  const { hands = 'wand', head = [0, 1.6, 0], start = 'auto', rays = true, locomotion = {} } = options;
  Locomotion(locomotion);
  return {
    hands: field.choice('wand', 'both').parse(hands, 'hands'),
    head: field.vec3().parse(head, 'head'),
    start: field.choice('auto', 'model').parse(start, 'start'),
    rays: field.boolean().parse(rays, 'rays'),
    locomotion,
  };
}

/** Puts a tracked person into the scene, in place of its own player if it has one. It needs `input()`. */
export function immerse(engine: Watched, given: ImmerseOptions = {}): Immersion {
  const options = checkImmerseOptions(given);
  const { observer } = engine;
  engine.get(Input);
  if (immersions.has(engine))
    throw new CycloramaError('already-immersed', 'someone is in this world already', { remedy: 'Call `leave` first.' });
  const cameras = new CameraKeeper(engine);
  let room = new Room(engine, options, observer.camera);
  let left = false;
  /** The head's, for a room that has to be made anew. */
  let pose: HeadPose = room.headPose;
  cameras.take(room);
  const present = (): Room => {
    if (left || room.head.alive) return room;
    room.close();
    cameras.giveBack(room);
    room = new Room(engine, options, observer.camera);
    room.rebase(pose, true);
    cameras.take(room);
    return room;
  };
  const notice = (): void => cameras.notice(present());
  const on = (order: number, system: () => void) => engine.on('late', system, { order, source: 'immersion' });
  const systems = [
    on(ORDER.notice, notice),
    on(ORDER.place, () => {
      notice();
      room.update();
      pose = room.headPose;
    }),
    on(ORDER.draw, () => present().drawRays()),
  ];
  const immersion: Immersion = {
    get room() {
      return present();
    },
    get rig() {
      return present().rig;
    },
    get head() {
      return present().head;
    },
    get wand() {
      return present().hands.right;
    },
    get leftHand() {
      return present().hands.left;
    },
    get rightHand() {
      return present().hands.right;
    },
    rebase: (head, { keepHeading = true } = {}) => present().rebase(head, keepHeading),
    leave() {
      if (left) return;
      left = true;
      immersions.delete(engine);
      for (const remove of systems) remove();
      cameras.giveBack(room);
      room.close();
    },
  };
  immersions.set(engine, immersion);
  return immersion;
}
