// Runs in the page. It stands in for a session's layers, with real framebuffers, which `iwer` has none of.
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { OpenHeadsetOutput } from '../../../src/display/headset-output.ts';

export const EYE = [120, 128];
/** Tangents of the left eye: left, right, top, bottom. The right eye's mirror them. */
const LENS = [-1.2, 0.8, 1, -1.1];

function viewsOf(position, yaw, cant) {
  const head = new Quaternion().setFromEuler(new Euler(0, yaw));
  const views = [-1, 1].map((side) => {
    const [left, right] = side < 0 ? LENS : [-LENS[1], -LENS[0]];
    return {
      index: (side + 1) / 2,
      projectionMatrix: new Matrix4().makePerspective(left * 0.1, right * 0.1, LENS[2] * 0.1, LENS[3] * 0.1, 0.1, 100)
        .elements,
      transform: {
        position: new Vector3(side * 0.032, 0, 0).applyQuaternion(head).add(new Vector3(...position)),
        orientation: new Quaternion().setFromEuler(new Euler(0, yaw - side * cant)),
      },
    };
  });
  return { transform: { position: new Vector3(...position), orientation: head }, views };
}

export async function wear({ engine, graphics }, { layers = false, passthrough = false } = {}) {
  const gl = graphics.renderer.getContext();
  const [width, height] = EYE;
  const [framebuffer, depth, color] = [gl.createFramebuffer(), gl.createRenderbuffer(), gl.createTexture()];
  const keeping = (work) => {
    const bound = [gl.FRAMEBUFFER_BINDING, gl.TEXTURE_BINDING_2D_ARRAY].map((name) => gl.getParameter(name));
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    work();
    gl.bindFramebuffer(gl.FRAMEBUFFER, bound[0]);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, bound[1]);
  };
  keeping(() => {
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, color);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, layers ? width : 2 * width, height, 2);
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, color, 0, 0);
    if (layers) return;
    gl.bindRenderbuffer(gl.RENDERBUFFER, depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, 2 * width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
  });
  gl.makeXRCompatible = async () => {};
  window.XRWebGLLayer = class {
    framebuffer = framebuffer;
    framebufferWidth = 2 * width;
    framebufferHeight = height;
    getViewport = ({ index }) => ({ x: index * width, y: 0, width, height });
  };
  window.XRWebGLBinding = class {
    createProjectionLayer = () => ({ textureWidth: width, textureHeight: height });
    getViewSubImage = () => ({ colorTexture: color, viewport: { x: 0, y: 0, width, height } });
  };
  const state = {};
  const session = {
    enabledFeatures: layers ? ['layers'] : [],
    frameRate: 90,
    updateRenderState: (changes) => Object.assign(state, changes),
  };
  const output = await engine.get(OpenHeadsetOutput)(session, { foveation: 0.7, resolutionScale: 1, passthrough });
  const governed = { enabled: graphics.governor.enabled };
  graphics.governor.enabled = false;

  return {
    output,
    state,
    governed,
    /** Draws a frame, and returns both eyes side by side, with what the GPU was asked to do. */
    async frame(position = [0, 0, 0], { yaw = 0, cant = 0, eyes = 2 } = {}) {
      const pose = viewsOf(position, yaw, cant);
      pose.views.length = eyes;
      output.aim(pose);
      await engine.ready();
      engine.step(0);
      const calls = { draws: 0, targets: new Set() };
      const multi = gl.getExtension('WEBGL_multi_draw');
      const counted = [gl, multi].flatMap((owner) =>
        Object.getOwnPropertyNames(Object.getPrototypeOf(owner))
          .filter((name) => /^(draw|multiDraw)(Arrays|Elements)/.test(name))
          .map((name) => [owner, name]),
      );
      for (const [owner, name] of counted) {
        owner[name] = (...values) => {
          calls.draws++;
          calls.targets.add(gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING));
          Object.getPrototypeOf(owner)[name].apply(owner, values);
        };
      }
      output.aim(pose);
      engine.step(0);
      for (const [owner, name] of counted) delete owner[name];
      const pixels = new Uint8Array(2 * width * height * 4);
      keeping(() => {
        gl.pixelStorei(gl.PACK_ROW_LENGTH, 2 * width);
        for (const eye of [0, 1]) {
          if (layers) gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, color, 0, eye);
          gl.pixelStorei(gl.PACK_SKIP_PIXELS, eye * width);
          gl.readPixels(layers ? 0 : eye * width, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        }
        for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS]) gl.pixelStorei(name, 0);
      });
      const views = pose.views.map(({ projectionMatrix, transform }) => ({
        projectionMatrix,
        position: transform.position.toArray(),
        rotation: transform.orientation.toArray(),
      }));
      return { pixels: [...pixels], views, draws: calls.draws, targets: calls.targets.size, error: gl.getError() };
    },
  };
}
