import { Pointable, Pointer } from 'cyclorama';
import { Usable } from 'cyclorama/input';
import {
  Label,
  PanelButton,
  PanelInput,
  PanelList,
  PanelSlider,
  PanelToggle,
  PanelTree,
  panel,
  ui,
} from 'cyclorama/ui';
import { expect, test } from 'vitest';
import { change, close, press, submit } from '../../src/ui/panels/edits.ts';
import { cube, floor, listen, playroom, walker } from './hands-kit.ts';
import { expectAgreement, stage } from './kit.ts';

/** A room whose script has a handler on each widget. */
async function controls() {
  const heard = [];
  const note = (name) => (value) => heard.push([name, value]);
  const kit = await stage(
    ({ world }) => {
      const board = panel(world, { title: 'Board', closable: true });
      board.button('Go', note('Go'));
      board.toggle('Lamp', note('Lamp'));
      board.slider({ label: 'Wind', max: 10, step: 0.5 }, note('Wind'));
      board.list({ label: 'Fuel', items: ['wood', 'coal'] }, note('Fuel'));
      board.tree({ label: 'Parts', items: [{ label: 'pump', children: ['seal'] }] }, note('Parts'));
      board.input('Name', note('Name'), note('Enter'));
    },
    { plugins: () => [ui()] },
  );
  return { kit, heard };
}

function workAll({ world }) {
  press(world.find('Go'));
  change(world.find('Lamp'), PanelToggle, true);
  change(world.find('Wind'), PanelSlider, 2.5);
  change(world.find('Fuel'), PanelList, 'coal');
  change(world.find('Parts'), PanelTree, 'seal');
  change(world.find('Name'), PanelInput, 'Ada');
  submit(world.find('Name'));
  close(world.find('Board'));
}

test("each widget's handler runs on the server, which knows the sender, and all see the values", async () => {
  const { kit, heard } = await controls();
  const [ann, bob] = [await kit.join({ name: 'Ann' }), await kit.join()];
  const pressed = listen(kit.server, PanelButton.events.pressed);
  workAll(ann);
  await kit.run(1.2);
  expect(Object.fromEntries(heard)).toEqual({
    Go: null,
    Lamp: true,
    Wind: 2.5,
    Fuel: 'coal',
    Parts: 'seal',
    Name: 'Ada',
    Enter: 'Ada',
  });
  expect([heard.length, pressed[0].by]).toEqual([7, 'Ann']);
  expect([bob.world.find('Wind').get(PanelSlider).value, bob.world.find('Board').visible]).toEqual([2.5, false]);
  expectAgreement(kit);
});

test("a spectator's edits snap back", async () => {
  const { kit, heard } = await controls();
  const eve = await kit.join({ role: 'spectator' });
  workAll(eve);
  await kit.run(1.2);
  expect([heard, eve.world.find('Wind').get(PanelSlider).value, eve.world.find('Board').visible]).toEqual([
    [],
    0,
    true,
  ]);
  expectAgreement(kit);
});

test('what a widget could not have given is ignored, and a private value stays private', async () => {
  const { kit, heard } = await controls();
  const [ann, { world }] = [await kit.join(), kit.server];
  const emit = (name, type, value) => ann.world.events.emit(type, value, ann.world.find(name));
  world.find('Go').set(PanelButton, { enabled: false });
  world.find('Parts').visible = false;
  emit('Go', PanelButton.events.pressed, null);
  emit('Parts', PanelTree.events.changed, 'seal');
  emit('Wind', PanelSlider.events.changed, 11);
  emit('Wind', PanelSlider.events.changed, 1.4);
  emit('Fuel', PanelList.events.changed, 'gas');
  emit('Fuel', PanelSlider.events.changed, 1);
  emit('Name', PanelInput.events.changed, 'x'.repeat(1001));
  change(ann.world.find('Lamp').override(PanelToggle, { value: false }), PanelToggle, true);
  await kit.run(1.2);
  expect([heard, ann.session.state]).toEqual([[['Wind', 1.5]], 'joined']);
  expectAgreement(kit);
});

test("a slider that is being dragged is not pulled back by the server's echoes", async () => {
  const { kit } = await controls();
  const ann = await kit.join({ delay: 100 });
  const slider = ann.world.find('Wind');
  await kit.run(20 / 60, (frame) => {
    expect(slider.get(PanelSlider).value).toBe(frame / 2);
    change(slider, PanelSlider, (frame + 1) / 2);
  });
  await kit.run(0.3);
  expect(kit.server.world.find('Wind').get(PanelSlider).value).toBe(10);
});

test('uses and clicks reach the server, with the sender as the rig', async () => {
  const kit = await playroom(
    ({ world }) => {
      floor(world);
      world.spawn({ name: 'switch', position: [0, 1.64, -2] }, cube(), Usable(), Pointable(), Label({ text: 'Here' }));
    },
    () => [ui()],
  );
  const ann = await walker(kit, [0, 0, 0], { name: 'Ann' });
  const types = [Usable.events.used, Pointable.events.click, Label.events.click];
  const [used, clicked, labelled] = types.map((type) => listen(kit.server, type));
  const pointer = new Pointer(ann.world);
  pointer.aim({ origin: [0, 1.64, 0], direction: [0, 0, -1] });
  pointer.press();
  pointer.release();
  ann.click();
  ann.world.events.emit(Label.events.click, 'mouse', ann.world.find('switch'));
  await kit.run(0.3);
  expect([...used, ...clicked, ...labelled].map(({ node, by }) => `${node} ${by}`)).toEqual(
    Array(3).fill('switch Ann'),
  );
  expect([used[0].value.rig.id, clicked[0].value.target.name]).toEqual([ann.net.me.node.id, 'switch']);
  expect(used[0].value.point[2]).toBeCloseTo(-1.8);
});
