import type { ComponentValues } from '../core/component.ts';
import { UNSAVED } from '../core/facts.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';
import { changedKeys } from '../core/schema.ts';
import type { World } from '../core/world.ts';
import { savedNodes } from '../saving/world/scope.ts';
import { Camera, Look } from '../scene/components.ts';
import { Cut } from '../scene/inside.ts';
import { Exploded, Slide } from './components.ts';

export interface Slides {
  /** The one whose parts, cuts and caption are on show. It stays when the camera moves on. */
  readonly current: Node | null;
  /** Shows a slide, and goes to its camera unless `camera` is false. Null shows the world as it is. */
  show(slide: Node | null, options?: { camera?: boolean }): void;
  /** Each returns false, and does nothing, at its end of the row. */
  next(): boolean;
  previous(): boolean;
}

/** `engine.get(Slides)`, once the plugin `present()` is installed. */
export const Slides: Point<Slides> = defineService('slides');

/** The saved views, in the order of the tree. */
export function slidesOf(world: World): Node[] {
  const slides = world.query(Slide, Camera).filter(({ tags }) => !tags.includes(UNSAVED));
  if (slides.length < 2) return slides;
  const [{ parent }, all] = [slides[0], new Set(slides)];
  const inOrder = parent && slides.every((slide) => slide.parent === parent) ? parent.children : world.store.subtree(0);
  return inOrder.filter((node) => all.has(node));
}

export type SlideState = Pick<ComponentValues<typeof Slide>, 'hidden' | 'isolated' | 'cuts' | 'exploded'>;

/** What is now hidden, isolated, cut and exploded, as the fields of a `Slide`. */
export function slideState(world: World): SlideState {
  const nodes = savedNodes(world, undefined);
  return {
    hidden: nodes.filter((node) => !node.visible && !node.has(Cut)),
    isolated: nodes.filter((node) => node.get(Look)?.isolate),
    cuts: nodes
      .filter((node) => node.visible && node.has(Cut))
      .map((node) => ({ node, position: node.position, rotation: node.rotation, scale: node.scale })),
    exploded: nodes.flatMap((node) => {
      const amount = node.get(Exploded)?.amount;
      return amount ? { node, amount } : [];
    }),
  };
}

/** For each node that any slide lists, how it is on one of them. */
export interface Staging {
  visible: Map<Node, boolean>;
  isolated: Map<Node, boolean>;
  poses: SlideState['cuts'];
  amounts: Map<Node, number>;
}

export function stagingOf(slide: Node): Staging {
  const all = slide.world.query(Slide).flatMap((node) => node.get(Slide) ?? []);
  const own = slide.get(Slide) ?? Slide.schema.defaults;
  const table = <Value>(read: (state: SlideState) => [Node | null, Value][], otherwise: Value): [Node, Value][] =>
    [...all.flatMap(read).map(([node]): [Node | null, Value] => [node, otherwise]), ...read(own)].filter(
      (entry): entry is [Node, Value] => !!entry[0]?.alive,
    );
  return {
    visible: new Map([
      ...table<boolean>(({ hidden }) => hidden.map((node) => [node, false]), true),
      ...table<boolean>(({ cuts }) => cuts.map(({ node }) => [node, true]), false),
    ]),
    isolated: new Map(table<boolean>(({ isolated }) => isolated.map((node) => [node, true]), false)),
    poses: own.cuts.filter(({ node }) => node?.alive),
    amounts: new Map(table(({ exploded }) => exploded.map(({ node, amount }) => [node, amount]), 0)),
  };
}

/** The writes that would make the world itself look as a slide does. */
export function changesFor(slide: Node): (() => unknown)[] {
  const { visible, isolated, poses, amounts } = stagingOf(slide);
  const moved = poses.filter(({ node, ...pose }) => {
    const { position, rotation, scale } = node as Node;
    return changedKeys(pose, { position, rotation, scale }).length > 0;
  });
  return [
    ...[...visible]
      .filter(([node, on]) => node.visible !== on)
      .map(
        ([node, on]) =>
          () =>
            (node.visible = on),
      ),
    ...[...isolated]
      .filter(([node, on]) => !!node.get(Look)?.isolate !== on)
      .map(
        ([node, on]) =>
          () =>
            node.set(Look, { isolate: on || null }),
      ),
    ...[...amounts]
      .filter(([node, amount]) => (node.get(Exploded)?.amount ?? 0) !== amount)
      .map(
        ([node, amount]) =>
          () =>
            node.set(Exploded, { amount }),
      ),
    ...moved.map(
      ({ node, position, rotation, scale }) =>
        () =>
          node
            ?.setPosition(...position)
            .setRotation(...rotation)
            .setScale(...scale),
    ),
  ];
}
