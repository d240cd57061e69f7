// Affine matrices as their top three rows, twelve numbers at some place in an array.
import { POSITION, ROTATION, SCALE, SHEAR } from '../kernels/layout.ts';

export type Floats = Float64Array | Float32Array;

export const IDENTITY_ROWS: Float64Array = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);

/** `out` may be `a`, but not `b`. */
export function multiplyRows(a: Floats, i: number, b: Floats, j: number, out: Floats, k: number): void {
  for (let row = 0; row < 12; row += 4) {
    const x = a[i + row];
    const y = a[i + row + 1];
    const z = a[i + row + 2];
    out[k + row + 3] = x * b[j + 3] + y * b[j + 7] + z * b[j + 11] + a[i + row + 3];
    out[k + row] = x * b[j] + y * b[j + 4] + z * b[j + 8];
    out[k + row + 1] = x * b[j + 1] + y * b[j + 5] + z * b[j + 9];
    out[k + row + 2] = x * b[j + 2] + y * b[j + 6] + z * b[j + 10];
  }
}

/** Returns false, and writes nothing, if the matrix is flat. `out` may not be `m`. */
export function invertRows(m: Floats, at: number, out: Floats): boolean {
  const cofactor = (row: number, column: number): number => {
    const [top, bottom] = [at + ((row + 1) % 3) * 4, at + ((row + 2) % 3) * 4];
    const [left, right] = [(column + 1) % 3, (column + 2) % 3];
    return m[top + left] * m[bottom + right] - m[top + right] * m[bottom + left];
  };
  const scale = 1 / (m[at] * cofactor(0, 0) + m[at + 1] * cofactor(0, 1) + m[at + 2] * cofactor(0, 2));
  if (!Number.isFinite(scale)) return false;
  for (let row = 0; row < 3; row++) {
    out[row * 4 + 3] = 0;
    for (let column = 0; column < 3; column++) {
      out[row * 4 + column] = cofactor(column, row) * scale;
      out[row * 4 + 3] -= out[row * 4 + column] * m[at + column * 4 + 3];
    }
  }
  return true;
}

/** The matrix of a local transform. */
export function composeRows(local: Float64Array, at: number, out: Float64Array): void {
  const x = local[at + ROTATION];
  const y = local[at + ROTATION + 1];
  const z = local[at + ROTATION + 2];
  const w = local[at + ROTATION + 3];
  const n = 2 / (x * x + y * y + z * z + w * w);
  out[0] = 1 - n * (y * y + z * z);
  out[1] = n * (x * y - z * w);
  out[2] = n * (x * z + y * w);
  out[4] = n * (x * y + z * w);
  out[5] = 1 - n * (x * x + z * z);
  out[6] = n * (y * z - x * w);
  out[8] = n * (x * z - y * w);
  out[9] = n * (y * z + x * w);
  out[10] = 1 - n * (x * x + y * y);
  for (let row = 0; row < 12; row += 4) {
    const [a, b] = [out[row], out[row + 1]];
    out[row] = a * local[at + SCALE];
    out[row + 1] = a * local[at + SHEAR] + b * local[at + SCALE + 1];
    out[row + 2] = a * local[at + SHEAR + 1] + b * local[at + SHEAR + 2] + out[row + 2] * local[at + SCALE + 2];
    out[row + 3] = local[at + POSITION + row / 4];
  }
}

/** No length grows by more than this. It is exact where there is no shear. */
export function stretchOf(m: Floats, at: number): number {
  let most = 0;
  for (let a = at; a < at + 3; a++) {
    let sum = 0;
    for (let b = at; b < at + 3; b++) sum += Math.abs(m[a] * m[b] + m[a + 4] * m[b + 4] + m[a + 8] * m[b + 8]);
    most = Math.max(most, sum);
  }
  return Math.sqrt(most);
}

/** As minimum then maximum. */
export function emptyBox(): Float64Array {
  return Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
}

/** Widens `out` to hold a box, grown by `margin` and then moved by a matrix. */
export function encloseMoved(m: Floats, at: number, box: Floats, from: number, margin: number, out: Floats): void {
  for (let axis = 0; axis < 3; axis++) {
    let low = m[at + axis * 4 + 3];
    let high = low;
    for (let k = 0; k < 3; k++) {
      const a = m[at + axis * 4 + k] * (box[from + k] - margin);
      const b = m[at + axis * 4 + k] * (box[from + k + 3] + margin);
      low += Math.min(a, b);
      high += Math.max(a, b);
    }
    out[axis] = Math.min(out[axis], low);
    out[axis + 3] = Math.max(out[axis + 3], high);
  }
}
