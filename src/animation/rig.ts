import { messageOf } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import { changedKeys } from '../core/schema.ts';
import { LOCAL, POSITION, ROTATION, SCALE } from '../kernels/layout.ts';
import { Morph, Skin } from '../scene/skin.ts';
import { restsAt, type Track } from './animator.ts';
import type { Clip } from './clip.ts';
import { type Curve, normalize } from './curve.ts';
import { Loan } from './loans.ts';
import { type Cell, Mixer } from './mixer.ts';
import { propertyOf, type TypeFinder } from './property.ts';
import { curvesOf, findClip, nodeFinder, noSuchClip, passesMask } from './targets.ts';

/** Where each part of a local transform starts. */
export const PARTS: ReadonlyMap<string, number> = new Map([
  ['position', POSITION],
  ['rotation', ROTATION],
  ['scale', SCALE],
]);

export interface RigContext {
  typeNamed: TypeFinder;
  warn(code: string, message: string): void;
}

/** A node whose transform the clips move. */
export interface Driven {
  readonly node: Node;
  readonly cells: Cell[];
  /** It is written at every frame. Otherwise it is a bare joint, and is written only when it is read. */
  eager: boolean;
}

const byLayer = (a: Track, b: Track): number => a.layer - b.layer || Number(a.additive) - Number(b.additive);
/** A change to any other field of a track needs no new rig. */
const BINDING_KEYS = ['clip', 'name', 'layer', 'additive', 'mask', 'except'];

/** One `Animator`, bound to the nodes that its clips name. */
export class Rig {
  readonly root: Node;
  readonly mixer: Mixer;
  /** For each of the mixer's tracks. */
  readonly clips: readonly (Clip | undefined)[];
  readonly curves: readonly (readonly Curve[])[];
  readonly driven = new Map<Node, Driven>();
  readonly morphs = new Map<Node, Cell>();
  readonly fields: { readonly cell: Cell; readonly loan: Loan }[] = [];
  /** The nodes below it that have a `Skin` or a `Morph`. */
  readonly holders: ReadonlySet<Node>;
  /** Those, and any others whose meshes take their pose from it. */
  readonly users: Set<Node>;
  /** Whether some channel found no node. */
  incomplete = false;
  /** The program has moved one of its nodes, so skins follow the nodes and not the clips. */
  handled = false;
  /** Rises with each change of its tracks. */
  version = 0;
  /** The instant after which its pose stays as it is. */
  restsAt = 0;
  #eager: Driven[] = [];
  #sleepers: Driven[] = [];
  /** The instants for which those two, and the fields, were last written. */
  #eagerAt = Number.NaN;
  #sleepersAt = Number.NaN;
  #fieldsAt = Number.NaN;

  constructor(root: Node, unsorted: readonly Track[], context: RigContext) {
    const tracks = unsorted.toSorted(byLayer);
    const subtree = root.store.subtree(root.index);
    this.root = root;
    this.clips = tracks.map((track) => findClip(root, track));
    this.curves = this.clips.map((clip) => (clip ? curvesOf(root, clip) : []));
    this.holders = new Set(subtree.filter((node) => node.has(Skin) || node.has(Morph)));
    this.users = new Set(this.holders);
    const cells = this.#findCells(tracks, subtree, context);
    this.mixer = new Mixer(
      tracks,
      this.clips.map((clip) => clip?.duration ?? 0),
      cells,
    );
    for (const cell of cells) this.#bind(cell, context);
    const joints = new Set([...this.holders].flatMap((holder) => holder.get(Skin)?.joints ?? []));
    for (const driven of this.driven.values()) driven.eager = !joints.has(driven.node);
    const types = [...root.store.components.values()];
    for (const node of joints.size > 0 ? subtree : []) if (types.some((byNode) => byNode.has(node))) this.#carry(node);
    this.#sort();
    this.retime(tracks);
  }

