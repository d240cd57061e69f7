import {
  attribute,
  cameraViewMatrix,
  Fn,
  float,
  instanceIndex,
  negateOnBackSide,
  normalGeometry,
  outputStruct,
  positionGeometry,
  positionLocal,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  DoubleSide,
  FrontSide,
  Group,
  LinearMipmapLinearFilter,
  Matrix4,
  Mesh,
  NoBlending,
  type Node,
  NodeMaterial,
  PlaneGeometry,
  RenderTarget,
  SRGBColorSpace,
  Vector4,
} from 'three/webgpu';
import { remember } from '../../../files/remember.ts';
import { UprightTextureNode } from '../../../render/gpu/table.ts';
import { ViewCamera } from '../../../render/gpu/view-camera.ts';
import { inAxes, isWebGl, uvInTarget } from '../../../render/impostors/layout.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { Texel } from '../../../render/shading/material-table.ts';
import { Surface } from '../../../render/shading/surface.ts';
import type { Variant } from '../../../render/shading/variant.ts';
import { look, slotFacts } from '../../../render/shading/vertex.ts';
import { drawn, Mode } from './call.ts';
import { coverageOf } from './foliage.ts';
import type { Piece } from './piece.ts';
import { axesOfTile, depthOf, halvesOf, TILE_SIZE, TILES } from './tiles.ts';

/** Of one form's views. */
const CELL = TILES * TILE_SIZE;

/** All the tiles in front of the camera, each two units wide. */
const SHEET = {
  pose: new Matrix4().makeTranslation(0, 0, 2),
  orthographic: true,
  left: 0,
  right: 2 * TILES,
  bottom: 0,
  top: 2 * TILES,
  near: 0.5,
  far: 3.5,
  viewport: [0, 0, 1, 1],
} as const;

/** Colour and coverage, and then normal and depth. All are multiplied by the coverage, so that mipmaps are true means. */
function layered(width: number, height: number, depthBuffer: boolean): RenderTarget {
  const target = new RenderTarget(width, height, { count: 2, depthBuffer });
  target.textures[0].colorSpace = SRGBColorSpace;
  return target;
}

