// The surroundings as cells of equal solid angle: columns by bearing, rows by height.
import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import { STUDIO } from '../scene/studio.ts';
import type { Pixels } from '../scene/texture.ts';
import { meanOf, pixelsOf, runningShares, type Warn } from './images.ts';
import type { TracedScene } from './protocol.ts';
import type { EnvironmentValues } from './survey.ts';

export type Sky = Pick<TracedScene, 'sky' | 'skySums' | 'skyWidth' | 'samplesSky'> & { source: 'studio' | 'sky' };

/** A sky whose brightest cell is within this factor of its mean is left to the bounced rays. */
const EVEN = 8;

/** `u` is 0.5 to the north, and `v` is 0 overhead. */
function directionAt(u: number, v: number): Vector3 {
  const [y, bearing] = [1 - 2 * v, (u - 0.5) * 2 * Math.PI];
  const radius = Math.sqrt(1 - y * y);
  return new Vector3(radius * Math.sin(bearing), y, -radius * Math.cos(bearing));
}

const LAMPS = STUDIO.lamps.map((lamp) => ({ ...lamp, axis: new Vector3(...lamp.direction).normalize() }));

function studioAt(direction: Vector3): number {
  const { floor, floorEdge, wall, ceiling } = STUDIO.room;
  const level = (1 - Math.abs(direction.y)) ** 2;
  const room = direction.y < 0 ? MathUtils.lerp(floor, floorEdge, level) : MathUtils.lerp(ceiling, wall, level);
  const lamp = LAMPS.find(({ axis, radius }) => direction.dot(axis) > Math.cos(radius));
  return room * (1 + direction.dot(new Vector3(...STUDIO.side))) + (lamp?.radiance ?? 0);
}

/** Which face of a skybox lies in a direction, and where on it. */
function onSkybox({ x, y, z }: Vector3): [face: number, u: number, v: number] {
  const depth = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  const face = [x, -x, y, -y, -z, z].indexOf(depth);
  const [right, down] = [[z, -z, x, x, x, -x][face], [-y, -y, -z, z, -y, -y][face]];
  return [face, (right / depth + 1) / 2, (down / depth + 1) / 2];
}

/** A `Sky` is traced as an even dome that sheds one lux, so that the bake can follow the hour. */
function evenDome(ground: Vec3): Sky {
  const rows = [[1, 1, 1], ground].flatMap((color) => Array(4).fill([...color, 0]));
  const sky = Float32Array.from(rows.flat(), (part) => part / Math.PI);
  return { sky, skySums: runningShares(new Float32Array(8).fill(1), 8), skyWidth: 4, samplesSky: 0, source: 'sky' };
}

/** At an intensity of 1, since that stays live. */
export async function skyOf(environment: EnvironmentValues, warn: Warn): Promise<Sky> {
  if (environment.sky) return evenDome(environment.sky.ground);
  const { image, skybox, studio, rotation } = environment;
  const textures = image ? [image] : skybox.length === 6 ? skybox.flatMap((face) => face ?? []) : [];
  const decoded = await Promise.all(textures.map((texture) => pixelsOf(texture, warn)));
  const images = decoded.includes(undefined) ? [] : (decoded as Pixels[]);
  const source = textures.length > 0 ? 'sky' : 'studio';
  const width = images.length > 0 ? 512 : source === 'studio' && studio ? 128 : 0;
  const [height, turn] = [width / 2, Math.round((rotation / (2 * Math.PI)) * width)];
  const sky = new Float32Array(width * height * 4);
  const weights = new Float32Array(width * height).map((_, cell) => {
    const row = Math.floor(cell / width);
    const column = MathUtils.euclideanModulo(cell + (source === 'sky' ? turn : 0), width);
    const direction = directionAt((column + 0.5) / width, (row + 0.5) / height);
    if (images.length === 1) {
      const [top, bottom] = [row, row + 1].map((edge) => Math.acos(1 - (2 * edge) / height) / Math.PI);
      meanOf(images[0], [column / width, top, (column + 1) / width, bottom], true, sky, cell * 4);
    } else if (images.length === 6) {
      const [face, u, v] = onSkybox(direction);
      const patch = [u, v, u, v].map((share, at) => MathUtils.clamp(share + (at < 2 ? -2 : 2) / width, 0, 1));
      meanOf(images[face], patch, true, sky, cell * 4);
    } else sky.fill(studioAt(direction), cell * 4, cell * 4 + 3);
    return sky[cell * 4] + sky[cell * 4 + 1] + sky[cell * 4 + 2];
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const isUneven = weights.some((weight) => weight > (EVEN * total) / weights.length);
  for (const [cell, weight] of weights.entries())
    sky[cell * 4 + 3] = isUneven ? (weight * weights.length) / (total * 4 * Math.PI) : 0;
  return { sky, skySums: runningShares(weights, total), skyWidth: width, samplesSky: Number(isUneven), source };
}
