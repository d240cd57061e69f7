import { Color, RenderTarget, type WebGPURenderer } from 'three/webgpu';
import type { Device } from '../../../render/gpu/device.ts';
import type { DirectTarget, OutputFrame, OutputNeeds, Presenter } from '../../../render/output.ts';
import type { Picture, ToneMapping } from '../../../render/passes/picture.ts';
import type { Vantage } from '../../vantage.ts';
import { EyeCameras } from './cameras.ts';
import { copyOf } from './copy.ts';
import { viewOfEyes } from './eyes.ts';
import { Finish } from './finish.ts';
import type { Layer, Surface } from './layer.ts';

/** What the session has for the present frame. */
export interface Wearer {
  readonly layer: Layer;
  readonly passthrough: boolean;
  /** Null outside the session's frames, and while tracking is lost. */
  pose: XRViewerPose | null;
  vantage(): Vantage | null;
}

interface XRBackend {
  setXRTarget(framebuffer: WebGLFramebuffer | null): void;
  gl: WebGL2RenderingContext;
  state: { bindFramebuffer(target: number, framebuffer: WebGLFramebuffer | null): void };
}

/** CSS pixels to a radian, which makes 16 px text about a degree high. */
const CSS_PIXELS = 850;
const NOTHING: OutputFrame = { shots: [], elsewhere: [], density: 1, windows: false, changed: false };

/** Draws to a session's layer. */
export class HeadsetPresenter implements Presenter {
  readonly #renderer: WebGPURenderer;
  readonly #backend: XRBackend;
  readonly #wearer: Wearer;
  readonly #finish: Finish;
  /** It stands for the layer's framebuffer, and holds no pixels of its own. */
  readonly #target: RenderTarget;
  #cameras: EyeCameras | null = null;
  #surface: Surface | null = null;
  #copy: { key: string; mesh: ReturnType<typeof copyOf> } | null = null;

  constructor({ renderer }: Device, wearer: Wearer) {
    this.#renderer = renderer;
    this.#backend = renderer.backend as unknown as XRBackend;
    this.#wearer = wearer;
    this.#finish = new Finish(renderer);
    const opaque = { isXRRenderTarget: true, _hasExternalTextures: false, _isOpaqueFramebuffer: true };
    this.#target = Object.assign(new RenderTarget(1, 1), opaque, { multiview: wearer.layer.multiview });
  }

  plan({ resolution, plain }: OutputNeeds): OutputFrame {
    const { pose, layer } = this.#wearer;
    const vantage = this.#wearer.vantage();
    this.#surface = null;
    if (!pose || !vantage) return NOTHING;
    for (const view of pose.views) view.requestViewportScale?.(Math.min(resolution, 1));
    const { gl, state } = this.#backend;
    const surface = layer.surfaceFor(pose.views, (framebuffer) => state.bindFramebuffer(gl.FRAMEBUFFER, framebuffer));
    // An emulator in mono gives its second view no room.
    const views = pose.views.filter((_, index) => surface.viewports[index].width > 0);
    const viewports = surface.viewports.filter(({ width }) => width > 0);
    if (views.length === 0) return NOTHING;
    this.#surface = { ...surface, viewports };
    if (this.#cameras?.cameras.length !== views.length)
      this.#cameras = new EyeCameras(this.#renderer, views.length, layer.multiview);
    this.#cameras.fit(this.#surface);
    const view = viewOfEyes({ transform: pose.transform, views }, vantage, viewports[0].height);
    const { pixel } = view.head;
    const whole = [(view.right - view.left) / pixel, (view.top - view.bottom) / pixel] as const;
    const shots =
      plain && surface.framebuffer
        ? [{ view, size: [Math.round(whole[0]), Math.round(whole[1])] as const }]
        : view.eyes.map((eye, index) => ({
            view: eye,
            size: [viewports[index].width, viewports[index].height] as const,
          }));
    return { ...NOTHING, shots, density: 1 / (pixel * CSS_PIXELS), changed: true };
  }

  direct(toneMapping: ToneMapping, draw: (to: DirectTarget) => void): void {
    const cameras = this.#cameras as EyeCameras;
    const to: DirectTarget = {
      target: this.#target,
      camera: (view, origin) => cameras.show(view, origin),
      clearColor: (background) => {
        const { r, g, b } = new Color(...background).convertLinearToSRGB();
        return [r, g, b, this.#wearer.passthrough ? 0 : 1];
      },
    };
    this.#onLayer(() => this.#finish.during(toneMapping, () => draw(to)));
  }

  present(pictures: readonly Picture[], toneMapping: ToneMapping): void {
    const [renderer, cameras] = [this.#renderer, this.#cameras];
    if (!this.#surface || !cameras) return;
    const key = `${toneMapping} ${pictures.map(({ current }) => current.texture.id)}`;
    if (this.#copy?.key !== key) {
      this.#dropCopy();
      const { layer, passthrough } = this.#wearer;
      const clearDepth = passthrough ? cameras.depths.far : null;
      this.#copy = { key, mesh: copyOf(pictures, { toneMapping, multiview: layer.multiview, clearDepth }) };
    }
    const { mesh } = this.#copy;
    renderer.autoClear = false;
    this.#onLayer(() => renderer.render(mesh, cameras));
  }

  #onLayer(draw: () => void): void {
    const [renderer, target] = [this.#renderer, this.#target];
    const { framebuffer, size } = this.#surface as Surface;
    target.setSize(...size);
    // Shaders take an eye's size from it.
    target.viewport.copy((this.#cameras as EyeCameras).cameras[0].viewport);
    this.#backend.setXRTarget(framebuffer);
    renderer.setOutputRenderTarget(framebuffer && target);
    renderer.setRenderTarget(framebuffer && target);
    try {
      draw();
    } finally {
      renderer.setOutputRenderTarget(null);
      renderer.setRenderTarget(null);
      this.#backend.setXRTarget(null);
    }
  }

  #dropCopy(): void {
    this.#copy?.mesh.material.dispose();
    this.#copy?.mesh.geometry.dispose();
    this.#copy = null;
  }

  dispose(): void {
    this.#dropCopy();
    this.#target.dispose();
  }
}
