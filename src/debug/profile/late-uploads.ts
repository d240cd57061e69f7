import type { WebGPURenderer } from 'three/webgpu';

const METHODS = ['createTexture', 'updateTexture', 'generateMipmaps'];

/**
 * three sends an edited image or a film's frame in the middle of the draw that needs it, where it would pass for
 * shading. This hands each such call to `around`, until the function returned is called.
 */
export function watchUploads({ backend }: WebGPURenderer, around: (upload: () => void) => void): () => void {
  for (const name of METHODS) {
    const own = Reflect.get(Object.getPrototypeOf(backend), name) as (...given: unknown[]) => void;
    Reflect.set(backend, name, (...given: unknown[]) => around(() => own.apply(backend, given)));
  }
  return () => {
    for (const name of METHODS) Reflect.deleteProperty(backend, name);
  };
}
