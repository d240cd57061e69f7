// What an engine can name in a file: components, kinds of asset and generators.
import { clip } from '../../animation/clip.ts';
import { sound, soundSchema } from '../../audio/sound.ts';
import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Generator } from '../../core/generator.ts';
import { Components } from '../../core/plugin.ts';
import { Geometry, type GeometryOptions, geometry } from '../../geometry/geometry.ts';
import { box, capsule, cone, cylinder, plane, sphere, torus } from '../../geometry/primitives.ts';
import { material } from '../../scene/material.ts';
import { bindPose } from '../../scene/skin.ts';
import { texture } from '../../scene/texture.ts';
import { Kept } from '../components.ts';
import { type AssetKind, AssetKinds, Generators } from '../points.ts';
import type { AnyRecord } from './mapping.ts';

export interface Vocabulary {
  readonly components: ReadonlyMap<string, ComponentType>;
  readonly kinds: ReadonlyMap<string, AssetKind>;
  readonly generators: ReadonlyMap<string, Generator>;
}

/** `geometry` recentres positions and narrows indices. Arrays that were saved with their types come back as they were. */
function asSaved<Values extends object>(checked: Values, { positions, origin, indices }: AnyRecord): Values {
  return Object.freeze({
    ...checked,
    ...(positions instanceof Float32Array && { positions, origin: origin ?? [0, 0, 0] }),
    ...((indices instanceof Uint16Array || indices instanceof Uint32Array) && { indices }),
  });
}

export function editAsset(asset: Asset, changes: AnyRecord): void {
  asset.set(changes as never);
  if (asset instanceof Geometry) asset.replace(asSaved(asset.values, changes));
}

/** By kind: a field whose writing resets another, which must then be written too. */
export const COUPLED: Readonly<Record<string, readonly [string, string] | undefined>> = {
  geometry: ['positions', 'origin'],
  clip: ['channels', 'duration'],
};

const BUILT_IN_KINDS: readonly AssetKind[] = [
  {
    name: 'geometry',
    schema: geometry({ positions: [] }).schema,
    create: (fields: GeometryOptions & AnyRecord) => new Geometry(asSaved(geometry(fields).values, fields)),
  },
  { name: 'material', schema: material().schema, create: material },
  { name: 'texture', schema: texture({ bytes: new Uint8Array() }).schema, create: texture },
  { name: 'sound', schema: soundSchema, create: sound },
  { name: 'clip', schema: clip({}).schema, create: clip },
  { name: 'bindPose', schema: bindPose({}).schema, create: bindPose },
];

const SHAPES: readonly Generator[] = [box, sphere, cylinder, cone, capsule, plane, torus];

/** A component that the world has used counts as known, even if no plugin has added it. */
export function vocabularyOf(engine: CoreEngine): Vocabulary {
  const types = [...engine.world.store.components.keys(), ...engine.extensions(Components)];
  return {
    components: new Map(types.filter((type) => type !== Kept).map((type) => [type.schema.name, type])),
    kinds: new Map([...BUILT_IN_KINDS, ...engine.extensions(AssetKinds)].map((kind) => [kind.name, kind])),
    generators: new Map([...SHAPES, ...engine.extensions(Generators)].map((made) => [made.generatorName, made])),
  };
}
