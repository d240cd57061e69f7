// One draw of plants, and the uniforms by which its shader learns of it.
import { uniform } from 'three/tsl';
import { DataTexture, FloatType, LinearFilter, Matrix4, type Node, RGBAFormat, Vector4 } from 'three/webgpu';
import { DrawCall } from '../../../render/batching/draw-call.ts';
import { BoundTexture } from '../../../render/gpu/bound-texture.ts';

/** What a shader draws. */
export const Mode = { Solid: 1, Leafy: 2, Card: 3 } as const;

/** One plot in one view. Lengths are in the plot's space, and places are from the head that its pages follow. */
export class Outlook {
  /** To the space of drawing. */
  readonly toWorld = new Matrix4();
  /** The eye that levels are judged from, and the error that a unit of distance hides. */
  readonly eye = new Vector4();
  /** A step of a record, the distances at which thinning starts and at which all ends, and the error that is always hidden. */
  readonly reach = new Vector4();
  /** The head's height, the address of the forms, the scope of light, and the plot's scale. */
  readonly plot = new Vector4();
  /** Downwind along X and Z, the speed in tens of metres a second, and the time. */
  readonly wind = new Vector4();
  /** A column each for four gusts' numbers along X and along Z, their phases at the head, and their shares. */
  readonly gusts = new Matrix4();
  /** The columns and rows of the atlas, and the share of the view distance over which plants dwindle. */
  readonly atlas = new Vector4();
}

export class PlantCall extends DrawCall {
  outlook = new Outlook();
  /** One over the errors of its level and of the next, its material's address, and the side of the image that cuts it out. */
  readonly facts = new Vector4();
}

const ofCall = (read: (call: PlantCall) => Vector4): Node<'vec4'> =>
  uniform(new Vector4()).onObjectUpdate(({ object }) => read(object as PlantCall));
const matrixOfCall = (name: 'toWorld' | 'gusts'): Node<'mat4'> =>
  uniform(new Matrix4()).onObjectUpdate(({ object }) => (object as PlantCall).outlook[name]);

export const drawn = {
  first: uniform(0, 'int').onObjectUpdate(({ object }) => (object as PlantCall).firstSlot),
  facts: ofCall(({ facts }) => facts),
  toWorld: matrixOfCall('toWorld'),
  gusts: matrixOfCall('gusts'),
  eye: ofCall(({ outlook }) => outlook.eye),
  reach: ofCall(({ outlook }) => outlook.reach),
  plot: ofCall(({ outlook }) => outlook.plot),
  wind: ofCall(({ outlook }) => outlook.wind),
  atlas: ofCall(({ outlook }) => outlook.atlas),
};

export function recordTexture(width: number, height: number): DataTexture {
  const texture = new DataTexture(null, width, height, RGBAFormat, FloatType);
  texture.source.dataReady = false;
  texture.needsUpdate = true;
  return texture;
}

/** A call's textures are its material's, and then these. */
export const Binding = { Color: -3, Normal: -2, Records: -1 } as const;

export function boundTexture(binding: number): BoundTexture {
  const filtered = { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true };
  const blank =
    binding === Binding.Records ? recordTexture(1, 1) : Object.assign(new DataTexture(new Uint8Array(4)), filtered);
  return Object.assign(new BoundTexture(blank), { binding, blank, mergeable: false });
}
