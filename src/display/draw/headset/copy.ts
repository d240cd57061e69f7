import { builtin, cameraIndex, positionGeometry, sRGBTransferOETF, texture, varying, vec2, vec4 } from 'three/tsl';
import { Mesh, NoBlending, type Node, NodeMaterial, PlaneGeometry, type Texture } from 'three/webgpu';
import { type Picture, type ToneMapping, toneMapped } from '../../../render/passes/picture.ts';

export interface CopyOptions {
  readonly toneMapping: ToneMapping;
  readonly multiview: boolean;
  /** With passthrough, the depth where nothing was drawn. */
  readonly clearDepth: number | null;
}

/** Tone-maps each eye's own picture into its place, for the frames that cannot be drawn in one pass. */
export function copyOf(
  pictures: readonly Picture[],
  { toneMapping, multiview, clearDepth }: CopyOptions,
): Mesh<PlaneGeometry, NodeMaterial> {
  const at = varying(positionGeometry.xy.mul(vec2(0.5, -0.5)).add(0.5));
  const eye = (multiview ? builtin('float(gl_ViewID_OVR)') : cameraIndex.toFloat()) as Node<'float'>;
  const colors = pictures.map(({ current, scene }) => {
    const { rgb, a } = texture(current.texture, at);
    const depth = texture(scene.depthTexture as Texture, at).x;
    const cover = clearDepth === null ? 1 : depth.notEqual(clearDepth).select(1, 0);
    return vec4(sRGBTransferOETF(toneMapped(rgb, a, toneMapping)) as Node<'vec3'>, cover) as Node<'vec4'>;
  });
  const material = Object.assign(new NodeMaterial(), {
    vertexNode: vec4(positionGeometry.xy, 0.5, 1),
    fragmentNode: colors.reduce((rest, color, index) => eye.greaterThan(index - 0.5).select(color, rest), vec4(0)),
    blending: NoBlending,
    depthTest: false,
    depthWrite: false,
  });
  return Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false });
}
