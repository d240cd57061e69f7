import { box, geometry, Light, Mesh, material } from 'cyclorama';
import { duplicate, Editor, group } from 'cyclorama/edit';
import { Commands } from 'cyclorama/net';
import { expect, it } from 'vitest';
import { expectAgreement, stage, stateOf } from '../net/kit.ts';

const build = ({ world }) => {
  const model = world.spawn({ name: 'model', id: 'r:model' });
  const positions = Float32Array.from({ length: 9000 }, (_, index) => Math.sin(index));
  world.spawn(
    { name: 'part', id: 'r:model/part', parent: model },
    Mesh({ geometry: geometry({ positions }), material: material() }),
  );
  world.spawn({ name: 'crate' }, Mesh({ geometry: box() }));
};

it("shows a host's edits to everyone, and undoes and redoes them there, a deletion too", async () => {
  const kit = await stage(build);
  const [host, guest] = [await kit.join({ role: 'host' }), await kit.join()];
  await kit.run(0.5);
  const editor = new Editor(host.engine);
  const refusals = [];
  editor.listen(({ type, error }) => type === 'refused' && refusals.push(error));
  const find = (name) => host.world.find(name);
  const states = [stateOf(kit.server.world)];
  const drag = () => {
    const gesture = editor.begin('Move');
    for (const x of [1, 2]) gesture.update(() => find('crate').setPosition(x, 0, 0));
    gesture.commit();
  };
  for (const act of [
    drag,
    () => editor.edit('Paint', () => find('part').get(Mesh).material.set({ color: 'red' })),
    () => editor.edit('Copy', () => duplicate([find('model')])),
    () => editor.edit('Group', () => group([find('crate'), find('model 2')])),
    () =>
      [1, 2].map((intensity) => editor.edit('Light', () => find('crate').set(Light, { intensity }), { merge: 'key' })),
    () => editor.edit('Delete', () => find('Group').destroy()),
    () => editor.edit('Delete', () => find('model').destroy()),
  ]) {
    act();
    await kit.run(1.2);
    expect(stateOf(kit.server.world)).not.toEqual(states.at(-1));
    states.push(stateOf(kit.server.world));
    expectAgreement(kit);
  }
  expect(guest.world.find('part')).toBeUndefined();
  for (const [move, path] of [
    ['undo', states.toReversed()],
    ['redo', states],
  ])
    for (const state of path.slice(1)) {
      editor[move]();
      await kit.run(0.6);
      expect(stateOf(kit.server.world)).toEqual(state);
      expectAgreement(kit);
    }
  for (let count = 0; count < 2; count++) editor.undo();
  await kit.run(0.6);
  await kit.stop({ crash: true });
  await kit.open();
  expect(stateOf(kit.server.world)).toEqual(states[5]);
  expect(refusals).toEqual([]);
});

it("refuses a participant's edit of what is not theirs, and their hold on the clock", async () => {
  const kit = await stage(build);
  const [host, guest] = [await kit.join({ role: 'host' }), await kit.join()];
  const editor = new Editor(guest.engine);
  const refusals = [];
  editor.listen(({ type, error }) => type === 'refused' && refusals.push(error.problem));
  editor.edit('Rename', () => (guest.world.find('crate').name = 'mine'));
  editor.run.pause();
  await kit.run(1);
  expect(refusals).toEqual(['"crate" is not yours', 'a participant may not send "edit.run"']);
  expect([guest.world.find('mine'), editor.undoLabel]).toEqual([undefined, undefined]);
  await expect(kit.until(guest.net.command(Commands.revert, 'any'))).rejects.toThrow('may not send');

  const { run } = new Editor(host.engine);
  run.pause();
  await kit.run(0.5);
  const { time } = kit.server.engine.clock;
  expect([run.state, guest.engine.clock.paused]).toEqual(['paused', true]);
  run.step();
  await kit.run(1);
  expect(kit.server.engine.clock.time - time).toBeCloseTo(0.05, 1);
  expect(kit.server.engine.clock.time).toBeGreaterThan(time);
});
