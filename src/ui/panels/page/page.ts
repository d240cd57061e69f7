import { Vector3 } from 'three';
import type { Vec2 } from '../../../core/math.ts';
import type { Node } from '../../../core/node.ts';
import type { Observer } from '../../../scene/observer.ts';
import { placementOf } from '../../../scene/placement.ts';
import type { Shows } from '../shows.ts';
import type { Surface } from '../surface/surface.ts';
import { Floating } from './floating.ts';
import { Layer } from './layer.ts';
import { Twin } from './twin.ts';

/** Of the panels in the world, only the nearest are in the page's order of tabbing. */
const MOST_TWINS = 8;
/** Frames between choices of the nearest. */
const INTERVAL = 30;

/** All the HTML of one engine's panels. It adds nothing to the page while there are none. */
export class Page {
  readonly windows = new Map<Node, Floating>();
  readonly #shows: Shows;
  readonly #observer: Observer;
  readonly #canvas: HTMLElement;
  readonly #twins = new Map<Surface, Twin>();
  /** A window that is closed comes back where it was. */
  readonly #places = new WeakMap<Node, Vec2 | null>();
  #layer: Layer | null = null;
  #version = -1;
  #frames = 0;

  constructor(shows: Shows, observer: Observer, canvas: HTMLElement) {
    this.#shows = shows;
    this.#observer = observer;
    this.#canvas = canvas;
  }

  update(): void {
    const { onPage, surfaces, version } = this.#shows;
    if (onPage.size + surfaces.size === 0) {
      if (this.#layer) this.dispose();
      return;
    }
    this.#layer ??= new Layer(this.#canvas);
    const layer = this.#layer;
    const isDue = version !== this.#version || this.#frames++ % INTERVAL === 0;
    this.#version = version;
    if (isDue || onPage.size > 0)
      layer.follow([...onPage.values()].filter(({ node }) => !this.windows.get(node)?.place));
    if (isDue) this.#chooseTwins(layer);
    for (const twin of this.#twins.values()) twin.update();
    for (const node of this.windows.keys()) if (!onPage.has(node)) this.#shut(node);
    for (const [node, model] of onPage) {
      if (!this.windows.has(node)) this.windows.set(node, new Floating(layer, model, this.#places.get(node) ?? null));
      this.windows.get(node)?.update(model);
    }
  }

  #chooseTwins(layer: Layer): void {
    const { camera } = this.#observer;
    const eye = camera && placementOf(camera);
    const farness = (surface: Surface): number => {
      if (surface.face.typing || surface.face.pointers.size > 0 || this.#twins.get(surface)?.hasFocus) return -1;
      if (eye?.sector !== surface.sector) return Infinity;
      return new Vector3().setFromMatrixPosition(surface.toWorld).distanceTo(eye.position);
    };
    const near = [...this.#shows.surfaces.values()]
      .map((surface) => ({ surface, distance: farness(surface) }))
      .filter(({ distance }) => distance < Infinity)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_TWINS)
      .map(({ surface }) => surface);
    for (const [surface, twin] of this.#twins)
      if (!near.includes(surface) && this.#twins.delete(surface)) twin.dispose();
    for (const surface of near) if (!this.#twins.has(surface)) this.#twins.set(surface, new Twin(layer, surface));
  }

  #shut(node: Node): void {
    const floating = this.windows.get(node);
    this.#places.set(node, floating?.place ?? null);
    this.windows.delete(node);
    floating?.dispose();
  }

  dispose(): void {
    for (const node of this.windows.keys()) this.#shut(node);
    for (const twin of this.#twins.values()) twin.dispose();
    this.#twins.clear();
    this.#layer?.host.remove();
    this.#layer = null;
  }
}
