// How a feature of the renderer joins its frames and shaders. One that is off adds no code to any shader.
import type { Box3, LightingNode, NodeBuilder, NodeMaterial, RenderTarget, Node as ShaderNode } from 'three/webgpu';
import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { definePoint, type Point } from '../../core/plugin.ts';
import type { Engine } from '../../engine.ts';
import type { AttributeName } from '../../geometry/geometry.ts';
import type { View } from '../../scene/view.ts';
import type { Culling } from '../../visibility/culling.ts';
import type { Pixels } from '../../visibility/occlusion.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { DrawerView, Drawn } from '../drawers/drawer.ts';
import type { Pass, VertexState } from '../extensions.ts';
import type { Device } from '../gpu/device.ts';
import type { Textures } from '../gpu/textures.ts';
import type { CutView } from '../gpu/view-camera.ts';
import type { Irradiance } from '../lighting/ambient.ts';
import type { DirectOptions } from '../lighting/direct.ts';
import type { Lights } from '../lighting/lights.ts';
import type { Surroundings } from '../lighting/surroundings.ts';
import type { Behind } from '../passes/behind.ts';
import type { Distances } from '../passes/distances.ts';
import type { Sight } from '../portals/sight.ts';
import type { Features } from '../quality.ts';
import type { MaterialTable } from '../shading/material-table.ts';
import type { Programs, Purpose } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import type { Surface } from '../shading/surface.ts';
import type { Variant } from '../shading/variant.ts';

/** What a stage lends to its parts. */
export interface PartTools {
  readonly engine: Engine;
  readonly device: Device;
  readonly features: Features;
  readonly textures: Textures;
  readonly data: ShaderData;
  readonly slots: Slots;
  /** With these, a part can draw things of its own as meshes are drawn. */
  readonly materials: MaterialTable;
  readonly programs: Programs;
  readonly culling: Culling;
  readonly lights: Lights;
  readonly surroundings: Surroundings;
  /** For what `readsDepth` and `readsColor`. Both need the feature `softEdges`. */
  readonly distances: Distances;
  readonly behind: Behind;
  warn(code: string, message: string): void;
  /** Has `modeOf` asked again for a slot, or for all, in this update or the next. */
  restyle(slot?: number): void;
  /** For a change that the journal does not hold. `shapes` outdates every shadow too. */
  redraw(what?: 'shapes'): void;
}

/** What lights a surface. A part replaces the fields that it wants to change. */
export interface LightingChoice {
  /** In view space. */
  normal: ShaderNode<'vec3'>;
  /** Leaves out the lights in `Lights.baked`. */
  skipBaked: boolean;
  /** Exposed, and in place of the surroundings' own. */
  irradiance: Irradiance | null;
  /** Multiplies what is mirrored of the surroundings. */
  mirrored: ShaderNode<'float'> | null;
  scattering: DirectOptions['scattering'];
  relief: DirectOptions['relief'];
  overcast: DirectOptions['overcast'];
  /** What `relief` reads, which has to be worked out before the loop over the lights. */
  readonly inputs: ShaderNode<'float'>[];
  /** Fewer than the quality asks for. */
  taps?: number;
  readonly extra: LightingNode[];
}

/** A mesh's shader as it is built. `mode` is what the part gave for its slots. */
export interface Shading {
  readonly variant: Variant;
  readonly purpose: Purpose;
  readonly mode: number;
  readonly slot: ShaderNode<'int'>;
}

/** What shadows have to know of the things that a part draws itself. */
export interface Casting {
  /** Changes whenever any `signature` may have. */
  version(): string;
  /** In the world. */
  boxIn(sector: Node | null): Box3 | null;
  /** Equal for as long as they look the same in a shadow's view. */
  signature(view: View): string;
}

/** A picture that a part needs for a frame. It has no background or portals, and its alpha is `clear` where it is empty. */
export interface Aside {
  readonly view: CutView;
  readonly target: RenderTarget;
  readonly clear: number;
}

