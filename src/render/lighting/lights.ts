import { renderGroup, uniform } from 'three/tsl';
import { Box3, Matrix4, Vector2, Vector3, WebGPUCoordinateSystem } from 'three/webgpu';
import type { Bounds, Vec3 } from '../../core/math.ts';
import { poseFrom, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';
import { projectionOf } from '../gpu/view-camera.ts';
import type { Features } from '../quality.ts';
import { cascades } from './cascades.ts';
import { PlacedLights } from './placed-lights.ts';
import { type PackedTile, ShadowAtlas } from './shadow-atlas.ts';
import { localTiles, type PlacedLight, type ShadowScene, type ShadowTile } from './shadow-views.ts';

/** Position and range; exposed colour and whether it is local; aim; cone scale and offset, first tile and tile count. */
export const LIGHT_TEXELS = 4;
/** Four rows of a matrix to the tile's own coordinates; its rectangle in the atlas; texel size and cascade radius. */
export const TILE_TEXELS = 6;

/** Past this many, the lights farthest from the eye go without. */
const MAX_SHADOWED_LIGHTS = 32;
/** From clip space to a tile's coordinates, whose v runs down. */
const TO_TILE = new Matrix4().set(0.5, 0, 0, 0.5, 0, -0.5, 0, 0.5, 0, 0, 1, 0, 0, 0, 0, 1);

/** The lights that reach any view, and their shadow tiles, in a table: adding a light builds no shader. */
export class Lights {
  readonly table = new Table<Float32Array>(new Float32Array(0));
  readonly placed: PlacedLights;
  readonly atlas: ShadowAtlas;
  readonly count = uniform(0, 'int').setGroup(renderGroup);
  /** The centre of the cascades, relative to the origin. */
  readonly eye = uniform(new Vector3()).setGroup(renderGroup);
  /** One texel of the atlas. */
  readonly texel = uniform(new Vector2()).setGroup(renderGroup);
  /** Shaders leave shadows out until a light first asks for them. */
  shadowed = false;
  /** Metres by which hooks may move a vertex. */
  reach = 0;
  readonly features: Features;
  readonly #slots: Slots;
  #scene: Pick<ShadowScene, 'casters' | 'receivers'> | null = null;
  #sceneVersion = -1;

  constructor(device: Device, slots: Slots, features: Features) {
    this.atlas = new ShadowAtlas(device.renderer, features.shadowSize * 2);
    this.placed = new PlacedLights(slots.world);
    this.#slots = slots;
    this.features = features;
  }

  update(views: readonly View[], exposure: number, meshVersion: number): void {
    const { origin } = this.#slots;
    const eye = new Vector3();
    for (const { pose } of views) eye.addScaledVector(new Vector3().setFromMatrixPosition(pose), 1 / views.length);
    const lights = this.placed.reaching(views);
    const tiles = this.#shadowTiles(lights, views, eye, meshVersion);
    const packed = this.atlas.pack([...tiles.values()].flat());
    this.shadowed ||= tiles.size > 0;

    let address = lights.length * LIGHT_TEXELS;
    const data = this.table.reserve(address + packed.length * TILE_TEXELS);
    for (const [index, tile] of packed.entries())
      data.set(this.#tileNumbers(tile), (address + index * TILE_TEXELS) * 4);
    for (const [index, light] of lights.entries())
      data.set(lightNumbers(light, origin, exposure), index * LIGHT_TEXELS * 4);
    for (const [light, { length }] of tiles) {
      data.set([address, length], (lights.indexOf(light) + 1) * LIGHT_TEXELS * 4 - 2);
      address += length * TILE_TEXELS;
    }
    if (address > 0) this.table.mark(0, address);
    this.count.value = lights.length;
    this.eye.value.copy(eye).sub(new Vector3(...origin));
    this.texel.value.set(1 / this.atlas.width, 1 / this.atlas.height);
  }

  #shadowTiles(
    lights: PlacedLight[],
    views: readonly View[],
    eye: Vector3,
    meshVersion: number,
  ): Map<PlacedLight, ShadowTile[]> {
    const { shadowSize, shadowCascades } = this.features;
    const distance = ({ type, position }: PlacedLight): number =>
      type === 'directional' ? 0 : position.distanceTo(eye);
    const casting = lights.filter(({ shadows }) => shadows && shadowSize > 0).sort((a, b) => distance(a) - distance(b));
    const boxes = casting.length > 0 && views.length > 0 && this.#sceneBoxes(meshVersion);
    if (!boxes) return new Map();
    const scene = { ...boxes, eye, views };
    const tilesOf = (light: PlacedLight): ShadowTile[] =>
      light.type === 'directional'
        ? cascades(light, scene, shadowSize, shadowCascades)
        : localTiles(light, scene, shadowSize);
    return new Map(casting.slice(0, MAX_SHADOWED_LIGHTS).map((light) => [light, tilesOf(light)]));
  }

  #sceneBoxes(meshVersion: number): Pick<ShadowScene, 'casters' | 'receivers'> | null {
    if (meshVersion === this.#sceneVersion) return this.#scene;
    const toWorld = ({ min, max }: Bounds): Box3 =>
      new Box3(new Vector3(...min), new Vector3(...max))
        .translate(new Vector3(...this.#slots.origin))
        .expandByScalar(this.reach);
    const [casters, receivers] = [this.#slots.bounds(SlotFlag.CastsShadow), this.#slots.bounds()];
    this.#scene = casters && receivers && { casters: toWorld(casters), receivers: toWorld(receivers) };
    this.#sceneVersion = meshVersion;
    return this.#scene;
  }

  #tileNumbers({ x, y, size, radius, view }: PackedTile): number[] {
    const projection = projectionOf(view, WebGPUCoordinateSystem, this.features.reversedDepth > 0);
    const matrix = projection.premultiply(TO_TILE).multiply(poseFrom(view, this.#slots.origin).invert());
    const { width, height } = this.atlas;
    const rectangle = [x / width, y / height, size / width, size / height];
    return [...matrix.transpose().elements, ...rectangle, (view.right - view.left) / size, radius, 0, 0];
  }

  dispose(): void {
    this.table.dispose();
    this.atlas.dispose();
  }
}

/** Its tiles are left at none. */
function lightNumbers(light: PlacedLight, origin: Vec3, exposure: number): number[] {
  const [red, green, blue] = light.color;
  const power = light.intensity * exposure;
  const m = light.pose.elements;
  // glTF's cone: a square of a ramp in the cosine. Other lights get a ramp that is always 1.
  const outer = Math.cos(light.outerAngle);
  const scale = light.type === 'spot' ? 1 / Math.max(0.001, Math.cos(light.innerAngle) - outer) : 0;
  // biome-ignore format: one texel a line
  return [
    m[12] - origin[0], m[13] - origin[1], m[14] - origin[2], light.range,
    red * power, green * power, blue * power, light.type === 'directional' ? 0 : 1,
    -m[8], -m[9], -m[10], 0,
    scale, light.type === 'spot' ? -outer * scale : 1, 0, 0,
  ];
}
