import {
  acesFilmicToneMapping,
  agxToneMapping,
  Fn,
  float,
  mix,
  neutralToneMapping,
  sRGBTransferOETF,
  texture,
  uniform,
  uv,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  DepthTexture,
  FloatType,
  HalfFloatType,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  UnsignedByteType,
  UnsignedIntType,
  Vector2,
  Vector3,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { invalid } from '../../core/fields.ts';
import type { View } from '../../scene/view.ts';
import type { EffectInputs, Pass, PassStep } from '../extensions.ts';
import type { ViewCamera } from '../gpu/view-camera.ts';
import type { Features } from '../quality.ts';
import { EffectLens } from './effect-lens.ts';
import { type Band, pixelAngle } from './guard-band.ts';

const TONE_MAPS = { neutral: neutralToneMapping, agx: agxToneMapping, aces: acesFilmicToneMapping, none: null };
export type ToneMapping = keyof typeof TONE_MAPS;

/** From 0 to 1, and still linear. `exact` is the share that skips tone mapping. */
export function toneMapped(rgb: Node<'vec3'>, exact: Node<'float'>, toneMapping: ToneMapping): Node<'vec3'> {
  const mapped = (TONE_MAPS[toneMapping]?.(rgb, float(1)) ?? rgb) as Node<'vec3'>;
  return mix(mapped, rgb, exact.saturate()).saturate();
}

/** All targets that meshes are drawn into are alike, so that they share their pipelines. */
export function sceneTarget({ hdr, samples, reversedDepth }: Features): RenderTarget {
  const depthTexture = new DepthTexture(1, 1, reversedDepth ? FloatType : UnsignedIntType);
  const type = hdr ? HalfFloatType : UnsignedByteType;
  return new RenderTarget(1, 1, { type, samples, depthTexture, resolveDepthBuffer: false });
}

export class Border {
  readonly thickness = uniform(new Vector2());
  readonly color = uniform(new Vector3());

  around(inside: Node<'vec3'>): Node<'vec3'> {
    const clear = uv().min(uv().oneMinus()).sub(this.thickness);
    return mix(vec3(this.color), inside, clear.x.min(clear.y).greaterThan(0).select(1, 0));
  }
}

type EffectShader = (inputs: EffectInputs, builder: NodeBuilder) => Node<'vec4'>;
type Drawing = Pass | PassStep | ToneMapping | 'crop';

export interface EffectRun {
  readonly view: View;
  readonly camera: ViewCamera;
  readonly time: Node<'float'>;
  building(draw: () => void): void;
}

/** One view's HDR picture on its way through the passes, and the full-screen shaders that read it. */
export class Picture {
  /** What the scene is drawn into. */
  readonly scene: RenderTarget;
  /** The picture so far: `scene`, until an effect has run. */
  current: RenderTarget;
  /** A window's: its thickness as shares of the picture's sides, and its colour. Set it before the first `present`. */
  border: Border | null = null;
  readonly #renderer: WebGPURenderer;
  /** An sRGB target that stands in for the canvas. */
  readonly #output: RenderTarget | null;
  /** Effects write to these by turns. They take memory only once used. */
  readonly #spares: RenderTarget[];
  /** What is left without the guard band. */
  readonly #cropped: RenderTarget;
  readonly #stepTargets = new Map<PassStep, RenderTarget>();
  readonly #quads = new Map<RenderTarget, Map<Drawing, QuadMesh>>();
  readonly #lens: EffectLens;
  /** A scale and an offset, from shares of the cropped picture to those of the whole. */
  readonly #crop = uniform(new Vector4());

  constructor(renderer: WebGPURenderer, features: Features, output: RenderTarget | null = null) {
    this.#renderer = renderer;
    this.#output = output;
    this.scene = sceneTarget(features);
    this.#spares = [this.#newTarget(), this.#newTarget()];
    this.#cropped = this.#newTarget();
    this.#lens = new EffectLens(renderer, this.scene);
    this.current = this.scene;
  }

  #newTarget(): RenderTarget {
    return new RenderTarget(1, 1, { type: this.scene.texture.type, depthBuffer: false });
  }

  begin(width: number, height: number, keepDepth: boolean): void {
    for (const target of [this.scene, ...this.#spares]) target.setSize(width, height);
    this.scene.resolveDepthBuffer = keepDepth;
    this.current = this.scene;
  }

  /** Runs a pass's steps and its effect. `building` is handed the first draw of each shader. */
  applyEffect(pass: Pass, { view, camera, time, building }: EffectRun): void {
    const source = this.current;
    const drawn: [string, RenderTarget][] = [];
    const draw = (key: Pass | PassStep, target: RenderTarget, shader: EffectShader): void => {
      const fragment = Fn((builder: NodeBuilder) => {
        const steps = Object.fromEntries(drawn.map(([name, step]) => [name, texture(step.texture, uv())]));
        return shader({ ...this.#lens.inputs(), color: texture(source.texture, uv()), steps, time }, builder);
      });
      this.#renderer.setRenderTarget(target);
      if (this.#quads.get(source)?.has(key)) this.#draw(source, key, fragment);
      else building(() => this.#draw(source, key, fragment));
    };
    this.#lens.show(view, camera);
    for (const step of pass.steps ?? []) {
      const target = this.#targetOf(step, pixelAngle(view, source.height));
      draw(step, target, (inputs) => vec4(step.effect(inputs) as Node<'vec4'>));
      drawn.push([step.name, target]);
    }
    const next = this.#spares[source === this.#spares[0] ? 1 : 0];
    draw(pass, next, (inputs, builder) => {
      const color = pass.effect?.(inputs) ?? inputs.color;
      return color.getNodeType(builder) === 'vec4'
        ? (color as Node<'vec4'>)
        : vec4(color as Node<'vec3'>, inputs.color.a);
    });
    this.current = next;
  }

  #targetOf(step: PassStep, pixel: number): RenderTarget {
    const scale = typeof step.scale === 'function' ? step.scale(pixel) : (step.scale ?? 1);
    if (!(scale > 0 && scale <= 1)) throw invalid(`scale of step "${step.name}"`, 'a number above 0, up to 1', scale);
    const target = this.#stepTargets.get(step) ?? this.#newTarget();
    this.#stepTargets.set(step, target);
    target.setSize(Math.ceil(this.scene.width * scale), Math.ceil(this.scene.height * scale));
    return target;
  }

  /** Cuts a guard band off. */
  crop([left, top, right, bottom]: Band): void {
    const source = this.current;
    const { width, height } = source;
    this.current = this.#cropped;
    this.current.setSize(width - left - right, height - top - bottom);
    this.#crop.value.set(this.current.width / width, this.current.height / height, left / width, top / height);
    this.#renderer.setRenderTarget(this.current);
    this.#draw(source, 'crop', () => texture(source.texture, uv().mul(this.#crop.xy).add(this.#crop.zw)));
  }

  /** Whether the shaders up to the canvas have been built. */
  canPresent(toneMapping: ToneMapping): boolean {
    for (const quads of this.#quads.values()) if (quads.has(toneMapping)) return true;
    return false;
  }

  /** Tone-maps the picture into its output, or the canvas's present viewport. */
  present(toneMapping: ToneMapping): void {
    this.#renderer.setRenderTarget(this.#output);
    this.#draw(this.current, toneMapping, () => {
      const upturned = this.#output && 'isWebGLBackend' in this.#renderer.backend;
      const { rgb, a } = texture(this.current.texture, upturned ? vec2(uv().x, uv().y.oneMinus()) : uv());
      const shown = toneMapped(rgb, a, toneMapping);
      if (this.#output) return vec4(shown, 1);
      return vec4(sRGBTransferOETF(this.border?.around(shown) ?? shown) as Node<'vec3'>, 1);
    });
  }

  #draw(source: RenderTarget, key: Drawing, shader: () => Node<'vec4'>): void {
    const quads = this.#quads.get(source) ?? new Map<Drawing, QuadMesh>();
    this.#quads.set(source, quads);
    let quad = quads.get(key);
    if (!quad) {
      quad = new QuadMesh(
        Object.assign(new NodeMaterial(), { fragmentNode: shader(), depthTest: false, depthWrite: false }),
      );
      quads.set(key, quad);
    }
    quad.render(this.#renderer);
  }

  /** Frees the shaders and spare targets of passes, which are made again as needed. */
  forgetEffects(): void {
    for (const quads of this.#quads.values())
      for (const quad of quads.values()) (quad.material as NodeMaterial).dispose();
    this.#quads.clear();
    for (const target of [...this.#spares, this.#cropped, ...this.#stepTargets.values()]) target.dispose();
    this.#stepTargets.clear();
  }

  dispose(): void {
    this.forgetEffects();
    this.scene.dispose();
  }
}
