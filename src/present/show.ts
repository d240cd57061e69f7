import { MathUtils } from 'three';
import { Cameras } from '../cameras/service.ts';
import { UNSAVED } from '../core/facts.ts';
import type { Node } from '../core/node.ts';
import { OwnFields } from '../core/overrides.ts';
import type { Watched } from '../picking/pixels.ts';
import { Look } from '../scene/components.ts';
import { living } from '../scene/placement.ts';
import { HudText } from '../ui/text/components.ts';
import { Exploded, Slide } from './components.ts';
import { type Slides, slidesOf, stagingOf } from './slides.ts';
import { Veil } from './veil.ts';

/** For parts to come apart, or together. */
const EASE_SECONDS = 0.8;

/** Lays one slide at a time over the world. */
export class Show implements Slides {
  readonly #engine: Watched;
  readonly #veil = new Veil();
  #current: Node | null = null;
  /** The record that has been laid. */
  #laid: object | undefined;
  #camera: Node | null = null;
  #caption: Node | null = null;
  #easing: { node: Node; from: number; to: number }[] = [];
  #since = 0;

  constructor(engine: Watched) {
    this.#engine = engine;
  }

  get current(): Node | null {
    return living(this.#current)?.has(Slide) ? this.#current : null;
  }

  show(slide: Node | null, { camera = true }: { camera?: boolean } = {}): void {
    const { observer, clock, world } = this.#engine;
    if (slide) world.checkOwn(slide, 'slide');
    this.#current = slide;
    this.#lay();
    if (slide && camera) {
      const cameras = this.#engine.extensions(Cameras).at(-1);
      // A glide goes by the clock.
      if (cameras && !clock.paused) cameras.switchTo(slide);
      else observer.camera = slide;
    }
    this.#camera = observer.camera;
  }

  next(): boolean {
    return this.#go(1);
  }

  previous(): boolean {
    return this.#go(-1);
  }

  #go(step: number): boolean {
    const slides = slidesOf(this.#engine.world);
    const slide = slides[slides.indexOf(this.current as Node) + step];
    if (slide) this.show(slide);
    return slide !== undefined;
  }

  update(): void {
    const { observer, clock } = this.#engine;
    const { camera } = observer;
    if (camera !== this.#camera && camera?.has(Slide) && observer.chosen) this.#current = camera;
    this.#camera = camera;
    if (this.current?.get(Slide) !== this.#laid) this.#lay();
    if (this.#easing.length === 0) return;
    const share = clock.paused ? 1 : MathUtils.smoothstep(Math.abs(clock.time - this.#since), 0, EASE_SECONDS);
    for (const { node, from, to } of this.#easing)
      if (node.alive) this.#veil.lay(node, Exploded, { amount: MathUtils.lerp(from, to, share) });
    if (share === 1) this.#easing = [];
  }

  #lay(): void {
    const { world, clock } = this.#engine;
    const slide = this.current;
    const amounts = new Map(world.queryDrawn(Exploded).map((node) => [node, node.drawn(Exploded)?.amount ?? 0]));
    // The first slide is there at once, as a picture of it needs.
    const eases = this.#laid !== undefined;
    this.#veil.lift();
    this.#laid = slide?.get(Slide);
    this.#easing = [];
    this.#showCaption(slide?.get(Slide)?.caption ?? '');
    if (!slide) return;
    const staging = stagingOf(slide);
    for (const [node, visible] of staging.visible) this.#veil.lay(node, OwnFields, { visible });
    for (const [node, isolate] of staging.isolated) this.#veil.lay(node, Look, { isolate: isolate || null });
    for (const { node, ...pose } of staging.poses) this.#veil.lay(node as Node, OwnFields, pose);
    this.#easing = [...staging.amounts].map(([node, to]) => ({
      node,
      to,
      from: eases ? (amounts.get(node) ?? 0) : to,
    }));
    for (const { node, from } of this.#easing) this.#veil.lay(node, Exploded, { amount: from });
    this.#since = clock.time;
  }

  #showCaption(text: string): void {
    living(this.#caption)?.destroy();
    if (!text) return;
    const look = { size: 22, background: '#14171c', backgroundOpacity: 0.82, padding: 0.6, cornerRadius: 0.45 };
    const caption = HudText({ text, anchor: 'bottom', align: 'center', announce: true, ...look });
    this.#caption = this.#engine.world.spawn({ name: 'caption', tags: [UNSAVED] }, caption);
  }

  dispose(): void {
    this.#current = null;
    this.#lay();
  }
}
