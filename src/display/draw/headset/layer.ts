// The two ways in which WebXR lends its pixels.
import type { Vec2 } from '../../../core/math.ts';
import type { HeadsetOutputOptions } from '../../headset-output.ts';

/** What one frame is drawn into. */
export interface Surface {
  /** Null under an emulator, which shows the canvas. */
  readonly framebuffer: WebGLFramebuffer | null;
  readonly size: Vec2;
  /** For each view, from the bottom left. With multiview they are alike, each in a slice of its own. */
  readonly viewports: readonly XRViewport[];
}

export interface Layer {
  readonly multiview: boolean;
  /** It binds its framebuffer, if it has to change it. */
  surfaceFor(views: readonly XRView[], bind: (framebuffer: WebGLFramebuffer) => void): Surface;
  dispose(): void;
}

export interface LayerOptions extends HeadsetOutputOptions {
  samples: number;
}

/** Meta's form of the extension, which also multisamples. */
interface MultisampledMultiview {
  framebufferTextureMultisampleMultiviewOVR(
    target: number,
    attachment: number,
    texture: WebGLTexture,
    level: number,
    samples: number,
    firstView: number,
    views: number,
  ): void;
}

type Attach = (attachment: number, texture: WebGLTexture) => void;

/** Null where multiview is not offered, or would cost the antialiasing, which matters more. */
function multiviewOf(gl: WebGL2RenderingContext, samples: number): Attach | null {
  const plain = gl.getExtension('OVR_multiview2');
  const sampled = gl.getExtension('OCULUS_multiview') as MultisampledMultiview | null;
  if (!plain || (samples > 0 && !sampled)) return null;
  return (attachment, texture) =>
    sampled && samples > 0
      ? sampled.framebufferTextureMultisampleMultiviewOVR(gl.FRAMEBUFFER, attachment, texture, 0, samples, 0, 2)
      : plain.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, attachment, texture, 0, 0, 2);
}

function hasLayers(session: XRSession): boolean {
  return session.enabledFeatures?.includes('layers') ?? false;
}

/** Makes one, and gives it to the session. */
export function openLayer(session: XRSession, gl: WebGL2RenderingContext, options: LayerOptions): Layer {
  const attach = hasLayers(session) ? multiviewOf(gl, options.samples) : null;
  return attach ? arrayLayer(session, gl, options, attach) : baseLayer(session, gl, options);
}

function baseLayer(session: XRSession, gl: WebGL2RenderingContext, options: LayerOptions): Layer {
  const layer = new XRWebGLLayer(session, gl, {
    antialias: options.samples > 0,
    alpha: options.passthrough,
    depth: true,
    // The compositor would misread depth that is reversed, or in ranges.
    ignoreDepthValues: true,
    framebufferScaleFactor: options.resolutionScale,
  });
  layer.fixedFoveation = options.foveation;
  void session.updateRenderState(hasLayers(session) ? { layers: [layer] } : { baseLayer: layer });
  return {
    multiview: false,
    surfaceFor: (views) => ({
      framebuffer: layer.framebuffer,
      size: [layer.framebufferWidth, layer.framebufferHeight],
      viewports: views.map((view) => layer.getViewport(view) as XRViewport),
    }),
    dispose() {},
  };
}

function arrayLayer(session: XRSession, gl: WebGL2RenderingContext, options: LayerOptions, attach: Attach): Layer {
  const binding = new XRWebGLBinding(session, gl);
  const layer = binding.createProjectionLayer({
    textureType: 'texture-array',
    colorFormat: gl.RGBA8,
    depthFormat: 0,
    scaleFactor: options.resolutionScale,
  });
  layer.fixedFoveation = options.foveation;
  void session.updateRenderState({ layers: [layer] });
  const framebuffer = gl.createFramebuffer();
  let depth: { texture: WebGLTexture; size: string } | null = null;
  return {
    multiview: true,
    surfaceFor(views, bind) {
      const images = views.map((view) => binding.getViewSubImage(layer, view));
      const size = [layer.textureWidth, layer.textureHeight] as const;
      bind(framebuffer);
      if (depth?.size !== `${size}`) {
        gl.deleteTexture(depth?.texture ?? null);
        depth = { texture: depthArray(gl, size), size: `${size}` };
        attach(gl.DEPTH_ATTACHMENT, depth.texture);
      }
      attach(gl.COLOR_ATTACHMENT0, images[0].colorTexture);
      return { framebuffer, size, viewports: images.map(({ viewport }) => viewport) };
    },
    dispose() {
      gl.deleteFramebuffer(framebuffer);
      gl.deleteTexture(depth?.texture ?? null);
    },
  };
}

function depthArray(gl: WebGL2RenderingContext, [width, height]: Vec2): WebGLTexture {
  // three keeps track of what is bound, and has to find it so.
  const [texture, bound] = [gl.createTexture(), gl.getParameter(gl.TEXTURE_BINDING_2D_ARRAY)];
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.DEPTH_COMPONENT24, width, height, 2);
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, bound);
  return texture;
}
