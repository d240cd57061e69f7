// Real browsers in a room of the built command.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { startRoom } from '../server/kit.ts';
import { launchBrowser } from '../support/browser.ts';
import { folderWith } from '../support/command.ts';
import { pictureOf, waitFor } from '../support/viewer.ts';

const MICROPHONE = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];
const PATIENT = { timeout: 90_000, interval: 200 };

const scene = (more = '') => `
  import { box, Camera, Environment, Look, Mesh, material, toScreen } from 'cyclorama';
  import { ChaseCamera, cameras, Player } from 'cyclorama/cameras';
  import { Grabbable, input, Rig } from 'cyclorama/input';
  import { holderOf, Lead, Net, Voice } from 'cyclorama/net';
  export default async ({ world }) => {
    const flat = (color, ...size) => Mesh({ geometry: box(...size), material: material({ color, unlit: true }) });
    world.spawn({}, Environment({ background: 'black', studio: true }));
    world.spawn({ name: 'floor', position: [0, -0.5, 0] }, flat('#202020', 40, 1, 40));
    world.spawn({ name: 'cube', position: [0, 1.6, 0] }, flat('lime', 0.4), Grabbable());
    ${more || 'world.spawn({ position: [0, 1.6, 3] }, Camera());'}
  };
  export async function local(engine, me) {
    const [net, voice, lead] = [Net, Voice, Lead].map((service) => engine.get(service));
    const other = () => net.people.find((person) => person !== me);
    const cube = engine.world.find('cube');
    Object.assign(globalThis, { engine, me, net, voice, lead, other, cube, holderOf, toScreen, Look, Player });
  }`;

const browsers = [];
beforeAll(async () => {
  browsers.push(await launchBrowser('webgl2', MICROPHONE), await launchBrowser('webgl2', MICROPHONE));
});
afterAll(() => Promise.all(browsers.map((browser) => browser.close())));

async function serve(source = scene(), ...args) {
  const folder = folderWith({ 'scene.ts': source });
  const server = await startRoom(folder, 'scene.ts', ...args);
  return { ...server, folder };
}

/** Each call is another person, in the browser of that number. */
async function enter(index, link, { state = 'ready', prepare = () => {} } = {}) {
  const context = await browsers[index].newContext({ viewport: { width: 400, height: 300 } });
  const [page, uncaught] = [await context.newPage(), []];
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => uncaught.push(error.stack));
  onTestFinished(async () => {
    await context.close();
    expect(uncaught).toEqual([]);
  });
  await prepare(page);
  await page.goto(link);
  await waitFor(page, state);
  return page;
}

const until = (page, expression) => page.waitForFunction(expression, undefined, { polling: 50 });
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const eyeOf = (page) => page.evaluate('engine.observer.camera.worldPosition');
const headSeenBy = (page) => page.evaluate(`other().node.find('avatar').find('head').worldPosition`);
const gap = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const expectNoReports = async (...pages) => {
  for (const page of pages)
    expect(await page.evaluate('engine.reporter.reports.map((one) => one.message)')).toEqual([]);
};

/** Holds a key until something has come about. */
async function hold(page, key, expression) {
  await page.keyboard.down(key);
  await until(page, expression);
  await page.keyboard.up(key);
}

/** Presses on the cube, and carries it some pixels aside. The button stays down. */
async function pickUp(page, pixels) {
  const { x, y } = await page.evaluate('toScreen(engine, cube.worldPosition)');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await until(page, 'holderOf(cube) === me.id');
  await page.mouse.move(x + pixels, y, { steps: 3 });
}

