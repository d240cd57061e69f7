import { remember } from '../../files/remember.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import { MAP_NAMES } from '../../scene/material.ts';
import type { Surface } from '../meshes/contents.ts';
import { fitIndices, fitInfluences, unitVectors, within } from './attributes.ts';
import { type Gltf, INDICES, type Part, VERTICES } from './document.ts';
import type { Materials } from './materials.ts';

const MODES = { points: 0, lines: 1, triangles: undefined };

interface Shape {
  /** What all its meshes share. */
  primitive: Part;
  /** By the count of joints. */
  skinned: Map<number, { attributes: Part; isLoose: boolean }>;
  meshes: Map<string, number>;
  blankUvs?: number;
}

/** One glTF mesh for each geometry and material that meet, and one set of accessors for each geometry. */
export class Meshes {
  readonly #gltf: Gltf;
  readonly #materials: Materials;
  readonly #shapes = new Map<GeometryData, Shape>();

  constructor(gltf: Gltf, materials: Materials) {
    this.#gltf = gltf;
    this.#materials = materials;
  }

  /** `jointCount` is given for a mesh that has a skin. See `fitInfluences` for `isLoose`. */
  add(
    name: string,
    data: GeometryData,
    surface: Surface,
    jointCount?: number,
  ): { mesh: number; material: number; isLoose: boolean } {
    const shape = this.#shapeOf(data);
    const skinned =
      jointCount === undefined
        ? undefined
        : remember(shape.skinned, jointCount, () => this.#influencesOf(data, jointCount));
    const material = this.#materials.add(surface, data);
    const mesh = remember(shape.meshes, `${material} ${jointCount}`, () => {
      const attributes = { ...shape.primitive.attributes, ...skinned?.attributes };
      for (const key of MAP_NAMES) {
        if (!surface[key] && !(key === 'anisotropyMap' && surface.anisotropy > 0)) continue;
        // As the renderer does where a mesh lacks the coordinates that a map asks for.
        shape.blankUvs ??=
          attributes.TEXCOORD_0 ?? this.#attribute(new Float32Array((data.positions.length / 3) * 2), 2);
        attributes.TEXCOORD_0 ??= shape.blankUvs;
        if (surface[key]?.uvSet === 1) attributes.TEXCOORD_1 ??= attributes.TEXCOORD_0;
      }
      const names = data.morphs?.map((morph) => morph.name);
      const extras = names?.some(Boolean) ? { targetNames: names } : undefined;
      return this.#gltf.add('meshes', {
        name: name || undefined,
        primitives: [{ ...shape.primitive, attributes, material }],
        extras,
      });
    });
    return { mesh, material, isLoose: skinned?.isLoose ?? false };
  }

  /** A mesh with no material, to collide with. */
  bare(data: GeometryData): number {
    const { meshes, primitive } = this.#shapeOf(data);
    return remember(meshes, 'bare', () => this.#gltf.add('meshes', { primitives: [primitive] }));
  }

  #shapeOf(data: GeometryData): Shape {
    return remember(this.#shapes, data, () => ({
      primitive: this.#primitiveOf(data),
      skinned: new Map(),
      meshes: new Map(),
    }));
  }

  #attribute(values: Float32Array | Uint16Array | undefined, size: number, bounded = false): number | undefined {
    return values && this.#gltf.accessor(values, size, { target: VERTICES, bounded });
  }

  #primitiveOf({ topology, positions, normals, tangents, uvs, uvs1, colors, indices, morphs }: GeometryData): Part {
    const vertexCount = positions.length / 3;
    const first = uvs ?? (uvs1 && new Float32Array(uvs1.length));
    return {
      mode: MODES[topology],
      attributes: {
        POSITION: this.#attribute(within(positions), 3, true),
        NORMAL: this.#attribute(normals && unitVectors(normals, 3), 3),
        TANGENT: this.#attribute(normals && tangents && unitVectors(tangents, 4), 4),
        TEXCOORD_0: this.#attribute(first && within(first), 2),
        TEXCOORD_1: this.#attribute(uvs1 && within(uvs1), 2),
        COLOR_0: this.#attribute(colors && within(colors, 0, 1), 4),
      },
      indices: indices && this.#gltf.accessor(fitIndices(indices, vertexCount), 1, { target: INDICES }),
      targets: morphs?.length
        ? morphs.map((morph) => ({
            POSITION: this.#attribute(within(morph.positions), 3, true),
            NORMAL: this.#attribute(normals && morph.normals ? within(morph.normals) : undefined, 3),
          }))
        : undefined,
    };
  }

  #influencesOf(data: GeometryData, count: number): { attributes: Part; isLoose: boolean } {
    const { joints, weights, isLoose } = fitInfluences(data.joints as Uint16Array, data.weights as Float32Array, count);
    return { attributes: { JOINTS_0: this.#attribute(joints, 4), WEIGHTS_0: this.#attribute(weights, 4) }, isLoose };
  }
}
