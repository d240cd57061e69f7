// The mainland beyond the terrain, as a fan of meshes whose cells widen with distance.
import { Mesh, type Vec3, type World } from 'cyclorama';
import { groundAt, MIDDLE, SIDE } from './land.ts';
import { between, type Finish, finish, Mason, shaded } from './mason.ts';
import { noise, ramp, ridges, rolling } from './noise.ts';

const [FOREST, CLEARING, HEIGHTS] = ['#34492a', '#5f6a3c', '#2f4431'].map((color) => finish('canopy', color));
/** Clockwise from north. */
const [FROM, TO] = [-1.15, 1.85];
const [SLICES, COLUMNS, ROWS] = [10, 32, 124];
const REACH = 9500;
/** It stands for the tops of trees. */
const CANOPY = 10;

function pointAt(bearing: number, v: number): Vec3 {
  const [east, north] = [Math.sin(bearing), Math.cos(bearing)];
  const edge = (SIDE / 2 - 6) / Math.max(Math.abs(east), Math.abs(north));
  const distance = edge * (REACH / edge) ** (v ** 0.8);
  const [x, z] = [MIDDLE[0] + distance * east, MIDDLE[1] - distance * north];
  const height = groundAt(x, z);
  const fading = ramp(bearing, FROM, FROM + 0.45) * ramp(bearing, TO, TO - 0.45) * ramp(v, 1, 0.96);
  return [x, height > 0 && v > 0 ? (height + CANOPY + 20) * fading - 20 : height - 1, z];
}

function vary(_u: number, _v: number, [x, y, z]: Vec3): Finish {
  const cleared = ramp(rolling(x / 600, z / 600), 0.05, 0.5) * ramp(y, 600, 150);
  const color = between(between(FOREST.color, HEIGHTS.color, ramp(y, 300, 900)), CLEARING.color, cleared);
  // Gullies see less of the sky.
  return shaded({ ...FOREST, color }, 0.35 + 1.3 * ridges(x / 700, z / 700, 3));
}

export function raiseMountains(world: World): void {
  const node = Mason.build(world.spawn({ name: 'mountains' }), (mason) => {
    for (let slice = 0; slice < SLICES; slice++) {
      mason.sheet(COLUMNS, ROWS, (u, v) => pointAt(FROM + ((TO - FROM) * (slice + u)) / SLICES, v), FOREST, {
        vary,
        uv: ([x, , z]) => [x + 260 * noise(x / 1300, z / 1300), z + 260 * noise(z / 1300, x / 1300)],
      });
      mason.cut();
    }
  });
  for (const slice of node.children) slice.set(Mesh, { castShadow: false });
}
