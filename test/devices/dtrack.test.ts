import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { frameOrder, readFrame } from '../../src/devices/dtrack/frames.ts';
import { describeDevices } from '../../src/devices/file/check.ts';
import { dtrackSender, listenTo, near, until } from './listening.ts';
import { dtrackFrame } from './mocks.ts';

const LEVEL = '[1 0 0 0 1 0 0 0 1]';

describe("DTrack's text", () => {
  it('has millimetres, and matrices by columns', () => {
    // The body's X points along Y: a quarter turn about Z.
    const frame = readFrame(
      'fr 21753\r\nts 39596.024831\r\n6dcal 3\r\n6d 1 [2 1.000][326.848 -187.216 1109.503 0 0 90][0 1 0 -1 0 0 0 0 1]\r\n3d 1 [79 1.000][210 -90 0]\r\n\0',
    );
    expect(frame).toMatchObject({ counter: 21753, sent: 39596.024831, malformed: [] });
    expect(
      frame.things.map(({ device, id, pose }) => [device, id, near(pose.position), near(pose.rotation, 4)]),
    ).toEqual([
      ['body', 2, [0.326848, -0.187216, 1.109503], [0, 0, near([Math.SQRT1_2], 4)[0], near([Math.SQRT1_2], 4)[0]]],
      ['marker', 79, [0.21, -0.09, 0], [0, 0, 0, 1]],
    ]);
  });

  it('has the buttons of a Flystick that is not seen, past the first word too', () => {
    const [stick] = readFrame('6df2 2 1 [1 -1.000 34 2][0 0 0][0 0 0 0 0 0 0 0 0][-2147483647 2 0.25 -1.00]').things;
    expect(stick).toMatchObject({ device: 'flystick', id: 1, pose: null, axes: [0.25, -1] });
    expect(stick.buttons.flatMap((pressed, at) => (pressed ? at : []))).toEqual([0, 31, 33]);
  });

  it("has an older Flystick's hat as a stick", () => {
    const stickOf = (bits) => readFrame(`6df 1 [0 1.0 ${bits}][1 2 3 0 0 0]${LEVEL}`).things[0];
    expect(stickOf(0x01 | 0x20 | 0x40)).toMatchObject({ buttons: [true, false, false, false], axes: [-1, 1] });
    expect(stickOf(0x80 | 0x10).axes).toEqual([1, -1]);
  });

  it.each([
    `6d 2 [0 1][1 2 3]${LEVEL}`,
    '6d 1 [0 1][1 2 3][1 0 0 0 1',
    '6d 999999999999',
    `6d 1 [-1 1][1 2 3]${LEVEL}`,
    `6df2 1 1 [0 1 1e9 2][1 2 3]${LEVEL}[0 0 0]`,
  ])('loses only the line %s', (line) => {
    expect(readFrame(`${line}\n6dmt 1 [x]\n3d 1 [4 1][1 2 3]`)).toMatchObject({
      things: [{ id: 4 }],
      malformed: [line.split(' ')[0]],
    });
  });

  it('never gives a NaN, however it is damaged', () => {
    const things = [{ id: 0, position: [1, 2, 3] }];
    const text = dtrackFrame(1, { bodies: things, markers: things, flysticks: things });
    const edits = fc.array(
      fc.tuple(fc.nat(text.length), fc.constantFrom('', '[', ']', ' ', 'nan', '1e999', '-', '\n', '9')),
      { maxLength: 5 },
    );
    const property = fc.property(edits, (all) => {
      const frame = readFrame(all.reduce((so, [at, put]) => so.slice(0, at) + put + so.slice(at + 1), text));
      return frame.things
        .flatMap(({ pose, axes = [] }) => [...(pose?.position ?? []), ...(pose?.rotation ?? []), ...axes])
        .every(Number.isFinite);
    });
    fc.assert(property, { seed: 9, numRuns: 1000 });
  });

  it('is taken in order, and from a controller that starts again', () => {
    const taken = (...counters) => counters.filter(frameOrder());
    expect(taken(10, 12, 11, 12, 13)).toEqual([10, 12, 13]);
    expect(taken(5000, 1, 2)).toEqual([5000, 1, 2]);
    expect(taken(50, 1, 2, 3, 4, 5)).toEqual([50, 4, 5]);
  });
});

describe('a DTrack source', () => {
  it('listens on loopback unless it is told otherwise', () => {
    const bindOf = (source) => describeDevices({ sources: [source] }).sources[0].address.bind;
    const sources = [
      { dtrack: 5000 },
      { dtrack: '0.0.0.0:5000' },
      { dtrack: 5000, from: '192.0.2.1' },
      { dtrack: 5000, from: '127.0.0.1' },
    ];
    expect(sources.map(bindOf)).toEqual(['127.0.0.1', '0.0.0.0', '0.0.0.0', '127.0.0.1']);
  });

  it('reports bodies and Flysticks, what is lost, and what comes back', async () => {
    const sender = await dtrackSender();
    const { source, next, all, warnings } = listenTo({
      sources: [{ dtrack: sender.port, units: 'mm', up: 'z', lostAfter: 999, silentAfter: 999 }],
    });
    expect(source.roles).toMatchObject({
      head: { device: 'body' },
      wand: { buttons: { device: 'flystick' }, stick: { x: 0, y: 1 } },
    });
    const seen = { bodies: [{ id: 0, position: [100, 200, 1700] }], flysticks: [{ id: 0, position: [0, 0, 0] }] };
    let things = seen;
    sender.every(5, () => sender.send(things));
    expect(near((await next({ device: 'body', kind: 'pose' })).position)).toEqual([0.1, 1.7, -0.2]);
    things = { flysticks: [{ id: 0, quality: -1, position: [0, 0, 0], buttons: [false, true], axes: [0.5, 0] }] };
    expect((await next({ device: 'body', state: 'lost' })).message).toBe('body/0 is lost: the cameras do not see it');
    await next({ device: 'flystick', state: 'lost' });
    await sender.raw(Buffer.from([0xff, 0, 0x1b]));
    await until(() => warnings.length > 0);
    things = seen;
    await next({ device: 'body', state: 'live' });
    expect(all({ kind: 'button', button: 1 }).map(({ pressed }) => pressed)).toEqual([false, true, false]);
    expect(warnings).toEqual([`DTrack (127.0.0.1:${sender.port}): datagrams that are not DTrack's text are ignored`]);
  });

  it('ignores other senders, and says why it may be silent', async () => {
    const sender = await dtrackSender();
    const { next, all, warnings } = listenTo({
      sources: [{ dtrack: sender.port, from: '127.0.0.2', silentAfter: 0.1 }],
    });
    sender.every(5, () => sender.send({ bodies: [{ id: 0, position: [1, 2, 3] }] }));
    expect(await until(() => warnings[0])).toMatch(/another sender/);
    expect((await next({ state: 'silent' })).message).toContain(`give 0.0.0.0:${sender.port}`);
    expect(all({ kind: 'pose' })).toEqual([]);
  });

  it('waits for a port that is taken', async () => {
    const sender = await dtrackSender();
    sender.every(5, () => sender.send({}));
    const first = listenTo({ sources: [{ dtrack: sender.port }] });
    await first.next({ state: 'live' });
    const second = listenTo({ sources: [{ dtrack: sender.port }] });
    expect((await second.next({ state: 'offline' })).message).toMatch(/another program listens/);
    await first.source.close();
    await second.next({ state: 'live' });
  });
});
