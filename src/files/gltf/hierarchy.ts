import { Matrix4, Quaternion, Vector3 } from 'three';
import type { NodeData } from '../model-data.ts';
import { remember } from '../remember.ts';
import type { GltfDocument } from './document.ts';
import { type Entry, isObject } from './entry.ts';
import { STAND_IN } from './physics/names.ts';

export type Transform = Pick<NodeData, 'position' | 'rotation' | 'scale' | 'matrix'>;

const isStandIn = ({ json: { extras } }: Entry): boolean => isObject(extras) && extras[STAND_IN] === true;

/** The forest of a glTF's nodes, checked to be one. */
export class Hierarchy {
  readonly #document: GltfDocument;
  readonly #parents = new Map<Entry, Entry>();
  /** For each coarser level, a node that names it. */
  readonly #finestOf = new Map<Entry, Entry>();
  readonly #worlds = new Map<Entry, Matrix4>();

  constructor(document: GltfDocument) {
    this.#document = document;
    document.root.faults.limit('nodes', document.root.list('nodes').length, 'nodes');
    const nodes = document.all('nodes');
    for (const node of nodes) {
      for (const child of this.#listedUnder(node)) {
        if (this.#parents.has(child)) throw node.fault(`${child.place} is a child twice`, 'children');
        this.#parents.set(child, node);
      }
    }
    for (const node of nodes) for (const level of this.levelsOf(node)) this.#finestOf.set(level, node);
    this.#checkDepth(nodes);
  }

  /** Peels the nodes from the top. A level hangs from each node that names it, as a child does from its parent. */
  #checkDepth(nodes: readonly Entry[]): void {
    const below = (node: Entry): Entry[] => [...this.#listedUnder(node), ...this.levelsOf(node)];
    const holders = new Map<Entry, number>();
    for (const held of nodes.flatMap(below)) holders.set(held, (holders.get(held) ?? 0) + 1);
    const release = (node: Entry): boolean => {
      holders.set(node, (holders.get(node) as number) - 1);
      return holders.get(node) === 0;
    };
    let layer = nodes.filter((node) => !holders.has(node));
    for (let depth = 1; layer.length > 0; depth++) {
      layer[0].faults.limit('nodeDepth', depth, layer[0].place);
      layer = layer.flatMap(below).filter(release);
    }
    const looped = nodes.filter((node) => holders.get(node));
    const finest = looped.find((node) => this.levelsOf(node).length > 0);
    if (finest) throw finest.fault('its levels or ancestors form a cycle', 'extensions.MSFT_lod');
    if (looped.length > 0) throw looped[0].fault('its ancestors form a cycle');
  }

  #listedUnder(node: Entry): Entry[] {
    return node.referAll('children', this.#document.all('nodes'));
  }

  parentOf(node: Entry): Entry | undefined {
    return this.#parents.get(node);
  }

  /** A level is shown only in its finest node's place, even if it is listed elsewhere too. */
  childrenOf(node: Entry): Entry[] {
    return this.#listedUnder(node).filter((child) => this.#isShown(child));
  }

  #isShown(node: Entry): boolean {
    return !this.#finestOf.has(node) && !isStandIn(node);
  }

  /** The nodes that stand in for this one from further and further away. */
  levelsOf(node: Entry): Entry[] {
    return node.extension('MSFT_lod')?.referAll('ids', this.#document.all('nodes')) ?? [];
  }

  /** Where a level is, relative to the node that it stands in for. With no parent of its own, it has that node's. */
  levelTransform(level: Entry, finest: Entry): Transform {
    const [own, base] = [level, finest].map((node) =>
      this.#parents.has(level) ? this.#worldOf(node) : matrixOf(transformOf(node)),
    );
    if (own.equals(base) || base.determinant() === 0) return {};
    return { matrix: base.clone().invert().multiply(own).toArray() };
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
    return { scene, roots: [...listed].filter((node) => !isBelowListed(node) && this.#isShown(node)) };
  }

  #worldOf(node: Entry): Matrix4 {
    return remember(this.#worlds, node, () => {
      const local = matrixOf(transformOf(node));
      const parent = this.#parents.get(node) ?? this.#parents.get(this.#finestOf.get(node) ?? node);
      return parent ? local.premultiply(this.#worldOf(parent)) : local;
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

export function matrixOf({
  matrix,
  position = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: Transform): Matrix4 {
  if (matrix) return new Matrix4().fromArray(matrix);
  return new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(...scale));
}

/** Rounded or quantised quaternions are only near unit length. */
export function unitRotation(values: ArrayLike<number>): [number, number, number, number] {
  const { x, y, z, w } = new Quaternion(values[0], values[1], values[2], values[3]).normalize();
  return [x, y, z, w];
}
