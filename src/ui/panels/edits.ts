// What a person does to widgets, in either form.
import type { ComponentType, ComponentValues } from '../../core/component.ts';
import type { EventType } from '../../core/events.ts';
import type { Node } from '../../core/node.ts';
import { Panel, PanelButton, PanelInput, type PanelSlider } from './components.ts';

type SliderValues = ComponentValues<typeof PanelSlider>;

export function isPrivate(node: Node, type: ComponentType, key: string): boolean {
  return !node.has(type) || key in (node.store.overrides.get(node, type) ?? {});
}

/** A field that is private to this participant stays so. */
export function write(node: Node, type: ComponentType, key: string, value: unknown): void {
  if (isPrivate(node, type, key)) node.override(type, { [key]: value } as never);
  else node.set(type, { [key]: value } as never);
}

/** The world may have changed since the widget was last shown. */
function usable<Values extends { enabled: boolean }>(node: Node, type: ComponentType<Values>): Values | undefined {
  const values = node.alive && node.shown ? node.drawn(type) : undefined;
  return values?.enabled ? values : undefined;
}

type Valued<Value> = ComponentType<{ value: Value | null; enabled: boolean }> & {
  readonly events: { readonly changed: EventType<Value> };
};

export function change<Value>(node: Node, type: Valued<Value>, value: Value): void {
  const values = usable(node, type);
  if (!values || values.value === value) return;
  write(node, type, 'value', value);
  node.world.events.emit(type.events.changed, value, node);
}

export function press(node: Node): void {
  if (usable(node, PanelButton)) node.world.events.emit(PanelButton.events.pressed, null, node);
}

export function submit(node: Node): void {
  const values = usable(node, PanelInput);
  if (values) node.world.events.emit(PanelInput.events.submitted, values.value, node);
}

export function close(node: Node): void {
  if (!node.alive) return;
  if (node.visible && node.has(Panel)) node.visible = false;
  if (node.drawnVisible) node.override({ visible: false });
  node.world.events.emit(Panel.events.closed, null, node);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** How far along its track a slider is, from 0 to 1. */
export function shareOf({ value, min, max }: SliderValues): number {
  return max > min ? clamp((value - min) / (max - min), 0, 1) : 0;
}

/** As in HTML, steps count from `min`, and the last is the one that does not pass `max`. */
export function valueAt({ min, max, step }: SliderValues, share: number): number {
  const range = Math.max(max - min, 0);
  const exact = clamp(share, 0, 1) * range;
  const stepped = step > 0 ? Math.min(Math.round(exact / step), Math.floor(range / step + 1e-9)) * step : exact;
  return Number((min + Number(stepped.toPrecision(14))).toPrecision(14));
}

export function readingOf({ value, min, max, step, unit }: SliderValues): string {
  let decimals = step > 0 ? 0 : clamp(Math.ceil(-Math.log10(Math.max(max - min, 1e-6) / 100) - 1e-9), 0, 8);
  while (step > 0 && decimals < 8 && Math.abs(Number(step.toFixed(decimals)) - step) > step * 1e-6) decimals++;
  return `${Number(value.toFixed(decimals)).toFixed(decimals)}${/^[°%]?$/.test(unit) ? '' : ' '}${unit}`;
}

export function percentOf(value: number): number {
  return Math.round(100 * clamp(value, 0, 1));
}
