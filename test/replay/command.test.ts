// Recordings through the built command, and in a real browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { box, Camera, createEngine, Environment, Mesh, material } from 'cyclorama';
import { openRun, ReplayCommands, ReplayEvents, record, replayedPeople } from 'cyclorama/replay';
import { expect, test } from 'vitest';
import { near } from '../physics/kit.ts';
import { startRoom, visit } from '../server/kit.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { drop, useViewer, waitFor } from '../support/viewer.ts';

const PATIENT = { timeout: 60_000, interval: 100 };
const SCENE = `
  import { box, Camera, Mesh } from 'cyclorama';
  export default async (engine) => {
    engine.world.spawn({ position: [0, 0, 9] }, Camera());
    const cube = engine.world.spawn({ name: 'cube' }, Mesh({ geometry: box() }));
    engine.on('update', ({ time }) => cube.setPosition(time, 0, 0));
  };`;

/** A cube goes along X at a metre a second for 20 s, turns from red to lime half way, and is passed by a walker. */
async function passing() {
  const engine = await createEngine();
  const { world, clock } = engine;
  const paint = material({ color: 'red', unlit: true });
  const cube = world.spawn({ name: 'cube' }, Mesh({ geometry: box(4, 4, 4), material: paint }));
  world.spawn({}, Environment({ background: 'black' }));
  world.spawn({ position: [15, 0, 12] }, Camera());
  engine.on('update', ({ time }) => cube.setPosition(time, 0, 0));
  const recording = record(engine, { self: '<b>Walker</b>' });
  clock.after(9.99, () => [paint.set({ color: 'lime' }), recording.mark('<i>green</i>')]);
  for (let i = 0; i < 80; i++) engine.step(0.25);
  recording.stop();
  return recording.bytes();
}

test('a server that is killed leaves a recording, which `info` reads and `serve` shows to everyone', async () => {
  const folder = folderWith({ 'scene.ts': SCENE, 'drill.run': 'an earlier one' });
  const live = await startRoom(folder, 'scene.ts', '--record', 'drill.run');
  await visit(live.links.main.participant, { name: 'Trainee' });
  const file = () => readFileSync(join(folder, 'drill-2.run'));
  await expect.poll(() => openRun(file()).duration, PATIENT).toBeGreaterThan(1.5);
  await live.stop('SIGKILL');
  expect(readFileSync(join(folder, 'drill.run'), 'utf8')).toBe('an earlier one');

  const report = JSON.parse((await cyclorama(folder, 'info drill-2.run --json --time 1.25 --node cube')).stdout);
  expect(report).toMatchObject({ format: 'run', triangles: 12, run: { complete: false, people: ['Trainee'] } });
  expect(report.warnings).toEqual([expect.stringContaining('drill-2.run: the recording was cut off')]);
  near(report.node.position, [1.25, 0, 0], 1e-4);

  const { links } = await startRoom(folder, 'drill-2.run');
  const [host, guest] = [await visit(links.main.host), await visit(links.main.participant)];
  await expect(guest.net.command(ReplayCommands.transport, { time: 1 })).rejects.toThrow('may not send');
  await host.net.command(ReplayCommands.transport, { time: 1 });
  await expect.poll(() => guest.world.find('cube').position[0], PATIENT).toBeCloseTo(1, 3);
  await expect.poll(() => guest.net.recent(ReplayEvents.state)[0], PATIENT).toMatchObject({ time: 1, live: false });
  expect(replayedPeople(guest.engine).map(({ name }) => name)).toEqual(['Trainee']);
});

test('`render` draws a moment of a recording, and a folder of models passes one over', async () => {
  const folder = folderWith({ 'a.run': await passing(), 'b.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3' });
  expect((await cyclorama(folder, 'render a.run --time 15 --size 64x48 -o a.png')).stderr).toBe('');
  expect(new Picture(readFileSync(join(folder, 'a.png'))).centre).toEqual([0, 255, 0]);
  expect(JSON.parse((await cyclorama(folder, 'info . --json')).stdout).triangles).toBe(1);
});

const view = useViewer();

test('the viewer records a run, keeps it past a lost page, and replays a dropped one by keyboard', async () => {
  const folder = folderWith({ 'scene.ts': SCENE, 'a.run': await passing() });
  const page = await view(folder, ['scene.ts'], { viewport: { width: 620, height: 420 } });
  const saved = async (button) => {
    const [file] = await Promise.all([page.waitForEvent('download'), press(button)]);
    return [file.suggestedFilename(), openRun(readFileSync(await file.path()))];
  };
  const recordAWhile = async () => {
    await press('Record the run');
    await page.getByText(/Recording the run\s+0:0[2-9]/).waitFor();
  };
  const press = (name) => page.getByRole('button', { name, exact: true }).press('Enter');
  const x = () => page.evaluate(`viewer.session.engine.world.find('cube').position[0]`);
  await press('Record');
  await recordAWhile();
  // A read waits for the writes before it.
  await page.evaluate(async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    await result((await result(indexedDB.open('cyclorama runs'))).transaction('pieces').objectStore('pieces').count());
  });
  page.once('dialog', (dialog) => dialog.accept());
  await page.reload();
  await waitFor(page, 'ready');
  const [name, cut] = await saved('Save it');
  expect([name, cut.complete, cut.duration > 0.9]).toEqual(['scene.run', false, true]);
  await press('Record');
  await recordAWhile();
  expect(await saved('Stop and save')).toMatchObject(['scene.run', { complete: true, people: ['Viewer'] }]);
  await page.evaluate('viewer.session.engine.clock.paused = true');
  const before = await x();
  await press('Rewind 5 s');
  expect(await x()).toBeLessThan(before - 0.9);

  await drop(page, join(folder, 'a.run'));
  const bar = page.getByRole('region', { name: 'Replay' });
  await press('Pause');
  await bar.getByRole('slider').press('Home');
  await page.keyboard.press('.');
  await page.keyboard.press('ArrowRight');
  await bar.getByText('11.0 / 20.0 s').waitFor();
  near(await x(), 11, 1e-3);
  expect(await bar.locator('.caption').textContent()).toBe('0:10  <i>green</i>');
  await bar.getByLabel('Viewpoint').selectOption({ label: 'As <b>Walker</b>' });
  await page.waitForFunction(`viewer.session.engine.observer.camera.parent?.name === 'head'`);
  await bar.getByLabel('Playing speed').selectOption({ label: '16× back' });
  await bar.getByRole('slider').press(' ');
  await bar.getByText('0.0 / 20.0 s', { exact: true }).waitFor();
  expect(await page.evaluate('viewer.session.engine.reporter.reports')).toEqual([]);
});
