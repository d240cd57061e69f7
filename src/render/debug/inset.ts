import { positionGeometry, texture, uv, vec2, vec4 } from 'three/tsl';
import { DataTexture, Mesh, NodeMaterial, PlaneGeometry, SRGBColorSpace } from 'three/webgpu';
import type { OcclusionPicture } from '../../visibility/occlusion.ts';

/** Of the view's width and height. */
const SHARE = 0.3;
const MARGIN = 0.025;
const OPEN = [16, 24, 48, 255];
const BLANK: OcclusionPicture = { width: 1, height: 1, depth: Float32Array.of(Infinity) };

/** The occlusion buffer in a view's bottom left corner: white is near, grey far, and dark blue open. */
export class Inset extends Mesh<PlaneGeometry, NodeMaterial> {
  readonly #picture = texture(new DataTexture(), uv().flipY());

  constructor() {
    super(
      new PlaneGeometry(2 * SHARE, 2 * SHARE),
      Object.assign(new NodeMaterial(), { depthTest: false, depthWrite: false, transparent: true }),
    );
    const middle = 1 - SHARE - MARGIN;
    this.material.vertexNode = vec4(positionGeometry.xy.add(vec2(-middle, -middle)), 0.5, 1);
    this.material.fragmentNode = this.#picture;
    // Over the faint wires, which are transparent too.
    this.renderOrder = 1;
    this.frustumCulled = false;
    this.visible = false;
  }

  show(picture: OcclusionPicture | null): void {
    const { width, height, depth } = picture ?? BLANK;
    let target = this.#picture.value as DataTexture;
    if (!target.image.data || target.image.width !== width || target.image.height !== height) {
      target.dispose();
      target = new DataTexture(new Uint8Array(width * height * 4), width, height);
      target.colorSpace = SRGBColorSpace;
      this.#picture.value = target;
    }
    let [near, far] = [Infinity, 0];
    for (const metres of depth) {
      if (metres > 0 && metres < near) near = metres;
      if (metres > far && metres < Infinity) far = metres;
    }
    const range = Math.max(Math.log(far / near), 1);
    const texels = target.image.data as Uint8Array;
    for (let i = 0; i < depth.length; i++) {
      const grey = 255 - (185 * Math.log(Math.max(depth[i] / near, 1))) / range;
      for (let channel = 0; channel < 4; channel++) {
        texels[i * 4 + channel] = depth[i] < Infinity && channel < 3 ? grey : OPEN[channel];
      }
    }
    target.needsUpdate = true;
  }

  free(): void {
    for (const part of [this.geometry, this.material, this.#picture.value]) part.dispose();
  }
}
