// Finds where a texel is to be lit. One that is buried would bleed darkness, and one that spans a thin wall would leak.
import { cast, hit } from './rays';
import { paintOf, SEE_THROUGH, SOLID, scene, triangleAt } from './scene';
import { along, dot, FAR, times } from './vectors';

@unmanaged
class Places {
  own: v128;
  /** How many `otherPlace` has. */
  others: i32;
  /** Whether nothing stands within its reach. */
  isClear: bool;
}

export const places = changetype<Places>(memory.data(48, 16));
const EXITS = memory.data(8 * 16, 16);
/** The share of a texel by which a place stands off a wall. */
const MARGIN: f32 = 0.03;

const SLOPE: f32 = 0.3;

export function settle(at: v128, face: v128, across: v128, down: v128): void {
  const size = sqrt<f32>(dot(across, across));
  let nearest = FAR;
  let exits: usize = 0;
  places.own = at;
  places.others = 0;
  places.isClear = true;
  for (let way = 0; way < 9; way++) {
    if (way === 4) continue;
    const step = along(times(across, <f32>((way % 3) - 1)), down, <f32>(way / 3 - 1));
    let gone: f32 = 0;
    for (let crossed = 0; crossed < 4 && cast(along(at, step, gone), step, 1 - gone); crossed++) {
      const triangle = triangleAt(hit.triangle);
      const flags = <i32>paintOf(triangle).flags;
      const leaves = dot(triangle.normal, step) > 0;
      places.isClear = false;
      gone += hit.distance + 1e-3;
      if (flags & SEE_THROUGH || (flags & SOLID && !leaves)) continue;
      // A slope that rises from the surface covers what lies beyond, and is no wall.
      if (crossed === 0 && dot(triangle.normal, face) * (leaves ? -1 : 1) > SLOPE) break;
      const beyond = along(at, step, gone + MARGIN);
      // It counts only if the surface goes on there.
      const isBuried = crossed === 0 && (flags & SOLID) !== 0;
      if (!cast(beyond, f32x4.neg(face), 2 * scene.gap + 0.4 * size)) break;
      v128.store(EXITS + (exits++ << 4), beyond);
      if (isBuried && gone < nearest) {
        nearest = gone;
        places.own = beyond;
      }
      break;
    }
  }
  for (let exit: usize = 0; exit < exits; exit++) {
    const place = v128.load(EXITS + (exit << 4));
    let isApart = cast(places.own, f32x4.sub(place, places.own), 1);
    for (let known = 0; isApart && known < places.others; known++)
      isApart = cast(place, f32x4.sub(otherPlace(known), place), 1);
    if (!isApart) continue;
    v128.store(EXITS + <usize>places.others * 16, place);
    places.others++;
  }
}

/** One in each space that is beyond a wall, but within the texel's reach. */
export function otherPlace(index: i32): v128 {
  return v128.load(EXITS + <usize>index * 16);
}
