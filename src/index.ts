export * from './animation/index.ts';
export { Asset } from './core/asset.ts';
export type { AssetRegistry } from './core/asset-registry.ts';
export type { Clock } from './core/clock.ts';
export type { Color } from './core/color.ts';
export { type Component, type ComponentType, type ComponentValues, defineComponent } from './core/component.ts';
export {
  type DebugCommand,
  DebugCommands,
  type DebugSwitch,
  DebugSwitches,
  type DebugView,
  DebugViews,
  type Pen,
} from './core/debugging.ts';
export { CycloramaError } from './core/errors.ts';
export { defineEvent, type EventQueue, type EventType, type WorldEvent } from './core/events.ts';
export { UNSAVED } from './core/facts.ts';
export { type Field, field, type Json } from './core/fields.ts';
export { defineGenerator, type Generator } from './core/generator.ts';
export type { OutsideState, Transaction } from './core/history.ts';
export { Change, type Changes, type Cursor, type CursorOptions } from './core/journal.ts';
export type { Bounds, Mat4, Quat, Vec2, Vec3 } from './core/math.ts';
export { Node, type Properties, type ReparentOptions } from './core/node.ts';
export type { NodeOverride } from './core/overrides.ts';
export {
  Components,
  definePoint,
  defineService,
  type Frame,
  type Phase,
  type Point,
  Preparations,
  type System,
} from './core/plugin.ts';
export { Random } from './core/random.ts';
export type { Report, Reporter } from './core/reporter.ts';
export { Schema } from './core/schema.ts';
export { type SpawnOptions, World } from './core/world.ts';
export {
  createEngine,
  definePlugin,
  type Engine,
  type EngineOptions,
  type Plugin,
  type PluginContext,
} from './engine.ts';
export { decodeImage, portableImage } from './files/images/decode.ts';
export {
  type CacheOptions,
  type Composite,
  type CompositeContext,
  Composites,
  type LoadInput,
  type LoadOptions,
  type LoadSoundOptions,
  type LoadTextureOptions,
  MODEL_EXTENSIONS,
  type Model,
  type ModelData,
  ModelInstance,
  type Opened,
  type Origin,
  originOf,
  type Placement,
  type Progress,
  type ReadContext,
  type Reader,
  Readers,
} from './files/index.ts';
export {
  Geometry,
  type GeometryData,
  type GeometryOptions,
  geometry,
  type MorphTarget,
  type Topology,
} from './geometry/geometry.ts';
export { box, capsule, cone, cylinder, type Detail, plane, sphere, torus } from './geometry/primitives.ts';
export { overlaps, queryOverlaps } from './picking/overlap.ts';
export { type PickOptions, pick, type Ray, rayAt } from './picking/pixels.ts';
export { Pointable, type PointerDetails } from './picking/pointable.ts';
export { Pointer, type PointerOptions } from './picking/pointer.ts';
export { type QueryOptions, queryBox, queryFrustum, querySphere } from './picking/queries.ts';
export { type Hit, type RaycastOptions, raycast, raycastAll } from './picking/raycast.ts';
export { type ScreenOptions, type ScreenPoint, toScreen } from './picking/screen.ts';
export { type Crossing, Portal, Traveller } from './portals/components.ts';
export { teleport } from './portals/crossing.ts';
export { type Passage, throughPortals } from './portals/paths.ts';
export { Kept, PrefabInstance } from './saving/components.ts';
export { AfterRestore, type AssetKind, AssetKinds, Generators, type SavedState, SavedStates } from './saving/points.ts';
export { AmbientOcclusion, Bloom, Fog, FogVolume, Halo, LightShafts, PassOrder } from './scene/atmosphere.ts';
export { Bake, Baked, Baking } from './scene/baked.ts';
export {
  Camera,
  CameraTexture,
  CameraWindow,
  Environment,
  GroupMaterial,
  InSector,
  Light,
  Lod,
  Look,
  Mesh,
  Sector,
} from './scene/components.ts';
export { posedPositions, posedWeights } from './scene/deform.ts';
export { Dent, Feel, type FeelValues } from './scene/feel.ts';
export { Cut, CutHandles } from './scene/inside.ts';
export { ReflectionProbe } from './scene/light.ts';
export {
  type Material,
  type MaterialOptions,
  material,
  type TextureUse,
  type TextureUseOptions,
} from './scene/material.ts';
export { boundsOf, type Measures, measure } from './scene/measure.ts';
export type { Observer, ViewOptions, WindowView } from './scene/observer.ts';
export { type PatternOptions, pattern } from './scene/patterns.ts';
export { sectorOf } from './scene/sectors.ts';
export { type BindPose, bindPose, Morph, Skin } from './scene/skin.ts';
export { blankTexture, type Pixels, type Texture, type TextureOptions, texture } from './scene/texture.ts';
export type { Frustum, View, Viewport } from './scene/view.ts';
export { type Culler, Cullers, type CullQuery } from './visibility/culler.ts';
