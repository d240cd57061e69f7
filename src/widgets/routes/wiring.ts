// The writes behind each action of the graph. The caller makes each one an undoable step.
import { Toggle } from '../../behavior/components/logic.ts';
import { type Route, Routes } from '../../behavior/components/routes.ts';
import { conversion, describeKind } from '../../behavior/graph/kinds.ts';
import { valueAt } from '../../behavior/graph/paths.ts';
import { eventsOf, OWN_PORTS } from '../../behavior/graph/ports.ts';
import type { ComponentType } from '../../core/component.ts';
import type { Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import type { Link, LinkIndex } from './links.ts';
import { kindInWords } from './phrases.ts';
import type { Socket } from './sockets.ts';

const MOMENTS = ['instant', 'pulse', 'record'];
const PLAIN_KINDS = ['boolean', 'number', 'integer', 'string', 'choice', 'color', 'vec2', 'vec3', 'quat'];

export const kindOf = ({ port }: Socket): string => (port ? describeKind(port.field) : 'missing port');

export function heldAt({ node, port }: Socket): unknown {
  if (!port?.holds) return undefined;
  const whole = port.type ? valueAt(node.get(port.type), [port.key]) : OWN_PORTS.get(port.key)?.read(node);
  return valueAt(whole, port.steps);
}

/** The input that switches a boolean over, if its own component has one. */
function flipOf({ port }: Socket): string | undefined {
  return port?.key === 'on' && port.type && eventsOf(port.type).flip ? `${port.type.schema.name}.flip` : undefined;
}

export interface Misfit {
  readonly reason: string;
  /** What would join the two all the same: a `Toggle` between them, or a route with a value of its own. */
  readonly ways: readonly ('toggle' | 'constant')[];
}

/** Null if a route may go from one to the other, beside the `links` that there are. */
export function misfitOf(from: Socket, to: Socket, links: readonly Link[]): Misfit | null {
  const refused = (reason: string): Misfit => ({ reason, ways: [] });
  const missing = [from, to].find(({ port }) => !port);
  if (!from.port || !to.port) return refused(`There is no “${missing?.label}” any longer.`);
  if (!from.gives) return refused(`“${from.label}” only takes. A wire starts at a dot on the right of a card.`);
  if (!to.takes) return refused(`“${to.label}” only gives. A wire ends at a dot on the left of a card.`);
  if (from.node === to.node && from.path === to.path) return refused('A port cannot be wired to itself.');
  const isSame = (link: Link): boolean =>
    link.from === from.node && link.to === to.node && link.route.output === from.path && link.route.input === to.path;
  if (links.some(isSame)) return refused('These two are wired already.');
  const [gives, takes] = [kindOf(from), kindOf(to)];
  const isMoment = MOMENTS.includes(gives);
  // The engine would pass on the clock's reading, which nobody who drags a click to a brightness means.
  const isClock = isMoment && (takes === 'number' || takes === 'integer');
  if (conversion(from.port.field, to.port.field) && !isClock) return null;
  const toggles = isMoment && takes === 'boolean' && (!!flipOf(to) || !to.node.has(Toggle));
  const sends = (isMoment || gives === 'boolean') && to.port.holds && PLAIN_KINDS.includes(takes);
  return {
    reason: `“${from.label}” gives ${kindInWords(gives)}, but “${to.label}” takes ${kindInWords(takes)}.`,
    ways: [...(toggles ? (['toggle'] as const) : []), ...(sends ? (['constant'] as const) : [])],
  };
}

function addRoute(from: Node, output: string, to: Node, input: string, value: Json = null): void {
  const added = { output, to: to === from ? null : to, input, value };
  from.set(Routes, { list: [...(from.get(Routes)?.list ?? []), added] });
}

export function connect(from: Socket, to: Socket, value: Json = null): void {
  addRoute(from.node, from.path, to.node, to.path, value);
}

/** Has each moment switch a boolean over. */
export function connectByToggle(from: Socket, to: Socket): void {
  addRoute(from.node, from.path, to.node, flipOf(to) ?? 'Toggle.flip');
  if (flipOf(to)) return;
  to.node.set(Toggle, { on: heldAt(to) === true });
  addRoute(to.node, 'Toggle.on', to.node, to.path);
}

export function disconnect(links: readonly Link[]): void {
  const gone = new Set<Route>(links.map(({ route }) => route));
  for (const [holder, all] of new Map(links.map(({ holder }) => [holder, holder.get(Routes)?.list ?? []]))) {
    const list = all.filter((route) => !gone.has(route));
    if (list.length > 0) holder.set(Routes, { list });
    else holder.remove(Routes);
  }
}

export function setConstant({ holder, route }: Link, value: Json): void {
  holder.set(Routes, { list: holder.get(Routes)?.list.map((one) => (one === route ? { ...one, value } : one)) });
}

/** Takes a component away, with the routes at its ports. */
export function removeBehavior(node: Node, type: ComponentType, index: LinkIndex): void {
  const isAt = (end: Node, path: string): boolean => end === node && path.startsWith(`${type.schema.name}.`);
  disconnect(index.of(node).filter(({ from, to, route }) => isAt(from, route.output) || isAt(to, route.input)));
  node.remove(type);
}
