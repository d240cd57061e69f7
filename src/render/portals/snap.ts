import type { WebGPURenderer } from 'three/webgpu';

/** The coarsest that a GPU may round a triangle's corners, in pixels. SwiftShader does. */
export const COARSEST_SNAP = 1 / 16;
/** Most round to 1/256. This leaves a margin, since two surfaces are rounded. */
const FINEST_SNAP = 1 / 64;

interface Backend {
  gl?: WebGL2RenderingContext;
  device?: { adapterInfo?: { architecture: string } };
}

/** How far this device may round them. It goes by name: WebGPU does not say, and Chromium's WebGL2 understates it. */
export function snapOf(renderer: WebGPURenderer): number {
  const { gl, device } = renderer.backend as Backend;
  const names = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = names ? gl?.getParameter(names.UNMASKED_RENDERER_WEBGL) : device?.adapterInfo?.architecture;
  return /swiftshader/i.test(name) ? COARSEST_SNAP : FINEST_SNAP;
}
