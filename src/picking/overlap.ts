import { Box3, type Triangle, Vector3 } from 'three';
import { invalid } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import { Node } from '../core/node.ts';
import { Mesh } from '../scene/components.ts';
import { forEachShownMesh } from '../scene/meshes.ts';
import { sectorOf } from '../scene/sectors.ts';
import { encloses, vertexOfEachPiece } from './containment.ts';
import { PlacedMesh } from './placed-mesh.ts';
import { queryBox } from './queries.ts';
import { checkOptions, type ScopeOptions } from './scope.ts';
import { trianglesTouch } from './triangles-touch.ts';

interface Part {
  mesh: PlacedMesh;
  sector: Node | null;
  /** How far rounding may have moved a vertex along each axis. */
  slack: Vector3;
  /** With the slack. */
  box: Box3;
}

/**
 * Whether the meshes on and below two nodes touch, cross, or lie one inside a closed other, triangle by triangle.
 * The two nodes count even while hidden, so either may be an unseen trigger.
 */
export function overlaps(first: Node, second: Node): boolean {
  checkNode(first);
  first.world.checkOwn(second, 'overlaps');
  const centre = centreOf(first);
  const others = partsOf(second, centre);
  return partsOf(first, centre).some((part) => others.some((other) => partsOverlap(part, other, centre)));
}

/** The shown meshes outside a node's subtree that it `overlaps`, in the order of their creation. */
export function queryOverlaps(node: Node, options: Pick<ScopeOptions, 'filter'> = {}): Node[] {
  checkNode(node);
  checkOptions('query options', options, ['filter']);
  const { world, store } = node;
  const centre = centreOf(node);
  const found = new Set<Node>();
  for (const part of partsOf(node, centre)) {
    const reach = part.box.clone().translate(new Vector3(...centre));
    const bounds = { min: reach.min.toArray(), max: reach.max.toArray() };
    for (const other of queryBox(world, bounds, { ...options, sector: part.sector })) {
      if (found.has(other) || store.tree.contains(node.index, other.index)) continue;
      if (partOf(other, centre).some((candidate) => partsOverlap(part, candidate, centre))) found.add(other);
    }
  }
  return [...found].sort((a, b) => a.serial - b.serial);
}

function checkNode(node: Node): void {
  if (!(node instanceof Node)) throw invalid('overlaps', 'a node', node);
}

function centreOf(node: Node): Vec3 {
  const [x, y, z] = node.drawnMatrix.slice(12);
  return [x, y, z];
}

function partsOf(top: Node, centre: Vec3): Part[] {
  const nodes = top.drawnVisible ? [] : [top];
  for (const scope of top.drawnVisible ? [top] : top.children)
    forEachShownMesh(scope, true, (node) => nodes.push(node));
  return nodes.flatMap((node) => partOf(node, centre));
}

/** Empty if the node has no triangles, or no place. */
function partOf(node: Node, centre: Vec3): Part[] {
  const geometry = node.drawn(Mesh)?.geometry;
  if (!geometry?.bounds || geometry.triangleCount === 0) return [];
  const mesh = new PlacedMesh(node, geometry, centre);
  const { rows } = mesh;
  if (!rows.every(Number.isFinite)) return [];
  const { min, max } = geometry.bounds;
  const slackAlong = (axis: number): number => {
    const reach = min.reduce((sum, low, k) => sum + Math.abs(rows[axis * 4 + k]) * Math.max(-low, max[k]), 0);
    // Vertices are single precision, and places are doubles.
    return reach * 2 ** -23 + (Math.abs(centre[axis]) + Math.abs(rows[axis * 4 + 3])) * 2 ** -50;
  };
  const slack = new Vector3(slackAlong(0), slackAlong(1), slackAlong(2));
  return [{ mesh, sector: sectorOf(node), slack, box: mesh.bounds().expandByVector(slack) }];
}

function partsOverlap(a: Part, b: Part, centre: Vec3): boolean {
  if (a.sector !== b.sector || !a.box.intersectsBox(b.box)) return false;
  const [coarse, fine] = a.mesh.geometry.triangleCount <= b.mesh.geometry.triangleCount ? [a, b] : [b, a];
  return surfacesTouch(coarse, fine) || liesInside(a, b, centre) || liesInside(b, a, centre);
}

function boxAround({ a, b, c }: Triangle, out: Box3): Box3 {
  out.min.copy(a).min(b).min(c);
  out.max.copy(a).max(b).max(c);
  return out;
}

function surfacesTouch(outer: Part, inner: Part): boolean {
  const slack = outer.slack.clone().add(inner.slack);
  const shared = inner.box.clone().expandByVector(outer.slack);
  const [reach, other] = [new Box3(), new Box3()];
  return outer.mesh.some(
    (box) => box.intersectsBox(shared),
    (first) =>
      boxAround(first, reach).expandByVector(slack).intersectsBox(shared) &&
      inner.mesh.some(
        (box) => box.intersectsBox(reach),
        (second) => boxAround(second, other).intersectsBox(reach) && trianglesTouch(first, second, slack),
      ),
  );
}

/** With surfaces apart, each piece is wholly inside or wholly outside, and one vertex tells which. */
function liesInside(inner: Part, outer: Part, centre: Vec3): boolean {
  const point = new Vector3();
  return vertexOfEachPiece(inner.mesh.geometry).some((vertex) => {
    if (!outer.box.containsPoint(inner.mesh.vertex(vertex, point))) return false;
    return encloses(outer.mesh, [point.x + centre[0], point.y + centre[1], point.z + centre[2]]);
  });
}
