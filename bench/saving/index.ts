import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { box, createEngine, defineComponent, type Engine, field, Mesh, material, type Node } from '../../src/index.ts';
import { restore, save } from '../../src/saving/index.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';

const Stock = defineComponent('Stock', { count: field.number({ integer: true }), next: field.node() });
const RUNS = 3;

/** Groups of a hundred: named, placed and turned boxes in 16 materials, a tenth of them with a component that refers to another. */
function fill({ world, random }: Engine, count: number): void {
  const geometry = box();
  const materials = Array.from({ length: 16 }, (_, i) => material({ color: [i / 16, 0.5, 0.5] }));
  let group: Node | null = null;
  for (let i = 0; i < count; i++) {
    const position = [random.range(-99, 99), random.range(0, 9), random.range(-99, 99)] as const;
    const parent: Node | null = i % 100 === 0 ? null : group;
    const node: Node = world.spawn(
      { name: `crate ${i}`, parent, position },
      Mesh({ geometry, material: random.pick(materials) }),
    );
    node.rotateY(random.next());
    if (i % 10 === 5) node.add(Stock({ count: i, next: group }));
    if (!parent) group = node;
  }
}

/** Saves and opens a world of 100,000 nodes on disk, each time in a new engine. */
export default async function saving({ tiny, log }: BenchOptions): Promise<BenchResult> {
  const count = tiny ? 1000 : 100_000;
  const folder = mkdtempSync(join(tmpdir(), 'cyclorama-bench-'));
  const at = (name: string): string => join(folder, name);
  const figures: Record<string, { ms: number; megabytes: number }> = {};
  async function time(
    label: string,
    file: string,
    run: (engine: Engine) => Promise<unknown>,
    prepare = (_: Engine): unknown => 0,
  ) {
    log(label);
    const times: number[] = [];
    for (let i = 0; i < RUNS; i++) {
      const engine = await createEngine({ cache: false });
      engine.world.spawn({}, Stock()).destroy();
      await prepare(engine);
      const start = performance.now();
      await run(engine);
      times.push(performance.now() - start);
      if (engine.world.size < count || engine.reporter.reports.length > 0) throw new Error(`${label} lost something`);
      engine.dispose();
    }
    figures[label] = { ms: times.sort((a, b) => a - b)[RUNS >> 1], megabytes: statSync(at(file)).size / 1e6 };
  }
  const filled = (engine: Engine): void => fill(engine, count);
  const moveSome = async (engine: Engine): Promise<void> => {
    await engine.load(at('a.glb'));
    for (const [i, node] of engine.world.query(Mesh).entries()) if (i % 100 === 50) node.setPosition(0, i, 0);
  };
  try {
    await time('save', 'a.world.json', (engine) => save(engine, at('a.world.json')), filled);
    await time('load', 'a.world.json', (engine) => engine.load(at('a.world.json')));
    await time('restore over the same world', 'a.world.json', (engine) => restore(engine, at('a.world.json')), filled);
    for (const name of ['a.glb', 'a.obj', 'a.stl'])
      await time(`write ${name.slice(2)}`, name, (engine) => save(engine, at(name)), filled);
    await time(
      'save one model with 1% of its parts moved',
      'b.world.json',
      (engine) => save(engine, at('b.world.json')),
      moveSome,
    );
    await time('load that', 'b.world.json', (engine) => engine.load(at('b.world.json')));
    await time('load its model alone', 'a.glb', (engine) => engine.load(at('a.glb')));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  const rows = Object.entries(figures).map(([label, { ms, megabytes }]) => [
    label,
    ms.toFixed(0),
    megabytes.toFixed(1),
  ]);
  return { figures, table: [[`${count.toLocaleString('en')} nodes`, 'ms', 'MB'], ...rows], targets: [] };
}
