import {
  box,
  type Component,
  type Geometry,
  type Material,
  Mesh,
  material,
  type Node,
  type Vec3,
  type World,
} from 'cyclorama';
import { Collider } from 'cyclorama/physics';

const painted = (color: string, roughness = 0.55): Material => material({ color, roughness });

export const RED = painted('#d8452f');
export const YELLOW = painted('#f2b632');
export const BLUE = painted('#2f72c9');
export const TEAL = painted('#1f9c8b');
export const WHITE = painted('#ece8df', 0.8);
export const DARK = painted('#24272c', 0.8);
export const TIMBER = painted('#b88a56', 0.85);

/** A mesh that is only seen, or is part of the body above it. */
export function part(parent: Node, geometry: Geometry, material: Material, position: Vec3, ...more: Component[]): Node {
  return parent.world.spawn({ parent, position }, Mesh({ geometry, material }), ...more);
}

export function block(parent: Node, size: Vec3, material: Material, position: Vec3, ...more: Component[]): Node {
  return part(parent, box(...size), material, position, Collider(), ...more);
}

export function group(world: World, name: string, position: Vec3, ...components: Component[]): Node {
  return world.spawn({ name, position }, ...components);
}
