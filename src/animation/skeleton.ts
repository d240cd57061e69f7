import { composeRows, IDENTITY_ROWS, invertRows, multiplyRows } from '../core/affine.ts';
import type { Node } from '../core/node.ts';
import { OwnFields } from '../core/overrides.ts';
import { LOCAL, MATRIX } from '../kernels/layout.ts';
import { bindJoint, bindRowsOf, type SkinValues } from '../scene/deform.ts';
import { timeAt, weightAt } from './animator.ts';
import type { Cell } from './mixer.ts';
import { type Palette, type SharedPoses, sharedPoses, stepFor } from './poses.ts';
import { type Reach, reachOf } from './reach.ts';
import { copyCells, PARTS, type Rig } from './rig.ts';
import type { Rigs } from './rigs.ts';

/** The joints of a skin and the nodes between them, parents first. The first is where they and the mesh part. */
export interface Bones {
  readonly parents: readonly number[];
  /** Local transforms, end to end. */
  readonly rests: Float64Array;
  readonly cells: readonly (readonly Cell[])[];
  /** The bone of each joint. */
  readonly joints: readonly number[];
  /** Where the first bone is in the mesh's space. */
  readonly top: Float64Array;
  readonly binds: Float64Array;
}

/** Fewer would seldom meet at one step. */
const LEAST_SHARERS = 4;

let placed = new Float64Array(0);
const [local, matrix] = [new Float64Array(LOCAL), new Float64Array(MATRIX)];

/** Works a skin's palette out straight from a rig's clips, so that its joints need never be written. */
export class Skeleton {
  readonly rig: Rig;
  readonly bones: Bones;
  readonly #own: Palette;
  #ownAt = Number.NaN;
  #version = -1;
  /** Where one track alone makes the pose: its number, and the poses that all like skeletons have worked out. */
  #solo = -1;
  #shared: SharedPoses | null = null;
  /** The fastest of the tracks, and the shortest fade with the instant when the last is over. */
  #speed = 0;
  #fade = Infinity;
  #fadesUntil = -Infinity;
  readonly #rigs: Rigs;

  /** Null unless one rig alone moves the joints, and nothing moves the mesh against them. */
  static of(rigs: Rigs, mesh: Node, skin: SkinValues): Skeleton | null {
    const joints = skin.joints.filter((joint): joint is Node => joint?.alive === true && joint.world === mesh.world);
    if (rigs.all.size === 0 || joints.length < skin.joints.length) return null;
    const { tree } = mesh.store;
    const toMesh: Node[] = [];
    let top: Node | null = mesh;
    const isAboveAll = ({ index }: Node): boolean => joints.every((joint) => tree.contains(index, joint.index));
    for (; top && !isAboveAll(top); top = top.parent) toMesh.unshift(top);

    const numbers = new Map<Node | null, number>([[top, 0]]);
    const nodes: Node[] = [];
    for (const joint of joints) {
      const path: Node[] = [];
      for (let at: Node | null = joint; at && !numbers.has(at); at = at.parent) path.unshift(at);
      for (const node of path) numbers.set(node, nodes.push(node));
    }
    const all = [...nodes, ...toMesh];
    const movers = new Set(all.flatMap((node) => rigs.claiming(node).filter(({ driven }) => driven.has(node))));
    const [rig] = movers;
    if (movers.size !== 1 || rig.handled || toMesh.some((node) => rig.driven.has(node))) return null;
    if (all.some((node) => isPosedPrivately(node))) return null;

    const [inTop, inMesh] = [IDENTITY_ROWS.slice(), new Float64Array(MATRIX)];
    for (const node of toMesh) {
      composeRows(mesh.store.restLocalOf(node), 0, matrix);
      multiplyRows(inTop, 0, matrix, 0, inTop, 0);
    }
    if (!invertRows(inTop, 0, inMesh)) return null;
    const rests = new Float64Array((nodes.length + 1) * LOCAL);
    for (const [i, node] of nodes.entries()) rests.set(mesh.store.restLocalOf(node), (i + 1) * LOCAL);
    for (const node of all) rigs.claim(node, rig);
    return new Skeleton(rigs, rig, {
      parents: [0, ...nodes.map((node) => numbers.get(node.parent) as number)],
      rests,
      cells: [[], ...nodes.map((node) => rig.driven.get(node)?.cells ?? [])],
      joints: joints.map((joint) => numbers.get(joint) as number),
      top: inMesh,
      binds: bindRowsOf(skin),
    });
  }

  constructor(rigs: Rigs, rig: Rig, bones: Bones) {
    this.#rigs = rigs;
    this.rig = rig;
    this.bones = bones;
    this.#own = { rows: new Float32Array(bones.joints.length * MATRIX), version: 0 };
    this.#readTracks();
  }

