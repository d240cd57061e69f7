/// <reference types="@webgpu/types" />
import { LinearSRGBColorSpace, type Texture, WebGPURenderer } from 'three/webgpu';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Features } from '../quality.ts';

export type Backend = 'webgpu' | 'webgl2';
export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** The parts of three's backends that it does not publish. It is held to one minor version for their sake. */
interface BackendInternals {
  device?: GPUDevice;
  gl?: WebGL2RenderingContext;
  compatibilityMode?: boolean;
  state: { bindTexture(target: number, texture: WebGLTexture): void; pixelStorei(name: number, value: unknown): void };
  get(texture: Texture): { texture: GPUTexture; textureGPU: WebGLTexture; glFormat: number; glType: number };
}

/** Samplers that every lit material uses for itself: tables, shadows, the environment and the BRDF. */
const RESERVED_SAMPLERS = 5;

async function chooseBackend(wanted: Backend | 'auto'): Promise<{ adapter: GPUAdapter | null }> {
  if (wanted === 'webgl2') return { adapter: null };
  // A canvas cannot change backend later, and headsets need WebGL2.
  const xr = (navigator as { xr?: { isSessionSupported(mode: string): Promise<boolean> } }).xr;
  if (wanted === 'auto' && (await xr?.isSessionSupported('immersive-vr').catch(() => false))) return { adapter: null };
  const adapter = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? null;
  if (adapter || wanted === 'auto') return { adapter };
  throw new CycloramaError('no-webgpu', 'WebGPU is not offered here', {
    remedy: "It needs a current browser and a page on https or localhost; backend: 'auto' falls back to WebGL2.",
  });
}

function nameOf({ gl, device }: BackendInternals): string {
  if (!gl) return device?.adapterInfo?.architecture ?? '';
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

/** three's renderer on one canvas, with the few things that we need from underneath it. */
export class Device {
  readonly renderer: WebGPURenderer;
  readonly backend: Backend;
  readonly limits: Partial<Features>;
  readonly maxTextureSize: number;
  /** Whether it can draw into a texture of full floats. */
  readonly drawsToFloats: boolean;
  /** Whether the processor does its drawing. */
  readonly isSoftware: boolean;
  readonly #internals: BackendInternals;

  static async open(canvas: Canvas, wanted: Backend | 'auto', reversedDepth: boolean): Promise<Device> {
    const { adapter } = await chooseBackend(wanted);
    const raised = ['maxBufferSize', 'maxSampledTexturesPerShaderStage', 'maxSamplersPerShaderStage'] as const;
    const requiredLimits = adapter ? Object.fromEntries(raised.map((name) => [name, adapter.limits[name]])) : undefined;
    const options = { alpha: false, depth: false, powerPreference: 'high-performance' } as const;
    const context = adapter ? undefined : canvas.getContext('webgl2', { ...options, antialias: false });
    if (context === null) {
      throw new CycloramaError('no-webgl2', 'the canvas gives no WebGL2 context', {
        remedy: "Turn on the browser's graphics acceleration, and use a canvas that has no other context.",
      });
    }
    const gl = context as WebGL2RenderingContext | undefined;
    const renderer = new WebGPURenderer({
      ...options,
      canvas,
      context: gl,
      forceWebGL: !adapter,
      requiredLimits,
      reversedDepthBuffer: reversedDepth && (!gl || gl.getExtension('EXT_clip_control') !== null),
    });
    try {
      await renderer.init();
    } catch (cause) {
      const remedy = "Reload the page, or try backend: 'webgl2'.";
      throw new CycloramaError('no-device', `the graphics device did not start (${messageOf(cause)})`, {
        remedy,
        cause,
      });
    }
    return new Device(renderer);
  }

  private constructor(renderer: WebGPURenderer) {
    this.renderer = renderer;
    this.#internals = renderer.backend as unknown as BackendInternals;
    // Order, colour conversion and the frame's start are all ours.
    renderer.sortObjects = false;
    renderer.frameAutoUpdate = false;
    renderer.outputColorSpace = LinearSRGBColorSpace;
    // Its first draw would start a loop of animation frames that keeps an idle page awake.
    (renderer as unknown as { _animation: { start(): void } })._animation.start = () => {};

    const { gl, device, compatibilityMode } = this.#internals;
    // Flat varyings are free with the first vertex; with WebGL's default, Metal and Direct3D have to rewrite indices.
    const provoking = gl?.getExtension('WEBGL_provoking_vertex');
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    const limits = device?.limits as GPUSupportedLimits;
    const samplers = gl
      ? gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS)
      : Math.min(limits.maxSampledTexturesPerShaderStage, limits.maxSamplersPerShaderStage);
    const name = nameOf(this.#internals);
    this.isSoftware = /llvmpipe|swiftshader/i.test(name);
    this.backend = gl ? 'webgl2' : 'webgpu';
    this.maxTextureSize = gl ? gl.getParameter(gl.MAX_TEXTURE_SIZE) : limits.maxTextureDimension2D;
    this.drawsToFloats = !gl || gl.getExtension('EXT_color_buffer_float') !== null;
    this.limits = {
      samples: gl ? gl.getParameter(gl.MAX_SAMPLES) : compatibilityMode ? 0 : 4,
      shadowSize: this.maxTextureSize / 2,
      // Mesa's software filter can take minutes over a textured floor that reaches the horizon.
      anisotropy: /llvmpipe/.test(name) ? 1 : Math.max(1, renderer.getMaxAnisotropy()),
      textureSize: this.maxTextureSize,
      mapsPerMaterial: samplers - RESERVED_SAMPLERS,
      hdr: Number(this.drawsToFloats || gl?.getExtension('EXT_color_buffer_half_float') !== null),
      reversedDepth: Number(renderer.reversedDepthBuffer),
      softEdges: Number(this.drawsToFloats),
    };
  }

  /** Writes a rectangle of texels at the left edge. three's own route sends the whole texture, or copies twice. */
  writeTexels(texture: Texture, y: number, width: number, height: number, data: Float32Array | Uint32Array): void {
    const { gl, device, state } = this.#internals;
    const handles = this.#internals.get(texture);
    if (gl) {
      state.bindTexture(gl.TEXTURE_2D, handles.textureGPU);
      state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
      state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, y, width, height, handles.glFormat, handles.glType, data);
    } else {
      const layout = { bytesPerRow: data.byteLength / height };
      device?.queue.writeTexture({ texture: handles.texture, origin: [0, y] }, data, layout, [width, height]);
    }
  }

  /** Resolves when the GPU has done all that was submitted, or is lost. */
  async finished(): Promise<void> {
    const { gl, device } = this.#internals;
    if (!gl) return device?.queue.onSubmittedWorkDone().catch(() => {});
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    gl.deleteSync(fence);
  }

  /** After a loss, resolves when a new device can be opened on the canvas, or when `signal` ends the wait. */
  async restored(signal: AbortSignal): Promise<void> {
    const { gl } = this.#internals;
    if (!gl?.isContextLost() || signal.aborted) return;
    await new Promise((resolve) => {
      gl.canvas.addEventListener('webglcontextrestored', resolve, { once: true, signal });
      signal.addEventListener('abort', resolve);
    });
  }

  /** three finishes the pipelines that it is `building` whatever has become of it, so it is kept until then. */
  async dispose(building: Promise<unknown> | null = null): Promise<void> {
    this.renderer.onDeviceLost = () => {};
    // The context outlives us, and the next renderer on it assumes the default state.
    if (this.#internals.gl) this.renderer.resetState();
    if (building) await building;
    await this.renderer.dispose();
  }
}
