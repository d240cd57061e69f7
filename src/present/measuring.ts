import { MathUtils, Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { PlacedMesh } from '../picking/placed-mesh.ts';
import type { Hit } from '../picking/raycast.ts';
import { Mesh } from '../scene/components.ts';
import { Measurement } from './components.ts';

type Values = ComponentValues<typeof Measurement>;
export type Anchor = Values['points'][number];

export interface Measured {
  kind: 'distance' | 'angle';
  /** Metres or radians. */
  value: number;
  text: string;
}

const METRES = { mm: 0.001, cm: 0.01, m: 1, km: 1000, in: 0.0254, ft: 0.3048 };
const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 4, useGrouping: false });

/** Where points are in the world, or where they are drawn. Null if the node of one has gone. */
export function placesOf(points: readonly Anchor[], drawn: boolean): Vector3[] | null {
  if (points.some(({ node }) => node && !node.alive)) return null;
  return points.map(({ node, point }) =>
    new Vector3(...point).applyMatrix4(
      node ? new Matrix4().fromArray(drawn ? node.drawnMatrix : node.worldMatrix) : new Matrix4(),
    ),
  );
}

/** What some points measure. An exploded view does not change it. */
export function measurePoints(points: readonly Anchor[], wanted: Values['unit'] = 'auto'): Measured | null {
  const [a, b, c] = placesOf(points, false) ?? [];
  if (!b) return null;
  if (c) {
    const value = a.sub(b).angleTo(c.sub(b));
    return { kind: 'angle', value, text: `${MathUtils.radToDeg(value).toFixed(1)}°` };
  }
  const value = a.distanceTo(b);
  const unit = wanted !== 'auto' ? wanted : value < 0.9999 ? 'mm' : value < 10_000 ? 'm' : 'km';
  return { kind: 'distance', value, text: `${figure.format(value / METRES[unit])} ${unit}` };
}

/** What a node's `Measurement` shows. Null if it has too few points, or the node of one has gone. */
export function measured(node: Node): Measured | null {
  const { points, unit } = node.get(Measurement) ?? Measurement.schema.defaults;
  return measurePoints(points, unit);
}

/** A point that is drawn in the world, as one that moves with a node. */
export function anchorOn(node: Node, drawnPoint: Vec3): Anchor {
  return {
    node,
    point: new Vector3(...drawnPoint).applyMatrix4(new Matrix4().fromArray(node.drawnMatrix).invert()).toArray(),
  };
}

/** The corner of a hit's triangle that is nearest to it, at full detail, if that is within `reach` metres. */
export function cornerNear({ node, triangle, point }: Hit, reach: number): Vec3 | undefined {
  const geometry = node.drawn(Mesh)?.geometry;
  if (!geometry || triangle < 0 || geometry.values.topology !== 'triangles') return undefined;
  const mesh = new PlacedMesh(node, geometry, point);
  const [nearest] = [0, 1, 2]
    .map((corner) =>
      mesh.vertex(geometry.values.indices?.[3 * triangle + corner] ?? 3 * triangle + corner, new Vector3()),
    )
    .sort((a, b) => a.length() - b.length());
  return nearest.length() <= reach ? nearest.add(new Vector3(...point)).toArray() : undefined;
}