  #findCells(tracks: readonly Track[], subtree: readonly Node[], { warn }: RigContext): Cell[] {
    const { root } = this;
    const find = nodeFinder(root, subtree);
    const cells = new Map<string, Cell>();
    let at = 0;
    for (const [track, clip] of this.clips.entries()) {
      if (!clip) warn('no-clip', noSuchClip(root, tracks[track].name).message);
      for (const name of [...tracks[track].mask, ...tracks[track].except])
        if (!subtree.some((node) => node.name === name))
          warn('clip-unbound', `the mask of clip "${clip?.name}" names "${name}", which "${root.name}" does not have`);
      const lost = new Set<string>();
      for (const curve of this.curves[track]) {
        const node = find(curve.node);
        if (!node) lost.add(curve.node);
        if (!node || !passesMask(tracks[track], node, root)) continue;
        const { property, width, turns } = curve;
        const key = `${node.index} ${property}`;
        if (!cells.has(key)) {
          cells.set(key, { node, property, at, width, turns, sources: [] });
          at += width;
        }
        const cell = cells.get(key) as Cell;
        if (cell.width === width) cell.sources.push({ curve, track });
        else
          warn('clip-mismatch', `clips give "${property}" of "${node.name}" both ${cell.width} and ${width} numbers`);
      }
      if (lost.size === 0) continue;
      this.incomplete = true;
      const [first] = lost;
      const others = lost.size > 1 ? ` and ${lost.size - 1} more` : '';
      warn('clip-unbound', `clip "${clip?.name}" moves "${first}"${others}, which "${root.name}" does not have`);
    }
    return [...cells.values()];
  }

  #bind(cell: Cell, { typeNamed, warn }: RigContext): void {
    const { node, property, at, width } = cell;
    const { rest } = this.mixer;
    const part = PARTS.get(property);
    if (part !== undefined) {
      rest.set(node.store.restLocalOf(node).subarray(part, part + width), at);
      if (cell.turns) normalize(rest, at);
      const driven = this.driven.get(node) ?? { node, cells: [], eager: true };
      if (this.mixer.moves(cell)) this.driven.set(node, { ...driven, cells: [...driven.cells, cell] });
    } else if (property === 'weights' && node.has(Morph)) {
      this.morphs.set(node, cell);
      this.readWeights(node);
    } else {
      try {
        const found = propertyOf(node, property, typeNamed);
        const values = found.read();
        if (values.length > 0 && values.length !== width)
          throw new Error(`a clip gives ${width} numbers for "${property}", which has ${values.length}`);
        const loan = new Loan(found);
        rest.set(loan.rest, at);
        this.fields.push({ cell, loan });
      } catch (error) {
        warn('clip-unbound', messageOf(error));
      }
    }
  }

  /** Takes the weights that a fade starts from, and ends at, from the node. */
  readWeights(node: Node): void {
    const cell = this.morphs.get(node);
    const weights = node.get(Morph)?.weights ?? [];
    for (let i = 0; cell && i < cell.width; i++) this.mixer.rest[cell.at + i] = weights[i] ?? 0;
  }

  /** Takes new tracks, and returns true, if they play the same clips on the same nodes. */
  retime(unsorted: readonly Track[]): boolean {
    const { mixer } = this;
    const tracks = unsorted.toSorted(byLayer);
    const rebinds = (track: Track, i: number): boolean =>
      changedKeys(track, mixer.tracks[i]).some((key) => BINDING_KEYS.includes(key));
    if (tracks.length !== mixer.tracks.length || tracks.some(rebinds)) return false;
    mixer.tracks = tracks;
    this.version++;
    this.restsAt = Math.max(...tracks.map((track, i) => restsAt(track, mixer.durations[i])), -Number.MAX_VALUE);
    this.#eagerAt = this.#sleepersAt = this.#fieldsAt = Number.NaN;
    return true;
  }

  get hasEager(): boolean {
    return this.#eager.length > 0;
  }

  get hasSleepers(): boolean {
    return this.#sleepers.length > 0;
  }

  #carry(node: Node): boolean {
    let changed = false;
    for (let at: Node | null = node; at; at = at === this.root ? null : at.parent) {
      const driven = this.driven.get(at);
      if (!driven || driven.eager) continue;
      driven.eager = true;
      changed = true;
    }
    return changed;
  }

  /** Has the joints above a node written at every frame, since something is drawn or moved by it. */
  carry(node: Node): void {
    if (this.hasSleepers && this.#carry(node)) this.#sort();
  }

  handle(): void {
    this.handled = true;
    for (const driven of this.driven.values()) driven.eager = true;
    this.#sort();
  }

  #sort(): void {
    const all = [...this.driven.values()];
    this.#eager = all.filter(({ eager }) => eager);
    this.#sleepers = all.filter(({ eager }) => !eager);
    this.#eagerAt = Number.NaN;
  }

  /** An instant that has the same pose as `now`, and stops changing when that does. */
  instantFor(now: number): number {
    // What the program wrote over the pose has to go at the next frame, even if the clip has ended.
    return this.handled || now < this.restsAt ? now : Number.MAX_VALUE;
  }

  writeEager(now: number): void {
    if (this.instantFor(now) !== this.#eagerAt) this.#write(this.#eager, now);
    this.#eagerAt = this.instantFor(now);
  }

  writeAll(now: number): void {
    this.writeEager(now);
    if (this.instantFor(now) !== this.#sleepersAt) this.#write(this.#sleepers, now);
    this.#sleepersAt = this.instantFor(now);
  }

  #write(nodes: readonly Driven[], now: number): void {
    const { mixer } = this;
    mixer.setInstant(now);
    for (const driven of nodes) {
      for (const cell of driven.cells) mixer.evaluate(cell);
      this.#place(driven, mixer.pose);
    }
  }

  #place(driven: Driven, values: Float64Array): void {
    const { index, world } = driven.node;
    if (index === 0) return;
    const { tree } = world.store;
    copyCells(driven.cells, values, tree.locals.data, index * LOCAL);
    tree.touch(index);
  }

  writeFields(now: number): void {
    const { mixer } = this;
    if (this.instantFor(now) === this.#fieldsAt) return;
    this.#fieldsAt = this.instantFor(now);
    mixer.setInstant(now);
    for (const { cell, loan } of this.fields) {
      mixer.evaluate(cell);
      if (cell.node.alive) loan.property.write(mixer.pose.subarray(cell.at, cell.at + cell.width));
    }
  }

  /** Whether a field that it drives has gone with its node, or is now another asset's. */
  get hasStaleFields(): boolean {
    return this.fields.some(({ cell, loan }) => !(cell.node.alive && loan.property.current()));
  }

  /** Good until the next pose is worked out. */
  weightsOf(cell: Cell, instant: number): Float64Array {
    this.mixer.setInstant(instant);
    this.mixer.evaluate(cell);
    return this.mixer.pose.subarray(cell.at, cell.at + cell.width);
  }

  /** Puts back all that it has changed. */
  release(): void {
    for (const driven of this.driven.values()) this.#place(driven, this.mixer.rest);
    for (const { loan } of this.fields.toReversed()) loan.end();
  }
}

/** Lays the values of a node's cells over a local transform. */
export function copyCells(cells: readonly Cell[], values: Float64Array, local: Float64Array, row: number): void {
  for (const { property, at, width } of cells) {
    const to = row + (PARTS.get(property) as number);
    for (let i = 0; i < width; i++) local[to + i] = values[at + i];
  }
}
