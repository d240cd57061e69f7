// The meshes as the tracer reads them: triangles, their paints and images, and those that glow.
import { Matrix3, Vector2, Vector3 } from 'three';
import type { Geometry } from '../geometry/geometry.ts';
import { weld } from '../geometry/weld.ts';
import type { TextureUse } from '../scene/material.ts';
import type { Texture } from '../scene/texture.ts';
import { meanOf, pixelsOf, runningShares, type Warn } from './images.ts';
import { boxOf, cornersOf, Facet, type Placed } from './placed.ts';
import { IMAGE_SIDE, PAINT, PaintFlag, TRIANGLE, type TracedScene } from './protocol.ts';

type Surfaces = Pick<TracedScene, 'triangles' | 'paints' | 'images' | 'emitters' | 'emitterSums' | 'emitterCount'>;

const IMAGE = IMAGE_SIDE * IMAGE_SIDE * 4;
/** A closed, double-sided mesh that is this many metres across on every axis may be a room. */
const ROOM = 2;

/** Whether each edge is walked as often one way as the other. */
function isClosed(geometry: Geometry): boolean {
  const [places, corners] = [weld(geometry.values.positions), cornersOf(geometry)];
  let balance = 0;
  for (let at = 0; at < corners.length; at++) {
    const [a, b] = [places[corners[at]], places[corners[at % 3 === 2 ? at - 2 : at + 1]]];
    const mixed = Math.imul(Math.min(a, b) + 1, 0x9e3779b1) ^ Math.imul(Math.max(a, b) + 1, 0x85ebca6b);
    balance = (balance + Math.sign(a - b) * Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35)) | 0;
  }
  return balance === 0;
}

export function alphaOf({ material, look }: Placed): 'opaque' | 'mask' | 'blend' {
  const { alphaMode, opacity, opacityMap } = material.values;
  if (look.opacity < 1) return 'blend';
  return alphaMode !== 'auto' ? alphaMode : opacity < 1 || opacityMap ? 'blend' : 'opaque';
}

function flagsOf(mesh: Placed): number {
  const { doubleSided, transmission } = mesh.material.values;
  const isSolid = !doubleSided || (Math.min(...boxOf(mesh).getSize(new Vector3())) < ROOM && isClosed(mesh.geometry));
  return (
    (isSolid ? PaintFlag.Solid : 0) |
    (doubleSided ? PaintFlag.TwoSided : 0) |
    (alphaOf(mesh) !== 'opaque' || transmission > 0 ? PaintFlag.SeeThrough : 0) |
    (mesh.castShadow ? 0 : PaintFlag.NoShadow | PaintFlag.SeeThrough)
  );
}

/** Returns a function that writes a triangle's first texture coordinates, and the steps to its others. */
function mapping(geometry: Geometry, use: TextureUse | null, out: Float32Array): (facet: Facet, at: number) => void {
  const uvs = (use?.uvSet === 1 && geometry.values.uvs1) || geometry.values.uvs;
  if (!use || !uvs) return () => {};
  const [cos, sin] = [Math.cos(use.rotation), Math.sin(use.rotation)];
  const [[x, y], [width, height]] = [use.offset, use.scale];
  const matrix = new Matrix3().set(cos * width, sin * height, x, -sin * width, cos * height, y, 0, 0, 1);
  const [first, other] = [new Vector2(), new Vector2()];
  return ({ vertices }, at) => {
    first
      .fromArray(uvs, vertices[0] * 2)
      .applyMatrix3(matrix)
      .toArray(out, at);
    for (const i of [1, 2])
      other
        .fromArray(uvs, vertices[i] * 2)
        .applyMatrix3(matrix)
        .sub(first)
        .toArray(out, at + i * 2);
  };
}

