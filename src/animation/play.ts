import { field, invalid } from '../core/fields.ts';
import { Node } from '../core/node.ts';
import { unknownKey } from '../core/schema.ts';
import { Animator, endOf, type Track, timeAt, track, weightAt } from './animator.ts';
import { Clip } from './clip.ts';
import { Player } from './player.ts';
import { clipsOf, findClip, noSuchClip } from './targets.ts';

export interface PlayOptions {
  /** True unless given. A clip that does not loop stays at its end. */
  loop?: boolean;
  /** 1 unless given. Below 0 it plays backwards, from the end. */
  speed?: number;
  /** Seconds into the clip. Unless given it starts over, though a clip that is looping already goes on. */
  time?: number;
  paused?: boolean;
  /** Seconds in which it comes in, and those that it replaces go out. */
  fade?: number;
  /** From 0 to 1. */
  weight?: number;
  /** Higher layers are laid over lower ones. 0 unless given. */
  layer?: number;
  /** Only the nodes with these names, and what is below them, are moved. */
  mask?: readonly string[];
  /** The nodes with these names, and what is below them, are left alone. */
  except?: readonly string[];
  /** Adds how the clip differs from its start to the pose below, and replaces nothing. */
  additive?: boolean;
  /** Joins the clips of its layer, in place of replacing them. */
  mix?: boolean;
}

const KEYS = ['loop', 'speed', 'time', 'paused', 'fade', 'weight', 'layer', 'mask', 'except', 'additive', 'mix'];
const seconds = field.number({ min: 0 });

const tracksOf = (node: Node): readonly Track[] => (node.alive && node.get(Animator)?.tracks) || [];
const nowIn = ({ world }: Node): number => Player.of(world).rigs.clock.time;

/** The same track, counted from now, so that a change to its speed or weight makes no jump. */
function rebased(node: Node, old: Track): Track {
  const now = nowIn(node);
  return { ...old, time: timeAt(old, findClip(node, old)?.duration ?? 0, now), since: now };
}

function faded(node: Node, old: Track, weight: number, fade: number): Track {
  const now = nowIn(node);
  // Asking at every frame for a fade that is under way must not hold it back.
  if (old.weight === weight && old.fade > 0 && old.fadeStart + old.fade < now + seconds.parse(fade, 'fade')) return old;
  return { ...old, weight, fadeFrom: weightAt(old, now), fadeStart: now, fade: seconds.parse(fade, 'fade') };
}

/** `tracks`, with the chosen ones on their way out. */
function without(node: Node, tracks: readonly Track[], goes: (track: Track) => boolean, fade: number): Track[] {
  return tracks.flatMap((old) => {
    if (!goes(old)) return [old];
    return fade === 0 ? [] : [{ ...faded(node, rebased(node, old), 0, fade), stopping: true }];
  });
}

/**
 * Plays a clip on a node and those below it, in place of the others on its layer. A name picks a clip of the model that
 * the node is the root of; with no clip, its first is played.
 */
export function play(node: Node, clip: Clip | string = '', options: PlayOptions = {}): Playback {
  if (!(node instanceof Node)) throw invalid('play', 'a node', node);
  if (!(clip instanceof Clip) && typeof clip !== 'string') throw invalid('play', 'a clip or its name', clip);
  for (const key in options) if (!KEYS.includes(key)) throw unknownKey('play options', key, KEYS);
  const found = typeof clip === 'string' ? findClip(node, { clip: null, name: clip }) : clip;
  if (!found) throw noSuchClip(node, clip as string);
  // A name still finds the clip after the model is exported again.
  const named = clipsOf(node).find(({ name }) => name === found.name) === found && found.name !== '';
  const { mix = false, ...given } = options;
  const now = nowIn(node);
  const fresh = track.parse({ ...given, ...(named ? { name: found.name } : { clip: found }), since: now }, 'play');
  const tracks = tracksOf(node);
  const old = tracks.find((other) => other.layer === fresh.layer && findClip(node, other) === found);
  const start = old?.loop && fresh.loop ? rebased(node, old).time : fresh.speed < 0 ? found.duration : 0;
  const fading = fresh.fade > 0 && { fadeFrom: old ? weightAt(old, now) : 0, fadeStart: now };
  const next = { ...fresh, ...fading, time: options.time ?? start };
  const replaced = (other: Track): boolean =>
    !mix && !next.additive && other !== next && other.layer === next.layer && !other.additive;
  const joined = old ? tracks.map((other) => (other === old ? next : other)) : [...tracks, next];
  // Asking at every frame for what is coming in already must not hold its fade back.
  const settled =
    old && !old.stopping && old.weight === next.weight && !tracks.some((t) => t !== old && replaced(t) && !t.stopping);
  if (settled) Object.assign(next, { fade: old.fade, fadeFrom: old.fadeFrom, fadeStart: old.fadeStart });
  Player.of(node.world).setTracks(
    node,
    settled && fresh.fade > 0 ? joined : without(node, joined, replaced, fresh.fade),
  );
  return new Playback(node, found, next.layer);
}

