import { Euler, MathUtils, Quaternion } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import type { Quat } from '../../core/math.ts';
import { snapped } from '../../edit/transform.ts';
import { element } from '../dom.ts';
import { type AnyField, type Binding, bindText, type Control } from './binding.ts';

const DRAG_PIXELS = 4;
const DEGREES = 180 / Math.PI;

/** One number within a value. `get` and `set` are in the unit that is shown. */
interface Lens<T> {
  name: string;
  get(value: T): number;
  set(value: T, number: number): unknown;
  min?: number;
  max?: number;
  step?: number;
}

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size < 1e-9 || !Number.isFinite(value)) return String(size < 1e-9 ? 0 : value);
  return String(Number(size >= 1 ? value.toFixed(3) : value.toPrecision(3)));
}

/** A decimal comma and a typeset minus count too. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace('−', '-').replace(',', '.');
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
  const problem = plain ? `“${text.slice(0, 30)}” is not a number` : 'it is empty';
  throw new CycloramaError('invalid-value', problem, { remedy: 'Give one such as 1.5.' });
}

function inRange(value: number, { min, max }: Pick<Lens<unknown>, 'min' | 'max'>): number {
  // A limit that is typed as it is shown may lie just past the true one.
  const limited = MathUtils.clamp(value, min ?? -Infinity, max ?? Infinity);
  if (formatNumber(limited) === formatNumber(value)) return limited;
  const ends = [min !== undefined && `from ${formatNumber(min)}`, max !== undefined && `up to ${formatNumber(max)}`];
  throw new CycloramaError('invalid-value', `${value} is out of range`, {
    remedy: `Give a number ${ends.filter(Boolean).join(' ')}.`,
  });
}

/** A hundredth of a range, or else about a tenth of the value. */
function stepOf<T>({ step, min, max }: Lens<T>, value: number): number {
  const span = min !== undefined && max !== undefined && max - min <= 1000 ? (max - min) / 10 : Math.abs(value) || 1;
  return step ?? 10 ** Math.floor(Math.log10(span) - 1 + 1e-9);
}

/** It is typed into, stepped by arrow keys, or dragged sideways. */
function numberBox<T>(binding: Binding<T>, lens: Lens<T>): { input: HTMLInputElement; refresh(): void } {
  const input = element('input', {
    class: 'number',
    'aria-label': lens.name,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  const refresh = bindText(
    input,
    binding,
    (value) => formatNumber(lens.get(value)),
    (text, old) => lens.set(old, inRange(parseNumber(text), lens)),
  );
  const moved =
    (from: number, steps: number) =>
    (old: T): unknown => {
      const step = stepOf(lens, from);
      return lens.set(
        old,
        MathUtils.clamp(snapped(from + steps * step, step), lens.min ?? -Infinity, lens.max ?? Infinity),
      );
    };
  input.addEventListener('keydown', (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    binding.commit(input, moved(lens.get(binding.value), sign * (event.shiftKey ? 10 : 1)), true);
    refresh();
  });
  input.addEventListener('pointerdown', (press) => {
    if (input.matches(':focus') || press.button !== 0 || press.pointerType === 'touch') return;
    press.preventDefault();
    input.setPointerCapture(press.pointerId);
    const [from, ended] = [lens.get(binding.value), new AbortController()];
    let isDrag = false;
    const move = ({ clientX }: PointerEvent): void => {
      isDrag ||= Math.abs(clientX - press.clientX) > DRAG_PIXELS;
      if (isDrag) binding.preview(input, moved(from, Math.round((clientX - press.clientX) / DRAG_PIXELS)));
      refresh();
    };
    const end = ({ type }: PointerEvent): void => {
      ended.abort();
      binding.settle(input, type === 'pointerup');
      if (isDrag) return;
      input.focus();
      input.select();
    };
    input.addEventListener('pointermove', move, { signal: ended.signal });
    for (const name of ['pointerup', 'pointercancel'] as const)
      input.addEventListener(name, end, { signal: ended.signal });
  });
  return { input, refresh };
}

export function numberControl(binding: Binding<number>, field: AnyField): Control {
  const isAngle = field.unit?.startsWith('rad') ?? false;
  const factor = isAngle ? DEGREES : 1;
  const [min, max] = [field.min, field.max].map((limit) => limit && limit * factor);
  const stored = (shown: number): number =>
    MathUtils.clamp(shown / factor, field.min ?? -Infinity, field.max ?? Infinity);
  const lens: Lens<number> = {
    name: binding.label,
    get: (value) => value * factor,
    set: (_, shown) => stored(shown),
    min,
    max,
    step: field.kind === 'integer' || isAngle ? 1 : undefined,
  };
  const { input, refresh } = numberBox(binding, lens);
  const unit = field.unit?.replace(/^(rad|deg)/, '°');
  const box = element('span', { class: 'boxed' }, input, unit ? element('small', {}, unit) : '');
  const root = element('div', { class: 'parts' }, box);
  if (min === undefined || max === undefined || max - min > 400) return { root, refresh };

  const step = stepOf(lens, 0);
  const slider = element('input', {
    type: 'range',
    min: String(min),
    max: String(max),
    step: 'any',
    tabindex: '-1',
    'aria-hidden': 'true',
  });
  slider.addEventListener('input', () => {
    const value = stored(snapped(slider.valueAsNumber, step));
    binding.preview(input, () => value);
    refresh();
  });
  slider.addEventListener('change', () => binding.settle(input, true));
  root.prepend(slider);
  return {
    root,
    refresh() {
      refresh();
      if (!slider.matches(':active')) slider.value = String(lens.get(binding.value));
    },
  };
}

function boxes<T>(binding: Binding<T>, lenses: Lens<T>[]): Control {
  const made = lenses.map((lens) => numberBox(binding, lens));
  const axes = made.map(({ input }, axis) => element('span', { class: `axis axis-${axis}` }, input));
  return { root: element('div', { class: 'parts' }, ...axes), refresh: () => made.map(({ refresh }) => refresh()) };
}

export function vectorControl(binding: Binding<readonly number[]>, { default: initial }: AnyField): Control {
  return boxes(
    binding,
    (initial as number[]).map((_, axis) => ({
      name: `${binding.label} ${'XYZ'[axis]}`,
      // Rounding leaves specks in a position.
      get: (value) =>
        Math.abs(value[axis]) < 1e-6 * Math.max(...value.map(Math.abs)) && Math.abs(value[axis]) < 1e-6
          ? 0
          : value[axis],
      set: (value, number) => value.with(axis, number),
    })),
  );
}

/** As degrees about X, Y and Z. Y is applied last, so that a heading goes all the way round. */
export function rotationControl(binding: Binding<Quat>): Control {
  const anglesOf = (value: Quat): Euler => new Euler().setFromQuaternion(new Quaternion(...value).normalize(), 'YXZ');
  return boxes(
    binding,
    (['x', 'y', 'z'] as const).map((axis) => ({
      name: `${binding.label} ${axis.toUpperCase()}`,
      step: 1,
      get: (value) => snapped(anglesOf(value)[axis] * DEGREES, 1e-4),
      set: (value, degrees) =>
        new Quaternion().setFromEuler(Object.assign(anglesOf(value), { [axis]: degrees / DEGREES })).toArray(),
    })),
  );
}
