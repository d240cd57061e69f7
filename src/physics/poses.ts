import { type Matrix4, Quaternion, Vector3 } from 'three';
import { Change } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { LOCAL, PARENT, SCALE } from '../kernels/layout.ts';
import { matrixOf, scaleOf, setWorldMatrix, split } from './frames.ts';
import { BODY_POSITION, BODY_ROTATION, INDEX_MASK } from './jolt/layout.ts';
import type { Jolt } from './jolt/runtime.ts';
import type { Smoothing } from './smoothing.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

// A row, for each body by its index: its address, its centre of mass in its node's frame, and the pose that was last written.
const ADDRESS = 0;
const CENTRE = 1;
const LAST = 4;
const STRIDE = 11;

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
const arm = new Vector3();
const pose = new Float64Array(SCALE);

/** Writes the poses of bodies that have moved to their nodes. It reads Jolt's heap, which is 30 times cheaper than its calls. */
export class Poses {
  /** Those whose bodies have come to have no finite pose. */
  readonly broken: Node[] = [];
  readonly #world: World;
  readonly #space: Space;
  #smoothing: Smoothing | null = null;
  readonly #awakeBefore: Jolt.BodyIDVector;
  readonly #awakeAfter: Jolt.BodyIDVector;
  #rows = new Float64Array(64 * STRIDE);
  /** By body index. Nested bodies are not here. */
  readonly #nodes: (Node | undefined)[] = [];
  readonly #followers: (Follower | undefined)[] = [];
  readonly #nested = new Set<Follower>();
  readonly #inverses = new Map<number, Inverse | null>();
  /** By node index, the last step that wrote it. */
  #stamps = new Uint32Array(64);
  #stamp = 1;

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
    this.#awakeBefore = new space.api.BodyIDVector();
    this.#awakeAfter = new space.api.BodyIDVector();
    for (const list of [this.#awakeBefore, this.#awakeAfter]) list.reserve(space.limits.maxBodies);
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
    this.#rows.set([solid.address, ...solid.centre], index * STRIDE);
    this.#followers[index] = follower;
    if (nested) this.#nested.add(follower);
    else this.#nodes[index] = solid.node;
    this.agree(solid);
    solid.onRemove.add(() => {
      this.#followers[index] = this.#nodes[index] = undefined;
      this.#nested.delete(follower);
    });
  }

  /** Notes that a solid's node is where the solid is. */
  agree({ index }: Solid): void {
    if (this.#followers[index]) this.#read(index * STRIDE, this.#space.api.HEAPF32);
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
    this.#mark(node);
  }

  #mark(node: Node): void {
    if (node.index >= this.#stamps.length) {
      const bigger = new Uint32Array(node.index * 2);
      bigger.set(this.#stamps);
      this.#stamps = bigger;
    }
    this.#stamps[node.index] = this.#stamp;
  }

  readonly wasWritten = (index: number): boolean => this.#stamps[index] === this.#stamp;

  beginStep(smoothing: Smoothing | null): void {
    this.#smoothing = smoothing;
    this.#stamp++;
  }

  /** Just before Jolt's step: a body that falls asleep in it has still moved. */
  listAwake(): void {
    this.#space.system.GetActiveBodies(this.#space.api.EBodyType_RigidBody, this.#awakeBefore);
  }

  write(): void {
    const { api, system } = this.#space;
    system.GetActiveBodies(api.EBodyType_RigidBody, this.#awakeAfter);
    if (this.#inverses.size > 0) this.#inverses.clear();
    const [words, floats] = [api.HEAPU32, api.HEAPF32];
    for (const list of [this.#awakeAfter, this.#awakeBefore]) {
      const count = list.size();
      const start = count && api.getPointer(list.at(0)) / 4;
      for (let i = start; i < start + count; i++) {
        const index = words[i] & INDEX_MASK;
        const node = this.#nodes[index];
        if (node !== undefined && this.#read(index * STRIDE, floats)) this.#place(index, node);
      }
    }
    if (this.#nested.size === 0) return;
    for (const { solid } of [...this.#nested].sort((a, b) => a.depth - b.depth)) {
      if (this.#read(solid.index * STRIDE, floats) || this.#isCarried(solid.node)) this.#place(solid.index, solid.node);
    }
  }

  #isCarried({ index }: Node): boolean {
    const { tree } = this.#world.store;
    let at = tree.link(index, PARENT);
    while (at !== 0 && !this.wasWritten(at)) at = tree.link(at, PARENT);
    return at !== 0;
  }

  /** Copies a body's pose to its row, and returns whether it differs. */
  #read(row: number, floats: Float32Array): boolean {
    const rows = this.#rows;
    const body = rows[row + ADDRESS] >> 2;
    let differs = false;
    for (let i = 0; i < 7; i++) {
      const value = floats[body + (i < 3 ? BODY_POSITION / 4 + i : BODY_ROTATION / 4 + i - 3)];
      if (value !== rows[row + LAST + i]) differs = true;
      rows[row + LAST + i] = value;
    }
    return differs;
  }

  #place(index: number, node: Node): void {
    const { store } = this.#world;
    const rows = this.#rows;
    const row = index * STRIDE;
    rotation.fromArray(rows, row + LAST + 3).normalize();
    arm.fromArray(rows, row + CENTRE).applyQuaternion(rotation);
    position
      .fromArray(rows, row + LAST)
      .add(this.#space.origin)
      .sub(arm);
    if (!Number.isFinite(position.x + position.y + position.z)) {
      this.broken.push(node);
      return;
    }
    this.#mark(node);
    const parent = store.tree.link(node.index, PARENT);
    const inverse = parent === 0 ? undefined : this.#inverseOf(parent);
    const scaleAt = node.index * LOCAL + SCALE;
    const scales = store.tree.locals.data;
    if (inverse === null || !(scales[scaleAt] > 0 && scales[scaleAt + 1] > 0 && scales[scaleAt + 2] > 0)) {
      this.#placeStretched(index, node);
      return;
    }
    if (inverse) {
      position.sub(inverse.position).applyQuaternion(inverse.rotation).multiplyScalar(inverse.scale);
      rotation.premultiply(inverse.rotation);
    }
    position.toArray(pose);
    rotation.toArray(pose, 3);
    const at = store.editLocal(node, Change.Position | Change.Rotation);
    const locals = store.tree.locals.data;
    this.#smoothing?.note(node, locals, at, pose, 0);
    for (let i = 0; i < SCALE; i++) locals[at + i] = pose[i];
  }

  /** Under a mirror or an uneven scale, a turn changes the local scale too. */
  #placeStretched(index: number, node: Node): void {
    const matrix = matrixOf({ position, rotation }).multiply((this.#followers[index] as Follower).stretch);
    const before = node.store.localOf(node);
    setWorldMatrix(node, matrix);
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
