// Mounts a few files as a folder, and opens that as one scene. A path, an address or a zip mounts the same way.
import { type Engine, Look } from 'cyclorama';

/** Millimetres, with Z up, as CAD programs write them. */
const ROOF = `solid roof
${[
  '-500 -400 600, 500 -400 600',
  '500 -400 600, 500 400 600',
  '500 400 600, -500 400 600',
  '-500 400 600, -500 -400 600',
]
  .map((eave) => `facet\nouter loop\nvertex ${eave.replace(',', '\nvertex')}\nvertex 0 0 1000\nendloop\nendfacet`)
  .join('\n')}
endsolid`;

const WALLS = `${[0, 600].map((z) => `v -420 -320 ${z}\nv 420 -320 ${z}\nv 420 320 ${z}\nv -420 320 ${z}`).join('\n')}
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
`;

export default async function (engine: Engine): Promise<void> {
  const files = new Map([
    ['walls.obj', new Blob([WALLS])],
    ['upper/roof.stl', new Blob([ROOF])],
  ]);
  engine.mount('/hut', files);
  await engine.load('/hut', { units: 'mm', up: 'z' });
  // Each subfolder is a group.
  engine.world.findPath('hut/upper')?.add(Look({ tint: 'tomato' }));
}
