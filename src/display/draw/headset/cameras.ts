import { Vector4, type WebGPURenderer } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import { ViewCamera } from '../../../render/gpu/view-camera.ts';
import type { View } from '../../../scene/view.ts';
import type { Surface } from './layer.ts';

/** All the eyes as one camera. three then walks the draws once, and issues each for every eye, or once with multiview. */
export class EyeCameras extends ViewCamera {
  readonly isArrayCamera = true;
  readonly isMultiViewCamera: boolean;
  readonly perCameraFrustumCulled = false;
  readonly cameras: (ViewCamera & { viewport: Vector4 })[];

  constructor(renderer: WebGPURenderer, count: number, multiview: boolean) {
    super(renderer);
    this.isMultiViewCamera = multiview;
    this.cameras = Array.from({ length: count }, () =>
      Object.assign(new ViewCamera(renderer), { viewport: new Vector4() }),
    );
  }

  /** three counts from the top. */
  fit({ size, viewports }: Surface): void {
    for (const [index, { x, y, width, height }] of viewports.entries())
      this.cameras[index].viewport.set(x, size[1] - y - height, width, height);
  }

  override show(view: View, origin: Vec3): this {
    const { near, far, eyes = [] } = view;
    for (const [index, eye] of eyes.entries()) this.cameras[index].show({ ...eye, near, far }, origin);
    return super.show(view, origin);
  }
}
