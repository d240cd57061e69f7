import {
  type Component,
  type Geometry,
  geometry,
  type Material,
  Mesh,
  material,
  type Node,
  type Vec3,
} from 'cyclorama';
import { type BufferGeometry, CylinderGeometry, Quaternion, Vector3 } from 'cyclorama/three';
import { blend, noise, paint, shade } from '../city/making.ts';

const furrows = paint(128, 128, (x, y) => {
  const ridge = noise(x * 22 + noise(x * 6, y * 5, 6) * 2, y * 4, 22) * 0.7 + noise(x * 64, y * 32, 64) * 0.3;
  return blend([38, 27, 20], [122, 96, 72], ridge * 1.5 - 0.2);
});
const grain = paint(128, 128, (x, y) => shade([150, 112, 72], 0.7 + 0.3 * noise(x * 3 + noise(x * 9, y * 9), y * 46)));

export const BARK = material({ colorMap: furrows, bumpMap: furrows, bumpScale: 2, roughness: 1, specular: 0.2 });
export const PLANK = material({ colorMap: grain, roughness: 0.85 });
export const IRON = material({ color: '#34322f', roughness: 0.5, metallic: 0.7 });

export function part(parent: Node, geometry: Geometry, material: Material, position: Vec3, ...more: Component[]): Node {
  return parent.world.spawn({ parent, position }, Mesh({ geometry, material }), ...more);
}

export function fromThree({ attributes: { position, normal, uv }, index }: BufferGeometry): Geometry {
  return geometry({ positions: position.array, normals: normal.array, uvs: uv.array, indices: index?.array });
}

/** A log, a pole or a rope. */
export function rod(parent: Node, from: Vec3, to: Vec3, radius: number, material: Material): Node {
  const span = new Vector3(...to).sub(new Vector3(...from));
  const shape = new CylinderGeometry(radius * 0.88, radius, span.length(), 14).translate(0, span.length() / 2, 0);
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.normalize());
  return part(parent, fromThree(shape.applyQuaternion(turn)), material, from);
}

export const around = (angle: number, radius: number, height = 0): Vec3 => [
  Math.sin(angle) * radius,
  height,
  Math.cos(angle) * radius,
];
