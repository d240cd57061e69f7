// The occlusion buffer: tiles of 8x8 pixels, with y up. Depth is kept as nearness, which is 1 at the near plane, falls
// towards 0, and is linear across the screen. A tile has a floor, behind which all of it is hidden, and a layer: a bit for
// each pixel, a byte to a row, and the nearness behind which those pixels are hidden.

export let columns: i32 = 0;
export let tileRows: i32 = 0;
let floors: usize = 0;
let layers: usize = 0;
let masks: usize = 0;
/** The sheet is what is being drawn: the pixels that it covers, and its farthest point in each tile. */
export let sheetDepths: usize = 0;
export let sheetMasks: usize = 0;
let sheetLeft: i32 = 0;
let sheetRight: i32 = 0;
let sheetBottom: i32 = 0;
let sheetTop: i32 = 0;
let tilesMerged: u32 = 0;

/** Nearer than anything that is drawn. */
const IN_FRONT: f32 = 2;

/** The buffer takes 28 bytes a tile, and 16 more. `width` is a multiple of 32, and `height` of 8. */
export function bindCoverage(buffer: usize, width: i32, height: i32): void {
  columns = width >> 3;
  tileRows = height >> 3;
  const tiles = columns * tileRows;
  floors = buffer;
  layers = floors + (tiles << 2);
  masks = layers + (tiles << 2);
  sheetMasks = masks + (tiles << 3);
  sheetDepths = sheetMasks + (tiles << 3);
}

export function clearCoverage(): void {
  memory.fill(floors, 0, sheetDepths - floors);
  for (let tile = 0; tile < columns * tileRows; tile += 4) v128.store(sheetDepths + (tile << 2), f32x4.splat(IN_FRONT));
  forgetSheet();
  tilesMerged = 0;
}

export function countTilesMerged(): u32 {
  return tilesMerged;
}

function forgetSheet(): void {
  sheetLeft = columns;
  sheetBottom = tileRows;
  sheetRight = 0;
  sheetTop = 0;
}

/** In tiles; `right` and `top` are just outside. */
export function widenSheet(left: i32, bottom: i32, right: i32, top: i32): void {
  sheetLeft = min(sheetLeft, left);
  sheetBottom = min(sheetBottom, bottom);
  sheetRight = max(sheetRight, right);
  sheetTop = max(sheetTop, top);
}

function cover(tile: i32, pixels: u64, nearness: f32): void {
  const floor = load<f32>(floors + (tile << 2));
  if (nearness <= floor) return;
  let mask = load<u64>(masks + (tile << 3));
  let layer = load<f32>(layers + (tile << 2));
  if (pixels === u64.MAX_VALUE) {
    store<f32>(floors + (tile << 2), nearness);
    if (layer <= nearness) store<u64>(masks + (tile << 3), 0);
    return;
  }
  if ((pixels & ~mask) === 0 && nearness <= layer) return;
  const fills = (mask | pixels) === u64.MAX_VALUE;
  // A layer far behind what arrives would only drag it back.
  const replaces = (mask & ~pixels) === 0 || nearness - layer > 4 * (layer - floor);
  if (fills) {
    store<f32>(floors + (tile << 2), min(layer, nearness));
    if (nearness > layer) mask = pixels;
    layer = max(layer, nearness);
  } else if (replaces) {
    mask = pixels;
    layer = nearness;
  } else {
    mask |= pixels;
    layer = min(layer, nearness);
  }
  store<u64>(masks + (tile << 3), layer > load<f32>(floors + (tile << 2)) ? mask : 0);
  store<f32>(layers + (tile << 2), layer);
}

/** Adds the sheet to the buffer, and clears it. */
export function mergeSheet(): void {
  for (let row = sheetBottom; row < sheetTop; row++) {
    for (let tile = row * columns + sheetLeft; tile < row * columns + sheetRight; tile++) {
      const pixels = load<u64>(sheetMasks + (tile << 3));
      if (pixels !== 0) cover(tile, pixels, load<f32>(sheetDepths + (tile << 2)));
      store<u64>(sheetMasks + (tile << 3), 0);
      store<f32>(sheetDepths + (tile << 2), IN_FRONT);
    }
    tilesMerged += sheetRight - sheetLeft;
  }
  forgetSheet();
}

/** Hides all that lies outside the sheet, and clears it. */
export function coverAllButSheet(): void {
  for (let tile = 0; tile < columns * tileRows; tile++) {
    store<u64>(sheetMasks + (tile << 3), ~load<u64>(sheetMasks + (tile << 3)));
    store<f32>(sheetDepths + (tile << 2), IN_FRONT);
  }
  widenSheet(0, 0, columns, tileRows);
  mergeSheet();
}

/** Whether every pixel of a rectangle, `right` and `top` being just outside it, is covered by something nearer. */
export function isCovered(left: i32, bottom: i32, right: i32, top: i32, nearness: f32): bool {
  const end = (right + 7) >> 3;
  for (let row = bottom >> 3; row << 3 < top; row++) {
    for (let first = left >> 3; first < end; first += 4) {
      const shallow = f32x4.le(v128.load(floors + ((row * columns + first) << 2)), f32x4.splat(nearness));
      for (let open = i32x4.bitmask(shallow) & ((1 << min(end - first, 4)) - 1); open !== 0; open &= open - 1) {
        const column = first + ctz(open);
        const tile = row * columns + column;
        if (load<f32>(layers + (tile << 2)) <= nearness) return false;
        const across = (255 << max(left - (column << 3), 0)) & (255 >> max((column << 3) + 8 - right, 0));
        const fromBottom = u64.MAX_VALUE << ((max(bottom - (row << 3), 0) << 3) as u64);
        const toTop = u64.MAX_VALUE >> ((max((row << 3) + 8 - top, 0) << 3) as u64);
        if (
          (i64x2.extract_lane(i8x16.splat(across as i8), 0) & fromBottom & toTop & ~load<u64>(masks + (tile << 3))) !==
          0
        )
          return false;
      }
    }
  }
  return true;
}
