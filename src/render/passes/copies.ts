import { float, screenUV, texture } from 'three/tsl';
import {
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  type RenderTargetOptions,
  type TextureNode,
  type WebGPURenderer,
} from 'three/webgpu';

/** A copy of something in each target, for shaders that draw to that target and so may not read it. */
export class Copies {
  /** The last that was made, at this pixel. */
  protected readonly texture: TextureNode;
  readonly #renderer: WebGPURenderer;
  readonly #format: RenderTargetOptions;
  readonly #shader: (target: RenderTarget) => Node<'vec4'>;
  readonly #blank: RenderTarget;
  readonly #copies = new Map<RenderTarget, { copy: RenderTarget; quad: QuadMesh }>();

  constructor(renderer: WebGPURenderer, format: RenderTargetOptions, shader: (target: RenderTarget) => Node<'vec4'>) {
    this.#renderer = renderer;
    this.#format = { ...format, depthBuffer: false };
    this.#shader = shader;
    this.#blank = new RenderTarget(1, 1, this.#format);
    this.texture = texture(this.#blank.texture, screenUV);
  }

  /** (0, 0) is the top left. */
  at(uv: Node<'vec2'>): Node<'vec4'> {
    return this.texture.sample(uv).level(float(0));
  }

  /** Leaves the renderer drawing to `target`. */
  protected copy(target: RenderTarget): void {
    const renderer = this.#renderer;
    const { copy, quad } = this.#copies.get(target) ?? this.#add(target);
    renderer.setRenderTarget(copy);
    quad.render(renderer);
    renderer.setRenderTarget(target);
    this.texture.value = copy.texture;
  }

  #add(target: RenderTarget): { copy: RenderTarget; quad: QuadMesh } {
    const fragmentNode = this.#shader(target);
    const material = Object.assign(new NodeMaterial(), { fragmentNode, depthTest: false, depthWrite: false });
    const made = { copy: new RenderTarget(target.width, target.height, this.#format), quad: new QuadMesh(material) };
    // A target is also disposed of when it changes size.
    const drop = (): void => {
      target.removeEventListener('dispose', drop);
      this.#copies.delete(target);
      if (this.texture.value === made.copy.texture) this.texture.value = this.#blank.texture;
      made.copy.dispose();
      material.dispose();
    };
    target.addEventListener('dispose', drop);
    this.#copies.set(target, made);
    return made;
  }

  dispose(): void {
    this.#blank.dispose();
  }
}
