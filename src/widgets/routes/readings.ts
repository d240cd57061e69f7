// What a port holds or last sent, as a few characters.
import { Color } from 'three';
import { valueAt } from '../../behavior/graph/paths.ts';
import { graphs } from '../../behavior/route.ts';
import type { Socket } from './sockets.ts';
import { heldAt, kindOf } from './wiring.ts';

export interface Reading {
  readonly text: string;
  /** CSS, for a colour. */
  readonly swatch?: string;
  /** Differs after each value that passes. */
  readonly mark: string;
}

const LONGEST = 40;

const figure = (value: number, digits: number): string =>
  String(Number(value.toFixed(Math.abs(value) < 100 ? digits : 0)));

export function hexOf(linear: readonly number[]): string {
  return `#${new Color().fromArray(linear).getHexString()}`;
}

function describe(value: unknown, kind: string): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number') return kind === 'instant' ? `at ${figure(value, 1)} s` : figure(value, 2);
  if (typeof value === 'string') return value.slice(0, LONGEST);
  if (!Array.isArray(value) || kind === 'color') return '';
  return /^(vec|quat)/.test(kind) ? value.map((part) => figure(part, 1)).join(', ') : `${value.length} items`;
}

export function readingOf(socket: Socket): Reading {
  const { node, port } = socket;
  if (!port) return { text: 'missing', mark: '' };
  const sent = graphs.get(node.world)?.peek(node, port);
  const value = port.holds ? heldAt(socket) : valueAt(sent?.value, port.steps);
  const kind = kindOf(socket);
  const text = describe(value, kind);
  const swatch = kind === 'color' && value ? hexOf(value as number[]) : undefined;
  // In a room the graph runs on the server, and only the change of a field is seen here.
  const exact = port.holds && /^(vec|quat|number|color)/.test(kind) ? String(value) : text;
  return { text, swatch, mark: `${sent?.count ?? 0} ${exact}` };
}
