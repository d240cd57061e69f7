import { type Matrix4, Quaternion, Vector3 } from 'three';
import { Animator } from '../animation/animator.ts';
import { Change } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { LINKS, LOCAL, PARENT, ROTATION, SCALE } from '../kernels/layout.ts';
import { matrixOf, scaleOf, setWorldMatrix, split } from './frames.ts';
import { BODY_POSITION, BODY_ROTATION, INDEX_MASK } from './jolt/layout.ts';
import type { Jolt } from './jolt/runtime.ts';
import type { Smoothing } from './smoothing.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

// A row, for each body by its index: its address, its node's index, its centre of mass in that node's frame, and the pose that
// was last written.
const ADDRESS = 0;
const NODE = 1;
const CENTRE = 2;
const LAST = 5;
const STRIDE = 12;
const POSED = Change.Position | Change.Rotation;

interface Follower {
  readonly solid: Solid;
  readonly stretch: Matrix4;
  /** How deep its node is, if something above it moves too; otherwise 0. */
  readonly depth: number;
}

/** Takes the world into the space of a parent that is not stretched. */
interface Inverse {
  readonly position: Vector3;
  readonly rotation: Quaternion;
  readonly scale: number;
}

const position = new Vector3();
const rotation = new Quaternion();
const pose = new Float64Array(SCALE);

