import type { Node } from '../../core/node.ts';
import type { Gestures } from './gestures.ts';

/** What a headset last saw of the bare hand that is this part of a rig. The joints are in the rig's space. */
export const bareHands = new WeakMap<Node, { readonly joints: Float32Array; readonly gestures: Gestures }>();
