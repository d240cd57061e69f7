// A skinned reed sways, a gust is added on top every few seconds, and a bead rides on its last joint.
import {
  Animator,
  bindPose,
  clip,
  type Engine,
  geometry,
  Mesh,
  material,
  type Node,
  play,
  Skin,
  sphere,
} from 'cyclorama';

const [JOINTS, ROWS, SIDES] = [4, 17, 8];

function reed() {
  const vertices = Array.from({ length: ROWS * SIDES }, (_, i) => {
    const [y, angle] = [Math.floor(i / SIDES) / 4, (i * 2 * Math.PI) / SIDES];
    // Between two joints' middles, a vertex passes from one to the other.
    const along = Math.min(Math.max(y - 0.5, 0), JOINTS - 1.001);
    return {
      y,
      x: Math.sin(angle),
      z: Math.cos(angle),
      radius: 0.2 - y * 0.04,
      joint: Math.floor(along),
      share: along % 1,
    };
  });
  const next = (i: number): number => i - (i % SIDES) + ((i + 1) % SIDES);
  return geometry({
    positions: vertices.flatMap(({ x, y, z, radius }) => [x * radius, y, z * radius]),
    normals: vertices.flatMap(({ x, z }) => [x, 0, z]),
    joints: vertices.flatMap(({ joint }) => [joint, joint + 1, 0, 0]),
    weights: vertices.flatMap(({ share }) => [1 - share, share, 0, 0]),
    indices: vertices.slice(SIDES).flatMap((_, i) => [i, next(i), i + SIDES, i + SIDES, next(i), next(i) + SIDES]),
  });
}

/** Turns every joint about Z through some angles, a second apart. A channel may name its node by its last name. */
function bending(name: string, angles: number[]) {
  const keys = {
    times: angles.map((_, i) => i),
    values: angles.flatMap((angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)]),
  };
  return clip({
    name,
    channels: Array.from({ length: JOINTS }, (_, i) => ({ node: `joint ${i}`, property: 'rotation', ...keys })),
  });
}

export default async function ({ world }: Engine): Promise<void> {
  const root = world.spawn({ name: 'reed' });
  const joints: Node[] = [];
  for (let i = 0; i < JOINTS; i++)
    joints.push(world.spawn({ name: `joint ${i}`, parent: joints.at(-1) ?? root, position: [0, Math.min(i, 1), 0] }));
  const inverseBinds = joints.flatMap((_, y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1]);
  root.add(
    Mesh({ geometry: reed(), material: material({ color: 'seagreen' }) }),
    Skin({ joints, bindPose: bindPose({ inverseBinds }) }),
  );
  world.spawn(
    { parent: joints.at(-1), position: [0, 1, 0] },
    Mesh({ geometry: sphere(0.2), material: material({ color: 'gold' }) }),
  );

  const gust = bending('gust', [0, -0.3, 0]);
  play(root, bending('sway', [0.1, -0.1, 0.1]));
  world.events.on(Animator.events.loop, () => play(root, gust, { additive: true, loop: false, speed: 2 }));
}
