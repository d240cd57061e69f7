import { field, invalid } from '../core/fields.ts';
import { Precompilers, Preparations } from '../core/plugin.ts';
import { Schema } from '../core/schema.ts';
import type { Plugin } from '../engine.ts';
import { Surface } from '../input/surface.ts';
import { ShownSize } from '../picking/pixels.ts';
import { frameRateField } from './governor.ts';
import { type Backend, type Canvas, Device } from './gpu/device.ts';
import { Graphics, GraphicsService } from './graphics.ts';
import { CanvasPointers } from './pointer.ts';
import { FEATURE_NAMES, type Features, type Quality } from './quality.ts';
import { occlusionField, pixelErrorField, qualityField, scaleField } from './settings.ts';

export interface RendererOptions {
  /** Its pixels follow its displayed size. */
  canvas: Canvas;
  /** `auto` takes WebGPU where it is offered, unless a headset is too. */
  backend?: Backend | 'auto';
  /** True unless given. */
  antialias?: boolean;
  /** Whether simpler meshes may stand in for distant ones. True unless given. */
  lod?: boolean;
  /** Whether what is hidden behind other things may be left out. True unless given; `always` never rests. */
  occlusion?: boolean | 'always';
  /** How far a level of detail may stray, in pixels. 1 unless given. */
  pixelError?: number;
  /** Whether detail, shadows and resolution may be traded to hold `frameRate`. False unless given. */
  governor?: boolean;
  /** The frames a second that the governor holds. 60 unless given. */
  frameRate?: number;
  /** Whether a neutral studio lights a world that has no environment. True unless given. */
  studio?: boolean;
  /** `high` unless given. */
  quality?: Quality;
  /** Amounts for single features, in place of the quality level's. */
  features?: Partial<Features>;
  /** 1 unless given. */
  resolutionScale?: number;
}

type Choices = Omit<RendererOptions, 'canvas' | 'features'>;

const choices = new Schema<Required<Choices>, Choices>('renderer', {
  backend: field.choice('auto', 'webgpu', 'webgl2'),
  antialias: field.boolean({ default: true }),
  lod: field.boolean({ default: true }),
  occlusion: occlusionField,
  pixelError: pixelErrorField,
  governor: field.boolean(),
  frameRate: frameRateField,
  studio: field.boolean({ default: true }),
  quality: { ...qualityField, default: 'high' },
  resolutionScale: { ...scaleField, default: 1 },
});

const FRACTIONAL: readonly string[] = ['pixelRatio', 'plants', 'reflections'];
const amounts = new Schema<Features, Partial<Features>>(
  'renderer.features',
  Object.fromEntries(
    FEATURE_NAMES.map((name) => [name, field.number({ min: 0, integer: !FRACTIONAL.includes(name) })]),
  ),
);

/** The plugin that draws the world on a canvas. */
export function renderer({ canvas, features: asked = {}, ...rest }: RendererOptions): Plugin {
  if (typeof canvas?.getContext !== 'function') throw invalid('renderer.canvas', 'a canvas element', canvas);
  const { backend, antialias, governor, frameRate, ...settings } = choices.merge(choices.defaults, rest);
  const features = amounts.merge<Partial<Features>>(antialias ? {} : { samples: 0 }, asked);
  return {
    name: 'renderer',
    async setup(context) {
      const device = await Device.open(canvas, backend, features.reversedDepth !== 0);
      const graphics = new GraphicsService(context.engine, device, { canvas, features, ...settings });
      context.onDispose(() => graphics.dispose());
      Object.assign(graphics.governor, { enabled: governor, frameRate });
      context.provide(Graphics, graphics);
      context.provide(ShownSize, () => graphics.shownSize);
      context.add(Preparations, () => graphics.prepare());
      context.add(Precompilers, (onProgress) => graphics.precompile(onProgress));
      context.on('render', ({ forced, dt }) => graphics.frame(forced, dt));
      context.on('input', () => graphics.beginFrame(), { order: -Number.MAX_VALUE });
      if (!('style' in canvas)) return;
      context.provide(Surface, canvas);
      const pointers = new CanvasPointers(context.engine, canvas);
      context.onDispose(() => pointers.dispose());
      // After camera controls, so that what is dragged keeps up with the camera.
      context.on('input', () => pointers.update(), { order: Number.MAX_VALUE });
    },
  };
}
