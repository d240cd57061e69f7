// The HTML of each kind of widget.
import type { Node } from '../../../core/node.ts';
import { MAX_TYPED, PanelInput, PanelSlider, PanelToggle } from '../components.ts';
import { change, percentOf, press, readingOf, shareOf, submit } from '../edits.ts';
import type { Kind, Widget } from '../model.ts';
import { element, setAttributes, setText, words } from './dom.ts';
import { Rows } from './rows.ts';

export interface Part<Of extends Kind = Kind> {
  readonly element: HTMLElement;
  update(widget: Widget<Of>): void;
}

/** The name of a control that has no label. */
const standIn = (label: string, node: Node, otherwise: string): string | null =>
  label ? null : node.name || otherwise;

/** A label with a reading at its far end. A screen reader gets both from the control. */
function caption(): { element: HTMLElement; set(label: string, reading: string): void } {
  const [name, value] = [words(), words('reading')];
  return {
    element: element('span', { class: 'label', 'aria-hidden': 'true' }, name, value),
    set(label, reading) {
      setText(name, label);
      setText(value, reading);
    },
  };
}

export const PARTS: { readonly [K in Kind]: (widget: Widget<K>) => Part<K> } = {
  group() {
    const group = element('div');
    return { element: group, update: ({ values }) => setAttributes(group, { class: values.direction }) };
  },

  text() {
    const text = element('p');
    return {
      element: text,
      update({ values }) {
        const isHeading = values.style === 'heading';
        setAttributes(text, {
          class: values.style,
          role: isHeading ? 'heading' : null,
          'aria-level': isHeading ? 3 : null,
        });
        setText(text, values.text);
      },
    };
  },

  image() {
    const canvas = element('canvas', { width: '1', height: '1' });
    return {
      element: canvas,
      update({ values: { label, height } }) {
        setAttributes(canvas, {
          role: label ? 'img' : null,
          'aria-label': label || null,
          'aria-hidden': label ? null : true,
        });
        canvas.style.height = `${height}px`;
      },
    };
  },

  button({ node }) {
    const button = element('button', { type: 'button', dir: 'auto' });
    button.addEventListener('click', () => press(node));
    return {
      element: button,
      update({ values: { label, primary, enabled } }) {
        // Not `disabled`: a button that disables itself would drop the focus, and keys would go to the world.
        setAttributes(button, {
          class: primary ? 'button primary' : 'button',
          'aria-label': standIn(label, node, 'Button'),
          'aria-disabled': enabled ? null : true,
          tabindex: enabled ? null : -1,
        });
        setText(button, label);
      },
    };
  },

  toggle({ node }) {
    const [name, input] = [words(), element('input', { type: 'checkbox', role: 'switch' })];
    input.addEventListener('change', () => change(node, PanelToggle, input.checked));
    return {
      element: element('label', { class: 'toggle' }, name, input),
      update({ values: { label, value, enabled } }) {
        setText(name, label);
        setAttributes(input, { 'aria-label': standIn(label, node, 'Switch') });
        Object.assign(input, { checked: value, disabled: !enabled });
      },
    };
  },

  slider({ node }) {
    const [above, input] = [caption(), element('input', { type: 'range' })];
    input.addEventListener('input', () => change(node, PanelSlider, input.valueAsNumber));
    return {
      element: element('div', {}, above.element, input),
      update({ values }) {
        const { label, min, max, step, value, enabled } = values;
        const reading = readingOf(values);
        above.set(label, reading);
        setAttributes(input, {
          min,
          max,
          step: step || 'any',
          'aria-label': label || node.name || 'Slider',
          'aria-valuetext': reading,
        });
        Object.assign(input, { valueAsNumber: value, disabled: !enabled });
        input.style.setProperty('--share', String(shareOf(values)));
      },
    };
  },

  progress({ node }) {
    const [above, fill] = [caption(), element('div')];
    const bar = element('div', { role: 'progressbar' }, fill);
    return {
      element: element('div', {}, above.element, bar),
      update({ values: { label, value } }) {
        const percent = percentOf(value);
        above.set(label, `${percent}%`);
        setAttributes(bar, { 'aria-label': label || node.name || 'Progress', 'aria-valuenow': percent });
        fill.style.width = `${percent}%`;
      },
    };
  },

  list: (widget) => new Rows(widget),
  tree: (widget) => new Rows(widget),

  input({ node }) {
    const name = words('label');
    const input = element('input', { type: 'text', autocomplete: 'off', maxlength: String(MAX_TYPED) });
    input.addEventListener('input', () => change(node, PanelInput, input.value.slice(0, MAX_TYPED)));
    input.addEventListener('keydown', (event) => event.key === 'Enter' && !event.isComposing && submit(node));
    return {
      element: element('label', {}, name, input),
      update({ values: { label, value, placeholder, enabled } }) {
        setText(name, label);
        setAttributes(input, {
          placeholder,
          dir: value ? 'auto' : null,
          'aria-label': standIn(label, node, placeholder || 'Text'),
        });
        input.disabled = !enabled;
        if (input.value === value) return;
        const { selectionStart, selectionEnd } = input;
        const wasAtEnd = selectionStart === input.value.length;
        input.value = value;
        if (!wasAtEnd) input.setSelectionRange(selectionStart, selectionEnd);
      },
    };
  },
};
