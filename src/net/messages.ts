// The bodies of the messages that are CBOR.
import type { Quat, Vec3 } from '../core/math.ts';
import type { Role } from './components.ts';
import type { Patch } from './patch.ts';

export interface Hello {
  protocol: number;
  /** From a secret link. */
  key: string;
  /** From an earlier `Welcome`, to be the same person again. */
  token: string;
  /** Names one client's run of requests. */
  session: string;
  /** The session of a page that this one replaces. */
  previous: string;
  name: string;
}

/** What the ids of a session's new nodes start with. A count follows. */
export const prefixOf = (person: string, session: string): string => `${person}.${session}:`;

/** The server's two clocks at one moment. `wall` is in milliseconds, and never pauses. */
export interface Times {
  wall: number;
  time: number;
  scale: number;
  paused: boolean;
}

export interface Welcome extends Times {
  you: string;
  role: Role;
  token: string;
  /** Differs for each opening of the room. */
  run: string;
  seed: string;
  /** What people's positions count from. */
  anchor: Vec3;
  /** The hash of the base world's patch. */
  base: string;
  /** What has changed since that, to be applied in order. */
  patches: Patch[];
  /** The id of the camera that everyone starts from. */
  camera: string | null;
  /** The latest of each event that is kept for those who join late. */
  events: SentEvent[];
  epoch: number;
}

export interface SentEvent {
  name: string;
  value: unknown;
  node?: string;
  assets?: Patch['assets'];
  /** How many of its type are kept, and its place among all that are. */
  kept?: { count: number; serial: number };
}

export interface Update {
  wall: number;
  patches: Patch[];
  events?: SentEvent[];
}

export interface Request {
  /** Counts from 1 in a session. The same number is never carried out twice. */
  n: number;
  /** All up to this have been answered. */
  done: number;
  /** Absent for a patch. */
  command?: string;
  /** For a host's patch: the name under which it can be undone. */
  step?: string;
  value: unknown;
  assets?: Patch['assets'];
}

export interface Answer {
  n: number;
  result?: unknown;
  assets?: Patch['assets'];
  error?: { code: string; problem: string; remedy: string };
}

export interface Place {
  sector: string | null;
  scale: number;
}

export interface Correct {
  /** Poses that were sent before this count as stale. */
  epoch: number;
  /** Of the head. */
  position: Vec3;
  rotation: Quat | null;
  sector: string | null;
}
