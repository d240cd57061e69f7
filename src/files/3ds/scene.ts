import { Matrix4, Quaternion, Vector3 } from 'three';
import { aim } from '../../core/math.ts';
import type { Motion } from '../curves/baker.ts';
import type { Curve } from '../curves/curve.ts';
import { matrixOf, poseOfMatrix, poseTargets, transformOfPose } from '../curves/pose.ts';
import { quote } from '../faults.ts';
import type { ModelBuilder, Piece } from '../model-builder.ts';
import type { MaterialSource } from '../phong/materials.ts';
import { remember } from '../remember.ts';
import type { KeyNode } from './keyframer.ts';
import type { Fitting, MeshObject } from './objects.ts';

const UP = new Vector3(0, 0, 1);

const valuesAt = (curves: Curve[], time: number, fallback: number[]): number[] =>
  curves.length > 0 ? curves.map((curve) => curve.at(time)) : fallback;

const curvesOf = ({ position, scale, roll, rotation }: KeyNode): Curve[] =>
  [...position, ...scale, ...roll, ...(rotation ? [rotation.progress] : [])].filter(({ times }) => times.length > 1);

/** Places a file's objects as its keyframer says, and those that it does not name where they lie. */
export class Scene {
  readonly motions: Motion[] = [];
  readonly #builder: ModelBuilder;
  readonly #materials: Map<string, MaterialSource>;
  readonly #start: number;
  readonly #materialNumbers = new Map<MaterialSource, number>();
  readonly #byNumber: Map<number, KeyNode>;
  readonly #targets: Map<string, KeyNode>;
  readonly #children = new Map<KeyNode | undefined, KeyNode[]>();
  readonly #objects = new Map<string, (MeshObject | Fitting)[]>();
  readonly #uses = new Map<string, number>();
  readonly #built = new Map<MeshObject | Fitting, Map<string, Piece[]>>();
  /** The meshes that stay where the editor has them. Converters often leave the keyframer at odds with it. */
  readonly #asWritten = new Set<string>();
  /** The pose of each node that has no keys. */
  readonly #defaults = new Map<KeyNode, number[]>();

