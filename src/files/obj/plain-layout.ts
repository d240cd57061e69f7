// Where things lie in the memory of `assembly/plain.ts`, in bytes. Both sides import this.

/** The most statements of one call, so that what it writes stays in the processor's cache. */
export const BATCH = 4096;
export const FACE_NUMBERS = BATCH * 10;

/** 32-bit counts of what the last call read. */
export const COUNTS = 1024;
export const POSITION_COUNT = 0;
export const UV_COUNT = 1;
export const NORMAL_COUNT = 2;
export const FACE_COUNT = 3;
export const FACE_NUMBER_COUNT = 4;
export const LINE_COUNT = 5;
export const HAS_COLORS = 6;
export const LACKS_NORMALS = 7;

export const NUMBERS = COUNTS + 64;
export const POWERS = NUMBERS + 64;
export const POSITIONS = POWERS + 256;
export const COLORS = POSITIONS + BATCH * 24;
export const UVS = COLORS + BATCH * 12;
export const NORMALS = UVS + BATCH * 8;
export const FACES = NORMALS + BATCH * 12;
export const TEXT = FACES + FACE_NUMBERS * 4;
