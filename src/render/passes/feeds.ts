import { RenderTarget, SRGBColorSpace, type Texture as ThreeTexture, type WebGPURenderer } from 'three/webgpu';
import type { Clock } from '../../core/clock.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { CameraTexture } from '../../scene/components.ts';
import type { Texture } from '../../scene/texture.ts';
import { type View, viewOf } from '../../scene/view.ts';
import { isCall } from '../batching/draw-lists.ts';
import type { GpuTexture, Textures } from '../gpu/textures.ts';
import type { Sight, Size } from '../portals/sight.ts';
import type { Features } from '../quality.ts';
import { Picture } from './picture.ts';

/** A camera that sees its own picture shows the one before, so a change takes some frames to go down the tunnel. */
const ECHOES = 8;

/** One camera's picture on its way into a texture. The scene reads `image` while it is drawn elsewhere. */
export class Feed {
  readonly picture: Picture;
  readonly size: Size;
  readonly copy: GpuTexture;
  /** Null while its camera is hidden. */
  view: View | null = null;
  rate = 0;
  /** The beat of its rate in which it was last drawn. */
  beat = Number.NaN;
  /** How many times it has been drawn since the world last changed. */
  repeats = 0;
  /** Whether any view of the last frame had it. */
  shown = false;
  seesItself = false;
  #isBlank = true;
  readonly #image: ThreeTexture | null;
  readonly #output: RenderTarget;

  constructor({ renderer, features }: FeedParts, copy: GpuTexture, size: Size) {
    this.copy = copy;
    this.size = size;
    this.#image = copy.current;
    this.#output = new RenderTarget(...size, { depthBuffer: false, colorSpace: SRGBColorSpace });
    this.picture = new Picture(renderer, features, this.#output);
  }

  /** An edit to the texture brings its own image back. */
  serves([width, height]: Size): boolean {
    return this.copy.current === this.#image && width === this.size[0] && height === this.size[1];
  }

  /** How many times to draw it in this frame: a first picture of itself would otherwise show a blank screen. */
  get takes(): number {
    return this.#isBlank && this.seesItself ? ECHOES / 2 : 1;
  }

  /** Copied, since three turns a render target over on WebGL2, and our images are all upright. */
  deliver(renderer: WebGPURenderer): void {
    this.#isBlank = false;
    if (this.#image) renderer.copyTextureToTexture(this.#output.texture, this.#image);
  }

  dispose(): void {
    this.picture.dispose();
    this.#output.dispose();
  }
}

interface FeedParts {
  world: World;
  clock: Clock;
  renderer: WebGPURenderer;
  features: Features;
  textures: Textures;
}

/** The cameras that draw into textures. One is drawn only if it is out of date, due, and shown by some view. */
export class Feeds {
  readonly #parts: FeedParts;
  readonly #feeds = new Map<Texture, Feed>();

  constructor(parts: FeedParts) {
    this.#parts = parts;
  }

  /** The views of those that are shown but not drawn in this frame. */
  get resting(): View[] {
    return [...this.#feeds.values()].flatMap((feed) =>
      feed.shown && feed.view && !this.#isDue(feed) ? feed.view : [],
    );
  }

  /** Follows the world's cameras. `usable` names those that cannot be drawn. */
  update(usable: (view: View) => boolean): void {
    const { world, textures } = this.#parts;
    const nodes = world.queryDrawn(CameraTexture);
    if (nodes.length + this.#feeds.size === 0) return;
    // Of several cameras on one texture, the latest that is shown has it.
    const cameras = new Map<Texture, Node>();
    for (const node of nodes) {
      const texture = node.drawn(CameraTexture)?.texture;
      if (texture && (node.shown || !cameras.has(texture))) cameras.set(texture, node);
    }
    for (const [texture, feed] of this.#feeds) {
      if (cameras.has(texture)) continue;
      feed.dispose();
      this.#feeds.delete(texture);
      textures.edited(texture);
    }
    for (const [texture, node] of cameras) {
      const { width, height, rate } = node.drawn(CameraTexture) ?? CameraTexture.schema.defaults;
      let feed = this.#feeds.get(texture);
      if (!feed?.serves([width, height])) {
        feed?.dispose();
        feed = new Feed(this.#parts, textures.takeOver(texture, width, height), [width, height]);
        this.#feeds.set(texture, feed);
      }
      const view = node.shown && viewOf(node, width / height);
      feed.view = view && usable(view) ? { ...view, aside: true } : null;
      feed.rate = rate;
    }
  }

  /** Takes in whether the world has changed, and returns whether one that was shown is waiting to be drawn. */
  want(changed: boolean): boolean {
    let waiting = false;
    for (const feed of this.#feeds.values()) {
      if (changed) feed.repeats = 0;
      waiting ||= feed.shown && this.#isDue(feed);
    }
    return waiting;
  }

  beginFrame(): void {
    for (const feed of this.#feeds.values()) feed.shown = false;
  }

  /** Those that are due, and that some culled sights are the first in this frame to show. */
  shownIn(sights: readonly Sight[]): Feed[] {
    if (this.#feeds.size === 0) return [];
    const bound = new Set<GpuTexture>();
    for (const { list } of sights.flatMap(({ layers }) => layers.flatMap((layer) => [layer, ...layer.guests])))
      for (const step of list.calls) if (isCall(step)) for (const copy of step.batch.style.textures) bound.add(copy);
    const found: Feed[] = [];
    for (const feed of this.#feeds.values()) {
      const isBound = bound.has(feed.copy) || feed.copy.asked;
      if (feed.shown) feed.seesItself ||= isBound;
      else if (isBound) {
        feed.shown = true;
        if (!this.#isDue(feed)) continue;
        feed.seesItself = false;
        found.push(feed);
      }
    }
    return found;
  }

  /** Ends a frame in which these were drawn. */
  drawn(feeds: readonly Feed[]): void {
    for (const feed of feeds) Object.assign(feed, { beat: this.#beatOf(feed), repeats: feed.repeats + 1 });
    for (const { copy } of this.#feeds.values()) copy.asked = false;
  }

  #beatOf({ rate }: Feed): number {
    const { time, paused } = this.#parts.clock;
    return rate > 0 && !paused ? Math.floor(time * rate + 1e-6) : Number.NaN;
  }

  #isDue(feed: Feed): boolean {
    return feed.view !== null && feed.repeats < (feed.seesItself ? ECHOES : 1) && this.#beatOf(feed) !== feed.beat;
  }

  dispose(): void {
    for (const feed of this.#feeds.values()) feed.dispose();
  }
}
