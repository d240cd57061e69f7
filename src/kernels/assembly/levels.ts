// Chooses each slot's level from its distance alone, so that nothing flickers and every wall of a CAVE agrees.
import { STAND_IN_BYTES, standInCount } from './merge';
import { boxAt, maxOfThree, SCALE } from './rows';
import { atAnyDistance, eye, lengthOf, perMetre, toleranceAt } from './viewpoint';

/** A level fades in over this share of the distance at which it may first be used. */
const FADE: f32 = 0.12;
// The words of a shape's row of levels, and the values of the first. See ../layout.ts.
const UNSEEN: u32 = 1;
const ASKED: u32 = 2;
const LEVEL_SHIFT: u32 = 25;
const STAGED: u32 = 1 << 24;
const STANDS_IN: u32 = 1 << 25;

let shapeOf: usize = 0;
let levels: usize = 0;
let bandOf: usize = 0;
let bands: usize = 0;
let worlds: usize = 0;
let originX: f64 = 0;
let originY: f64 = 0;
let originZ: f64 = 0;
let distanceScale: f32 = 0;
let fades = false;
let asked: u32 = 0;
let shown: u32 = 0;
let dependsOnEye = false;

/** `slotBands` is 0 while no level is artist-made. `scale` multiplies the distances that choose among those. */
export function bindLevels(
  slotShapes: usize,
  shapeLevels: usize,
  slotBands: usize,
  bandRows: usize,
  worldMatrices: usize,
  x: f64,
  y: f64,
  z: f64,
  scale: f32,
  fading: bool,
): void {
  shapeOf = slotShapes;
  levels = shapeLevels;
  bandOf = slotBands;
  bands = bandRows;
  worlds = worldMatrices;
  originX = x;
  originY = y;
  originZ = z;
  distanceScale = scale;
  fades = fading;
}

export function levelsOf(slot: u32): usize {
  return levels + (load<u32>(shapeOf + (slot << 2)) << 6);
}

/** How much has faded in of what starts at `from`, out of 255. */
function shareAt(value: f32, from: f32): u32 {
  if (from === 0) return 255;
  const share = (value / from - 1) / FADE;
  if (!fades) return share >= 0.5 ? 255 : 0;
  return share >= 1 ? 255 : share > 0 ? ((share * 255) as u32) : 0;
}

/** The level that is coming in, and above it, from bit 8, how much of that has. */
function automaticLevel(slot: u32, stretch: f32): u32 {
  const row = levelsOf(slot);
  const last = (load<u32>(row) as i32) - (ASKED as i32);
  if (last <= 0 || perMetre + atAnyDistance === 0) return 255 << 8;
  dependsOnEye = true;
  const allowed = toleranceAt(boxAt(slot)) / (load<f32>(boxAt(slot), SCALE) * stretch);
  let level = 0;
  while (level < last && load<f32>(row + (level << 2), 4) <= allowed) level++;
  const share: u32 = level === 0 ? 255 : shareAt(allowed, load<f32>(row + (level << 2)));
  return share === 0 ? (level - 1) | (255 << 8) : level | (share << 8);
}

/** The part of the dither pattern that a slot's artist-made levels leave it: from the low byte up to the next. */
function bandInterval(slot: u32): u32 {
  let from: u32 = 0;
  let to: u32 = 255;
  for (let band = bandOf === 0 ? 0 : load<u32>(bandOf + (slot << 2)); band !== 0; ) {
    const row = bands + band * 20;
    const world = worlds + load<u32>(row) * 96;
    const x = (load<f64>(world, 24) - originX) as f32;
    const place = f32x4(x, (load<f64>(world, 56) - originY) as f32, (load<f64>(world, 88) - originZ) as f32, 0);
    const distance = lengthOf(f32x4.sub(place, eye));
    const scale = lengthOf(
      f32x4(load<f64>(world, 0) as f32, load<f64>(world, 32) as f32, load<f64>(world, 64) as f32, 0),
    );
    const value = (load<u32>(row, 12) === 0 ? distance * distanceScale : atAnyDistance + perMetre * distance) / scale;
    to = min(to, shareAt(value, load<f32>(row, 4)));
    from = max(from, shareAt(value, load<f32>(row, 8)));
    band = load<u32>(row, 16);
    dependsOnEye = true;
  }
  return from | (to << 8);
}

/** The level at which a slot is drawn whole, or -1 if it is fading or left out. */
export function steadyLevel(slot: u32): i32 {
  const level = automaticLevel(slot, 1);
  return level >> 8 === 255 && bandInterval(slot) === 255 << 8 ? level & 255 : -1;
}

function askForLevels(slot: u32, out: usize): void {
  if (out === 0 || load<u32>(levelsOf(slot)) !== UNSEEN) return;
  store<u32>(levelsOf(slot), ASKED);
  store<u32>(out + (asked++ << 2), slot);
}

/**
 * Writes an entry for each listed slot, two for one that is between levels, and one for each stand-in, whose numbers
 * start at `firstStandIn`. Staged entries get a mark. Slots whose levels were never asked for are listed in `asking`,
 * unless that is 0. Returns the number of entries.
 */
export function chooseLevels(
  list: usize,
  count: u32,
  standIns: usize,
  firstStandIn: u32,
  marks: usize,
  asking: usize,
  out: usize,
): u32 {
  let entries: u32 = 0;
  asked = 0;
  shown = standInCount;
  dependsOnEye = standInCount > 0;
  for (let i: u32 = 0; i < count; i++) {
    const slot = load<u32>(list + (i << 2));
    const interval = bandInterval(slot);
    if ((interval & 255) >= interval >> 8) continue;
    shown++;
    askForLevels(slot, asking);
    const chosen = automaticLevel(slot, 1);
    const level = chosen & 255;
    const share = chosen >> 8;
    const staged = share < 255 || interval !== 255 << 8;
    store<u32>(out + (entries++ << 2), slot | (level << LEVEL_SHIFT) | (staged ? STAGED : 0));
    if (share < 255) store<u32>(out + (entries++ << 2), slot | ((level - 1) << LEVEL_SHIFT) | STAGED);
    if (staged) store<u32>(marks + (slot << 2), interval | (share << 16) | ((level & 1) << 24));
  }
  for (let i: u32 = 0; i < standInCount; i++) {
    const scale = v128.load(standIns + (firstStandIn + i) * STAND_IN_BYTES);
    const slot = f32x4.extract_lane(scale, 3) as u32;
    askForLevels(slot, asking);
    store<u32>(
      out + (entries++ << 2),
      slot | ((automaticLevel(slot, maxOfThree(scale)) & 255) << LEVEL_SHIFT) | STAGED,
    );
    store<u32>(marks + (slot << 2), STANDS_IN | (firstStandIn + i));
  }
  return entries;
}

/** The slots that the last entries name. */
export function countShown(): u32 {
  return shown;
}

export function countAsked(): u32 {
  return asked;
}

/** Whether another viewpoint might have changed the last entries. */
export function chosenByEye(): bool {
  return dependsOnEye;
}
