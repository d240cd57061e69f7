import type { Graphics } from '../../render/index.ts';

const pixel = new Uint8Array(4);

/**
 * Resolves as soon as the GPU has drawn the frame. WebGL's fences can only be watched by timers, which add milliseconds to
 * each frame, and in a hidden page a second. Reading a pixel waits just as long as it has to.
 */
export async function finish(graphics: Graphics, canvas: HTMLCanvasElement): Promise<void> {
  const gl = graphics.backend === 'webgl2' ? canvas.getContext('webgl2') : null;
  if (!gl) return graphics.finished();
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
}
