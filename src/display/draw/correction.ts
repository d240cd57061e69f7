import { float, smoothstep, sRGBTransferOETF, texture, vec3 } from 'three/tsl';
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, type Node, type Texture } from 'three/webgpu';
import type { Correction, Mask } from '../layout/types.ts';

export function textureOf({ data, width, height }: Mask): DataTexture {
  const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true };
  return Object.assign(new DataTexture(data, width, height), filters, { needsUpdate: true });
}

export interface Pixel {
  /** Shares of the unwarped picture, and of what the projector is sent. */
  readonly inPicture: Node<'vec2'>;
  readonly inOutput: Node<'vec2'>;
  /** The warp mesh's own factors. */
  readonly shade: Node<'vec3'>;
}

/** The signal that has a projector give that light. */
export function signalOf(
  light: Node<'vec3'>,
  { gain, gamma, overlap, blend, blackLevel, blackMask }: Correction,
  { inPicture: { x, y }, inOutput, shade }: Pixel,
  image: (mask: Mask) => Texture,
): Node<'vec3'> {
  const ramps = [x, x.oneMinus(), y.oneMinus(), y].flatMap((fromEdge, side) =>
    overlap[side] > 0 ? smoothstep(0, overlap[side], fromEdge) : [],
  );
  const wanted = ramps.reduce<Node<'vec3'>>((sum, ramp) => sum.mul(ramp), light.mul(vec3(...gain)).saturate());
  const encoded = gamma === null ? (sRGBTransferOETF(wanted) as Node<'vec3'>) : wanted.max(1e-12).pow(vec3(1 / gamma));
  const maskOf = (mask: Mask | null): Node<'vec3'> => (mask ? texture(image(mask), inOutput).rgb : vec3(1));
  const black = maskOf(blackMask).mul(vec3(...blackLevel));
  return encoded.mul(shade).mul(maskOf(blend)).mul(float(1).sub(black)).add(black);
}
