import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Camera, Cut, createEngine, Light, Look, Mesh, material, Random, sphere } from 'cyclorama';
import { Mover, Routes, TouchSensor } from 'cyclorama/behavior';
import * as edit from 'cyclorama/edit';
import { Body, Collider, physics } from 'cyclorama/physics';
import { Exploded, Measurement, present, Slide, slideState } from 'cyclorama/present';
import { encode, save } from 'cyclorama/saving';
import { Vector3 } from 'three';
import { describe, expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../support/command.ts';
import { block, crate, worldFile } from '../workbench/scenes.ts';

const { Editor } = edit;

async function opened(plugins = []) {
  const folder = folderWith({
    ...block('table', [2, 1, 1], '0.5 0.3 0.1'),
    ...block('stool', [0.4, 0.5, 0.4], '0.1 0.3 0.5'),
    'room.world.json': worldFile(
      { model: 'table.obj', position: [3, 0, 0] },
      { name: 'shelf', rotation: [0, 0.6, 0, 0.8], scale: [1, 2, 1], children: [crate('a'), crate('b', [2, 0.5, 0])] },
      { ...crate('floor', [0, -0.5, 0], [40, 1, 40]) },
    ),
  });
  const path = join(folder, 'room.world.json');
  const engine = await createEngine({ plugins: [present(), ...plugins] });
  onTestFinished(() => engine.dispose());
  await engine.load(path);
  await save(engine, path);
  const editor = new Editor(engine);
  editor.run.reset();
  const bytes = async () => (await editor.run.atRest(() => encode(engine, path))).files.get('room.world.json').text();
  return { engine, world: engine.world, editor, folder, bytes, saved: readFileSync(path, 'utf8') };
}

/** Each is given some nodes, of which there is at least one. */
function editsBy(random) {
  const vector = () => new Vector3(random.next() - 0.5, random.next(), random.next() - 0.5);
  return {
    rename: ([node]) => (node.name = ['a', 'b/c', '<i>', ''][Math.floor(random.next() * 4)]),
    hide: (nodes) => nodes.map((node) => (node.visible = !node.visible)),
    group: (nodes) => edit.group(nodes),
    reparent: ([node, other = null]) => edit.reparent([node], other),
    reorder: ([node, other = node]) => edit.reparent([node], other.parent, other),
    duplicate: ([node]) => node.world.size < 150 && edit.duplicate([node]),
    remove: ([node]) => node.destroy(),
    isolate: (nodes) => edit.isolate(nodes[0].world, nodes.slice(1)),
    move: ([node]) => edit.shift(node, vector()),
    turn: (nodes) => edit.turnAbout(nodes, edit.pivotOf(nodes), vector().normalize(), random.next()),
    scale: (nodes) => edit.scaleAbout(nodes, edit.pivotOf(nodes), vector().addScalar(1)),
    spread: (nodes) => edit.spreadOut(nodes),
    spawn: ([parent]) => parent.world.spawn({ parent }, Mesh({ geometry: sphere(), material: material() })),
    light: ([node]) => node.set(Light, { intensity: random.next() }),
    unmesh: ([node]) => node.remove(Mesh).remove(Look).remove(Light),
    paint: ([node]) => node.get(Mesh)?.material?.set({ roughness: random.next(), color: 'red' }),
    body: ([node]) => node.has(Mesh) && node.set(Body, { mass: 1 }).set(Collider, { shape: 'box' }),
    section: ([scope]) => scope.world.spawn({ position: vector().toArray() }, Cut({ scope })),
    explode: ([node]) => node.set(Exploded, { amount: random.next() }),
    measure: (nodes) => nodes[0].world.spawn({}, Measurement({ points: nodes.map((node) => ({ node })) })),
    slide: ([{ world }]) => world.spawn({}, Camera({ viewpoint: true }), Slide(slideState(world))),
    wire: ([from, to = from]) => {
      to.set(Mover, {});
      from
        .set(TouchSensor, {})
        .set(Routes, { list: [{ from, output: 'TouchSensor.touched', to, input: 'Mover.flip' }] });
    },
  };
}

async function wander({ engine, world, editor, folder }, seed, runs) {
  const random = new Random(seed);
  const one = (items) => items[Math.floor(random.next() * items.length)];
  const edits = Object.entries(editsBy(random));
  for (let step = 0; step < 40; step++) {
    const all = world.store.subtree(0).filter((node) => !/ruler/.test(`${node.name} ${node.parent?.name}`));
    const nodes = [...new Set([one(all), one(all), one(all)].slice(0, 1 + (step % 3)))];
    const [[label, change], luck] = [one(edits), random.next()];
    if (all.length === 0 || luck < 0.06) editor.adopt('drop', await engine.load(join(folder, 'stool.obj')));
    else if (luck < 0.16) editor.undo();
    else if (luck < 0.22) editor.redo();
    else if (luck < 0.4 && runs) editor.run[one(['play', 'play', 'step', 'pause', 'reset'])]();
    else {
      try {
        editor.edit(label, () => void change(nodes), luck > 0.8 ? { merge: 'same' } : {});
      } catch (error) {
        expect(error.code).toBe('parent-cycle');
      }
    }
    engine.step(0.05);
  }
}

describe('a seeded run of edits', () => {
  for (const runs of [false, true])
    it(`${runs ? 'with the world playing in between, ' : ''}undone, gives the saved file's bytes, and redone, its own`, async () => {
      for (let seed = 1; seed <= Number(process.env.SEEDS ?? (runs ? 8 : 15)); seed++) {
        const scene = await opened(runs ? [physics()] : []);
        const { editor, bytes, saved, engine } = scene;
        engine.reporter.listen(() => {});
        await wander(scene, seed, runs);
        const [edited, mark] = [await bytes(), editor.mark()];
        editor.run.reset();
        expect(await bytes(), `seed ${seed}`).toBe(edited);
        expect(edited).not.toBe(saved);
        while (editor.undoLabel) editor.undo();
        engine.step(0.05);
        expect(await bytes(), `seed ${seed}`).toBe(saved);
        while (editor.redoLabel && !editor.isAt(mark)) editor.redo();
        expect(await bytes(), `seed ${seed}`).toBe(edited);
        engine.dispose();
      }
    }, 300_000);
});

describe('the editor', () => {
  it('changes nothing, and adds no step, for an edit that throws', async () => {
    const { editor, world, bytes, saved } = await opened();
    const change = () => {
      editor.select([world.spawn()]);
      world.find('a').set(Light, { intensity: -1 });
    };
    expect(() => editor.edit('bad', change)).toThrow('Light.intensity');
    expect([await bytes(), editor.undoLabel, editor.selection]).toEqual([saved, undefined, []]);
  });

  it('makes one step of a gesture, none of one that is given up, and brings the selection back with it', async () => {
    const { editor, world } = await opened();
    const floor = world.find('floor');
    for (const end of ['cancel', 'commit']) {
      const gesture = editor.begin('Move');
      for (const x of [1, 2, 3]) gesture.update(() => edit.shift(floor, new Vector3(x, 0, 0)));
      expect(floor.position[0]).toBe(3);
      gesture[end]();
      expect([floor.position[0], editor.undoLabel]).toEqual(end === 'commit' ? [3, 'Move'] : [0, undefined]);
    }
    editor.select([floor]);
    editor.edit('Delete', () => floor.destroy());
    expect(editor.selection).toEqual([]);
    editor.undo();
    expect(editor.selection).toEqual([floor]);
    editor.undo();
    expect([floor.position[0], editor.undoLabel]).toEqual([0, undefined]);
  });

  it('steps a fall as the formula has it, and resets it without losing what was tuned meanwhile', async () => {
    const { editor, world } = await opened([physics()]);
    const ball = editor.edit('Add', () => world.spawn({ position: [0, 50, 0] }, Mesh({ geometry: sphere() }), Body()));
    for (let step = 0; step < 60; step++) editor.run.step();
    expect(ball.position[1]).toBeCloseTo(50 - (9.81 * 61) / 120, 1);
    editor.edit('Tune', () => ball.set(Body, { gravityScale: 2 }));
    editor.run.reset();
    expect([ball.position[1], ball.get(Body).gravityScale, editor.run.state]).toEqual([50, 2, 'resting']);
    for (let step = 0; step < 60; step++) editor.run.step();
    expect(ball.position[1]).toBeCloseTo(50 - (9.81 * 61) / 60, 1);
  });

  it('keeps things where they are as they are grouped or turned about their own middle, under any parent', async () => {
    const { world } = await opened();
    const nodes = [world.find('b'), world.find('table')];
    const matrices = () => nodes.flatMap(({ worldMatrix }) => worldMatrix);
    const before = matrices();
    edit.group(nodes);
    expect(matrices()).toEqual(before.map((value) => expect.closeTo(value, 9)));

    const mirrored = world.spawn({ parent: world.spawn({ scale: [-2, 2, 2] }), position: [1, 0, 0] });
    const tip = world.spawn({ parent: mirrored, position: [1, 0, 0] });
    edit.turnAbout([mirrored], new Vector3(), new Vector3(0, 1, 0), Math.PI / 2);
    expect(tip.worldPosition).toEqual([0, 0, 4].map((value) => expect.closeTo(value, 9)));
  });

  it('drops a thing onto what is under it', async () => {
    const { world } = await opened();
    const ball = world.spawn({ position: [3, 9, 0] }, Mesh({ geometry: sphere(0.25) }));
    edit.dropToFloor(ball);
    expect(ball.position[1]).toBeCloseTo(1.25, 6);
  });
});
