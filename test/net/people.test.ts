import { box, createEngine, Mesh, material, UNSAVED } from 'cyclorama';
import { Commands, net } from 'cyclorama/net';
import { Character, Physics, physics } from 'cyclorama/physics';
import { PanelButton, PanelSlider, PanelText, Text } from 'cyclorama/ui';
import { expect, test } from 'vitest';
import * as example from '../../examples/shared.ts';
import { expectNear } from '../core/checks.ts';
import { expectAgreement, stage } from './kit.ts';

const avatarOf = (watcher, other) => watcher.net.person(other.net.me.id)?.node.find('avatar');
const nameOf = (watcher, other) => avatarOf(watcher, other).find('name').get(Text)?.text;
const wall = ({ world }) => world.spawn({ position: [0, 1, -5.5] }, Mesh({ geometry: box(20, 20, 1) }));
const meshesIn = (node) => node.world.query(Mesh).filter((mesh) => node.store.tree.contains(node.index, mesh.index));

test('another person is drawn where they are and look, under their name, and on this machine alone', async () => {
  const kit = await stage();
  const ada = await kit.join({ role: 'host', avatars: true });
  const bob = await kit.join({ name: '<b>Bob</b>', position: [2, 1.7, -3] });
  await kit.run(0.2);
  bob.camera.rotateY(2).rotateX(-0.5);
  await kit.until(ada.engine.ready());
  await kit.run(4);
  const avatar = avatarOf(ada, bob);
  expectNear(avatar.find('head').worldPosition, [2, 1.7, -3], 0.01);
  expectNear(avatar.find('head').worldRotation, bob.camera.rotation, 0.01);
  expectNear(avatar.find('torso').worldRotation, [0, Math.sin(1), 0, Math.cos(1)], 0.01);
  expect([avatar.tags, avatar.find('right hand').visible]).toEqual([[UNSAVED], false]);
  expect([avatarOf(ada, ada), avatarOf(bob, ada), kit.server.world.find('avatar')]).toEqual(Array(3).fill(undefined));
  expect(nameOf(ada, bob)).toBe('<b>Bob</b>');
  await kit.until(ada.net.command(Commands.mute, { person: bob.net.me.id }));
  await kit.run(0.1);
  expect(nameOf(ada, bob)).toBe('<b>Bob</b> · muted');
  expect(ada.engine.plugins).toContain('ui');
  expectAgreement(kit);
});

test('spectators, those who are away and those who stand in the camera are not seen', async () => {
  const kit = await stage();
  const ada = await kit.join({ avatars: true });
  const [bob, eve] = [await kit.join(), await kit.join({ role: 'spectator', position: [3, 1.6, 0] })];
  await kit.run(1);
  expect([avatarOf(ada, bob).visible, avatarOf(ada, eve)]).toEqual([false, undefined]);
  bob.camera.setPosition(1, 1.6, 0);
  await kit.run(1);
  expect(avatarOf(ada, bob).visible).toBe(true);
  bob.way.dead = true;
  bob.way.cut();
  await kit.run(0.5);
  expect([ada.net.person(bob.net.me.id).presence.away, avatarOf(ada, bob)]).toEqual([true, undefined]);
  bob.way.dead = false;
  await kit.run(15);
  expect(avatarOf(ada, bob).visible).toBe(true);
});

test("a pointer's dot lies where its ray meets the wall, for the one who points too", async () => {
  const kit = await stage(wall);
  const [ada, bob] = [await kit.join({ avatars: true }), await kit.join({ avatars: true, position: [2, 1.6, 0] })];
  const rightHand = bob.world.spawn({ position: [2, 1.3, -0.4] }).lookAt([-1, 2, -5]);
  Object.assign(bob.net.self, { rightHand, pointing: true });
  await kit.run(1);
  for (const { world } of [ada, bob]) expectNear(world.find('dot').worldPosition, [-1, 2, -5], 0.05);
  expect(avatarOf(ada, bob).find('right hand').visible).toBe(true);
  bob.net.self.pointing = false;
  await kit.run(1);
  expect(ada.world.find('dot')).toBeUndefined();
});

