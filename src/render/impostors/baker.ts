import {
  attribute,
  cameraViewMatrix,
  Fn,
  float,
  instanceIndex,
  normalGeometry,
  normalLocal,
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
  Matrix4,
  NoBlending,
  type Node,
  NodeMaterial,
  QuadMesh,
  type RenderTarget,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { DrawCall } from '../batching/draw-call.ts';
import { Buffers } from '../batching/instanced.ts';
import { UprightTextureNode } from '../gpu/table.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import { shadingNormal } from '../shading/normals.ts';
import type { ShaderData } from '../shading/shared.ts';
import { Surface } from '../shading/surface.ts';
import type { StyleVariant } from '../shading/variant.ts';
import { slotFacts, viewTangent } from '../shading/vertex.ts';
import { type Atlas, layeredTarget } from './atlas.ts';
import { axesOfTile, inAxes, isWebGl, type Layer, layersOf, TILE_SIZE, TILES, uvInTarget } from './layout.ts';

/** Samples along each side of a texel. Their mean is what keeps the coverage of wires and leaves. */
const SAMPLES = 4;

/** three clears the alpha of each layer after the first to this. Depth is raised by it until shrunk, so that gaps add 0. */
const EMPTY_ALPHA = 1;

/** A row of tiles in front of the camera, each two units wide. */
const ROW = {
  pose: new Matrix4().makeTranslation(0, 0, 2),
  orthographic: true,
  left: 0,
  right: 2 * TILES,
  bottom: -1,
  top: 1,
  near: 0.5,
  far: 3.5,
  viewport: [0, 0, 1, 1],
} as const;

/** Draws atlases a row of tiles at a time: each tile is an instance, drawn large and then shrunk into its place. */
export class Baker {
  readonly #renderer: WebGPURenderer;
  readonly #data: ShaderData;
  readonly #camera: ViewCamera;
  readonly #row = uniform(0);
  readonly #material = uniform(0);
  readonly #sphere = uniform(new Vector4());
  readonly #programs = new Map<string, { material: NodeMaterial; surface: Surface }>();
  /** By their number of layers. */
  readonly #strips = new Map<number, { target: RenderTarget; shrinker: QuadMesh }>();
  #subject: { atlas: Atlas; buffers: Buffers; call: DrawCall } | null = null;

  constructor(renderer: WebGPURenderer, data: ShaderData) {
    this.#renderer = renderer;
    this.#data = data;
    this.#camera = new ViewCamera(renderer).show(ROW, [0, 0, 0]);
  }

  bakeRow(atlas: Atlas): void {
    const renderer = this.#renderer;
    const { target, shrinker } = this.#stripFor(atlas.layers.length);
    this.#row.value = atlas.rowsBaked++;
    this.#material.value = atlas.material;
    this.#sphere.value.copy(atlas.sphere);
    renderer.setRenderTarget(target);
    renderer.setClearColor(0, 0);
    renderer.autoClear = true;
    renderer.render(this.#callFor(atlas), this.#camera);
    renderer.setRenderTarget(atlas.target);
    renderer.autoClear = false;
    shrinker.render(renderer);
  }

  /** Gives back the memory that baking takes, and keeps the shaders. */
  rest(): void {
    this.#dropSubject();
    for (const { target } of this.#strips.values()) target.dispose();
  }

  #dropSubject(): void {
    this.#subject?.call.dispose();
    this.#subject?.buffers.geometry.dispose();
    this.#subject = null;
  }

  #callFor(atlas: Atlas): DrawCall {
    if (this.#subject?.atlas === atlas) return this.#subject.call;
    this.#dropSubject();
    const buffers = new Buffers();
    buffers.refresh(atlas.geometry, 'plain');
    const call = new DrawCall(buffers.geometry, { ...atlas.style, mirrored: false }, false, false);
    const key = JSON.stringify(atlas.style.variant);
    const program = this.#programs.get(key) ?? this.#program(atlas.style.variant, key);
    this.#programs.set(key, program);
    call.material = program.material;
    call.slotCount = TILES;
    this.#subject = { atlas, buffers, call };
    return call;
  }

  #program(variant: StyleVariant, key: string): { material: NodeMaterial; surface: Surface } {
    const material = Object.assign(new NodeMaterial(), { blending: NoBlending, fog: false });
    material.side = variant.doubleSided ? DoubleSide : FrontSide;
    material.customProgramCacheKey = () => `bake ${key}`;
    const has = (name: StyleVariant['attributes'][number]): boolean => variant.attributes.includes(name);
    const [right, up, back] = ['vRight', 'vUp', 'vBack'].map((name) =>
      varying(vec3(0), name).setInterpolation('flat', 'either'),
    );
    material.setupPosition = (builder) => {
      Object.assign(builder.context as object, {
        modelViewMatrix: cameraViewMatrix,
        modelNormalViewMatrix: cameraViewMatrix,
      });
      const column = float(instanceIndex);
      const axes = axesOfTile(vec2(column, this.#row));
      const inSphere = positionGeometry.sub(this.#sphere.xyz).div(this.#sphere.w).toVar();
      if (has('normals')) normalLocal.assign(inAxes(axes, normalGeometry).add(vec3(0, 0, 1e-9)));
      positionLocal.assign(inAxes(axes, inSphere).add(vec3(column.mul(2).add(1), 0, 0)));
      if (has('tangents')) {
        const tangent = attribute('tangent', 'vec4');
        viewTangent.assign(vec4(inAxes(axes, tangent.xyz).add(vec3(1e-9, 0, 0)), tangent.w));
      }
      slotFacts.assign(vec4(this.#material, 0, 0, 1));
      right.assign(axes.right);
      up.assign(axes.up);
      back.assign(axes.back);
      return positionLocal;
    };

    const surface = new Surface(this.#data, { ...variant, merged: false, staged: false });
    const values: Record<Layer, () => Node<'vec4'>> = {
      color: Fn(() => {
        if (variant.alpha === 'mask') surface.passesMask.not().discard();
        return vec4(surface.map('colorMap').rgb.mul(has('colors') ? attribute('color', 'vec4').rgb : vec3(1)), 1);
      }),
      normal() {
        const seen = shadingNormal(surface).toVar();
        return vec4(right.mul(seen.x).add(up.mul(seen.y)).add(back.mul(seen.z)), positionLocal.z.add(EMPTY_ALPHA));
      },
      finish: () => vec4(surface.map('occlusionMap').r, surface.map('roughnessMap').g, surface.map('metallicMap').b, 1),
      emission: () => surface.map('emissiveMap'),
    };
    material.fragmentNode = outputStruct(...layersOf(variant).map((layer) => values[layer]()));
    return { material, surface };
  }

  #stripFor(layers: number): { target: RenderTarget; shrinker: QuadMesh } {
    const known = this.#strips.get(layers);
    if (known) return known;
    const [width, height] = [TILES * TILE_SIZE * SAMPLES, TILE_SIZE * SAMPLES];
    const target = layeredTarget(layers, width, height, true);
    const material = Object.assign(new NodeMaterial(), {
      blending: NoBlending,
      depthTest: false,
      depthWrite: false,
      fog: false,
    });
    // The quad covers the whole atlas, and spares the other rows by discarding.
    const place = varying(positionGeometry.xy.add(1).mul(0.5));
    const shrinker = new QuadMesh(material);
    const webGl = isWebGl(this.#renderer);
    const inRow = vec2(place.x, place.y.mul(TILES).sub(this.#row));
    const shrunk = target.textures.map((texture, layer) =>
      Fn(() => {
        inRow.y.floor().notEqual(0).discard();
        const strip = new UprightTextureNode(texture);
        // Each filtered read is the mean of four samples.
        const reads = [0, 1, 2, 3].map((corner) => {
          const offset = vec2((corner & 1 ? 1 : -1) / width, (corner & 2 ? 1 : -1) / height);
          return strip.sample(uvInTarget(inRow.add(offset), webGl)).level(float(0)) as Node<'vec4'>;
        });
        return reads
          .reduce((sum, read) => sum.add(read))
          .div(reads.length)
          .sub(vec4(0, 0, 0, layer > 0 ? EMPTY_ALPHA : 0));
      })(),
    );
    material.fragmentNode = outputStruct(...shrunk);
    this.#strips.set(layers, { target, shrinker });
    return { target, shrinker };
  }

  dispose(): void {
    this.rest();
    for (const { shrinker } of this.#strips.values()) (shrinker.material as NodeMaterial).dispose();
    for (const { material, surface } of this.#programs.values()) {
      material.dispose();
      surface.dispose();
    }
  }
}
