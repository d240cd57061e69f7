// ExDotScene's bodies and actors. Its paper gives their parts in words alone, so several spellings are taken.
import { quote } from '../faults.ts';
import { clamp, type FieldData } from '../model-data.ts';
import { Element } from '../xml.ts';
import { type Attributes, flagIn, numberIn } from './document.ts';

export interface Solid {
  Collider?: FieldData;
  /** A collision mesh. */
  file?: string;
}

export interface Physical extends Solid {
  Body?: FieldData;
  /** Its shapes after the first. */
  others: Solid[];
  /** The names of the values that it has, and that mean nothing here. */
  unread: string[];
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

const SIDES = [
  ['x', 'width', 'sizex', 'dimx'],
  ['y', 'height', 'sizey', 'dimy'],
  ['z', 'depth', 'sizez', 'dimz'],
];
const SIZES = ['size', 'dimension', 'dimensions'];
/** With no DTD to go by, a spelling that is missed must not pass in silence. */
const KNOWN = new Set([
  ...SIDES.flat(),
  ...SIZES,
  ...'name label visible id value type shape radius r h length file meshfile nxs trigger group skin skinwidth'.split(
    ' ',
  ),
  ...'friction dynamicfriction staticfriction restitution density mass lineardamping angulardamping'.split(' '),
  ...'body static isstatic dynamic kinematic'.split(' '),
]);

/** Without letter case, hyphens, underscores or a plural's "s" after "param". */
const plain = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[-_ ]/g, '')
    .replace(/param(s|eters?)$/, 'param');

const shapeNamed = (name: string): string | undefined => SHAPES.find(([, names]) => names.test(plain(name)))?.[0];
const childrenNamed = (element: Element | undefined, ...names: string[]): Element[] =>
  element?.children.filter(({ name }) => names.includes(plain(name))) ?? [];
const childNamed = (element: Element | undefined, ...names: string[]): Element | undefined =>
  childrenNamed(element, ...names).at(0);

/**
 * The attributes of some elements as those of one, the later winning. A value may also be a child, as `<mass>2</mass>` or
 * `<actorParam name="mass" value="2"/>`.
 */
function gathered(...elements: (Element | undefined)[]): Element {
  const given = elements.filter((element) => element !== undefined);
  const all = new Element(given[0].name, Object.create(null), given[0].at);
  for (const { attributes, children } of given) {
    for (const child of children) {
      const { name = child.name, value } = child.attributes;
      if (value) all.attributes[plain(name)] = value;
      else if (child.text.trim()) all.attributes[plain(child.name)] = child.text.trim();
    }
    for (const key in attributes) all.attributes[plain(key)] = attributes[key];
  }
  return all;
}

export const isPhysical = ({ name }: Element): boolean => ['body', 'actor'].includes(plain(name));

/** The bodies and actors in an element, or in a list of them there. */
export function bodiesIn(element: Element): Element[] {
  const holders = [element, ...childrenNamed(element, 'physics', 'bodies', 'actors'), ...element.all('entity')];
  return holders.flatMap(({ children }) => children.filter(isPhysical));
}

/**
 * The `body` or `actor` that is a node's own, or else its bare `shape`. A node with no entity only groups its bodies if there
 * are several, or if one has a place of its own.
 */
export function physicalElementOf(node: Element): Element | undefined {
  const bodies = bodiesIn(node);
  const isGroup = !node.child('entity') && (bodies.length > 1 || bodies[0]?.child('position'));
  const holders = [node, childNamed(node, 'physics'), ...node.all('entity')];
  return (isGroup ? undefined : bodies.at(0)) ?? holders.flatMap((holder) => childNamed(holder, 'shape') ?? []).at(0);
}

