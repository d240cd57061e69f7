import type Jolt from 'jolt-physics';
import type { Vec3 } from '../../stages/setting.ts';
import { type Contender, FLOOR, FRICTION, type Make, STEP } from '../scene.ts';

/** As its examples do it, but that poses come straight from its heap, which is the quickest way. */
function pile(api: typeof Jolt, places: readonly Vec3[], threads: number): Contender {
  const pairs = new api.ObjectLayerPairFilterTable(2);
  const trees = new api.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [0, 1]) {
    pairs.EnableCollision(layer, 1);
    trees.MapObjectToBroadPhaseLayer(layer, new api.BroadPhaseLayer(layer));
  }
  const jolt = new api.JoltInterface(
    Object.assign(new api.JoltSettings(), {
      // The most that its fixed heap holds.
      mMaxContactConstraints: 20_000,
      mMaxWorkerThreads: threads,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: trees,
      mObjectVsBroadPhaseLayerFilter: new api.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2),
    }),
  );
  const bodies = jolt.GetPhysicsSystem().GetBodyInterface();
  const add = (shape: Jolt.Shape, place: Vec3, moves: boolean): number => {
    const motion = moves ? api.EMotionType_Dynamic : api.EMotionType_Static;
    const settings = new api.BodyCreationSettings(
      shape,
      new api.RVec3(...place),
      api.Quat.prototype.sIdentity(),
      motion,
      Number(moves),
    );
    // The scene has no drag, and of these engines only Jolt adds some by default.
    settings.mLinearDamping = 0;
    const body = bodies.CreateBody(Object.assign(settings, { mFriction: FRICTION, mAllowSleeping: false }));
    bodies.AddBody(body.GetID(), api.EActivation_Activate);
    return api.getPointer(body) / 4;
  };
  add(new api.BoxShape(new api.Vec3(FLOOR[0] / 2, FLOOR[1] / 2, FLOOR[2] / 2), 0.05), [0, -FLOOR[1] / 2, 0], false);
  const cube = new api.BoxShape(new api.Vec3(0.5, 0.5, 0.5), 0.05);
  const addresses = places.map((place) => add(cube, place, true));
  jolt.GetPhysicsSystem().OptimizeBroadPhase();
  const poses = new Float64Array(places.length * 7);
  const step = (): void => {
    jolt.Step(STEP, 1);
    const floats = api.HEAPF32;
    for (let body = 0; body < addresses.length; body++)
      for (let i = 0; i < 7; i++) poses[body * 7 + i] = floats[addresses[body] + (i < 3 ? i : i + 1)];
  };
  return { step, poses, threads };
}

export const jolt: Make = async (places) => pile(await (await import('jolt-physics')).default(), places, 0);

export const joltSimd: Make = async (places, threads) =>
  pile(await (await import('jolt-physics/wasm-multithread')).default(), places, threads);
