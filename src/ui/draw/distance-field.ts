/** Texels from a field's value of 0 to its value of 255. The edge is half way. */
export const FIELD_RANGE = 4;
const REACH = FIELD_RANGE / 2;

/**
 * Turns an antialiased shape into signed distances, which stay sharp when they are magnified. A texel's coverage and
 * gradient place a short piece of the edge within it, and the texels around take their distance from the nearest piece.
 */
export function distanceField(coverage: Uint8Array, width: number, height: number): Uint8Array {
  const squares = new Float32Array(coverage.length).fill(REACH * REACH);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, at = y * width + 1; x < width - 1; x++, at++) {
      const own = coverage[at];
      if (own === 0) continue;
      const [left, right, above, below] = [
        coverage[at - 1],
        coverage[at + 1],
        coverage[at - width],
        coverage[at + width],
      ];
      if (own === 255 && left && right && above && below) continue;
      const falling = coverage[at + width + 1] - coverage[at - width - 1];
      const rising = coverage[at - width + 1] - coverage[at + width - 1];
      const gx = Math.SQRT2 * (right - left) + falling + rising;
      const gy = Math.SQRT2 * (below - above) + falling - rising;
      const length = Math.sqrt(gx * gx + gy * gy);
      const nx = length > 0 ? gx / length : 1;
      const ny = length > 0 ? gy / length : 0;
      const shift = distanceToEdge(own / 255, Math.abs(nx), Math.abs(ny));
      for (let v = Math.max(-REACH, -y); v <= REACH && y + v < height; v++) {
        for (let u = Math.max(-REACH, -x); u <= REACH && x + u < width; u++) {
          const across = u * nx + v * ny - shift;
          const along = Math.max(Math.abs(u * ny - v * nx) - 0.55, 0);
          const square = across * across + along * along;
          if (square < squares[at + v * width + u]) squares[at + v * width + u] = square;
        }
      }
    }
  }
  return coverage.map((own, at) => Math.round(127.5 + (own < 128 ? -127.5 : 127.5) * (Math.sqrt(squares[at]) / REACH)));
}

/** From the middle of a unit square to the straight edge that covers a share of it, along the edge's inward normal. */
function distanceToEdge(share: number, nx: number, ny: number): number {
  const [most, least] = nx > ny ? [nx, ny] : [ny, nx];
  const lesser = Math.min(share, 1 - share);
  // The edge cuts off a triangle, or else a trapezium.
  const distance =
    2 * lesser * most < least ? (most + least) / 2 - Math.sqrt(2 * most * least * lesser) : (0.5 - lesser) * most;
  return share < 0.5 ? distance : -distance;
}
