import type { Camera, RenderTarget, Node as ShaderNode, TextureNode, WebGPURenderer } from 'three/webgpu';
import type { ComponentType } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { View } from '../scene/view.ts';

/** Four numbers for each drawn node, which hooks can read without breaking a batch. */
export interface SlotColumn {
  /** A node's value is read again whenever this component changes on it. */
  readonly component: ComponentType;
  value(node: Node): readonly [number, number, number, number];
}

/** What both kinds of hook can read. All are TSL nodes. */
export interface HookInputs {
  /** The engine's clock, in seconds. */
  readonly time: ShaderNode<'float'>;
  /** The world position, wrapped every 4,096 m, so that a pattern stays put when the origin moves. */
  readonly patternPosition: ShaderNode<'vec3'>;
  /** Zero where the geometry has none. */
  readonly uv: ShaderNode<'vec2'>;
  column(column: SlotColumn): ShaderNode<'vec4'>;
}

/** A hook replaces the fields that it wants to change. */
export interface VertexState extends HookInputs {
  /** As the geometry holds it. */
  readonly localPosition: ShaderNode<'vec3'>;
  /** In the world's axes, relative to the observer's origin. */
  position: ShaderNode<'vec3'>;
  normal: ShaderNode<'vec3'>;
}

export interface SurfaceState extends HookInputs {
  color: ShaderNode<'vec3'>;
  /** Shows only on masked and blended surfaces. */
  opacity: ShaderNode<'float'>;
  emissive: ShaderNode<'vec3'>;
  roughness: ShaderNode<'float'>;
  metallic: ShaderNode<'float'>;
}

/** Shader code that joins every material, shadows included. */
export interface Hook {
  readonly name: string;
  /** It reads `time`, so frames are drawn even while the world is still. */
  readonly animated?: boolean;
  /** The most that `vertex` moves anything, in metres, so that culling allows for it. */
  readonly reach?: number;
  vertex?(vertex: VertexState): void;
  surface?(surface: SurfaceState): void;
}

export interface PassContext {
  /** Set to draw over the view's picture. It is replaced after a lost device. */
  readonly renderer: WebGPURenderer;
  readonly view: View;
  /** The view as a three.js camera, relative to `origin`. */
  readonly camera: Camera;
  readonly origin: Vec3;
  /** Linear HDR colour. Its alpha is the share of each pixel that skips tone mapping. */
  readonly target: RenderTarget;
  readonly time: number;
  /** @internal Submits the view's draws once more, with no clearing, background or masks. It leaves `camera` as it was. */
  drawAgain(target: RenderTarget): void;
}

/** All are TSL nodes, or make them. */
export interface EffectInputs {
  /** The picture so far, sampled at this pixel; `color.sample(uv)` reads elsewhere. */
  readonly color: TextureNode;
  /** What the pass's earlier steps drew, by their names. */
  readonly steps: Readonly<Record<string, TextureNode>>;
  /** Metres from the eye along the view's axis. */
  readonly distance: ShaderNode<'float'>;
  /** (0, 0) is the top left of the view, with any guard band. */
  readonly uv: ShaderNode<'vec2'>;
  readonly time: ShaderNode<'float'>;
  /** Of `color`, in pixels. */
  readonly size: ShaderNode<'vec2'>;
  /** From the view's space to the world, less the origin. */
  readonly pose: ShaderNode<'mat4'>;
  /** 1 or 0. */
  readonly orthographic: ShaderNode<'float'>;
  /** In the view's space: what is seen at the pixel that holds `uv`, or the point at some distance along the axis. */
  pointAt(uv: ShaderNode<'vec2'>, distance?: ShaderNode<'float'>): ShaderNode<'vec3'>;
  /** Where a point in the view's space is seen. */
  uvOf(point: ShaderNode<'vec3'>): ShaderNode<'vec2'>;
}

/** Draws into a target of the pass's own, which its later steps and its `effect` can read. */
export interface PassStep {
  readonly name: string;
  /** The sides of its target, as a share of the view's: 1 unless given. A function is given a pixel's angle, in radians. */
  readonly scale?: number | ((pixel: number) => number);
  effect(inputs: EffectInputs): ShaderNode<'vec3'> | ShaderNode<'vec4'>;
}

/** One named stage in drawing each view. The built-in ones are `scene`, `ambientOcclusion`, `bloom` and `output`. */
export interface Pass {
  readonly name: string;
  /** The pass that this one goes ahead of; `output` unless this or `after` is given. */
  readonly before?: string;
  readonly after?: string;
  /** It changes with time, so frames are drawn even while the world is still. */
  readonly animated?: boolean;
  /** How far from a pixel it reads, in radians. Views that may adjoin are drawn with a guard band that wide. */
  readonly reach?: number;
  /** Draws with three.js. */
  draw?(context: PassContext): void;
  /** They run in turn, after `draw` and before `effect`. */
  readonly steps?: readonly PassStep[];
  /**
   * Returns each pixel's new colour, and maybe as alpha the share of it that skips tone mapping. Called when its shader
   * is built, not each frame.
   */
  effect?(inputs: EffectInputs): ShaderNode<'vec3'> | ShaderNode<'vec4'>;
}

export const Passes: Point<Pass> = definePoint('render passes');
export const Hooks: Point<Hook> = definePoint('shader hooks');
export const SlotColumns: Point<SlotColumn> = definePoint('slot columns');
