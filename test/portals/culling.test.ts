import { beforeEach, expect, test } from 'vitest';
import { expectExtent, onBothBackends } from '../render/stage.ts';
import { colourDistance, toSrgb } from '../support/pixels.ts';
import { furnish, NOTCHED } from './props.ts';

const isRed = ([red, green]) => red > 200 && green < 50;

/** Three sectors in one place, each with walls, boxes and every kind of portal. */
function scatter(s, [seed, outline]) {
  s.empty();
  s.camera.set(s.Camera, { near: seed % 2 ? 0.1 : 0.0005, far: seed < 3 ? 100 : 1e6 });
  const random = new s.Random(seed);
  const between = (low, high) => random.range(low, high);
  const spot = () => [between(-5, 5), between(-1, 1), between(-5, 5)];
  const color = () => [0, 1, 2].map(() => random.next());
  const sectors = [null, ...[1, 2].map(() => s.world.spawn({}, s.Sector(), s.Environment({ background: color() })))];
  const somewhere = (parent, scale = 1) =>
    s.world.spawn({ parent, position: spot(), scale }).rotateY(between(0, 7)).rotateX(between(-0.3, 0.3));
  for (const parent of sectors) {
    for (let i = 0; i < 60; i++) s.solid(somewhere(parent), color(), [0, 0, 0], between(0.1, 0.5), { unlit: true });
    for (let i = 0; i < 4; i++) s.solid(somewhere(parent), color(), [0, 0, 0], [3, 3, 0.1], { unlit: true });
    for (const [i, other] of sectors.entries()) {
      const ways = [{ mirror: true }, { sector: other }, { exit: somewhere(other, between(0.5, 2)) }];
      const shape = random.next() < 0.5 ? { outline } : { size: [3, 3] };
      const portal = somewhere(parent, 1.5).add(s.Portal({ ...ways[(i + seed) % 3], ...shape, depth: 2 }));
      // Apart, since portals that cut through each other have no order.
      portal.setPosition(4.8 * (i - 1), ...portal.position.slice(1));
      if (random.next() < 0.5) s.solid(portal, color(), [0, 0, -0.05], [4, 4, 0.1], { unlit: true });
    }
  }
  s.wander = () => {
    const portal = random.pick(s.world.query(s.Portal));
    const eye = s.world.spawn({
      parent: portal,
      position: [between(-1, 1), between(-0.5, 0.5), 10 ** between(-3, 0.7)],
    });
    s.teleport(s.camera, { position: eye.worldPosition, sector: s.sectorOf(portal) });
    s.camera.lookAt(s.world.spawn({ parent: portal, position: [between(-1, 1), 0, -1] }).worldPosition);
  };
}

/** The colours that a grid of pixels may have: that of the mesh which a ray meets, or else any background. */
function trace(s) {
  const backgrounds = s.world.query(s.Environment).map((node) => node.get(s.Environment).background);
  return Array.from({ length: 256 }, (_, i) => {
    const [x, y] = [4 * (i % 16) + 1.5, 4 * (i >> 4) + 1.5];
    const hit = s.pick(s.engine, x, y);
    return [x, y, hit ? [hit.node.get(s.Mesh).material.values.color] : backgrounds];
  });
}

