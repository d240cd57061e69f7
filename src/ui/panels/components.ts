import { type ComponentType, defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';
import type { Texture } from '../../scene/texture.ts';
import { itemsField, shortString } from './items.ts';

export const MAX_TEXT = 20_000;
export const MAX_TYPED = 1000;

const label = shortString();
const enabled = field.boolean({ default: true });
const pixels = (initial: number, min: number) => field.number({ default: initial, min, max: 2048, unit: 'CSS px' });

/** A window of the widgets below this node. In the world it hangs from the node and faces +Z, at 500 pixels a metre. */
export const Panel = defineComponent('Panel', {
  title: label,
  /** `auto` is the page, unless a display has asked for the world. */
  show: field.choice('auto', 'page', 'world'),
  width: pixels(300, 120),
  /** Past this it scrolls. */
  maxHeight: pixels(520, 80),
  /** Where it starts on the page. */
  dock: field.choice('top-right', 'top-left', 'bottom-right', 'bottom-left', 'center'),
  movable: field.boolean({ default: true }),
  /** Gives it a button that hides the node. */
  closable: field.boolean(),
  closed: field.event(field.json()),
});

/** Sets the widgets below it side by side in equal shares, or one above another. */
export const PanelGroup = defineComponent('PanelGroup', { direction: field.choice('row', 'column') });

export const PanelText = defineComponent('PanelText', {
  text: shortString(MAX_TEXT),
  style: field.choice('body', 'heading', 'note'),
});

export const PanelImage = defineComponent('PanelImage', {
  texture: field.asset<Texture>('texture'),
  /** For a screen reader. */
  label,
  /** Of the box that the image is fitted into. */
  height: pixels(150, 8),
});

export const PanelButton = defineComponent('PanelButton', {
  label,
  primary: field.boolean(),
  enabled,
  pressed: field.event(field.json()),
});

export const PanelToggle = defineComponent('PanelToggle', {
  label,
  value: field.boolean(),
  enabled,
  changed: field.event(field.boolean()),
});

export const PanelSlider = defineComponent('PanelSlider', {
  label,
  value: field.number(),
  min: field.number(),
  max: field.number({ default: 1 }),
  /** 0 for any value. */
  step: field.number({ min: 0 }),
  unit: label,
  enabled,
  changed: field.event(field.number()),
});

export const PanelProgress = defineComponent('PanelProgress', {
  label,
  /** Shown from 0 to 1. */
  value: field.number(),
});

const choosing = {
  label,
  /** The chosen item's id or, if it has none, its label. */
  value: field.optional(field.string()),
  /** How many show at once. */
  rows: field.number({ default: 5, min: 1, max: 60, integer: true }),
  enabled,
  changed: field.event(field.string()),
};

export const PanelList = defineComponent('PanelList', { ...choosing, items: itemsField(false) });

export const PanelTree = defineComponent('PanelTree', {
  ...choosing,
  items: itemsField(true),
  /** The items whose children show, named as in `value`. */
  open: field.list(field.string()),
});

export const PanelInput = defineComponent('PanelInput', {
  label,
  value: shortString(MAX_TYPED),
  placeholder: label,
  enabled,
  changed: field.event(field.string()),
  /** By Enter. */
  submitted: field.event(field.string()),
});

export const WIDGETS = {
  group: PanelGroup,
  text: PanelText,
  image: PanelImage,
  button: PanelButton,
  toggle: PanelToggle,
  slider: PanelSlider,
  progress: PanelProgress,
  list: PanelList,
  tree: PanelTree,
  input: PanelInput,
} as const;

export const PANEL_COMPONENTS: readonly ComponentType[] = [Panel, ...Object.values(WIDGETS)];
