import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { expectLight, isBlack, onBothBackends, toLinear } from './stage.ts';

const MATT = { roughness: 1, specular: 0 };

onBothBackends((stage) => {
  it('sums 300 points and spots as the formula does, in an off-axis view, and builds no shader for them', async () => {
    const random = new Random(5);
    const lights = Array.from({ length: 300 }, (_, index) => ({
      position: [random.range(-1.5, 1.5), random.range(-1.5, 1.5), random.range(0.1, 0.3)],
      range: index === 0 ? 0 : random.range(0.3, 0.6),
      color: [random.range(0, 1), random.range(0, 1), random.range(0, 1)],
      ...(index % 3 === 1 && { type: 'spot', innerAngle: 0.2, outerAngle: random.range(0.5, 1.3) }),
    }));
    await stage.draw(({ panel, camera, Camera, engine }, matt) => {
      panel(matt, { scale: 4 });
      // From here, these sides frame just the square that the kit's own camera sees.
      camera.setPosition(3, -2, 4).set(Camera, { projection: 'perspective' });
      engine.observer.setViews([{ frustum: { left: -1, right: -0.5, bottom: 0.25, top: 0.75 } }]);
    }, MATT);
    const programs = () => stage.read(({ graphics }) => graphics.renderer.info.memory.programs);
    const before = await programs();
    const shot = await stage.draw(({ world, Light }, lights) => {
      for (const { position, ...light } of lights) world.spawn({ position }, Light({ ...light, intensity: 0.02 }));
    }, lights);
    expect([before > 0, await programs()]).toEqual([true, before]);
    for (let pixel = 0; pixel < 64 * 64; pixel += 7) {
      const [x, y] = [((pixel % 64) + 0.5) / 32 - 1, 1 - (Math.floor(pixel / 64) + 0.5) / 32];
      const sum = [0, 0, 0];
      for (const { position, range, color, type, innerAngle, outerAngle } of lights) {
        const distance = Math.hypot(position[0] - x, position[1] - y, position[2]);
        const cosine = position[2] / distance;
        const ramp = type ? (cosine - Math.cos(outerAngle)) / (Math.cos(innerAngle) - Math.cos(outerAngle)) : 1;
        const window = range ? Math.max(1 - (distance / range) ** 4, 0) : 1;
        const lux = (0.02 * cosine * window * Math.min(Math.max(ramp, 0), 1) ** 2) / distance ** 2;
        for (const channel of [0, 1, 2]) sum[channel] += (color[channel] * lux) / Math.PI;
      }
      expectLight(shot.on(x, y), sum, 3);
    }
  });

  it('lights only its scope, from wherever it hangs, as nodes come and go', async () => {
    const shot = await stage.draw((kit, matt) => {
      const { world, panel, sun } = kit;
      const outer = world.spawn();
      const inner = world.spawn({ parent: outer });
      const at = (x, parent) => panel(matt, { scale: 0.5, position: [x, 0, 0], parent });
      const [loose] = [at(-0.6, world.spawn()), at(0, outer), at(0.6, inner)];
      sun(Math.PI, [0, 0, 1], { color: 'red', scope: outer });
      sun(Math.PI, [0, 0, 1], { color: 'lime', scope: inner });
      Object.assign(kit, { loose, inner });
    }, MATT);
    const three = (picture) => [-0.6, 0, 0.6].map((x) => picture.on(x, 0));
    expect(three(shot)).toEqual([
      [0, 0, 0],
      [255, 0, 0],
      [255, 255, 0],
    ]);
    expect(three(await stage.draw(({ loose, inner }) => void loose.parent.setParent(inner)))[0]).toEqual([255, 255, 0]);
    expect(three(await stage.draw(({ inner }) => inner.destroy()))[1]).toEqual([255, 0, 0]);
  });

  it("gives the irradiance of a rectangle's form factor, in front of it only", async () => {
    const shot = await stage.draw((kit, matt) => {
      kit.panel(matt);
      kit.area = kit.world.spawn(
        { position: [0, 0, 0.5] },
        kit.Light({ type: 'area', size: [1.2, 0.4], intensity: 0.48 }),
      );
    }, MATT);
    const corner = (a, b) => (a / Math.hypot(a, 0.5)) * Math.atan(b / Math.hypot(a, 0.5));
    const quarter = (a, b) => (corner(a, b) + corner(b, a)) / (2 * Math.PI);
    for (const [x, y] of [
      [1, 1],
      [17, 1],
      [1, 17],
      [25, -13],
    ].map((at) => at.map((v) => v / 32 - 1 / 64))) {
      const [l, r, b, t] = [-0.6 - x, 0.6 - x, -0.2 - y, 0.2 - y];
      expectLight(shot.on(x, y), quarter(r, t) - quarter(l, t) - quarter(r, b) + quarter(l, b), 3);
    }
    expect((await stage.draw(({ area }) => void area.rotateY(Math.PI))).share(isBlack)).toBe(1);
  });

  it('casts a penumbra as wide as the bulb and the blocker say, or none', async () => {
    const edge = async (shadowEdge, height) => {
      const shot = await stage.draw(
        (kit, [matt, shadowEdge, height]) => {
          const { panel, world, Light, camera, Camera } = kit;
          kit.parts?.destroy();
          const parent = world.spawn();
          kit.parts = parent;
          panel(matt, { scale: 8, parent });
          panel(matt, { position: [-2, 0, height], scale: 4, parent });
          camera.setPosition(0, 0, 0.5).set(Camera, { near: 0.01 });
          const light = {
            type: 'spot',
            innerAngle: 0.6,
            intensity: 16 * Math.PI,
            shadows: true,
            radius: 0.6,
            shadowEdge,
          };
          world.spawn({ position: [0, 0, 4], parent }, Light(light));
        },
        [MATT, shadowEdge, height],
      );
      const column = (x) =>
        Array.from({ length: 16 }, (_, y) => toLinear(shot.at(x, 24 + y)[0])).reduce((a, b) => a + b) / 16;
      const lit = Array.from({ length: 64 }, (_, x) => column(x) * (1 + ((x - 31.5) / 128) ** 2) ** 1.5);
      return lit.filter((share) => share > 0.2 && share < 0.8).length / 32;
    };
    // A disc is a fifth uncovered at 0.49 of its radius from the middle.
    expect(await edge('soft', 2)).toBeCloseTo(2 * 0.49 * 0.6, 0.8);
    expect(await edge('soft', 1)).toBeCloseTo(2 * 0.49 * 0.2, 0.8);
    expect(await edge('sharp', 2)).toBeLessThan(0.04);
  });

  it('keeps an umbra dark where a small thing hangs high above its caster', async () => {
    const shot = await stage.draw(({ panel, world, Light, camera, Camera }, matt) => {
      panel(matt, { scale: 8 });
      // Its umbra reaches 0.4 from the middle, and its penumbra 0.8.
      panel(matt, { position: [0, 0, 1], scale: 0.9 });
      panel(matt, { position: [0, 0, 2.5], scale: 0.05 });
      camera.setPosition(0, 0, 0.5).set(Camera, { near: 0.01 });
      const light = { intensity: 16 * Math.PI, shadows: true, radius: 0.6, shadowEdge: 'soft' };
      world.spawn({ position: [0, 0, 4] }, Light(light));
    }, MATT);
    expect(toLinear(shot.on(0, 0)[0])).toBeLessThan(0.02);
    expect(toLinear(shot.on(0.9, 0)[0])).toBeGreaterThan(0.8);
  });

  it('redraws a shadow only when something in it has changed', async () => {
    await stage.draw((kit, matt) => {
      const { panel, world, Light } = kit;
      kit.blockers = [-0.5, 0.5].map((x) => {
        panel(matt, { position: [x, 0, 0], scale: [0.8, 2, 1] });
        world.spawn(
          { position: [x, 0, 1] },
          Light({ type: 'spot', outerAngle: 0.4, innerAngle: 0.39, range: 3, shadows: true }),
        );
        return panel(matt, { position: [x, 0.08, 0.5], scale: 0.1 });
      });
      kit.aside = panel(matt, { position: [0, 0.9, 0.1], scale: 0.05 });
    }, MATT);
    const after = async (script) => [
      await stage.draw(script),
      await stage.read(({ graphics }) => graphics.stats.shadowTiles),
    ];
    expect((await after(({ aside }) => void aside.rotateZ(1)))[1]).toBe(0);
    const [moved, tiles] = await after(({ blockers }) => void blockers[0].setPosition(-0.5, -0.08, 0.5));
    const dark = (shot) =>
      [
        [-0.5, 0.2],
        [-0.5, -0.2],
        [0.5, 0.2],
      ].map((at) => isBlack(shot.on(...at)));
    expect([tiles, dark(moved)]).toEqual([1, [false, true, true]]);
    const [gone, again] = await after(({ blockers }) => blockers[1].destroy());
    expect([again, dark(gone)]).toEqual([1, [false, true, false]]);
  });

  it("mirrors a room from a probe, with each wall where it stands, and only within the probe's box", async () => {
    const shot = await stage.draw((kit) => {
      const { panel, world, ReflectionProbe, camera } = kit;
      // Behind the camera, and facing the mirror.
      const wall = (color, x, y) => panel({ color, unlit: true }, { position: [x, y, 2], rotation: [0, 1, 0, 0] });
      kit.red = [wall('red', -0.7, 1), wall('lime', 1.3, 1), wall('blue', -0.7, -1), wall('white', 1.3, -1)][0];
      camera.setPosition(0, 0, 1);
      panel({ metallic: 1, roughness: 0 });
      kit.probe = world.spawn(
        { position: [-0.4, 0.3, 1] },
        ReflectionProbe({ size: [4, 1.4, 2], offset: [0.4, -0.3, 0], blend: 0.01 }),
      );
    });
    const colours = { red: [1, 0, 0], lime: [0, 1, 0], blue: [0, 0, 1], white: 1, none: 0 };
    const places = { red: [0.15, 0.15], lime: [0.45, 0.15], blue: [0.15, -0.15], white: [0.45, -0.15], none: [0, 0.9] };
    for (const [name, at] of Object.entries(places)) expectLight(shot.on(...at), colours[name], 40);
    expectLight((await stage.draw(({ red }) => red.destroy())).on(...places.red), colours.red, 40);
    const live = await stage.draw(({ probe, ReflectionProbe }) => void probe.set(ReflectionProbe, { rate: 10 }));
    expectLight(live.on(...places.red), 0, 40);
  });
});
