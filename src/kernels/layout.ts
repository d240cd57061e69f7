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

/** Doubles: a geometry's origin, the centre of its box relative to that, its half extents, and padding. */
export const SHAPE = 10;

/** Floats: centre and half extents. Four slots share a block, as six runs of four. */
export const BOX = 6;

/** Bytes. The 64 that a run of 64 slots shares start with a box around them: minimum and maximum, four floats each. */
export const RUN = 1;

/** Where a slot's box starts; its six values are four elements apart. */
export function boxOffset(slot: number): number {
  return (slot >> 2) * 24 + (slot & 3);
}

/** What `placeSlots` finds about a transform. */
export const SlotState = { Mirrored: 1, Broken: 2 } as const;
