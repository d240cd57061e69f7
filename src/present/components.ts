import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import { limited } from '../ui/text/components.ts';

const nodes = field.list(field.node());

/**
 * Makes its node's `Camera` a saved view. While it is on show, each node that any slide lists is as this one has it: hidden,
 * isolated, cutting or exploded if it is listed here, and otherwise not. That is laid over the world privately.
 */
export const Slide = defineComponent('Slide', {
  caption: limited(1000),
  /** How long it stays when the slides play by themselves. */
  seconds: field.number({ default: 4, min: 0, unit: 's' }),
  hidden: nodes,
  isolated: nodes,
  /** Nodes with a `Cut`, each with its local pose. */
  cuts: field.list(
    field.record({
      node: field.node(),
      position: field.vec3(),
      rotation: field.quat(),
      scale: field.vec3({ default: [1, 1, 1] }),
    }),
  ),
  /** Nodes with `Exploded`. */
  exploded: field.list(field.record({ node: field.node(), amount: field.number({ min: 0 }) })),
});

/** Draws the parts below its node apart. Only the picture and rays follow: the parts' own positions stay. */
export const Exploded = defineComponent('Exploded', {
  /** At 1, each part is twice as far from the middle. */
  amount: field.number({ default: 1, min: 0, max: 5 }),
  /** How many levels of the assembly come apart; 0 for all. */
  levels: field.number({ min: 0, integer: true }),
});

/** Shows the distance between two points, or the angle at the second of three. */
export const Measurement = defineComponent('Measurement', {
  /** Each is in the space of its node, and so moves with it. With no node it is in the world. */
  points: field.list(field.record({ node: field.node(), point: field.vec3() })),
  /** For a distance. `auto` is millimetres, metres or kilometres. */
  unit: field.choice('auto', 'mm', 'cm', 'm', 'in', 'ft'),
  color: field.color({ default: '#ffb020' }),
});

/** More text for its node's `Label`, which a click on that shows and puts away. */
export const Note = defineComponent('Note', {
  text: limited(900),
  /** Whether it shows before any click. */
  open: field.boolean(),
});

export const PRESENT_COMPONENTS: readonly ComponentType[] = [Slide, Exploded, Measurement, Note];
