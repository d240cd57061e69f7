import { geometry, sphere } from 'cyclorama';

/** One mesh: a sphere, and a smaller one that faces inwards. */
export function hollowSphere(outer: number, inner: number) {
  const [a, b] = [outer, inner].map((radius) => sphere(radius, { segments: 96 }).values);
  return geometry({
    positions: [...a.positions, ...b.positions],
    normals: [...a.normals, ...b.normals.map((value) => -value)],
    indices: [...a.indices, ...Array.from(b.indices, (index) => index + a.positions.length / 3).reverse()],
  });
}
