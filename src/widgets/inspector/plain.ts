// Controls for values that hold no others.
import { Color, SRGBColorSpace } from 'three';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Vec3 } from '../../core/math.ts';
import { element } from '../dom.ts';
import { plainName, setText } from '../words.ts';
import { type AnyField, type Binding, bindText, type Control } from './binding.ts';
import { formatNumber, parseNumber } from './numbers.ts';

export function checkbox(label: string, isOn: () => boolean, set: (on: boolean, source: HTMLElement) => void): Control {
  const root = element('input', { type: 'checkbox', 'aria-label': label });
  root.addEventListener('change', () => set(root.checked, root));
  return { root, refresh: () => (root.checked = isOn()) };
}

export function booleanControl(binding: Binding<boolean>): Control {
  return checkbox(
    binding.label,
    () => binding.value,
    (on, source) => binding.commit(source, () => on),
  );
}

export function stringControl(binding: Binding<string>): Control {
  const root = element('textarea', { 'aria-label': binding.label, rows: '1', spellcheck: 'false' });
  return { root, refresh: bindText(root, binding, String, String) };
}

/** One of some values, each with its words. */
export function selectControl(binding: Binding, options: readonly (readonly [unknown, string])[]): Control {
  const root = element(
    'select',
    { 'aria-label': binding.label },
    ...options.map(([, words]) => element('option', {}, words)),
  );
  root.addEventListener('change', () => {
    const [value] = options[root.selectedIndex];
    binding.commit(root, () => value);
  });
  const refresh = (): void => {
    const index = options.findIndex(([value]) => value === binding.value);
    if (root.dataset.shown !== String(index) || !root.matches(':focus')) root.selectedIndex = index;
    root.dataset.shown = String(index);
  };
  return { root, refresh };
}

export function choicesOf({ kind, choices = [] }: AnyField): [unknown, string][] {
  // Units are symbols, and keep their case.
  return kind === 'boolean'
    ? [
        [true, 'Yes'],
        [false, 'No'],
      ]
    : choices.map((one) => [one, one.length > 2 ? plainName(one) : one]);
}

/** Its text is a CSS colour, or three linear values where those go above 1. */
export function colorControl(binding: Binding<Vec3>): Control {
  const hexOf = (value: Vec3): string => `#${new Color(...value).getHexString(SRGBColorSpace)}`;
  const swatch = element('input', { type: 'color', 'aria-label': `Choose ${binding.label.toLowerCase()}` });
  const text = element('input', { 'aria-label': binding.label, spellcheck: 'false' });
  const showText = bindText(
    text,
    binding,
    (value) => (Math.max(...value) > 1 ? value.map(formatNumber).join(' ') : hexOf(value)),
    (typed) => (/^[\d.]+( +[\d.]+){2}$/.test(typed.trim()) ? typed.trim().split(/ +/).map(parseNumber) : typed),
  );
  swatch.addEventListener('input', () => {
    const { value } = swatch;
    binding.preview(text, () => value);
  });
  swatch.addEventListener('change', () => {
    const { value } = swatch;
    binding.commit(text, () => value);
  });
  swatch.addEventListener('blur', () => binding.settle(text, false));
  const refresh = (): void => {
    showText();
    if (swatch.value !== hexOf(binding.value)) swatch.value = hexOf(binding.value);
  };
  return { root: element('div', { class: 'parts' }, swatch, text), refresh };
}

export function jsonControl(binding: Binding): Control {
  const root = element('textarea', { class: 'code', 'aria-label': binding.label, rows: '1', spellcheck: 'false' });
  let known: { value: unknown; text: string } | undefined;
  const format = (value: unknown): string => {
    if (!known || known.value !== value)
      known = { value, text: JSON.stringify(value, null, 1)?.replace(/\n */g, ' ') ?? '' };
    return known.text;
  };
  const parse = (text: string): unknown => {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new CycloramaError('invalid-value', `it is not JSON (${messageOf(error)})`, {
        remedy: 'Put text in double quotes.',
      });
    }
  };
  return { root, refresh: bindText(root, binding, format, parse) };
}

/** Words with commas between them. */
export function wordsControl(binding: Binding<readonly string[]>): Control {
  const root = element('input', { 'aria-label': binding.label, spellcheck: 'false' });
  const parse = (text: string): string[] =>
    text
      .split(',')
      .map((word) => word.trim())
      .filter(Boolean);
  return { root, refresh: bindText(root, binding, (words) => words.join(', '), parse) };
}

/** For bulk, which nobody would type. */
export function summaryControl(binding: Binding): Control {
  const root = element('span', { class: 'quiet' });
  const describe = (value: unknown): string => {
    const length = (value as ArrayLike<unknown> | undefined)?.length ?? 0;
    return length === 0 ? 'None' : `${length.toLocaleString('en')} ${value instanceof Uint8Array ? 'bytes' : 'values'}`;
  };
  return { root, refresh: () => setText(root, describe(binding.value)) };
}
