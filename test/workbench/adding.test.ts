import { boundsOf, box, createEngine, Mesh } from 'cyclorama';
import { Editor } from 'cyclorama/edit';
import { heightAt, nature, Sky } from 'cyclorama/nature';
import { encode } from 'cyclorama/saving';
import { Vector3 } from 'three';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Workshop } from '../../src/debug/workshop.ts';
import { editorOf } from '../../src/edit/editor.ts';
import { isOddlySized } from '../../src/viewer/workbench/sizing.ts';
import { THINGS } from '../../src/viewer/workbench/things.ts';

/** A world with a cube of side `unit`, whose foot is at `foot`. */
async function around([x, y, z], unit = 1) {
  const engine = await createEngine({ plugins: [nature()] });
  onTestFinished(() => engine.dispose());
  const { world } = engine;
  const cube = world.spawn({ position: [x, y + unit / 2, z] }, Mesh({ geometry: box(unit) }));
  const editor = new Editor(engine);
  const site = { spot: new Vector3(x, y, z), unit, sight: new Vector3(0, 0, -1), subject: [] };
  const add = (wanted) =>
    editor.edit(wanted, () => {
      const node = world.spawn({ name: wanted });
      THINGS.find(({ label }) => label === wanted).make(node, site);
      return node;
    });
  return { engine, world, cube, editor, add };
}

describe.each([
  [[0, 0, 0], 1],
  [[0, -0.005, 0], 0.01],
  [[40_000, 650, -90_000], 10],
])('round a model that stands at %j', (foot, unit) => {
  const [x, y, z] = foot;

  it('lays a floor under it', async () => {
    const { min, max } = boundsOf((await around(foot, unit)).add('Floor'));
    expect(max[1] / unit).toBeCloseTo(y / unit, 4);
    expect([min[0] < x - unit, max[0] > x + unit, min[2] < z - unit, max[2] > z + unit]).not.toContain(false);
  });

  it('levels the hills, and keeps the sea below it', async () => {
    const { add } = await around(foot, unit);
    const hills = add('Hills');
    for (const step of [-20, 0, 20]) expect(heightAt(hills, x + step * unit, z) / unit).toBeCloseTo(y / unit, 2);
    expect(Math.abs(heightAt(hills, x + 600 * unit, z) - y)).toBeGreaterThan(unit);
    expect(add('Sea').worldPosition[1]).toBeCloseTo(y - Math.max(unit, 1));
  });
});

it('gives clouds and weather one sky, and undoes all that the menu adds', async () => {
  const { engine, world, editor, add } = await around([0, 0, 0]);
  const file = async () => (await encode(engine, 'a.world.json')).files.get('a.world.json').text();
  const before = await file();
  for (const label of ['Clouds', 'Rain']) add(label);
  expect(world.query(Sky)).toHaveLength(1);
  for (const { label } of THINGS) add(label);
  expect(await file()).toContain('Terrain');
  while (editor.undoLabel) editor.undo();
  expect(await file()).toBe(before);
});

it('doubts the unit of a model that is a giant or a speck in the view', async () => {
  const { cube } = await around([0, 0, 0], 100);
  expect([10, 200, 50_000].map((depth) => isOddlySized(cube, depth))).toEqual([true, false, true]);
});

it("can reset and undo what the debugger does to the workbench's world", async () => {
  const { engine, cube } = await around([0, 0, 0]);
  engine.on('update', ({ dt }) => cube.rotateY(dt));
  const editor = editorOf(engine);
  editor.run.reset();
  const debugging = new Workshop(engine);
  debugging.editor.edit('Rename', () => (cube.name = 'probed'));
  debugging.pacing.step();
  expect(cube.rotation[1]).toBeGreaterThan(0);
  editor.run.reset();
  expect([cube.rotation[1], cube.name, editor.undoLabel]).toEqual([0, 'probed', 'Rename']);
});
