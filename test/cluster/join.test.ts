import { createEngine, Mesh } from 'cyclorama';
import { join, Net } from 'cyclorama/net';
import { Text } from 'cyclorama/ui';
import { expect, onTestFinished, test } from 'vitest';
import { openWorld } from '../../src/cli/cluster/led-world.ts';
import { Display } from '../../src/display/service.ts';
import { COMMAND, folderWith, startServer } from '../support/command.ts';
import { lead, threeWalls } from './kit.ts';
import { until } from './pages.ts';

const FLOOR = 'v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n';

test('a CAVE is one participant in a room: the others see its head, and its walls see them', async () => {
  const folder = folderWith({ 'floor.obj': FLOOR });
  const link = await startServer(folder, [COMMAND, 'serve', 'floor.obj', '--port', '0']);
  const visitor = await createEngine();
  onTestFinished(() => visitor.dispose());
  await join(visitor, link, { name: 'Visitor', cache: false });
  const people = visitor.get(Net);
  people.self.head = visitor.world.spawn({ position: [2, 1.7, -3] });

  const [layout, problems] = [threeWalls('rig'), []];
  const world = await openWorld([], layout, {
    join: link,
    name: 'CAVE',
    cache: false,
    onProblem: (one) => problems.push(one),
  });
  const { open, run, expectAgreement } = await lead(world, layout);
  const walls = [await open('left'), await open('right')];
  const { position, head } = walls[0].engine.get(Display).vantage;

  await until(async () => {
    await run();
    visitor.step();
    expect(people.people.map(({ name }) => name)).toEqual(['Visitor', 'CAVE']);
    const seen = people.people[1].presence.head.worldPosition;
    expect(seen).toEqual(position.map((value, axis) => expect.closeTo(value + head.position[axis], 2)));
    for (const { world } of walls) {
      const person = world.byId(people.me.node.id);
      const parts = [];
      person.traverse((node) => node.shown && parts.push(node));
      expect(person.find('head').worldPosition).toEqual([2, 1.7, -3].map((value) => expect.closeTo(value, 2)));
      expect(parts.filter((node) => node.has(Mesh)).length).toBeGreaterThan(0);
      expect(parts.flatMap((node) => node.get(Text)?.text ?? [])).toEqual(['Visitor']);
    }
  });
  await run();
  expectAgreement(...walls);
  expect(problems).toEqual([]);
});
