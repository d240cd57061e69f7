import { areRising, Curve, type Extension, Segment } from '../curves/curve.ts';
import { clamp } from '../model-data.ts';
import { child, type FbxFile, type FbxRecord, type Numbers, numbersIn, type Value } from './record.ts';

const Key = {
  constant: 0x2,
  cubic: 0x8,
  /** On a constant key. */
  takesNext: 0x100,
  tcb: 0x200,
  givenSlopes: 0x400,
  flatIfLevel: 0x1000,
  chordSlope: 0x2000,
  neverOvershoots: 0x4000,
  weightedLeaving: 0x1000000,
  weightedArriving: 0x2000000,
};

const EXTENSIONS: Record<string, Extension | undefined> = { R: 'repeat', M: 'mirror', K: 'slope', A: 'accumulate' };

/** Text files write these as letters, and binary ones as their codes. */
const letterOf = (value: Value | undefined) => (typeof value === 'number' ? String.fromCharCode(value) : String(value));

export function ticksASecond({ root, version }: FbxFile): number {
  const [definition = version < 8000 ? 127 : 0] = numbersIn(
    child(child(root, 'FBXHeaderExtension'), 'OtherFlags'),
    'TCDefinition',
  );
  return definition === 127 ? 46_186_158_000 : 141_120_000;
}

function curveOf(record: FbxRecord, ticks: ArrayLike<number>, values: ArrayLike<number>, file: FbxFile): Curve {
  const rate = ticksASecond(file);
  const times = new Float64Array(ticks).map((tick) => tick / rate);
  const place = `${file.isText ? 'line' : 'byte'} ${record.at}`;
  if (times.length !== values.length)
    throw file.faults.malformed(place, `a curve has ${times.length} times for ${values.length} values`);
  if (!areRising(times)) throw file.faults.malformed(place, 'the times of a curve are not in order');
  const curve = new Curve(times, values);
  const extension = (name: string) => EXTENSIONS[letterOf(child(child(record, name), 'Type')?.values[0])[0]];
  curve.before = extension('Pre-Extrapolation') ?? 'constant';
  curve.after = extension('Post-Extrapolation') ?? 'constant';
  return curve;
}

/** An `AnimationCurve`, unless it has no keys. */
export function readCurve(record: FbxRecord, file: FbxFile): Curve | undefined {
  const ticks = numbersIn(record, 'KeyTime');
  if (ticks.length === 0) return undefined;
  const curve = curveOf(record, ticks, numbersIn(record, 'KeyValueFloat'), file);
  // Keys in a row share flags and four numbers: two slopes, two weights packed as one, and two speeds.
  const flags = numbersIn(record, 'KeyAttrFlags');
  const runs = numbersIn(record, 'KeyAttrRefCount');
  const data = floatsOf(numbersIn(record, 'KeyAttrDataFloat'), file);
  const weights = new Uint16Array(data.buffer);
  const runOf = new Uint32Array(ticks.length);
  for (let run = 0, key = 0; run < runs.length && key < ticks.length; run++) {
    const end = key + Math.max(0, runs[run] | 0);
    runOf.fill(run, key, end);
    key = end;
  }
  function slope(key: number, isLeaving: boolean): number {
    const run = runOf[key];
    if (flags[run] & Key.tcb) return tcbSlope(curve, key, data.subarray(run * 4), isLeaving);
    if (flags[run] & Key.cubic && !(flags[run] & Key.givenSlopes)) return automaticSlope(curve, key, flags[run]);
    return isLeaving ? data[run * 4] : data[runOf[key - 1] * 4 + 1];
  }
  for (let key = 0; key + 1 < ticks.length; key++) {
    const run = runOf[key];
    const flag = flags[run];
    if (flag & Key.constant) curve.segments[key] = flag & Key.takesNext ? Segment.jump : Segment.hold;
    if (flag & Key.constant || !(flag & Key.cubic)) continue;
    const leaving = flag & Key.weightedLeaving ? weights[run * 8 + 4] / 1e4 : undefined;
    const arriving = flag & Key.weightedArriving ? weights[run * 8 + 5] / 1e4 : undefined;
    curve.setSlopes(key, slope(key, true), slope(key + 1, false), leaving, arriving);
  }
  return curve;
}

