// The lie of the land, in metres, with the quay along x = 0 and the harbour to its west.
import type { Vec2, Vec3 } from 'cyclorama';
import { lerp, noise, ramp, ridges, rolling } from './noise.ts';

/** The square that the terrain and its maps cover. */
export const [MIDDLE, SIDE]: [Vec2, number] = [[400, -400], 2048];
export const QUAY = { north: -262, south: -22, height: 2.2 };
export const TOWN = { east: 150, north: -256, south: -34 };
export const FORT: Vec3 = [10, 2.4, 2];
export const START: Vec2 = [-132, 40];
export const REEF: Vec2 = [-215, 110];

/** X, Z and half the width of the spit, from the tip of its sand bar to the mainland. */
// biome-ignore format: a table
const SPIT = [
  [-134, 44, 14], [-104, 44, 17], [-62, 66, 15], [0, 62, 26], [70, 10, 72], [100, -90, 98], [98, -200, 96],
  [120, -100, 98], [300, -50, 52], [560, -110, 42], [820, -300, 55], [1010, -600, 90],
];
// biome-ignore format: a table
const PATHS: Vec2[][] = [
  [[-124, 47], [-102, 50], [-62, 68], [0, 62], [44, 44], [54, 2], [48, -30]],
  [[150, -110], [230, -78], [310, -48], [560, -110], [820, -300], [1010, -600], [1150, -820]],
];

/** How far a place is inside the widths of a line, which are 0 unless its points give them. */
function within(line: readonly (readonly number[])[], x: number, z: number): number {
  let most = -Infinity;
  for (let i = 1; i < line.length; i++) {
    const a = line[i - 1];
    const b = line[i];
    const dx = b[0] - a[0];
    const dz = b[1] - a[1];
    const t = Math.min(Math.max(((x - a[0]) * dx + (z - a[1]) * dz) / (dx * dx + dz * dz), 0), 1);
    const width = a.length > 2 ? a[2] + (b[2] - a[2]) * t : 0;
    most = Math.max(most, width - Math.sqrt((x - a[0] - t * dx) ** 2 + (z - a[1] - t * dz) ** 2));
  }
  return most;
}

export const offPath = (x: number, z: number): number => -Math.max(within(PATHS[0], x, z), within(PATHS[1], x, z));

/** 1 in the town and round the fort. */
export const settled = (x: number, z: number): number =>
  ramp(x, -14, -2) *
  ramp(x, TOWN.east + 22, TOWN.east) *
  ramp(z, QUAY.north - 14, QUAY.north) *
  ramp(z - 0.9 * Math.min(60 - x, 0), 46, 30);

/** How far inland a place is on the mainland, which lies to the north and east. */
export function inland(x: number, z: number): number {
  const [north, east] = [-z - 1330 + 0.42 * x, 0.8 * x - 0.6 * z - 1130];
  const coast = 0.5 * (north + east + Math.sqrt((north - east) ** 2 + 200 ** 2));
  return coast < -700 ? coast : coast + 170 * rolling(x / 520 + 3, z / 520);
}

/** X, Z and about the height of each. They stay below the tops of fair-weather clouds, which are drawn flat in front of land. */
// biome-ignore format: a table
const PEAKS = [[4700, -3700, 1250], [3900, -5000, 1250], [6200, -2300, 1000], [2100, -6000, 900], [-300, -6200, 700]];

/** Foothills, and ranges that rise behind each other to the Blue Mountains. */
function uplands(x: number, z: number, from: number): number {
  let massif = 0;
  for (const [east, south, height] of PEAKS)
    massif = Math.max(
      massif,
      height * Math.exp(-(Math.sqrt((x - east) ** 2 + (z - south) ** 2 + 900 ** 2) - 900) / 1900),
    );
  const foothills = 120 * ramp(from, 10, 420) * ridges(x / 800, z / 800, 4);
  if (from < 500) return foothills;
  const ranges = 290 * ramp(from, 500, 1500) + massif * ramp(from, 1200, 3800);
  return foothills + ranges * (0.3 + 0.8 * ridges(x / 1700 + 5.3, z / 1700 + 1.9, 6));
}

export function groundAt(x: number, z: number): number {
  const mainland = inland(x, z);
  if (mainland > 0) return 2 * ramp(mainland, 0, 16) + uplands(x, z, mainland);
  const spit = within(SPIT, x, z);
  const shore = Math.max(
    spit > -400 ? spit + (2 + 0.03 * Math.abs(x + 130)) * rolling(x / 38, z / 38) : spit,
    mainland,
  );
  let height: number;
  if (shore > 0) height = 2 * (1 - Math.exp(-shore / 7)) + ramp(shore, 10, 34) * (1 + 1.6 * rolling(x / 24, z / 24));
  else {
    const reef = ramp(Math.sqrt((x - REEF[0]) ** 2 + (z - REEF[1]) ** 2), 150, 50);
    const shelf = 1.1 * (1 - Math.exp(shore / 7)) + 2.4 * ramp(shore, 0, -70);
    const basin = ramp(z, 40, -70) * ramp(x, 260, 120) * ramp(shore, -14, -100);
    const deep = ramp(shore + 260 * ramp(z, 0, -200) * ramp(x, -560, -250), -110, -330) * (1 - reef);
    height = -shelf - 5.5 * Math.max(basin, ramp(shore, -50, -150) * (1 - 0.78 * reef)) - 38 * deep;
    height += ramp(shore, -4, -40) * (1.1 * noise(x / 31, z / 31) + 1.6 * reef * rolling(x / 13, z / 13));
  }
  const town = settled(x, z);
  if (town === 0) return height;
  // The town climbs from the quay, so that its roofs show one behind another.
  const streets =
    QUAY.height - 0.1 + 0.3 * ramp(z, -30, -20) + 9 * ramp(x, 16, 130) * ramp(z, -20, -90) * ramp(z, -270, -190);
  return x < 3 && z < QUAY.south ? lerp(height, -4, town) : lerp(height, streets, town);
}

export const onGround = (x: number, z: number, above = 0): Vec3 => [x, groundAt(x, z) + above, z];
