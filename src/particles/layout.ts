// Shared by the kernels and their callers.

// A swarm's columns, each of 32 bits. Times count from its epoch, and places from its anchor.
export const X = 0;
export const VX = 3;
/** When the particle has that place and velocity. Until then it waits there. */
export const SINCE = 6;
export const BORN = 7;
export const LIFE = 8;
export const ID = 9;
export const COLUMNS = 10;
/** Colliding swarms also hold a point up to which the path is known to be clear, and when the particle gets there. */
export const CLEAR_X = 10;
export const CLEAR_UNTIL = 13;
export const COLLIDING_COLUMNS = 14;

// A record is a place and one word: its age as a share of its life, a random byte, and its style.
export const AGE_STEPS = 4096;
export const RANDOM_SHIFT = 12;
export const STYLE_SHIFT = 20;
export const STYLES = 512;
/** Makes every word an ordinary float, which a GPU passes on unchanged. */
export const WORD_MARK = 0x40000000;

// The numbers that describe a force field.
export const FIELD_TO_UNIT = 0;
export const FIELD_CENTRE = 12;
export const FIELD_AXIS = 15;
export const FIELD_STRENGTH = 18;
export const FIELD_GUSTS = 19;
/** In turns, of the two waves of a gust. */
export const FIELD_PHASES = 20;
export const FIELD_NUMBERS = 22;