/** Stops the clips on a node, or those of one layer. What they moved goes back to where it was. */
export function stop(node: Node, { layer, fade = 0 }: { layer?: number; fade?: number } = {}): void {
  const goes = (track: Track): boolean => layer === undefined || track.layer === layer;
  Player.of(node.world).setTracks(node, without(node, tracksOf(node), goes, seconds.parse(fade, 'fade')));
}

/** What plays on a node, leaving out what is fading away. */
export function playing(node: Node): Playback[] {
  return tracksOf(node).flatMap((track) => {
    const clip = findClip(node, track);
    return clip && !track.stopping ? [new Playback(node, clip, track.layer)] : [];
  });
}

/** A handle on one clip on one layer of a node's `Animator`. Once that has stopped, writes do nothing. */
export class Playback {
  readonly node: Node;
  readonly clip: Clip;
  readonly layer: number;

  /** @internal */
  constructor(node: Node, clip: Clip, layer: number) {
    this.node = node;
    this.clip = clip;
    this.layer = layer;
  }

  get #track(): Track | undefined {
    return tracksOf(this.node).find((track) => track.layer === this.layer && findClip(this.node, track) === this.clip);
  }

  #edit(change: (track: Track) => Track): void {
    const { node } = this;
    const old = this.#track;
    if (!old) return;
    const tracks = tracksOf(node).map((track) => (track === old ? change(rebased(node, old)) : track));
    Player.of(node.world).setTracks(node, tracks);
  }

  /** False once it has been stopped or replaced. */
  get active(): boolean {
    return this.#track?.stopping === false;
  }

  /** Whether it does not loop, and has reached its end. */
  get ended(): boolean {
    const track = this.#track;
    return track !== undefined && nowIn(this.node) >= endOf(track, this.clip.duration);
  }

  /** Seconds into the clip. Set it to seek; cues on the way are not announced. */
  get time(): number {
    const track = this.#track;
    return track ? timeAt(track, this.clip.duration, nowIn(this.node)) : 0;
  }
  set time(time: number) {
    this.#edit((track) => ({ ...track, time }));
  }

  get speed(): number {
    return this.#track?.speed ?? 0;
  }
  set speed(speed: number) {
    this.#edit((track) => ({ ...track, speed }));
  }

  get paused(): boolean {
    return this.#track?.paused ?? true;
  }
  set paused(paused: boolean) {
    this.#edit((track) => ({ ...track, paused }));
  }

  get loop(): boolean {
    return this.#track?.loop ?? false;
  }
  set loop(loop: boolean) {
    this.#edit((track) => ({ ...track, loop }));
  }

  /** As it is now, part of the way through any fade. */
  get weight(): number {
    const track = this.#track;
    return track ? weightAt(track, nowIn(this.node)) : 0;
  }
  set weight(weight: number) {
    this.fadeTo(weight, 0);
  }

  fadeTo(weight: number, fade: number): void {
    if (this.active) this.#edit((track) => faded(this.node, track, weight, fade));
  }

  stop(fade = 0): void {
    const { node } = this;
    const own = this.#track;
    if (own)
      Player.of(node.world).setTracks(
        node,
        without(node, tracksOf(node), (track) => track === own, fade),
      );
  }

  /** Resolves to true when it reaches its end, or to false if it is stopped or replaced first. */
  get finished(): Promise<boolean> {
    return Player.of(this.node.world).until(() => this.ended || (this.active ? undefined : false));
  }
}