test('two browsers see each other move, pass an object, and hear each other', async () => {
  const { links } = await serve();
  const [ada, bob] = await Promise.all([enter(0, links.main.host), enter(1, links.main.participant)]);
  const pairs = [
    [ada, bob],
    [bob, ada],
  ];
  for (const [page] of pairs) await until(page, `other()?.node.find('avatar')?.visible`);
  expect(gap(await eyeOf(ada), await eyeOf(bob)), 'they start apart').toBeGreaterThan(0.9);

  for (const [mover, watcher] of pairs) {
    const before = await eyeOf(mover);
    await hold(mover, 'e', `engine.observer.camera.worldPosition[1] > ${before[1] + 0.2}`);
    await expect.poll(async () => gap(await headSeenBy(watcher), await eyeOf(mover)), PATIENT).toBeLessThan(0.02);
    expect(gap(await headSeenBy(watcher), before)).toBeGreaterThan(0.15);
  }
  const standAt = (page, position, yaw) =>
    page.evaluate(
      ([position, yaw]) => {
        const { stage } = viewer.session;
        Object.assign(stage.pose, { yaw, pitch: 0 }).position.fromArray(position);
        stage.apply();
      },
      [position, yaw],
    );
  await standAt(ada, [0, 1.6, 2], 0);
  await standAt(bob, [-1, 1.9, -1], Math.PI + 0.6);
  for (const [page] of pairs) await press(page, 'Stay a guest');
  await expect.poll(async () => gap(await headSeenBy(ada), [-1, 1.9, -1]), PATIENT).toBeLessThan(0.02);
  const chest = await ada.evaluate('toScreen(engine, [-1, 1.45, -1])');
  const picture = await pictureOf(ada);
  picture.save('room-avatar');
  const color = await ada.evaluate('other().presence.color');
  const seen = picture.at(Math.round(chest.x), Math.round(chest.y)).slice(0, 3);
  expect(Math.max(...seen), 'a torso is drawn before the black').toBeGreaterThan(90);
  expect(seen.indexOf(Math.max(...seen))).toBe(color.indexOf(Math.max(...color)));

  for (const [giver, taker] of pairs) {
    const before = await taker.evaluate('cube.worldPosition');
    await pickUp(giver, 40);
    await until(taker, `holderOf(cube) === other().id && other().presence.rightHand.visible`);
    await expect
      .poll(async () => gap(await taker.evaluate('cube.worldPosition'), before), PATIENT)
      .toBeGreaterThan(0.1);
    await giver.mouse.up();
    await until(taker, `holderOf(cube) === ''`);
    const apart = async () =>
      gap(await taker.evaluate('cube.worldPosition'), await giver.evaluate('cube.worldPosition'));
    await expect.poll(apart, PATIENT).toBeLessThan(0.01);
  }

  for (const [speaker, listener] of pairs) {
    expect(await listener.evaluate('voice.levelOf(other())')).toBe(0);
    await press(speaker, 'Microphone');
    await listener.waitForFunction('voice.levelOf(other()) > 0.01');
  }
  await press(ada, 'People');
  await ada.getByText('Participant, speaking').waitFor();
  await ada.getByRole('checkbox', { name: 'Push to talk' }).check();
  await ada.keyboard.press('Escape');
  await until(bob, 'voice.levelOf(other()) === 0');
  await ada.keyboard.down('t');
  await ada.getByRole('button', { name: 'Hold T to talk', pressed: true }).waitFor();
  await bob.waitForFunction('voice.levelOf(other()) > 0.01');
  await ada.keyboard.up('t');
  expect(await ada.evaluate('[voice.pushToTalk, voice.talking]')).toEqual([true, false]);
  await expectNoReports(ada, bob);
});

