// AssemblyScript. Kernels own no memory: they work in place on the columns whose addresses they are given.
export { bindCoverage, clearCoverage, countTilesMerged } from './coverage';
export { groupEntries } from './group';
export { bindLevels, chooseLevels, chosenByEye, countAsked, countShown } from './levels';
export { beginMerging, countMerged, countStandIns, resumeMerging } from './merge';
export { bindOcclusion, hidesBox, occlude } from './occlusion';
export { bindPlanes } from './quad';
export { coverOutside, takeTrianglesDrawn } from './raster';
export { rebuild } from './rebuild';
export { bindIndex } from './rows';
export { packMatrices, placeSlots } from './slots';
export { collectStale, compose, stalePath } from './transforms';
export {
  findStrays,
  followSlots,
  freeBranch,
  insertSlot,
  newBranch,
  refit,
  removeSlot,
  rootOf,
  tightenTree,
  touchSlots,
} from './tree';
export { setViewpoint } from './viewpoint';
export { beginWalk, enclose, joinWalks, listFound, walk } from './walk';
