// The built commands, with a mock VRPN server and real browsers.
import { createEngine } from 'cyclorama';
import { connectDevices } from 'cyclorama/devices';
import { Input } from 'cyclorama/input';
import { join, net } from 'cyclorama/net';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, openPage, start, startLeader, until } from '../cluster/pages.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { labEngine, rounded } from './hand-source.ts';
import { dtrackSender } from './listening.ts';
import { MockVrpn } from './mocks.ts';

/** A server whose `Tracker0` says `poses`, by sensor, again and again. */
async function tracker(poses) {
  const mock = Object.assign(new MockVrpn(), { port: Number(await freePort()) });
  await mock.listen();
  onTestFinished(() => mock.close());
  mock.every(20, () => {
    for (const [sensor, position] of poses.entries()) if (position) mock.pose('Tracker0', sensor, position);
  });
  return mock;
}

const deviceFile = ({ address }) =>
  JSON.stringify({
    version: 1,
    sources: [{ vrpn: address }],
    head: { device: 'Tracker0', sensor: 0 },
    wand: { device: 'Tracker0', sensor: 1, buttons: '<b>Wand' },
  });

const offline = ({ address }) => new RegExp(`${address}.* is offline`);

const PROBE = JSON.stringify({
  format: 'cyclorama-world',
  version: 1,
  nodes: [{ name: 'probe', components: { Tracked: { device: 'Tracker0', sensor: 2 } } }],
});

test('a tracker moves a CAVE’s head, and its wall shows what the off-axis formula says', async () => {
  const poses = [[0, 1.5, 0]];
  const mock = await tracker(poses);
  const wall = { lowerLeft: [-1, 0.5, -1], lowerRight: [1, 0.5, -1], upperLeft: [-1, 2.5, -1] };
  const windows = [{ name: 'front', size: [100, 100], projection: wall }];
  const folder = folderWith({
    'lab.json': deviceFile(mock),
    'cave.json': JSON.stringify({ version: 1, head: [0, 1.5, 0], follow: 'rig', windows }),
    'scene.ts': `
      import { Camera, Mesh, material, sphere } from 'cyclorama';
      import { Rig } from 'cyclorama/input';
      export default ({ world }) => {
        world.spawn({ position: [0, 1.5, 0], parent: world.spawn({}, Rig({ aim: 'tracked' })) }, Camera());
        world.spawn({ position: [0, 1.5, -3] }, Mesh({ geometry: sphere(0.15), material: material({ unlit: true, color: '#f00' }) }));
      };`,
  });
  const leader = await startLeader(folder, ['scene.ts', '--display', 'cave.json', '--devices', 'lab.json']);
  const page = await openPage(`${leader.url}?window=front`, [100, 100]);
  await page.shown();
  const expectSeenFrom = ([x, y, z]) =>
    until(async () => {
      const picture = new Picture(await page.screenshot());
      const red = Array.from({ length: 1e4 }, (_, i) => [i % 100, Math.floor(i / 100)]).filter((pixel) => {
        const [r, g] = picture.at(...pixel);
        return r > 200 && g < 60;
      });
      const [across, down] = [0, 1].map((axis) => red.reduce((sum, pixel) => sum + pixel[axis] + 0.5, 0) / red.length);
      // Where the line from the eye to the ball meets the wall.
      const share = (z + 1) / (z + 3);
      expect(Math.hypot(across - 50 * (1 + x * (1 - share)), down - 50 * (1 - (y - 1.5) * (1 - share)))).toBeLessThan(
        1,
      );
    });
  await expectSeenFrom(poses[0]);
  await until(() => expect(mock.clients.size).toBe(1));
  poses[1] = [0.3, 1, -0.2];
  await until(async () => {
    const hand = await page.evaluate(() => wall.engine.world.find('right hand').position);
    expect(rounded(hand)).toEqual(poses[1]);
  });
  poses[0] = [0.6, 1.2, 0.5];
  await expectSeenFrom(poses[0]);

  await mock.stop();
  await until(() => expect(leader.stderr).toMatch(offline(mock)));
  await expectSeenFrom(poses[0]);
  poses[0] = [-0.7, 1.9, -0.3];
  await mock.listen();
  await expectSeenFrom(poses[0]);
}, 600_000);

test('view lists the devices, follows the head, and outlasts their server', async () => {
  const poses = [[0, 1.6, 0], undefined, [1, 2, 3]];
  const mock = await tracker(poses);
  const folder = folderWith({ 'lab.json': deviceFile(mock), 'lab.world.json': PROBE });
  const command = await startLeader(folder, ['lab.world.json', '--devices', 'lab.json']);
  const page = await openPage(command.url, [480, 360]);
  await page.shown();
  const expectAt = (name, position) =>
    until(async () => {
      const found = await page.evaluate((wanted) => viewer.session.engine.world.find(wanted)?.position, name);
      expect(found && rounded(found)).toEqual(position);
    });
  const isGrabbing = () => page.evaluate(() => viewer.session.play.input.down('grab'));
  await expectAt('probe', [1, 2, 3]);
  await expectAt('head', [0, 1.6, 0]);
  const letGo = mock.every(50, () => mock.button('<b>Wand', 0, true));
  await until(async () => expect(await isGrabbing()).toBe(true));
  await page.getByRole('button', { name: 'Lab devices' }).click();
  await page.getByText('<b>Wand/0').waitFor();
  await page
    .getByText(/^\d+ Hz$/)
    .first()
    .waitFor();

  letGo();
  await mock.stop();
  const notice = page.locator('.devices-notice');
  await notice.getByText('VRPN is offline').waitFor();
  await until(async () => expect(await isGrabbing()).toBe(false));
  await until(() => expect(command.stderr).toMatch(offline(mock)));
  poses[0] = [0.5, 1.4, 0];
  await mock.listen();
  await expectAt('head', poses[0]);
  await notice.waitFor({ state: 'hidden' });

  await page.getByRole('button', { name: 'Orbit' }).click();
  await expectAt('head', undefined);
  const choice = page.getByLabel('Use as my head and hands');
  await until(async () => expect(await choice.isChecked()).toBe(false));
  await choice.check();
  await expectAt('head', poses[0]);
}, 600_000);

