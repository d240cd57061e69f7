import type {
  Box3,
  LightingNode,
  Object3D,
  Node as ShaderNode,
  Texture as ThreeTexture,
  WebGPURenderer,
} from 'three/webgpu';
import type { Vec2, Vec3 } from '../../core/math.ts';
import { definePoint, type Point } from '../../core/plugin.ts';
import type { Texture } from '../../scene/texture.ts';
import type { View } from '../../scene/view.ts';
import type { Features } from '../quality.ts';

/** Four floats a texel, which shaders read by address. What is marked is sent before the frame is drawn. */
export interface DrawerTable {
  data: Float32Array;
  /** Makes `data` hold that many texels, keeping its contents, and returns it. */
  reserve(texels: number): Float32Array;
  mark(firstTexel: number, count: number): void;
  read(address: ShaderNode<'int'>): ShaderNode<'vec4'>;
}

/** What the renderer lends to a drawing. */
export interface DrawerTools {
  readonly renderer: WebGPURenderer;
  readonly features: Features;
  /** Of the view being drawn. */
  readonly exposure: ShaderNode<'float'>;
  /** To clip space, from the space of the view that was given to `cull`. In a headset that view stands for both eyes. */
  project(point: ShaderNode<'vec4'>): ShaderNode<'vec4'>;
  /** Metres along the view's axis to what is behind this pixel, for an object that `readsDepth`; 1e30 if nothing is. Null if that is off. */
  readonly sceneDistance: ShaderNode<'float'> | null;
  /** A texture that the world uses, as a colour to be blended by its alpha. Null until it is decoded. Ask at each frame, since an edit replaces it. */
  image(texture: Texture): ThreeTexture | null;
  /** It is freed with the drawing. */
  table(): DrawerTable;
  /** The world's light, for a material's `setupMaterialLightings`. `normal` is in view space. */
  lighting(normal: ShaderNode<'vec3'>, options?: { shadowTaps?: number }): LightingNode[];
  /** False while the debugger has lighting off. `lightingVersion` changes with it. */
  isLit(): boolean;
  /** An exposed colour that leaves `position`, which is relative to the origin, as it reaches the eye through any fog. */
  seen(rgb: ShaderNode<'vec3'>, position: ShaderNode<'vec3'>): ShaderNode<'vec3'>;
}

export interface DrawerFrame {
  /** Objects are placed relative to it. */
  readonly origin: Vec3;
  /** The observer's own views. */
  readonly views: readonly View[];
  /** When it changes, materials that use `lighting` have to be made again. */
  readonly lightingVersion: number;
}

/** One of a frame's views, or what one sees through a portal, or one range of depth of either. */
export interface DrawerView {
  /** Narrowed to what can show. Its sector is the one to draw. */
  readonly view: View;
  /** The same, with all of its ranges of depth. */
  readonly whole: View;
  /** What `view` spans, in pixels. */
  readonly pixels: Vec2;
  /** Pixels for each CSS pixel. */
  readonly density: number;
  /** Its place in the frame's `views`, if it is the nearest range of one of them. Otherwise -1. */
  readonly own: number;
  /** Whether a box in the world is wholly behind solid things. */
  hides(box: Box3): boolean;
}

export interface Drawn {
  /** three.js draws it in the view's own pass. Set `frustumCulled` to false, and keep `matrixWorld` yourself. */
  readonly object: Object3D;
  /**
   * From the eye along the view's axis, or straight from the view's `head` if it has one. It takes its turn among the
   * blended meshes by this, farthest first.
   */
  readonly distance: number;
  /** Its shader reads `sceneDistance`, which costs the view a pass. */
  readonly readsDepth?: boolean;
  /** It reads the picture so far as well. Only a part's can, and only the first in a view that `readsDepth`. */
  readonly readsColor?: boolean;
  /** For the statistics. */
  readonly triangles?: number;
}

/** A drawer's state on one device. Each frame that is drawn calls `begin`, `cull` for each view, and `end`. */
export interface Drawing {
  /** Catches up with the world, and returns whether the last picture is out of date. */
  update(): boolean;
  begin?(frame: DrawerFrame): void;
  /** All views are culled before any is drawn, so an object that differs between them cannot be given twice. */
  cull(view: DrawerView): readonly Drawn[];
  end?(): void;
  /** For `engine.precompile`, after `end`: an object with each material that it could come to draw with. */
  rare?(): readonly Drawn[];
  dispose(): void;
}

/** Draws things that are not meshes, inside the scene's pass: in every view, mirror and portal, and among blended meshes. */
export interface Drawer {
  readonly name: string;
  /** Called again after a lost device or a change of quality. */
  create(tools: DrawerTools): Drawing;
}

export const Drawers: Point<Drawer> = definePoint('drawers');