export function newAtlas(columns: number, rows: number): RenderTarget {
  const atlas = layered(columns * CELL, rows * CELL, false);
  for (const texture of atlas.textures)
    Object.assign(texture, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
  return atlas;
}

/** Draws the views of a plant at twice their size, and shrinks them into a cell of an atlas. */
export class Baker {
  readonly #tools: PartTools;
  readonly #camera: ViewCamera;
  readonly #sheet = layered(2 * CELL, 2 * CELL, true);
  readonly #extent = uniform(new Vector4());
  /** Its column and row, and how many of each there are. */
  readonly #cell = uniform(new Vector4());
  readonly #programs = new Map<string, { material: NodeMaterial; surface: Surface }>();
  readonly #shrinker: Mesh<PlaneGeometry, NodeMaterial>;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#camera = new ViewCamera(tools.device.renderer).show(SHEET, [0, 0, 0]);
    const place = positionGeometry.xy.add(0.5);
    const at = uvInTarget(varying(place), isWebGl(tools.device.renderer));
    // Each filtered read is the mean of four samples.
    const [color, shape] = this.#sheet.textures.map((texture) =>
      (new UprightTextureNode(texture).sample(at) as Node<'vec4'>).toVar(),
    );
    const material = Object.assign(new NodeMaterial(), {
      ...{ blending: NoBlending, depthTest: false, depthWrite: false, fog: false, side: DoubleSide },
      vertexNode: vec4(place.add(this.#cell.xy).div(this.#cell.zw).mul(2).sub(1), 0.5, 1),
      // three clears the alpha of each layer after the first to 1.
      fragmentNode: outputStruct(color, vec4(shape.rgb, shape.a.sub(color.a.oneMinus()))),
    });
    this.#shrinker = Object.assign(new Mesh(new PlaneGeometry(1, 1), material), { frustumCulled: false });
  }

  bake(pieces: readonly Piece[], extent: Vector4, atlas: RenderTarget, [column, row]: readonly number[]): void {
    const { device, materials } = this.#tools;
    const { renderer } = device;
    const calls = pieces.map((piece) => {
      const { variant } = piece.made;
      const key = JSON.stringify(variant);
      const { material } = remember(this.#programs, key, () => this.#program(variant, key));
      return Object.assign(piece.newCall(), { material, slotCount: TILES * TILES });
    });
    materials.table.upload(device);
    this.#extent.value.copy(extent);
    this.#cell.value.set(column, row, atlas.width / CELL, atlas.height / CELL);
    renderer.setRenderTarget(this.#sheet);
    renderer.setClearColor(0, 0);
    renderer.setClearDepth(1);
    renderer.autoClear = true;
    renderer.render(Object.assign(new Group(), { children: calls, matrixWorldAutoUpdate: false }), this.#camera);
    renderer.setRenderTarget(atlas);
    renderer.autoClear = false;
    renderer.render(this.#shrinker, this.#camera);
    for (const call of calls) call.dispose();
  }

  /** Gives back the memory that baking takes, and keeps the shaders. */
  rest(): void {
    this.#sheet.dispose();
  }

  #program(variant: Variant, key: string): { material: NodeMaterial; surface: Surface } {
    const material = Object.assign(new NodeMaterial(), { blending: NoBlending, fog: false });
    material.side = variant.doubleSided ? DoubleSide : FrontSide;
    material.customProgramCacheKey = () => `plant views ${key}`;
    const [extent, back] = [this.#extent, varying(vec3(0), 'vBack')];
    material.setupPosition = (builder) => {
      Object.assign(builder.context as object, { modelViewMatrix: cameraViewMatrix });
      const row = float(instanceIndex).add(0.5).div(TILES).floor();
      const tile = vec2(float(instanceIndex).sub(row.mul(TILES)), row).toVar();
      const axes = axesOfTile(tile);
      const seen = inAxes(axes, positionGeometry.sub(vec3(0, extent.z, 0))).toVar();
      positionLocal.assign(
        vec3(seen.xy.div(halvesOf(extent, axes.back)).add(tile.mul(2)).add(1), seen.z.div(depthOf(extent))),
      );
      slotFacts.assign(vec4(drawn.facts.z, 0, 0, 1));
      look.assign(vec4(1));
      back.assign(axes.back);
      return positionLocal;
    };

    const surface = new Surface(this.#tools.data, variant, 'depth');
    const tint = variant.attributes.includes('colors') ? attribute('color', 'vec4').rgb : vec3(1);
    const color = Fn(() => {
      // Hooks are left out, since they paint the card.
      const own = surface.texel(Texel.Color).rgb.mul(surface.map('colorMap').rgb).mul(tint).toVar();
      coverageOf(surface, this.#tools.features.anisotropy).lessThan(0.5).discard();
      return vec4(own, 1);
    })();
    const normal = normalOf(variant, back)
      .add(vec3(0, 1e-12, 0))
      .normalize();
    material.fragmentNode = outputStruct(color, vec4(normal, positionLocal.z).mul(0.5).add(0.5));
    return { material, surface };
  }

  dispose(): void {
    const programs = [...this.#programs.values()].flatMap(({ material, surface }) => [material, surface]);
    for (const part of [this.#sheet, this.#shrinker.geometry, this.#shrinker.material, ...programs]) part.dispose();
  }
}

/** Of the side that is seen, in the plant's space. */
function normalOf({ attributes, modes }: Variant, back: Node<'vec3'>): Node<'vec3'> {
  if (attributes.includes('normals')) {
    const given = varying(normalGeometry);
    return modes.plants === Mode.Leafy ? given : (negateOnBackSide(given) as Node<'vec3'>);
  }
  const point = varying(positionGeometry);
  const flat = point.dFdx().normalize().cross(point.dFdy().normalize()).toVar();
  return flat.mul(flat.dot(back).sign());
}
