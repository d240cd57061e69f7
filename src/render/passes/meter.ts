import { Fn, Loop, texture, uv, vec2, vec3, vec4 } from 'three/tsl';
import { NodeMaterial, QuadMesh, RenderTarget, type Texture, type WebGPURenderer } from 'three/webgpu';

/** Each picture is measured in a row of cells. WebGPU reads back rows of 256 bytes, which this fills. */
const CELLS = 64;
const [GRID, TAPS] = [8, 4];
/** The stops on either side of 1 that a byte spans. */
const STOPS = 16;

/** Measures how bright the views are, without waiting for the GPU. */
export class Meter {
  /** The geometric mean before exposure, of all that is lit. Null until there is one. */
  luminance: number | null = null;
  readonly #renderer: WebGPURenderer;
  readonly #target = new RenderTarget(CELLS, 1, { depthBuffer: false });
  readonly #quads = new Map<Texture, QuadMesh>();
  #reading = false;

  constructor(renderer: WebGPURenderer) {
    this.#renderer = renderer;
  }

  /** Returns false, and does nothing, while the last measurement is under way. */
  measure(pictures: readonly Texture[], exposure: number): boolean {
    if (this.#reading) return false;
    const [renderer, target] = [this.#renderer, this.#target];
    this.#keepOnly(pictures);
    if (pictures.length === 0) return true;
    target.setSize(CELLS, pictures.length);
    renderer.autoClear = false;
    for (const [row, picture] of pictures.entries()) {
      target.viewport.set(0, row, CELLS, 1);
      renderer.setRenderTarget(target);
      if (!this.#quads.has(picture)) this.#quads.set(picture, quadFor(picture));
      this.#quads.get(picture)?.render(renderer);
    }
    void this.#read(exposure);
    return true;
  }

  async #read(exposure: number): Promise<void> {
    this.#reading = true;
    const { width, height } = this.#target;
    // It fails only if the device is lost, and then a new meter takes over.
    const cells = await this.#renderer.readRenderTargetPixelsAsync(this.#target, 0, 0, width, height).catch(() => []);
    let [sum, weight] = [0, 0];
    for (let at = 0; at < cells.length; at += 4) {
      sum += (cells[at] / 127.5 - 1) * STOPS * cells[at + 1];
      weight += cells[at + 1];
    }
    this.luminance = weight > 0 && exposure > 0 ? 2 ** (sum / weight) / exposure : null;
    this.#reading = false;
  }

  #keepOnly(pictures: readonly Texture[]): void {
    for (const [picture, quad] of this.#quads)
      if (!pictures.includes(picture) && this.#quads.delete(picture)) (quad.material as NodeMaterial).dispose();
  }

  dispose(): void {
    this.#keepOnly([]);
    this.#target.dispose();
  }
}

/** Writes the logarithm of a cell's mean light, and the share of it that is lit. */
function quadFor(picture: Texture): QuadMesh {
  const fragmentNode = Fn(() => {
    const index = uv().x.mul(CELLS).floor().toVar();
    const cell = vec2(index.mod(GRID), index.div(GRID).floor()).toVar();
    const sum = vec2(0).toVar();
    Loop(TAPS * TAPS, ({ i }) => {
      const tap = vec2(i.mod(TAPS), i.div(TAPS)).add(0.5).div(TAPS);
      const { rgb, a } = texture(picture, cell.add(tap).div(GRID)).toVar();
      sum.addAssign(vec2(rgb.dot(vec3(0.2126, 0.7152, 0.0722)), 1).mul(a.saturate().oneMinus()));
    });
    const stops = sum.x.div(sum.y.max(1e-6)).max(1e-9).log2();
    return vec4(stops.div(2 * STOPS).add(0.5), sum.y.div(TAPS * TAPS), 0, 1);
  })();
  return new QuadMesh(Object.assign(new NodeMaterial(), { fragmentNode, depthTest: false, depthWrite: false }));
}
