// What can be added to a node.
import { play } from '../../animation/play.ts';
import { clipsOf } from '../../animation/targets.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Components } from '../../core/plugin.ts';
import { Grabbable } from '../../input/rig/components.ts';
import { Body, Collider } from '../../physics/components/index.ts';
import { Exploded } from '../../present/components.ts';
import { GroupMaterial } from '../../scene/components.ts';
import { material } from '../../scene/material.ts';
import { plainName } from '../words.ts';

/** Only the engine writes these, so they are neither offered nor taken away. */
const ENGINES_OWN = new Set([
  'ModelInstance',
  'PrefabInstance',
  'Kept',
  'Bake',
  'Baked',
  'Skin',
  'X3D',
  'X3DScene',
  'Presence',
  'Held',
]);

export const isEnginesOwn = ({ schema }: ComponentType): boolean => ENGINES_OWN.has(schema.name);

export interface Addition {
  readonly label: string;
  readonly note?: string;
  readonly group: string;
  add(node: Node): void;
}

const group = 'Most used';
const MOST_USED: Addition[] = [
  { group, label: 'Physics: falls and collides', note: 'Body', add: (node) => node.set(Body, { type: 'dynamic' }) },
  { group, label: 'Physics: solid and fixed', note: 'Collider', add: (node) => node.set(Collider, {}) },
  {
    group,
    label: 'Can be picked up',
    note: 'Grabbable',
    add: (node) => node.set(Body, { type: 'dynamic' }).set(Grabbable, {}),
  },
  {
    group,
    label: 'One material for all of it',
    add: (node) => node.set(GroupMaterial, { material: material(), override: true }),
  },
  { group, label: 'Exploded view', add: (node) => node.set(Exploded, {}) },
];

/** The clips of a node's model, or of the one model that it wraps. */
function clipAdditions(node: Node | undefined): Addition[] {
  const modelOf = (one: Node): Node =>
    clipsOf(one).length === 0 && one.children.length === 1 ? modelOf(one.children[0]) : one;
  return (node ? clipsOf(modelOf(node)) : []).map((clip, at) => ({
    group: 'Animations',
    label: `Play “${clip.name || at + 1}”`,
    add: (one) => void (clipsOf(modelOf(one)).includes(clip) && play(modelOf(one), clip)),
  }));
}

/** Each component that a plugin has added or the world has used, if one of the nodes lacks it. */
export function additionsFor(engine: CoreEngine, nodes: readonly Node[]): Addition[] {
  const types = new Set([...engine.extensions(Components), ...engine.world.store.components.keys()]);
  const all = [...types]
    .filter((type) => !isEnginesOwn(type) && nodes.some((node) => !node.has(type)))
    .map(
      (type): Addition => ({
        group: 'All components',
        label: plainName(type.schema.name),
        add: (node) => node.set(type, {} as never),
      }),
    );
  return [...MOST_USED, ...clipAdditions(nodes.at(-1)), ...all.sort((a, b) => a.label.localeCompare(b.label))];
}
