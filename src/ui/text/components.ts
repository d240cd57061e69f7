import { defineComponent } from '../../core/component.ts';
import { type Field, field, invalid } from '../../core/fields.ts';

/** In UTF-16 code units. */
export const MAX_TEXT_LENGTH = 20_000;
const MAX_LABEL_LENGTH = 1000;
const MAX_FONT_LENGTH = 500;

/** @internal A string of at most so many characters. */
export function limited(most: number, initial = ''): Field<string> {
  const plain = field.string({ default: initial });
  return {
    ...plain,
    max: most,
    parse(input, path) {
      if (plain.parse(input, path).length > most) throw invalid(path, `at most ${most} characters`, input);
      return input;
    },
  };
}

export const PLACES = [
  'top-left',
  'top',
  'top-right',
  'left',
  'center',
  'right',
  'bottom-left',
  'bottom',
  'bottom-right',
] as const;
export type Anchor = (typeof PLACES)[number];

const anchor = (initial: Anchor): Field<Anchor> => ({ ...field.choice(...PLACES), default: initial });
const pixels = (initial: number, min = 0) => field.number({ default: initial, min, max: 10_000, unit: 'px' });

/** Lengths here are in ems: shares of `size`. */
const style = {
  /** CSS font families, such as `"Noto Serif", serif`. */
  font: limited(MAX_FONT_LENGTH, 'sans-serif'),
  weight: field.number({ default: 400, min: 1, max: 1000 }),
  italic: field.boolean(),
  color: field.color(),
  opacity: field.number({ default: 1, min: 0, max: 1 }),
  outline: field.number({ min: 0, max: 0.5, unit: 'em' }),
  outlineColor: field.color({ default: 'black' }),
  background: field.optional(field.color()),
  backgroundOpacity: field.number({ default: 1, min: 0, max: 1 }),
  /** Between the text and its background's edge. */
  padding: field.number({ default: 0.3, min: 0, max: 100, unit: 'em' }),
  cornerRadius: field.number({ default: 0.25, min: 0, unit: 'em' }),
  /** `start` is the side that a paragraph's direction starts from. */
  align: field.choice('start', 'center', 'end', 'left', 'right'),
  lineHeight: field.number({ default: 1.25, min: 0.1, max: 100, unit: 'em' }),
  /** `auto` takes each paragraph's from its first letter. */
  direction: field.choice('auto', 'ltr', 'rtl'),
};

/** Text in the world. It reads along its node's +X, from the +Z side. */
export const Text = defineComponent('Text', {
  text: limited(MAX_TEXT_LENGTH),
  /** The font's size: one em. */
  size: field.number({ default: 0.1, min: 1e-9, unit: 'm' }),
  /** Lines wrap at this; 0 for never. */
  width: field.number({ min: 0, unit: 'm' }),
  /** The point of the text's box that lies on the node. */
  anchor: anchor('center'),
  facing: field.choice('node', 'eye'),
  /** Above 0, the whole is scaled so that `size` spans this many CSS pixels at any distance. */
  pixelSize: pixels(0),
  /** Nothing hides it. */
  onTop: field.boolean(),
  ...style,
});

/** Text on a head-up display, over each of the observer's views. Its node's pose means nothing. */
export const HudText = defineComponent('HudText', {
  text: limited(MAX_TEXT_LENGTH),
  size: pixels(16, 1),
  /** Lines wrap at this; 0 for the width of the view. */
  width: pixels(0),
  anchor: anchor('top-left'),
  /** CSS pixels in from the anchor's edges. Along an axis where it is centred, `margin` does not apply. */
  margin: pixels(12),
  /** CSS pixels to the right and down. */
  offset: field.vec2(),
  /** Screen readers say each change, without being asked. */
  announce: field.boolean(),
  ...style,
});

/** Text with a leader line to a point of its node. Labels keep their size on screen, and out of each other's way. */
export const Label = defineComponent('Label', {
  text: limited(MAX_LABEL_LENGTH),
  /** In the node's own space. */
  point: field.vec3(),
  size: pixels(14, 1),
  width: pixels(220),
  /** The leader's length where there is room. */
  leader: pixels(28),
  /** Where there is no room for all, the lowest go. */
  priority: field.number(),
  /** What it does while its point is behind something solid. */
  behind: field.choice('show', 'dim', 'hide'),
  ...style,
  background: { ...style.background, default: field.color({ default: '#14171c' }).default },
  /** Holds the pointer's type: `mouse`, `pen` or `touch`. */
  click: field.event(field.string()),
});

export const TEXT_COMPONENTS = [Text, HudText, Label];
