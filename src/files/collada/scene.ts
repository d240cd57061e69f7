import { quote } from '../faults.ts';
import type { ModelBuilder } from '../model-builder.ts';
import { remember } from '../remember.ts';
import type { Element } from '../xml.ts';
import type { ColladaMorph, ColladaSkin } from './controllers.ts';
import { type ColladaDocument, nameOf, placeOf } from './document.ts';
import { cameraOf, lightOf } from './fittings.ts';
import { Meshes } from './meshes.ts';
import { productOf, type Step, stepsOf } from './transforms.ts';

const INSTANCES = /^instance_(geometry|controller|camera|light)$/;

/** Adds the shown scene's nodes to the model. */
export class Scene {
  /** The model's nodes for each `<node>`: more than one if it is instanced. */
  readonly placed = new Map<Element, { nodes: number[]; steps: Step[] }>();
  /** By the source of a morph's weights. */
  readonly morphed = new Map<Element, { nodes: number[]; morph: ColladaMorph }>();
  readonly #document: ColladaDocument;
  readonly #builder: ModelBuilder;
  readonly #meshes: Meshes;
  readonly #children = new Map<Element, Element[]>();
  readonly #skinned: { node: number; copy: number; skin: ColladaSkin; instance: Element }[] = [];

  constructor(document: ColladaDocument, builder: ModelBuilder) {
    this.#document = document;
    this.#builder = builder;
    this.#meshes = new Meshes(document, builder);
    const url = document.root.child('scene', 'instance_visual_scene')?.attributes.url;
    const scene = document.find(url, 'visual_scene') ?? document.library('visual_scenes', 'visual_scene')[0];
    if (!scene) {
      for (const geometry of document.library('geometries', 'geometry'))
        this.#meshes.attach(
          builder.addNode({ name: nameOf(geometry), parent: -1 }, placeOf(geometry)),
          geometry,
          geometry,
        );
      return;
    }
    this.#count(scene, new Map(), 0);
    for (const node of this.#childrenOf(scene)) this.#add(node, -1);
    this.#bindSkins();
  }

  #resolve(instance: Element): Element | undefined {
    const { url = '' } = instance.attributes;
    const kinds = /geometry|controller/.test(instance.name)
      ? ['geometry', 'controller']
      : [instance.name.slice('instance_'.length)];
    const found = this.#document.find(url, ...kinds);
    if (!found)
      this.#builder.warn('reference', `<${instance.name}> refers to ${quote(url)}, which is not in the file.`);
    return found;
  }

  #childrenOf(node: Element): Element[] {
    return remember(this.#children, node, () =>
      node.children.flatMap((each) =>
        each.name === 'node' ? each : (each.name === 'instance_node' && this.#resolve(each)) || [],
      ),
    );
  }

  /** Instances of instances can ask for billions of nodes, so they are counted before any is made. */
  #count(node: Element, counts: Map<Element, number>, depth: number): number {
    const known = counts.get(node);
    if (known === 0) throw this.#document.fault(node, `${quote(nameOf(node))} holds an instance of itself`);
    if (known) return known;
    this.#builder.faults.limit('nodeDepth', depth, placeOf(node));
    counts.set(node, 0);
    let count = 1;
    for (const child of this.#childrenOf(node)) count += this.#count(child, counts, depth + 1);
    this.#builder.faults.limit('nodes', count, placeOf(node));
    counts.set(node, count);
    return count;
  }

  #add(element: Element, parent: number): void {
    const builder = this.#builder;
    const place = placeOf(element);
    const { nodes, steps } = remember(this.placed, element, () => ({
      nodes: [],
      steps: stepsOf(element, this.#document),
    }));
    const matrix = steps.length > 0 ? productOf(steps).elements : undefined;
    const node = builder.addNode({ name: nameOf(element), parent, matrix }, place);
    nodes.push(node);
    const instances = element.children.filter(({ name }) => INSTANCES.test(name));
    for (const instance of instances) {
      const source = this.#resolve(instance);
      if (!source) continue;
      const holder = instances.length > 1 ? builder.addNode({ name: nameOf(source), parent: node }, place) : node;
      const data = builder.model.nodes[holder];
      if (source.name === 'camera') data.camera = cameraOf(source);
      else if (source.name === 'light') data.light = lightOf(source);
      else {
        const { skin, morph } = this.#meshes.attach(holder, instance, source);
        if (skin) this.#skinned.push({ node: holder, copy: nodes.length - 1, skin, instance });
        if (morph) remember(this.morphed, morph.source, () => ({ nodes: [], morph })).nodes.push(holder);
        data.weights = morph?.weights;
      }
    }
    for (const child of this.#childrenOf(element)) this.#add(child, node);
  }

  #bindSkins(): void {
    const builder = this.#builder;
    const names = new Map<Element | undefined, Map<string | undefined, Element>>();
    /** The nodes from a skeleton's root down, or all, by whatever a joint may be called. */
    const namesBelow = (root: Element | undefined) =>
      remember(names, root, () => {
        const below = new Set(root ? [root] : this.placed.keys());
        for (const node of below) for (const child of this.#childrenOf(node)) below.add(child);
        const nodes = [...below].reverse();
        return new Map(
          ['name', 'id', 'sid'].flatMap((key) => nodes.map((node) => [node.attributes[key], node] as const)),
        );
      });
    for (const { node, copy, skin, instance } of this.#skinned) {
      const roots = [...instance.all('skeleton').map(({ text }) => this.#document.find(text, 'node')), undefined];
      const joints = skin.joints.map((name) => {
        const root = roots.find((each) => namesBelow(each).has(name));
        const copies = this.placed.get(namesBelow(root).get(name) ?? instance)?.nodes;
        if (!copies) builder.warn('joint', `The joint ${quote(name)} is not in the scene, so its skin may look wrong.`);
        // Of an instanced skeleton's copies, the one that was added along with this mesh.
        return copies?.[copy] ?? copies?.[0] ?? node;
      });
      builder.model.nodes[node].skin = builder.addSkin(joints, skin.inverseBinds, placeOf(instance));
    }
  }
}
