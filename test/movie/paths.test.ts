import { box, Camera, createEngine, Mesh, UNSAVED } from 'cyclorama';
import { TourCamera } from 'cyclorama/cameras';
import { record, replay } from 'cyclorama/replay';
import { PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { pageFor } from '../../src/cli/movie/page-size.ts';
import { cameraPath, turntable } from '../../src/movie/paths.ts';
import { Slide } from '../../src/present/components.ts';
import { direct } from '../../src/viewer/record/direction.ts';

const near = (numbers) => numbers.map((value) => expect.closeTo(value, 6));
const ahead = ({ rotation }) => new Vector3(0, 0, -1).applyQuaternion(rotation).toArray();

async function scene() {
  const engine = await createEngine({ cache: false });
  engine.world.spawn({ position: [10, 0, 0] }, Mesh({ geometry: box(8, 1, 1) }));
  const plan = (shot = {}) => direct({ engine, authored: false }, shot, 2);
  return { engine, world: engine.world, plan };
}

describe('camera paths', () => {
  it('pass each point at its time, wait there, and stay at the end', async () => {
    const { world } = await scene();
    const usual = world.spawn({}, Camera({ fov: 33 }));
    const lookout = world.spawn({ position: [0, 9, 0] }, Camera({ fov: 70 }));
    const points = [
      { eye: [0, 0, 5], target: [0, 0, 0] },
      { eye: [5, 0, 0], target: [0, 0, 0], time: 1, wait: 2 },
      { node: lookout },
    ];
    const path = cameraPath(points);
    const places = [0, 1, 3, 4.5, 6, 99].map((time) => path.at(time, usual).position.toArray());
    expect(places).toEqual(
      [
        [0, 0, 5],
        [5, 0, 0],
        [5, 0, 0],
        [2.5, 4.5, 0],
        [0, 9, 0],
        [0, 9, 0],
      ].map(near),
    );
    expect(ahead(path.at(2, usual))).toEqual(near([-1, 0, 0]));
    expect([path.duration, path.at(0, usual).lens.fov, path.at(6, usual).lens.fov]).toEqual([6, 33, 70]);
    expect(cameraPath(points, { duration: 12 }).at(9, usual).position.toArray()).toEqual(near([2.5, 4.5, 0]));
  });

  it('turn evenly about a target', async () => {
    const usual = (await scene()).world.spawn({}, Camera());
    const shot = turntable({ eye: [1, 3, 4], target: [1, 0, 0], duration: 4 }).at(1, usual);
    expect([shot.position.toArray(), ahead(shot)]).toEqual([near([5, 3, 0]), near([-0.8, -0.6, 0])]);
  });

  it.each([
    [[], 'a list of 1 to'],
    [[{ eye: [0, 0, 1] }], 'path[0]: it says neither'],
    [[{ eye: [0, 0, 1], target: [0, 0, 1] }], 'the eye is at the target'],
    [[2, 1].map((time) => ({ time, eye: [0, 0, 1], target: [0, 0, 0] })), 'path[1]: its time, 1, is before'],
  ])('refuse %j', (points, message) => expect(() => cameraPath(points)).toThrow(message));
});

describe('the camera that render chooses', () => {
  it('goes round a bare model, which fills the picture and never leaves it', async () => {
    const { engine, plan } = await scene();
    const { camera, path, duration } = plan();
    expect([camera, duration]).toEqual(['turntable', 8]);
    let widest = 0;
    for (let time = 0; time < 8; time += 0.1) {
      const { position, rotation, lens } = path.at(time, engine.observer.camera);
      const eye = new PerspectiveCamera(lens.fov, 2, lens.near, lens.far);
      eye.matrixWorldInverse.compose(position, rotation, new Vector3(1, 1, 1)).invert();
      for (let corner = 0; corner < 8; corner++) {
        const point = new Vector3(corner & 1 ? 6 : 14, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5).project(eye);
        expect(Math.abs(point.z)).toBeLessThan(1);
        widest = Math.max(widest, Math.abs(point.x), Math.abs(point.y));
      }
    }
    expect(widest).toBeGreaterThan(0.85);
    expect(widest).toBeLessThan(1);
  });

  it("is the scene's only one, else its viewpoints, its slides, or its own tour", async () => {
    const choices = [];
    for (let count = 1; count <= 4; count++) {
      const { engine, world, plan } = await scene();
      const parts = [[], [], [Slide({ seconds: 2 })], [TourCamera({ travel: 1, wait: 1 })]].slice(0, count);
      for (const more of parts) engine.observer.camera = world.spawn({}, Camera(), ...more);
      const { camera, duration } = plan();
      choices.push(`${camera} ${duration}`);
    }
    expect(choices).toEqual(['camera 8', 'viewpoints 6', 'slides 2', 'camera 6']);
  });

  it('obeys the flags, and names what is missing', async () => {
    const { world, plan } = await scene();
    world.spawn({ name: 'gate' });
    const path = (...names) => ({ path: { points: names.map((node) => ({ node })) } });
    expect(plan({ eye: [0, 0, 9], duration: 2 })).toEqual({ camera: 'camera', duration: 2 });
    expect(plan(path('gate', 'gate'))).toMatchObject({ camera: 'path', duration: 3 });
    expect(() => plan(path('gate', 'moat'))).toThrow('no node is named "moat"');
    expect(() => plan({ tour: true })).toThrow('no slides or viewpoints');
  });
});

describe('a recorded run', () => {
  /** For 3 s, in which Ann goes along X at a metre a second. */
  async function watched(viewpoints) {
    const live = await scene();
    const eye = live.world.spawn({ tags: [UNSAVED] }, Camera());
    for (let i = 0; i < viewpoints; i++) live.world.spawn({}, Camera({ viewpoint: true }));
    live.engine.on('update', ({ time }) => eye.setPosition(time, 2, 0));
    const recording = record(live.engine, { self: 'Ann' });
    for (let i = 0; i < 12; i++) live.engine.step(0.25);
    recording.stop();
    const watching = await scene();
    await replay(watching.engine, recording.bytes());
    return watching;
  }

  it('is filmed to its end, whatever the camera', async () => {
    const [bare, viewed] = [await watched(0), await watched(2)];
    viewed.engine.step(1);
    expect([bare.plan(), viewed.plan()]).toMatchObject([
      { camera: 'turntable', duration: 3, path: { duration: 3 } },
      { camera: 'viewpoints', duration: 2, path: { duration: 2 } },
    ]);
  });

  it("is seen through a person's eyes", async () => {
    const { engine, plan } = await watched(0);
    expect(plan({ camera: 'Ann', fov: 33 })).toEqual({ camera: 'camera', duration: 3 });
    engine.step(2);
    const { camera } = engine.observer;
    expect([camera.worldPosition, camera.get(Camera).fov]).toEqual([[2, 2, 0].map((v) => expect.closeTo(v, 3)), 33]);
  });
});

it('a large movie is laid out on a page of about 720 lines, and still has its exact size', () => {
  expect([pageFor(640, 360), pageFor(1920, 1080), pageFor(2160, 3840)]).toEqual([
    { size: [640, 360], scale: 1 },
    { size: [1280, 720], scale: 1.5 },
    { size: [720, 1280], scale: 3 },
  ]);
  for (let height = 700; height < 4400; height += 37) {
    const { size, scale } = pageFor(4001, height);
    expect([size.map((side) => Math.round(side * scale)), scale <= 4]).toEqual([[4001, height], true]);
  }
});
