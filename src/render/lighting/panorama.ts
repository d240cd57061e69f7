import { float, texture, vec2 } from 'three/tsl';
import type { Node, Texture } from 'three/webgpu';

/** What is seen in a direction, blurred to suit an equirectangular picture of that width; sharp if none is given. */
export type Panorama = (direction: Node<'vec3'>, width?: number) => Node<'vec3'>;

/** Levels are explicit, since the jump in coordinates at a seam would pick the smallest. */
function sample(image: Texture, uv: Node<'vec2'>, turns: number, width: number | undefined): Node<'vec3'> {
  const level = width ? Math.max(0, Math.log2(image.width / (width * turns))) : 0;
  const half = vec2(turns < 1 ? 0.5 / image.width : 0, 0.5 / image.height);
  return texture(image, uv.clamp(half, half.oneMinus())).level(float(level)).rgb;
}

/** North is in the middle of the image, and east to its right. */
export function equirectangular(image: Texture): Panorama {
  return ({ x, y, z }, width) => {
    const uv = vec2(
      x
        .atan(z.negate())
        .div(2 * Math.PI)
        .add(0.5),
      y.clamp(-1, 1).acos().div(Math.PI),
    );
    return sample(image, uv, 1, width);
  };
}

/** Right (east), left, up, down, front (north), back, each as seen from inside. */
export function skybox(faces: readonly Texture[]): Panorama {
  return (direction, width) => {
    const { x, y, z } = direction;
    const size = direction.abs();
    const face = (index: number, right: Node<'float'>, down: Node<'float'>, depth: Node<'float'>): Node<'vec3'> =>
      sample(faces[index], vec2(right, down).div(depth).mul(0.5).add(0.5), 0.25, width);
    const sides = x.greaterThan(0).select(face(0, z, y.negate(), size.x), face(1, z.negate(), y.negate(), size.x));
    const caps = y.greaterThan(0).select(face(2, x, z.negate(), size.y), face(3, x, z, size.y));
    const ends = z.lessThan(0).select(face(4, x, y.negate(), size.z), face(5, x.negate(), y.negate(), size.z));
    return size.x
      .greaterThanEqual(size.y.max(size.z))
      .select(sides, size.y.greaterThanEqual(size.z).select(caps, ends));
  };
}
