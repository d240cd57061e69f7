// One draw of water, and the uniforms by which its shader learns of it. Places are less the origin.
import { uniform } from 'three/tsl';
import { type InstancedBufferGeometry, Mesh, type Node, type NodeMaterial, Vector4 } from 'three/webgpu';

/** One sea or lake in one frame. */
export class Look {
  /** Its level, its sway, its significant height, and 1 if the soundings are its own. */
  readonly sea = new Vector4();
  /** The significant heights of the moving bands, and the share of a breaker's period that has passed. */
  readonly heights = new Vector4();
  /** The address of each moving band's waves, and their end. */
  readonly waves = new Vector4();
  /** What each band's picture of slopes is multiplied by. */
  readonly gains = new Vector4();
  /** The weights of the moving bands in a whitecap, and the deviations of their sum at which one forms. */
  readonly whitecaps = new Vector4();
  /** Its colour, and how much it foams. */
  readonly color = new Vector4();
  /** Its extinction, and its depth where nothing says otherwise. */
  readonly murk = new Vector4();
  /** A lake's centre and axis; one over its half sides, which is 0 for a sea, 1 if it is round, and how far waves lean towards the eye. */
  readonly outline = new Vector4();
  readonly extent = new Vector4();
  /** Downwind along X and Z, the mean squared slope of ripples too small for any band, and the rain. */
  readonly air = new Vector4();
}

export class WaterCall extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  look = new Look();
  patchCount = 0;
  /** The head along X and Z, its height over the surface, and the address of the patches. */
  readonly head = new Vector4();
  /** The surface at the head, as y = x · X + y · Z + z, and how far from the head the mesh is held to that. */
  readonly plane = new Vector4();
  /** A pixel's metres for each of distance, and at any; 1 from above, -1 from below and 0 from either; and 1 if it is mirrored. */
  readonly sight = new Vector4();
  /** How much of the mirror's picture shows, and 1 if it goes on past the view's far plane. */
  readonly reach = new Vector4();

  constructor(geometry: InstancedBufferGeometry, material: NodeMaterial) {
    super(geometry, material);
    this.frustumCulled = false;
  }

  /** Calls share a geometry, so its count is set at the last moment. */
  override onBeforeRender(): void {
    this.geometry.instanceCount = this.patchCount;
  }
}

type Vectors<Of> = { [Key in keyof Of as Of[Key] extends Vector4 ? Key : never]: Node<'vec4'> };

const ofCall = (read: (call: WaterCall) => Vector4): Node<'vec4'> =>
  uniform(new Vector4()).onObjectUpdate(({ object }) => read(object as WaterCall));

export const drawn = Object.fromEntries([
  ...(Object.keys(new Look()) as (keyof Look)[]).map((name) => [name, ofCall(({ look }) => look[name])]),
  ...(['head', 'plane', 'sight', 'reach'] as const).map((name) => [name, ofCall((call) => call[name])]),
]) as Vectors<Look> & Record<'head' | 'plane' | 'sight' | 'reach', Node<'vec4'>>;

/** Below 1 within an outline. */
export function outlying(xz: Node<'vec2'>, outline: Node<'vec4'>, extent: Node<'vec4'>): Node<'float'> {
  const offset = xz.sub(outline.xy).toVar();
  const u = offset.dot(outline.zw).mul(extent.x).abs().toVar();
  const v = offset.y.mul(outline.z).sub(offset.x.mul(outline.w)).mul(extent.y).abs().toVar();
  return extent.z.greaterThan(0).select(u.mul(u).add(v.mul(v)).sqrt(), u.max(v));
}
