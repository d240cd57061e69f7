import { defineComponent } from '../core/component.ts';
import { messageOf } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { Node } from '../core/node.ts';
import { unknownKey } from '../core/schema.ts';
import { isReplica, sharings } from '../scene/sharing.ts';
import { normalize, slerp } from './curve.ts';
import { EASINGS, type Easing } from './easing.ts';
import { Player } from './player.ts';
import { type Property, propertyOf, type TypeFinder } from './property.ts';

const item = field.record({
  /** As in a clip's channel. */
  property: field.string({ default: 'position' }),
  /** Where it is empty, the value that the property has when the tween first runs. */
  from: field.list(field.number()),
  to: field.list(field.number()),
  start: field.instant(),
  duration: field.number({ default: 1, min: 0, unit: 's' }),
  easing: field.choice(...(Object.keys(EASINGS) as [Easing, ...Easing[]])),
  /** How many more times it runs; -1 for ever. */
  repeat: field.number({ min: -1, integer: true }),
  /** Every other run goes back. */
  alternate: field.boolean(),
});

type Tween = typeof item.default;

/** The tweens that are under way on a node. Each writes its property at every frame, and goes when it is over. */
export const Tweens = defineComponent('Tweens', { items: field.list(item) });

export interface TweenOptions extends Partial<Pick<Tween, 'duration' | 'easing' | 'repeat' | 'alternate'>> {
  /** Seconds before it starts. */
  delay?: number;
}

const KEYS = ['duration', 'easing', 'repeat', 'alternate', 'delay'];
/** Sums of frame times fall just short of the instants that they stand for. */
const ROUNDING = 1e-9;

const itemsOf = (node: Node): readonly Tween[] => (node.alive && node.get(Tweens)?.items) || [];

/** Writing a component copies its items, so they are known by their values. */
const keyOf = (node: Node, { property, start, to }: Tween): string => `${node.serial} ${property} ${start} ${to}`;

function endOf({ start, duration, repeat }: Tween): number {
  return repeat < 0 && duration > 0 ? Infinity : start + duration * (Math.max(repeat, 0) + 1) - ROUNDING;
}

function setItems(node: Node, items: readonly Tween[]): void {
  if (items.length > 0) node.set(Tweens, { items });
  else node.remove(Tweens);
}

/**
 * Moves properties from their present values to those given, as in `{ position: [0, 1, 0], 'material.color': 'red' }`.
 * It replaces any tween of the same property. Resolves to true at the end, or to false if it was cut short.
 */
export function tween(
  node: Node,
  goals: Readonly<Record<string, unknown>>,
  options: TweenOptions = {},
): Promise<boolean> {
  if (!(node instanceof Node)) throw invalid('tween', 'a node', node);
  for (const key in options) if (!KEYS.includes(key)) throw unknownKey('tween options', key, KEYS);
  const player = Player.of(node.world);
  const { clock, context } = player.rigs;
  const { delay = 0, ...timing } = options;
  const start = clock.time + field.number({ min: 0 }).parse(delay, 'tween.delay');
  const added = Object.entries(goals).map(([property, goal]) => {
    const { read, parse } = propertyOf(node, property, context.typeNamed);
    return item.parse({ ...timing, property, start, from: read(), to: parse(goal) }, 'tween');
  });
  setItems(node, [...itemsOf(node).filter(({ property }) => !Object.hasOwn(goals, property)), ...added]);
  const left = new Set(added.map((one) => keyOf(node, one)));
  return player.until(() => {
    for (const key of left) if (player.finishedTweens.has(key)) left.delete(key);
    const running = itemsOf(node).some((one) => left.has(keyOf(node, one)));
    return running ? undefined : left.size === 0;
  });
}

/** Ends a node's tweens, or those of some properties, where they are. */
export function stopTweens(node: Node, ...properties: string[]): void {
  setItems(node, properties.length > 0 ? itemsOf(node).filter(({ property }) => !properties.includes(property)) : []);
}

const turns = new Float64Array(8);

/** Good until the next call. */
function valueAt(one: Tween, now: number): ArrayLike<number> {
  const { property, from, to, start, duration, easing, repeat, alternate } = one;
  const over = now >= endOf(one);
  const run = over ? Math.max(repeat, 0) : Math.floor((now - start) / duration);
  const passed = over ? 1 : (now - start) / duration - run;
  const share = EASINGS[easing](alternate && run % 2 === 1 ? 1 - passed : passed);
  const arrived = share === 1 || (over && share > 0.5);
  if (arrived || property !== 'rotation') {
    const between = (a = 0, b = 0): number => (arrived ? b : a + (b - a) * share);
    return [...(from.length > to.length ? from : to)].map((_, i) => between(from[i], to[i]));
  }
  for (let i = 0; i < 4; i++) [turns[i], turns[4 + i]] = [from[i] ?? 0, to[i] ?? 0];
  for (const at of [0, 4]) normalize(turns, at);
  slerp(turns, 0, turns, 4, share);
  return turns.subarray(0, 4);
}

/** Clones share their items, so each entry says whose it is. */
const found = new WeakMap<Tween, { node: Node; property: Property }>();

function propertyFor(node: Node, one: Tween, typeNamed: TypeFinder): Property {
  const known = found.get(one);
  if (known?.node === node && known.property.current()) return known.property;
  const property = propertyOf(node, one.property, typeNamed);
  found.set(one, { node, property });
  return property;
}

/** A tween that the server has cut short has run on here, until that was heard. */
function doubtStopped(running: Player['sharedTweens']): void {
  for (const [node, keys] of running) {
    const present = node.alive ? itemsOf(node).map((one) => keyOf(node, one)) : keys;
    if (keys.some((key) => !present.includes(key))) sharings.get(node.world)?.doubt(node);
    running.delete(node);
  }
}

/** Writes the values of a world's tweens. */
export function runTweens({ rigs, finishedTweens, sharedTweens }: Player): void {
  doubtStopped(sharedTweens);
  const { world, context } = rigs;
  const { time } = rigs.clock;
  const byNode = world.store.components.get(Tweens);
  if (!byNode?.size) return;
  for (const node of [...byNode.keys()]) {
    const items = itemsOf(node);
    const left = items.flatMap((one) => {
      if (time < one.start) return [one];
      try {
        const property = propertyFor(node, one, context.typeNamed);
        const started = one.from.length > 0 ? one : { ...one, from: property.read() };
        property.write(valueAt(started, time));
        if (time < endOf(one)) return [started];
        finishedTweens.add(keyOf(node, one));
        return [];
      } catch (error) {
        context.warn('tween-failed', messageOf(error));
        return [];
      }
    });
    if (items.length === 0 || items.some((one, i) => one !== left[i])) setItems(node, left);
    if (isReplica(node))
      sharedTweens.set(
        node,
        left.flatMap((one) => (one.start <= time ? [keyOf(node, one)] : [])),
      );
  }
}
