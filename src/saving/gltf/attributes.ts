// glTF is stricter about vertex data than the engine is. Each function returns its input if that is fit already.

/** Vectors of unit length. A fourth number is the sign of a tangent's bitangent. */
export function unitVectors(vectors: Float32Array, size: 3 | 4): Float32Array {
  let out = vectors;
  for (let at = 0; at < vectors.length; at += size) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);
    if (Math.abs(length - 1) < 1e-4 && (size === 3 || Math.abs(vectors[at + 3]) === 1)) continue;
    if (out === vectors) out = vectors.slice();
    const isUsable = length > 1e-30 && length < Infinity;
    for (let axis = 0; axis < 3; axis++) out[at + axis] = isUsable ? vectors[at + axis] / length : Number(axis === 1);
    if (size === 4) out[at + 3] = vectors[at + 3] < 0 ? -1 : 1;
  }
  return out;
}

export function within(values: Float32Array, low = -3e38, high = 3e38): Float32Array {
  for (let i = 0; i < values.length; i++)
    if (!(values[i] >= low && values[i] <= high))
      return values.map((value) => Math.min(Math.max(value || 0, low), high));
  return values;
}

/** The largest index of a type means the end of a strip. */
export function fitIndices(indices: Uint16Array | Uint32Array, vertexCount: number): Uint16Array | Uint32Array {
  const Type = vertexCount > 65_535 ? Uint32Array : Uint16Array;
  return indices instanceof Type ? indices : new Type(indices);
}

/**
 * Weights that sum to 1, with no joint twice. What no joint of `count` holds goes to one more, which is to stand for
 * the mesh's own node; `isLoose` says whether any did.
 */
export function fitInfluences(
  given: Uint16Array,
  givenWeights: Float32Array,
  count: number,
): { joints: Uint16Array; weights: Float32Array; isLoose: boolean } {
  const [joints, weights] = [new Uint16Array(given.length), new Float32Array(given.length)];
  let isLoose = false;
  for (let at = 0; at < given.length; at += 4) {
    let [end, sum] = [at, 0];
    for (let i = at; i < at + 4; i++) {
      if (!(givenWeights[i] > 0)) continue;
      const joint = Math.min(given[i], count);
      let slot = at;
      while (slot < end && joints[slot] !== joint) slot++;
      end = Math.max(end, slot + 1);
      joints[slot] = joint;
      weights[slot] += givenWeights[i];
      sum += givenWeights[i];
      isLoose ||= joint === count;
    }
    for (let i = at; i < end; i++) weights[i] /= sum;
    if (end > at) continue;
    [joints[at], weights[at], isLoose] = [count, 1, true];
  }
  return { joints, weights, isLoose };
}