test('a crowd shares its assets, has names only nearby, and writes nothing while it is still', async () => {
  const kit = await stage();
  const ada = await kit.join({ avatars: true });
  for (let i = 30; i > 0; i--) await kit.join({ name: `P${i}`, position: [i, 1.6, 0] });
  await kit.until(ada.engine.ready());
  await kit.run(1);
  const meshes = ada.world.query(Mesh).map((node) => node.get(Mesh));
  expect(['geometry', 'material'].map((key) => new Set(meshes.map((mesh) => mesh[key])).size)).toEqual([3, 3]);
  const named = ada.world.query(Text).map((node) => Number(node.get(Text).text.slice(1)));
  expect([named.length, Math.max(...named)]).toEqual([24, 24]);
  const cursor = ada.world.cursor({ drawn: true });
  cursor.take();
  await kit.run(0.2);
  // The eyes of the nearest blink.
  cursor.take().forEachNode((node) => expect(node.parent.name, node.name).toBe('head'));
});

test('avatars stop nothing', async () => {
  const kit = await stage(wall);
  const ada = await kit.join({ avatars: true, plugins: [physics()] });
  const bob = await kit.join({ position: [0, 1.6, -2] });
  const walker = ada.world.spawn({ position: [0, 0.5, 0] }, Character({ flying: true, move: [0, 0, 0] }));
  await kit.run(1);
  expect(meshesIn(avatarOf(ada, bob)).length).toBeGreaterThan(0);
  walker.set(Character, { move: [0, 0, -3] });
  await kit.run(3);
  expect(ada.engine.get(Physics).bodyOf(walker)).toBe(walker);
  expectNear(walker.position, [0, 0.5, -5 + 0.29], 0.03);
});

test('a program dresses people itself, and a fault of its own is reported once', async () => {
  const kit = await stage();
  const frames = [];
  const avatars = ({ head }, { name }) => {
    if (name === 'Eve') throw new Error('no hat');
    head.add(Mesh({ geometry: box(0.3), material: material() }));
    return (frame) => frames.push(frame);
  };
  const ada = await kit.join({ avatars });
  const bob = await kit.join({ name: 'Bob', position: [2, 1.6, 0] });
  await kit.join({ name: 'Eve', position: [3, 1.6, 0] });
  await kit.until(ada.engine.ready());
  await kit.run(1);
  expect(meshesIn(avatarOf(ada, bob)).map(({ name }) => name)).toEqual(['head']);
  expect([nameOf(ada, bob), frames.at(-1)]).toMatchObject(['Bob', { level: 0, speaking: false, isNear: true }]);
  expect(kit.reportsOf(ada.engine)).toEqual([expect.stringContaining('no hat')]);
});

test('bad options are named, and a world that nobody is in gets no nodes', async () => {
  expect(() => net({ avatars: 'round' })).toThrow(/avatars.*true, false or a function/);
  expect(() => net({ avatar: true })).toThrow(/avatar/);
  const engine = await createEngine({ plugins: [net({ avatars: true })] });
  engine.step();
  expect(engine.world.size).toBe(0);
});

test('in the example only the host knows the answer, and a right guess is told to all by name', async () => {
  const plugins = () => example.plugins.filter(({ name }) => name !== 'net');
  const kit = await stage(example.default, { plugins });
  const [ada, bob] = [await kit.join({ role: 'host' }), await kit.join({ name: 'Bob' })];
  for (const { engine, net } of [ada, bob]) await example.local(engine, net.me);
  const noteOf = ({ world }) => world.query(PanelText)[0].get(PanelText).text;
  const answer = Number(/As host you know: (\d+)/.exec(noteOf(ada))[1]);
  const { world } = bob;
  world.events.emit(PanelSlider.events.changed, answer, world.find('Marbles'));
  world.events.emit(PanelButton.events.pressed, null, world.find('Guess'));
  await kit.run(1);
  expect([noteOf(bob), noteOf(ada)]).toEqual(['Right!', `As host you know: ${answer}.`]);
  expect(ada.world.query(Text)[0].get(Text).text).toBe(`Bob knew: ${answer}`);
});