onBothBackends((stage) => {
  beforeEach(async () => {
    await stage.read(furnish);
    await occlude('always');
  });
  const stats = () => stage.read((s) => s.graphics.stats);
  const occlude = (occlusion) => stage.read((s, value) => void Object.assign(s.graphics, value), { occlusion });

  test('a mirror that moves puts an image where the formulas for reflection and an off-axis frustum do', async () => {
    const [eye, frustum] = [[-1, 0.3, 4], { left: 0.05, right: 0.75, bottom: -0.45, top: 0.15 }];
    const corners = [-0.4, 0.4].flatMap((x) => [-0.3, 0.3].map((y) => [1 + x, -0.4 + y, 1.5]));
    await stage.read(
      (s, [eye, frustum]) => {
        s.camera.setPosition(...eye);
        s.engine.observer.setViews([{ frustum }]);
        // It faces the mirror, and its back is not drawn.
        s.panel({ unlit: true, color: 'red' }, { position: [1, -0.4, 1.5], scale: [0.8, 0.6, 1] }).rotateY(Math.PI);
        s.mirror = s.world.spawn({}, s.Portal({ size: [9, 9], mirror: true }));
      },
      [eye, frustum],
    );
    for (const [z, turn] of [
      [0, 0],
      [-0.5, 0.15],
      [0.4, -0.25],
    ]) {
      const shot = await stage.draw(
        (s, [z, turn]) => void s.mirror.setPosition(0, 0, z).setRotation(0, 0, 0, 1).rotateY(turn),
        [z, turn],
      );
      const normal = [Math.sin(turn), 0, Math.cos(turn)];
      const [xs, ys] = [[], []];
      for (const corner of corners) {
        const height = normal[0] * corner[0] + normal[2] * (corner[2] - z);
        const [x, y, depth] = corner.map((at, axis) => at - 2 * height * normal[axis] - eye[axis]);
        xs.push((2 * (x / -depth - frustum.left)) / (frustum.right - frustum.left) - 1);
        ys.push((2 * (y / -depth - frustum.bottom)) / (frustum.top - frustum.bottom) - 1);
      }
      expectExtent(shot.extent(isRed), [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]);
    }
  });

  test('a portal onto its own sector repeats it to the set depth, and follows its exit', async () => {
    const tops = async (script, argument) => {
      const shot = await stage.draw(script, argument);
      const row = Array.from({ length: 64 }, (_, x) => isRed(shot.at(x, 32)));
      return row.flatMap((red, x) => (red && !row[x + 1] ? [(x + 1) / 32 - 1] : []));
    };
    /** The right edges of a post that is 1 m aside, at 3 m and then each `period` farther. */
    const edges = (period, count) =>
      Array.from({ length: count }, (_, i) => 1 / (3 + i * period) / Math.tan((25 * Math.PI) / 180)).reverse();
    const expectEdges = (found, expected) => {
      expect(found).toHaveLength(expected.length);
      expectExtent(found, expected);
    };
    const first = await tops((s) => {
      s.panel({ unlit: true, color: 'red' }, { position: [0.95, 0, 2], scale: [0.1, 1, 1] });
      s.exit = s.world.spawn({ position: [0, 0, 2.5] }).rotateY(Math.PI);
      s.door = s.world.spawn({ position: [0, 0, 1.5] }, s.Portal({ size: [4, 4], exit: s.exit, depth: 2 }));
    });
    expectEdges(first, edges(1, 3));
    expectEdges(await tops((s) => void s.exit.setPosition(0, 0, 3)), edges(1.5, 3));
    expectEdges(await tops((s) => void s.door.set(s.Portal, { depth: 1 })), edges(1.5, 2));
  });

  test("a portal's rectangle narrows the frustum, and its outline the coverage buffer", async () => {
    const build = (s) => {
      const parent = s.world.spawn({}, s.Sector());
      // biome-ignore format: a triangle
      s.world.spawn({}, s.Portal({ outline: [[-1, -1], [1, -1], [-1, 1]], sector: parent }));
      const cube = (position) => s.solid(parent, 'red', position, 0.3, { unlit: true });
      // In the outline; only in its rectangle; only in the view; before the portal.
      for (const position of [
        [-0.6, -0.6, -1],
        [0.8, 0.8, -1],
        [2, 0, -1],
        [-0.3, -0.3, 2],
      ])
        cube(position);
    };
    const narrowed = await stage.draw(build);
    expect((await stats()).visible).toBe(1);
    await occlude(false);
    expect((await stage.draw()).difference(narrowed, 0)).toBe(0);
    expect((await stats()).visible).toBe(2);
    expect(narrowed.on(-0.21, -0.21)).toSatisfy(isRed);
  });

  test('seeded scenes of portals give the same pixels with occlusion culling on and off, and those that rays find', async () => {
    const [culled, all] = [0, 1].map(() => ({ visible: 0, portalViews: 0 }));
    const draw = async (occlusion, sums) => {
      await occlude(occlusion);
      const shot = await stage.draw();
      const { visible, portalViews } = await stats();
      // At the budget, what culling saves is spent on further portals.
      expect(portalViews).toBeLessThan(32);
      Object.assign(sums, { visible: sums.visible + visible, portalViews: sums.portalViews + portalViews });
      return shot;
    };
    for (let seed = 1; seed <= 5; seed++) {
      await stage.read(scatter, [seed, NOTCHED]);
      for (let place = 0; place < 6; place++) {
        await stage.read((s) => void s.wander());
        const [on, off] = [await draw(place % 2 ? true : 'always', culled), await draw(false, all)];
        expect(on.difference(off, 0), `seed ${seed}, place ${place}`).toBe(0);
        const wrong = (await stage.read(trace)).filter(
          ([x, y, colours]) => !colours.some((linear) => colourDistance(on.at(x, y), linear.map(toSrgb)) <= 2),
        );
        // A ray that grazes an edge may fall on either side.
        expect(wrong.length, `seed ${seed}, place ${place}`).toBeLessThanOrEqual(5);
      }
    }
    expect(culled.visible).toBeLessThan(0.8 * all.visible);
    expect(culled.portalViews).toBeLessThan(all.portalViews);
    expect(culled.portalViews).toBeGreaterThan(24);
  });

  test('broken portals change no pixel, are each named once, and work when mended', async () => {
    const sound = await stage.draw((s) => {
      s.room = s.world.spawn({}, s.Sector());
      s.solid(s.room, 'red', [0, 0, -1], 1, { unlit: true });
      s.solid(null, 'lime', [1.5, 0, 0], 0.5, { unlit: true });
      s.world.spawn({}, s.Portal({ sector: s.room }));
    });
    await stage.draw((s) => {
      const front = [0, 0, 1];
      const broken = (name, place, values) => s.world.spawn({ name, position: front, ...place }, s.Portal(values));
      s.lost = broken('lost', { position: [Number.NaN, 0, 0] }, { mirror: true });
      broken('endless', { scale: Infinity }, { mirror: true });
      broken('flat', { scale: 0 }, { sector: s.room });
      broken('to nowhere', {}, { exit: s.world.spawn({ position: [0, Number.NaN, 0] }) });
      broken('to a point', {}, { exit: s.world.spawn({ scale: 0 }) });
    });
    const later = await stage.draw((s) => {
      s.lost.rotateY(1);
      s.world.spawn();
      s.engine.step();
    });
    expect(later.difference(sound, 0)).toBe(0);
    const named = await stage.read((s) => s.engine.reporter.reports.map((r) => [r.message.split('"')[1], r.count]));
    expect(named).toEqual(['lost', 'endless', 'flat', 'to nowhere', 'to a point'].map((name) => [name, 1]));
    await stage.takeWarnings();
    expect(sound.centre).toSatisfy(isRed);
    const mended = await stage.draw((s) => void s.lost.setPosition(0, 0, 1).setRotation(0, 0, 0, 1));
    expect(mended.centre).toEqual([0x20, 0x30, 0x60]);
  });

  test.each([1e-11, 1e-3, 1, 1e3, 1e15, 1e200])(
    'a cycle that scales by %d at each turn ends, and leaves the rest of the picture',
    async (scale) => {
      const shot = await stage.draw((s, scale) => {
        s.solid(null, 'red', [1.5, 0, 0], 0.5, { unlit: true });
        s.world.spawn({ position: [0, 1, 1] }, s.Light({ type: 'directional', shadows: true }));
        const exit = s.world.spawn({ position: [0, 0, scale], scale }).rotateY(Math.PI);
        s.world.spawn({}, s.Portal({ exit, depth: 32 }));
        const itself = s.world.spawn({ position: [-1.5, 0, 0] });
        itself.add(s.Portal({ exit: itself, depth: 32 }));
      }, scale);
      expect(shot.on(0.65, 0)).toSatisfy(isRed);
      expect(shot.on(0, 0.9)).toEqual([0x20, 0x30, 0x60]);
      expect((await stats()).portalViews).toBeLessThanOrEqual(32);
      expect(await stage.takeWarnings()).toEqual(scale > 1e100 ? ['bad-portal'] : []);
    },
  );

  test('a camera outlives its sector, and can be brought back', async () => {
    const inside = await stage.draw((s) => {
      s.solid(null, 'red', [0, 0, 0], 1, { unlit: true });
      s.room = s.world.spawn({}, s.Sector());
      s.teleport(s.camera, { sector: s.room });
    });
    expect(inside.share(isRed)).toBe(0);
    expect((await stage.draw((s) => void s.room.destroy())).difference(inside, 0)).toBe(0);
    expect((await stage.draw((s) => s.teleport(s.camera, { sector: null }))).centre).toSatisfy(isRed);
  });
});
