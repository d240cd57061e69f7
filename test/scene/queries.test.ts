import { describe, expect, test } from 'vitest';
import { World } from '../../src/core/world.ts';
import { geometry } from '../../src/geometry/geometry.ts';
import { box, plane } from '../../src/geometry/primitives.ts';
import { raycast } from '../../src/picking/raycast.ts';
import { Mesh } from '../../src/scene/components.ts';
import { boundsOf, measure } from '../../src/scene/measure.ts';
import { expectNear } from '../core/checks.ts';

const cube = Mesh({ geometry: box(1) });

describe('measure', () => {
  test('counts each shown instance, scaled, mirrored or sheared', () => {
    const world = new World();
    world.spawn({ scale: [-2, 3, 4] }, cube);
    world.spawn({ parent: world.spawn({ visible: false }), position: [50, 0, 0] }, cube);
    const slope = world.spawn(
      { matrix: [1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1] },
      Mesh({ geometry: plane() }),
    );
    const { nodes, triangles, area, bounds } = measure(world);
    expect([nodes, triangles]).toEqual([4, 14]);
    expectNear([area, ...bounds.min, ...bounds.max], [52 + Math.SQRT2, -1, -1.5, -2, 10.5, 1.5, 2]);
    expect(measure(slope)).toMatchObject({ nodes: 1, triangles: 2 });
  });

  test('is exact around a turned mesh, where boundsOf is loose', () => {
    const shape = geometry({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
    const node = new World().spawn({}, Mesh({ geometry: shape })).rotateZ(Math.PI / 4);
    expectNear([measure(node).bounds.max[1], boundsOf(node).max[1]], [Math.SQRT1_2, Math.SQRT2]);
  });

  test('leaves out private overrides, and nodes whose transform is not a number', () => {
    const world = new World();
    expect([measure(world).bounds, boundsOf(world)]).toEqual([null, null]);
    world.spawn({}, cube).override({ visible: false, position: [9, 9, 9] });
    world.spawn({}, cube).setPosition(Number.NaN, 0, 0);
    expect(measure(world)).toMatchObject({ area: 6, bounds: { max: [0.5, 0.5, 0.5] } });
  });
});

describe('raycast', () => {
  test('finds the nearest surface as it is drawn, in metres', () => {
    const world = new World();
    const far = world.spawn({ position: [1e7, 0, -10], scale: [-4, 4, 4] }, cube);
    const near = world.spawn({ position: [1e7, 0, -3] }, cube).rotateY(Math.PI / 4);
    const cast = () => raycast(world, [1e7 + 0.1, 0, 0], [0, 0, -5]);
    expect(cast().node).toBe(near);
    expect(cast().distance).toBeCloseTo(3 - Math.SQRT1_2 + 0.1, 6);
    near.override({ visible: false });
    expect(cast().node).toBe(far);
    expect(cast().point[2]).toBeCloseTo(-8, 6);
    expect(raycast(world, [1e7, 0, 0], [0, 0, 1])).toBe(null);
  });
});
