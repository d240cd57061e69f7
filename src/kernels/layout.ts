// Elements in one row of each column that the kernels read or write.

/** Integers: parent, first child, next sibling, previous sibling (the first child's is the last). */
export const LINKS = 4;
export const PARENT = 0;
export const FIRST_CHILD = 1;
export const NEXT = 2;
export const PREVIOUS = 3;

/** Doubles: position, rotation, then an upper triangular matrix as scale and shear (xy, xz, yz). */
export const LOCAL = 13;
export const POSITION = 0;
export const ROTATION = 3;
export const SCALE = 7;
export const SHEAR = 10;

/** The top three rows of an affine matrix: doubles in the world, floats in a slot. */
export const MATRIX = 12;

/** Doubles: a geometry's origin, the centre of its box relative to that, its half extents, its triangles, and the scale of its joints. */
export const SHAPE = 11;

/** Words, for each shape: a `LevelState`, the errors of levels 1 to 7 as floats, and where each level's occluder is. */
export const LEVELS = 16;
export const FIRST_OCCLUDER = 8;
/** `Built` is followed by one more value for each level. */
export const LevelState = { None: 0, Unseen: 1, Built: 2 } as const;
/** In place of an occluder's address. */
export const OccluderState = { Unmade: 0, None: 1 } as const;

/** Floats: the lowest corner and the slot's largest scale, then the highest corner and its triangles. */
export const BOX = 8;
export const HIGH = 4;

/**
 * Words, for each branch of the tree: a box, four areas, its parent, four bytes (children, height, and the flags that any
 * and all of its slots have), its slots, its state, and 16 children. `assembly/rows.ts` says more.
 */
export const BRANCH = 32;
export const BRANCH_BYTES = 13;
export const BRANCH_SLOTS = 14;
export const BRANCH_CHILDREN = 16;

/** Words, for the top node of an artist-made level: its group, where it starts and ends, whether by error, and the level around it. */
export const BAND = 5;

/** Floats: a scale for each axis and the slot, then an offset and padding. */
export const STAND_IN = 8;

/** An entry of a draw list is a slot, then a bit that says it is staged (fading or standing in), then its level. */
export const Entry = { Slot: 0xffffff, Staged: 1 << 24, LevelShift: 25 } as const;

/**
 * A staged slot's mark is this bit and its stand-in's number; or else three bytes of the dither pattern (from, to, and where
 * the coarser level gives way to the finer) and the coarser level's lowest bit.
 */
export const STANDS_IN = 1 << 25;

/** Floats in the block that the occlusion kernels read and add to. A column-major projection comes first. */
export const OcclusionField = {
  Margin: 16,
  DepthSlack: 17,
  MinArea: 18,
  AreaPerTriangle: 19,
  TriangleBudget: 20,
  TestBudget: 21,
  Handedness: 22,
  Frame: 23,
  MaxMissing: 24,
  Tests: 25,
  HiddenSlots: 26,
  HiddenTriangles: 27,
  Occluders: 28,
  Missing: 29,
} as const;
/** Words taken by the walk's heap and queue. The occluders that it missed are listed after them. */
export const WALK_ITEMS = (16384 + 128) * 4;

/** What `placeSlots` finds about a transform. */
export const SlotState = { Mirrored: 1, Broken: 2, Collapsed: 4 } as const;
