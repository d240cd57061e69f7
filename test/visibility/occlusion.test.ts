import fc from 'fast-check';
import { Box3, Matrix4, Plane, Ray, Vector3 } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { geometry } from '../../src/geometry/geometry.ts';
import { box, cone, plane, sphere, torus } from '../../src/geometry/primitives.ts';
import { Look, Mesh } from '../../src/scene/components.ts';
import { material } from '../../src/scene/material.ts';
import { seeded } from '../core/checks.ts';
import { culledWorld, randomOf, viewFrom } from './kit.ts';

const cube = box(1, 1, 1);
const solid = material();
const square = geometry({ positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] });

/** Three steps, in one connected mesh that folds both ways. */
const stairs = geometry({
  positions: [0, 1, 2, 3, 4, 5, 6].flatMap((i) =>
    [-1, 1].flatMap((x) => [x, ((i + 1) >> 1) / 2 - 0.75, 0.75 - (i >> 1) / 2]),
  ),
  indices: [0, 2, 4, 6, 8, 10].flatMap((i) => [i, i + 1, i + 3, i, i + 3, i + 2]),
});

describe('in random scenes', () => {
  const shapes = [
    cube,
    cube,
    square,
    stairs,
    sphere(1, { segments: 8 }),
    torus(1, 0.4, { segments: 8 }),
    cone(1, 2, { segments: 6 }),
  ];
  const surfaces = [
    solid,
    solid,
    material({ doubleSided: true }),
    material({ opacity: 0.5 }),
    material({ alphaMode: 'mask' }),
  ];

  function randomScene(seed: number) {
    const { between, triple, turn, pick } = randomOf(seed);
    const scene = culledWorld();
    const triangles = [];
    for (let i = 0; i < 60; i++) {
      const size = i < 14 ? 7 : 0.8;
      const scale = triple(0.1 * size, size).map((side) => side * pick([1, 1, 1, -1]));
      const mesh = { geometry: pick(shapes), material: pick(surfaces) };
      const rotation = pick([turn(), [0, 0, 0, 1]]);
      const node = scene.world.spawn({ position: triple(-14, 14), rotation, scale }, Mesh(mesh));
      const matrix = new Matrix4().fromArray(node.worldMatrix);
      const { positions, indices } = mesh.geometry.values;
      const { opacity, alphaMode, doubleSided } = mesh.material.values;
      for (let at = 0; at < indices.length; at += 3) {
        const corners = [0, 1, 2].map((k) =>
          new Vector3().fromArray(positions, indices[at + k] * 3).applyMatrix4(matrix),
        );
        if (matrix.determinant() < 0) corners.reverse();
        triangles.push({ node, corners, hides: opacity === 1 && alphaMode !== 'mask', doubleSided });
      }
    }
    const orthographic = between(0, 1) < 0.25;
    const [left, bottom, across] = [between(-1.5, -0.2), between(-1, 0), orthographic ? 12 : 1];
    const view = viewFrom(triple(-12, 12), triple(-3, 3), {
      orthographic,
      near: pick([0.05, 0.5, 3]),
      ...{ left: left * across, right: (left + 2) * across, bottom: bottom * across, top: (bottom + 1) * across },
      clip: pick([[], [], [new Plane(new Vector3(...triple(-1, 1)).normalize(), 5)]]),
    });
    if (between(0, 1) < 0.25) view.pose.scale(new Vector3(-1, 1, 1));
    return { ...scene, triangles, view, between };
  }

  /** The depth of the nearest solid surface at a place on the view's window, by three's ray test. */
  function depthAt({ view, triangles }, x: number, y: number): number {
    const start = view.orthographic ? new Vector3(x, y, 0) : new Vector3();
    const step = view.orthographic ? new Vector3(0, 0, -1) : new Vector3(x, y, -1);
    const ray = new Ray(start, step.clone()).applyMatrix4(view.pose);
    const point = new Vector3();
    let nearest = Infinity;
    for (const { corners, hides, doubleSided } of triangles) {
      if (!hides || !ray.intersectTriangle(corners[0], corners[1], corners[2], !doubleSided, point)) continue;
      const depth = point.distanceTo(ray.origin) / step.length();
      if (depth >= view.near && view.clip.every((side) => side.distanceToPoint(point) >= 0))
        nearest = Math.min(nearest, depth);
    }
    return nearest;
  }

  test('every part of every covered pixel has a solid surface in front of its depth', () => {
    let checked = 0;
    const property = fc.property(fc.nat(), (seed) => {
      const scene = randomScene(seed);
      const { view, between } = scene;
      let picture = null;
      scene.culling.inspect = (_sight, read) => {
        picture = read();
      };
      scene.drawn(view);
      const { width, height, depth } = picture;
      // Mistakes would be at the edges of what is covered.
      const isEdge = (at) =>
        depth[at] < Infinity && [1, -1, width, -width].some((step) => depth[at + step] > depth[at] * 1.2);
      const edges = [...depth.keys()].filter(isEdge);
      for (let sample = 0; sample < Math.min(edges.length, 150); sample++) {
        const at = edges[Math.floor(between(0, edges.length))];
        const [dx, dy] = [0, 1].map(() => Math.min(Math.max(between(-1, 2), 0), 1));
        const x = view.left + (((at % width) + dx) / width) * (view.right - view.left);
        const y = view.top - ((Math.floor(at / width) + dy) / height) * (view.top - view.bottom);
        expect(depthAt(scene, x, y)).toBeLessThanOrEqual(depth[at] * 1.0002 + (view.orthographic ? 0.005 : 0));
        checked++;
      }
    });
    fc.assert(property, seeded(60));
    expect(checked).toBeGreaterThan(4000);
  });

  test('no point of a culled mesh can be seen', () => {
    let culled = 0;
    const property = fc.property(fc.nat(), (seed) => {
      const scene = randomScene(seed);
      const { view, culling } = scene;
      const kept = new Set(scene.drawn(view));
      culling.settings.occlusion = false;
      const gone = new Set(scene.drawn(view).filter((node) => !kept.has(node)));
      const toView = view.pose.clone().invert();
      culled += gone.size;
      for (const { corners } of scene.triangles.filter(({ node }, i) => gone.has(node) && i % 5 === 0)) {
        const { x, y, z } = corners[0].clone().applyMatrix4(toView);
        const [u, v] = view.orthographic ? [x, y] : [x / -z, y / -z];
        if (u > view.left && u < view.right && v > view.bottom && v < view.top)
          expect(depthAt(scene, u, v)).toBeLessThan(-z);
      }
    });
    fc.assert(property, seeded(100));
    expect(culled).toBeGreaterThan(100);
  });
});

