// AssemblyScript. Kernels own no memory: they work in place on the columns whose addresses they are given.
export { cullBoxes, groupByBatch, unionBoxes } from './cull';
export { packMatrices, placeSlots } from './slots';
export { collectStale, compose, stalePath } from './transforms';
