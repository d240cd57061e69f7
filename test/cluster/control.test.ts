import { box, Camera, defineEvent, field, Look, Mesh, material } from 'cyclorama';
import { audio, Sounds, sound } from 'cyclorama/audio';
import { cameras, Player } from 'cyclorama/cameras';
import { input, Usable } from 'cyclorama/input';
import { defineCommand, Net, net, refuse } from 'cyclorama/net';
import { Body, Character, Collider, physics } from 'cyclorama/physics';
import { PanelSlider, Panels, panel, ui } from 'cyclorama/ui';
import { expect, test } from 'vitest';
import { OneShot } from '../../src/audio/components.ts';
import { frontageOf } from '../../src/cli/cluster/frontage.ts';
import { Cue } from '../../src/display/cluster/protocol.ts';
import { displayLayout } from '../../src/display/layout/check.ts';
import { Display } from '../../src/display/service.ts';
import { message } from '../../src/net/wire.ts';
import { change, press } from '../../src/ui/panels/edits.ts';
import { cluster, threeWalls } from './kit.ts';

const watched = ({ world }) => world.spawn({ position: [0, 1.6, 5] }, Camera());
const floored = (engine) => {
  engine.world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(100, 1, 100) }), Collider());
  watched(engine);
};

/** Connects a page's keyboard and mouse, and returns what makes further calls to them. */
function devicesOf(wall) {
  const controls = { pointerLocked: false, size: [100, 100], showing: { windows: ['front'] } };
  const call = (...calls) => wall.send(message(Cue.Controls, { ...controls, calls }));
  call(['connect', 0, { kind: 'keyboard' }, false], ['connect', 1, { kind: 'mouse' }, false]);
  return call;
}

test("the control window's keys move a scene that has no controls, and no other window's do", async () => {
  const { open, run, leader } = await cluster(floored);
  const [front, left] = [await open('front'), await open('left')];
  const place = () => left.engine.get(Display).vantage.position;
  devicesOf(left)(['set', 0, 'KeyW', 1]);
  await run(3);
  expect(place()).toEqual([0, 0, 5]);
  devicesOf(front)(['set', 0, 'KeyW', 1]);
  await run(3);
  expect(place()[2]).toBeLessThan(5);
  leader.dismiss(front.post);
  await run(2);
  const stopped = place();
  await run(3);
  expect(place()).toEqual(stopped);
});

test('what `local` spawns is simulated by the leader and seen on every wall, until its window goes', async () => {
  const { world, leader, open, run, expectAgreement } = await cluster(floored, { plugins: () => [physics()] });
  const [front, left] = [await open('front'), await open('left')];
  const [size, paint] = [world.size, material({ color: 'red' })];
  const ball = front.world.spawn(
    { name: 'ball', position: [0, 3, 0] },
    Mesh({ geometry: box(1), material: paint }),
    Body(),
  );
  front.world.roots[0].override(Look, { opacity: 0.25 });
  await run(60, 1 / 30);
  expect(ball.position[1]).toBeCloseTo(0.5, 1);
  expect(ball.get(Mesh).material).toBe(paint);
  paint.set({ roughness: 0.125 });
  await run(2);
  expect(left.world.find('ball').get(Mesh).material.values.roughness).toBe(0.125);
  expect(left.world.roots[0].drawn(Look).opacity).toBe(0.25);
  expect(world.roots[0].has(Look)).toBe(false);
  expectAgreement(front, left);

  leader.dismiss(front.post);
  await run();
  expect([left.world.size, left.world.roots[0].drawn(Look)]).toEqual([size, undefined]);
});

test('a player that `local` spawns walks by the keys', async () => {
  const plugins = () => [physics(), input(), cameras()];
  const { open, run } = await cluster(
    ({ world }) => world.spawn({ position: [0, -0.5, 0] }, Mesh({ geometry: box(100, 1, 100) })),
    { plugins },
  );
  const [front, left] = [await open('front'), await open('left')];
  front.world.spawn({ name: 'me' }, Character(), Player());
  await run(5);
  devicesOf(front)(['set', 0, 'KeyW', 1]);
  await run(30, 1 / 30);
  const [x, , z] = left.world.find('me').position;
  expect(Math.hypot(x, z)).toBeGreaterThan(1);
  const [roomX, , roomZ] = left.engine.get(Display).vantage.position;
  expect(Math.hypot(roomX - x, roomZ - z)).toBeLessThan(0.3);
});

test("a frame that was on its way does not undo the user's later edit", async () => {
  let slider = null;
  const { leader, open, run } = await cluster(
    ({ world }) => (slider = panel(world).slider({ label: 'Heat', max: 9 })),
    { plugins: () => [ui()] },
  );
  const front = await open('front');
  const own = front.world.find('Heat');
  change(own, PanelSlider, 1);
  await run();
  front.stall();
  const frame = leader.frame(0.01);
  await new Promise((resolve) => setImmediate(resolve));
  change(own, PanelSlider, 2);
  await front.resume();
  await frame;
  expect(own.get(PanelSlider).value).toBe(2);
  expect(slider.get(PanelSlider).value).toBe(2);
});

