import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { VrpnConnection } from '../../src/devices/vrpn/connection.ts';
import { createDecoder } from '../../src/devices/vrpn/decoder.ts';
import * as force from '../../src/devices/vrpn/force.ts';
import { cookie, ProtocolError } from '../../src/devices/vrpn/frames.ts';
import { describeWith, shared } from '../support/needs.ts';
import { decode, readCapture } from './capture.ts';
import { listenTo, until, vrpnServer } from './listening.ts';
import { clientReader, doubles, ints, vrpnCookie, vrpnFrame, vrpnName } from './mocks.ts';

function connect(server, options = {}) {
  const [messages, downs] = [[], []];
  const connection = new VrpnConnection({
    host: '127.0.0.1',
    port: server.port,
    onMessage: (device, message) => messages.push({ device, ...message }),
    onDown: (cause) => downs.push(cause),
    ...options,
  });
  onTestFinished(() => connection.close());
  return { connection, messages, downs };
}

describeWith('shared', "VRPN's own captures", () => {
  const { bytes, expected, written } = readCapture();

  it("decode to the 56 reports of VRPN's client, whole and a byte at a time", () => {
    expect(expected).toHaveLength(56);
    for (const cuts of [[], [...bytes.keys()]]) {
      const { messages, problems } = decode(bytes, cuts);
      expect(JSON.stringify(messages)).toBe(written);
      expect(problems).toEqual([]);
    }
  });

  it('decode the same when cut anywhere', () => {
    const cuts = fc.array(fc.nat(bytes.length), { maxLength: 400, size: 'max' });
    fc.assert(
      fc.property(cuts, (at) => JSON.stringify(decode(bytes, at).messages) === written),
      { seed: 9, numRuns: 200 },
    );
  });

  it('never break the reader when damaged', () => {
    const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    });
    const property = fc.property(damage, (changes) => {
      const copy = Buffer.from(bytes);
      for (const [at, value] of changes) copy[at] = value;
      const message = (_, { position = [], rotation = [], channels = [] }) => {
        if (![...position, ...rotation, ...channels].every(Number.isFinite)) throw new Error('not a number');
      };
      try {
        createDecoder({ message }).push(copy);
      } catch (error) {
        expect(error).toBeInstanceOf(ProtocolError);
      }
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });

  it('are 56 reports through a socket too', async () => {
    const server = await vrpnServer();
    server.greeting = bytes;
    const { reports } = listenTo({ sources: [{ vrpn: server.address }] });
    const values = () => reports.filter(({ kind }) => kind !== 'status');
    await until(() => values().length >= 56);
    const poses = (all) =>
      all
        .filter(({ kind }) => kind === 'pose')
        .map((one) => JSON.stringify([one.device, one.sensor, one.position, one.rotation]));
    expect(values()).toHaveLength(56);
    expect(poses(values())).toEqual(poses(expected));
  });

  it('have our force messages byte for byte, and our cookie', async () => {
    const captured = [];
    const client = readFileSync(shared('devices/vrpn-capture.client.bin'));
    clientReader(
      (sender, type, payload) => type.includes('Force') && captured.push([sender, type, payload.toString('hex')]),
    )(client);
    expect(Buffer.from(cookie())).toEqual(client.subarray(0, 24));

    const server = await vrpnServer();
    const { connection } = connect(server);
    await until(() => connection.isOpen);
    const material = { spring: 0.75, damping: 0.125, dynamicFriction: 0.25, staticFriction: 0.5, recoveryCycles: 10 };
    // The defaults of VRPN's client.
    const effects = {
      normalAdhesion: 0.0001,
      lateralAdhesion: 0.0002,
      textureAmplitude: 0.0005,
      textureWavelength: 0.01,
      buzzAmplitude: 0.0004,
      buzzFrequency: 0.0003,
    };
    const field = { origin: [1, 2, 3], force: [4, 5, 6], jacobian: [7, 8, 9, 10, 11, 12, 13, 14, 15], radius: 16 };
    connection.send('Force0', force.PLANE, force.planePayload({ normal: [0, 1, 0], offset: -0.25, ...material }));
    connection.send('Force0', force.PLANE_EFFECTS, force.planeEffectsPayload(effects));
    connection.send('Force0', force.FORCE_FIELD, force.fieldPayload(field));
    connection.send('Force0', force.FORCE_FIELD, force.fieldStopPayload());
    connection.send('Force0', force.PLANE, force.planeStopPayload(material));
    // What was sent before a close must still arrive.
    await connection.close();
    await until(() => server.forces.length === 5);
    const sent = server.forces.map(({ sender, type, payload }) => [
      sender,
      `vrpn_ForceDevice ${type}`,
      payload.toString('hex'),
    ]);
    expect(sent).toEqual(captured);
  });
});

