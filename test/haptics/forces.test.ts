import { describe, expect, it } from 'vitest';
import { Stylus } from '../../src/haptics/index.ts';
import { box, Dent, Feel, Mesh, plane, sphere } from '../../src/index.ts';
import { bench, SLICK } from './kit.ts';

const length = (v) => Math.hypot(...v);
const close = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

describe('the force of a surface', () => {
  it.each([
    [200, 0.001],
    [500, 0.004],
    [1500, 0.01],
  ])('is %d N/m times a depth of %d m', async (stiffness, depth) => {
    const kit = await bench();
    const floor = kit.add(plane(0.2, 0.2, { segments: 50 }), { ...SLICK, stiffness });
    expect(kit.warm()).toMatchObject({ force: close([0, 0, 0]), touching: null, gain: 1 });
    const state = kit.to([0.013, -depth, 0.021]);
    expect(state.force).toEqual(close([0, stiffness * depth, 0]));
    expect(state.touching).toBe(floor);
    expect(state.proxy).toEqual(close([0.013, 5e-5, 0.021], 6));
    expect(kit.to([0.013, 0.001, 0.021]).force).toEqual(close([0, 0, 0]));
  });

  it('points out from the middle of a ball, whatever way the tip came', async () => {
    const kit = await bench();
    kit.add(sphere(0.03, { segments: 256 }));
    kit.warm();
    kit.to([0, 0.027, 0]);
    const way = [0.48, 0.6, -0.64];
    const { force } = kit.to(way.map((v) => v * 0.026));
    expect(length(force)).toBeCloseTo(500 * 0.004, 2);
    expect(force.map((v) => v / length(force))).toEqual(close(way, 1.5));
  });

  it("is in the hand's metres, under a scaled and turned stylus and on a stretched, mirrored mesh far out", async () => {
    const far = [4e6, 0, -3e6];
    const kit = await bench({}, { base: { position: far, scale: 10, rotation: [0.5, 0.5, 0.5, 0.5] } });
    kit.add(box(1), SLICK, { position: [far[0], -0.25, far[2]], scale: [-3, 0.5, 7] });
    kit.hand.setPosition(far[0], 0.2, far[2]);
    kit.warm();
    expect(kit.to([far[0], -0.04, far[2]]).force).toEqual(close([0, 500 * 0.004, 0], 3));
  });

  it("takes the nearest Feel over the material's, and follows edits to either", async () => {
    const kit = await bench();
    const group = kit.world.spawn();
    const floor = kit.add(plane(1), SLICK, { parent: group });
    kit.warm();
    kit.to([0, -0.002, 0]);
    floor.get(Mesh).material.set({ feel: { stiffness: 100 } });
    expect(kit.frames(2).force[1]).toBeCloseTo(0.2, 4);
    group.add(Feel({ stiffness: 900 }));
    expect(kit.frames(2).force[1]).toBeCloseTo(1.8, 4);
    group.visible = false;
    expect(kit.frames(2).touching).toBe(null);
  });

  it('is felt only on what the stylus `touches`', async () => {
    const kit = await bench();
    kit.add(plane(1));
    const lower = kit.add(plane(1), SLICK, { position: [0, -0.01, 0] });
    kit.stylus.set(Stylus, { touches: lower });
    kit.warm();
    expect(kit.to([0, -0.012, 0]).force[1]).toBeCloseTo(1, 4);
  });

  it('gains damping times the speed inwards, and never pulls', async () => {
    const kit = await bench();
    kit.add(plane(1), { ...SLICK, damping: 4 });
    kit.warm();
    kit.to([0, 0, 0]);
    const { force, tip } = kit.frames(20, (share) => void kit.hand.setPosition(0, -0.016 * share, 0));
    expect(force[1]).toBeCloseTo(500 * -tip[1] + 4 * 0.05, 3);
    kit.add(plane(1), { ...SLICK, damping: 400 }, { position: [0, 1, 0] });
    kit.world.roots.at(-2).add(Feel({ damping: 400 }));
    expect(kit.frames(8, (share) => void kit.hand.setPosition(0, -0.016 + 0.008 * share, 0)).force[1]).toBe(0);
  });

  it("sticks within the static cone without creeping, and then slides by Coulomb's law", async () => {
    const kit = await bench();
    kit.add(plane(0.2, 0.2, { segments: 100 }), { friction: 0.3, staticFriction: 0.6 });
    kit.warm();
    kit.to([0, -0.004, 0]);
    kit.to([0.002, -0.004, 0]);
    const stuck = kit.frames(100);
    expect(stuck.proxy[0]).toBeCloseTo(0, 7);
    expect(stuck.force).toEqual(close([-1, 2, 0]));
    const sliding = kit.frames(30, (share) => void kit.hand.setPosition(0.002 + 0.04 * share, -0.004, 0));
    expect(sliding.force).toEqual(close([-0.3 * 2, 2, 0], 3));
  });

  it('rises and falls with its texture, once for each grain', async () => {
    const kit = await bench();
    kit.add(plane(1), { ...SLICK, texture: 0.0004, grain: 0.004 });
    kit.warm();
    const at = (x) => kit.to([x, -0.003, 0]).force;
    const lift = at(0)[1];
    expect(at(0.001)[1] - lift).toBeCloseTo(500 * 0.0002, 4);
    expect(at(0.003)[1] - lift).toBeCloseTo(-500 * 0.0002, 4);
    // Going up a bump of slope 2 pi a / grain is resisted.
    expect(at(0.004)).toEqual(close([(-lift * 2 * Math.PI * 0.0002) / 0.004, lift, (-lift * Math.PI) / 10], 3));
  });
});

