import { BufferAttribute, BufferGeometry, PerspectiveCamera, Raycaster, Mesh as ThreeMesh, Vector2 } from 'three';
import {
  box,
  Camera,
  createEngine,
  cylinder,
  type Geometry,
  Mesh,
  type Node,
  pick,
  sphere,
  torus,
} from '../../src/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const SIZE = [1920, 1080] as const;
const FOV = 60;

interface Times {
  median: number;
  p99: number;
}

/** Milliseconds for each call, after `before`, which is not timed. */
function time(count: number, run: (index: number) => void, before: () => void = () => {}): Times {
  const times = Array.from({ length: count }, (_, index) => {
    before();
    const start = performance.now();
    run(index);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  return { median: times[count >> 1], p99: times[Math.floor(count * 0.99)] };
}

function forThree({ values: { positions, indices } }: Geometry): BufferGeometry {
  const made = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return made.setIndex(indices ? new BufferAttribute(indices, 1) : null);
}

/** Picks random pixels in a cloud of turned parts, which is thin enough for rays to go deep. */
export default async function run({ tiny, only, log }: BenchOptions): Promise<BenchResult> {
  const [count, picks, peerPicks] = tiny ? [1000, 100, 20] : [100_000, 5000, 200];
  const engine = await createEngine({ seed: 1 });
  const { world, random } = engine;
  const reach = 2 * Math.cbrt(count);
  const shapes = Array.from({ length: 250 }, (_, index) => 0.3 + index / 500).flatMap((size) => [
    box(size, 2 * size, size),
    sphere(size),
    cylinder(size / 2, 3 * size),
    torus(size, size / 4),
  ]);
  const parts = Array.from({ length: count }, () => {
    const [x, y, z] = [0, 1, 2].map(() => random.range(-reach, reach));
    const node = world.spawn({ position: [x, y, z] }, Mesh({ geometry: random.pick(shapes) }));
    return node.rotateY(random.range(0, 7)).rotateX(random.range(0, 7));
  });
  const eye = world
    .spawn({ position: [0.3 * reach, 0.4 * reach, 1.5 * reach] }, Camera({ fov: FOV }))
    .lookAt([0, 0, 0]);
  const pixels = Array.from({ length: 3 * picks }, () => SIZE.map((side) => random.range(0, side)));
  const pickAt = (index: number) => pick(engine, pixels[index][0], pixels[index][1], { size: SIZE });

  log('picking');
  const first = time(1, pickAt).median;
  time(picks, pickAt);
  // Other pixels than those that warmed it.
  let hits = 0;
  const warm = time(picks, (index) => {
    if (pickAt(picks + index)) hits++;
  });
  const nudge = (): void => {
    for (let i = 0; i < 100; i++) random.pick(parts).rotateY(0.1);
  };
  const moving = time(picks, (index) => pickAt(2 * picks + index), nudge);

  let peer: Times | undefined;
  if (only?.includes('three') ?? true) {
    log("picking with three's Raycaster");
    const geometries = new Map(shapes.map((shape) => [shape, forThree(shape)]));
    const meshes = parts.map((node) => {
      const mesh = new ThreeMesh(geometries.get(node.get(Mesh)?.geometry as Geometry));
      mesh.matrixWorld.fromArray(node.worldMatrix);
      mesh.userData.node = node;
      return mesh;
    });
    const camera = new PerspectiveCamera(FOV, SIZE[0] / SIZE[1]);
    camera.matrixWorld.fromArray(eye.worldMatrix);
    const raycaster = new Raycaster();
    const found: (Node | undefined)[] = [];
    const peerPick = (index: number): void => {
      const [x, y] = pixels[index];
      raycaster.setFromCamera(new Vector2((2 * x) / SIZE[0] - 1, 1 - (2 * y) / SIZE[1]), camera);
      found[index] = raycaster.intersectObjects(meshes, false)[0]?.object.userData.node;
    };
    time(10, peerPick);
    peer = time(peerPicks, peerPick);
    const wrong = found.findIndex((node, index) => node !== pickAt(index)?.node);
    if (wrong >= 0) throw new Error(`three.js finds another part at pixel ${pixels[wrong]}`);
  }
  const triangles = parts.reduce((sum, node) => sum + (node.get(Mesh)?.geometry?.triangleCount ?? 0), 0);
  engine.dispose();

  const row = (name: string, times?: Times) => (times ? [[name, times.median.toFixed(3), times.p99.toFixed(3)]] : []);
  return {
    figures: { parts: count, triangles, hitShare: hits / picks, firstMs: first, warm, moving, three: peer },
    table: [
      ['ms a pick', 'median', '99th percentile'],
      ['cyclorama, the first, which builds the index', first.toFixed(0), ''],
      ...row('cyclorama, warm', warm),
      ...row('cyclorama, after 100 parts have turned', moving),
      ...row('three.js Raycaster', peer),
    ],
    targets: [
      { label: '1 ms over our warm median', ratio: 1 / warm.median, needed: 1 },
      { label: '1 ms over our warm 99th percentile', ratio: 1 / warm.p99, needed: 1 },
    ],
  };
}