/** Writes the poses of bodies that have moved to their nodes. It reads Jolt's heap, which is 30 times cheaper than its calls. */
export class Poses {
  /** Those whose bodies have come to have no finite pose. */
  readonly broken: Node[] = [];
  readonly #world: World;
  readonly #space: Space;
  readonly #awake: Jolt.BodyIDVector;
  /** By body index, 1 for those to look at. Jolt lists them in no order, and going by index is kinder to the cache. */
  readonly #due: Uint8Array;
  #dueFrom = INDEX_MASK;
  #dueTo = -1;
  #smoothing: Smoothing | null = null;
  #rows = new Float64Array(64 * STRIDE);
  readonly #followers: (Follower | undefined)[] = [];
  readonly #nested = new Set<Follower>();
  readonly #inverses = new Map<number, Inverse | null>();
  /** By node index, the last step that wrote it. */
  #stamps = new Uint32Array(64);
  #stamp = 1;

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
    this.#due = new Uint8Array(space.limits.maxBodies);
    this.#awake = new space.api.BodyIDVector();
    this.#awake.reserve(space.limits.maxBodies);
  }

  /** From now on, the solid moves its node. */
  follow(solid: Solid, stretch: Matrix4, nested: boolean): void {
    const { index } = solid;
    if (index * STRIDE >= this.#rows.length) {
      const bigger = new Float64Array(index * 2 * STRIDE);
      bigger.set(this.#rows);
      this.#rows = bigger;
    }
    let depth = 0;
    for (let at = solid.node.parent; nested && at; at = at.parent) depth++;
    const follower = { solid, stretch, depth };
    // Nested ones wait until their parents are written, so the main loop finds no node for them.
    this.#rows.set([solid.address, nested ? 0 : solid.node.index, ...solid.centre], index * STRIDE);
    this.#followers[index] = follower;
    if (nested) this.#nested.add(follower);
    this.agree(solid);
    solid.onRemove.add(() => {
      this.#followers[index] = undefined;
      this.#rows[index * STRIDE + NODE] = 0;
      this.#nested.delete(follower);
    });
  }

  /** Notes that a solid's node is where the solid is. */
  agree({ index }: Solid): void {
    if (this.#followers[index]) copyPose(this.#space.api.HEAPF32, this.#rows, index * STRIDE);
  }

  /** Notes that it is not, and has the next step write it. */
  disagree({ index }: Solid): void {
    this.#rows[index * STRIDE + LAST] = Number.NaN;
  }

  /** For the nodes that physics moves by other means than a rigid body. */
  move(node: Node, change: () => void): void {
    const before = node.store.localOf(node);
    change();
    this.#smoothing?.note(node, before, 0, node.store.localOf(node), 0);
    this.#stamps[node.index] = this.#stamp;
  }

  readonly wasWritten = (index: number): boolean => this.#stamps[index] === this.#stamp;

  beginStep(smoothing: Smoothing | null): void {
    const { end } = this.#world.store.tree;
    if (end > this.#stamps.length) this.#stamps = new Uint32Array(end * 2);
    this.#smoothing = smoothing;
    this.#stamp++;
  }

  /** Call it just before Jolt's step too: a body that falls asleep in that has still moved. */
  listAwake(): void {
    const { api, system } = this.#space;
    system.GetActiveBodies(api.EBodyType_RigidBody, this.#awake);
    const [count, words, due] = [this.#awake.size(), api.HEAPU32, this.#due];
    const start = count && api.getPointer(this.#awake.at(0)) / 4;
    for (let i = start; i < start + count; i++) {
      const index = words[i] & INDEX_MASK;
      due[index] = 1;
      if (index < this.#dueFrom) this.#dueFrom = index;
      if (index > this.#dueTo) this.#dueTo = index;
    }
  }

  write(): void {
    this.listAwake();
    if (this.#inverses.size > 0) this.#inverses.clear();
    const { store } = this.#world;
    const [floats, rows, due] = [this.#space.api.HEAPF32, this.#rows, this.#due];
    // Otherwise nothing has to hear of a write before it is made, and no node need be looked at.
    const isWatched =
      store.history.log !== null || this.#smoothing !== null || Boolean(store.components.get(Animator)?.size);
    const [from, to] = [this.#dueFrom, Math.min(this.#dueTo, rows.length / STRIDE - 1)];
    // Other cores have just written the bodies. A loop that only reads them waits for many at once.
    for (let index = from; index <= to; index++)
      if (due[index] !== 0 && (rows[index * STRIDE + NODE] === 0 || !copyPose(floats, rows, index * STRIDE)))
        due[index] = 0;
    for (let index = from; index <= to; index++)
      if (due[index] !== 0) this.#place(index, rows[index * STRIDE + NODE] | 0, isWatched);
    due.fill(0, from, this.#dueTo + 1);
    this.#dueFrom = INDEX_MASK;
    this.#dueTo = -1;
    if (this.#nested.size === 0) return;
    for (const { solid } of [...this.#nested].sort((a, b) => a.depth - b.depth)) {
      if (copyPose(floats, rows, solid.index * STRIDE) || this.#isCarried(solid.node))
        this.#place(solid.index, solid.node.index, true);
    }
  }

  #isCarried({ index }: Node): boolean {
    const { tree } = this.#world.store;
    let at = tree.link(index, PARENT);
    while (at !== 0 && !this.wasWritten(at)) at = tree.link(at, PARENT);
    return at !== 0;
  }

  #place(body: number, node: number, isWatched: boolean): void {
    const { store } = this.#world;
    const { tree } = store;
    if (!poseOfNode(this.#rows, body * STRIDE, this.#space.origin)) {
      this.broken.push(store.nodes[node] as Node);
      return;
    }
    this.#stamps[node] = this.#stamp;
    const parent = tree.links.data[node * LINKS + PARENT];
    const inverse = parent === 0 ? undefined : this.#inverseOf(parent);
    const at = node * LOCAL;
    const scales = tree.locals.data;
    if (inverse === null || !(scales[at + SCALE] > 0 && scales[at + SCALE + 1] > 0 && scales[at + SCALE + 2] > 0)) {
      this.#placeStretched(body, store.nodes[node] as Node);
      return;
    }
    if (inverse) {
      position
        .fromArray(pose)
        .sub(inverse.position)
        .applyQuaternion(inverse.rotation)
        .multiplyScalar(inverse.scale)
        .toArray(pose);
      rotation.fromArray(pose, ROTATION).premultiply(inverse.rotation).toArray(pose, ROTATION);
    }
    if (isWatched) {
      store.editLocal(store.nodes[node] as Node, POSED);
      this.#smoothing?.note(store.nodes[node] as Node, tree.locals.data, at, pose, 0);
    } else {
      tree.touch(node);
      store.journal.node(node, POSED);
    }
    const locals = tree.locals.data;
    for (let i = 0; i < SCALE; i++) locals[at + i] = pose[i];
  }

  /** Under a mirror or an uneven scale, a turn changes the local scale too. */
  #placeStretched(body: number, node: Node): void {
    const rigid = matrixOf({ position: position.fromArray(pose), rotation: rotation.fromArray(pose, ROTATION) });
    const before = node.store.localOf(node);
    setWorldMatrix(node, rigid.multiply((this.#followers[body] as Follower).stretch));
    const after = node.store.localOf(node);
    const keepsScale = after.every((value, i) => i < SCALE || Math.abs(value - before[i]) < 1e-6);
    if (keepsScale) this.#smoothing?.note(node, before, 0, after, 0);
  }

  #inverseOf(parent: number): Inverse | null {
    let inverse = this.#inverses.get(parent);
    if (inverse === undefined) {
      const matrix = (this.#world.store.nodes[parent] as Node).worldMatrix;
      const { position, rotation, stretch } = split(matrix);
      const { x } = scaleOf(stretch);
      const isEven = stretch.elements.every(
        (value, i) => i === 15 || Math.abs(value - (i % 5 === 0 ? x : 0)) < 1e-6 * x,
      );
      inverse = isEven
        ? { position, rotation: rotation.invert(), scale: 1 / Math.hypot(matrix[0], matrix[1], matrix[2]) }
        : null;
      this.#inverses.set(parent, inverse);
    }
    return inverse;
  }
}

/** Copies a body's pose to its row, and returns whether it differs. */
function copyPose(floats: Float32Array, rows: Float64Array, row: number): boolean {
  const body = rows[row + ADDRESS] >> 2;
  let differs = false;
  for (let i = 0; i < SCALE; i++) {
    const value = floats[body + (i < ROTATION ? BODY_POSITION / 4 + i : BODY_ROTATION / 4 + i - ROTATION)];
    if (value !== rows[row + LAST + i]) differs = true;
    rows[row + LAST + i] = value;
  }
  return differs;
}

/** Puts the world pose of a row's node in `pose`, and returns whether that is finite. */
function poseOfNode(rows: Float64Array, row: number, origin: Vector3): boolean {
  const at = row + LAST + ROTATION;
  const unit = 1 / Math.sqrt(rows[at] ** 2 + rows[at + 1] ** 2 + rows[at + 2] ** 2 + rows[at + 3] ** 2);
  const x = rows[at] * unit;
  const y = rows[at + 1] * unit;
  const z = rows[at + 2] * unit;
  const w = rows[at + 3] * unit;
  const cx = rows[row + CENTRE];
  const cy = rows[row + CENTRE + 1];
  const cz = rows[row + CENTRE + 2];
  const tx = 2 * (y * cz - z * cy);
  const ty = 2 * (z * cx - x * cz);
  const tz = 2 * (x * cy - y * cx);
  pose[0] = rows[row + LAST] + origin.x - (cx + w * tx + y * tz - z * ty);
  pose[1] = rows[row + LAST + 1] + origin.y - (cy + w * ty + z * tx - x * tz);
  pose[2] = rows[row + LAST + 2] + origin.z - (cz + w * tz + x * ty - y * tx);
  pose[3] = x;
  pose[4] = y;
  pose[5] = z;
  pose[6] = w;
  return Number.isFinite(pose[0] + pose[1] + pose[2]);
}
