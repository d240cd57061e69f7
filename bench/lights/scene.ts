/** In metres. */
export const RANGE = 15;
/** Added to a frame's number to have it drawn with the lamps. */
export const LAMPS_FROM = 1000;
