import type { Vector4 } from 'three/webgpu';
import { messageOf } from '../../../core/errors.ts';
import type { PlantLevel, PlantShape } from '../shape.ts';
import { Mode } from './call.ts';
import { crownOf, extentOf, pivotOf } from './extent.ts';
import { type Bindings, Piece } from './piece.ts';
import { TILE_SIZE } from './tiles.ts';
import type { Workshop } from './workshop.ts';

/** A model's levels may stray by these shares of its card's error. */
const MODEL_ERRORS = [0.16, 0.4];

export interface SpecimenLevel {
  readonly error: number;
  readonly pieces: readonly Piece[];
  readonly triangles: number;
}

/** One shape on the GPU, as meshes. */
export class Specimen {
  readonly shape: PlantShape;
  readonly extent: Vector4;
  /** A card takes over where one of its texels is under a pixel. */
  readonly cardError: number;
  readonly pivot: number;
  readonly crown: number;
  readonly levels: SpecimenLevel[] = [];
  /** While a model's coarser levels are being made. */
  simplifying: Promise<void> | null = null;
  readonly #workshop: Workshop;
  readonly #bindings: Bindings;
  #isDisposed = false;

  constructor(workshop: Workshop, shape: PlantShape, bindings: Bindings, simplifies: boolean) {
    const { parts } = shape.levels[0];
    this.shape = shape;
    this.extent = extentOf(parts);
    this.cardError = (2 * Math.max(this.extent.x, this.extent.y)) / TILE_SIZE;
    this.pivot = pivotOf(parts);
    this.crown = crownOf(parts, this.extent);
    this.#workshop = workshop;
    this.#bindings = bindings;
    for (const level of shape.levels) if (level.error < this.cardError) this.#add(level);
    if (!simplifies) return;
    this.simplifying = this.#simplify()
      .catch((error) => workshop.tools.warn('no-levels', `a plant is drawn at full detail: ${messageOf(error)}`))
      .then(() => {
        this.simplifying = null;
      });
  }

  #add({ error, parts }: PlantLevel): void {
    const pieces = parts.map(
      ({ geometry, material, leafy }) =>
        new Piece(this.#workshop, geometry, material, leafy ? Mode.Leafy : Mode.Solid, this.#bindings),
    );
    this.levels.push({ error, pieces, triangles: pieces.reduce((sum, { triangles }) => sum + triangles, 0) });
  }

  async #simplify(): Promise<void> {
    const { parts } = this.shape.levels[0];
    const built = await Promise.all(parts.map(({ geometry }) => this.#workshop.levels.build(geometry)));
    if (this.#isDisposed) return;
    for (const error of MODEL_ERRORS.map((share) => share * this.cardError)) {
      const coarser = parts.map((part, index) => {
        const geometry = built[index].findLast((level) => level.error <= error)?.geometry;
        return geometry ? { ...part, geometry } : part;
      });
      const triangles = coarser.reduce((sum, { geometry }) => sum + geometry.triangleCount, 0);
      if (triangles < 0.7 * this.levels[this.levels.length - 1].triangles) this.#add({ error, parts: coarser });
    }
    this.#workshop.tools.redraw('shapes');
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const { pieces } of this.levels) for (const piece of pieces) piece.dispose();
  }
}
