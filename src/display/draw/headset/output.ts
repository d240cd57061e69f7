import { Vector3 } from 'three';
import type { Watched } from '../../../input/rig/view.ts';
import type { Device } from '../../../render/gpu/device.ts';
import { Graphics } from '../../../render/graphics.ts';
import type { Features } from '../../../render/quality.ts';
import type { HeadsetOutput, HeadsetOutputOptions } from '../../headset-output.ts';
import { roomMatrixOf, type Vantage, vantageOf } from '../../vantage.ts';
import { openLayer } from './layer.ts';
import { HeadsetPresenter, type Wearer } from './presenter.ts';
import type { Shade } from './shade.ts';

/** Glass and soft particles read the picture back, which takes a pass. The rest is what a standalone headset can afford. */
const PROFILE: Partial<Features> = {
  transmission: 0,
  softEdges: 0,
  cloudSteps: 0,
  plants: 0.5,
  waveCells: 12,
  reflections: 0,
  shadowSize: 1024,
  shadowCascades: 3,
  shadowTaps: 2,
};
/** Of a headset that does not say. */
const USUAL_RATE = 72;

export async function openHeadset(
  engine: Watched,
  session: XRSession,
  options: HeadsetOutputOptions,
  shade: Shade,
): Promise<HeadsetOutput> {
  const graphics = engine.get(Graphics);
  const { governor } = graphics;
  const gl = graphics.renderer.getContext() as WebGL2RenderingContext;
  // It loses the context if the headset is on another GPU.
  await gl.makeXRCompatible();
  await graphics.recovered();
  const layer = openLayer(session, gl, { ...options, samples: graphics.features.samples });
  const { passthrough } = options;
  const vantage = (): Vantage | null => {
    const room = vantageOf(engine.observer, [0, 0, 0]);
    return room && { ...room, position: new Vector3(0, output.lift, 0).applyMatrix4(roomMatrixOf(room)).toArray() };
  };
  const wearer: Wearer = { layer, passthrough, pose: null, vantage };
  const open = (device: Device): HeadsetPresenter => new HeadsetPresenter(device, wearer);
  const remove = graphics.addOutput({ limits: PROFILE, urgent: true, passthrough, open });
  // A pose is good only in the frame that it came with.
  const stop = engine.on('render', () => output.aim(null), { order: Number.MAX_VALUE, source: 'display' });
  const before = { enabled: governor.enabled, frameRate: governor.frameRate };
  governor.enabled = true;
  const output: HeadsetOutput = {
    multiview: layer.multiview,
    lift: 0,
    vignette: 0,
    fade: 0,
    aim(pose) {
      wearer.pose = pose;
      governor.frameRate = session.frameRate || USUAL_RATE;
    },
    close() {
      Object.assign(governor, before);
      shade.amounts = null;
      stop();
      remove();
      layer.dispose();
    },
  };
  shade.amounts = output;
  return output;
}
