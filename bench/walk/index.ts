import { createEngine, geometry, Mesh, type World } from '../../src/index.ts';
import { Character, Physics, physics } from '../../src/physics/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const SPEED = 4;
const STEPS = 900;
/** Metres between vertices, as in a scan of a site. */
const GRAIN = 0.05;

const heightAt = (x: number, z: number): number => Math.sin(x / 3) * 0.8 + Math.cos(z / 2) * 0.3;

/** One mesh of rolling ground, `side` squares each way. */
function layGround(world: World, side: number): number {
  const positions = new Float32Array((side + 1) ** 2 * 3);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const [x, z] = [vertex % (side + 1), Math.floor(vertex / (side + 1))].map((cell) => (cell - side / 2) * GRAIN);
    positions.set([x, heightAt(x, z), z], vertex * 3);
  }
  const corners = [0, side + 1, 1, 1, side + 1, side + 2];
  const indices = new Uint32Array(side * side * 6).map(
    (_, i) => Math.floor(i / 6) + Math.floor(i / 6 / side) + corners[i % 6],
  );
  world.spawn({}, Mesh({ geometry: geometry({ positions, indices }) }));
  return indices.length / 3;
}

export default async function run({ tiny }: BenchOptions): Promise<BenchResult> {
  const [side, steps] = tiny ? [200, 60] : [1600, STEPS];
  const engine = await createEngine({ plugins: [physics()] });
  const triangles = layGround(engine.world, side);
  const start = (-SPEED * steps) / 120;
  const walker = engine.world.spawn({ position: [start, heightAt(start, 0), 0] }, Character({ move: [SPEED, 0, 0.5] }));
  let [solid, memory] = [0, 0];
  const times = Array.from({ length: steps }, () => {
    const before = performance.now();
    engine.step();
    const ms = performance.now() - before;
    const [x, y, z] = walker.position;
    if (Math.abs(y - heightAt(x, z)) > 0.05) throw new Error(`the walker left the ground at ${walker.position}`);
    const { statistics } = engine.get(Physics);
    [solid, memory] = [Math.max(solid, statistics.sceneryTriangles), Math.max(memory, statistics.memory)];
    return ms;
  });
  if (walker.position[0] < -start * 0.7) throw new Error(`the walker got only to ${walker.position}`);
  engine.dispose();
  const [firstMs, ...rest] = times;
  const rank = (share: number): number => rest.toSorted((a, b) => a - b)[Math.floor((rest.length - 1) * share)];
  const figures = {
    triangles,
    firstMs,
    medianMs: rank(0.5),
    p99Ms: rank(0.99),
    worstMs: rank(1),
    solid,
    megabytes: memory / 2 ** 20,
  };
  return {
    figures,
    table: [
      ['Triangles', 'First step ms', 'Median ms', '99th percentile ms', 'Worst ms', 'Most solid', 'Heap MB'],
      Object.values(figures).map((value) => (Number.isInteger(value) ? String(value) : value.toFixed(2))),
    ],
    targets: [],
  };
}
