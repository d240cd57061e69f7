import { texture, uv } from 'three/tsl';
import { HalfFloatType, type RenderTarget, type WebGPURenderer } from 'three/webgpu';
import { Copies } from './copies.ts';

/** Copies of the pictures so far, for what refracts them. */
export class Behind extends Copies {
  constructor(renderer: WebGPURenderer) {
    super(renderer, { type: HalfFloatType }, (target) => texture(target.texture, uv()));
  }

  /** Its colour must have been resolved. */
  take(target: RenderTarget): void {
    this.copy(target);
  }
}
