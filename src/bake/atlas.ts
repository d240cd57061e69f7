// Decides where each mesh's light is kept, and lays all of it out in one atlas.
import { Vector3 } from 'three';
import { CycloramaError } from '../core/errors.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { MAP_NAMES } from '../scene/material.ts';
import type { Warn } from './images.ts';
import { areaOf, type Placed } from './placed.ts';
import { LARGEST_SIDE } from './protocol.ts';
import { packShelves, type Rectangle } from './shelves.ts';
import { alphaOf } from './surfaces.ts';
import { nameOf } from './survey.ts';
import { type Layout, unwrap, vertexLayout } from './unwrap.ts';

/** One mesh's share of the atlas. With two sides, the back's texels lie below the front's. */
export interface Tile extends Rectangle {
  readonly mesh: Placed;
  readonly layout: Layout;
  readonly sides: number;
}

export interface Atlas {
  readonly width: number;
  readonly height: number;
  readonly tiles: readonly Tile[];
}

/** What is mostly reflection or mostly clear looks better under live lights, as does what its shader reshapes. */
export function takesTexels(mesh: Placed): boolean {
  const { mode } = mesh.member.options;
  const { material } = mesh;
  const { unlit, metallic, metallicMap, transmission } = material.values;
  if (mode !== 'auto') return mode !== 'probes';
  return !(
    unlit ||
    material.reach > 0 ||
    (metallic > 0.9 && !metallicMap) ||
    transmission > 0.5 ||
    alphaOf(mesh) === 'blend'
  );
}

const sidesOf = ({ material }: Placed): number => (material.values.doubleSided ? 2 : 1);

/** The area that is to be covered in texels of the plain size. */
export function weightedArea(meshes: readonly Placed[]): number {
  return meshes.reduce((sum, mesh) => sum + areaOf(mesh) * sidesOf(mesh) * mesh.member.options.density ** 2, 0);
}

export function tooLarge(): CycloramaError {
  return new CycloramaError('bake-too-large', `the lightmaps need more than ${LARGEST_SIDE}x${LARGEST_SIDE} texels`, {
    remedy: "Give a larger texel size, or `Baking({ mode: 'probes' })` to small parts.",
  });
}

/** Copies of a geometry share a layout, and so stay one geometry, unless their scales differ by more than about half. */
export async function layOut(
  meshes: readonly Placed[],
  texel: number,
  warn: Warn,
  pause: () => Promise<void>,
): Promise<Atlas> {
  const known = new Map<Geometry, { scale: Vector3 | null; layout: Layout; failure?: string }[]>();
  const tiles: Tile[] = [];
  for (const mesh of meshes) {
    const { geometry, member, material } = mesh;
    if (geometry.values.uvs1 && MAP_NAMES.some((name) => material.values[name]?.uvSet === 1)) {
      warn(
        'bake-probes',
        `mesh ${nameOf(member.node)} is lit by probes, as its material uses its second texture coordinates`,
      );
      continue;
    }
    const scale = new Vector3(
      ...[0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(mesh.matrix, axis).length()),
    );
    scale.multiplyScalar(member.options.density / texel);
    const wanted = member.options.mode === 'vertices' ? null : scale;
    const isNear = (other: Vector3): boolean =>
      [...other.clone().divide(scale)].every((ratio) => ratio > 0.66 && ratio < 1.5);
    const entries = known.get(geometry) ?? [];
    known.set(geometry, entries);
    let entry = entries.find((other) => (other.scale && wanted ? isNear(other.scale) : other.scale === wanted));
    if (!entry) {
      const layout = wanted ? unwrap(geometry, wanted) : vertexLayout(geometry);
      entry =
        typeof layout === 'string'
          ? { scale, layout: vertexLayout(geometry), failure: layout }
          : { scale: wanted, layout };
      entries.push(entry);
      await pause();
    }
    const { layout, failure } = entry;
    if (failure)
      warn(
        'bake-vertices',
        `mesh ${nameOf(member.node)} cannot be unwrapped, as ${failure}, so it is baked into its vertices`,
      );
    const sides = sidesOf(mesh);
    tiles.push({ mesh, layout, sides, x: 0, y: 0, width: layout.width, height: layout.height * sides });
  }
  const [width, height] = packShelves(tiles);
  if (Math.max(width, height) > LARGEST_SIDE) throw tooLarge();
  return { width, height, tiles };
}
