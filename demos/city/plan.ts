import type { Vec3 } from 'cyclorama';

/** Blocks along each side. */
export const BLOCKS = 14;
/** From the middle of one street to the next. */
export const PITCH = 76;
/** From kerb to kerb. */
export const STREET = 13;
/** From the middle of a block to its kerb, and to its walls. */
export const TO_KERB = (PITCH - STREET) / 2;
export const TO_WALL = TO_KERB - 4.5;
export const KERB_HEIGHT = 0.15;
/** From the middle of the city to that of its outermost street. */
export const TO_EDGE = (BLOCKS * PITCH) / 2;

const PARKS = ['7 10', '7 11', '3 4', '4 4', '3 5', '4 5', '10 2', '11 8', '2 11'];

export interface Block {
  name: string;
  position: Vec3;
  isPark: boolean;
  /** 1 among the towers, and near 0 at the edge. */
  centrality: number;
}

export function* blocks(): Generator<Block> {
  for (let row = 0; row < BLOCKS; row++) {
    for (let column = 0; column < BLOCKS; column++) {
      const [x, z] = [column, row].map((index) => (index + 0.5) * PITCH - TO_EDGE);
      const centrality = Math.exp(-((Math.hypot(x - 50, z + 20) / 250) ** 2));
      const place = `${column} ${row}`;
      yield { name: `block ${place}`, position: [x, 0, z], isPark: PARKS.includes(place), centrality };
    }
  }
}

/** A place on each of a block's four sides, `out` from its middle, with the turn that makes +Z face the street. */
export function* onEachSide(along: number, height: number, out: number): Generator<{ position: Vec3; turn: number }> {
  for (let side = 0; side < 4; side++) {
    const turn = (side * Math.PI) / 2;
    const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
    yield { position: [along * cos + out * sin, height, out * cos - along * sin], turn };
  }
}
