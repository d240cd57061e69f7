import { float, texture, uniform, vec2, vec3 } from 'three/tsl';
import { MathUtils, Matrix3, Matrix4, type Node, type Texture, Vector3, Vector4 } from 'three/webgpu';
import { type ToneMapping, toneMapped } from '../../render/passes/picture.ts';
import type { Frustum } from '../../scene/view.ts';
import { croppedSize, eyeWithin, FACES, type Face, facesOf, isCurved } from '../curved.ts';
import type { CurvedProjection, Eye, FisheyeProjection, Projection } from '../layout/types.ts';

/** One shot that a source is made of. */
interface Part {
  /** Of the cube, for a curved screen. */
  readonly face: number;
  /** Its place among the frame's shots. */
  readonly shot: number;
  /** A scale and an offset, to shares of the shot. */
  readonly toPicture: readonly number[];
}

/** From shares of `shown`, or for a cube's face from tangents, to shares of the wider `drawn`. */
export function toPicture(shown: Frustum, drawn: Frustum, fromTangents: boolean): number[] {
  const [width, height] = [drawn.right - drawn.left, drawn.top - drawn.bottom];
  if (fromTangents) return [1 / width, -1 / height, -drawn.left / width, drawn.top / height];
  const scale = [(shown.right - shown.left) / width, (shown.top - shown.bottom) / height];
  return [...scale, (shown.left - drawn.left) / width, (drawn.top - shown.top) / height];
}

/** The head moves this far, in metres, before a cylinder's faces are worked out again. Their sides have room for it. */
const FACE_STRIDE = 0.02;

/** What one eye sees of one screen. */
export class Source {
  readonly eye: Eye;
  parts: Part[] = [];
  readonly #mappings = FACES.map(() => uniform(new Vector4()));
  readonly #eyeWithin = uniform(new Vector3());
  #faces: { from: Vector3; faces: Face[] } | null = null;

  constructor(eye: Eye) {
    this.eye = eye;
  }

  facesFrom(projection: CurvedProjection, eye: Vector3): readonly Face[] {
    const from = eyeWithin(projection, eye);
    this.#eyeWithin.value.copy(from);
    if (!this.#faces || this.#faces.from.distanceTo(from) > FACE_STRIDE)
      this.#faces = { from, faces: facesOf(projection, from) };
    return this.#faces.faces;
  }

  /** Hands the frame's parts to the shader. */
  update(): void {
    for (const { face, toPicture } of this.parts) this.#mappings[face].value.fromArray(toPicture);
  }

  /** Linear light from 0 to 1, at shares of the picture. `images` has one for each of the frame's shots. */
  light(projection: Projection, at: Node<'vec2'>, images: readonly Texture[], toneMapping: ToneMapping): Node<'vec3'> {
    const read = ({ face, shot }: Part, place: Node<'vec2'>): Node<'vec4'> => {
      const mapping = this.#mappings[face];
      return texture(images[shot], place.mul(mapping.xy).add(mapping.zw)).level(float(0));
    };
    if (this.parts.length === 0) return vec3(0);
    const { rgb, a } = (isCurved(projection) ? this.#fromCube(projection, at, read) : read(this.parts[0], at)).toVar();
    return toneMapped(rgb, a, toneMapping);
  }

  #fromCube(
    projection: CurvedProjection,
    at: Node<'vec2'>,
    read: (part: Part, place: Node<'vec2'>) => Node<'vec4'>,
  ): Node<'vec4'> {
    const direction = directionAt(projection, at, this.#eyeWithin).toVar();
    const seen = this.parts.map(({ face }) => {
      const toFace = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(FACES[face])).transpose();
      return uniform(toFace).mul(direction).toVar();
    });
    const deepest = seen.map(({ z }) => z).reduce((a, b) => a.min(b));
    const colors = this.parts.map((part, index) => read(part, seen[index].xy.div(seen[index].z.negate())));
    return colors.reduce((rest, color, index) => seen[index].z.lessThanEqual(deepest).select(color, rest));
  }
}

/** In radii from the middle of the circle, with Y up. */
export function inCircle(projection: FisheyeProjection, at: Node<'vec2'>): Node<'vec2'> {
  const [left, , , top] = projection.crop;
  return at
    .mul(vec2(...croppedSize(projection)))
    .add(vec2(left, top))
    .mul(vec2(2, -2))
    .add(vec2(-1, 1));
}

/** What shares of the picture, from its top left, show. */
function directionAt(projection: CurvedProjection, at: Node<'vec2'>, eye: Node<'vec3'>): Node<'vec3'> {
  if (projection.type === 'fisheye') {
    const point = inCircle(projection, at).toVar();
    const radius = point.length().max(1e-6);
    const angle = radius.min(1).mul(MathUtils.degToRad(projection.fov) / 2);
    return vec3(point.mul(angle.sin().div(radius)), angle.cos().negate());
  }
  const around = at.x.sub(0.5).mul(MathUtils.degToRad(projection.type === 'cylinder' ? projection.arc : 360));
  const level = vec3(around.sin(), 0, around.cos().negate());
  const up = float(0.5).sub(at.y);
  if (projection.type === 'cylinder')
    return level
      .mul(projection.radius)
      .add(vec3(0, up.mul(projection.height), 0))
      .sub(eye);
  return level.mul(up.mul(Math.PI).cos()).add(vec3(0, up.mul(Math.PI).sin(), 0));
}