/** Small, since only the mean colour of a bounce shows. */
async function imagesOf(uses: readonly [Texture, boolean][], warn: Warn): Promise<Float32Array> {
  const images = new Float32Array(uses.length * IMAGE).fill(1);
  for (const [index, [texture, isColor]] of uses.entries()) {
    const pixels = await pixelsOf(texture, warn);
    for (let cell = 0; pixels && cell < IMAGE_SIDE ** 2; cell++) {
      const [x, y] = [cell % IMAGE_SIDE, Math.floor(cell / IMAGE_SIDE)];
      const patch = [x / IMAGE_SIDE, y / IMAGE_SIDE, (x + 1) / IMAGE_SIDE, (y + 1) / IMAGE_SIDE];
      meanOf(pixels, patch, isColor, images, index * IMAGE + cell * 4);
    }
  }
  return images;
}

/** `corners` are nine floats a triangle. */
export async function surfacesOf(meshes: readonly Placed[], warn: Warn): Promise<Surfaces & { corners: Float32Array }> {
  const count = meshes.reduce((sum, { geometry }) => sum + geometry.triangleCount, 0);
  const [triangles, corners] = [new Float32Array(count * TRIANGLE), new Float32Array(count * 9)];
  const paints = new Float32Array(meshes.length * PAINT);
  const uses: [Texture, boolean][] = [];
  const imageOf = (use: TextureUse | null, isColor: boolean): number => {
    const index = uses.findIndex((known) => known[0] === use?.texture && known[1] === isColor);
    return use && index < 0 ? uses.push([use.texture, isColor]) - 1 : index;
  };
  const glowing: { index: number; level: number; power: number; record: number[] }[] = [];
  let index = 0;
  for (const [paint, mesh] of meshes.entries()) {
    const { geometry, material, look } = mesh;
    const { values } = material;
    const alpha = alphaOf(mesh);
    const emission = values.emissive.map((channel) => (values.unlit ? 0 : channel * values.emissiveIntensity));
    const level = emission[0] + emission[1] + emission[2];
    // biome-ignore format: one vector a line
    paints.set([
      ...values.color.map((channel, at) => channel * look.tint[at]), values.opacity * look.opacity,
      ...emission, 0,
      { opaque: 0, mask: values.alphaCutoff, blend: -1 }[alpha], values.transmission, flagsOf(mesh), 0,
      imageOf(values.colorMap, true), imageOf(values.opacityMap, false), imageOf(values.emissiveMap, true),
    ], paint * PAINT);
    const mapColor = mapping(geometry, values.colorMap ?? values.opacityMap, triangles);
    const mapEmission = mapping(geometry, values.emissiveMap, triangles);
    const facet = new Facet(geometry, mesh.matrix);
    const { colors } = geometry.values;
    for (let triangle = 0; triangle < geometry.triangleCount; triangle++, index++) {
      const { points, edges, vertices, normal, area } = facet.read(triangle);
      const at = index * TRIANGLE;
      for (let i = 0; i < 3; i++) points[i].toArray(corners, index * 9 + i * 3);
      normal.toArray(triangles, at);
      for (let i = 0; i < 4; i++)
        triangles[at + 4 + i] = colors ? vertices.reduce((sum, vertex) => sum + colors[vertex * 4 + i], 0) / 3 : 1;
      mapColor(facet, at + 8);
      mapEmission(facet, at + 14);
      triangles[at + 20] = paint;
      if (level * area > 0)
        glowing.push({
          index,
          level,
          power: level * area,
          record: [...points[0], index, ...edges[0], 0, ...edges[1], 0],
        });
    }
  }
  const powers = glowing.map(({ power }) => power);
  const total = powers.reduce((sum, power) => sum + power, 0);
  for (const emitter of glowing) triangles[emitter.index * TRIANGLE + 3] = emitter.level / total;
  return {
    ...{ corners, triangles, paints },
    emitters: Float32Array.from(glowing.flatMap(({ record }) => record)),
    emitterSums: runningShares(powers, total),
    emitterCount: glowing.length,
    images: await imagesOf(uses, warn),
  };
}
