import { describe, expect, it } from 'vitest';
import { describeDevices, Recorder, Recording, replay } from '../../src/devices/index.ts';
import { listenTo } from './listening.ts';

const { roles } = describeDevices({
  head: { device: 'T', offset: [0, -0.1, 0] },
  wand: { device: 'T', sensor: 1, buttons: 'W' },
  leftHand: { glove: { device: 'G', fingers: [0, [1, 2], 3, 4, []] } },
});
const REPORTS = [
  { kind: 'pose', device: 'T', sensor: 0, time: 0, position: [0.1, 1 / 3, -5e6], rotation: [0, 0, 0, 1] },
  { kind: 'analog', device: 'G', sensor: 0, time: 0.25, channels: [1, 2] },
  { kind: 'status', device: 'T', sensor: 0, time: 0.5, state: 'lost', message: 'T/0 is lost' },
  { kind: 'force', device: 'P', time: 0.75, force: [0, 2, 0] },
  { kind: 'button', device: 'W', sensor: 0, time: 1, button: 2, pressed: true },
];
const later = (reports, by, speed = 1) => reports.map((report) => ({ ...report, time: by + report.time / speed }));

function recorded() {
  const listen = (listener) => {
    for (const report of later(REPORTS, 1000)) listener(report);
    return () => {};
  };
  return new Recorder({ roles, listen }, { start: 1000 }).stop();
}

function play(text, options) {
  let now = 50;
  const source = replay(text, { ...options, clock: () => now });
  const heard = [];
  source.listen((report) => heard.push(report));
  heard.length = 0;
  return (time) => {
    now = 50 + time;
    source.update();
    return heard.splice(0);
  };
}

describe('a recording', () => {
  it('keeps roles and every kind of report exactly', () => {
    for (const ending of ['\n', '\r\n', '\r', '\n\n'])
      expect({ ...new Recording(recorded().replaceAll('\n', ending)) }).toEqual({ roles, reports: REPORTS });
  });

  it('plays by a given clock at a given speed, and then goes offline', () => {
    const at = play(recorded(), { speed: 2 });
    expect(at(0.3)).toEqual(later(REPORTS.slice(0, 3), 50, 2));
    expect(at(0.374)).toEqual([]);
    const rest = at(0.5);
    expect(rest.slice(0, 2)).toEqual(later(REPORTS.slice(3), 50, 2));
    expect(rest.slice(2).map(({ device, state }) => `${device} ${state}`)).toEqual(
      ['T', 'G', 'P', 'W', 'Replay'].map((name) => `${name} offline`),
    );
    expect(at(99)).toEqual([]);
  });

  it('lets go of buttons when it loops, and makes up no missed rounds', () => {
    const at = play(recorded(), { loop: true });
    at(1);
    expect(at(1.1)).toMatchObject([{ button: 2, pressed: false }, { kind: 'pose' }]);
    expect(at(1e6).length).toBeLessThan(11);
  });

  it('plays what it has, wherever it is cut off after its header', () => {
    const text = recorded();
    for (let length = text.indexOf('\n'); length <= text.length; length++) {
      const whole = text.slice(0, length + 1).split('\n').length - 2;
      expect(new Recording(text.slice(0, length)).reports).toEqual(REPORTS.slice(0, whole));
    }
  });

  it.each([
    ['"version":1', '"version":2', /^take: line 1: version: 2 is not valid/],
    ['"channels":[1,2]', '"channels":[1,', /^take: line 3: not valid JSON/],
    ['[0.1,', '[null,', /^take: line 2: position: .* Give 3 numbers/],
    ['T/0 is', '\\u001b[2J', /^take: line 4: message/],
    ['"pressed":true}', '"pressed":true,}', /^take: line 6: not valid JSON/],
    ['"kind":"force"', '"kind":"smell"', /^take: line 5: kind: "smell"/],
    ['"x":0', '"x":-1', /^take: line 1: wand.stick.x/],
    ['cyclorama-recording', 'other', /not a recording/],
  ])('names the line where %s is %s', (good, bad, message) => {
    expect(() => new Recording(recorded().replace(good, bad), 'take')).toThrow(message);
  });

  it("is a source like any other, with its own roles and not the file's units", async () => {
    const sources = [{ replay: new Recording(recorded()), speed: 100, room: [1, 0, 0] }];
    const { source, next } = listenTo({ units: 'mm', sources });
    expect(source.roles).toEqual(roles);
    expect((await next({ kind: 'pose' }, 3)).position).toEqual([1.1, 1 / 3, -5e6]);
  });
});