describe('behind a wall', () => {
  function walled(wall = {}, mesh = {}, settings = {}) {
    const scene = culledWorld(settings);
    const place = { position: [0, 0, -10], scale: 30, ...wall };
    const front = scene.world.spawn(place, Mesh({ geometry: square, material: solid, ...mesh }));
    const behind = Array.from({ length: 400 }, (_, i) =>
      scene.world.spawn(
        { position: [(i % 20) - 9.5, Math.floor(i / 20) - 9.5, -30], scale: 0.5 },
        Mesh({ geometry: cube }),
      ),
    );
    return { ...scene, front, behind };
  }

  test('nothing is drawn, in the first frame, and whole branches go with one test', () => {
    const { drawn, front, culling } = walled({}, {}, { occlusion: true });
    expect(drawn()).toEqual([front]);
    expect(culling.stats).toMatchObject({ occluded: 400, occluders: 1 });
    expect(culling.hides(new Box3(new Vector3(0, 0, -12), new Vector3(1, 1, -11)))).toBe(true);
    expect(culling.hides(new Box3(new Vector3(0, 0, -12), new Vector3(1, 1, -9)))).toBe(false);
  });

  test('the wall is not drawn into the buffer when nothing is behind it', () => {
    const { drawn, culling, behind } = walled({ position: [0, 0, -40] });
    for (const node of behind) node.set(Look, { opacity: 0.5 });
    expect([drawn().length, culling.stats.occluders]).toEqual([401, 0]);
  });

  test('what it uncovers shows in the same frame, and what it covers again goes within a few', () => {
    const { drawn, front } = walled({}, {}, { occlusion: true });
    expect(drawn().length).toBe(1);
    front.setPosition(0, 100, -10);
    expect(drawn().length).toBe(400);
    front.setPosition(0, 0, -10);
    expect([1, 2, 3, 4, 5, 6].map(() => drawn().length).at(-1)).toBe(1);
  });

  test.each([
    ['finely divided', { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] }, { geometry: plane(2, 2, { segments: 120 }) }],
    ['mirrored', { scale: [-30, 30, 30] }, {}],
    ['seen from its back, if that is solid', { rotation: [0, 1, 0, 0] }, { material: material({ doubleSided: true }) }],
    [
      'a room around the eye',
      { position: [0, 0, 0], scale: 20 },
      { geometry: cube, material: material({ doubleSided: true }) },
    ],
    [
      'through the near plane',
      { position: [0, 0, -0.3], rotation: [0, Math.sin(0.5), 0, Math.cos(0.5)], scale: 500 },
      {},
    ],
  ])('nothing is drawn when it is %s', (_name, wall, mesh) => {
    expect(walled(wall, mesh).drawn().length).toBe(1);
  });

  test.each([
    ['blended', {}, { material: material({ opacity: 0.99 }) }],
    ['masked', {}, { material: material({ alphaMode: 'mask' }) }],
    ['glass', {}, { material: material({ transmission: 1 }) }],
    ['seen from its back', { rotation: [0, 1, 0, 0] }, {}],
    ['nearer than the near plane', { position: [0, 0, -0.09] }, {}],
    ['flattened to a line', { scale: [30, 0, 30] }, {}],
    ['not a number', { position: [Number.NaN, 0, -10] }, {}],
  ])('all is drawn when it is %s', (_name, wall, mesh) => {
    const { drawn, front } = walled(wall, mesh);
    expect(drawn().filter((node) => node !== front).length).toBe(400);
  });

  test.each([
    ['faded', ({ front }) => front.set(Look, { opacity: 0.5 })],
    ['a wireframe', ({ front }) => front.set(Look, { wireframe: true })],
    ['given a clear material', ({ front }) => front.get(Mesh).material.set({ opacity: 0.5 })],
    [
      'deformed',
      ({ front }) => front.get(Mesh).geometry.set({ positions: square.values.positions.map((x) => x * 1.1) }),
    ],
    ['moved by a hook', ({ culling }) => Object.assign(culling, { deformed: true })],
  ])('all is drawn as soon as it is %s', (_name, change) => {
    const scene = walled({}, { geometry: geometry(square.values), material: material() });
    expect(scene.drawn().length).toBe(1);
    change(scene);
    expect(scene.drawn().length).toBe(401);
  });

  test('all is drawn when a clip plane cuts it', () => {
    expect(
      walled().drawn(viewFrom([0, 0, 0], [0, 0, -1], { clip: [new Plane(new Vector3(1, 0, 0), 20)] })).length,
    ).toBe(401);
  });

  test('a slit of a hundredth of a pixel shows what is behind it, and little else', () => {
    const { drawn, world, behind } = walled({ position: [-29.8334, 0, -10] });
    world.spawn({ position: [30.1674, 0, -10], scale: 30 }, Mesh({ geometry: square }));
    const columns = new Set(
      drawn()
        .filter((node) => behind.includes(node))
        .map((node) => node.position[0]),
    );
    expect(columns).toContain(0.5);
    expect(columns.size).toBeLessThanOrEqual(3);
  });

  test('shadows still have their casters', () => {
    const { drawn, culling } = walled();
    expect([drawn().length, culling.cull(viewFrom(), null).count]).toEqual([1, 401]);
  });

  test('an opening hides what is outside it', () => {
    const { drawn, front } = walled();
    front.destroy();
    const opening = [
      [0, 0],
      [0.01, 0],
      [0, 0.01],
    ].map(([x, y]) => new Vector3(x, y, -0.03));
    const places = drawn(viewFrom([0, 0, 0], [0, 0, -1], { opening })).map((node) => node.position);
    expect(places.filter(([x, y]) => x > 0 && y > 0 && x + y <= 10).length).toBe(55);
    expect(places.every(([x, y]) => x > -1 && y > -1 && x + y < 12)).toBe(true);
  });
});

