/** Copies the values of the listed vertices, `size` numbers each, into a new array of the same type. */
export function gathered<T extends Float32Array | Uint16Array | Uint32Array>(
  values: T,
  size: number,
  vertices: ArrayLike<number>,
): T {
  const out = new (values.constructor as new (length: number) => T)(vertices.length * size);
  for (let vertex = 0; vertex < vertices.length; vertex++) {
    for (let i = 0; i < size; i++) out[vertex * size + i] = values[vertices[vertex] * size + i];
  }
  return out;
}
