// ExDotScene's bodies and actors. Its paper gives their parts in words alone, so several spellings are taken.
import { quote } from '../faults.ts';
import { clamp, type FieldData } from '../model-data.ts';
import { Element } from '../xml.ts';
import { type Attributes, numberIn } from './document.ts';

export interface Physical {
  Body?: FieldData;
  Collider?: FieldData;
  /** A collision mesh. */
  file?: string;
  /** Whether its meshes only give it its shape. */
  isActor: boolean;
}

const SHAPES: [shape: string, names: RegExp][] = [
  ['box', /^(cube|box)$/],
  ['sphere', /^sphere$/],
  ['capsule', /^capsule$/],
  ['cylinder', /^cylinder$/],
  ['convex', /^convex(mesh|hull)?$/],
  ['mesh', /^(tri(angle|angular)?)?mesh$|^triangles?$|^triangular$/],
];

/** Without letter case, hyphens, underscores or a plural's "s" after "param". */
const plain = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[-_ ]/g, '')
    .replace(/param(s|eters?)$/, 'param');

const shapeNamed = (name: string): string | undefined => SHAPES.find(([, names]) => names.test(plain(name)))?.[0];
const childNamed = (element: Element | undefined, ...names: string[]): Element | undefined =>
  element?.children.find(({ name }) => names.includes(plain(name)));

/** The attributes of some elements as those of one, the later winning. A value may also be a child, as `<mass>2</mass>`. */
function gathered(...elements: (Element | undefined)[]): Element {
  const given = elements.filter((element) => element !== undefined);
  const all = new Element(given[0].name, Object.create(null), given[0].at);
  for (const { attributes, children } of given) {
    for (const child of children) {
      const value = child.attributes.value ?? child.text.trim();
      if (value) all.attributes[plain(child.name)] = value;
    }
    for (const key in attributes) all.attributes[plain(key)] = attributes[key];
  }
  return all;
}

export const isPhysical = ({ name }: Element): boolean => ['body', 'actor'].includes(plain(name));

/** The `body` or `actor` of a node, or else its bare `shape`. */
export function physicalElementOf(node: Element): Element | undefined {
  const holders = [node, childNamed(node, 'physics'), ...node.all('entity')];
  return holders.flatMap((holder) => childNamed(holder, 'body', 'actor', 'shape') ?? []).at(0);
}

/** The paper's exporter starts from these properties of a Blender object, and others write them out as user data. */
export function bodyInProperties(properties: Record<string, unknown> | undefined, at: number): Element | undefined {
  if (typeof properties?.shape !== 'string' || !shapeNamed(properties.shape)) return undefined;
  const keys = ['body', 'static', 'mass', 'skin', 'file'].filter((key) => key in properties);
  const attributes = Object.fromEntries([...keys, 'shape'].map((key) => [key, String(properties[key])]));
  return keys.length > 0 ? new Element('body', attributes, at) : undefined;
}

function sizesOf(shape: string, form: Element | undefined, all: Element, read: Attributes): FieldData {
  const length = (...keys: string[]): number | undefined => {
    const value = read.number(all, ...keys);
    return value && Math.abs(value);
  };
  if (shape === 'box') {
    const text = all.attributes.size ?? all.attributes.dimensions;
    const listed = text
      ?.trim()
      .split(/[\s;]+/)
      .map(numberIn);
    if (listed && !listed.every(Number.isFinite)) throw read.fault(all, `has the size ${quote(text ?? '')}`);
    const sides = read.vector(childNamed(form, 'size', 'dimension', 'dimensions')) ??
      listed ?? [length('x', 'width', 'sizex'), length('y', 'height', 'sizey'), length('z', 'depth', 'sizez')];
    // One side makes a cube.
    const side = sides.find((each) => each !== undefined);
    return side === undefined ? {} : { size: [0, 1, 2].map((axis) => Math.abs(sides[axis] ?? side)) };
  }
  const [radius, height] = [length('radius', 'r'), length('height', 'h', 'length')];
  if (shape === 'sphere') return { radius };
  if (shape === 'cylinder') return { radius, height };
  // As in PhysX, a capsule's height is between the centres of its ends.
  return shape === 'capsule' ? { radius, height: height === undefined ? height : height + 2 * (radius ?? 0) } : {};
}

function colliderOf(holder: Element, shape: Element | undefined, actor: Element, read: Attributes) {
  const forms = (shape ?? holder).children.filter(({ name }) => shapeNamed(name));
  if (forms.length > 1) throw read.fault(shape ?? holder, 'has more than one shape; give each a node of its own');
  const [form] = forms as (Element | undefined)[];
  const stray = form ? undefined : shape?.children.find(({ name }) => plain(name) !== 'shapeparam');
  const name = form?.name ?? shape?.attributes.type ?? actor.attributes.shape ?? stray?.name;
  const kind = name === undefined ? undefined : shapeNamed(name);
  if (name !== undefined && !kind)
    throw read.fault(
      shape ?? holder,
      `has the shape ${quote(name)}; expected cube, capsule, sphere, cylinder, convex or triangleMesh`,
    );
  const params = childNamed(form, 'shapeparam') ?? childNamed(shape, 'shapeparam') ?? childNamed(holder, 'shapeparam');
  const all = gathered(form ?? shape ?? holder, actor, shape, form, params);
  const amount = (...keys: string[]): number | undefined => {
    const value = read.number(all, ...keys);
    // PhysX takes -1 for its default.
    return value !== undefined && value >= 0 ? value : undefined;
  };
  const restitution = amount('restitution');
  const fields = {
    shape: kind,
    ...(kind && sizesOf(kind, form, all, read)),
    offset: read.vector(childNamed(params, 'position', 'offset')),
    rotation: read.rotationOf(params),
    role: read.flag(all, 'trigger') ? 'trigger' : undefined,
    friction: amount('friction', 'dynamicfriction'),
    restitution: restitution && clamp(restitution),
    density: amount('density') || undefined,
    skin: amount('skin', 'skinwidth'),
    groups: all.attributes.group ? [all.attributes.group] : undefined,
  };
  const file = all.attributes.file || all.attributes.meshfile || all.attributes.nxs || undefined;
  const isGiven = shape || file || Object.values(fields).some((value) => value !== undefined);
  return { fields: isGiven ? fields : undefined, file, mass: amount('mass') || undefined };
}

/** `element` is a `body`, an `actor` or a bare `shape`, which is part of the body above it, or static if there is none. */
export function physicalOf(element: Element, isInBody: boolean, read: Attributes): Physical {
  const isBare = !isPhysical(element);
  const actor = gathered(element, childNamed(element, 'actorparam', 'bodyparam'));
  const shape = isBare ? element : element.children.find((child) => plain(child.name) === 'shape');
  const { fields, file, mass } = colliderOf(element, shape, actor, read);
  if (isBare) return { Collider: fields, file, isActor: false };
  const isActor = plain(element.name) === 'actor' || read.flag(actor, 'body') === false;
  const isKinematic = read.flag(actor, 'kinematic');
  const isStatic = read.flag(actor, 'static', 'isstatic') ?? !(read.flag(actor, 'dynamic') ?? (isKinematic || mass));
  if (isStatic) return { Body: isInBody ? { type: 'static' } : undefined, Collider: fields ?? {}, file, isActor };
  const rate = (key: string): number | undefined => {
    const value = read.number(actor, key);
    return value && Math.max(0, value);
  };
  const Body = {
    type: isKinematic ? 'kinematic' : 'dynamic',
    mass,
    damping: rate('lineardamping'),
    angularDamping: rate('angulardamping'),
  };
  return { Body, Collider: fields, file, isActor };
}
