import { SoundSource } from '../audio/components.ts';
import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { ModelInstance } from '../files/model.ts';
import { FIRST_CHILD } from '../kernels/layout.ts';
import { Lake, Ocean } from '../nature/ocean/components.ts';
import { CloudLayer, Sky } from '../nature/sky/components.ts';
import { Weather } from '../nature/weather/components.ts';
import { Emitter, ParticleEffect } from '../particles/components.ts';
import { Measurement, Note, Slide } from '../present/components.ts';
import { Camera, Environment, Light, Mesh } from '../scene/components.ts';
import { Cut } from '../scene/inside.ts';
import { Label, Text } from '../ui/text/components.ts';
import type { IconName } from './icons.ts';

/** The first that fits is taken. */
const KINDS: [IconName, ...ComponentType[]][] = [
  ['slides', Slide],
  ['cube', Mesh, ModelInstance],
  ['ruler', Measurement],
  ['note', Note],
  ['label', Label, Text],
  ['section', Cut],
  ['camera', Camera],
  ['light', Light],
  ['sound', SoundSource],
  ['spark', Emitter, ParticleEffect],
  ['cloud', Sky, CloudLayer, Weather, Ocean, Lake, Environment],
];

export function hasChildren(node: Node): boolean {
  return node.store.tree.link(node.index, FIRST_CHILD) !== 0;
}

export function iconOf(node: Node): IconName {
  return (
    KINDS.find(([, ...types]) => types.some((type) => node.has(type)))?.[0] ?? (hasChildren(node) ? 'group' : 'dot')
  );
}