  /** False once its rig has gone, or the program has taken a hand in the pose. */
  get current(): boolean {
    return this.#rigs.all.get(this.rig.root.index) === this.rig && !this.rig.handled;
  }

  /** How far and how fast a mesh on it can go, in any blend of the rig's clips. */
  reach(jointBoxes: Float64Array, margin: number): Reach {
    return reachOf(this.bones, this.rig.mixer, jointBoxes, margin);
  }

  /** The pose of an instant near the present, whose vertices are within `tolerance` of their true places. */
  palette(tolerance: number, { rate, size }: Reach): Palette {
    const { rig } = this;
    const { mixer } = rig;
    const now = this.#rigs.clock.time;
    if (this.#version !== rig.version) this.#readTracks();
    const fading = now < this.#fadesUntil;
    const step = this.#shared && this.#shared.users >= LEAST_SHARERS && !fading ? stepFor(tolerance, rate) : 0;
    if (step > 0 && this.#shared) {
      const duration = mixer.durations[this.#solo];
      const time = Math.min(Math.round(timeAt(mixer.tracks[this.#solo], duration, now) / step) * step, duration);
      return this.#shared.get(time) ?? this.#share(this.#shared, time);
    }
    const pause = now < rig.restsAt ? stepFor(tolerance, rate * this.#speed + (fading ? size / this.#fade : 0)) : 0;
    const rounded = pause > 0 ? Math.round(now / pause) * pause : now;
    const instant = fading ? rounded : Math.max(rounded, this.#fadesUntil);
    if (rig.instantFor(instant) !== this.#ownAt) {
      this.#ownAt = rig.instantFor(instant);
      mixer.setInstant(instant);
      this.#write(this.#own.rows);
      this.#own.version++;
    }
    return this.#own;
  }

  #readTracks(): void {
    const { mixer, version, curves } = this.rig;
    const { tracks } = mixer;
    this.#version = version;
    this.#ownAt = Number.NaN;
    this.#speed = Math.max(...tracks.map(({ speed }) => Math.abs(speed)));
    const fades = tracks.filter(({ fade }) => fade > 0);
    this.#fade = Math.min(...fades.map(({ fade }) => fade));
    this.#fadesUntil = Math.max(...fades.map(({ fade, fadeStart }) => fadeStart + fade));
    const heard = tracks.filter((track) => weightAt(track, Infinity) > 0);
    const solo = heard.length === 1 && heard[0].weight === 1 && !heard[0].additive ? tracks.indexOf(heard[0]) : -1;
    if (solo === this.#solo) return;
    this.#solo = solo;
    this.#shared = solo < 0 ? null : sharedPoses(this.#rigs, curves[solo], this.#signature(solo));
    if (this.#shared) this.#shared.users++;
  }

  /** Equal for skeletons that a clip puts in the same pose. */
  #signature(solo: number): number[] {
    const { parents, rests, cells, joints, top, binds } = this.bones;
    const numbers = new Map(this.rig.curves[solo].map((curve, i) => [curve, i]));
    const moved = cells.flatMap((own, bone) =>
      own.flatMap(({ property, sources }) =>
        sources.flatMap(({ curve, track }) =>
          track === solo ? [bone, PARTS.get(property) as number, numbers.get(curve) as number] : [],
        ),
      ),
    );
    return [parents.length, joints.length, moved.length, ...parents, ...joints, ...moved, ...rests, ...top, ...binds];
  }

  #share(shared: SharedPoses, time: number): Palette {
    const { times, weights } = this.rig.mixer;
    weights.fill(0)[this.#solo] = 1;
    times[this.#solo] = time;
    const palette = { rows: new Float32Array(this.#own.rows.length), version: 0 };
    this.#write(palette.rows);
    shared.add(time, palette);
    return palette;
  }

  #write(out: Float32Array): void {
    const { parents, rests, cells, joints, top, binds } = this.bones;
    const { mixer } = this.rig;
    if (placed.length < parents.length * MATRIX) placed = new Float64Array(parents.length * MATRIX);
    placed.set(top);
    for (let bone = 1; bone < parents.length; bone++) {
      for (let i = 0; i < LOCAL; i++) local[i] = rests[bone * LOCAL + i];
      for (const cell of cells[bone]) mixer.evaluate(cell);
      copyCells(cells[bone], mixer.pose, local, 0);
      composeRows(local, 0, matrix);
      multiplyRows(placed, parents[bone] * MATRIX, matrix, 0, placed, bone * MATRIX);
    }
    for (let joint = 0; joint < joints.length; joint++) bindJoint(placed, joints[joint] * MATRIX, binds, joint, out);
  }
}

function isPosedPrivately(node: Node): boolean {
  const { position, rotation, scale } = node.store.overrides.get(node, OwnFields) ?? {};
  return Boolean(position ?? rotation ?? scale);
}
