import { float, fwidth, mix, positionGeometry, uniform, uv, vec3, vec4 } from 'three/tsl';
import {
  BufferGeometry,
  Color,
  CustomBlending,
  DataTexture,
  DoubleSide,
  Float32BufferAttribute,
  LinearFilter,
  Mesh,
  NoBlending,
  type Node,
  type NodeBuilder,
  type NodeFrame,
  NodeMaterial,
  NodeUpdateType,
  OneFactor,
  OneMinusSrcAlphaFactor,
  SRGBColorSpace,
  SrcAlphaFactor,
  type Texture,
  type TextureNode,
  Vector2,
  Vector4,
} from 'three/webgpu';
import { UprightTextureNode } from '../../render/gpu/table.ts';
import { COLORS, SIZES } from '../panels/theme.ts';

/** What an object shows. Null is the material's plain colour. */
export interface Showing {
  image: Texture | null;
}

/** A rectangle from (0, 0) to (1, 1). */
export class Quad extends Mesh implements Showing {
  image: Texture | null = null;
  /** A sheet's width and height in pixels; a picture's scale and offset of coordinates. */
  readonly numbers = new Vector4();
  override frustumCulled = false;
  override matrixAutoUpdate = false;
  override matrixWorldAutoUpdate = false;
}

/** Reads the image of whichever object is drawn, so that all share one shader. */
class ShownImage extends UprightTextureNode {
  blank: Texture | null = null;

  override setup(builder: NodeBuilder): Node | null | undefined {
    // A shader remembers the texture that it was built with, and would bring a released one back to the GPU.
    this.value = (this.getBase() as ShownImage).blank ?? this.value;
    this.updateType = NodeUpdateType.OBJECT;
    return super.setup(builder);
  }

  override update({ object }: NodeFrame): undefined {
    this.value = (object as unknown as Showing).image ?? ((this.getBase() as ShownImage).blank as Texture);
  }
}

/**
 * Places in a pixel, each read from a finer level than the pixel's own. Trilinear filtering alone softens text, and so
 * does the anisotropic filter of some drivers.
 */
const TAPS = [
  [1, 3],
  [3, -1],
  [-1, -3],
  [-3, 1],
].map((tap) => tap.map((twelfths) => twelfths / 12));
const FINER = -1.25;

/** The shaders of panels, on one device. */
export class PanelMaterials {
  readonly geometry = new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute([0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0], 3))
    .setIndex([0, 1, 2, 2, 1, 3]);
  /** A painted canvas with round corners. It writes depth in its holes too. */
  readonly sheet = blended();
  /** What shows through a hole. It is drawn just before the sheet, and leaves depth to that. */
  readonly picture = Object.assign(blended(), { depthWrite: false });
  /** Copies an image as it is, over a whole target. */
  readonly copy = Object.assign(new NodeMaterial(), { depthTest: false, depthWrite: false, blending: NoBlending });
  readonly #blanks: Texture[] = [];

  constructor() {
    const numbers = uniform(new Vector4()).onObjectUpdate(({ object }) => (object as Quad).numbers);
    const place = positionGeometry.xy;

    const outside = place.sub(0.5).abs().sub(0.5).mul(numbers.xy).add(SIZES.corner);
    const beyondEdge = outside.max(0).length().sub(SIZES.corner);
    // Multisampling smooths the straight edges.
    const isCorner = outside.x.min(outside.y).greaterThan(0).select(1, 0);
    const cover = mix(
      1,
      float(0.5)
        .sub(beyondEdge.div(fwidth(beyondEdge).max(1e-4)))
        .saturate(),
      isCorner,
    );
    const canvas = this.#image(COLORS.surface, place, float(FINER));
    const taps = TAPS.map(
      ([x, y]) => canvas.sample(place.add(place.dFdx().mul(x)).add(place.dFdy().mul(y))) as Node<'vec4'>,
    );
    const painted = taps.reduce((sum, tap) => sum.add(tap)).div(TAPS.length);
    this.sheet.maskNode = cover.greaterThan(0.05);
    // The target's alpha is the share of a pixel that skips tone mapping.
    this.sheet.outputNode = vec4(painted.rgb, painted.a.mul(cover));

    // Half a texel, so that an image that repeats does not show its far edge.
    const rim = uniform(new Vector2()).onObjectUpdate(({ object }, { value }) => {
      const size = (object as unknown as Showing).image?.image as { width: number; height: number } | undefined;
      return value.set(0.5 / (size?.width ?? 1), 0.5 / (size?.height ?? 1));
    });
    const within = place.mul(numbers.xy).add(numbers.zw);
    const image = this.#image(COLORS.well, within.clamp(rim, rim.oneMinus()), null);
    const margin = within.min(within.oneMinus()).div(fwidth(within).max(1e-6));
    const shown = margin.x.min(margin.y).add(0.5).saturate().mul(image.a);
    this.picture.outputNode = vec4(mix(vec3(...new Color(COLORS.well).toArray()), image.rgb.saturate(), shown), 1);

    this.copy.fragmentNode = this.#image(COLORS.well, uv().clamp(rim, rim.oneMinus()), null);
  }

  #image(plain: string, place: Node<'vec2'>, bias: Node<'float'> | null): TextureNode<'vec4'> {
    const bytes = [1, 3, 5].map((at) => Number.parseInt(plain.slice(at, at + 2), 16));
    const blank = new DataTexture(new Uint8Array([...bytes, 255]), 1, 1);
    Object.assign(blank, {
      colorSpace: SRGBColorSpace,
      magFilter: LinearFilter,
      minFilter: LinearFilter,
      needsUpdate: true,
    });
    this.#blanks.push(blank);
    return Object.assign(new ShownImage(blank, place, null, bias), { blank }) as unknown as TextureNode<'vec4'>;
  }

  dispose(): void {
    for (const part of [this.geometry, this.sheet, this.picture, this.copy, ...this.#blanks]) part.dispose();
  }
}

function blended(): NodeMaterial {
  return Object.assign(new NodeMaterial(), {
    transparent: true,
    side: DoubleSide,
    forceSinglePass: true,
    fog: false,
    blending: CustomBlending,
    blendSrc: SrcAlphaFactor,
    blendDst: OneMinusSrcAlphaFactor,
    blendSrcAlpha: OneFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
  });
}
