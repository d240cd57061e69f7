import type { Node } from '../core/node.ts';
import type { Frame } from '../core/plugin.ts';
import type { World } from '../core/world.ts';
import { Animator, type Track } from './animator.ts';
import { emitMilestones, findMilestones, type Milestone } from './milestones.ts';
import type { Rig } from './rig.ts';
import { Rigs } from './rigs.ts';
import { findClip } from './targets.ts';

const players = new WeakMap<Rigs, Player>();
/** A frame that starts further than this from where the last one ended follows a jump of the clock. */
const ROUNDING = 1e-6;

/** Does what a frame owes to playing clips beyond their poses: events, fields, finished fades and promises. */
export class Player {
  readonly rigs: Rigs;
  /** Those that reached their end in this frame. */
  readonly finishedTweens = new Set<string>();
  /** On a client, the shared nodes that tweens are writing, with those tweens' keys. */
  readonly sharedTweens = new Map<Node, string[]>();
  readonly #milestones: Milestone[] = [];
  readonly #waiters = new Set<{ outcome(): boolean | undefined; resolve(reachedEnd: boolean): void }>();
  /** Events have been emitted up to this instant. */
  #heard: number;

  static of(world: World): Player {
    return players.get(Rigs.of(world)) as Player;
  }

  constructor(rigs: Rigs) {
    this.rigs = rigs;
    this.#heard = rigs.clock.time;
    players.set(rigs, this);
  }

  update({ time, dt }: Frame): void {
    const { rigs } = this;
    const from = Math.abs(time - dt - this.#heard) < ROUNDING ? this.#heard : time - dt;
    this.#heard = time;
    rigs.sync();
    for (const rig of rigs.all.values()) this.#advance(rig, from, time);
    rigs.sync();
    emitMilestones(rigs.world, this.#milestones);
  }

  #advance(rig: Rig, from: number, now: number): void {
    const { root, clips, mixer } = rig;
    let stopped = false;
    for (let i = 0; i < clips.length; i++) {
      const clip = clips[i];
      if (clip) findMilestones(root, mixer.tracks[i], clip, from, now, this.#milestones);
      stopped ||= hasStopped(mixer.tracks[i], now);
    }
    if (rig.fields.length > 0) this.rigs.writeFields(rig);
    if (stopped) this.#write(root, root.get(Animator)?.tracks.filter((track) => !hasStopped(track, now)) ?? []);
  }

  /** Replaces a node's tracks. */
  setTracks(root: Node, tracks: readonly Track[]): void {
    this.#write(root, tracks);
    // Fields are put back at once, or that would undo what the program writes to them next.
    if (this.rigs.all.get(root.index)?.fields.length) this.rigs.sync();
  }

  /** Those that go first announce what they have passed in this frame so far. */
  #write(root: Node, tracks: readonly Track[]): void {
    const passed: Milestone[] = [];
    for (const old of root.get(Animator)?.tracks.filter((track) => !tracks.includes(track)) ?? []) {
      const clip = findClip(root, old);
      if (clip) findMilestones(root, old, clip, this.#heard, this.rigs.clock.time, passed);
    }
    emitMilestones(root.world, passed);
    if (tracks.length > 0) root.set(Animator, { tracks });
    else root.remove(Animator);
  }

  /** Resolves at the first frame, fixed step or timer at which `outcome` gives one. */
  until(outcome: () => boolean | undefined): Promise<boolean> {
    return new Promise((resolve) => this.#waiters.add({ outcome, resolve }));
  }

  settle(): void {
    for (const waiter of this.#waiters) {
      const outcome = waiter.outcome();
      if (outcome !== undefined && this.#waiters.delete(waiter)) waiter.resolve(outcome);
    }
    if (this.finishedTweens.size > 0) this.finishedTweens.clear();
  }

  dispose(): void {
    for (const { resolve } of this.#waiters) resolve(false);
    this.rigs.dispose();
  }
}

function hasStopped({ stopping, fadeStart, fade }: Track, now: number): boolean {
  return stopping && now >= fadeStart + fade;
}
