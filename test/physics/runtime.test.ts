import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as At from '../../src/physics/jolt/layout.ts';
import { MEGABYTE, startJolt } from '../../src/physics/jolt/runtime.ts';
import { JOLT_VERSION } from '../../src/physics/snapshot-format.ts';
import { Space } from '../../src/physics/space.ts';
import { stage } from './kit.ts';

test("what is read from Jolt's heap is what its calls give", async () => {
  const runtime = await startJolt(256 * MEGABYTE);
  const { api, scratch, bodies } = new Space(runtime, { maxBodies: 16, maxContacts: 64 }, () => {});
  const settings = new api.BodyCreationSettings(
    new api.SphereShape(2),
    new api.RVec3(1, 2, 3),
    new api.Quat(0.5, -0.5, 0.5, 0.5),
    api.EMotionType_Dynamic,
    1,
  );
  Object.assign(settings, {
    mFriction: 0.25,
    mRestitution: 0.75,
    mUserData: 1234,
    mLinearVelocity: scratch.xyz(4, 5, 6),
    mAngularVelocity: scratch.xyz(7, 8, 9),
  });
  bodies.CreateBody(settings);
  const body = bodies.CreateBody(settings);
  const [address, motion] = [body, body.GetMotionProperties()].map(api.getPointer);
  const floats = (at, count = 3) => [...api.HEAPF32.subarray(at / 4, at / 4 + count)];
  const word = (at) => api.HEAP32[at / 4];
  expect([At.BODY_POSITION, At.BODY_LOW, At.BODY_HIGH].map((at) => floats(address + at))).toEqual([
    [1, 2, 3],
    [-1, 0, 1],
    [3, 4, 5],
  ]);
  expect(floats(address + At.BODY_ROTATION, 4)).toEqual([0.5, -0.5, 0.5, 0.5]);
  expect([At.BODY_FRICTION, At.BODY_RESTITUTION].flatMap((at) => floats(address + at, 1))).toEqual([0.25, 0.75]);
  expect([At.BODY_MOTION, At.BODY_USER_DATA, At.BODY_ID].map((at) => word(address + at))).toEqual([
    motion,
    1234,
    body.GetID().GetIndexAndSequenceNumber(),
  ]);
  expect([At.MOTION_VELOCITY, At.MOTION_SPIN].flatMap((at) => floats(motion + at))).toEqual([4, 5, 6, 7, 8, 9]);
  expect(floats(motion + At.MOTION_INVERSE_MASS, 1)).toEqual([body.GetMotionProperties().GetInverseMass()]);
  expect([word(address + At.BODY_LAYER), api.HEAPU8[address + At.BODY_MOTION_TYPE]]).toEqual([1, At.DYNAMIC]);
  expect(word(motion + At.MOTION_AWAKE_INDEX)).toBe(-1);
  bodies.AddBody(body.GetID(), api.EActivation_Activate);
  expect(word(motion + At.MOTION_AWAKE_INDEX)).toBe(0);

  const offsetOf = (owner, member) => api.getPointer(owner[member]) - api.getPointer(owner);
  const manifold = Object.assign(new api.ContactManifold(), { mPenetrationDepth: 0.5 });
  const members = ['mBaseOffset', 'mWorldSpaceNormal', 'mSubShapeID1', 'mRelativeContactPointsOn1'];
  expect(members.map((member) => offsetOf(manifold, member))).toEqual([
    At.MANIFOLD_BASE,
    At.MANIFOLD_NORMAL,
    At.MANIFOLD_PART,
    At.MANIFOLD_POINT_COUNT,
  ]);
  expect(floats(api.getPointer(manifold) + At.MANIFOLD_DEPTH, 1)).toEqual([0.5]);
});

test('snapshots name the version of Jolt that is pinned', () => {
  expect(JSON.parse(readFileSync('package.json', 'utf8')).devDependencies['jolt-physics']).toBe(JOLT_VERSION);
});

test('threads start only once enough is awake', async () => {
  const { engine, crate, sim } = await stage();
  const threadsWith = async (count) => {
    for (let i = 0; i < count; i++) crate([i * 2, count, 0]);
    await engine.ready();
    return sim.statistics.threads;
  };
  expect(await threadsWith(50)).toBe(0);
  expect(await threadsWith(600)).toBe(Math.min(process.getBuiltinModule('node:os').availableParallelism() - 1, 7));
});
