/** A box that stands on the origin, in one colour. */
export function block(name: string, [w, h, d]: number[], color: string): Record<string, string> {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (i) => `v ${i & 1 ? w / 2 : -w / 2} ${i & 2 ? h : 0} ${i & 4 ? d / 2 : -d / 2}`,
  );
  const faces = ['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'].map((face) => `f ${face}`);
  return {
    [`${name}.obj`]: [`mtllib ${name.split('/').at(-1)}.mtl`, 'usemtl paint', ...corners, ...faces].join('\n'),
    [`${name}.mtl`]: `newmtl paint\nKd ${color}`,
  };
}

export const worldFile = (...nodes: object[]): string =>
  JSON.stringify({ format: 'cyclorama-world', version: 1, nodes });
export const crate = (name: string, position = [0, 0.5, 0], size = [1, 1, 1]) => ({
  name,
  position,
  components: { Mesh: { geometry: { generator: 'box', args: size }, material: { color: 'tan' } } },
});