test('events go both ways, and each is heard once on each side', async () => {
  const [Up, Down] = [defineEvent('up', field.number()), defineEvent('down', field.node())];
  const heard = [];
  const { world, open, run } = await cluster(
    ({ world }) => {
      panel(world).button('Go', () => heard.push('leader: pressed'));
      world.events.on(Up, ({ value }) => heard.push(`leader: ${value}`));
    },
    { plugins: () => [ui()] },
  );
  const [front, left] = [await open('front'), await open('left')];
  front.world.events.on(Up, ({ value }) => heard.push(`local: ${value}`));
  front.world.events.on(Down, ({ value }) => heard.push(`local: ${value.name}`));
  left.world.events.on(Down, () => heard.push('another wall'));
  front.world.events.emit(Up, 7);
  press(front.world.find('Go'));
  await run(2);
  world.events.emit(Down, world.find('Go'));
  await run(3);
  expect(heard).toEqual(['local: 7', 'leader: 7', 'leader: pressed', 'local: Go']);
});

test("the leader's one-shot sounds reach the control window alone", async () => {
  const { engine, open, run } = await cluster(watched, { plugins: () => [audio()] });
  const walls = [await open('front'), await open('left')];
  const heard = [];
  for (const [index, { world }] of walls.entries())
    world.events.on(OneShot, ({ value }) => heard.push([index, value.sound.values.frequency, value.point]));
  engine.get(Sounds).play(sound({ synth: 'thud', frequency: 123 }), { at: [1, 2, 3] });
  await run(3);
  expect(heard).toEqual([[0, 123, [1, 2, 3]]]);
});

test('`local` sends commands, and gets their results, refusals and events', async () => {
  const [Double, Hint] = [
    defineCommand('double', field.number(), { result: field.number() }),
    defineEvent('hint', field.string()),
  ];
  const build = (engine) =>
    engine.get(Net).handle(Double, (value, sender) => {
      if (value < 0) refuse('too small');
      engine.get(Net).send(Hint, sender.name, { to: sender });
      return 2 * value;
    });
  const { open, run } = await cluster(build, { plugins: () => [net()] });
  const room = (await open('front')).engine.get(Net);
  const hints = [];
  room.on(Hint, ({ value }) => hints.push(value));
  expect(await room.command(Double, 21)).toBe(42);
  await expect(room.command(Double, -1)).rejects.toMatchObject({ code: 'refused', problem: 'too small' });
  await run(2);
  expect([hints, room.me.role]).toEqual([['Local'], 'host']);
});

test('a scene is framed for the height that the walls have straight ahead', () => {
  // Two walls, 2 m high, meet 4 m ahead and come forward at the sides.
  const windows = [
    [
      [-3, 0, -1],
      [0, 0, -4],
    ],
    [
      [0, 0, -4],
      [3, 0, -1],
    ],
  ].map(([lowerLeft, lowerRight], index) => ({
    name: `wall${index}`,
    size: [8, 8],
    projection: { lowerLeft, lowerRight, upperLeft: lowerLeft.with(1, 2) },
  }));
  expect(frontageOf(displayLayout({ head: [0, 1, 0], windows })).fov).toBeCloseTo(
    (360 / Math.PI) * Math.atan(1 / 4),
    6,
  );
});

test('a preview runs `local` only until the control window comes', async () => {
  const { open } = await cluster(watched);
  const preview = await open(null);
  const front = await open('front');
  const later = await open(null);
  expect([preview, front, later].map(({ welcome }) => [welcome.hosts, welcome.steers])).toEqual([
    [true, true],
    [true, true],
    [false, true],
  ]);
  expect(preview.farewell).toMatchObject({ code: 'relieved', final: false });
});

test('in a CAVE the room stands on the floor, and the wand works what the cursor is over', async () => {
  const heard = [];
  const build = (engine) => {
    const { world } = engine;
    floored(engine);
    world.spawn({ name: 'lever', position: [1, 1.6, 3] }, Mesh({ geometry: box(0.2) }), Usable());
    world.events.on(Usable.events.used, ({ node }) => heard.push(node.name));
    panel(world, { show: 'world', position: [-0.7, 1.8, 3], scale: 2 }).button('Go', () => heard.push('Go'));
  };
  const layout = threeWalls('rig');
  const { engine, world, open, run } = await cluster(build, { layout, plugins: () => [ui()] });
  const [front, left] = [await open('front'), await open('left')];
  const call = devicesOf(front);
  const { position: room, head } = left.engine.get(Display).vantage;
  expect(room[1]).toBeCloseTo(0, 6);

  const { lowerLeft, lowerRight, upperLeft } = layout.windows.find(({ name }) => name === 'front').screens[0]
    .projection;
  const clickOn = async (point) => {
    const [x, y, z] = point.map((value, axis) => value - room[axis] - head.position[axis]);
    const share = (lowerLeft[2] - head.position[2]) / z;
    const across = (head.position[0] + share * x - lowerLeft[0]) / (lowerRight[0] - lowerLeft[0]);
    const down = (upperLeft[1] - head.position[1] - share * y) / (upperLeft[1] - lowerLeft[1]);
    call(['move', 1, 'moveX', 1], ['point', 1, [100 * across, 100 * down]]);
    await run(2);
    call(['set', 1, 'left', 1]);
    await run(2);
    const isHeld = [...left.engine.get(Panels).surfaces.values()][0].face.pointers.size > 0;
    call(['set', 1, 'left', 0]);
    await run(2);
    return isHeld;
  };
  expect(await clickOn([1, 1.6, 3])).toBe(false);
  // The walls' own copies of the panel feel the wand too.
  expect(await clickOn(engine.get(Panels).pointOf(world.find('Go')))).toBe(true);
  expect(heard).toEqual(['lever', 'Go']);
});
