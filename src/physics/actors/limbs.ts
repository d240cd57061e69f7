import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { LOCAL, ROTATION, SCALE } from '../../kernels/layout.ts';

/** For each joint in turn, its local position and rotation. */
export type Locals = number[];

/** The joints of a figure, parents first, and the means to lay a pose over whatever clips do to them. */
export class Limbs {
  readonly root: Node;
  readonly joints: readonly Node[];
  /** Each joint's own scale and shear, which a pose leaves alone. */
  readonly #stretches: readonly Matrix4[];

  /** With all that lies between them and the root. */
  constructor(root: Node, ends: Iterable<Node>) {
    const all = new Set<Node>();
    for (const end of ends) for (let at: Node | null = end; at && at !== root; at = at.parent) all.add(at);
    this.root = root;
    this.joints = root.store.subtree(root.index).filter((node) => all.has(node));
    this.#stretches = this.joints.map((joint) => {
      const [sx, sy, sz, xy, xz, yz] = joint.store.restLocalOf(joint).subarray(SCALE);
      return new Matrix4().set(sx, xy, xz, 0, 0, sy, yz, 0, 0, 0, sz, 0, 0, 0, 0, 1);
    });
  }

  read(): Locals {
    return this.joints.flatMap((joint) => [...joint.store.localOf(joint).subarray(0, SCALE)]);
  }

  readRest(): Locals {
    return this.joints.flatMap((joint) => [...joint.store.restLocalOf(joint).subarray(0, SCALE)]);
  }

  /** What clips ask for now, and `rest` where they ask for nothing. Call it before writing at this instant. */
  readAnimated(rest: Locals): Locals {
    return this.joints.flatMap((joint, i) => {
      const [present, driven] = [joint.store.localOf(joint), new Float64Array(LOCAL).fill(Number.NaN)];
      joint.store.driver?.undrive(joint, driven);
      return Array.from({ length: SCALE }, (_, k) => (Number.isNaN(driven[k]) ? rest[i * SCALE + k] : present[k]));
    });
  }

  write(locals: Locals): void {
    for (const [i, joint] of this.joints.entries()) {
      const [x, y, z, ...rotation] = locals.slice(i * SCALE, (i + 1) * SCALE);
      if (joint.alive) joint.setPosition(x, y, z).setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
    }
  }

  /** Puts them at rest, and has clips take that for the pose that they start from. */
  release(rest: Locals): void {
    for (const joint of this.joints) if (joint.alive) joint.store.driver?.leaving(joint);
    this.write(rest);
  }

  /**
   * Each joint's matrix in a pose, given the root's. For a joint that `placed` gives a matrix for, that is taken, and `locals` is
   * changed to match.
   */
  matrices(locals: Locals, root: Matrix4, placed?: (joint: Node) => Matrix4 | undefined): Map<Node, Matrix4> {
    const matrices = new Map([[this.root, root]]);
    for (const [i, joint] of this.joints.entries()) {
      const parent = matrices.get(joint.parent as Node) as Matrix4;
      const [position, rotation] = [
        new Vector3().fromArray(locals, i * SCALE),
        new Quaternion().fromArray(locals, i * SCALE + ROTATION),
      ];
      const wanted = placed?.(joint);
      if (wanted) {
        parent
          .clone()
          .invert()
          .multiply(wanted)
          .multiply(this.#stretches[i].clone().invert())
          .decompose(position, rotation, new Vector3());
        position.toArray(locals, i * SCALE);
        rotation.normalize().toArray(locals, i * SCALE + ROTATION);
      }
      const local = new Matrix4()
        .makeRotationFromQuaternion(rotation.normalize())
        .setPosition(position)
        .multiply(this.#stretches[i]);
      matrices.set(joint, local.premultiply(parent));
    }
    return matrices;
  }
}

export function blend(from: Locals, to: Locals, share: number): Locals {
  const locals = from.map((value, i) => value + (to[i] - value) * share);
  for (let at = ROTATION; at < locals.length; at += SCALE) Quaternion.slerpFlat(locals, at, from, at, to, at, share);
  return locals;
}
