import type { Vector3 } from 'three';
import { SMOOTHING } from './output.ts';

export type Panning = 'hrtf' | 'stereo';

/** Places a sound of one channel around the listener. Directions are unit vectors in the listener's own space. */
export interface Panner {
  readonly node: AudioNode;
  aim(direction: Vector3): void;
}

function hrtf(context: BaseAudioContext, first: Vector3): Panner {
  const node = new PannerNode(context, { panningModel: 'HRTF', rolloffFactor: 0 });
  // It cross-fades by itself, and automation would have it find its angles anew for every sample.
  const aim = ({ x, y, z }: Vector3): void => {
    node.positionX.value = x;
    node.positionY.value = y;
    node.positionZ.value = z;
  };
  aim(first);
  return { node, aim };
}

function stereo(context: BaseAudioContext, first: Vector3): Panner {
  const panOf = ({ x, z }: Vector3): number => Math.atan2(x, Math.abs(z)) / (Math.PI / 2);
  const node = new StereoPannerNode(context, { pan: panOf(first) });
  return { node, aim: (direction) => node.pan.setTargetAtTime(panOf(direction), context.currentTime, SMOOTHING) };
}

export const PANNERS: Record<Panning, typeof hrtf> = { hrtf, stereo };
