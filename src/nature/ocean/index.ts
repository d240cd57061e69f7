export { Lake, Ocean, Wake } from './components.ts';
export { type WaterHit, type WaterOptions, waterAt } from './water-at.ts';
