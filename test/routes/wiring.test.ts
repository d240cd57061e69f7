import { box, Mesh, Pointer } from 'cyclorama';
import { behavior, Routes, TouchSensor } from 'cyclorama/behavior';
import { encode } from 'cyclorama/saving';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Editor } from '../../src/edit/editor.ts';
import { arrange } from '../../src/widgets/routes/layout.ts';
import { LinkIndex } from '../../src/widgets/routes/links.ts';
import { PHRASES } from '../../src/widgets/routes/phrases.ts';
import { RECIPES } from '../../src/widgets/routes/recipes.ts';
import { socketAt, vocabularyOf } from '../../src/widgets/routes/sockets.ts';
import { connect, removeBehavior } from '../../src/widgets/routes/wiring.ts';
import { about, behaving, near } from '../behavior/kit.ts';
import { stage } from '../net/kit.ts';

const add = (node, label) => RECIPES.find((recipe) => recipe.label === label).add(node);
const fileOf = async (engine) => (await encode(engine, 'hall.world.json')).files.get('hall.world.json').arrayBuffer();

function hall({ world }) {
  world.spawn({ name: 'button' }, Mesh({ geometry: box(0.2, 0.2, 0.2) }));
  // As a Z-up file in centimetres has it.
  const frame = world.spawn({ position: [3, 1, 0], rotation: about([1, 0, 0], -Math.PI / 2), scale: 0.01 });
  world.spawn({ name: 'door', parent: frame }, Mesh({ geometry: box(100, 5, 200) }));
}

function wire(engine, way) {
  const editor = new Editor(engine);
  const [button, door] = ['button', 'door'].map((name) => engine.world.find(name));
  const at = (node, path) => socketAt(node, path, vocabularyOf(engine));
  editor.edit('click', () => add(button, 'Is clicked'));
  editor.edit('move', () => add(door, way));
  editor.edit('wire', () => connect(at(button, 'TouchSensor.touched'), at(door, 'Mover.flip')));
  return editor;
}

describe('what the route graph writes', () => {
  it.each([
    ['Swings open', [2.5, 1, -0.5]],
    ['Slides open', [4, 1, 0]],
    ['Lifts open', [3, 3, 0]],
  ])('“%s” suits a door of any axes and units, and works after a save', async (way, open) => {
    const first = await behaving();
    hall(first);
    wire(first.engine, way);
    const { engine, world, click, run } = await behaving();
    await engine.load(await fileOf(first.engine), { name: 'hall.world.json' });
    click(0, 0);
    run(1.1);
    expect(world.find('door').worldPosition).toEqual(near(open));
    click(0, 0);
    run(1.1);
    expect(world.find('door').worldPosition).toEqual(near([3, 1, 0]));
  });

  it('is undone to the same bytes, though frames ran between', async () => {
    const { engine, world, run } = await behaving();
    hall(engine);
    const before = await fileOf(engine);
    const editor = wire(engine, 'Slides open');
    run(0.1);
    const index = new LinkIndex(world);
    index.update();
    editor.edit('remove', () => removeBehavior(world.find('button'), TouchSensor, index));
    expect(world.query(Routes)).toEqual([]);
    while (editor.undoLabel) editor.undo();
    run(0.1);
    expect(new TextDecoder().decode(await fileOf(engine))).toBe(new TextDecoder().decode(before));
  });

  it('is wired by a host in a room, and opened by a guest for all', async () => {
    const kit = await stage(hall, { plugins: () => [behavior()] });
    const [host, guest] = [await kit.join({ role: 'host' }), await kit.join()];
    wire(host.engine, 'Slides open');
    await kit.run(0.5);
    const pointer = new Pointer(guest.world);
    pointer.aim({ origin: [0, 0, 5], direction: [0, 0, -1] });
    pointer.press();
    pointer.release();
    await kit.run(2);
    for (const { world } of [host, guest]) expect(world.find('door').worldPosition).toEqual(near([4, 1, 0], 3));
  });

  it('has plain words only for ports that are there', async () => {
    const { engine, world } = await behaving();
    const paths = [...PHRASES].flatMap(([name, ports]) => Object.keys(ports).map((key) => `${name}.${key}`));
    const node = world.spawn();
    expect(paths.filter((path) => !socketAt(node, path, vocabularyOf(engine)).port)).toEqual([]);
  });

  it('lays out any graph with no card on another, and with no cycle, every wire runs to the right', () => {
    const graphs = fc.integer({ min: 1, max: 24 }).chain((count) => {
      const vertex = fc.nat(count - 1);
      const heights = fc.array(fc.integer({ min: 80, max: 400 }), { minLength: count, maxLength: count });
      return fc.tuple(heights, fc.array(fc.tuple(vertex, vertex), { maxLength: 40 }));
    });
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const holds = fc.property(graphs, ([heights, edges]) => {
      const boxes = arrange(heights, edges, 3);
      expect(boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b)))).toBe(false);
      const downhill = edges.filter(([from, to]) => from > to);
      const layered = arrange(heights, downhill, 3);
      expect(downhill.every(([from, to]) => layered[from].x + layered[from].width < layered[to].x)).toBe(true);
    });
    fc.assert(holds, { seed: 14, numRuns: 100 });
  });
});
