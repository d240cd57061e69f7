import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { vrpnAddress } from '../../src/devices/file/addresses.ts';
import { describeDevices, devicesOfDisplay, loadDevices, openDevices } from '../../src/devices/index.ts';
import { Placer, treatmentFor } from '../../src/devices/station/placer.ts';
import { loadDisplay } from '../../src/display/layout/load.ts';
import { folderWith } from '../support/command.ts';
import { describeWith, PROJECT, shared } from '../support/needs.ts';
import { near } from './listening.ts';

const load = (content, options) =>
  loadDevices(
    Buffer.from(typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content)),
    { name: 'lab.json', ...options },
  );
const quat = (x, y, z) => new Quaternion().setFromEuler(new Euler(x, y, z));
const rigid = ({ position, rotation }) =>
  new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(1, 1, 1));
const POSE = { position: [100, 200, 300], rotation: quat(0.3, -0.8, 1.1).toArray() };

function placed(setup, device = 'T', sensor = 0, pose = POSE) {
  return new Placer(treatmentFor(setup.sources[0], device, sensor)).place(pose, null, 0);
}

function expectMatrix(pose, matrix) {
  expect(rigid(pose).elements).toEqual(matrix.elements.map((cell) => expect.closeTo(cell, 8)));
}

describe('a device file', () => {
  it('applies units, then axes, then the room', () => {
    const setup = describeDevices({
      sources: [{ vrpn: 'a', units: 'mm', up: 'z', room: { position: [10, 0, 0], yawDegrees: 90 } }],
    });
    const { position, rotation } = placed(setup, 'T', 0, { ...POSE, rotation: quat(0, 0, 0.5).toArray() });
    expect(near(position)).toEqual([9.8, 0.3, -0.1]);
    // A turn about the tracker's Z is one about the room's Y.
    expect(near(rotation)).toEqual(near(quat(0, Math.PI / 2 + 0.5, 0).toArray()));
  });

  it('changes to any axes, left-handed ones too, as a change of basis does', () => {
    const signs = fc.array(fc.constantFrom(1, -1), { minLength: 3, maxLength: 3 });
    const property = fc.property(fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), signs, (order, sign) => {
      const change = new Matrix4().multiplyScalar(0);
      change.elements[15] = 1;
      for (const row of [0, 1, 2]) change.elements[order[row] * 4 + row] = sign[row];
      const axes = order.map((axis, row) => (sign[row] < 0 ? '-' : '') + 'xyz'[axis]);
      const expected = change.clone().multiply(rigid(POSE)).multiply(change.clone().invert());
      expectMatrix(placed(describeDevices({ axes, sources: [{ vrpn: 'a' }] })), expected);
    });
    fc.assert(property, { seed: 9, numRuns: 150 });
  });

  it("gives a wand its own device's buttons, and the other hand none of those", () => {
    const { wand, leftHand } = describeDevices({
      wand: { device: 'T', sensor: 1 },
      leftHand: { device: 'T', sensor: 2 },
    }).roles;
    expect(wand).toMatchObject({
      tracker: { sensor: 1 },
      buttons: { device: 'T', sensor: 0 },
      stick: { device: 'T', sensor: 0 },
    });
    expect(wand.buttons.controls[0]).toBe('trigger');
    expect(leftHand).toMatchObject({ buttons: null, stick: null });
    const sticks = describeDevices({
      wand: 'flystick',
      leftHand: { device: 'flystick', sensor: 1, stick: { invertY: true } },
    }).roles;
    expect(sticks.leftHand).toMatchObject({
      buttons: { sensor: 1 },
      stick: { device: 'flystick', sensor: 1, invertY: true },
    });
  });

  it.each([
    ['lab', null, 'lab', 3883],
    ['T0@Lab.example:3884', 'T0', 'lab.example', 3884],
    ['Rigid Body 1@tcp://192.0.2.1:4', 'Rigid Body 1', '192.0.2.1', 4],
    ['T@x-vrpn:lab', 'T', 'lab', 3883],
    ['[::1]:9', null, '::1', 9],
  ])('reads the address %s', (text, device, host, port) => {
    expect(vrpnAddress(text)).toEqual({ type: 'vrpn', device, host, port });
  });

  it('opens the same with comments and a last comma, in UTF-16 and with a byte-order mark', async () => {
    const text =
      '// Ours\r\n{ "version": 1, /* the cart */ "sources": [{ "vrpn": "T@tcp://a" }], "head": "Tête", /* more */ }';
    const plain = await load({ version: 1, sources: [{ vrpn: 'T@a' }], head: 'Tête' });
    for (const encoding of ['utf8', 'utf16le'])
      expect(await load(Buffer.from(`\ufeff${text}`, encoding))).toEqual(plain);
  });

  it.each([
    ['/* a\nb */ {\n"version": 1,;}', /^lab.json: line 3, column 14: not valid JSON/],
    ['solid cube', /this is not a device file/],
    ['{}', /states no version/],
    [{ version: 2, novel: 1 }, /version: 2 is not valid. Give 1, or update/],
    [{ smothing: 1 }, /Did you mean "smoothing"/],
    [{ sources: [{ vprn: 'a' }] }, /sources\[0\]: there is no "vprn". Did you mean "vrpn"/],
    [{ sources: [{ vrpn: 'a', dtrack: 1 }] }, /has 2 addresses/],
    [{ sources: [{ vrpn: 'a:70000' }] }, /sources\[0\].vrpn: "a:70000" is not valid/],
    [{ sources: [{ vrpn: 3883 }] }, /Give HOST, HOST:PORT/],
    [{ sources: [{ dtrack: 1, from: 'lab' }] }, /sources\[0\].from/],
    [
      { sources: [{ vrpn: 'a', sensors: [{ device: 'T', prediction: 20 }] }] },
      /sensors\[0\].prediction: 20 is not valid/,
    ],
    [{ sources: Array(33).fill({ vrpn: 'a' }) }, /at most 32/],
    [{ axes: ['x', 'x', 'y'] }, /axes: .* right, up and back/],
    [{ axes: ['x', 'y', 'z'], up: 'z' }, /not both/],
    [{ head: { sensor: 1 } }, /head: "device" is missing/],
    [{ wand: { device: 'T', buttons: { controls: ['fire'] } } }, /wand.buttons.controls\[0\]: "fire"/],
    [{ wand: { glove: { device: 'G', open: [0, 0, 0, 0, 0] } } }, /wand.glove.closed/],
    [{ stylus: { device: 'P', maxForce: 300 } }, /stylus.maxForce/],
    [{ stylus: 'P', sources: [{ vrpn: 'a' }, { vrpn: 'b' }] }, /more than one .* "VRPN" or "VRPN 2"/],
  ])('names the fault in %j', async (content, message) => {
    const error = await load(typeof content === 'string' ? content : { version: 1, ...content }).catch(
      (thrown) => thrown,
    );
    expect(error.file).toBe('lab.json');
    expect(error.message).toMatch(message);
  });

  it('needs a source to be opened', async () => {
    const setup = await load({ version: 1 });
    expect(() => openDevices(setup)).toThrow(/^lab.json: it names no source/);
  });

  it('keeps recordings within its folder', async () => {
    const file = (replay) => JSON.stringify({ version: 1, sources: [{ replay }] });
    const take = '{"format":"cyclorama-recording","version":1,"roles":{"head":"T"}}\n';
    const folder = folderWith({
      'secret.jsonl': take,
      'lab/takes/a.jsonl': take,
      'lab/in.json': file('takes\\a.jsonl'),
      'lab/out.json': file('../secret.jsonl'),
    });
    expect((await loadDevices(join(folder, 'lab/in.json'))).roles.head.device).toBe('T');
    await expect(loadDevices(join(folder, 'lab/out.json'))).rejects.toThrow(
      /sources\[0\].replay: .* outside the device file's folder/,
    );
    expect((await loadDevices(join(folder, 'lab/out.json'), { root: folder })).sources).toHaveLength(1);
  });

  it('has an example', async () => {
    const { roles, stylus } = await loadDevices(join(PROJECT, 'examples/lab.devices.json'));
    expect(Object.values(roles)).not.toContain(null);
    expect(stylus.source).toBe('desk');
  });
});

