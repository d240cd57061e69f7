import { Matrix4, Quaternion, Vector3 } from 'three';
import { MATRIX, PARENT, POSITION, ROTATION, SCALE, SHEAR } from '../kernels/layout.ts';
import type { Component, ComponentType } from './component.ts';
import { CycloramaError } from './errors.ts';
import { factSchema, type NodeFacts, type Properties } from './facts.ts';
import { checkNumbers, invalid, type Json } from './fields.ts';
import { Change } from './journal.ts';
import { aim, decompose, type Mat4, type Quat, type Vec3 } from './math.ts';
import { type NodeOverride, OwnFields } from './overrides.ts';
import type { Store } from './store.ts';
import { readMatrix } from './tree.ts';
import type { World } from './world.ts';

export type { Properties };

export interface ReparentOptions {
  /** Changes the local transform so that the node stays where it is. */
  keepWorldPose?: boolean;
  /** The sibling to go ahead of; last unless given. */
  before?: Node;
}

const WHOLE_LOCAL = Change.Position | Change.Rotation | Change.Scale;

/** A handle on one node of a world. Getters return copies. Once it is destroyed, all but `id` and `alive` throw. */
export class Node {
  readonly world: World;
  /** @internal Its row in the flat arrays; 0 once destroyed. */
  index = 0;
  /** @internal Its place in the order of creation. */
  serial: number;
  /** @internal */
  facts: NodeFacts;
  /** A given id, or the count that follows the world's prefix. */
  readonly #id: string | number;

  /** @internal */
  constructor(world: World, serial: number, id: string | number, facts: NodeFacts) {
    this.world = world;
    this.serial = serial;
    this.#id = id;
    this.facts = facts;
  }

  /** Permanent, and never given to another node by the world. */
  get id(): string {
    return typeof this.#id === 'string' ? this.#id : `${this.world.idPrefix}:${this.#id}`;
  }

  get alive(): boolean {
    return this.index !== 0;
  }

  /** @internal The way to the world's data, which is closed to a destroyed node. */
  get store(): Store {
    if (this.index === 0) {
      throw new CycloramaError('destroyed-node', `node "${this.facts.name || this.id}" has been destroyed`, {
        remedy: 'Check `node.alive` before using a node that may be gone.',
      });
    }
    return this.world.store;
  }

