// Forces that vary from place to place. Each gives a kick at every fixed step.
import {
  FIELD_AXIS,
  FIELD_CENTRE,
  FIELD_GUSTS,
  FIELD_PHASES,
  FIELD_STRENGTH,
  FIELD_TO_UNIT,
  SINCE,
  VX,
  X,
} from '../layout';
import { all, along, dot, end, first, get, mad, onto, put, sine } from './lanes';

const WAVES = 6;
/** Each wave's vector, in turns for each eddy size; its turns in time; and its push, which is across it, so that none gathers. */
// biome-ignore format: one wave a line
const WAVE = memory.data<f32>([
  0.36, 0.8, 0.48, 0.41, 0.8, 0, -0.6,
  -0.78, 1.04, 0, -0.53, 0.48, 0.36, 0.8,
  1.36, 0, -1.02, 0.67, 0.25, 0.56, 0.34,
  0, -1.38, 1.84, -0.79, 0.56, 0.34, 0.25,
  -1.86, -1.49, -1.98, 0.97, -0.44, 0.26, 0.21,
  1.87, -3.12, -1.4, 1.13, 0.27, 0, 0.36,
]);
const PHASES = memory.data(WAVES * 4);

function kick(row: i32, time: f32, x: v128, y: v128, z: v128, strength: v128): void {
  // One that is stuck, or has yet to be born, waits for a later time.
  const gain = v128.and(strength, f32x4.le(get(SINCE, row), all(time)));
  put(VX, row, mad(x, gain, get(VX, row)));
  put(VX + 1, row, mad(y, gain, get(VX + 1, row)));
  put(VX + 2, row, mad(z, gain, get(VX + 2, row)));
}

/** Turbulence. The anchor is in eddy sizes and `turned` in eddy turnovers, as doubles, so the air is the same for all. */
export function stir(time: f32, gain: f32, perMetre: f32, ox: f64, oy: f64, oz: f64, turned: f64): void {
  for (let wave = 0; wave < WAVES; wave++) {
    const at = WAVE + wave * 28;
    const phase = ox * load<f32>(at) + oy * load<f32>(at, 4) + oz * load<f32>(at, 8) + turned * load<f32>(at, 12);
    store<f32>(PHASES + wave * 4, (phase - Math.floor(phase)) as f32);
  }
  for (let row = first; row < end; row += 4) {
    const x = f32x4.mul(get(X, row), all(perMetre));
    const y = f32x4.mul(get(X + 1, row), all(perMetre));
    const z = f32x4.mul(get(X + 2, row), all(perMetre));
    let ax = all(0);
    let ay = all(0);
    let az = all(0);
    for (let wave = 0; wave < WAVES; wave++) {
      const at = WAVE + wave * 28;
      const swing = inline.always(sine(f32x4.add(along(at, x, y, z), v128.load32_splat(PHASES + wave * 4))));
      ax = mad(swing, v128.load32_splat(at, 16), ax);
      ay = mad(swing, v128.load32_splat(at, 20), ay);
      az = mad(swing, v128.load32_splat(at, 24), az);
    }
    kick(row, time, ax, ay, az, all(gain));
  }
}

/** A `ForceField`. `type` and `falloff` are places in the lists of its choices. */
export function blow(time: f32, field: usize, type: i32, isBox: bool, falloff: i32): void {
  const unit = field + FIELD_TO_UNIT * 4;
  const axisX = v128.load32_splat(field, FIELD_AXIS * 4);
  const axisY = v128.load32_splat(field, FIELD_AXIS * 4 + 4);
  const axisZ = v128.load32_splat(field, FIELD_AXIS * 4 + 8);
  for (let row = first; row < end; row += 4) {
    const px = get(X, row);
    const py = get(X + 1, row);
    const pz = get(X + 2, row);
    const ux = onto(unit, px, py, pz);
    const uy = onto(unit + 16, px, py, pz);
    const uz = onto(unit + 32, px, py, pz);
    const edge = isBox
      ? f32x4.max(f32x4.abs(ux), f32x4.max(f32x4.abs(uy), f32x4.abs(uz)))
      : f32x4.sqrt(dot(ux, uy, uz, ux, uy, uz));
    const inside = f32x4.le(edge, all(1));
    if (!v128.any_true(inside)) continue;

    const x = f32x4.sub(px, v128.load32_splat(field, FIELD_CENTRE * 4));
    const y = f32x4.sub(py, v128.load32_splat(field, FIELD_CENTRE * 4 + 4));
    const z = f32x4.sub(pz, v128.load32_splat(field, FIELD_CENTRE * 4 + 8));
    const swept = mad(dot(x, y, z, axisX, axisY, axisZ), all(-1.7), dot(x, y, z, all(0.6), all(0.9), all(0.6)));
    const slow = sine(mad(swept, all(0.159154943), v128.load32_splat(field, FIELD_PHASES * 4)));
    const quick = sine(mad(swept, all(0.429718346), v128.load32_splat(field, FIELD_PHASES * 4 + 4)));
    const gust = mad(
      mad(slow, all(0.6), f32x4.mul(quick, all(0.4))),
      v128.load32_splat(field, FIELD_GUSTS * 4),
      all(1),
    );
    let strength = f32x4.mul(gust, v128.load32_splat(field, FIELD_STRENGTH * 4));
    if (falloff === 1) strength = f32x4.mul(strength, f32x4.sub(all(1), edge));
    if (falloff === 2) strength = f32x4.div(strength, f32x4.max(dot(x, y, z, x, y, z), all(0.01)));

    const dx = type === 0 ? axisX : type === 1 ? x : f32x4.sub(f32x4.mul(axisY, z), f32x4.mul(axisZ, y));
    const dy = type === 0 ? axisY : type === 1 ? y : f32x4.sub(f32x4.mul(axisZ, x), f32x4.mul(axisX, z));
    const dz = type === 0 ? axisZ : type === 1 ? z : f32x4.sub(f32x4.mul(axisX, y), f32x4.mul(axisY, x));
    const length = f32x4.max(f32x4.sqrt(dot(dx, dy, dz, dx, dy, dz)), all(1e-9));
    kick(row, time, dx, dy, dz, v128.and(f32x4.div(strength, length), inside));
  }
}
