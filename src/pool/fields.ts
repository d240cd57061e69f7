// The fields of a node, as values of the pool.
import { propertyOf } from '../animation/property.ts';
import type { ComponentType } from '../core/component.ts';
import { CycloramaError } from '../core/errors.ts';
import { type Field, field } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import type { PoolType, PoolValue, PoolValues } from './types.ts';

export interface BoundField {
  /** That of a key which is written from it. */
  readonly type: PoolType;
  /** Undefined while the node lacks the component. */
  get(): PoolValue | undefined;
  set(value: PoolValue): void;
}

const TYPE_OF_KIND: Readonly<Record<string, PoolType | undefined>> = {
  ...{ number: 'number', integer: 'number', instant: 'number', boolean: 'boolean', bytes: 'bytes' },
  ...{ string: 'string', choice: 'string', vec2: 'vec2', vec3: 'vec3', color: 'vec3', quat: 'quat' },
};
const TYPE_OF_LENGTH: readonly (PoolType | undefined)[] = [undefined, 'number', 'vec2', 'vec3', 'quat'];
const pose = field.record({ position: field.vec3(), rotation: field.quat() });

function ownField(node: Node, path: string): BoundField | undefined {
  if (path === 'visible') {
    const set = (value: PoolValue): void => {
      node.visible = value as boolean;
    };
    return { type: 'boolean', get: () => node.visible, set };
  }
  if (path !== 'pose') return undefined;
  return {
    type: 'pose',
    get: () => ({ position: node.position, rotation: node.rotation }),
    set(value) {
      const { position, rotation } = pose.parse(value as PoolValues['pose'], 'pose');
      node.setPosition(...position).setRotation(...rotation);
    },
  };
}

function componentField(node: Node, type: ComponentType, key: string, of: Field<unknown, never>): BoundField {
  if (of.assetsIn || of.mapNodes) {
    const remedy = 'Bind one of its numbers, as in material.color.';
    throw new CycloramaError('no-property', `${type.schema.name}.${key} holds nodes or assets`, { remedy });
  }
  return {
    type: TYPE_OF_KIND[of.kind] ?? 'json',
    get: () => (node.get(type) as Record<string, PoolValue> | undefined)?.[key],
    set: (value) => void node.set(type, { [key]: value } as never),
  };
}

export function boundField(node: Node, path: string, types: ReadonlyMap<string, ComponentType>): BoundField {
  const [name, key, ...deeper] = path.split('.');
  const type = types.get(name);
  const of = deeper.length === 0 ? type?.schema.fields.get(key) : undefined;
  const plain = type && of ? componentField(node, type, key, of) : ownField(node, path);
  if (plain) return plain;
  const property = propertyOf(node, path, (wanted) => types.get(wanted));
  const { length } = property.read();
  return {
    type: TYPE_OF_LENGTH[length] ?? 'numbers',
    get: () => (length === 1 ? property.read()[0] : property.read()),
    set: (value) => property.write(property.parse(value)),
  };
}