test('occlusion rests where it finds nothing, unless it is to work always, and comes back when it pays', () => {
  const restingShare = (scene) =>
    Array.from({ length: 100 }, () => scene.drawn() && scene.culling.stats.resting).filter(Boolean).length / 100;
  const [thrifty, always] = [true, 'always'].map((occlusion) => {
    const scene = culledWorld({ occlusion });
    for (let i = 0; i < 3000; i++)
      scene.world.spawn(
        { position: [(i % 60) - 29.5, Math.floor(i / 60) / 2 - 12, -31 - (i % 7)], scale: [0.9, 0.45, 0.1] },
        Mesh({ geometry: cube }),
      );
    for (let i = 0; i < 300; i++)
      scene.world.spawn(
        { position: [(i % 30) - 14.5, i / 30 - 5, -16 - i / 100], scale: [0.05, 6, 0.05], rotation: [0, 0, 0.3, 1] },
        Mesh({ geometry: cube }),
      );
    return scene;
  });
  expect(restingShare(thrifty)).toBeGreaterThan(0.8);
  expect(restingShare(always)).toBe(0);
  thrifty.world.spawn({ position: [0, 0, -5], scale: 30 }, Mesh({ geometry: square }));
  restingShare(thrifty);
  expect([restingShare(thrifty), thrifty.drawn().length]).toEqual([0, 1]);
});

test("a plugin's culler decides, and is told of a number that names no mesh", () => {
  const { world, culling, drawn } = culledWorld();
  const [left, right] = [-1, 1, 100].map((x) => world.spawn({ position: [x, 0, -5] }, Mesh({ geometry: cube })));
  culling.culler = { name: 'left', cull: (query) => query.inFrustum().filter((mesh) => query.bounds(mesh).max[0] < 0) };
  expect(drawn()).toEqual([left]);
  culling.culler = { name: 'right', cull: (query) => query.inSight().filter((mesh) => query.node(mesh) === right) };
  expect(drawn()).toEqual([right]);
  culling.culler = { name: 'wrong', cull: () => [999] };
  expect(drawn).toThrow(/culler "wrong".*999/);
});

test('occluders that outgrow their pool are not made again in every frame', () => {
  const { world, drawn, slots } = culledWorld();
  for (let i = 0; i < 12; i++) {
    const ball = Mesh({ geometry: sphere(1, { segments: 250 }) });
    world.spawn({ position: [0, 0, -2 - i / 100], scale: [0.2 + i / 10, 0.7, 0.001] }, ball);
  }
  world.spawn({ position: [0, 0, -50], scale: 60 }, Mesh({ geometry: box() }));
  drawn();
  const made = vi.spyOn(slots.shapes, 'setOccluder');
  for (let frame = 0; frame < 3; frame++) drawn();
  expect(made).not.toHaveBeenCalled();
}, 60_000);
