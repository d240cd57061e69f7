import type { Node } from '../core/node.ts';
import type { SystemTime } from './profile/profiler.ts';

export function count(value: number): string {
  return Math.round(value).toLocaleString('en');
}

/** With no unit. */
export function time(ms: number): string {
  return ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0);
}

export function bytes(value: number): string {
  return value < 1e6 ? `${count(value / 1e3)} kB` : `${(value / 1e6).toFixed(1)} MB`;
}

export function nameOf(node: Node): string {
  return node.name || `#${node.id}`;
}

export function labelOf({ source, name }: SystemTime): string {
  return name ? `${source}: ${name}` : source;
}