/** In a fragment shader, `positionLocal` is the place in the world less the origin. */
export interface Part {
  readonly name: string;
  /** When it changes, every shader is built again. */
  readonly shaderKey?: string | number | boolean;
  /** Those that it takes of a fragment shader's, while it has a `shaderKey` or once it has given a mode. 1 unless given. */
  readonly samplers?: number;
  /** Its `color` comes after even the air's, as that of the water round a diver does. */
  readonly nearest?: boolean;
  /** Asks drawers to leave light out, as `revise` can for meshes. It needs a `shaderKey`. */
  readonly unlit?: boolean;
  /** Those that it wants now. They come before the plugins' own. Give the same array until it changes. */
  readonly passes?: readonly Pass[];
  /** Whether frames are to be drawn while the world is still. */
  readonly animated?: boolean;
  /** At each update of the slots, before any is restyled. */
  update?(changes: Changes): void;
  /** For each restyled slot. Slots share a draw only if their modes are equal; 0 is off. It may write its own tables. */
  modeOf?(slot: number, node: Node): number;
  /** Vertex arrays that a mode needs besides the material's. */
  attributes?(mode: number): readonly AttributeName[];
  readonly casting?: Casting;
  /** Before any view of a frame is culled, and after all are, shadows too. */
  beginFrame?(): void;
  endFrame?(): void;
  /** Its own solid things in a view whose meshes have just been culled. With no `pixels`, the view is a shadow's. */
  drawnIn?(view: View, pixels: Pixels | null): readonly Drawn[];
  /** Its own blended things in a colour view, which take their turn as a drawer's do. */
  blendedIn?(view: DrawerView): readonly Drawn[];
  /** The pictures that those need, once some views are culled. They are drawn before any view. */
  asides?(): readonly Aside[];
  /** For `engine.precompile`: what it would draw in colour only at another hour, in other weather or from elsewhere. */
  rare?(): readonly Drawn[];
  /** The same for what it gives by `drawnIn`, in one kind of view. */
  rareSolids?(manner: { purpose: Purpose; mirrored: boolean }): readonly Drawn[];
  /** For `engine.precompile`: makes one more of the things that no view has needed yet. Returns whether it did. */
  foresee?(): boolean;
  /** For `engine.ready`, after a frame is prepared: does some of what the views still lack. Null if they lack nothing. */
  settle?(): Promise<unknown> | null;
  /** Once the views are culled and the lights chosen: the time to fill and upload tables. */
  prepare?(sights: readonly Sight[]): void;
  /** After shadows, before the views. */
  draw?(): void;
  /** Before a colour view is drawn. */
  enter?(view: View): void;

  /** Gives meshes in colour views another shader than their own. Bakes are left alone. */
  revise?(variant: Variant): Variant;
  /** Where its mode is on, it does all that a slot's matrix and look would, and no `vertex` is asked. */
  place?(builder: NodeBuilder, shading: Shading, shaded: boolean): void;
  vertex?(vertex: VertexState, shading: Shading): void;
  /** It may change `surface.state`. */
  surface?(surface: Surface, shading: Shading): void;
  /** Whether a fragment is there at all, in shadows too. */
  mask?(shading: Shading): ShaderNode<'bool'> | null;
  /** Impostors and drawers are lit too, with no `shading`. */
  light?(choice: LightingChoice, shading: Shading | null): void;
  /** The exposed colour that leaves a surface at `position`, as it reaches the eye. */
  color?(rgb: ShaderNode<'vec3'>, position: ShaderNode<'vec3'>, shading: Shading | null): ShaderNode<'vec3'>;
  /** The last word on a mesh's material. A depth material that has no need of a surface has none. */
  material?(material: NodeMaterial, surface: Surface | null, shading: Shading): void;
  dispose?(): void;
}

export type PartMaker = (tools: PartTools) => Part;

/** Those of plugins, which have their say just before the air. One that is added late has missed the earlier `update`s. */
export const PartMakers: Point<PartMaker> = definePoint('render parts');
