import { Matrix4 } from 'three';
import { joinedGeometry, sizeOf } from '../../collision-mesh.ts';
import { remember } from '../../remember.ts';
import type { GltfDocument } from '../document.ts';
import type { Entry } from '../entry.ts';
import { type Hierarchy, matrixOf, transformOf } from '../hierarchy.ts';
import type { Primitives } from '../primitives.ts';

interface Part {
  geometry: number;
  matrix: Matrix4;
}

const IDENTITY = new Matrix4();

/** Gives the number of one geometry for a mesh or a subtree, or undefined if that has no vertices. */
export class CollisionMeshes {
  readonly #document: GltfDocument;
  readonly #hierarchy: Hierarchy;
  readonly #primitives: Primitives;
  readonly #made = new Map<Entry, Promise<number | undefined>>();

  constructor(document: GltfDocument, hierarchy: Hierarchy, primitives: Primitives) {
    this.#document = document;
    this.#hierarchy = hierarchy;
    this.#primitives = primitives;
  }

  ofMesh(mesh: Entry): Promise<number | undefined> {
    return remember(this.#made, mesh, async () => this.#joined(await this.#partsOf(mesh, IDENTITY), mesh));
  }

  /** In the node's own space. */
  ofNode(top: Entry): Promise<number | undefined> {
    return remember(this.#made, top, async () => {
      const parts: Part[] = [];
      const queue = [{ node: top, matrix: IDENTITY }];
      for (const { node, matrix } of queue) {
        this.#document.spend('nodes', 1, top);
        const mesh = node.has('mesh') ? node.refer('mesh', this.#document.all('meshes')) : undefined;
        for (const part of mesh ? await this.#partsOf(mesh, matrix) : []) parts.push(part);
        for (const child of this.#hierarchy.childrenOf(node))
          queue.push({ node: child, matrix: matrixOf(transformOf(child)).premultiply(matrix) });
      }
      return this.#joined(parts, top);
    });
  }

  async #partsOf(mesh: Entry, matrix: Matrix4): Promise<Part[]> {
    const parts: Part[] = [];
    for (const primitive of mesh.children('primitives')) {
      const geometry = await this.#primitives.geometry(primitive, false, []);
      if (geometry !== undefined) parts.push({ geometry, matrix });
    }
    return parts;
  }

  #joined(parts: readonly Part[], at: Entry): number | undefined {
    if (parts.length < 2 && parts.every(({ matrix }) => matrix.equals(IDENTITY))) return parts.at(0)?.geometry;
    const { geometries } = this.#document.model;
    const placed = parts.map(({ geometry, matrix }) => ({ data: geometries[geometry], matrix }));
    const { vertices, corners } = sizeOf(placed);
    this.#document.spend('vertices', vertices, at);
    this.#document.spend('corners', corners, at);
    const joined = joinedGeometry(placed);
    if (!joined.positions.every(Number.isFinite)) throw at.fault('its collision mesh is not of ordinary size');
    return geometries.push(joined) - 1;
  }
}
