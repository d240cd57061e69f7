// @ts-nocheck AssemblyScript, which its own compiler checks.
// Reads the plain vertices and faces that make up nearly all of a large OBJ, eight digits at a step. It stops at any
// statement that it is not sure of, and judges nothing: the scanner takes that statement, and makes every error.
import {
  BATCH,
  COLORS,
  COUNTS,
  FACE_COUNT,
  FACE_NUMBER_COUNT,
  FACE_NUMBERS,
  FACES,
  HAS_COLORS,
  LACKS_NORMALS,
  LINE_COUNT,
  NORMAL_COUNT,
  NORMALS,
  NUMBERS,
  POSITION_COUNT,
  POSITIONS,
  POWERS,
  TEXT,
  UV_COUNT,
  UVS,
} from '../plain-layout';

const LF = 10;
const CR = 13;
const SPACE = 32;
const PLUS = 43;
const MINUS = 45;
const DOT = 46;
const SLASH = 47;
const LOWER_E = 0x65;
const LOWER_F = 0x66;
const V_AND_SPACE = 0x2076;
const VT = 0x7476;
const VN = 0x6e76;
/** As in `limits.ts`. */
const LARGEST_COORDINATE = 1e18;
/** More would overflow 64 bits. */
const MOST_DIGITS = 18;

/** Eight bytes with each digit turned into its value. */
function wordAt(at: i32): u64 {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript's literals have 64 bits.
  return load<u64>(at) ^ 0x3030303030303030;
}

/** How many of a word's bytes, from its first, are digits. */
function digitsIn(word: u64): i32 {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript's literals have 64 bits.
  return i32(ctz(((word + 0x7676767676767676) | word) & 0x8080808080808080)) >> 3;
}

/** The number that the first `digits` bytes spell: neighbours are joined into pairs, then fours, then all eight. */
function numberIn(word: u64, digits: i32): u64 {
  let value = select<u64>(word << u64(64 - digits * 8), 0, digits > 0);
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript's literals have 64 bits.
  value = (value * 10 + (value >> 8)) & 0x00ff00ff00ff00ff;
  value = (value * 100 + (value >> 16)) & 0x0000ffff0000ffff;
  return (value * 10000 + (value >> 32)) & 0xffffffff;
}

function powerOfTen(exponent: i32): u64 {
  return load<u64>(exponent << 3, POWERS);
}

/** Where the next line starts, if a line break is at `at`; otherwise 0. */
function afterBreak(at: i32): i32 {
  const byte = load<u8>(at);
  if (byte === LF) return at + 1;
  return byte === CR ? at + 1 + i32(load<u8>(at, 1) === LF) : 0;
}

let numberCount = 0;

/** Reads a line's numbers into NUMBERS. Returns where the next line starts, or 0. */
function readNumbers(from: i32): i32 {
  let at = from;
  for (let count = 0; count < 8; count++) {
    if (load<u8>(at) !== SPACE) {
      numberCount = count;
      return afterBreak(at);
    }
    do at++;
    while (load<u8>(at) === SPACE);
    const negative = load<u8>(at) === MINUS;
    at += i32(negative);
    let word = wordAt(at);
    const whole = digitsIn(word);
    if (whole === 0) {
      numberCount = count;
      return negative ? 0 : afterBreak(at);
    }
    let mantissa = numberIn(word, whole);
    let decimals = 0;
    at += whole;
    if (load<u8>(at) === DOT) {
      at++;
      for (let digits = 8; digits === 8; at += digits) {
        word = wordAt(at);
        digits = digitsIn(word);
        decimals += digits;
        if (whole + decimals > MOST_DIGITS) return 0;
        mantissa = mantissa * powerOfTen(digits) + numberIn(word, digits);
      }
    }
    let exponent = -decimals;
    if ((load<u8>(at) | 32) === LOWER_E) {
      const sign = load<u8>(at, 1);
      at += 1 + i32(sign === MINUS || sign === PLUS);
      word = wordAt(at);
      const digits = digitsIn(word);
      exponent += i32(numberIn(word, digits)) * (sign === MINUS ? -1 : 1);
      if (digits === 0 || abs(exponent) > MOST_DIGITS) return 0;
      at += digits;
    }
    const signed = f64(select<i64>(-i64(mantissa), i64(mantissa), negative));
    const scale = f64(i64(powerOfTen(abs(exponent))));
    store<f64>(count << 3, exponent < 0 ? signed / scale : signed * scale, NUMBERS);
  }
  return 0;
}

function numberAt(index: i32): f64 {
  return load<f64>(index << 3, NUMBERS);
}

let cornerCount = 0;
let lacksNormals = false;

