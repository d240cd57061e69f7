import {
  QuadMesh,
  RenderTarget,
  SRGBColorSpace,
  type Texture as ThreeTexture,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Engine } from '../../engine.ts';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { Graphics } from '../../render/graphics.ts';
import { CameraTexture } from '../../scene/components.ts';
import type { Widget } from '../panels/model.ts';
import type { Page } from '../panels/page/page.ts';
import type { PanelMaterials, Showing } from './panel-materials.ts';

interface Copy {
  readonly target: RenderTarget;
  image: ThreeTexture | null;
  /** The count of frames drawn when it was taken. */
  frames: number;
  busy: boolean;
}

/** Fills the images of panels on the page. They are read back from the GPU, which alone has every kind of texture. */
export class PagePictures {
  readonly #engine: Engine;
  readonly #page: Page;
  readonly #copies = new Map<HTMLCanvasElement, Copy>();
  #quad: (QuadMesh & Showing) | null = null;

  constructor(engine: Engine, page: Page) {
    this.#engine = engine;
    this.#page = page;
  }

  update(tools: DrawerTools, materials: () => PanelMaterials): void {
    for (const [canvas, { target, busy }] of this.#copies)
      if (!canvas.isConnected && !busy && this.#copies.delete(canvas)) target.dispose();
    for (const { window } of this.#page.windows.values()) {
      for (const widget of window.model.images) {
        this.#quad ??= Object.assign(new QuadMesh(materials().copy), { image: null });
        this.#refresh(window.elementOf(widget.node) as HTMLCanvasElement, widget, window.model.values.width, tools);
      }
    }
  }

  #refresh(canvas: HTMLCanvasElement, { values }: Widget<'image'>, mostWidth: number, tools: DrawerTools): void {
    const [engine, { texture }] = [this.#engine, values];
    const image = texture && tools.image(texture);
    const copy = this.#copies.get(canvas) ?? {
      target: new RenderTarget(1, 1, { depthBuffer: false, colorSpace: SRGBColorSpace }),
      image: null,
      frames: 0,
      busy: false,
    };
    this.#copies.set(canvas, copy);
    if (copy.busy) return;
    if (!image) {
      if (copy.image) canvas.getContext('2d')?.reset();
      copy.image = null;
      return;
    }
    const size = image.image as { width: number; height: number };
    const fit = Math.min(mostWidth / size.width, values.height / size.height) * Math.min(devicePixelRatio, 2);
    const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * fit), 1));
    const { frames } = engine.get(Graphics).stats;
    const isNew = image !== copy.image || width !== copy.target.width || height !== copy.target.height;
    const isLive = (): boolean =>
      engine.world.queryDrawn(CameraTexture).some((node) => node.drawn(CameraTexture)?.texture === texture);
    if (!isNew && (frames === copy.frames || !isLive())) return;
    Object.assign(copy, { image, frames, busy: true });
    copy.target.setSize(width, height);
    const work = this.#read(tools.renderer, copy)
      .then((pixels) => {
        Object.assign(canvas, { width, height }).getContext('2d')?.putImageData(pixels, 0, 0);
      })
      // A read fails when the device is lost. The renderer reports that, and the next device takes a new copy.
      .catch(() => {})
      .finally(() => Object.assign(copy, { busy: false }));
    // Waiting for a running camera would never end.
    if (isNew || !engine.running) void engine.track(work);
  }

  async #read(renderer: WebGPURenderer, { target, image }: Copy): Promise<ImageData> {
    const { width, height } = target;
    const before = renderer.getRenderTarget();
    renderer.setRenderTarget(target);
    Object.assign(this.#quad as QuadMesh, { image }).render(renderer);
    renderer.setRenderTarget(before);
    const bytes = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    const [pixels, row, isWebGl] = [new ImageData(width, height), width * 4, 'isWebGLBackend' in renderer.backend];
    for (let y = 0; y < height; y++)
      pixels.data.set(bytes.subarray(y * row, (y + 1) * row), (isWebGl ? height - 1 - y : y) * row);
    return pixels;
  }

  dispose(): void {
    for (const { target } of this.#copies.values()) target.dispose();
  }
}
