import type { Geometry } from '../../geometry/geometry.ts';
import type { Material } from '../../scene/material.ts';

export interface PlantPart {
  /** Indexed triangles with normals, about the foot of the plant. */
  readonly geometry: Geometry;
  readonly material: Material;
  /** Leaves flutter and let light through. Their normals are those of the crown, and are not turned on their backs. */
  readonly leafy: boolean;
}

export interface PlantLevel {
  /** In metres: it is drawn where this is under a pixel. 0 for the first. */
  readonly error: number;
  readonly parts: readonly PlantPart[];
}

/** One plant as meshes, with Y up. */
export interface PlantShape {
  /** Finest first. */
  readonly levels: readonly PlantLevel[];
  /** The upright cylinder that collides, in metres. */
  readonly trunk: { readonly radius: number; readonly height: number };
}