/** From version 7.2, text files write the bits of these floats as whole numbers. */
function floatsOf(numbers: Numbers, { isText, version }: FbxFile): Float32Array {
  const areBits = isText && version >= 7200 && numbers.every(Number.isInteger);
  return areBits ? new Float32Array(new Int32Array(numbers).buffer) : new Float32Array(numbers);
}

/** The change a second before a key and after it. At an end, both are the one that there is. */
function sidesOf({ times, values }: Curve, key: number): [before: number, after: number] {
  const chord = (from: number) => (values[from + 1] - values[from]) / (times[from + 1] - times[from]);
  return [chord(Math.max(0, key - 1)), chord(Math.min(key, times.length - 2))];
}

function automaticSlope(curve: Curve, key: number, flags: number): number {
  const { times } = curve;
  const [before, after] = sidesOf(curve, key);
  const isEnd = key === 0 || key + 1 === times.length;
  if (flags & Key.flatIfLevel && before * after === 0) return 0;
  if (isEnd) return flags & Key.neverOvershoots ? 0 : before;
  const share = (times[key] - times[key - 1]) / (times[key + 1] - times[key - 1]);
  const slope = flags & Key.chordSlope ? before * share + after * (1 - share) : (before + after) / 2;
  if (!(flags & Key.neverOvershoots)) return slope;
  const steepest = before * after > 0 ? 3 * Math.min(Math.abs(before), Math.abs(after)) : 0;
  return clamp(slope, -steepest, steepest);
}

/** Kochanek and Bartels's, from tension, continuity and bias. */
function tcbSlope(curve: Curve, key: number, [tension, continuity, bias]: Float32Array, isLeaving: boolean): number {
  const [before, after] = sidesOf(curve, key);
  const kink = isLeaving ? continuity : -continuity;
  return ((1 - tension) * ((1 + kink) * (1 + bias) * before + (1 - kink) * (1 - bias) * after)) / 2;
}

/** By a cubic key's mode: how many numbers follow it, and then how many modes of weights. */
const LEGACY_MODES: Record<string, [numbers: number, weightModes: number] | undefined> = {
  s: [2, 1],
  b: [2, 1],
  a: [0, 1],
  d: [1, 1],
  p: [2, 2],
  q: [2, 2],
  t: [3, 0],
};

/** A `Channel` of a take before version 7, whose keys are one list of numbers and letters. */
export function readLegacyCurve(record: FbxRecord, file: FbxFile): Curve | undefined {
  const list = child(record, 'Key')?.values ?? [];
  const [count = 0] = numbersIn(record, 'KeyCount');
  const [version = 4005] = numbersIn(record, 'KeyVer');
  const ticks: number[] = [];
  const values: number[] = [];
  const shapes: ((curve: Curve) => void)[] = [];
  let at = 0;
  const number = () => Number(list[at++]);
  const isLetter = () =>
    at < list.length && (file.isText ? typeof list[at] === 'string' : /[a-z]/.test(letterOf(list[at])));
  while (at + 1 < list.length && ticks.length < count) {
    const key = ticks.push(number()) - 1;
    values.push(number());
    const kind = letterOf(list[at++]);
    if (kind === 'C') {
      const segment = version >= 4004 && isLetter() && letterOf(list[at++]) === 'n' ? Segment.jump : Segment.hold;
      shapes.push((curve) => curve.segments.fill(segment, key, key + 1));
    }
    if (kind !== 'U') continue;
    const mode = letterOf(list[at++]);
    const [numbers, weightModes] = LEGACY_MODES[mode[0]] ?? [0, 0];
    const given = Array.from({ length: numbers }, number);
    const shares: (number | undefined)[] = [];
    for (let i = 0; i < weightModes && isLetter(); i++) {
      const weighted = letterOf(list[at++]);
      if (weighted === 'a' || weighted === 'r') shares[0] = number();
      if (weighted === 'a' || weighted === 'l') shares[1] = number();
    }
    shapes.push((curve) => {
      if (key + 1 === ticks.length) return;
      const isGiven = mode === 's' || mode === 'b';
      const [leaving, arriving] = isGiven
        ? given
        : [key, key + 1].map((end) => automaticSlope(curve, end, Key.chordSlope | Key.neverOvershoots));
      curve.setSlopes(key, leaving, arriving, shares[0], shares[1]);
    });
  }
  if (ticks.length === 0) return undefined;
  const curve = curveOf(record, ticks, values, file);
  for (const shape of shapes) shape(curve);
  return curve;
}
