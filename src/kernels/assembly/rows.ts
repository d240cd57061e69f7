// The spatial index's columns, as ../layout.ts describes them. They are bound before each call, since they slide.
export let boxes: usize = 0;
export let flags: usize = 0;
export let paints: usize = 0;
export let leaves: usize = 0;
export let branches: usize = 0;

export function bindIndex(
  slotBoxes: usize,
  slotFlags: usize,
  slotPaints: usize,
  leafOfSlot: usize,
  branchRows: usize,
): void {
  boxes = slotBoxes;
  flags = slotFlags;
  paints = slotPaints;
  leaves = leafOfSlot;
  branches = branchRows;
}

export const OCCLUDES: u32 = 16;
export const TWO_SIDED: u32 = 32;
export const UNMERGED: u32 = 64;
export const OVERHANGS: u32 = 128;

// Byte offsets. A branch starts with a box as a slot has it, so that one routine reads either.
export const LOW: usize = 0;
export const SCALE: usize = 12;
export const HIGH: usize = 16;
export const TRIANGLES: usize = 28;
/** In place of a slot's scale: the branch's girth when it was last well formed. */
export const REST: usize = 12;
/** The areas that its slots' boxes show along x, y and z, then the longest side of any. */
export const AREAS: usize = 32;
export const LONGEST: usize = 44;
export const PARENT: usize = 48;
export const COUNT: usize = 52;
/** 0 for a leaf, whose children are slots. */
export const HEIGHT: usize = 53;
export const ANY_FLAGS: usize = 54;
export const ALL_FLAGS: usize = 55;
export const SLOTS: usize = 56;
export const STATE: usize = 60;
export const CHILDREN: usize = 64;
export const FANOUT: u32 = 16;

/** `STATE` bits. Above them is the slot that stands in for the branch, once that has been chosen. */
export const DIRTY: u32 = 1;
export const SPOILT: u32 = 2;
/** Its slots differ in paint. It is known once the stand-in is. */
export const MOTLEY: u32 = 4;
/** Slots below it have moved. Its box still holds them, but may be too large, and its sums are old. */
export const SLACK: u32 = 8;

export function boxAt(slot: u32): usize {
  return boxes + (slot << 5);
}

export function branchAt(branch: u32): usize {
  return branches + (branch << 7);
}

export function countOf(row: usize): u32 {
  return load<u8>(row, COUNT);
}

export function isLeaf(row: usize): bool {
  return load<u8>(row, HEIGHT) === 0;
}

export function childOf(row: usize, place: u32): u32 {
  return load<u32>(row + (place << 2), CHILDREN);
}

export function childBox(row: usize, place: u32): usize {
  return isLeaf(row) ? boxAt(childOf(row, place)) : branchAt(childOf(row, place));
}

export function sumOfThree(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2);
}

export function maxOfThree(v: v128): f32 {
  const most = f32x4.pmax(v, f32x4.pmax(rotateLanes(v), rotateLanes(rotateLanes(v))));
  return f32x4.extract_lane(most, 0);
}

export function rotateLanes(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

export function sidesOf(box: usize): v128 {
  return f32x4.sub(v128.load(box, HIGH), v128.load(box, LOW));
}

/** The areas that a box with these sides shows along x, y and z. */
export function facesOf(sides: v128): v128 {
  return f32x4.mul(rotateLanes(sides), rotateLanes(rotateLanes(sides)));
}
