import { Color, type WebGPURenderer } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { View } from '../../scene/view.ts';
import type { DrawList, DrawLists, Submitted } from '../batching/draw-lists.ts';
import type { CanvasSize } from '../canvas.ts';
import type { Pass } from '../extensions.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import type { Surroundings } from '../lighting/surroundings.ts';
import type { Features } from '../quality.ts';
import type { ShaderData } from '../shading/shared.ts';
import { depthRanges } from './depth-ranges.ts';
import { OUTPUT, orderPasses, SCENE } from './order.ts';
import { Picture, type ToneMapping } from './picture.ts';

export interface FrameTotals extends Submitted {
  visible: number;
}

interface PainterParts {
  renderer: WebGPURenderer;
  features: Features;
  lists: DrawLists;
  data: ShaderData;
  surroundings: Surroundings;
  reporter: Reporter;
}

/** One view, culled and ready to draw. */
interface Plan {
  view: View;
  picture: Picture;
  /** Left, top, width and height on the canvas. */
  pixels: [number, number, number, number];
  ranges: { range: View; list: DrawList }[];
}

/** Runs the passes over each view, and puts the pictures on the canvas. */
export class Painter {
  /** In the order that they run. */
  passes: readonly Pass[] = [SCENE, OUTPUT];
  readonly #parts: PainterParts;
  readonly #camera: ViewCamera;
  readonly #pictures: Picture[] = [];
  #plans: Plan[] = [];
  #density = 1;

  constructor(parts: PainterParts) {
    this.#parts = parts;
    this.#camera = new ViewCamera(parts.renderer);
  }

  setPasses(added: readonly Pass[]): void {
    this.passes = orderPasses(added, ({ name, before, after }) => {
      const message = `pass "${name}" runs last, as it has no place beside "${after ?? before}"`;
      this.#parts.reporter.warn('unknown-pass', message, 'renderer');
    });
    for (const picture of this.#pictures) picture.forgetEffects();
  }

  cull(views: readonly View[], size: CanvasSize): void {
    const { renderer, features, lists } = this.#parts;
    const readsDepth = this.passes.some(({ effect }) => effect);
    for (const picture of this.#pictures.splice(views.length)) picture.dispose();
    this.#density = size.density;
    this.#plans = views.map((view, index) => {
      this.#pictures[index] ??= new Picture(renderer, features);
      const [picture, pixels] = [this.#pictures[index], pixelsOf(view, size)];
      picture.begin(pixels[2], pixels[3], readsDepth);
      const ranges = features.reversedDepth ? [view] : depthRanges(view);
      return {
        view,
        picture,
        pixels,
        ranges: ranges.map((range) => ({ range, list: lists.cull(range, 'color', [pixels[2], pixels[3]]) })),
      };
    });
  }

  /** Builds and uploads what the views need, until `deadline`. Returns whether that is done. */
  warm(origin: Vec3, toneMapping: ToneMapping, deadline: number): boolean {
    const { renderer, lists } = this.#parts;
    for (const { picture, ranges } of this.#plans) {
      for (const { range, list } of ranges) {
        if (!lists.warm(renderer, picture.scene, this.#camera.show(range, origin), list, deadline)) return false;
      }
    }
    // Last, since it blanks the canvas.
    for (const plan of this.#plans) {
      if (plan.picture.canPresent(toneMapping)) continue;
      this.#finish(plan, origin, toneMapping);
      plan.picture.current = plan.picture.scene;
    }
    return true;
  }

  paint(origin: Vec3, toneMapping: ToneMapping): FrameTotals {
    const totals = { drawCalls: 0, trianglesDrawn: 0, visible: 0 };
    const coversCanvas = this.#plans[0]?.view.viewport.every((value, i) => value === (i < 2 ? 0 : 1));
    if (!coversCanvas) this.#clearCanvas();
    for (const plan of this.#plans) {
      this.#drawScene(plan, origin, totals);
      this.#finish(plan, origin, toneMapping);
    }
    return totals;
  }

  #drawScene({ picture, pixels: [, , width, height], ranges }: Plan, origin: Vec3, totals: FrameTotals): void {
    const { renderer, lists, data, surroundings } = this.#parts;
    data.pixel.value.set((2 * this.#density) / width, (2 * this.#density) / height);
    surroundings.aspect.value = width / height;
    renderer.setRenderTarget(picture.scene);
    renderer.setClearColor(surroundings.color, 1);
    renderer.autoClear = true;
    for (const [index, { range, list }] of ranges.entries()) {
      renderer.autoClearColor = index === 0;
      lists.draw(
        renderer,
        this.#camera.show(range, origin),
        list,
        totals,
        index === 0 ? surroundings.backdrop : undefined,
      );
      totals.visible += list.visible;
    }
    renderer.autoClearColor = true;
  }

  /** Runs the passes after `scene`. One that throws is reported, and the frame goes on without it. */
  #finish({ view, picture, pixels }: Plan, origin: Vec3, toneMapping: ToneMapping): void {
    const { renderer, data, reporter } = this.#parts;
    const camera = this.#camera;
    renderer.autoClear = false;
    for (const pass of this.passes.slice(1, -1)) {
      const target = picture.current;
      try {
        renderer.setRenderTarget(target);
        pass.draw?.({ renderer, view, camera, origin, target, time: data.time.value });
        if (pass.effect) picture.applyEffect(pass, camera, data.time);
      } catch (error) {
        picture.current = target;
        reporter.error(error, `pass "${pass.name}"`);
      }
    }
    renderer.setViewport(...pixels);
    picture.present(toneMapping);
  }

  #clearCanvas(): void {
    const { renderer, surroundings } = this.#parts;
    renderer.setRenderTarget(null);
    renderer.setClearColor(new Color().copyLinearToSRGB(surroundings.color), 1);
    renderer.clear(true, false, false);
  }

  dispose(): void {
    for (const picture of this.#pictures) picture.dispose();
  }
}

/** Edges are rounded, not sizes, so that neighbouring views meet exactly. */
function pixelsOf({ viewport: [left, top, across, down] }: View, { width, height }: CanvasSize): Plan['pixels'] {
  const [x, y] = [Math.min(Math.round(left * width), width - 1), Math.min(Math.round(top * height), height - 1)];
  const [right, bottom] = [Math.round((left + across) * width), Math.round((top + down) * height)];
  return [x, y, Math.max(1, right - x), Math.max(1, bottom - y)];
}
