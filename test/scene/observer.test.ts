import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { World } from '../../src/core/world.ts';
import { Camera, Environment } from '../../src/scene/components.ts';
import { Observer } from '../../src/scene/observer.ts';
import { planesOf } from '../../src/scene/view.ts';
import { codeOf, expectNear } from '../core/checks.ts';

function observed() {
  const world = new World();
  return { world, observer: new Observer(world) };
}

describe('the observer', () => {
  test("takes the chosen camera, else the program's first, else a file's", () => {
    const { world, observer } = observed();
    expect([observer.camera, observer.views(1)]).toEqual([null, []]);
    const viewpoint = world.spawn({}, Camera({ viewpoint: true }));
    expect(observer.camera).toBe(viewpoint);
    const [first, second] = [world.spawn({}, Camera()), world.spawn({}, Camera())];
    expect(observer.camera).toBe(first);
    observer.camera = second;
    expect(observer.camera).toBe(second);
    second.destroy();
    expect(observer.camera).toBe(first);
    expect(codeOf(() => (observer.camera = world.spawn()))).toBe('not-a-camera');
  });

  test('takes its exposure from the latest environment that is shown', () => {
    const { world, observer } = observed();
    expect(observer.exposure).toBe(1);
    world.spawn({}, Environment({ exposure: 2 }));
    const latest = world.spawn({}, Environment({ exposure: 3 }));
    expect(observer.exposure).toBe(3);
    expect(latest.override(Environment, { exposure: 4 }) && observer.exposure).toBe(4);
    latest.visible = false;
    expect(observer.exposure).toBe(2);
  });

  test("fits each view to its viewport, and ignores the camera's scale", () => {
    const { world, observer } = observed();
    const camera = world.spawn({ position: [1, 2, 3], scale: 5 }, Camera({ fov: 90 }));
    const map = world.spawn({}, Camera({ projection: 'orthographic', height: 10 }));
    observer.setViews([{}, { camera: map, viewport: [0, 0, 0.25, 1] }]);
    const [main, inset] = observer.views(2);
    expectNear([main.left, main.top, inset.right, inset.top], [-2, 1, 2.5, 5]);
    expectNear(main.pose.elements, camera.setScale(1).worldMatrix);
    expect(codeOf(() => observer.setViews([{ viewport: [0, 0, 640, 480] }]))).toBe('invalid-value');
  });

  test('bounds an off-axis view by its own planes, about an origin that follows the eye', () => {
    const { world, observer } = observed();
    const camera = world.spawn({ position: [1e7, 0, 0] }, Camera({ near: 1, far: 10 }));
    observer.setViews([{ frustum: { left: 0.5, right: 1, bottom: -1, top: 0 } }]);
    observer.follow(observer.views(1)[0]);
    const planes = planesOf(observer.views(1)[0], observer.origin);
    const sees = (point) => planes.every((plane) => plane.distanceToPoint(new Vector3(...point)) > 0);
    expect(sees([3, -2, -4])).toBe(true);
    const outside = [
      [1.9, -2, -4],
      [4.1, -2, -4],
      [3, 0.1, -4],
      [3, -4.1, -4],
      [0.6, -0.4, -0.8],
      [9, -6, -12],
    ];
    expect(outside.filter(sees)).toEqual([]);
    camera.setPosition(1e7 + 1, 0, 0);
    observer.follow(observer.views(1)[0]);
    expect(observer.origin).toEqual([1e7, 0, 0]);
  });
});