  #fact<Key extends keyof NodeFacts>(key: Key): NodeFacts[Key] {
    return this.store && this.facts[key];
  }

  #setFact<Key extends keyof NodeFacts>(key: Key, value: NodeFacts[Key]): void {
    this.store.setFact(this, key, factSchema.merge(this.facts, { [key]: value })[key]);
  }

  get name(): string {
    return this.#fact('name');
  }
  set name(name: string) {
    this.#setFact('name', name);
  }

  /** A hidden node hides its whole subtree. */
  get visible(): boolean {
    return this.#fact('visible');
  }
  set visible(visible: boolean) {
    this.#setFact('visible', visible);
  }

  get tags(): readonly string[] {
    return this.#fact('tags');
  }
  set tags(tags: readonly string[]) {
    this.#setFact('tags', tags);
  }

  addTag(tag: string): this {
    if (!this.tags.includes(tag)) this.tags = [...this.tags, tag];
    return this;
  }

  removeTag(tag: string): this {
    if (this.tags.includes(tag)) this.tags = this.tags.filter((other) => other !== tag);
    return this;
  }

  /** The user's own JSON data; a glTF's extras arrive here. */
  get properties(): Properties {
    return this.#fact('properties');
  }
  set properties(properties: Properties) {
    this.#setFact('properties', properties);
  }

  /** Sets one property; undefined removes it. */
  setProperty(key: string, value: Json | undefined): this {
    const { [key]: _old, ...rest } = this.properties;
    this.properties = value === undefined ? rest : { ...this.properties, [key]: value };
    return this;
  }

  // Hierarchy

  get parent(): Node | null {
    return this.store.relative(this, PARENT);
  }

  get children(): Node[] {
    return this.store.childrenOf(this.index);
  }

  /** Null makes it a root. */
  setParent(parent: Node | null, { keepWorldPose = false, before }: ReparentOptions = {}): this {
    const { store } = this;
    if (parent) this.world.checkOwn(parent, 'parent');
    if (parent && store.tree.contains(this.index, parent.index)) {
      throw new CycloramaError('parent-cycle', `"${this.name || this.id}" cannot be put under itself`, {
        remedy: 'Choose a parent outside its subtree.',
      });
    }
    if (before && (before.parent !== parent || before.world !== this.world))
      throw invalid('before', 'a child of the new parent', before);
    if (keepWorldPose) this.setMatrix(spaceOf(parent).multiply(new Matrix4().fromArray(this.worldMatrix)).elements);
    if (before !== this) store.move(this, parent, before ?? null);
    return this;
  }

  /** Visits this node and all below it, parents first, as they stood at the call. */
  traverse(visit: (node: Node) => void): void {
    for (const node of this.store.subtree(this.index)) if (node.alive) visit(node);
  }

  /** The first node below this one with that name. */
  find(name: string): Node | undefined {
    return this.world.findBelow(this.store && this.index, name);
  }

  /** Follows names separated by `/` down from this node. Give an array where a name holds a `/`. */
  findPath(path: string | readonly string[]): Node | undefined {
    return this.world.followPath(this.children, path);
  }

  /** Copies the subtree, beside this node unless `parent` is given. Assets are shared; references within it follow. */
  clone(options: { parent?: Node | null } = {}): Node {
    return this.world.cloneSubtree(this, options.parent === undefined ? this.parent : options.parent);
  }

  /** Destroys this node and all below it. */
  destroy(): void {
    this.store.destroy(this);
  }

  // Local transform, relative to the parent

  #local<T extends readonly number[]>(start: number, end: number): T {
    return Array.from(this.store.localOf(this).subarray(start, end)) as readonly number[] as T;
  }

  get position(): Vec3 {
    return this.#local(POSITION, ROTATION);
  }

  get rotation(): Quat {
    return this.#local(ROTATION, SCALE);
  }

  get scale(): Vec3 {
    return this.#local(SCALE, SHEAR);
  }

  /** The whole local transform, shear included. */
  get matrix(): number[] {
    const [sx, sy, sz, xy, xz, yz] = this.#local<number[]>(SCALE, SHEAR + 3);
    const stretch = new Matrix4().set(sx, xy, xz, 0, 0, sy, yz, 0, 0, 0, sz, 0, 0, 0, 0, 1);
    const turn = new Matrix4().makeRotationFromQuaternion(new Quaternion(...this.rotation).normalize());
    return turn.multiply(stretch).setPosition(...this.position).elements;
  }

  setPosition(x: number, y: number, z: number): this {
    if (!areNumbers(x, y, z)) throw invalid('setPosition', 'three numbers, as in setPosition(...point)', [x, y, z]);
    const { store } = this;
    const at = store.editLocal(this, Change.Position) + POSITION;
    const locals = store.tree.locals.data;
    locals[at] = x;
    locals[at + 1] = y;
    locals[at + 2] = z;
    return this;
  }

  setRotation(x: number, y: number, z: number, w: number): this {
    if (!areNumbers(x, y, z) || typeof w !== 'number')
      throw invalid('setRotation', 'the four numbers of a quaternion', [x, y, z, w]);
    const { store } = this;
    const at = store.editLocal(this, Change.Rotation) + ROTATION;
    const locals = store.tree.locals.data;
    locals[at] = x;
    locals[at + 1] = y;
    locals[at + 2] = z;
    locals[at + 3] = w;
    return this;
  }

  /** One number scales evenly. Any shear keeps its angles. */
  setScale(x: number, y = x, z = x): this {
    if (typeof z !== 'number') throw invalid('setScale', 'one number or three', z);
    const { store } = this;
    const at = store.editLocal(this, Change.Scale) + SCALE;
    const locals = store.tree.locals.data;
    locals[at + 3] = rescale(locals[at + 3], locals[at + 1], y);
    locals[at + 4] = rescale(locals[at + 4], locals[at + 2], z);
    locals[at + 5] = rescale(locals[at + 5], locals[at + 2], z);
    locals[at] = x;
    locals[at + 1] = y;
    locals[at + 2] = z;
    return this;
  }

  /** Takes any affine matrix, column by column; shear and mirroring are kept. */
  setMatrix(matrix: Mat4): this {
    checkNumbers(matrix, 16, 'matrix');
    const { store } = this;
    store.tree.locals.data.set(decompose(matrix), store.editLocal(this, WHOLE_LOCAL));
    return this;
  }

  /** Turns about the node's own X axis, in radians. */
  rotateX(angle: number): this {
    return this.#turn(1, 0, 0, angle);
  }

  rotateY(angle: number): this {
    return this.#turn(0, 1, 0, angle);
  }

  rotateZ(angle: number): this {
    return this.#turn(0, 0, 1, angle);
  }

  #turn(axisX: number, axisY: number, axisZ: number, angle: number): this {
    if (typeof angle !== 'number') throw invalid('rotate', 'an angle in radians', angle);
    const sine = Math.sin(angle / 2);
    const bx = axisX * sine;
    const by = axisY * sine;
    const bz = axisZ * sine;
    const bw = Math.cos(angle / 2);
    const { store } = this;
    const at = store.editLocal(this, Change.Rotation) + ROTATION;
    const q = store.tree.locals.data;
    const x = q[at];
    const y = q[at + 1];
    const z = q[at + 2];
    const w = q[at + 3];
    q[at] = x * bw + w * bx + y * bz - z * by;
    q[at + 1] = y * bw + w * by + z * bx - x * bz;
    q[at + 2] = z * bw + w * bz + x * by - y * bx;
    q[at + 3] = w * bw - x * bx - y * by - z * bz;
    return this;
  }

  /** Aims -Z at a point in the world, with +Y as near to `up` as it can be. */
  lookAt(point: Vec3, up: Vec3 = [0, 1, 0]): this {
    checkNumbers(point, 3, 'lookAt');
    const toLocal = spaceOf(this.parent);
    const target = new Vector3().fromArray(point).applyMatrix4(toLocal);
    return this.setRotation(
      ...aim(new Vector3(...this.position), target, new Vector3(...up).transformDirection(toLocal)),
    );
  }

  // World transform, which is never stale

  get worldMatrix(): number[] {
    const { tree } = this.store;
    this.store.refresh(this);
    return readMatrix(tree.worlds.data, this.index);
  }

  get worldPosition(): Vec3 {
    const { tree } = this.store;
    this.store.refresh(this);
    const at = this.index * MATRIX;
    return [tree.worlds.data[at + 3], tree.worlds.data[at + 7], tree.worlds.data[at + 11]];
  }

  get worldRotation(): Quat {
    const [x, y, z, w] = decompose(this.worldMatrix).slice(ROTATION, SCALE);
    return [x, y, z, w];
  }

  // Components

  /** Adds components, replacing any of the same type. */
  add(...components: Component[]): this {
    const { store } = this;
    checkComponents(components);
    for (const { type, values } of components) store.setComponent(this, type, values);
    return this;
  }

  /** The shared values, frozen. Write with `set`. */
  get<Values extends object>(type: ComponentType<Values>): Values | undefined {
    return this.store.components.get(type)?.get(this) as Values | undefined;
  }

  has(type: ComponentType): boolean {
    return this.get(type) !== undefined;
  }

  /** Writes some fields, adding the component with its defaults first if the node has none. */
  set<Values extends object, Input extends object>(type: ComponentType<Values, Input>, changes: NoInfer<Input>): this {
    this.store.setComponent(this, type, type.schema.merge(this.get(type) ?? type.schema.defaults, changes));
    if (this.store.journalsRestated) this.store.journal.component(this, type, type.schema.keysIn(changes));
    return this;
  }

  remove(type: ComponentType): this {
    this.store.setComponent(this, type, undefined);
    return this;
  }

  // Private overrides

  /** Lays values over the shared ones for this participant alone: they are drawn, and never saved or sent. */
  override(values: NodeOverride): this;
  override<Values extends object, Input extends object>(
    type: ComponentType<Values, Input>,
    values: NoInfer<Input>,
  ): this;
  override(first: ComponentType | NodeOverride, second?: object): this {
    const [type, values] = typeof first === 'function' ? [first, second] : [OwnFields as ComponentType, first];
    const { overrides } = this.store;
    overrides.put(this, type, type.schema.merge(overrides.get(this, type) ?? {}, values as never));
    return this;
  }

  /** Removes the overrides of one component or, with no argument, of the node's own visibility and pose. */
  clearOverride(type: ComponentType = OwnFields): this {
    this.store.overrides.put(this, type, undefined);
    return this;
  }

  /** A component as it is drawn here, private overrides included. */
  drawn<Values extends object>(type: ComponentType<Values>): Values | undefined {
    const shared = this.get(type);
    const override = this.store.overrides.get(this, type);
    return override ? { ...(shared ?? type.schema.defaults), ...override } : shared;
  }

  /** Whether it is visible as drawn here, leaving its ancestors aside. */
  get drawnVisible(): boolean {
    return this.store.overrides.get(this, OwnFields)?.visible ?? this.facts.visible;
  }

  /** Whether it and all its ancestors are visible as drawn here. */
  get shown(): boolean {
    let node: Node | null = this;
    while (node?.drawnVisible) node = node.parent;
    return node === null;
  }

  /** The world transform as it is drawn here. */
  get drawnMatrix(): number[] {
    const { tree } = this.store;
    this.store.refresh(this);
    return readMatrix(tree.drawnWorlds.data, this.index);
  }
}

/** @internal */
export function checkComponents(components: readonly Component[]): void {
  for (const component of components) {
    if (!component?.type?.schema)
      throw invalid('component', 'a component made by calling its type, as in Mesh({ geometry })', component);
  }
}

function areNumbers(x: unknown, y: unknown, z: unknown): boolean {
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number';
}

function rescale(shear: number, from: number, to: number): number {
  const scaled = shear * (to / from);
  return Number.isFinite(scaled) ? scaled + 0 : 0;
}

/** The matrix that takes world space into a node's own. */
function spaceOf(node: Node | null): Matrix4 {
  if (!node) return new Matrix4();
  const matrix = new Matrix4().fromArray(node.worldMatrix);
  if (matrix.determinant() === 0) {
    throw new CycloramaError('flat-parent', `"${node.name || node.id}" has a scale of zero`, {
      remedy: 'Give it a scale first: no pose below it can be matched to the world.',
    });
  }
  return matrix.invert();
}