/** The paper's exporter starts from these properties of a Blender object, and others write them out as user data. */
export function bodyInProperties(properties: Record<string, unknown> | undefined, at: number): Element | undefined {
  const keys = ['shape', 'body', 'static', 'mass', 'skin', 'file'].filter((key) => properties && key in properties);
  const attributes = Object.fromEntries(keys.map((key) => [key, String(properties?.[key])]));
  // These are common words, so one alone may mean anything.
  const isBody =
    attributes.shape === undefined
      ? [attributes.body, attributes.static].every((text) => flagIn(text) !== undefined)
      : shapeNamed(attributes.shape) && keys.length > 1;
  return isBody ? new Element('body', attributes, at) : undefined;
}

function sizesOf(shape: string, all: Element, read: Attributes): FieldData {
  const length = (...keys: string[]): number | undefined => {
    const value = read.number(all, ...keys);
    return value && Math.abs(value);
  };
  if (shape === 'box') {
    const text = SIZES.map((key) => all.attributes[key]?.trim()).find(Boolean);
    // A comma between digits is a decimal one, unless there are two and nothing else parts the numbers.
    const listed = text?.split(/^[^\s;,]+(,[^\s;,]+){2}$/.test(text) ? ',' : /,?[\s;]+/).map(numberIn);
    if (listed && !listed.every(Number.isFinite)) throw read.fault(all, `has the size ${quote(text ?? '')}`);
    const sides = listed ?? SIDES.map((keys) => length(...keys));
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
  const stated = shape && (gathered(shape).attributes.type || shape.text.trim() || undefined);
  const name = form?.name ?? stated ?? actor.attributes.shape ?? stray?.name;
  const kind = name === undefined ? undefined : shapeNamed(name);
  if (name !== undefined && !kind)
    throw read.fault(
      shape ?? holder,
      `has the shape ${quote(name)}; expected cube, capsule, sphere, cylinder, convex or triangleMesh`,
    );
  const params = childNamed(form, 'shapeparam') ?? childNamed(shape, 'shapeparam') ?? childNamed(holder, 'shapeparam');
  const all = gathered(form ?? shape ?? holder, actor, shape, form, childNamed(form ?? shape, ...SIZES), params);
  const amount = (...keys: string[]): number | undefined => {
    const value = read.number(all, ...keys);
    // PhysX takes -1 for its default.
    return value !== undefined && value >= 0 ? value : undefined;
  };
  const restitution = amount('restitution');
  const fields = {
    shape: kind,
    ...(kind && sizesOf(kind, all, read)),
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
  const mass = read.number(all, 'mass') ?? 0;
  if (mass < 0 && mass !== -1) throw read.fault(holder, `has the mass ${mass}`);
  const unread = Object.keys(all.attributes).filter((key) => !KNOWN.has(key) && !shapeNamed(key));
  return { Collider: isGiven ? fields : undefined, file, mass: mass > 0 ? mass : undefined, unread };
}

/** `element` is a `body`, an `actor` or a bare `shape`, which is part of the body above it, or static if there is none. */
export function physicalOf(element: Element, isInBody: boolean, read: Attributes): Physical {
  const isBare = !isPhysical(element);
  const actor = gathered(element, childNamed(element, 'actorparam', 'bodyparam'));
  const shapes = isBare ? [element] : childrenNamed(element, 'shape');
  const [{ Collider, file, mass, unread }, ...others] = (shapes.length > 0 ? shapes : [undefined]).map((shape) =>
    colliderOf(element, shape, actor, read),
  );
  const isActor = plain(element.name) === 'actor' || read.flag(actor, 'body') === false;
  const solids = { Collider, file, others, isActor, unread: [...unread, ...others.flatMap((each) => each.unread)] };
  if (isBare) return solids;
  const type = plain(actor.attributes.type ?? '');
  const isKinematic = read.flag(actor, 'kinematic') ?? type === 'kinematic';
  const isHeavy = mass !== undefined || (read.number(actor, 'density') ?? 0) > 0;
  const moves = type !== 'static' && (type === 'dynamic' || isKinematic || isHeavy);
  const isStatic = read.flag(actor, 'static', 'isstatic') ?? !(read.flag(actor, 'dynamic') ?? moves);
  if (isStatic) return { ...solids, Body: isInBody ? { type: 'static' } : undefined, Collider: Collider ?? {} };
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
  return { ...solids, Body };
}
