import { clipsOf, placingOf } from '../animation/targets.ts';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { Components } from '../core/plugin.ts';
import { ModelInstance, SharedModel } from '../files/model.ts';
import { NEXT, SCALE } from '../kernels/layout.ts';
import { Presence } from '../net/components.ts';
import { inOrder, type Marks, MOTION, marksOf, PLACED, recordOf } from '../net/patch.ts';
import { writeFields } from '../net/values.ts';
import { restOf } from '../saving/rest.ts';
import { InSector } from '../scene/components.ts';
import { type Frame, fitsGrid, onGrid, type Pose, type RankedRecord } from './frames.ts';
import { Inventory } from './inventory.ts';
import { AS_REPLAYED, isRecorded, isRecordedItself, recordedId, recordedTypes } from './scope.ts';
import { Tally } from './tally.ts';

const WHOLE: Marks = { bits: Change.Created };

/** Turns a world's journal into frames. The first is the base. */
export class Sampler {
  readonly inventory = new Inventory();
  /** The world as the frames so far have it. */
  tally = new Tally();
  /** The types that any frame has had. */
  readonly components = new Set<ComponentType>();
  readonly #engine: CoreEngine;
  readonly #sight: 'all' | 'public';
  readonly #cursor: Cursor;
  #types: { of: readonly ComponentType[]; recorded: ReadonlySet<ComponentType> } = { of: [], recorded: new Set() };
  #rank = 0;

  constructor(engine: CoreEngine, secrets: boolean) {
    this.#engine = engine;
    this.#sight = secrets ? 'all' : 'public';
    this.#cursor = engine.world.cursor();
  }

  take(time: number): Frame {
    const { world, clock } = this.#engine;
    const types = [...world.store.components].flatMap(([type, { size }]) =>
      size > 0 && this.#records(type) ? type : [],
    );
    for (const type of types) this.components.add(type);
    if (!this.tally.base) return this.#takeBase(time, types);
    const changes = this.#cursor.take();
    const gone = new Set(changes.removed.map(recordedId).filter((id) => this.tally.entry(id)));
    const marks = this.#marksInScope(changes, gone);
    const [nodes, poses] = [[] as RankedRecord[], new Map<string, Pose>()];
    const known = [...this.components];
    const ranks = this.#rankPlaced(marks);
    for (const node of inOrder(marks).keys()) {
      const left = this.#takePose(node, marks.get(node) as Marks, poses);
      if (left.bits === 0) continue;
      const written = left.bits & Change.Created ? known : known.filter((type) => left.components?.has(type));
      const record = this.#recordOf(node, { ...left, types: written }, ranks.get(node));
      if (Object.values(record).filter((value) => value !== undefined).length > 1) nodes.push(record);
    }
    const edits = this.inventory.edits([...changes.editedAssets.keys(), ...changes.addedAssets]);
    const some = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
    const frame = { time, clock: clock.time, gone: some([...gone]), nodes: some(nodes), edits: some(edits) };
    this.tally.fold({ ...frame, poses });
    return { ...frame, poses };
  }

  /** The tree's own order already has parents first and siblings in turn. */
  #takeBase(time: number, types: readonly ComponentType[]): Frame {
    const { world, clock } = this.#engine;
    const [{ tree, nodes: rows }, nodes] = [world.store, [] as RankedRecord[]];
    const marks = { ...WHOLE, types };
    this.#cursor.take();
    for (let at = tree.following(0, 0), counts = true; at !== 0; at = tree.following(at, 0, counts)) {
      counts = isRecordedItself(rows[at] as Node);
      if (counts) nodes.push(this.#recordOf(rows[at] as Node, marks, ++this.#rank));
    }
    const frame = { time, clock: clock.time, nodes };
    this.tally = new Tally(this.tally.fold(frame));
    return frame;
  }

  #records(type: ComponentType): boolean {
    const of = this.#engine.extensions(Components);
    if (of !== this.#types.of) this.#types = { of, recorded: new Set(recordedTypes(this.#engine)) };
    return this.#types.recorded.has(type);
  }

  /** A new parent or tag may take a whole subtree into the recording, or out of it. */
  #marksInScope(changes: Changes, gone: Set<string>): Map<Node, Marks> {
    const marks = marksOf(changes);
    const isKnown = (node: Node): boolean => this.tally.entry(recordedId(node.id)) !== undefined;
    for (const [top, { bits }] of [...marks]) {
      if (bits & Change.Created || !(bits & (Change.Parent | Change.Tags))) continue;
      top.traverse((node) => {
        if (isRecorded(node) && !isKnown(node)) marks.set(node, WHOLE);
        else if (!isRecorded(node) && isKnown(node)) gone.add(recordedId(node.id));
      });
    }
    for (const [node, { bits }] of marks) {
      if (!isRecorded(node)) marks.delete(node);
      else if (!(bits & Change.Created) && !isKnown(node)) marks.set(node, WHOLE);
    }
    return marks;
  }

  /** Ranks only rise, so a node that is put ahead of its siblings has them placed again too. */
  #rankPlaced(marks: Map<Node, Marks>): Map<Node, number> {
    const ranks = new Map<Node, number>();
    const placed = [...marks].flatMap(([node, { bits }]) => (bits & PLACED ? node : []));
    const following = new Set<Node>();
    for (const first of placed)
      for (let at = first.store.relative(first, NEXT); at && !following.has(at); at = at.store.relative(at, NEXT))
        following.add(at);
    for (const first of placed.filter((node) => !following.has(node))) {
      for (let at: Node | null = first; at; at = at.store.relative(at, NEXT)) {
        if (!isRecorded(at)) continue;
        ranks.set(at, ++this.#rank);
        marks.set(at, { ...marks.get(at), bits: (marks.get(at)?.bits ?? 0) | Change.Parent });
      }
    }
    return ranks;
  }

  /** A move into another parent or sector stays in its record, so that it is not smoothed. */
  #takePose(node: Node, marks: Marks, poses: Map<string, Pose>): Marks {
    if (!(marks.bits & MOTION) || marks.bits & PLACED || marks.components?.has(InSector)) return marks;
    const [id, local, pose] = [recordedId(node.id), restOf(node), [] as number[]];
    for (let i = 0; i < SCALE; i++) pose.push(onGrid(local[i]));
    if (!fitsGrid(pose)) return marks;
    const last = this.tally.pose(id);
    if (pose.some((value, i) => value !== onGrid(last[i]))) poses.set(id, pose);
    return { ...marks, bits: marks.bits & ~MOTION };
  }

  #recordOf(node: Node, marks: Marks, rank?: number): RankedRecord {
    const isNew = (marks.bits & Change.Created) !== 0;
    const record: RankedRecord = recordOf(node, marks, this.inventory, this.#sight);
    const { add, set, parent } = record;
    record.id = recordedId(node.id);
    record.parent = parent && recordedId(parent);
    record.rank = rank;
    const presence = add?.[Presence.schema.name] ?? set?.[Presence.schema.name];
    if (presence) Object.assign(presence, AS_REPLAYED);
    if (isNew && node.has(ModelInstance) && !add?.[SharedModel.schema.name]) {
      const [{ name, fields }, { values }] = [
        SharedModel.schema,
        SharedModel({ clips: clipsOf(node), ...placingOf(node) }),
      ];
      record.add = { ...add, [name]: writeFields(fields, values, fields.keys(), this.inventory) };
    }
    return record;
  }

  close(): void {
    this.#cursor.close();
  }
}