describe('a VRPN stream', () => {
  const TYPES = ['vrpn_Tracker Pos_Quat', 'vrpn_Button Change', 'vrpn_Button States', 'vrpn_Analog Channel', 'Other'];
  const pose = (sensor, x) => vrpnFrame(0, 0, Buffer.concat([ints(sensor, 0), doubles(x, 2, 3, 0, 0, 0, 1)]));
  const stream = (...frames) =>
    Buffer.concat([
      vrpnCookie('07.11'),
      vrpnName(-1, 0, 'T'),
      ...TYPES.map((type, id) => vrpnName(-2, id, type)),
      ...frames,
      pose(7, 1),
    ]);

  it.each([
    ['an unknown type', vrpnFrame(0, 4, Buffer.alloc(13)), null],
    ['a type with no name', vrpnFrame(0, 99, Buffer.alloc(5)), null],
    ['a sender with no name', vrpnFrame(5, 0, Buffer.alloc(64)), null],
    ['a system frame', vrpnFrame(0, -3, Buffer.from('10.0.0.1\0')), null],
    ['an oversized frame', vrpnFrame(0, 0, Buffer.alloc(200_001)), /larger than/],
    ['a short pose', vrpnFrame(0, 0, Buffer.alloc(40)), /malformed "vrpn_Tracker Pos_Quat" from T/],
    ['a negative sensor', pose(-1, 0), /malformed/],
    ['an absurd button', vrpnFrame(0, 1, ints(2 ** 30, 1)), /malformed/],
    ['an absurd count of buttons', vrpnFrame(0, 2, ints(2 ** 31 - 1, 1)), /malformed/],
    ...[1e300, -1, 0.5, 2, Number.NaN].map((count) => [
      `${count} channels`,
      vrpnFrame(0, 3, doubles(count, 1)),
      /malformed/,
    ]),
    ['a name that overruns', vrpnFrame(1, -1, ints(2 ** 30, 0)), /a name was dropped/],
    ['a long name', vrpnName(-1, 1, 'x'.repeat(5000)), /a name was dropped/],
    ['an absurd id', vrpnName(-1, 2 ** 30, 'U'), /a name was dropped/],
  ])('goes on after %s', (_, frame, problem) => {
    const { messages, problems } = decode(stream(frame), [30, 300, 400]);
    expect(messages).toMatchObject([{ device: 'T', sensor: 7, position: [1, 2, 3] }]);
    expect(problems).toEqual(problem ? [expect.stringMatching(problem)] : []);
  });

  it.each([0, 23, 2 ** 31 - 1, -1])('cannot go on after a length of %d', (length) => {
    expect(() => decode(stream(ints(length, 0, 0, 0, 0, 0)))).toThrow(`a frame of ${length >>> 0} bytes`);
  });

  it('keeps control characters out of names', () => {
    const { messages } = decode(stream(vrpnName(-1, 0, 'Bürste\x1b[2J\u009b\u202e')));
    expect(messages[0].device).toBe('Bürste\ufffd[2J\ufffd\ufffd');
  });
});

describe('a VRPN connection', () => {
  it.each([
    [vrpnCookie('06.04'), /version 06\.04, and Cyclorama speaks 07\.38/],
    [Buffer.from('SSH-2.0\x1b\r\n'), /not a VRPN server: it began with "SSH-2\.0\.\.\./],
  ])('names a server that it cannot speak to', async (greeting, cause) => {
    const server = await vrpnServer();
    server.greeting = greeting;
    const { connection, downs } = connect(server);
    expect(await until(() => downs[0])).toMatch(cause);
    expect(connection.send('Force0', force.FORCE_FIELD, force.fieldStopPayload())).toBe(false);
  });

  it('names its senders again to a server that has restarted', async () => {
    const server = await vrpnServer();
    const { connection, downs } = connect(server);
    for (const round of [1, 2]) {
      await until(() => downs.length >= round - 1 && connection.isOpen);
      connection.send('Force0', force.FORCE_FIELD, force.fieldStopPayload());
      expect(await until(() => server.forces[round - 1])).toMatchObject({ sender: 'Force0', isStop: true });
      if (round === 1) await server.restart();
    }
    expect(downs[0]).toBe('the server closed the link');
  });

  it('keeps a quiet link while pings are answered, and drops it when they are not', async () => {
    const server = await vrpnServer();
    server.button('Button0', 0, false);
    const { downs } = connect(server, { beat: 25 });
    await until(() => server.pings >= 8);
    expect(downs).toEqual([]);
    server.answersPings = false;
    expect(await until(() => downs[0])).toBe('it has stopped answering pings');
    await until(() => server.links === 2);
  });
});
