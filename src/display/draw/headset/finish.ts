import { cameraIndex, context, float, sRGBTransferOETF, vec4 } from 'three/tsl';
import {
  CustomBlending,
  type Material,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
  OneFactor,
  type WebGPURenderer,
  ZeroFactor,
} from 'three/webgpu';
import { type ToneMapping, toneMapped } from '../../../render/passes/picture.ts';
import type { EyeCameras } from './cameras.ts';

type Finishing = (output: Node<'vec4'>, builder: NodeBuilder) => Node<'vec4'>;

/** Blended materials whose own blending says that they are tone-mapped. */
const lit = new WeakSet<Material>();
const hooked = new WeakSet<Material>();

function finished(output: Node<'vec4'>, material: Material, toneMapping: ToneMapping): Node<'vec4'> {
  const { rgb, a } = output.toVar();
  const coded = (light: Node<'vec3'>, exact: Node<'float'>): Node<'vec3'> =>
    sRGBTransferOETF(toneMapped(light, exact, toneMapping)) as Node<'vec3'>;
  if (material.alphaToCoverage) return vec4(coded(rgb, float(!(material as NodeMaterial).lights ? 1 : 0)), a);
  if (!material.transparent) return vec4(coded(rgb, a), 1);
  const exact = float(lit.has(material) ? 0 : 1);
  if (material.blending !== CustomBlending || material.blendSrc !== OneFactor) return vec4(coded(rgb, exact), a);
  // Its light is already multiplied by its cover, and may be more than that if it glows.
  const brightest = rgb.r.max(rgb.g).max(rgb.b).min(1).toVar();
  const cover = material.blendDst === OneFactor ? float(0) : a;
  const weight = cover.max(brightest).max(1e-6).toVar();
  const color = rgb.div(weight).toVar();
  // Glows are summed as light, which is near the coded value at middle grey. Coded first, flames would burn out to yellow.
  return vec4(
    coded(color, exact)
      .mul(cover)
      .add(toneMapped(color, exact, toneMapping).mul(weight.sub(cover))),
    cover,
  );
}

/** Has every material tone-map and code its own colour, and write its cover as alpha, so that no pass need follow. */
export class Finish {
  readonly #renderer: WebGPURenderer;
  readonly #contexts = new Map<ToneMapping, WebGPURenderer['contextNode']>();

  constructor(renderer: WebGPURenderer) {
    this.#renderer = renderer;
  }

  during(toneMapping: ToneMapping, draw: () => void): void {
    const renderer = this.#renderer;
    const { contextNode } = renderer;
    const getOutput: Finishing = (output, { material, camera }) => {
      // three draws each eye by this index, and fails on a shader that has no use for it.
      const eye = (camera as EyeCameras).isMultiViewCamera ? 0 : cameraIndex.toFloat().mul(0);
      return finished(output, material as Material, toneMapping).add(eye);
    };
    if (!this.#contexts.has(toneMapping)) this.#contexts.set(toneMapping, context({ getOutput }));
    renderer.contextNode = this.#contexts.get(toneMapping) ?? contextNode;
    renderer.setRenderObjectFunction(this.#drawObject);
    try {
      draw();
    } finally {
      renderer.contextNode = contextNode;
      renderer.setRenderObjectFunction(null);
    }
  }

  readonly #drawObject = (...parts: Parameters<WebGPURenderer['renderObject']>): void => {
    const material = parts[4] as NodeMaterial;
    if (material.fragmentNode && !hooked.has(material)) hook(material);
    const { blendSrcAlpha } = material;
    if (blendSrcAlpha === ZeroFactor) {
      lit.add(material);
      material.blendSrcAlpha = OneFactor;
    }
    this.#renderer.renderObject(...parts);
    material.blendSrcAlpha = blendSrcAlpha;
  };
}

/** three leaves `getOutput` out for a material that has a `fragmentNode`. */
function hook(material: NodeMaterial): void {
  hooked.add(material);
  const inherited = material.setupOutput.bind(material);
  material.setupOutput = (builder, node) => {
    const output = inherited(builder, node) as Node<'vec4'>;
    return (builder.context as { getOutput?: Finishing }).getOutput?.(output, builder) ?? output;
  };
}
