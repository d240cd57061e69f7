import {
  box,
  type Geometry,
  geometry,
  type Material,
  Mesh,
  material,
  type Node,
  type Vec2,
  type Vec3,
} from 'cyclorama';
import { ExtrudeGeometry, Shape, Vector2 } from 'cyclorama/three';

export const GOLD = material({ color: '#f0c060', metallic: 1, roughness: 0.3 });
export const MARBLE = material({ color: '#ece6da', roughness: 0.5 });

const CUBE = box();

export function part(parent: Node, shape: Geometry, surface: Material, position: Vec3, scale: Vec3 | number = 1): Node {
  return parent.world.spawn({ parent, position, scale }, Mesh({ geometry: shape, material: surface }));
}

/** A box that stands on `foot`. */
export function block(parent: Node, surface: Material, [x, y, z]: Vec3, size: Vec3): Node {
  return part(parent, CUBE, surface, [x, y + size[1] / 2, z], size);
}

/** The outline of a round-headed opening that stands on the X axis, from its right foot to its left. */
export function arch(width: number, height: number): Vec2[] {
  const radius = width / 2;
  const head = Array.from({ length: 25 }, (_, i): Vec2 => {
    const angle = (Math.PI * i) / 24;
    return [radius * Math.cos(angle), height - radius + radius * Math.sin(angle)];
  });
  return [[radius, 0], ...head, [-radius, 0]];
}

/** An outline in the XY plane, made solid from Z = 0 to `depth`. */
export function solid(outline: readonly Vec2[], depth: number): Geometry {
  const shape = new Shape(outline.map(([x, y]) => new Vector2(x, y)));
  const { position, normal, uv } = new ExtrudeGeometry(shape, { depth, bevelEnabled: false }).attributes;
  return geometry({ positions: position.array, normals: normal.array, uvs: uv.array });
}

/** A wall with one opening in it. */
export function archway(width: number, height: number, opening: readonly Vec2[], depth: number): Geometry {
  const x = width / 2;
  return solid([[-x, 0], [-x, height], [x, height], [x, 0], ...opening], depth);
}

/** A band around an arch. It laps a little over the opening's edge. */
export function surround(width: number, height: number, band: number, depth: number): Geometry {
  return solid([...arch(width + 2 * band, height + band), ...arch(width - 0.04, height - 0.02).reverse()], depth);
}

/** Squares of two materials by turns, with their top at Y = 0, from a south-west corner. */
export function paving(
  parent: Node,
  [west, south]: Vec2,
  [across, along]: Vec2,
  side: number,
  stones: Material[],
): void {
  for (let i = 0; i < across; i++)
    for (let k = 0; k < along; k++)
      block(parent, stones[(i + k) % 2], [west + (i + 0.5) * side, -0.2, south - (k + 0.5) * side], [side, 0.2, side]);
}
