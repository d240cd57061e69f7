import type { GeometryData } from '../../geometry/geometry.ts';

/** The arrays of a mesh of triangles. */
export type MeshData = Omit<GeometryData, 'topology' | 'origin' | 'joints' | 'weights' | 'morphs'> & {
  /** Of one that deforms: how far each vertex goes in some other pose. */
  motion?: Float32Array;
  /** Of such a mesh's levels: the number that each vertex had at first. */
  sources?: Uint32Array;
};
export type IndexedMesh = Omit<MeshData, 'indices'> & { indices: Uint32Array };

export interface LevelData {
  mesh: MeshData;
  error: number;
}

/** A geometry with fewer triangles gets no levels. */
export const MIN_TRIANGLES = 128;
/** Nor does one with more, which would not fit in the simplifier's memory. */
export const MAX_TRIANGLES = 4_000_000;
export const MAX_LEVELS = 6;

export type ToWorker = MeshData[];
/** For each mesh, its levels or why there are none. */
export type FromWorker = (LevelData[] | string)[];
