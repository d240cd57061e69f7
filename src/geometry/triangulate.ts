import earcut from 'earcut';

/**
 * Writes the `count - 2` triangles of a polygon into `out` from `offset`, wound as the polygon is, and returns where they end.
 * The polygon may be concave, or touch itself to go round a hole. `corners` are indices into `positions`.
 */
export function triangulate(
  positions: Float32Array | Float64Array,
  corners: Uint32Array,
  count: number,
  out: Uint32Array | Uint16Array,
  offset: number,
): number {
  const flat = flatten(positions, corners, count);
  let at = offset;
  const reflex = reflexCorner(flat, count);
  if (reflex < 0 || count === 4) {
    const hub = Math.max(0, reflex);
    for (let i = 1; i + 1 < count; i++) {
      out[at++] = corners[hub];
      out[at++] = corners[(hub + i) % count];
      out[at++] = corners[(hub + i + 1) % count];
    }
    return at;
  }
  const end = offset + (count - 2) * 3;
  const ears = earcut(flat.subarray(0, count * 2));
  for (let i = 0; i < ears.length && at < end; i += 3) {
    const flipped = turn(flat, ears[i], ears[i + 1], ears[i + 2]) < 0;
    out[at++] = corners[ears[i]];
    out[at++] = corners[ears[flipped ? i + 2 : i + 1]];
    out[at++] = corners[ears[flipped ? i + 1 : i + 2]];
  }
  // Earcut drops corners that lie on a straight edge. Empty triangles keep the count that other programs report.
  out.fill(corners[0], at, end);
  return end;
}

let scratch = new Float64Array(64);

/** The polygon in the axis plane that shows it best, counter-clockwise, about its first corner. */
function flatten(p: Float32Array | Float64Array, corners: Uint32Array, count: number): Float64Array {
  const a = corners[0] * 3;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let i = 2; i < count; i++) {
    const b = corners[i - 1] * 3;
    const c = corners[i] * 3;
    x += (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    y += (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    z += (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
  }
  const axis = Math.abs(x) > Math.abs(y) && Math.abs(x) > Math.abs(z) ? 0 : Math.abs(y) > Math.abs(z) ? 1 : 2;
  const sign = (axis === 0 ? x : axis === 1 ? y : z) < 0 ? -1 : 1;
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  if (scratch.length < count * 2) scratch = new Float64Array(count * 4);
  for (let i = 0; i < count; i++) {
    scratch[i * 2] = (p[corners[i] * 3 + u] - p[a + u]) * sign;
    scratch[i * 2 + 1] = p[corners[i] * 3 + v] - p[a + v];
  }
  return scratch;
}

/** The corner that turns least to the left, if it does not turn left at all; otherwise -1. */
function reflexCorner(flat: Float64Array, count: number): number {
  let corner = -1;
  let least = Number.MIN_VALUE;
  for (let i = 0; i < count; i++) {
    const amount = turn(flat, i === 0 ? count - 1 : i - 1, i, i + 1 === count ? 0 : i + 1);
    if (amount < least) {
      least = amount;
      corner = i;
    }
  }
  return corner;
}

function turn(p: Float64Array, a: number, b: number, c: number): number {
  return (p[b * 2] - p[a * 2]) * (p[c * 2 + 1] - p[a * 2 + 1]) - (p[b * 2 + 1] - p[a * 2 + 1]) * (p[c * 2] - p[a * 2]);
}
