/** Writes the cross product of the edges of the triangle whose first corner is `indices[at]`, and returns its length. */
export function cross(positions: Float32Array, indices: Uint32Array, at: number, out: Float64Array): number {
  const a = indices[at] * 3;
  const b = indices[at + 1] * 3;
  const c = indices[at + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  return Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
}

const scratch = new Float64Array(3);

export function areaOf(positions: Float32Array, indices: Uint32Array, at: number): number {
  return cross(positions, indices, at, scratch) / 2;
}

/** The triangle's least height. */
export function widthOf(positions: Float32Array, indices: Uint32Array, at: number): number {
  let longest = 0;
  for (let corner = 0; corner < 3; corner++) {
    const a = indices[at + corner] * 3;
    const b = indices[at + ((corner + 1) % 3)] * 3;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (positions[a + axis] - positions[b + axis]) ** 2;
    longest = Math.max(longest, squared);
  }
  return longest > 0 ? cross(positions, indices, at, scratch) / Math.sqrt(longest) : 0;
}

/** Twice the triangle's signed area in the texture. */
export function uvCross(uvs: Float32Array, indices: Uint32Array, at: number): number {
  const a = indices[at] * 2;
  const b = indices[at + 1] * 2;
  const c = indices[at + 2] * 2;
  return (uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[b + 1] - uvs[a + 1]) * (uvs[c] - uvs[a]);
}

/** A point on a mesh: a triangle's place in the indices, and the weights of its second and third corners. */
export class Spot {
  at = 0;
  u = 0;
  v = 0;

  set(at: number, u: number, v: number): this {
    this.at = at;
    this.u = u;
    this.v = v;
    return this;
  }

  /** Interpolates an attribute of `size` numbers a vertex. */
  read(values: Float32Array, size: number, indices: Uint32Array, out: Float64Array): void {
    const { at, u, v } = this;
    const a = indices[at] * size;
    const b = indices[at + 1] * size;
    const c = indices[at + 2] * size;
    for (let i = 0; i < size; i++) out[i] = values[a + i] * (1 - u - v) + values[b + i] * u + values[c + i] * v;
  }

  /** Moves to the point of a triangle that is nearest to `point`, and returns the squared distance. */
  approach(positions: Float32Array, indices: Uint32Array, at: number, point: Float64Array): number {
    const a = indices[at] * 3;
    const b = indices[at + 1] * 3;
    const c = indices[at + 2] * 3;
    let uu = 0;
    let uv = 0;
    let vv = 0;
    let pu = 0;
    let pv = 0;
    let pp = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = positions[b + axis] - positions[a + axis];
      const v = positions[c + axis] - positions[a + axis];
      const p = point[axis] - positions[a + axis];
      uu += u * u;
      uv += u * v;
      vv += v * v;
      pu += p * u;
      pv += p * v;
      pp += p * p;
    }
    const determinant = uu * vv - uv * uv;
    const u = (pu * vv - pv * uv) / determinant;
    const v = (pv * uu - pu * uv) / determinant;
    if (u >= 0 && v >= 0 && u + v <= 1) this.set(at, u, v);
    else {
      const ww = uu - 2 * uv + vv;
      const pw = pv - pu + uu - uv;
      const [s, t, r] = [along(pu, uu), along(pv, vv), along(pw, ww)];
      const first = s * (s * uu - 2 * pu);
      const second = t * (t * vv - 2 * pv);
      const third = uu - 2 * pu + r * (r * ww - 2 * pw);
      if (first <= second && first <= third) this.set(at, s, 0);
      else if (second <= third) this.set(at, 0, t);
      else this.set(at, 1 - r, r);
    }
    const { u: s, v: t } = this;
    return Math.max(0, pp + s * (s * uu - 2 * pu) + t * (t * vv - 2 * pv) + 2 * s * t * uv);
  }
}

function along(dot: number, squaredLength: number): number {
  return dot <= 0 ? 0 : dot >= squaredLength ? 1 : dot / squaredLength;
}
