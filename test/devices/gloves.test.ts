import { box, Camera, Mesh } from 'cyclorama';
import { DrawnHand, Hands, Recorder, replay } from 'cyclorama/devices';
import { Grabbable, Hand, Input } from 'cyclorama/input';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pinchHandPose } from '../../node_modules/iwer/lib/device/configs/hand/pinch.js';
import { pointHandPose } from '../../node_modules/iwer/lib/device/configs/hand/point.js';
import { relaxedHandPose } from '../../node_modules/iwer/lib/device/configs/hand/relaxed.js';
import { bendsOf, curlsOf, jointsOf } from '../../src/devices/gloves/skeleton.ts';
import { immersionOf } from '../../src/display/immersion.ts';
import { gesturesOf, NO_GESTURES } from '../../src/display/xr/gestures.ts';
import { FINGERS, jointAt } from '../../src/display/xr/joints.ts';
import { expectNear } from '../core/checks.ts';
import { CAVE_ROLES, handSource, labEngine } from './hand-source.ts';

const POSES = {
  flat: [0, 0, 0, 0, 0],
  fist: [1, 1, 1, 1, 1],
  point: [0.8, 0, 1, 1, 1],
  pinch: [0.45, 0.55, 0.15, 0.1, 0.1],
  middlePinch: [0.45, 0.05, 0.6, 0.3, 0.1],
};
const doing = (gestures) =>
  Object.keys(gestures)
    .filter((name) => gestures[name])
    .join();
const even = (curls) => curls.flatMap((curl) => [curl, curl]);
const iwer = ({ jointTransforms }) =>
  Float32Array.from(Object.values(jointTransforms).flatMap((joint) => joint.offsetMatrix));

/** The gestures that come and go as a hand moves evenly through some poses. */
function through(...poses) {
  const seen = [];
  let gestures = NO_GESTURES;
  for (const [at, to] of poses.slice(1).entries()) {
    for (let step = 0; step <= 50; step++) {
      const curls = poses[at].map((from, finger) => from + ((to[finger] - from) * step) / 50);
      gestures = gesturesOf(jointsOf(even(curls), 'right'), gestures);
      if (seen.at(-1) !== doing(gestures)) seen.push(doing(gestures));
    }
  }
  return seen;
}

