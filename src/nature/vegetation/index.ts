export { type Species, Vegetation, type VegetationValues } from './components.ts';
export type { PlantKind } from './kinds.ts';
export { growPlant, type PlantOptions } from './plants/grow.ts';
export { type Plant, plantsIn, type Rectangle } from './queries.ts';
export type { PlantLevel, PlantPart, PlantShape } from './shape.ts';
