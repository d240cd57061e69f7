// What the code that chooses plants and the shaders that draw them agree on.
import { PAGE } from '../record.ts';

/** A page is a line of a texture. */
export const LINE = PAGE * PAGE;
export const LINE_BITS = Math.log2(LINE);

export const FormTexel = {
  /** The least scale and its step, the sway, and the variation of colour. */
  Habit: 0,
  Extent: 1,
  /** And whether it casts shadows. */
  Tint: 2,
  /** The column and row of its cell in the atlas, and one over its card's error. */
  Card: 3,
  /** The heights of its pivot and of its crown. */
  Heights: 4,
} as const;
export const FORM_TEXELS = 5;

/** Of a page that has wholly faded in. */
export const PRESENCE = 24;

/** The last number of an entry, after its page's corner and its first plant's address. */
export const packEntry = (count: number, tier: number, presence: number): number =>
  count | (tier << 6) | (presence << 9);

/** The shares of a distance over which a level fades, a plant that is thinned shrinks, and all fade at the view distance. */
export const [FADE, SHRINK, RIM] = [0.12, 0.1, 0.06];
/** The powers of distance by which plants grow where they are thinned. */
export const [WIDER, TALLER] = [0.85, 0.25];

/** In radians. No wind bends a plant farther. */
export const MOST_BEND = 0.9;
/** In seconds: all swaying repeats, so that single precision holds its time. */
export const SWAY_PERIOD = 600;
