// The Cornell box, with the measurements that Cornell's Program of Computer Graphics published, in metres.
import { type Engine, Environment, geometry, Mesh, material, type Vec3 } from '../../src/index.ts';

export interface Quad {
  readonly name: string;
  /** Counter-clockwise, as seen from its lit side. */
  readonly corners: readonly Vec3[];
  readonly color: Vec3;
  /** Radiance. */
  readonly emission: Vec3;
}

const [WHITE, RED, GREEN]: Vec3[] = [
  [0.73, 0.71, 0.68],
  [0.63, 0.065, 0.05],
  [0.14, 0.45, 0.091],
];

function quad(name: string, millimetres: number[], color = WHITE, emission: Vec3 = [0, 0, 0]): Quad {
  const corners = [0, 3, 6, 9].map(
    (at): Vec3 => [millimetres[at] / 1000, millimetres[at + 1] / 1000, millimetres[at + 2] / 1000],
  );
  return { name, corners, color, emission };
}

/** `plan` is the x and z of each corner of its top. */
function block(name: string, height: number, plan: number[][]): Quad[] {
  const sides = plan.map(([x, z], at) => {
    const [nextX, nextZ] = plan[(at + 1) % 4];
    return quad(`${name} side ${at}`, [x, 0, z, nextX, 0, nextZ, nextX, height, nextZ, x, height, z]);
  });
  return [
    quad(
      `${name} top`,
      plan.flatMap(([x, z]) => [x, height, z]),
    ),
    ...sides,
  ];
}

// biome-ignore format: one surface a line
export const QUADS: readonly Quad[] = [
  quad('floor', [552.8, 0, 0, 0, 0, 0, 0, 0, 559.2, 549.6, 0, 559.2]),
  quad('ceiling', [556, 548.8, 0, 556, 548.8, 559.2, 0, 548.8, 559.2, 0, 548.8, 0]),
  quad('back', [549.6, 0, 559.2, 0, 0, 559.2, 0, 548.8, 559.2, 556, 548.8, 559.2]),
  quad('green', [0, 0, 559.2, 0, 0, 0, 0, 548.8, 0, 0, 548.8, 559.2], GREEN),
  quad('red', [552.8, 0, 0, 549.6, 0, 559.2, 556, 548.8, 559.2, 556, 548.8, 0], RED),
  ...block('short', 165, [[130, 65], [82, 225], [240, 272], [290, 114]]),
  ...block('tall', 330, [[423, 247], [265, 296], [314, 456], [472, 406]]),
  quad('lamp', [343, 548, 227, 343, 548, 332, 213, 548, 332, 213, 548, 227], [0, 0, 0], [17, 12, 4]),
];

export function buildCornell({ world }: Engine): void {
  world.spawn({}, Environment({ studio: false }));
  for (const { name, corners, color, emission } of QUADS)
    world.spawn(
      { name },
      Mesh({
        geometry: geometry({ positions: corners.flat(), indices: [0, 1, 2, 0, 2, 3] }),
        material: material({ color, emissive: emission, specular: 0, roughness: 1 }),
      }),
    );
}