describe('a volume', () => {
  it('drags by its density times the speed, inside only', async () => {
    const kit = await bench();
    const gel = kit.add(box(0.06), { density: 6 });
    kit.warm();
    const sink = (from, to) => kit.frames(20, (share) => void kit.hand.setPosition(0, from + (to - from) * share, 0));
    expect(sink(0.05, 0.034)).toMatchObject({ force: close([0, 0, 0]), inside: null });
    expect(sink(0.034, 0.002)).toMatchObject({ force: close([0, 6 * 0.1, 0], 3), inside: gel, touching: null });
  });

  it('holds up to its puncture force, lets the stylus in and out, and holds again', async () => {
    const kit = await bench();
    const organ = kit.add(box(0.06), { ...SLICK, density: 6, puncture: 2 });
    kit.warm();
    expect(kit.to([0, 0.0262, 0])).toMatchObject({ force: close([0, 1.9, 0], 3), inside: null });
    expect(kit.to([0, 0.0258, 0])).toMatchObject({ touching: null, inside: organ });
    expect(kit.to([0.05, 0, 0])).toMatchObject({ proxy: close([0.05, 0, 0]), inside: null });
    expect(kit.to([0.028, 0, 0]).force).toEqual(close([1, 0, 0], 3));
  });

  it('that is solid lets out a stylus that starts in it, unless it is seen from inside', async () => {
    for (const [doubleSided, x] of [
      [false, 0.11],
      [true, 0.1],
    ]) {
      const kit = await bench();
      kit.add(box(0.2), SLICK, {}, { doubleSided });
      kit.warm();
      expect(kit.to([0.11, 0.05, 0]).proxy[0]).toBeCloseTo(x, 3);
    }
  });
});

describe('safety', () => {
  it('clamps the force, ramps it in, fades it 500 ms after the last frame, and ramps it in again', async () => {
    const kit = await bench({ maxForce: 2 });
    kit.add(plane(1));
    kit.frames(2);
    kit.hand.setPosition(0, -0.02, 0);
    expect(kit.frames(8).force[1]).toBeCloseTo((2 * 0.16) / 0.5, 1.5);
    expect(kit.warm().force).toEqual(close([0, 2, 0]));
    expect(kit.steps(480).force[1]).toBe(2);
    expect(kit.steps(54).force[1]).toBeCloseTo(1, 1);
    expect(kit.steps(60).force[1]).toBe(0);
    expect(kit.frame().force[1]).toBeCloseTo((2 * 0.016) / 0.5, 2);
  });
});

describe('a press', () => {
  it('dents as deep as the force over the stiffness, privately, and springs back', async () => {
    const kit = await bench({ maxForce: 3 });
    const block = kit.add(box(1), { stiffness: 400 }, { position: [0, -0.05, 0], scale: 0.1 });
    const { geometry } = block.get(Mesh);
    kit.warm();
    kit.to([0.01, 0.01, 0]);
    const { force } = kit.to([0.01, -0.005, 0]);
    expect(block.drawn(Dent)).toEqual({
      point: close([0.1, 0.5, 0]),
      push: close([0, -force[1] / 400 / 0.1, 0]),
      radius: 0.015,
    });
    expect(block.drawn(Mesh).geometry.triangleCount).toBeGreaterThan(200);
    expect([block.get(Dent), block.get(Mesh).geometry]).toEqual([undefined, geometry]);
    kit.to([0.01, -0.02, 0]);
    expect(block.drawn(Dent).push[1]).toBeCloseTo(-3 / 400 / 0.1, 6);
    kit.to([0.01, 0.01, 0]);
    expect(block.drawn(Dent).push).toEqual([0, 0, 0]);
    kit.frames(130, () => 1);
    expect([block.drawn(Dent), block.drawn(Mesh).geometry]).toEqual([undefined, geometry]);
  });

  it('is announced, even if it is over within a frame', async () => {
    const kit = await bench();
    const floor = kit.add(plane(1), { ...SLICK, puncture: 0.5 });
    const heard = [];
    kit.world.events.on(null, ({ type, value }) => heard.push([type.name, value.node]));
    kit.warm();
    kit.to([0, -0.05, 0], 1);
    expect(heard).toEqual([
      ['Stylus.touched', floor],
      ['Stylus.released', floor],
    ]);
  });
});
