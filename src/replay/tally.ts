// A recorded world at one frame, as plain data: the frames so far, folded into whole records.
import { checkNumbers } from '../core/fields.ts';
import { ROTATION } from '../kernels/layout.ts';
import type { Plain } from '../net/values.ts';
import type { Frame, Pose, RankedRecord } from './frames.ts';

/** All of a node but its pose. It is never changed, so one that is the same object says that nothing has. */
export type Entry = Readonly<Pick<RankedRecord, 'parent' | 'rank' | 'scale' | 'facts' | 'add'>>;

const AT_ORIGIN: Pose = [0, 0, 0, 0, 0, 0, 1];

const NOTHING: Entry = { parent: null, rank: 0 };

function folded(before: Entry, { parent, rank, scale, facts, add, set }: RankedRecord): Entry {
  if (parent === undefined && !(scale ?? facts ?? add ?? set)) return before;
  if (scale) checkNumbers(scale, scale.length === 6 ? 6 : 3, 'scale');
  const components = add || set ? { ...before.add, ...add } : before.add;
  if (components) {
    for (const name in add) if (add[name] === null) delete components[name];
    for (const name in set) components[name] = { ...components[name], ...set[name] };
  }
  return {
    parent: parent === undefined ? before.parent : parent,
    rank: rank ?? before.rank,
    scale: scale ?? before.scale,
    facts: facts && before.facts ? { ...before.facts, ...facts } : (facts ?? before.facts),
    add: components,
  };
}

/** It holds only what differs from its base, so a large world that stands still costs a seek nothing. */
export class Tally {
  readonly base: Tally | undefined;
  /** Null for one of the base's that is gone. */
  readonly entries = new Map<string, Entry | null>();
  readonly poses = new Map<string, Pose>();
  /** By asset: its fields that have been edited since it was defined. */
  readonly edits = new Map<string, Plain>();

  constructor(base?: Tally) {
    this.base = base;
  }

  entry(id: string): Entry | undefined {
    const own = this.entries.get(id);
    return own === undefined ? this.base?.entry(id) : (own ?? undefined);
  }

  pose(id: string): Pose {
    return this.poses.get(id) ?? this.base?.pose(id) ?? AT_ORIGIN;
  }

  fold({ gone = [], nodes = [], edits = [], poses }: Frame): this {
    for (const id of gone) {
      if (this.base?.entry(id)) this.entries.set(id, null);
      else this.entries.delete(id);
      this.poses.delete(id);
    }
    for (const record of nodes) this.#foldNode(record);
    for (const [id, fields] of edits) this.edits.set(id, { ...this.edits.get(id), ...fields });
    for (const [id, pose] of poses ?? []) this.poses.set(id, pose);
    return this;
  }

  #foldNode(record: RankedRecord): void {
    const { id, handle, position, rotation } = record;
    const isWhole = handle !== undefined;
    const before = isWhole ? NOTHING : this.entry(id);
    if (!before || typeof id !== 'string') throw new Error('a change is to a node that is not there');
    const entry = folded(before, record);
    if (isWhole || entry !== before) this.entries.set(id, entry);
    if (!isWhole && !position && !rotation) return;
    if (position) checkNumbers(position, 3, 'position');
    if (rotation) checkNumbers(rotation, 4, 'rotation');
    const pose = (isWhole ? AT_ORIGIN : this.pose(id)).slice();
    if (position) for (let i = 0; i < 3; i++) pose[i] = position[i];
    if (rotation) for (let i = 0; i < 4; i++) pose[ROTATION + i] = rotation[i];
    this.poses.set(id, pose);
  }

  /** The frame that makes it of its base. */
  asKey({ time, clock }: Frame): Frame {
    const [gone, nodes] = [[] as string[], [] as RankedRecord[]];
    for (const id of new Set([...this.entries.keys(), ...this.poses.keys()])) {
      const [entry, pose] = [this.entries.get(id), this.pose(id)];
      const placed = { id, position: pose.slice(0, ROTATION), rotation: pose.slice(ROTATION) };
      if (entry === null) gone.push(id);
      else nodes.push(entry ? { ...placed, ...entry, handle: 0 } : placed);
    }
    return { time, clock, gone, nodes, edits: [...this.edits] };
  }
}