/** Reads a face's corners to `out`, as a `Run` holds them. Returns where the next line starts, or 0. */
function readFace(from: i32, out: i32, positions: i32, uvs: i32, normals: i32): i32 {
  let at = from;
  let write = out + 4;
  let bare = false;
  while (load<u8>(at) === SPACE) {
    do at++;
    while (load<u8>(at) === SPACE);
    if (i32(load<u8>(at)) < SPACE) break;
    if (write + 12 > TEXT) return 0;
    store<u64>(write, 0, 4);
    for (let field = 0; field < 3; field++) {
      const listed = field === 0 ? positions : field === 1 ? uvs : normals;
      const backwards = load<u8>(at) === MINUS;
      if (backwards) at++;
      const word = wordAt(at);
      const digits = digitsIn(word);
      const index = i32(numberIn(word, digits));
      if (index > listed || (index === 0 && (field === 0 || backwards))) return 0;
      store<i32>(write + (field << 2), backwards ? listed + 1 - index : index);
      at += digits;
      if (field === 2 || load<u8>(at) !== SLASH) break;
      at++;
    }
    if (load<i32>(write, 8) === 0) bare = true;
    write += 12;
  }
  cornerCount = (write - out - 4) / 12;
  const next = cornerCount < 3 ? 0 : afterBreak(at);
  if (next !== 0 && bare) lacksNormals = true;
  store<i32>(out, cornerCount);
  return next;
}

export function prepare(): void {
  let power: u64 = 1;
  for (let exponent = 0; exponent <= MOST_DIGITS; exponent++, power *= 10) store<u64>(exponent << 3, power, POWERS);
}

/** Reads from `from` in TEXT, given how much the file has listed so far, and returns where it stopped. */
export function scan(
  from: i32,
  end: i32,
  positionsBefore: i32,
  uvsBefore: i32,
  normalsBefore: i32,
  takesFaces: bool,
): i32 {
  let at = from + TEXT;
  let positions = 0;
  let uvs = 0;
  let normals = 0;
  let faces = 0;
  let faceNumbers = 0;
  let lines = 0;
  let hasColors = false;
  lacksNormals = false;
  for (; at < end + TEXT && lines < BATCH && faceNumbers + 16 < FACE_NUMBERS; lines++) {
    const keyword = load<u16>(at);
    let next = 0;
    if (load<u8>(at) === LOWER_F) {
      if (!takesFaces) break;
      next = readFace(
        at + 1,
        FACES + (faceNumbers << 2),
        positionsBefore + positions,
        uvsBefore + uvs,
        normalsBefore + normals,
      );
      if (next === 0) break;
      faces++;
      faceNumbers += 1 + cornerCount * 3;
    } else if (keyword === V_AND_SPACE) {
      next = readNumbers(at + 1);
      const size = abs(numberAt(0)) + abs(numberAt(1)) + abs(numberAt(2));
      if (next === 0 || numberCount < 3 || size >= LARGEST_COORDINATE) break;
      const isColored = numberCount >= 6;
      for (let axis = 0; axis < 3; axis++) {
        store<f64>(positions * 24 + axis * 8, numberAt(axis), POSITIONS);
        store<f32>(positions * 12 + axis * 4, isColored ? f32(numberAt(axis + 3)) : f32.NaN, COLORS);
      }
      if (isColored) hasColors = true;
      positions++;
    } else if (keyword === VT) {
      next = readNumbers(at + 2);
      if (next === 0 || numberCount < 2) break;
      store<f32>(uvs * 8, f32(numberAt(0)), UVS);
      store<f32>(uvs * 8 + 4, f32(1 - numberAt(1)), UVS);
      uvs++;
    } else if (keyword === VN) {
      next = readNumbers(at + 2);
      const length = sqrt(numberAt(0) * numberAt(0) + numberAt(1) * numberAt(1) + numberAt(2) * numberAt(2));
      if (next === 0 || numberCount < 3 || length === 0) break;
      const scale = 1 / length;
      for (let axis = 0; axis < 3; axis++) store<f32>(normals * 12 + axis * 4, f32(numberAt(axis) * scale), NORMALS);
      normals++;
    } else break;
    at = next;
  }
  store<i32>(POSITION_COUNT << 2, positions, COUNTS);
  store<i32>(UV_COUNT << 2, uvs, COUNTS);
  store<i32>(NORMAL_COUNT << 2, normals, COUNTS);
  store<i32>(FACE_COUNT << 2, faces, COUNTS);
  store<i32>(FACE_NUMBER_COUNT << 2, faceNumbers, COUNTS);
  store<i32>(LINE_COUNT << 2, lines, COUNTS);
  store<i32>(HAS_COLORS << 2, i32(hasColors), COUNTS);
  store<i32>(LACKS_NORMALS << 2, i32(lacksNormals), COUNTS);
  return at - TEXT;
}
