import { renderGroup, uniform } from 'three/tsl';
import { Box3, Matrix4, Sphere, Vector2, Vector3, WebGPUCoordinateSystem } from 'three/webgpu';
import type { Bounds, Vec3 } from '../../core/math.ts';
import { Light } from '../../scene/components.ts';
import { planesOf, poseFrom, rigidPose, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';
import { projectionOf } from '../gpu/view-camera.ts';
import type { Features } from '../quality.ts';
import { type PackedTile, ShadowAtlas } from './shadow-atlas.ts';
import { cascades, localTiles, type PlacedLight, type ShadowScene, type ShadowTile } from './shadow-views.ts';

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
    this.#slots = slots;
    this.features = features;
  }

  update(views: readonly View[], exposure: number, meshVersion: number): void {
    const { origin } = this.#slots;
    const eye = new Vector3();
    for (const { pose } of views) eye.addScaledVector(new Vector3().setFromMatrixPosition(pose), 1 / views.length);
    const lights = this.#reaching(views);
    const tiles = this.#shadowTiles(lights, views, eye, meshVersion);
    const packed = this.atlas.pack([...tiles.values()].flat());
    this.shadowed ||= tiles.size > 0;

    const firstTiles = new Map<PlacedLight, number>();
    let address = lights.length * LIGHT_TEXELS;
    for (const [light, own] of tiles) {
      firstTiles.set(light, address);
      address += own.length * TILE_TEXELS;
    }
    const numbers = [
      ...lights.flatMap((light) => [
        ...lightNumbers(light, origin, exposure),
        firstTiles.get(light) ?? 0,
        tiles.get(light)?.length ?? 0,
      ]),
      ...packed.flatMap((tile) => this.#tileNumbers(tile)),
    ];
    if (numbers.some((value, i) => Math.fround(value) !== this.table.data[i])) {
      this.table.reserve(address).set(numbers);
      this.table.mark(0, address);
    }
    this.count.value = lights.length;
    this.eye.value.copy(eye).sub(new Vector3(...origin));
    this.texel.value.set(1 / this.atlas.width, 1 / this.atlas.height);
  }

  #reaching(views: readonly View[]): PlacedLight[] {
    return this.#slots.world.queryDrawn(Light).flatMap((node) => {
      const values = node.drawn(Light);
      const pose = rigidPose(node.drawnMatrix);
      if (!values || values.intensity === 0 || !node.shown || !pose.elements.every(Number.isFinite)) return [];
      const sphere = new Sphere(new Vector3().setFromMatrixPosition(pose), values.range);
      const inView = (view: View): boolean =>
        planesOf(view, [0, 0, 0]).every((plane) => plane.distanceToSphere(sphere) > -2 * sphere.radius);
      return values.type === 'directional' || values.range === 0 || views.some(inView) ? [{ ...values, pose }] : [];
    });
  }

  #shadowTiles(
    lights: PlacedLight[],
    views: readonly View[],
    eye: Vector3,
    meshVersion: number,
  ): Map<PlacedLight, ShadowTile[]> {
    const { shadowSize, shadowCascades } = this.features;
    const distance = ({ type, pose }: PlacedLight): number =>
      type === 'directional' ? 0 : new Vector3().setFromMatrixPosition(pose).distanceTo(eye);
    const casting = lights.filter(({ shadows }) => shadows && shadowSize > 0).sort((a, b) => distance(a) - distance(b));
    const boxes = casting.length > 0 && views.length > 0 && this.#sceneBoxes(meshVersion);
    if (!boxes) return new Map();
    const scene = { ...boxes, eye, near: views[0].near, far: Math.max(...views.map(({ far }) => far)) };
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

function lightNumbers(light: PlacedLight, origin: Vec3, exposure: number): number[] {
  const m = light.pose.elements;
  // glTF's cone: a square of a ramp in the cosine. Other lights get a ramp that is always 1.
  const outer = Math.cos(light.outerAngle);
  const scale = light.type === 'spot' ? 1 / Math.max(0.001, Math.cos(light.innerAngle) - outer) : 0;
  return [
    ...[m[12] - origin[0], m[13] - origin[1], m[14] - origin[2], light.range],
    ...[...light.color.map((channel) => channel * light.intensity * exposure), light.type === 'directional' ? 0 : 1],
    ...[-m[8], -m[9], -m[10], 0],
    ...[scale, light.type === 'spot' ? -outer * scale : 1],
  ];
}