describe("SGCT's trackers", () => {
  const sensor = (id, vrpnaddress = 'T@lab') => ({ sensors: [{ id, vrpnaddress }] });
  const scaled = (scale) => rigid({ ...POSE, position: POSE.position.map((value) => value * scale) });
  const move = (x, y, z) => new Matrix4().makeTranslation(x, y, z);
  const turnY = (degrees) => new Matrix4().makeRotationY((degrees * Math.PI) / 180);

  it("multiply tracker, sensor and device, and the user's tracking picks the head", async () => {
    const [tracker, device] = [move(1, 2, 3).multiply(turnY(30)), move(0, -0.1, 0).multiply(turnY(-70))];
    const wand = {
      name: 'Stick',
      ...sensor(0),
      buttons: [{ vrpnaddress: 'W@lab', count: 4 }],
      axes: [{ vrpnaddress: 'W@lab', count: 2 }],
    };
    const devices = [wand, { name: 'Glasses', ...sensor(1), matrix: device.elements }];
    const setup = await load({
      trackers: [{ name: 'ART', scale: 0.001, matrix: tracker.elements, devices }],
      users: [{ tracking: { tracker: 'ART', device: 'Glasses' } }],
    });
    expect(setup.sources).toMatchObject([{ address: { host: 'lab', port: 3883 } }]);
    expect(setup.roles).toMatchObject({
      head: { device: 'T', sensor: 1 },
      wand: { tracker: { sensor: 0 }, buttons: { device: 'W' }, stick: { device: 'W' } },
    });
    expectMatrix(placed(setup, 'T', 1), tracker.clone().multiply(scaled(0.001)).multiply(device));
    expectMatrix(placed(setup, 'T', 9), tracker.clone().multiply(scaled(0.001)));
  });

  it('may both mirror', async () => {
    const mirror = new Matrix4().makeScale(1, 1, -1);
    const [tracker, device] = [turnY(20).multiply(mirror), move(0.1, 0.2, 0.3).multiply(turnY(50)).multiply(mirror)];
    const setup = await load({
      trackers: [{ name: 'A', matrix: tracker.elements, devices: [{ ...sensor(0), transformation: device.elements }] }],
    });
    expectMatrix(placed(setup), tracker.multiply(scaled(1)).multiply(device));
  });

  it("in JSON let an orientation replace the offset, as SGCT's reader does", async () => {
    const warnings = [];
    const tracker = {
      name: 'A',
      offset: { x: 1, y: 2, z: 3 },
      orientation: { yaw: 90, pitch: 0, roll: 0 },
      devices: [sensor(0)],
    };
    const setup = await load(
      { trackers: [tracker], users: [{ tracking: { tracker: 'A', device: 'Hed' } }] },
      { onWarning: (text) => warnings.push(text) },
    );
    expectMatrix(placed(setup), turnY(-90).multiply(scaled(1)));
    expect(warnings).toEqual([
      expect.stringMatching(/^lab.json: trackers\[0\].offset is ignored/),
      expect.stringMatching(/"Hed"/),
    ]);
  });

  it("in XML invert a tracker's orientation, read matrices by rows, and follow the scene, as a display too", async () => {
    const cells = [1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1].map(
      (cell, at) => `${'xyzw'[at % 4]}${at >> 2}="${cell}"`,
    );
    const xml = `<Cluster masterAddress="a"><Scene><Offset x="0" y="0" z="2"/></Scene>
      <Node address="a"><Window><Viewport/></Window></Node>
      <Tracker name="A"><Offset x="1" y="2" z="3"/><Orientation x="0" y="90" z="0"/><Scale value="0.01"/>
        <Device name="Head"><Sensor vrpnAddress="T@tcp://lab:9" id="0"/><Offset x="0" y="-0.1" z="0"/><Orientation heading="10"/></Device>
        <Device name="Wand"><Sensor vrpnAddress="T@tcp://lab:9" id="1"/><Matrix ${cells.join(' ')}/></Device>
      </Tracker><User><Tracking tracker="A" device="Head"/></User></Cluster>`;
    const setup = await load(xml);
    const outer = () => move(1, 2, 1).multiply(turnY(-90)).multiply(scaled(0.01));
    expectMatrix(
      placed(setup),
      outer()
        .multiply(move(0, -0.1, 0))
        .multiply(turnY(-10)),
    );
    expectMatrix(placed(setup, 'T', 1), outer().multiply(move(5, 6, 7)));
    expect(setup.roles).toMatchObject({ head: { sensor: 0 }, wand: { tracker: { sensor: 1 }, buttons: null } });
    const engine = await createEngine();
    expect(devicesOfDisplay(await loadDisplay(engine, Buffer.from(xml), { name: 'a.xml' }))).toEqual({
      ...setup,
      file: null,
    });
    engine.dispose();
  });

  it('keep apart two servers that use one name, and name a bad address', async () => {
    const file = (address) => ({
      trackers: [{ name: 'A', devices: [sensor(0), { name: 'wand', ...sensor(0, address) }] }],
    });
    expect((await load(file('T@other'))).roles.wand.tracker.device).toBe('VRPN 2.T');
    await expect(load(file('T@file://log'))).rejects.toThrow(
      'lab.json: trackers[0].devices[1].sensors[0].vrpnaddress: ',
    );
  });
});

describeWith('shared', "SGCT's own Kinect file", () => {
  it('has one server with 24 joints', async () => {
    const { sources } = await loadDevices(shared('corpus/sgct/sgct/config/Kinect.json'));
    expect(sources).toMatchObject([{ address: { host: 'localhost', port: 3883 } }]);
    expect(sources[0].sensors.filter(({ device, sensor }) => device === 'Tracker0' && sensor !== null)).toHaveLength(
      24,
    );
  });
});
