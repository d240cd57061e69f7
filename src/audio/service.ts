import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { Voicing } from './components.ts';
import type { Graph } from './playback/output.ts';
import type { Panning } from './playback/panners.ts';
import type { Sound } from './sound.ts';

export interface PlayOptions extends Partial<Voicing> {
  /** A node to follow, or a point in the world. With neither, the sound is not positional. */
  at?: Node | Vec3;
  /** The sector of a point. The default one unless given. */
  sector?: Node | null;
  /** When it sounds at its source, on the engine's clock. Now unless given. */
  start?: number;
}

/** A sound that was started by `play`. */
export interface Playing {
  set(changes: Partial<Voicing>): void;
  stop(): void;
}

export interface Sounds {
  /** Plays a sound for this participant alone or, on a server, for everyone. It leaves nothing to save. */
  play(sound: Sound, options?: PlayOptions): Playing;
  /** Measures and decodes a sound ahead of its first use. */
  prepare(sound: Sound): Promise<void>;
  /** In seconds. Undefined while a file's header is being read. */
  durationOf(sound: Sound): number | undefined;
  /** How many seconds into its sound a node's `SoundSource` is. */
  positionOf(node: Node): number;
  /** `silent` with no Web Audio, `idle` until there is something to play, `waiting` until the user's first gesture. */
  readonly state: 'silent' | 'idle' | 'waiting' | 'running';
  /** This participant's own. Neither is saved, and neither changes `output`. */
  volume: number;
  muted: boolean;
  /** The whole mix, for a recorder or a meter. Null where it is `silent`. */
  readonly output: AudioNode | null;
  /** In the last frame: the sounds that were loud enough to hear, those that had a voice, and the rays cast. */
  readonly stats: { readonly audible: number; readonly voices: number; readonly rays: number };
}

/** `engine.get(Sounds)`, once the plugin `audio()` is installed. */
export const Sounds: Point<Sounds> = defineService('sounds');

/** @internal For what each machine derives for itself, such as rain: it is never sent, not even by a server. */
export const LocalSounds: Point<Pick<Sounds, 'play' | 'prepare'>> = defineService('local sounds');

/** @internal Where people's voices join the mix. */
export const VoiceOutlet: Point<{ open(): Graph | undefined; readonly panning: Panning }> =
  defineService('voice outlet');

/** @internal Engines that a command steps by itself, and that nobody listens to. */
export const unheard = new WeakSet<object>();

/** @internal A context that a command gives an engine whose `audio()` it does not make itself. */
export interface StandIn {
  readonly context: OfflineAudioContext;
  /** Until it is, sounds keep time with no voice, as in a page before its first gesture. */
  rolling: boolean;
}

/** @internal Set before the engine's first sound. */
export const standIns = new WeakMap<object, StandIn>();

/** @internal Cameras that are dragged and zoomed about a scene. They are nobody's head, and their speed shifts no pitch. */
export const viewfinders = new WeakSet<Node>();
