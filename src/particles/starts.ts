import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { isReplica } from '../scene/sharing.ts';
import { Emitter, ParticleEffect, Sprite } from './components.ts';
import { effectLayers } from './layers.ts';
import { needsStart } from './schedule.ts';

// What plays once keeps its start in its component, so that saves, undo and other machines have it.

type Timing = { start: number | null; emitting?: boolean };

/** What a private override has turned on, or put there, is started privately too. */
function isPrivate(node: Node, type: ComponentType): boolean {
  const own = node.store.overrides.get(node, type) ?? {};
  return !node.has(type) || 'emitting' in own || 'start' in own;
}

export function write(node: Node, type: ComponentType, values: Timing): void {
  if (isPrivate(node, type)) node.override(type, values as never);
  else node.set(type, values as never);
}

/** For what the plugin writes by itself, which for a shared node the server does. */
export function keepTime(node: Node, type: ComponentType, values: Timing): void {
  if (!isReplica(node) || isPrivate(node, type)) write(node, type, values);
}

/** Whether a node's emitter or effect ends by itself. */
export function playsOnce(node: Node, type: typeof Emitter | typeof ParticleEffect): boolean {
  if (type === ParticleEffect) return effectLayers(node)?.some(({ values }) => needsStart(values)) ?? false;
  const values = node.drawn(Emitter);
  return values !== undefined && !values.from && needsStart(values);
}

/** Gives a start to those that need one and have none. */
export function startEmitters(
  nodes: readonly Node[],
  type: typeof Emitter | typeof ParticleEffect,
  start: number,
): void {
  for (const node of nodes) {
    const values = node.drawn(type as typeof Emitter);
    if (values?.emitting && values.start === null && playsOnce(node, type)) keepTime(node, type, { start });
  }
}

export function startSprites(nodes: readonly Node[], start: number): void {
  for (const node of nodes) {
    const values = node.drawn(Sprite);
    if (values?.start === null && !values.loop && values.frameRate > 0) keepTime(node, Sprite, { start });
  }
}
