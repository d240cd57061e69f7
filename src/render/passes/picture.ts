import {
  acesFilmicToneMapping,
  agxToneMapping,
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
  Matrix4,
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  UnsignedByteType,
  UnsignedIntType,
  Vector2,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Pass } from '../extensions.ts';
import type { ViewCamera } from '../gpu/view-camera.ts';
import type { Features } from '../quality.ts';
import { distanceIn } from './distances.ts';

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
  readonly #quads = new Map<RenderTarget, Map<Pass | ToneMapping, QuadMesh>>();
  readonly #unproject = uniform(new Matrix4());

  constructor(renderer: WebGPURenderer, features: Features, output: RenderTarget | null = null) {
    this.#renderer = renderer;
    this.#output = output;
    this.scene = sceneTarget(features);
    const { type } = this.scene.texture;
    this.#spares = [0, 1].map(() => new RenderTarget(1, 1, { type, depthBuffer: false }));
    this.current = this.scene;
  }

  begin(width: number, height: number, keepDepth: boolean): void {
    for (const target of [this.scene, ...this.#spares]) target.setSize(width, height);
    this.scene.resolveDepthBuffer = keepDepth;
    this.current = this.scene;
  }

  applyEffect(pass: Pass, camera: ViewCamera, time: Node<'float'>): void {
    const renderer = this.#renderer;
    const source = this.current;
    this.#unproject.value.copy(camera.projectionMatrixInverse);
    this.current = this.#spares[source === this.#spares[0] ? 1 : 0];
    renderer.setRenderTarget(this.current);
    this.#draw(source, pass, () => {
      const color = texture(source.texture, uv());
      const distance = distanceIn(this.scene, this.#unproject, renderer);
      return vec4(pass.effect?.({ color, distance, uv: uv(), time }) ?? color.rgb, color.a);
    });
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

  #draw(source: RenderTarget, key: Pass | ToneMapping, shader: () => Node<'vec4'>): void {
    const quads = this.#quads.get(source) ?? new Map<Pass | ToneMapping, QuadMesh>();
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
    for (const spare of this.#spares) spare.dispose();
  }

  dispose(): void {
    this.forgetEffects();
    this.scene.dispose();
  }
}
