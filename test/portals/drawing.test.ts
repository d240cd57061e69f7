import { beforeEach, expect, test } from 'vitest';
import { expectLight, onBothBackends } from '../render/stage.ts';
import { expectSame, furnish, NOTCHED, SQUARE } from './props.ts';

/** Each sets the camera: square on, aslant, off-axis in two viewports, and orthographic. */
const VIEWS = [
  (s) => s.look([0.1, 0.2, 4], [0, 0, 0]),
  (s) => s.look([2.5, 1.5, 3], [0, 0, 0]),
  (s) => {
    s.look([-1.5, 0.4, 3.5], [-1.5, 0.4, 0]);
    s.engine.observer.setViews([
      { viewport: [0, 0, 0.5, 1], frustum: { left: -0.1, right: 0.4, bottom: -0.5, top: 0.3 } },
      { viewport: [0.5, 0, 0.5, 1], frustum: { left: 0.4, right: 0.9, bottom: -0.5, top: 0.3 } },
    ]);
  },
  (s) => {
    s.engine.observer.setViews(null);
    s.camera.set(s.Camera, { projection: 'orthographic', height: 3.5 });
    s.look([1.5, 2, 6], [0, 0, 0]);
  },
];

onBothBackends((stage) => {
  beforeEach(() => stage.read(furnish));
  const portalViews = () => stage.read((s) => s.graphics.stats.portalViews);

  async function fromEachView(build, outline) {
    await stage.read((s) => {
      s.empty();
      s.camera.set(s.Camera, { projection: 'perspective' });
    });
    await stage.read(build, outline);
    const shots = [];
    for (const view of VIEWS) shots.push(await stage.draw(view));
    return shots;
  }

  test('a mirror that is flush with a wall shows the scene reflected by hand, from any view', async () => {
    const mirrored = await fromEachView((s, outline) => {
      s.sun(3, [1, 2, 0]);
      s.things({ scale: [1, 1, -1] });
      s.wall();
      s.solid(null, 'yellow', [0, 0, -1], 1);
      s.world.spawn({}, s.Portal({ outline, mirror: true }));
    }, SQUARE);
    const truths = await fromEachView((s, outline) => {
      s.sun(3, [1, 2, 0]);
      s.things({ scale: [1, 1, -1] });
      s.things();
      s.wall(outline);
    }, SQUARE);
    for (const [i, truth] of truths.entries()) expectSame(mirrored[i], truth);
  });

  test('a concave portal shows the far side as if moved, turned and scaled by hand, with its own light', async () => {
    const warped = await fromEachView((s, outline) => {
      const far = s
        .things({ position: [40, 7, -3], scale: 2.5 }, s.Sector())
        .rotateY(1)
        .rotateX(0.4);
      s.world.spawn({ parent: far }, s.Light({ type: 'directional', intensity: 3 })).rotateX(-0.8);
      // Between the exit and where the eye comes to be.
      s.solid(far, 'yellow', [0, 0, 1], [9, 9, 1]);
      s.sun(9, [1, 0, 1], { color: 'magenta' });
      s.wall(outline);
      s.panel({ unlit: true, opacity: 0.4 }, { position: [1, 0, 0.5], scale: 1 });
      s.world.spawn({}, s.Portal({ outline, exit: s.world.spawn({ parent: far }).rotateY(Math.PI) }));
    }, NOTCHED);
    const truths = await fromEachView((s, outline) => {
      s.world.spawn({ parent: s.things() }, s.Light({ type: 'directional', intensity: 3 })).rotateX(-0.8);
      s.wall(outline);
      s.panel({ unlit: true, opacity: 0.4 }, { position: [1, 0, 0.5], scale: 1 });
    }, NOTCHED);
    for (const [i, truth] of truths.entries()) expectSame(warped[i], truth);
  });

  test('no frame differs while a camera walks through a doorway, looking aside', async () => {
    const walk = async (build) => {
      await stage.read(build);
      const shots = [];
      for (const stride of [0.95, 0.0495, 0.0005, 0.0005, 0.05]) {
        const step = (s, metres) => {
          const [forward, { position }] = [s.sectorOf(s.camera) ? [1, 0, 0] : [0, 0, -1], s.camera];
          s.camera.setPosition(...position.map((at, axis) => at + forward[axis] * metres));
          s.engine.step();
        };
        shots.push(await stage.draw(step, stride));
      }
      return shots;
    };
    const through = await walk((s) => {
      s.floorDepth = 6;
      const far = s.things({ position: [30, 0, 0] }, s.Sector()).rotateY(-Math.PI / 2);
      s.world.spawn({ parent: far }, s.Light({ type: 'directional', intensity: 3 })).rotateX(-Math.PI / 2);
      s.sun(3, [0, 1, 0]);
      s.things({ scale: [1, 1, -1] });
      const exit = s.world.spawn({ parent: far }).rotateY(Math.PI);
      exit.add(s.Portal({ size: [9, 3], exit: s.world.spawn({}, s.Portal({ size: [9, 3], exit })) }));
      s.look([-3.5, 0, 1], [0, -0.8, 0.9]);
      s.engine.step();
    });
    expect(await stage.read((s) => s.camera.position[0])).toBeCloseTo(30.0505, 6);
    const truths = await walk((s) => {
      s.empty();
      s.sun(3, [0, 1, 0]);
      s.things({ scale: [1, 1, -1] });
      s.things();
      s.look([-3.5, 0, 1], [0, -0.8, 0.9]);
    });
    // The portal reaches below the floor, which leaves a dotted line there where corners are rounded coarsely.
    for (const [i, truth] of truths.entries()) expectSame(through[i], truth, 32);
  });

  test('a nearer portal covers a farther one, and each sector has its own background', async () => {
    const shot = await stage.draw((s) => {
      const door = (background, place, more) =>
        s.world.spawn(
          place,
          s.Portal({ sector: s.world.spawn({}, s.Sector(), s.Environment({ background })), ...more }),
        );
      // The long one reaches nearer to the eye, but passes behind the small one.
      door('red', { position: [0, 0, 0] }, { size: [8, 1] }).rotateY(1.2);
      door('white', { position: [0, 0, 1] }, { size: [0.3, 2], tint: [0, 0.5, 0] });
      s.solid(null, 'yellow', [0, 0.7, 2], [2, 0.2, 0.1], { unlit: true });
    });
    expectLight(shot.centre, [0, 0.5, 0]);
    expectLight(shot.on(-0.3, 0), [1, 0, 0]);
    expectLight(shot.on(0, 0.5), [1, 1, 0]);
    expect(shot.on(0.9, -0.9)).toEqual([0x20, 0x30, 0x60]);
  });

  test('facing mirrors end at their depth, and a maze of them at the budget', async () => {
    const shot = await stage.draw((s) => {
      s.environment.set(s.Environment, { background: 'white' });
      const mirror = s.Portal({ size: [30, 30], mirror: true, depth: 3, tint: [1, 0.5, 1] });
      s.world.spawn({}, mirror);
      s.world.spawn({ position: [0, 0, 6] }, mirror).rotateY(Math.PI);
    });
    // Three reflections, and the fourth mirror closed.
    expectLight(shot.centre, [1, 0.5 ** 4, 1]);
    expect(await portalViews()).toBe(3);
    const maze = await stage.draw((s) => {
      s.empty();
      s.solid(null, 'red', [0.5, 0, 4], 0.2, { unlit: true });
      for (let i = 0; i < 4; i++) {
        const parent = s.world.spawn({ position: [0, 0, 4] }).rotateY((i * Math.PI) / 2 + 0.2);
        s.world.spawn({ parent, position: [0, 0, -1.5] }, s.Portal({ size: [3, 3], mirror: true, depth: 32 }));
      }
      s.world.spawn({ name: 'lost', position: [Number.NaN, 0, 0] }, s.Portal({ mirror: true }));
    });
    expect(await portalViews()).toBe(32);
    expect(maze.share(([red, green]) => red > 200 && green < 50)).toBeGreaterThan(0.02);
    expect(await stage.takeWarnings()).toEqual(['bad-portal']);
  });

  test('a distant portal keeps its picture until the eye or what it shows has changed', async () => {
    const live = await stage.draw((s) => {
      const far = s.things({ position: [40, 0, 0] }, s.Sector());
      s.world.spawn({ parent: far }, s.Light({ type: 'directional', intensity: 3 })).rotateX(-0.8);
      s.red = far.children[1];
      s.door = s.world.spawn({}, s.Portal({ size: [3, 2], exit: s.world.spawn({ parent: far }).rotateY(Math.PI) }));
      s.other = s.solid(null, 'white', [0, 1.5, 0], 0.3);
      s.look([1, 0.5, 4], [0, 0, 0]);
    });
    const cached = await stage.draw((s) => void s.door.set(s.Portal, { cacheDistance: 3 }));
    // The picture is filtered, which softens its edges.
    expect(cached.difference(live, 100)).toBeLessThan(0.02);
    const viewsAfter = async (change) => {
      await stage.draw(change);
      return portalViews();
    };
    expect(await viewsAfter((s) => void s.other.rotateY(1))).toBe(0);
    expect(await viewsAfter((s) => s.look([1.02, 0.5, 4], [0.5, 0, 0]))).toBe(0);
    expect(await viewsAfter((s) => void s.red.rotateY(1))).toBe(1);
    expect(await viewsAfter((s) => void s.red.get(s.Mesh).material.set({ color: 'cyan' }))).toBe(1);
    expect(await viewsAfter((s) => void s.red.destroy())).toBe(1);
    expect(await viewsAfter((s) => s.look([0, 0.5, 4], [0, 0, 0]))).toBe(1);
    expect(await viewsAfter(() => {})).toBe(0);
    expect(await viewsAfter((s) => s.look([0, 0.5, 2], [0, 0, 0]))).toBe(1);
    expect(await viewsAfter(() => {})).toBe(1);
  });

  test('a traveller that is part way through shows whole, whichever side it is on', async () => {
    const draw = (z, withPortal) =>
      stage.draw(
        (s, [z, withPortal]) => {
          s.empty();
          s.look([2, 1.5, 4], [0, 0, 0]);
          const rod = s.solid(null, 'red', [0, 0, 0.3], [0.4, 0.4, 3], { unlit: true }).add(s.Traveller());
          const exit = s.world.spawn({ position: [20, 0, 0], scale: 2 }, s.Sector()).rotateY(1);
          if (withPortal) s.world.spawn({}, s.Portal({ size: [4, 4], exit }));
          s.engine.step();
          rod.setPosition(0, 0, z);
          s.engine.step();
        },
        [z, withPortal],
      );
    for (const z of [0.3, -0.3]) expectSame(await draw(z, true), await draw(z, false), 2);
  });

  test('with antialiasing, glass and shadows, a doorway leaves no seam, and occlusion changes no pixel', async () => {
    const build = (s, [outline, withPortal]) => {
      s.empty();
      s.look([0.8, 0.6, 4], [0, 0, 0]);
      const far = s.things({}, ...(withPortal ? [s.Sector()] : []));
      s.sun(3, [1, 2, 0.5], { shadows: true }).setParent(far);
      s.solid(far, 'white', [-0.2, -0.6, -0.4], [1, 0.5, 0.05], { transmission: 1, roughness: 0 });
      s.wall(outline);
      if (!withPortal) return;
      s.world.spawn({}, s.Portal({ outline, sector: far }));
      // These two are in another sector and behind the wall: one casts no shadow, and the other is not drawn.
      s.solid(null, 'white', [1, 2, -1], [3, 0.1, 3]);
      s.world.spawn({ position: [-2.35, 0, -1] }, s.Portal({ size: [0.2, 0.2], mirror: true }));
    };
    const drawWith = async (occlusion) => {
      await stage.open({ antialias: true, occlusion, features: { shadowSize: 512 } });
      await stage.read(furnish);
      return [await stage.draw(build, [NOTCHED, true]), await portalViews()];
    };
    const [[culled, fewer], [plain, all]] = [await drawWith(true), await drawWith(false)];
    expect(culled.difference(plain, 0)).toBe(0);
    expect([fewer, all]).toEqual([1, 2]);
    expect(plain.difference(await stage.draw(build, [NOTCHED, false]), 24) * 4096).toBeLessThanOrEqual(8);
  });
});