test('a host and a guest talk in writing, and the host leads, gathers, mutes and removes', async () => {
  const { links, url } = await serve(scene(), '--room', 'lab');
  const ada = await enter(0, links.lab.host);
  expect(ada.url()).toBe(`${url}rooms/lab/`);
  await ada.getByRole('textbox', { name: 'Your name' }).fill('<i>Ada</i>');
  await press(ada, 'Save');
  await until(ada, `me.name === '<i>Ada</i>'`);
  const [start, id] = [await eyeOf(ada), await ada.evaluate('me.id')];
  await press(ada, 'Chat');
  await ada.keyboard.type('wasd <b>3</b>\n');
  await ada.getByRole('log').getByText('wasd <b>3</b>').waitFor();
  expect([await eyeOf(ada), await ada.evaluate('viewer.session.play.walking')]).toEqual([start, false]);
  await ada.reload();
  await waitFor(ada, 'ready');
  expect(await ada.evaluate('[me.id, me.name, me.role, net.people.length]')).toEqual([id, '<i>Ada</i>', 'host', 1]);
  expect(await ada.getByRole('button', { name: /^(Open|Save)$/ }).count()).toBe(0);

  await press(ada, 'People');
  await press(ada, 'Copy the link for a participant');
  const link = await ada.getByRole('textbox', { name: 'The link for a participant' }).inputValue();
  expect(link).toBe(links.lab.participant);
  const refuseMicrophone = (page) =>
    page.addInitScript(() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('denied', 'NotAllowedError'));
    });
  const bob = await enter(1, link, { prepare: refuseMicrophone });
  await press(bob, 'Stay a guest');
  await press(bob, 'Microphone');
  await bob.getByText('The microphone is not allowed for this page.').waitFor();
  await press(bob, 'Chat');
  expect(await bob.getByRole('log').innerText()).toBe('<i>Ada</i>wasd <b>3</b>');
  await bob.keyboard.press('Escape');

  const own = await eyeOf(bob);
  const bobComesTo = (place) => expect.poll(async () => gap(await eyeOf(bob), place), PATIENT).toBeLessThan(0.02);
  await ada.evaluate(`void cube.override(Look, { opacity: 0.5 })`);
  await press(ada, 'Lead');
  await bobComesTo(start);
  await until(bob, 'cube.drawn(Look)?.opacity === 0.5');
  await hold(bob, 'e', 'engine.observer.camera.worldPosition[1] > 1.8');
  await bob.getByText('You are exploring').waitFor();
  await bob.evaluate('void cube.clearOverride(Look)');
  const explored = await eyeOf(bob);
  await press(bob, 'Return');
  await bobComesTo(start);
  expect(await bob.evaluate('cube.drawn(Look).opacity')).toBe(0.5);
  await ada.getByLabel('People').getByRole('button', { name: 'Stop leading' }).click();
  await bobComesTo(explored);
  expect(gap(own, explored)).toBeGreaterThan(0.5);

  await press(ada, 'Gather everyone');
  await bobComesTo([0, 1.6, 1]);
  await expect.poll(async () => gap(await headSeenBy(ada), [0, 1.6, 1]), PATIENT).toBeLessThan(0.02);

  const name = await bob.evaluate('me.name');
  await press(ada, `Mute ${name}`);
  await bob.getByText('A host has muted you.').first().waitFor();
  await press(bob, 'Chat');
  await bob.keyboard.type('unheard\n');
  await expect.poll(() => bob.getByRole('textbox', { name: 'Message' }).inputValue(), PATIENT).toBe('unheard');
  await ada.getByRole('combobox', { name: `Role of ${name}` }).selectOption('spectator');
  await bob.getByText('You are now a spectator.').waitFor();
  await expectNoReports(ada, bob);
  ada.once('dialog', (dialog) => dialog.accept());
  await press(ada, `Remove ${name}`);
  await bob.getByRole('alert').getByText('You were removed').waitFor();
});

test("a room's player is each one's own to walk, and a restart of the server is weathered", async () => {
  const player = `
    const { Character } = await import('cyclorama/physics');
    const player = world.spawn({ name: 'player', position: [0, 0, 4] }, Character(), Player(), Rig());
    world.spawn({ parent: player, position: [0, 0.9, 0] }, flat('red', 0.4, 1.8, 0.3));
    world.spawn({}, Camera(), ChaseCamera({ target: player }));`;
  const { links, url, folder, stop } = await serve(scene(player));
  const ada = await enter(0, links.main.host);
  await until(ada, 'me.presence.walking');
  await hold(ada, 'w', 'me.node.worldPosition[2] < 3');
  const players = await ada.evaluate(() =>
    engine.world.query(Player).map((node) => [engine.world.isRemote(node), node.drawnVisible, node.position[2] < 3.1]),
  );
  expect(players).toEqual([
    [true, false, false],
    [false, true, true],
  ]);
  expectNear([await ada.evaluate('me.presence.head.worldPosition[1]')], [1.64], 0.05);

  const id = await ada.evaluate('me.id');
  await stop();
  await ada.getByText('Reconnecting…').waitFor();
  await startRoom(folder, 'scene.ts', '--port', new URL(url).port);
  await ada.getByText('Reconnecting…').waitFor({ state: 'hidden' });
  expect(await ada.evaluate('[net.me.id, viewer.stay.state]')).toEqual([id, 'joined']);
  await expectNoReports(ada);

  const bob = await enter(1, links.main.participant);
  const isWalking = 'net.me.presence.walking && viewer.session.play.walking';
  await until(bob, isWalking);
  const standing = await bob.evaluate('me.node.worldPosition');
  await ada.evaluate('lead.start()');
  await until(bob, `lead.state === 'following' && !me.presence.walking`);
  await ada.evaluate('lead.stop()');
  await until(bob, isWalking);
  expectNear(await bob.evaluate('me.node.worldPosition'), standing, 0.1);

  const stranger = await enter(1, `${url}#key=wrong`, { state: 'failed' });
  expect(await stranger.getByRole('alert').innerText()).toMatch(/closed to you[\s\S]*link is not valid/);
});
