import { defineComponent } from '../core/component.ts';
import { type Field, field } from '../core/fields.ts';
import type { Node } from '../core/node.ts';

/** A polygon in its node's XY plane, seen and entered from +Z, that leads elsewhere or mirrors. */
export const Portal = defineComponent('Portal', {
  /** Width and height of a rectangle around the node. */
  size: field.vec2({ default: [1, 2] }),
  /** Corners in place of the rectangle, in either direction. It may be concave. */
  outline: field.list(field.vec2()),
  /** What goes in comes out of this node's +Z side, in its sector, and scaled as its Z axis is to the portal's. */
  exit: field.node(),
  /** Where a portal with no exit leads, with no warp. Null is the default sector. */
  sector: field.node(),
  /** Reflects its own sector, and lets nothing through. */
  mirror: field.boolean(),
  /** Multiplies what is seen through it. */
  tint: field.color(),
  /** Seen through this many portals, it is closed and shows a plain colour. */
  depth: field.number({ default: 8, min: 0, max: 32, integer: true }),
  /** From farther away, it shows a picture that is drawn again only when out of date. 0 for never. */
  cacheDistance: field.number({ min: 0, unit: 'm' }),
});

export interface Crossing {
  readonly portal: Node;
  /** The matrix that took the node from one side to the other. */
  readonly warp: readonly number[];
  /** How many times larger that made it. */
  readonly scale: number;
}

const crossing: Field<Crossing | null, Crossing> = {
  kind: 'crossing',
  default: null,
  parse: ({ portal, warp, scale }) => Object.freeze({ portal, warp: Object.freeze([...warp]), scale }),
};

/** Has a node pass through the portals that it is moved across. Cameras do so without it. */
export const Traveller = defineComponent('Traveller', {
  enabled: field.boolean({ default: true }),
  /** The point that has to pass, in the node's own space. A camera below the node takes its place. */
  offset: field.vec3(),
  /** A longer move in one frame is a jump, which passes through nothing. It grows with the node's scale. */
  maxStep: field.number({ default: 5, min: 0, unit: 'm' }),
  crossed: field.event(crossing as Field<Crossing, Crossing>),
});
