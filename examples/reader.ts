// A reader for a format of your own: text with one "x y z" point a line.
import { box, definePlugin, type Engine, Mesh, type Reader, Readers } from 'cyclorama';

const xyz: Reader = {
  name: 'XYZ',
  extensions: ['.xyz'],
  async read(file) {
    const numbers = new TextDecoder()
      .decode(await file.bytes())
      .trim()
      .split(/\s+/)
      .map(Number);
    if (numbers.length % 3 !== 0 || !numbers.every(Number.isFinite)) throw new Error('expected three numbers a line');
    // Positions are single precision, so survey coordinates are stored against a point among them.
    const [x, y, z] = numbers;
    const positions = Float32Array.from(numbers, (value, i) => value - numbers[i % 3]);
    return {
      format: 'xyz',
      nodes: [{ name: 'points', parent: -1, mesh: { geometry: 0, material: 0 } }],
      geometries: [{ topology: 'points', origin: [x, y, z], positions }],
      materials: [{ values: { color: 'orange', pointSize: 5 }, maps: {} }],
      textures: [],
      clips: [],
      warnings: [],
    };
  },
};

export const plugins = [definePlugin({ name: 'xyz', setup: (context) => context.add(Readers, xyz) })];

export default async function (engine: Engine): Promise<void> {
  const helix = Array.from({ length: 400 }, (_, i) => `${Math.cos(i / 10)} ${i / 200} ${Math.sin(i / 10)}`);
  await engine.load(new File([helix.join('\n')], 'helix.xyz'));
  engine.world.spawn({ position: [0, 1, 0] }, Mesh({ geometry: box(0.2, 2, 0.2) }));
}
