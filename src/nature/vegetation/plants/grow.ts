import type { Color } from '../../../core/color.ts';
import { cone, cylinder } from '../../../geometry/primitives.ts';
import { Material } from '../../../scene/material.ts';
import type { PlantKind } from '../kinds.ts';
import type { PlantShape } from '../shape.ts';

export interface PlantOptions {
  /** Chooses the species: its habit, its leaves and its bark. */
  seed?: number;
  /** Chooses one individual of that species. All of a species share their materials. */
  form?: number;
  /** Of its leaves, petals or stone. */
  color?: Color | null;
}

/** The same arguments give the same plant, on any machine. */
export function growPlant(_kind: PlantKind, _options: PlantOptions = {}): PlantShape {
  const parts = [
    { geometry: cylinder(0.3, 12), material: new Material({ color: 'brown' }), leafy: false },
    { geometry: cone(3, 10), material: new Material({ color: 'green' }), leafy: true },
  ];
  return { levels: [{ error: 0, parts }], trunk: { radius: 0.3, height: 6 } };
}
