// The `city` scene as plain numbers. Every engine builds from this.
import {
  BoxGeometry,
  type BufferGeometry,
  LatheGeometry,
  SphereGeometry,
  TorusGeometry,
  TorusKnotGeometry,
  Vector2,
} from 'three';
import { type Aim, type CameraSetting, colorOfHue, type Shape, seededRandom, type Vec3 } from '../stages/setting.ts';

export interface CitySettings {
  /** Buildings along each side. */
  side: number;
}

export interface Thing {
  /** An index into `shapes`. */
  geometry: number;
  /** An index into `colors`. */
  material: number;
  position: Vec3;
  scale: Vec3;
}

export interface CityScene {
  shapes: Shape[];
  colors: Vec3[];
  things: Thing[];
  camera: CameraSetting;
}

export const WIDTH = 640;
export const HEIGHT = 360;
/** The shape of the ground and the buildings. All others are props. */
export const BLOCK = 0;
/** In this many frames the camera turns from one side to the other. */
export const SWING = 21;

const PITCH = 30;
const BUILDING_WIDTH = 20;
const PROPS_A_WALL = 5;
/** From a building's middle to its props. */
const PAVEMENT = 11.5;
const HUES = 8;

/** The camera walks north, 0.5 m a frame, and comes to a crossing in its first swing. About half of the city is in view. */
export function walk({ side }: CitySettings, frame: number): Aim {
  const eye: Vec3 = [0, 1.7, (Math.round(side * 0.22) + 0.5) * PITCH - frame * 0.5];
  const turn = ((20 * Math.PI) / 180) * Math.cos((Math.PI * (frame - 1)) / (SWING - 1));
  return { eye, target: [eye[0] - Math.sin(turn), eye[1], eye[2] - Math.cos(turn)] };
}

function shapeOf(geometry: BufferGeometry): Shape {
  return {
    positions: Float32Array.from(geometry.attributes.position.array),
    normals: Float32Array.from(geometry.attributes.normal.array),
    indices: Uint32Array.from(geometry.index?.array ?? []),
  };
}

/** A ball, a ring, a knot and an urn: each of 512 triangles, about a metre high, and standing on y = 0. */
function props(): BufferGeometry[] {
  const outline = Array.from({ length: 17 }, (_, step) => {
    const height = step / 16;
    return new Vector2(0.02 + 0.4 * Math.sin(Math.PI * height) ** 0.5 * (1 - 0.4 * height), 1.2 * height);
  });
  return [
    new SphereGeometry(0.5, 16, 17).translate(0, 0.5, 0),
    new TorusGeometry(0.4, 0.15, 16, 16).translate(0, 0.55, 0),
    new TorusKnotGeometry(0.32, 0.1, 32, 8).translate(0, 0.58, 0),
    new LatheGeometry(outline, 16),
  ];
}

export function describeCity(settings: CitySettings): CityScene {
  const { side } = settings;
  const random = seededRandom();
  const shapes = [new BoxGeometry().translate(0, 0.5, 0), ...props()].map(shapeOf);
  const hues = Array.from({ length: HUES }, (_, index) => colorOfHue(index / HUES));
  const extent = side * PITCH;
  const things: Thing[] = [{ geometry: BLOCK, material: HUES, position: [0, -1, 0], scale: [extent, 1, extent] }];
  const pick = (count: number) => Math.floor(random(0, count));
  for (let cell = 0; cell < side * side; cell++) {
    const [x, z] = [cell % side, Math.floor(cell / side)].map((index) => (index + 0.5) * PITCH - extent / 2);
    const scale: Vec3 = [BUILDING_WIDTH, random(12, 45), BUILDING_WIDTH];
    things.push({ geometry: BLOCK, material: pick(HUES), position: [x, 0, z], scale });
    for (let prop = 0; prop < 4 * PROPS_A_WALL; prop++) {
      const wall = Math.floor(prop / PROPS_A_WALL);
      const along = (((prop % PROPS_A_WALL) + random(0.25, 0.75)) / PROPS_A_WALL - 0.5) * BUILDING_WIDTH;
      const out = wall % 2 ? PAVEMENT : -PAVEMENT;
      const size = random(0.8, 1.4);
      things.push({
        geometry: 1 + pick(shapes.length - 1),
        material: pick(HUES),
        position: wall < 2 ? [x + out, 0, z + along] : [x + along, 0, z + out],
        scale: [size, size, size],
      });
    }
  }
  const camera = { ...walk(settings, 0), fov: 60, near: 0.5, far: 2000 };
  return { shapes, colors: [...hues, [0.3, 0.3, 0.3]], things, camera };
}
