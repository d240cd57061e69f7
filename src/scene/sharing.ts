// What features need to know of a shared world. The plugin `net` supplies it, so none of them imports that.
import type { EventType, WorldEvent } from '../core/events.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';

/** The user's leave to move a node. */
export interface Hold {
  /** It was refused, or has been taken or given away. */
  readonly lost: boolean;
  /** A dynamic body goes on with `velocity`, or else with its own. */
  end(velocity?: Vec3): void;
}

export interface Sharing {
  readonly side: 'solo' | 'server' | 'client';
  /** The rest are asked only on a client. */
  shares(node: Node): boolean;
  isFree(node: Node): boolean;
  hold(node: Node): Hold;
  /** Has the server say again how a node is. */
  doubt(node: Node): void;
  /** Runs writes that the server makes too, and that so need no checking. */
  derive(work: () => void): void;
  /** This one is asked only on a server. */
  announce<Input>(type: EventType<unknown, Input>, value: Input): void;
}

export type Recorder = (event: Omit<WorldEvent, 'origin'>) => void;

export const sharings = new WeakMap<World, Sharing>();

/** The recordings that are being made of each world. What a server publishes for its clients, they need too. */
export const recordings = new WeakMap<World, Set<Recorder>>();

const UNSHARED: Hold = { lost: false, end() {} };

export function sideOf(world: World): Sharing['side'] {
  return sharings.get(world)?.side ?? 'solo';
}

/** `hear` is told of what only a server makes an event of. Returns a function that ends that. */
export function addRecorder(world: World, hear: Recorder): () => void {
  const all = recordings.get(world) ?? new Set();
  recordings.set(world, all.add(hear));
  return () => all.delete(hear);
}

export function isRecordedAlone(world: World): boolean {
  return sideOf(world) === 'solo' && Boolean(recordings.get(world)?.size);
}

/** Whether a node is a client's copy of the server's, even while this machine moves it. */
export function isReplica(node: Node): boolean {
  const sharing = sharings.get(node.world);
  return sharing?.side === 'client' && sharing.shares(node);
}

/** Whether a node answers to this machine's user. A server has none. */
export function hasUser(node: Node): boolean {
  return !node.world.isRemote(node) && sideOf(node.world) !== 'server';
}

/** False where someone else has the node, or the user only watches. */
export function mayHold(node: Node): boolean {
  return !isReplica(node) || sharings.get(node.world)?.isFree(node) === true;
}

export function holdOf(node: Node): Hold {
  return (isReplica(node) && sharings.get(node.world)?.hold(node)) || UNSHARED;
}

export function derive(world: World, work: () => void): void {
  const sharing = sharings.get(world);
  if (sharing?.side === 'client') sharing.derive(work);
  else work();
}
