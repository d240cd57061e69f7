// What a cluster's leader and its walls say to each other. Messages have the form of a room's, and its `Op.Hello`, `Op.Bye`,
// `Op.Welcome` and `Op.Beat`.
import type { Vec2, Vec3 } from '../../core/math.ts';
import type { DeviceOptions, Rumble } from '../../input/devices.ts';
import type { Patch } from '../../net/patch.ts';
import type { Plain } from '../../net/values.ts';
import type { DisplayWindow } from '../layout/types.ts';
import type { ShowOptions } from '../service.ts';
import type { Vantage } from '../vantage.ts';

export const Cue = {
  /** From the leader. `Draw` and `Follow` both carry a `Frame`, which is drawn or only kept up with. */
  Draw: 32,
  Follow: 33,
  /** Puts the frame that was drawn on the screen. Its body says whether a `Refreshed` is wanted. */
  Show: 34,
  Answer: 35,
  Rumble: 36,
  Status: 37,
  /** From a wall. */
  Ready: 48,
  Drawn: 49,
  /** Its screen has begun a refresh. */
  Refreshed: 50,
  /** One line, of a warning or an error there. */
  Problem: 54,
  /** From a page that takes input. */
  Controls: 51,
  Deeds: 52,
  TestPattern: 53,
} as const;

/** Of a message from a wall, in bytes. What `local` loads goes up in one. */
export const LARGEST_DEEDS = 64 * 2 ** 20;

/** A patch, and what else decides how a world is drawn. */
export interface DrawnPatch extends Patch {
  /** A node's id, a component's name, and all that is laid over that, or null for nothing. */
  overrides?: [string, string, Plain | null][];
  /** The handles of nodes that have only moved, and a position and a rotation for each. */
  moved?: Uint32Array;
  poses?: Float64Array;
  /** For each node that is drawn away from its own pose, its handle and a mask, and a whole local transform. */
  displaced?: Uint32Array;
  displacements?: Float64Array;
}

export interface RelayedEvent {
  name: string;
  node?: string;
  value: unknown;
}

export interface Hello {
  /** Null for a preview. */
  window: string | null;
}

export interface Moment {
  time: number;
  tick: number;
}

export interface Welcome extends Moment {
  /** Of the leader's page and layout. A page that has others loads afresh. */
  revision: string;
  /** Starts the ids of what this page makes. */
  prefix: string;
  /** Whether it runs `local` and plays sound, and whether it takes input. */
  hosts: boolean;
  steers: boolean;
  seed: string;
  /** The id of the leader's participant, if it has the plugin `net`. */
  me: string | null;
  patch: DrawnPatch;
  camera: string | null;
  vantage: SentVantage | null;
}

export type SentVantage = Omit<Vantage, 'sector'> & { sector: string | null };

/** What works the panels in the world. */
export interface Pointing {
  by: 'wand' | 'cursor';
  origin: Vec3;
  direction: Vec3;
  sector: string | null;
  /** How far along the ray it is on a panel, or null if it is not. Only the leader knows which meshes stop a pointer. */
  distance: number | null;
  pressed: boolean;
  /** Of a wheel, downwards. */
  notches: number;
}

/** The `Moment` is where the clock stood before it. */
export interface Frame extends Moment {
  number: number;
  dt: number;
  scale: number;
  paused: boolean;
  patch: DrawnPatch;
  events: RelayedEvent[];
  camera: string | null;
  vantage: SentVantage | null;
  adaptation: number;
  trade: { detail: number; shadows: number; resolution: number };
  testPattern: boolean;
  /** Whether each wall is to work out its state's hash. */
  check: boolean;
  panels: 'page' | 'world';
  pointing: Pointing | null;
  pointerLock: boolean;
  /** The actions that something reads. */
  answered: string[];
  /** By prefix, the number of the last `Deeds` that this frame has taken in. */
  heard: Record<string, number>;
}

export interface Ready {
  /** The names of those that the wall knows, and so hashes. */
  components: string[];
}

/** Times are in milliseconds. */
export interface Drawn {
  number: number;
  /** The main thread's time in the frame, the renderer's part of that, and the wait for the GPU after it. */
  busy: number;
  cpu: number;
  gpu: number;
  /** How long the frame before this one was held back, from being drawn to being shown. */
  held?: number;
  luminance: number | null;
  /** A hidden page has no refreshes. */
  visible: boolean;
  hash?: string;
}

/** One call to a device's feed. The number is the device's. */
export type Control =
  | ['connect', number, Omit<DeviceOptions, 'rumble'>, boolean]
  | ['set' | 'move', number, string, number]
  | ['point', number, Vec2 | null]
  | ['release' | 'disconnect', number];

export interface Controls {
  calls: Control[];
  pointerLocked: boolean;
  /** Of the canvas, in CSS pixels. */
  size: Vec2;
  /** What that canvas shows, which tells where its cursor points. */
  showing: ShowOptions;
}

export type SentRumble = [device: number, effect: Rumble];

/** What `local` and the user have done to a page's world. */
export interface Deeds {
  serial: number;
  patch: DrawnPatch;
  events: RelayedEvent[];
  /** The camera that it has chosen. */
  camera?: string;
  /** The names of the events that it listens for, when they change. */
  listens?: string[];
  /** It awaits an `Answer`. With no command, the patch is a transaction. */
  request?: { command?: string; value?: unknown };
}

export interface Answer {
  serial: number;
  result?: unknown;
  error?: { code: string; problem: string; remedy: string };
}

export type WallState = 'absent' | 'loading' | 'in step' | 'late';

export interface WallStatus {
  name: string;
  state: WallState;
  /** The last that it drew, and how many milliseconds that took. */
  frame: number | null;
  milliseconds: number | null;
}

/** The leader's `windows.json`. */
export interface Roll {
  windows: (Pick<DisplayWindow, 'machine' | 'size' | 'position' | 'monitor' | 'fullscreen'> & WallStatus)[];
}

/** Each machine emits these by itself. */
export const isRelayed = (name: string): boolean => !name.startsWith('Input.');