test('view bridges a DTrack port, with body 0 as the head and Flystick 0 as the wand', async () => {
  const sender = await dtrackSender();
  const flystick = { id: 0, position: [200, 1100, -300], buttons: [true, false] };
  sender.every(20, () => sender.send({ bodies: [{ id: 0, position: [0, 1600, 0] }], flysticks: [flystick] }));
  const folder = folderWith({ 'lab.world.json': PROBE });
  const { url } = await startLeader(folder, ['lab.world.json', '--dtrack', String(sender.port)]);
  const { engine } = await labEngine(connectDevices(`${url}devices/`));
  await until(() => {
    engine.step(0.1);
    expect(rounded(engine.world.find('head').position)).toEqual([0, 1.6, 0]);
    expect(rounded(engine.world.find('right hand').position)).toEqual([0.2, 1.1, -0.3]);
    expect(engine.get(Input).down('grab')).toBe(true);
  });
}, 600_000);

test('serve moves shared nodes for all, and gives reports to hosts, who are not the tracked person unasked', async () => {
  const poses = [[0, 1.6, 0], undefined, [1, 2, 3]];
  const mock = await tracker(poses);
  const folder = folderWith({ 'lab.json': deviceFile(mock), 'lab.world.json': PROBE });
  const server = start(folder, ['serve', 'lab.world.json', '--devices', 'lab.json', '--port', '0']);
  const [, link, url] = await until(() => /host +((\S+)#\S+)/.exec(server.stdout) ?? expect.fail(server.stderr));
  const guest = await createEngine({ plugins: [net()] });
  guest.reporter.listen(() => {});
  const stay = await join(guest, url, { cache: false });
  onTestFinished(() => {
    stay.leave();
    guest.dispose();
  });
  const expectProbeAt = (position) =>
    until(() => {
      guest.step(0.1);
      expect(guest.world.find('probe').position).toEqual(position.map((value) => expect.closeTo(value, 2)));
    });
  await expectProbeAt([1, 2, 3]);
  const { lab } = await labEngine(connectDevices(`${url}devices/`));
  await until(() => expect(lab.links[0].message).toMatch(/only a host/));
  expect(lab.list).toEqual([]);
  await mock.stop();
  poses[2] = [3, 2, 1];
  await mock.listen();
  await expectProbeAt([3, 2, 1]);

  const page = await openPage(link, [480, 360]);
  await page.shown();
  await page.getByRole('button', { name: 'Lab devices' }).click();
  await page
    .getByText(/^\d+ Hz$/)
    .first()
    .waitFor();
  const eyes = () => page.evaluate(() => viewer.session.engine.observer.camera.name);
  expect(await eyes()).toBe('camera');
  await page.getByLabel('Use as my head and hands').check();
  await until(async () => expect(await eyes()).toBe('head'));
}, 600_000);

test('a leader uses an SGCT file’s trackers as they stand, unless it is told not to', async () => {
  const mock = await tracker([[10, 150, -20]]);
  const folder = folderWith({
    'cave.xml': `<Cluster masterAddress="127.0.0.1">
      <Node address="127.0.0.1"><Window><Size x="64" y="64"/><Viewport><Viewplane>
        <Pos x="-1" y="0" z="-1"/><Pos x="-1" y="2" z="-1"/><Pos x="1" y="2" z="-1"/>
      </Viewplane></Viewport></Window></Node>
      <Tracker name="lab"><Scale value="0.01"/>
        <Device name="Head"><Sensor id="0" vrpnAddress="Tracker0@${mock.address}"/></Device>
      </Tracker>
      <User><Pos x="0" y="1.6" z="0"/><Tracking tracker="lab" device="Head"/></User>
    </Cluster>`,
    'scene.ts': `
      import { Display } from 'cyclorama/display';
      export default (engine) => void engine.clock.every(0.1, () => {
        const head = engine.world.find('head') ?? engine.get(Display).head;
        console.log('head at', head?.position.map((value) => value.toFixed(2)).join());
      });`,
  });
  const alone = await startLeader(folder, ['scene.ts', '--display', 'cave.xml', '--no-devices']);
  await until(() => expect(alone.stderr).toContain('head at'));
  await alone.stop();
  expect(mock.links).toBe(0);
  const leader = await startLeader(folder, ['scene.ts', '--display', 'cave.xml']);
  await until(() => expect(leader.stderr).toContain('head at 0.10,1.50,-0.20'));
}, 600_000);

test('a device file that is missing is one line', async () => {
  const { status, stderr } = await cyclorama(folderWith(), 'view --devices none.json --no-open --port 0');
  expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
  expect(stderr).toContain('none.json');
});
