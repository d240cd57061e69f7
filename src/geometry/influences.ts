/** Scales each vertex's four weights to sum to 1, in place. Those that do already keep their bits. */
export function normalizeWeights(weights: Float32Array): Float32Array {
  for (let at = 0; at < weights.length; at += 4) {
    let sum = 0;
    for (let i = at; i < at + 4; i++) {
      if (!(weights[i] > 0 && weights[i] < Infinity)) weights[i] = 0;
      sum += weights[i];
    }
    if (sum > 0 && Math.abs(sum - 1) > 1e-6) for (let i = at; i < at + 4; i++) weights[i] /= sum;
  }
  return weights;
}

/** Keeps the four strongest joints of each vertex, from however many a file gives. */
export class Influences {
  readonly #joints: Uint16Array;
  readonly #weights: Float32Array;

  constructor(vertexCount: number) {
    this.#joints = new Uint16Array(vertexCount * 4);
    this.#weights = new Float32Array(vertexCount * 4);
  }

  add(vertex: number, joint: number, weight: number): void {
    const weights = this.#weights;
    let weakest = vertex * 4;
    for (let i = weakest + 1; i < vertex * 4 + 4; i++) if (weights[i] < weights[weakest]) weakest = i;
    if (!(weight > weights[weakest])) return;
    this.#joints[weakest] = joint;
    weights[weakest] = weight;
  }

  finish(): { joints: Uint16Array; weights: Float32Array } {
    return { joints: this.#joints, weights: normalizeWeights(this.#weights) };
  }
}