describe('the hand model', () => {
  test('bones keep their lengths, lie along their joints’ -Z, and mirror for the left hand', () => {
    const flat = jointsOf(even(POSES.flat), 'right');
    const bone = (joints, joint) => jointAt(joints, joint + 1).sub(jointAt(joints, joint));
    const bends = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 10, maxLength: 10 });
    const holds = (given) => {
      const [right, left] = [jointsOf(given, 'right'), jointsOf(given, 'left')];
      for (const joint of Object.values(FINGERS).flatMap((chain) => chain.slice(0, -1))) {
        const length = bone(flat, joint).length();
        expectNear(
          bone(right, joint).toArray(),
          [...right.slice(16 * joint + 8, 16 * joint + 11)].map((z) => -z * length),
          1e-5,
        );
        expectNear(
          jointAt(left, joint).toArray(),
          jointAt(right, joint).multiply({ x: -1, y: 1, z: 1 }).toArray(),
          1e-6,
        );
      }
    };
    fc.assert(fc.property(bends, holds), { seed: 9, numRuns: 40 });
  });

  test("iwer's hands have the curls that they look to have, and are the same gestures when rebuilt from their bends", () => {
    const [relaxed, point, pinch] = [relaxedHandPose, pointHandPose, pinchHandPose].map((pose) => bendsOf(iwer(pose)));
    expect(Math.max(...curlsOf(relaxed))).toBeLessThan(0.25);
    expect(curlsOf(point).slice(1).map(Math.round)).toEqual([0, 1, 1, 1]);
    const rebuilt = [relaxed, point, pinch].map((bends) => jointsOf(bends, 'left'));
    expect(rebuilt.map((joints) => doing(gesturesOf(joints, NO_GESTURES)))).toEqual(['', 'point', 'pinch']);
    // iwer's hand is a left one. Each fingertip is within 15 mm of its own.
    const theirs = iwer(pointHandPose);
    for (const tip of [9, 14, 19, 24]) {
      const way = jointAt(theirs, tip).sub(jointAt(theirs, 0));
      const local = [0, 4, 8].map((axis) => way.dot({ x: theirs[axis], y: theirs[axis + 1], z: theirs[axis + 2] }));
      expectNear(jointAt(rebuilt[1], tip).toArray(), local, 0.015);
    }
  });

  test.each(['fist', 'point', 'pinch', 'middlePinch'])('a hand goes to a %s and back by no other gesture', (name) => {
    expect(through(POSES.flat, POSES[name], POSES.flat)).toEqual(['', name, '']);
  });

  test('a thumb that is out, or half in, still points and makes a fist', () => {
    for (const thumb of [0, 0.3, 0.6, 1]) {
      expect(through(POSES.flat, [thumb, 0, 0.9, 0.9, 0.9])).toEqual(['', 'point']);
      expect(through(POSES.flat, [thumb, 0.8, 0.8, 0.8, 0.8])).toEqual(['', 'fist']);
    }
  });

  test.each(['fist', 'point', 'pinch'])('a %s that trembles where it began does not let go', (name) => {
    const part = (share) => POSES[name].map((curl) => curl * share);
    let share = 0;
    while (through(POSES.flat, part(share)).length < 2) share += 0.02;
    expect(through(POSES.flat, part(share), part(share - 0.05), part(share), part(share - 0.05))).toEqual(['', name]);
  });
});

/** 5DT's order for 14 has a sensor between each two fingers. */
const LAYOUTS = {
  5: [[0], [1], [2], [3], [4]],
  10: [0, 2, 4, 6, 8].map((near) => [near, near + 1]),
  14: [0, 3, 6, 9, 12].map((near) => [near, near + 1]),
};

async function gloved(sensors = 5, filed = {}) {
  const fingers = LAYOUTS[sensors];
  const glove = { device: 'G', sensor: 0, fingers: LAYOUTS[5], open: null, closed: null, ...filed };
  const source = handSource({ wand: { tracker: CAVE_ROLES.wand.tracker, buttons: null, stick: null, glove } });
  const made = await labEngine(source);
  /** Each sensor has a narrow range of its own, as real ones do. */
  const wear = (curls, gain = 0.2) => {
    const curlAt = (channel) => curls[fingers.findIndex((own) => own.includes(channel))] ?? 0;
    const channels = Array.from({ length: sensors }, (_, at) => 0.3 + 0.02 * at + gain * curlAt(at));
    made.lab.publish({ kind: 'analog', device: 'G', sensor: 0, channels });
    made.engine.step(1 / 60);
    return made.engine.get(Hands).right;
  };
  return { ...made, source, wear, hands: made.engine.get(Hands) };
}

test.each([5, 10, 14])(
  'a glove of %i sensors works before it is calibrated, once it has opened and closed',
  async (count) => {
    const { wear } = await gloved(count);
    expect(wear(POSES.flat)).toMatchObject({ source: 'glove', calibrated: false, curls: POSES.flat });
    expect(wear([0.02, 0.02, 0.02, 0.02, 0.02]).gestures).toEqual(NO_GESTURES);
    for (const name of ['fist', 'point', 'flat', 'pinch']) {
      const { gestures, curls } = wear(POSES[name]);
      expect(doing(gestures)).toBe(name === 'flat' ? '' : name);
      expectNear(curls, POSES[name], 1e-9);
    }
  },
);

test('the zeros that a starting server gives are not taken for a flat hand', async () => {
  const { lab, wear } = await gloved();
  lab.publish({ kind: 'analog', device: 'G', sensor: 0, channels: [0.3, 0, 0, 0, 0] });
  expect(wear(POSES.flat).curls).toEqual(POSES.flat);
});

