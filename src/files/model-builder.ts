import { type PlacedGeometry, sizeOf } from './collision-mesh.ts';
import { Faults } from './faults.ts';
import { type Frame, reframe } from './frame.ts';
import {
  type CameraData,
  clamp,
  emptyModel,
  type ModelData,
  type NodeData,
  VERTEX_COLOR_MATERIAL,
  warn,
} from './model-data.ts';
import { type Fadings, settleLights } from './phong/lights.ts';
import { PhongMaterials } from './phong/materials.ts';
import type { ReadContext } from './reader.ts';
import { SoupBuilder } from './soup/builder.ts';
import type { Soup } from './soup/soup.ts';

/** The faces of a mesh that share a material. */
export interface Piece {
  /** From `Soup.parts`. */
  part: number;
  geometry: number;
}

/** Gathers a model from polygon soups and Phong materials, and holds it to the limits. */
export class ModelBuilder {
  readonly faults: Faults;
  readonly model: ModelData;
  readonly materials: PhongMaterials;
  readonly fadings: Fadings = new Map();
  readonly #soups: SoupBuilder;
  readonly #depths: number[] = [];
  #white: number | undefined;

  constructor(context: ReadContext, format: string) {
    this.faults = new Faults(context.name);
    this.model = emptyModel(format);
    this.materials = new PhongMaterials(context, this.model);
    this.#soups = new SoupBuilder(this.faults, context.options.creaseAngle);
  }

  warn(kind: string, message: string): void {
    warn(this.model, `${this.model.format}-${kind}`, message);
  }

  /** Returns its number. `place` is for errors. */
  addNode(node: NodeData, place: string): number {
    const depth = node.parent < 0 ? 1 : this.#depths[node.parent] + 1;
    this.faults.limit('nodes', this.#depths.push(depth), place);
    this.faults.limit('nodeDepth', depth, place);
    for (const numbers of [node.position, node.rotation, node.scale, node.matrix])
      if (numbers) this.#check(numbers, 'transform', place);
    return this.model.nodes.push(node) - 1;
  }

  addSoup(soup: Soup, place: string): Piece[] {
    return this.#soups
      .build(soup, place)
      .map(({ part, geometry }) => ({ part, geometry: this.model.geometries.push(geometry) - 1 }));
  }

  /** Counts geometry that is about to be copied against the limits. */
  countCopies(parts: readonly PlacedGeometry[], place: string): void {
    const { vertices, corners } = sizeOf(parts);
    this.#soups.count('vertices', vertices, place);
    this.#soups.count('corners', corners, place);
  }

  /** Returns its number. */
  addSkin(joints: number[], inverseBinds: Float64Array, place: string): number {
    this.#check(inverseBinds, 'bind pose', place);
    this.faults.limit('joints', joints.length, place);
    this.model.skins ??= [];
    return this.model.skins.push({ joints, inverseBinds }) - 1;
  }

  /** Gives a node its mesh, or a child for each piece, named after its material. */
  attach(node: number, pieces: Piece[], materialOf: (part: number) => number | undefined, place: string): void {
    const { nodes, geometries, materials } = this.model;
    for (const { part, geometry } of pieces) {
      let material = materialOf(part);
      if (material === undefined && geometries[geometry].colors) {
        this.#white ??= materials.push(VERTEX_COLOR_MATERIAL) - 1;
        material = this.#white;
      }
      const name = (material !== undefined && String(materials[material].values.name)) || 'mesh';
      if (pieces.length === 1) nodes[node].mesh = { geometry, material };
      else this.addNode({ name, parent: node, mesh: { geometry, material } }, place);
    }
  }

  /** Reads the textures, and converts units and axes. */
  async finish(frame: Frame): Promise<ModelData> {
    await this.materials.finish();
    reframe(this.model, frame);
    for (const node of this.model.nodes) node.camera &&= usable(node.camera);
    settleLights(this.model, this.fadings);
    return this.model;
  }

  #check(numbers: ArrayLike<number>, what: string, place: string): void {
    for (let i = 0; i < numbers.length; i++) {
      if (!(Math.abs(numbers[i]) < 1e30)) throw this.faults.malformed(place, `its ${what} holds ${numbers[i]}`);
    }
  }
}

function usable({ projection, fov, height, near, far }: CameraData): CameraData {
  const start = clamp(Math.abs(near || 0.1), 1e-6, 1e12);
  const end = Math.abs(far || 0) > start ? Math.min(Math.abs(far || 0), 1e18) : start * 1e6;
  const lens =
    projection === 'perspective'
      ? { fov: clamp(fov || 45, 0.001, 179) }
      : { height: clamp(Math.abs(height || 2), 1e-9, 1e18) };
  return { projection, near: start, far: end, ...lens };
}
