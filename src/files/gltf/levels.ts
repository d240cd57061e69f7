// Turns MSFT_lod's shares of the screen into what `Lod` takes, which needs the size of each group.
import { Box3, Sphere, Vector3 } from 'three';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { ModelData, NodeData } from '../model-data.ts';
import { remember } from '../remember.ts';
import { type Entry, isObject } from './entry.ts';
import { matrixOf } from './hierarchy.ts';

/** A node whose children are levels, by their numbers in the model. */
export interface LevelGroup {
  node: number;
  levels: number[];
  /** The share of the screen at which each level ends. */
  coverages: number[] | undefined;
}

interface Extent {
  box: Box3;
  triangles: number;
}

/** The screen that shares are taken of, at a distance of 1: it is 16:9, and 60 degrees high. */
const SCREEN_AREA = (2 * Math.tan(Math.PI / 6)) ** 2 * (16 / 9);
/** Without shares, a level takes over when its edges, were it a ball, would be this many pixels long. */
const EDGE_PIXELS = 8;
/** And no sooner than this many times as far as the last, so that each is shown. */
const LEAST_STEP = 1.5;

/** Undefined if there are none, and null if they cannot be used. */
export function coveragesOf({ json: { extras } }: Entry, levels: number): number[] | undefined | null {
  const shares = isObject(extras) ? extras.MSFT_screencoverage : undefined;
  if (shares === undefined || shares === null) return undefined;
  if (!Array.isArray(shares) || shares.length < levels - 1) return null;
  return shares.every((share) => typeof share === 'number' && share >= 0) ? shares.slice(0, levels) : null;
}

/** Gives each group its `lod`, and moves it to the middle of its meshes, since distances are taken from there. */
export function settleLevels(model: ModelData, groups: readonly LevelGroup[]): void {
  if (groups.length === 0) return;
  const extents = extentsOf(model, new Set(groups.flatMap(({ levels }) => levels.slice(1))));
  for (const { node, levels, coverages } of groups) {
    const box = levels.map((level) => extents[level].box).find((own) => !own.isEmpty());
    const { center, radius } = box?.getBoundingSphere(new Sphere()) ?? new Sphere(new Vector3(), 1);
    let error = 0;
    const errorOf = (level: number): number => {
      const edge = radius * Math.sqrt((16 * Math.PI) / Math.sqrt(3) / Math.max(1, extents[level].triangles));
      error = Math.max(edge / EDGE_PIXELS, error * LEAST_STEP);
      return error;
    };
    // A share of 0 is never reached, and nor is what follows it.
    const reached = coverages?.slice(0, coverages.includes(0) ? coverages.indexOf(0) : undefined);
    const starts = reached?.map((share) => radius * Math.sqrt(Math.PI / (share * SCREEN_AREA)));
    const finite = (values: number[]): number[] => values.filter(Number.isFinite);
    model.nodes[node].lod = starts ? { distances: finite(starts) } : { errors: finite(levels.slice(1).map(errorOf)) };
    if (!Number.isFinite(center.length())) continue;
    model.nodes[node].position = center.toArray();
    for (const level of levels) moveBack(model.nodes[level], center);
  }
}

function moveBack(node: NodeData, by: Vector3): void {
  if (node.matrix)
    node.matrix = node.matrix.map((value, i) => (i >= 12 && i < 15 ? value - by.getComponent(i - 12) : value));
  else node.position = new Vector3(...(node.position ?? [])).sub(by).toArray();
}

/** What is on and below each node, in its parent's space. */
function extentsOf({ nodes, geometries }: ModelData, coarse: ReadonlySet<number>): Extent[] {
  const extents = nodes.map(() => ({ box: new Box3(), triangles: 0 }));
  const shapes = new Map<GeometryData, Extent>();
  const add = (sum: Extent, part: Extent): void => {
    sum.box.union(part.box);
    sum.triangles += part.triangles;
  };
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { mesh, parent } = nodes[index];
    const shape = mesh && geometries[mesh.geometry];
    if (shape)
      add(
        extents[index],
        remember(shapes, shape, () => extentOf(shape)),
      );
    extents[index].box.applyMatrix4(matrixOf(nodes[index]));
    if (parent >= 0 && !coarse.has(index)) add(extents[parent], extents[index]);
  }
  return extents;
}

function extentOf({ positions, indices, origin }: GeometryData): Extent {
  const box = new Box3().setFromArray(positions).translate(new Vector3(...(origin ?? [])));
  return { box, triangles: (indices?.length ?? positions.length / 3) / 3 };
}
