import type { Node, TextureNode } from 'three/webgpu';
import { UprightTextureNode } from '../../../render/gpu/table.ts';
import { Graphics } from '../../../render/graphics.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { Caustics } from './caustics.ts';
import { Immersion } from './immersion.ts';
import { LACE_SIDE, laceTexture } from './lace.ts';
import { Mirrors } from './mirrors.ts';
import { patchGeometry } from './patches.ts';
import { Ripples } from './ripples.ts';
import { Slopes } from './slopes.ts';
import { Soundings } from './soundings.ts';
import { Texels } from './texels.ts';

/** All that water keeps on a device, and that its shaders read. */
export class WaterKit {
  readonly tools: PartTools;
  /** Along each side of a patch. */
  readonly cells: number;
  /** Whether it reads the depth and colour behind it. Otherwise it is blended, in the view's one pass. */
  readonly refracts: boolean;
  /** For a quick first picture, which goes without caustics, rings and wet shores. */
  readonly isSketch: boolean;
  readonly geometry;
  /** The waves of each body, and the patches of each draw. */
  readonly texels = new Texels();
  readonly slopes = new Slopes();
  readonly soundings = new Soundings();
  readonly caustics = new Caustics();
  readonly ripples = new Ripples();
  readonly mirrors: Mirrors;
  readonly immersion: Immersion;
  readonly #lace: TextureNode = new UprightTextureNode(laceTexture());

  constructor(tools: PartTools) {
    const { waveCells, softEdges, transmission } = tools.features;
    this.tools = tools;
    this.isSketch = tools.engine.get(Graphics).sketching;
    this.cells = 2 * Math.round(Math.min(Math.max(waveCells, 4), 128) / 2);
    this.refracts = softEdges > 0 && transmission > 0;
    this.geometry = patchGeometry(this.cells);
    this.mirrors = new Mirrors(tools.features);
    this.immersion = new Immersion(tools, this.caustics);
  }

  /** A tile of it spans `tile` metres, and a pixel `blur`. */
  lace(xz: Node<'vec2'>, tile: number, blur: Node<'float'>): Node<'vec2'> {
    return this.#lace.sample(xz.div(tile)).level(
      blur
        .mul(LACE_SIDE / tile)
        .max(1)
        .log2(),
    ).xy;
  }

  dispose(): void {
    const { geometry, texels, slopes, soundings, caustics, ripples, mirrors } = this;
    for (const part of [geometry, texels, slopes, soundings, caustics, ripples, mirrors, this.#lace.value])
      part.dispose();
  }
}
