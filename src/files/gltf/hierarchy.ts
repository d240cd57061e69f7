import { Matrix4, Quaternion, Vector3 } from 'three';
import type { NodeData } from '../model-data.ts';
import { type GltfDocument, remember } from './document.ts';
import type { Entry } from './entry.ts';

export type Transform = Pick<NodeData, 'position' | 'rotation' | 'scale' | 'matrix'>;

/** The forest of a glTF's nodes, checked to be one. */
export class Hierarchy {
  readonly #document: GltfDocument;
  readonly #parents = new Map<Entry, Entry>();
  readonly #worlds = new Map<Entry, Matrix4>();

  constructor(document: GltfDocument) {
    this.#document = document;
    document.root.faults.limit('nodes', document.root.list('nodes').length, 'nodes');
    const nodes = document.all('nodes');
    for (const node of nodes) {
      for (const child of this.childrenOf(node)) {
        if (this.#parents.has(child)) throw node.fault(`${child.place} is a child twice`, 'children');
        this.#parents.set(child, node);
      }
    }
    const reached = new Set<Entry>();
    let level = nodes.filter((node) => !this.#parents.has(node));
    for (let depth = 1; level.length > 0; depth++) {
      level[0].faults.limit('nodeDepth', depth, level[0].place);
      for (const node of level) reached.add(node);
      level = level.flatMap((node) => this.childrenOf(node));
    }
    const looped = nodes.find((node) => !reached.has(node));
    if (looped) throw looped.fault('its ancestors form a cycle');
  }

  childrenOf(node: Entry): Entry[] {
    return node.referAll('children', this.#document.all('nodes'));
  }

  /** The default scene, or the first; with none, every tree. */
  shown(): { scene?: Entry; roots: Entry[] } {
    const { root } = this.#document;
    const scenes = this.#document.all('scenes');
    const nodes = this.#document.all('nodes');
    const scene = root.has('scene') && scenes.length > 0 ? root.refer('scene', scenes) : scenes.at(0);
    const listed = new Set(scene ? scene.referAll('nodes', nodes) : nodes);
    // Some exporters list joints in the scene as well as under their parents.
    const isBelowListed = (node: Entry): boolean => {
      const parent = this.#parents.get(node);
      return parent !== undefined && (listed.has(parent) || isBelowListed(parent));
    };
    return { scene, roots: [...listed].filter((node) => !isBelowListed(node)) };
  }

  worldOf(node: Entry): Matrix4 {
    return remember(this.#worlds, node, () => {
      const { matrix, position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = transformOf(node);
      const local = matrix
        ? new Matrix4().fromArray(matrix)
        : new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(...scale));
      const parent = this.#parents.get(node);
      return parent ? local.premultiply(this.worldOf(parent)) : local;
    });
  }
}

const IDENTITY = new Matrix4().toArray();

export function transformOf(node: Entry): Transform {
  const matrix = node.numbers('matrix', IDENTITY);
  if (matrix.some((value, index) => value !== IDENTITY[index])) return { matrix };
  return {
    position: node.has('translation') ? node.numbers('translation', [0, 0, 0]) : undefined,
    rotation: node.has('rotation') ? unitRotation(node.numbers('rotation', [0, 0, 0, 1])) : undefined,
    scale: node.has('scale') ? node.numbers('scale', [1, 1, 1]) : undefined,
  };
}

/** Rounded or quantised quaternions are only near unit length. */
export function unitRotation(values: ArrayLike<number>): [number, number, number, number] {
  const { x, y, z, w } = new Quaternion(values[0], values[1], values[2], values[3]).normalize();
  return [x, y, z, w];
}
