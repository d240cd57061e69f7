import type { Node } from '../../core/node.ts';
import { Faults } from '../../files/faults.ts';
import { Attributes } from '../../files/ogre/document.ts';
import { physicalOf } from '../../files/ogre/physics.ts';
import type { Element } from '../../files/xml.ts';
import { Body, Collider } from '../../physics/components/index.ts';
import { type ColliderValues, resolveCollider } from '../../physics/fit.ts';
import { fieldsBeyond, type PhysicalValues, type References } from '../physics.ts';
import { element, rotation, type Values, vector } from './xml.ts';

const PLAIN = Collider.schema.defaults;
const read = new Attributes(new Faults('scene'), { lineAt: () => '' });

/** The nearest of ExDotScene's shapes. Sizes that are to be fitted are left out. */
function formOf(node: Node, collider: ColliderValues): Element {
  const { size, radius, height } = collider;
  const fitted = collider.shape === 'auto' ? resolveCollider(node) : [];
  const shape =
    collider.shape !== 'auto'
      ? collider.shape
      : fitted.length === 1 || fitted[0]?.shape === 'mesh'
        ? fitted[0].shape
        : 'convex';
  if (shape === 'box') return element('cube', size ? { x: size[0], y: size[1], z: size[2] } : {});
  if (shape === 'sphere') return element('sphere', { radius });
  if (shape === 'cylinder') return element('cylinder', { radius, height });
  if (shape === 'capsule')
    return element('capsule', { radius, height: height && Math.max(0, height - 2 * (radius ?? 0)) });
  return element(shape === 'convex' ? 'convex' : 'triangleMesh');
}

function shapeOf(node: Node, collider: ColliderValues, more: Values): Element {
  const unusual = (key: 'friction' | 'restitution' | 'density') =>
    collider[key] === PLAIN[key] ? undefined : collider[key];
  const values = {
    friction: unusual('friction'),
    restitution: unusual('restitution'),
    density: unusual('density'),
    trigger: collider.role === 'trigger' || undefined,
    group: collider.groups.at(0),
    ...more,
  };
  const params = element('shapeParam', values, vector('position', collider.offset, 0), rotation(collider.rotation));
  const hasParams = params.children.length + Object.keys(params.attributes).length > 0;
  return element('shape', {}, formOf(node, collider), hasParams ? params : undefined);
}

/** A `body`, an `actor` or a bare `shape`, and then a `component` for each that this does not tell in full. */
export function physicsElements(
  node: Node,
  values: PhysicalValues,
  isInBody: boolean,
  hasMesh: boolean,
  references: References,
): Element[] {
  const [body, collider] = [values.of(Body), values.of(Collider)];
  const shared = {
    skin: collider?.skin,
    file: collider?.geometry && (references.geometry(collider.geometry) as string),
  };
  let main: Element | undefined;
  if (body || (collider && !isInBody)) {
    const isStatic = !body || body.type === 'static';
    const params = {
      static: isStatic,
      kinematic: body?.type === 'kinematic' || undefined,
      mass: isStatic ? undefined : body.mass,
      linearDamping: body?.damping || undefined,
      angularDamping: body?.angularDamping === Body.schema.defaults.angularDamping ? undefined : body?.angularDamping,
      ...shared,
    };
    const isSeen = hasMesh || node.children.length > 0;
    main = element(
      isSeen ? 'body' : 'actor',
      {},
      collider && shapeOf(node, collider, {}),
      element('actorParam', params),
    );
  } else if (collider) main = shapeOf(node, collider, shared);
  const found = main && physicalOf(main, isInBody, read);
  const readBack = {
    Body: found?.Body,
    Collider: found?.Collider && { ...found.Collider, geometry: found.file ? collider?.geometry : null },
  };
  const beyond = Object.entries(fieldsBeyond(values, readBack, references));
  return [
    ...(main ? [main] : []),
    ...beyond.map(([name, fields]) => element('component', { name, fields: JSON.stringify(fields) })),
  ];
}
