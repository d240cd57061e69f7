import { Matrix4 } from 'three';
import type { Baker, Motion } from '../curves/baker.ts';
import { type Curve, spanOf } from '../curves/curve.ts';
import { poseOfMatrix, poseTargets } from '../curves/pose.ts';
import type { ClipData } from '../model-data.ts';
import { remember } from '../remember.ts';
import type { Element } from '../xml.ts';
import { type ColladaDocument, nameOf } from './document.ts';
import { readSampler } from './samplers.ts';
import type { Scene } from './scene.ts';
import { productOf } from './transforms.ts';

/** Curves for some numbers of a node's transform or of a morph's weights. */
interface Channel {
  /** The `<node>`, or the source of the weights. */
  owner: Element;
  /** The transform, or that source again. */
  element: Element;
  /** The first of its numbers that is driven. */
  first: number;
  curves: Curve[];
}

const MEMBERS = ['X', 'Y', 'Z', 'ANGLE'];

/** Turns a file's animations into clips. */
export class Animations {
  readonly #document: ColladaDocument;
  readonly #scene: Scene;
  readonly #channels = new Map<Element, Channel[]>();
  /** The node of each transform. */
  readonly #owners = new Map<Element, Element>();

  constructor(document: ColladaDocument, scene: Scene) {
    this.#document = document;
    this.#scene = scene;
    for (const [node, { steps }] of scene.placed) for (const { element } of steps) this.#owners.set(element, node);
  }

  clips(baker: Baker): ClipData[] {
    const document = this.#document;
    const bake = (
      name: string,
      channels: Channel[],
      { start = '', end = '' }: Element['attributes'] = {},
    ): ClipData[] => {
      if (channels.length === 0) return [];
      baker.spend(channels.length * 100);
      const [first, last] = spanOf(channels.flatMap(({ curves }) => curves));
      const from = Number.isFinite(Number.parseFloat(start)) ? Number.parseFloat(start) : Math.min(0, first);
      const to = Number.parseFloat(end) > from ? Number.parseFloat(end) : last;
      return [baker.clip(name, from, to, this.#motions(channels))];
    };
    const listed = document.library('animation_clips', 'animation_clip').flatMap((clip) => {
      const animations = clip
        .all('instance_animation')
        .flatMap(({ attributes }) => document.find(attributes.url, 'animation') ?? []);
      return bake(
        nameOf(clip),
        [...new Set(animations)].flatMap((each) => this.#channelsOf(each)),
        clip.attributes,
      );
    });
    if (listed.length > 0) return listed;
    const animations = document.library('animations', 'animation');
    const all = animations.flatMap((each) => this.#channelsOf(each));
    // Animations that drive the same numbers cannot be meant to play together.
    const areRivals = new Set(all.map(({ element, first }) => `${element.at} ${first}`)).size < all.length;
    if (areRivals) return animations.flatMap((each) => bake(nameOf(each), this.#channelsOf(each)));
    return bake((animations.length === 1 && nameOf(animations[0])) || 'animation', all);
  }

  /** With those of the animations inside it. */
  #channelsOf(animation: Element): Channel[] {
    const document = this.#document;
    return remember(this.#channels, animation, () => [
      ...animation.all('channel').flatMap((channel) => {
        const target = this.#targetOf(channel.attributes.target ?? '');
        const curves = target ? readSampler(document.sourceOf(channel, animation), animation, document) : [];
        return target && curves.length > 0 ? { ...target, curves } : [];
      }),
      ...animation.all('animation').flatMap((inner) => this.#channelsOf(inner)),
    ]);
  }

  /** From an address such as `arm/rotateX.ANGLE`, `arm/matrix(3)(0)` or `weights(2)`. */
  #targetOf(address: string): Omit<Channel, 'curves'> | undefined {
    const [selector = '', member, index, row] = /\.(X|Y|Z|ANGLE)$|\((\d+)\)(?:\((\d+)\))?$/.exec(address) ?? [];
    const [id, ...path] = address.slice(0, address.length - selector.length).split('/');
    let element = this.#document.find(id, 'node', 'source', 'float_array', 'controller');
    for (const sid of path) element = element?.search(({ attributes }) => attributes.sid === sid);
    if (element?.name === 'float_array') {
      const array = element;
      element = [...this.#scene.morphed.keys()].find((source) => source.children.includes(array));
    }
    const owner = element && (this.#scene.morphed.has(element) ? element : this.#owners.get(element));
    const first = member ? MEMBERS.indexOf(member) : Number(index ?? 0) + Number(row ?? 0) * 4;
    return element && owner && { owner, element, first };
  }

  #motions(all: Channel[]): Motion[] {
    const byOwner = new Map<Element, Channel[]>();
    for (const channel of all) remember(byOwner, channel.owner, () => []).push(channel);
    return [...byOwner].flatMap(([owner, channels]): Motion | [] => {
      const curves = channels.flatMap((channel) => channel.curves);
      const morphed = this.#scene.morphed.get(owner);
      if (morphed) {
        const rest = morphed.morph.weights;
        const weights = [...rest];
        const targets = [{ nodes: morphed.nodes, property: 'weights', rest }];
        return { curves, targets, sample: (time, out) => out.set(driven(weights, channels, time)) };
      }
      const { nodes = [], steps: resting = [] } = this.#scene.placed.get(owner) ?? {};
      const steps = resting.map(({ element, values }) => {
        return { element, values: [...values], own: channels.filter((channel) => channel.element === element) };
      });
      const matrix = new Matrix4();
      function sample(time: number, out: Float64Array): void {
        for (const { values, own } of steps) driven(values, own, time);
        out.set(poseOfMatrix(productOf(steps, matrix)));
      }
      const onlyKeys = channels.every(({ element }) => element.name === 'matrix');
      return { curves, targets: poseTargets(nodes, poseOfMatrix(productOf(resting))), sample, onlyKeys };
    });
  }
}

function driven(values: number[], channels: Channel[], time: number): number[] {
  for (const { first, curves } of channels) {
    for (let i = 0; i < curves.length && first + i < values.length; i++) values[first + i] = curves[i].at(time);
  }
  return values;
}