  /** `start` is the time whose pose the nodes rest in. */
  constructor(
    builder: ModelBuilder,
    { objects, materials, nodes }: { objects: (MeshObject | Fitting)[]; materials: MaterialSource[]; nodes: KeyNode[] },
    start: number,
  ) {
    this.#builder = builder;
    this.#start = start;
    this.#materials = new Map(materials.map((material) => [material.name, material]));
    this.#byNumber = new Map(nodes.map((node) => [node.number, node]));
    this.#targets = new Map(nodes.filter(({ kind }) => kind === 'target').map((node) => [node.object, node]));
    for (const object of objects) remember(this.#objects, keyOf('soup' in object, object.name), () => []).push(object);
    for (const node of nodes) remember(this.#children, this.#parentOf(node), () => []).push(node);
    if (nodes.every((node) => curvesOf(node).length === 0)) this.#findUninstanced(nodes);
    for (const node of this.#children.get(undefined) ?? []) this.#add(node, -1, new Matrix4());
    const stray = nodes.find((node) => !this.#defaults.has(node));
    if (stray) throw builder.faults.malformed(`node ${quote(stray.name)}`, 'its parents form a circle');
    for (const object of objects) if (!this.#built.has(object)) this.#addLoose(object);
  }

  #findUninstanced(nodes: KeyNode[]): void {
    const counts = new Map<string, number>();
    for (const { kind, object } of nodes) if (kind === 'mesh') counts.set(object, (counts.get(object) ?? 0) + 1);
    for (const [name, count] of counts)
      if (count <= (this.#objects.get(keyOf(true, name))?.length ?? 0)) this.#asWritten.add(name);
  }

  #parentOf({ parentNumber }: KeyNode): KeyNode | undefined {
    return parentNumber === -1 ? undefined : this.#byNumber.get(parentNumber);
  }

  /** Names are cut to ten letters, so several objects may share one. Their nodes then come in the same order. */
  #objectOf({ kind, object }: KeyNode): MeshObject | Fitting | undefined {
    const key = keyOf(kind === 'mesh', object);
    const all = kind === 'target' ? [] : (this.#objects.get(key) ?? []);
    const use = this.#uses.get(key) ?? 0;
    if (all.length > 0) this.#uses.set(key, use + 1);
    return all[use] ?? all[0];
  }

  #poseAt(node: KeyNode, time: number): number[] {
    const fallback = this.#defaults.get(node) ?? [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
    const rotation = node.rotation?.at(time) ?? fallback.slice(3, 7);
    return [
      ...valuesAt(node.position, time, fallback.slice(0, 3)),
      ...rotation,
      ...valuesAt(node.scale, time, fallback.slice(7)),
    ];
  }

  /** The node and those above it. */
  #lineOf(node: KeyNode | undefined): KeyNode[] {
    const line = new Set<KeyNode>();
    for (let each = node; each && !line.has(each); each = this.#parentOf(each)) line.add(each);
    return [...line];
  }

  #add(key: KeyNode, parent: number, parentWorld: Matrix4): void {
    const place = `node ${quote(key.name)}`;
    const object = this.#objectOf(key);
    const own = !object ? parentWorld : 'soup' in object ? object.axes : new Matrix4().setPosition(...object.position);
    this.#defaults.set(key, poseOfMatrix(parentWorld.clone().invert().multiply(own)));
    if (key.kind === 'target' && !this.#children.has(key)) return;
    const rest = this.#poseAt(key, this.#start);
    const node = this.#builder.addNode({ name: key.name, parent, ...transformOfPose(rest) }, place);
    const curves = curvesOf(key);
    if (curves.length > 0)
      this.motions.push({
        curves,
        targets: poseTargets([node], rest),
        sample: (time, out) => out.set(this.#poseAt(key, time)),
      });
    const world = matrixOf(transformOfPose(rest)).premultiply(parentWorld);
    if (object && 'soup' in object) {
      // A mirrored object's vertices were saved mirrored once more.
      const mirror = new Matrix4().makeScale(object.axes.determinant() < 0 ? -1 : 1, 1, 1);
      const pivot = new Matrix4().makeTranslation(new Vector3(...key.pivot).negate());
      const stays = this.#asWritten.has(key.object) && world.determinant() !== 0;
      this.#attach(
        node,
        object,
        stays ? world.clone().invert() : pivot.multiply(mirror).multiply(object.axes.clone().invert()),
      );
    } else if (object) this.#addFitting(object, node, key);
    for (const child of this.#children.get(key) ?? []) this.#add(child, node, world);
  }

  #addLoose(object: MeshObject | Fitting): void {
    const { name } = object;
    const place = `object ${quote(name)}`;
    if ('soup' in object) this.#attach(this.#builder.addNode({ name, parent: -1 }, place), object);
    else {
      const { position, target = position, roll, data } = object;
      const rotation = aimed(new Vector3(...position), new Vector3(...target), roll).toArray();
      this.#builder.addNode({ name, parent: -1, position, rotation, ...data }, place);
    }
  }

  #attach(node: number, object: MeshObject, transform?: Matrix4): void {
    const builder = this.#builder;
    const place = `object ${quote(object.name)}`;
    const variants = remember(this.#built, object, () => new Map<string, Piece[]>());
    const pieces = remember(variants, String(transform?.elements), () =>
      builder.addSoup({ ...object.soup, transform }, place),
    );
    const materialOf = (part: number) => {
      const source = this.#materials.get(object.materials[part]);
      return source && remember(this.#materialNumbers, source, () => builder.materials.add(source));
    };
    builder.attach(node, pieces, materialOf, place);
  }

  /** A child of its own does the turning, since what hangs from a camera's or a light's node only moves with it. */
  #addFitting(object: Fitting, parent: number, key: KeyNode): void {
    this.#built.set(object, new Map());
    const { name, position, target = position, roll, data } = object;
    const [eyeLine, targetLine] = [key, this.#targets.get(key.object)].map((node) => this.#lineOf(node));
    const worldAt = (line: KeyNode[], time: number) =>
      line.reduce(
        (world, node) => world.premultiply(matrixOf(transformOfPose(this.#poseAt(node, time)))),
        new Matrix4(),
      );
    const rotationAt = (time: number) => {
      const [x, y, z, ...rest] = poseOfMatrix(worldAt(eyeLine, time));
      const point =
        targetLine.length > 0 ? new Vector3().setFromMatrixPosition(worldAt(targetLine, time)) : new Vector3(...target);
      const turn = aimed(new Vector3(x, y, z), point, valuesAt(key.roll, time, [roll])[0]);
      return turn.premultiply(new Quaternion().fromArray(rest).invert()).toArray();
    };
    const rest = rotationAt(this.#start);
    const node = this.#builder.addNode({ name, parent, rotation: rest, ...data }, `node ${quote(name)}`);
    const curves = object.target ? [...eyeLine, ...targetLine].flatMap(curvesOf) : [];
    const targets = [{ nodes: [node], property: 'rotation', rest }];
    if (curves.length > 0) this.motions.push({ curves, targets, sample: (time, out) => out.set(rotationAt(time)) });
  }
}

const keyOf = (isMesh: boolean, name: string): string => `${isMesh} ${name}`;

function aimed(eye: Vector3, target: Vector3, roll: number): Quaternion {
  const bank = new Quaternion().setFromAxisAngle(UP, (-roll * Math.PI) / 180);
  return new Quaternion(...aim(eye, target, UP)).multiply(bank);
}