test('a calibration turns falling readings the right way up, and is saved and loaded', async () => {
  const { hands, wear } = await gloved();
  wear(POSES.flat, -0.05);
  expect(hands.calibrate('right', 'open')).toBe(false);
  wear(POSES.fist, -0.05);
  expect(hands.calibrate('right', 'closed')).toBe(true);
  const saved = JSON.parse(JSON.stringify(hands.saveCalibration()));
  const [loaded, filed] = [await gloved(), await gloved(5, saved.right)];
  loaded.hands.loadCalibration(saved);
  expect(() => loaded.hands.loadCalibration({ right: { open: [1], closed: [] } })).toThrow(/calibration.right/);
  for (const put of [wear, loaded.wear, filed.wear]) {
    const { curls, calibrated } = put([0.25, 0.5, 0.75, 2, -1], -0.05);
    expectNear(curls, [0.25, 0.5, 0.75, 1, 0], 1e-9);
    expect(calibrated).toBe(true);
  }
});

test('a calibration with no glove, no movement or a dead sensor says so', async () => {
  const { engine, hands, wear } = await gloved();
  expect(() => hands.calibrate('right', 'open')).toThrow(/nothing senses the right hand/);
  const take = (closed) => [
    wear(POSES.flat),
    hands.calibrate('right', 'open'),
    wear(closed),
    hands.calibrate('right', 'closed'),
  ];
  expect(() => take(POSES.flat)).toThrow(/read the same/);
  expect(hands.saveCalibration()).toEqual({});
  take([1, 1, 1, 1, 0]);
  expect(engine.reporter.reports.map(({ message }) => message).join()).toMatch(/"little" read the same/);
  expect(doing(wear([1, 1, 1, 1, 0]).gestures)).toBe('fist');
});

test('a glove is drawn at its tracked hand, keeps hold from pinch to fist, and lets go when its link drops', async () => {
  const { engine, world, source, lab, wear } = await gloved();
  world.spawn({ position: [0, 1.6, 3] }, Camera());
  source.pose(1, [0.3, 1.2, -0.4]);
  for (const pose of [POSES.flat, POSES.fist, POSES.flat]) wear(pose);
  const { wand } = immersionOf(engine);
  const model = world.find('right glove');
  expect(model.parent).toBe(wand);
  const ball = world.spawn({ position: wand.worldPosition }, Mesh({ geometry: box(0.1) }), Grabbable());
  const lowest = () => Math.min(...model.children.map(({ position }) => position[1]));
  const flat = lowest();
  for (const pose of [POSES.flat, POSES.pinch, POSES.fist]) wear(pose);
  expect([wand.get(Hand).held, engine.get(Input).released('grab'), lowest() < flat - 0.02]).toEqual([
    ball,
    false,
    true,
  ]);
  lab.publish({ kind: 'status', device: 'G', sensor: 0, state: 'silent', message: '' });
  engine.step(1 / 60);
  expect([wand.get(Hand).held, engine.get(Hands).right, model.alive]).toEqual([null, null, false]);
});

test('a replayed glove makes gestures, and bends a DrawnHand', async () => {
  const live = await gloved();
  const recorder = new Recorder(live.lab, { start: 0 });
  for (const [time, channels] of [POSES.flat, POSES.point, POSES.flat].entries())
    live.lab.publish({ kind: 'analog', device: 'G', sensor: 0, channels, time });
  let time = 0;
  const source = replay(recorder.stop(), { clock: () => time });
  const { engine, world } = await labEngine(source, { actions: { aim: { bindings: ['rightHand/point'] } } });
  const node = world.spawn({}, DrawnHand());
  const aims = [0.5, 1.5].map((now) => {
    time = now;
    source.update();
    engine.step(1 / 60);
    return engine.get(Input).down('aim');
  });
  expect([aims, world.find('right glove').parent]).toEqual([[false, true], node]);
});
