// Opens a model twice. It is parsed once, and the two instances share their geometry and material.
import { type Engine, Look } from 'cyclorama';

const TENT = `mtllib tent.mtl
o tent
v -900 0 1200
v 900 0 1200
v 0 1400 1200
v -900 0 -1200
v 900 0 -1200
v 0 1400 -1200
usemtl canvas
f 1 3 6 4
f 3 2 5 6
f 4 6 5
`;

export default async function (engine: Engine): Promise<void> {
  // A path or an address finds its side files itself. A File, as from a drop, is handed them.
  const file = new File([TENT], 'tent.obj');
  const files = new Map([['tent.mtl', new Blob(['newmtl canvas\nKd 0.95 0.75 0.35\n'])]]);
  const [left, right] = await Promise.all([1, 2].map(() => engine.load(file, { files, units: 'mm' })));
  left.setPosition(-1.2, 0, 0);
  right.setPosition(1.2, 0, 0).add(Look({ tint: 'lightgreen' }));
}
