import { texture, uv, vec3, vec4 } from 'three/tsl';
import {
  AddEquation,
  Color,
  CustomBlending,
  NearestFilter,
  type Node,
  NodeMaterial,
  OneFactor,
  QuadMesh,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Legend } from '../../core/debugging.ts';
import type { Pass, PassContext } from '../../render/extensions.ts';

/** The fewest fragments that get each colour. They grow lighter, so that their order shows without hue. */
const HEAT = [
  [0, '#000000'],
  [1, '#1b1f5e'],
  [2, '#4a2a9c'],
  [3, '#8a2f9e'],
  [4, '#c73e7c'],
  [6, '#f0623f'],
  [8, '#fba22c'],
  [16, '#fbe45c'],
  [32, '#ffffff'],
] as const;

export const HEAT_LEGEND: Legend = HEAT.map(([least, color], at) => {
  const most = (HEAT[at + 1]?.[0] ?? Infinity) - 1;
  return [most === least ? `${least}` : most === Infinity ? `${least}+` : `${least}–${most}`, color];
});

/** Laid over a material for one draw. Its vertex shader stays, so whatever it places is counted where it is. */
const COUNTING = {
  fragmentNode: vec4(1 / 255, 0, 0, 0),
  depthNode: null,
  depthTest: false,
  depthWrite: false,
  colorWrite: true,
  blending: CustomBlending,
  blendEquation: AddEquation,
  blendSrc: OneFactor,
  blendDst: OneFactor,
  premultipliedAlpha: false,
};

/** Draws each view again, adding one for every fragment, hidden or not, and shows the sums as a heat map. */
export class OverdrawPass implements Pass {
  readonly name = 'overdraw';
  readonly #counts = new RenderTarget(1, 1, { depthBuffer: false, minFilter: NearestFilter, magFilter: NearestFilter });
  readonly #heat = new QuadMesh(
    Object.assign(new NodeMaterial(), {
      fragmentNode: heatOf(texture(this.#counts.texture, uv()).r.mul(255)),
      depthTest: false,
      depthWrite: false,
    }),
  );

  draw({ renderer, target, view, drawAgain }: PassContext): void {
    if (view.aside) return;
    const counts = this.#counts;
    counts.setSize(target.width, target.height);
    counts.scissorTest = false;
    renderer.setRenderTarget(counts);
    renderer.setClearColor(0, 0);
    renderer.clear(true, false, false);
    renderer.setRenderObjectFunction((...draw) => drawCounting(renderer, draw));
    try {
      drawAgain(counts);
    } finally {
      renderer.setRenderObjectFunction(null);
    }
    renderer.setRenderTarget(target);
    this.#heat.render(renderer);
  }

  dispose(): void {
    this.#counts.dispose();
    (this.#heat.material as NodeMaterial).dispose();
  }
}

function drawCounting(renderer: WebGPURenderer, draw: Parameters<WebGPURenderer['renderObject']>): void {
  const material = draw[4];
  const key = `counting ${material.customProgramCacheKey()}`;
  const changes = { ...COUNTING, customProgramCacheKey: () => key };
  const before = Object.fromEntries(Object.keys(changes).map((name) => [name, Reflect.get(material, name) ?? null]));
  Object.assign(material, changes);
  try {
    renderer.renderObject(...draw);
  } finally {
    Object.assign(material, before);
  }
}

function heatOf(fragments: Node<'float'>): Node<'vec4'> {
  const color = HEAT.reduce<Node<'vec3'>>((cooler, [least, css]) => {
    const { r, g, b } = new Color(css);
    return fragments.greaterThan(least - 0.5).select(vec3(r, g, b), cooler);
  }, vec3(0));
  return vec4(color, 1);
}
