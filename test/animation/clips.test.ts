import fc from 'fast-check';
import * as three from 'three';
import { describe, expect, test } from 'vitest';
import {
  Animator,
  box,
  clip,
  defineComponent,
  field,
  Light,
  Look,
  Mesh,
  material,
  play,
  playing,
  stop,
} from '../../src/index.ts';
import { restore, snapshot } from '../../src/saving/index.ts';
import { randomOf } from '../visibility/kit.ts';
import { aboutZ, near, slide, started } from './kit.ts';

describe('a channel', () => {
  const xAt = async (channel, times) => {
    const { world } = await started();
    const node = world.spawn();
    const playback = play(node, clip({ duration: 9, channels: [channel] }), { loop: false });
    return times.map((time) => {
      playback.time = time;
      return node.position[0];
    });
  };
  const keys = { times: [1, 3, 4], values: [2, 0, 0, 6, 0, 0, 0, 0, 0] };

  test('is linear or steps, and holds its first and last keys', async () => {
    expect(await xAt(keys, [0, 1, 1.5, 3, 3.5, 8])).toEqual([2, 2, 3, 6, 3, 0]);
    expect(await xAt({ ...keys, interpolation: 'step' }, [0, 2.99, 3, 3.99, 4])).toEqual([2, 2, 6, 6, 0]);
  });

  test('that is cubic gives back the polynomial whose values and slopes it holds', async () => {
    const [f, slope] = [(t) => t ** 3 - 4 * t * t + 1, (t) => 3 * t * t - 8 * t];
    const values = keys.times.flatMap((t) => [slope(t), 0, 0, f(t), 0, 0, slope(t), 0, 0]);
    const times = [1, 1.3, 2.5, 3, 3.7];
    expect(await xAt({ ...keys, values, interpolation: 'cubic' }, times)).toEqual(near(times.map(f)));
  });

  test('turns at an even rate, the shorter way', async () => {
    const { world, engine } = await started();
    const node = world.spawn();
    const values = [...aboutZ(0), ...aboutZ(3).map((value) => -value)];
    play(node, clip({ channels: [{ property: 'rotation', times: [0, 1], values }] }));
    engine.step(0.2);
    expect(node.rotation).toEqual(near(aboutZ(0.6)));
  });

  test('drives any numeric field, within its range, until it stops', async () => {
    const { world, engine, warnings } = await started();
    const Valve = defineComponent('Valve', { turns: field.number({ integer: true, max: 3 }) });
    const paint = material({ color: [1, 1, 1] });
    const node = world.spawn({}, Light({ intensity: 7 }), Mesh({ geometry: box(), material: paint }), Valve());
    const ramp = (property, ...values) => ({ property, times: [0, 1], values });
    const channels = [
      ramp('Light.intensity', 0, 10),
      ramp('material.color', 0, 0, 1, 1, 0, -3),
      ramp('Look.opacity', 1, 0),
      ramp('Valve.turns', 0, 3),
      ramp('visible', 1, -1),
      ramp('Light.type', 0, 1),
    ];
    play(node, clip({ channels }));
    engine.step(0.5);
    const read = () => [
      node.get(Light).intensity,
      paint.values.color,
      node.get(Look).opacity,
      node.get(Valve).turns,
      node.visible,
    ];
    expect(read()).toEqual([5, [0.5, 0, 0], 0.5, 2, false]);
    expect(warnings()).toEqual([expect.stringContaining('no numbers at "Light.type"')]);
    stop(node);
    engine.step(0);
    expect(read()).toEqual([7, [1, 1, 1], 1, 0, true]);
  });

  test('finds its node by path or else by its last name, and names what it cannot find', async () => {
    const { world, engine, warnings } = await started();
    const root = world.spawn({ name: 'robot' });
    const [first, second] = [0, 1].map(() => world.spawn({ name: 'a/b', parent: root }));
    const hand = world.spawn({ name: 'hand', parent: first });
    const channels = ['a%2Fb#1', 'other/rig/hand', 'tail'].flatMap((node) => slide(0, 4, {}, node).values.channels);
    play(root, clip({ name: 'wave', channels }));
    engine.step(0.5);
    expect([first, second, hand].map((node) => node.position[0])).toEqual([0, 2, 2]);
    expect(warnings()).toEqual(['clip "wave" moves "tail", which "robot" does not have']);
    expect(world.spawn({ name: 'tail', parent: hand }).position[0]).toBe(2);
  });
});

describe('playing', () => {
  test('loops, changes speed, pauses, seeks and runs backwards with no jump', async () => {
    const { world, engine } = await started();
    const node = world.spawn({ position: [0, 0, 9] });
    const playback = play(node, slide(0, 1));
    const xAfter = (seconds, changes = {}) => {
      Object.assign(playback, changes);
      engine.step(seconds);
      return node.position[0];
    };
    const places = [xAfter(2.25), xAfter(0.1, { speed: 2 }), xAfter(5, { paused: true }), xAfter(0, { time: 0.125 })];
    expect([...places, xAfter(0.25, { speed: -1, paused: false })]).toEqual(near([0.25, 0.45, 0.45, 0.125, 0.875]));
    playback.stop();
    expect([node.position, node.has(Animator), playback.active]).toEqual([[0, 0, 9], false, false]);
  });

  test('once stays at the end and says so, or says that it was cut short', async () => {
    const { world, engine } = await started();
    const node = world.spawn();
    const whole = play(node, slide(0, 1), { loop: false, speed: -1 }).finished;
    engine.step(0.25);
    expect(node.position[0]).toBe(0.75);
    engine.step(3);
    expect([await whole, node.position[0]]).toEqual([true, 0]);
    const cut = play(node, slide(0, 2), { loop: false }).finished;
    play(node, slide(0, 3));
    engine.step(3);
    expect(await cut).toBe(false);
  });

  test('cross-fades, even if asked again at every frame, and then drops the old clip', async () => {
    const { world, engine } = await started();
    const node = world.spawn();
    const [here, there] = [slide(10, 10), slide(20, 20)];
    play(node, here);
    const places = [1, 2, 3, 4, 5].map(() => {
      play(node, there, { fade: 1 });
      engine.step(0.25);
      return node.position[0];
    });
    expect(places).toEqual(near([12.5, 15, 17.5, 20, 20]));
    expect([node.get(Animator).tracks.length, playing(node)[0].clip]).toEqual([1, there]);
    stop(node, { fade: 2 });
    engine.step(0.5);
    expect(node.position[0]).toBe(15);
  });

  test('lays layers over each other, through their masks', async () => {
    const { world } = await started();
    const nodes = [world.spawn()];
    for (const name of ['hips', 'spine', 'arm', 'hand']) nodes.push(world.spawn({ name, parent: nodes.at(-1) }));
    const all = (x) =>
      clip({ channels: nodes.slice(1).map(({ name }) => ({ node: name, times: [0], values: [x, 0, 0] })) });
    play(nodes[0], all(8), { layer: 2, mask: ['spine'], except: ['hand'], weight: 0.75 });
    play(nodes[0], all(4));
    expect(nodes.slice(1).map((node) => node.position[0])).toEqual([4, 7, 7, 4]);
  });

  test('blends and adds as three.js does', async () => {
    const { world, engine } = await started();
    const property = fc.property(fc.integer(), (seed) => {
      const { between, triple, turn } = randomOf(seed);
      const rest = { position: triple(-1, 1), rotation: turn() };
      const [node, object] = [world.spawn(rest), new three.Object3D()];
      object.position.fromArray(rest.position);
      object.quaternion.fromArray(rest.rotation);
      const mixer = new three.AnimationMixer(object);
      for (const additive of [false, false, false, true]) {
        const [times, weight, speed] = [[0, 0.5, 2], between(0.05, 0.7), between(0.2, 3)];
        const [positions, rotations] = [times.flatMap(() => triple(-3, 3)), times.flatMap(turn)];
        const channels = [
          { times, values: positions },
          { property: 'rotation', times, values: rotations },
        ];
        play(node, clip({ channels }), { mix: true, additive, weight, speed });
        const theirs = new three.AnimationClip('', 2, [
          new three.VectorKeyframeTrack('.position', times, positions),
          new three.QuaternionKeyframeTrack('.quaternion', times, rotations),
        ]);
        const action = mixer.clipAction(additive ? three.AnimationUtils.makeClipAdditive(theirs) : theirs);
        Object.assign(action.play(), { weight, timeScale: speed });
      }
      const seconds = between(0, 5);
      engine.step(seconds);
      mixer.update(seconds);
      expect(node.position).toEqual(near(object.position.toArray(), 4));
      expect(new three.Quaternion(...node.rotation).angleTo(object.quaternion.normalize())).toBeLessThan(1e-3);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('refuses a clip or an option that does not exist', async () => {
    const node = (await started()).world.spawn({ name: 'crate' });
    expect(() => play(node, 'Run')).toThrow('"crate" has no clip named "Run"');
    expect(() => play(node, slide(0, 1), { sped: 2 })).toThrow('there is no "sped"');
    expect(() => play(node, slide(0, 1), { weight: 2 })).toThrow('play.weight');
    expect(node.has(Animator)).toBe(false);
  });
});

describe('events', () => {
  const cues = [0, 0.5, 1].map((time) => ({ time, name: String(time) }));
  async function heard(options, steps, during = (_playback, _frame) => {}) {
    const { world, engine } = await started();
    const log = [];
    world.events.on(null, ({ type, value }) => log.push(value.name ?? type.name.slice(9)));
    const playback = play(world.spawn(), slide(0, 1, { cues }), options);
    engine.on('fixed', () => during(playback, engine.clock.tick));
    for (const step of steps) engine.step(step);
    return log;
  }
  const cuts = (total) => [
    [total],
    Array(100).fill(total / 100),
    Array(9).fill(total / 9),
    [0, 0.5, 0.5, 0, total - 1],
  ];

  test.each(cuts(2.25))('come once each and in order, however the time is cut: %#', async (...steps) => {
    expect((await heard({}, steps)).join(' ')).toBe('0 0.5 1 loop 0 0.5 1 loop 0');
    expect((await heard({ speed: -1 }, steps)).join(' ')).toBe('1 0.5 0 loop 1 0.5 0 loop 1');
    expect(await heard({ loop: false }, steps)).toEqual(['0', '0.5', '1', 'end']);
    expect(await heard({ loop: false, speed: -1 }, steps)).toEqual(['1', '0.5', '0', 'end']);
  });

  test('survive a change of speed in the middle of a frame, and a seek skips them', async () => {
    const slowed = (playback, tick) => tick === 40 && Object.assign(playback, { speed: 0.5 });
    expect(await heard({ loop: false }, [3], slowed)).toEqual(['0', '0.5', '1', 'end']);
    const sought = (playback, tick) => tick === 6 && Object.assign(playback, { time: 0.9 });
    expect(await heard({ loop: false }, [3], sought)).toEqual(['0', '1', 'end']);
  });

  test('come once after the end, whatever is changed then', async () => {
    const fiddle = (playback) => playback.ended && Object.assign(playback, { speed: playback.speed + 1 });
    expect(await heard({ loop: false }, Array(10).fill(0.3), fiddle)).toEqual(['0', '0.5', '1', 'end']);
  });
});

describe('a pose is derived', () => {
  test('so readers that send changes see none, and a copy or an undo has the rest pose', async () => {
    const { world, engine } = await started();
    const node = world.spawn({ position: [7, 0, 0] });
    play(node, slide(0, 1));
    const cursor = world.cursor();
    cursor.take();
    engine.step(0.5);
    expect([node.position[0], cursor.take().empty]).toEqual([0.5, true]);
    const copy = node.clone();
    expect(copy.position[0]).toBe(0.5);
    const edit = world.transaction(() => node.setPosition(3, 0, 0));
    const removal = world.transaction(() => copy.destroy());
    engine.step(0.25);
    for (const change of [removal, edit]) change.revert();
    expect([node, copy].map(({ position }) => position[0])).toEqual([0.75, 0.75]);
    for (const one of [node, copy]) stop(one);
    expect([node, copy].map(({ position }) => position[0])).toEqual([7, 7]);
  });

  test('so a snapshot brings back the rest pose that it had', async () => {
    const { world, engine } = await started();
    const others = [0, 1].map(() => world.spawn());
    const node = world.spawn({ position: [7, 0, 0] });
    play(node, slide(0, 1));
    const saved = await snapshot(engine);
    for (const other of others) other.destroy();
    stop(node);
    node.setPosition(3, 0, 0);
    play(node, slide(0, 1));
    engine.step(0.5);
    await restore(engine, saved);
    stop(node);
    expect(node.position[0]).toBe(7);
  });

  test('and an edit to its clip shows at once', async () => {
    const { world, engine } = await started();
    const [node, moving] = [world.spawn(), slide(0, 1)];
    play(node, moving);
    engine.step(0.5);
    moving.set({ channels: slide(0, 8).values.channels });
    expect(node.position[0]).toBe(4);
  });
});

test("a cue at the last key's time comes, though that key is rounded down", async () => {
  const { world, engine } = await started();
  const heard = [];
  world.events.on(Animator.events.cue, ({ value }) => heard.push(value.name));
  const channels = [{ times: [0, 0.7], values: [0, 0, 0, 1, 0, 0] }];
  play(world.spawn(), clip({ channels, cues: [{ time: 0.7, name: 'shut' }] }), { loop: false });
  engine.step(1);
  expect(heard).toEqual(['shut']);
});

test('a fade or a stop that is asked for at every frame ends on time', async () => {
  const { world, engine } = await started();
  const [fading, stopping] = [0, 1].map(() => play(world.spawn(), slide(0, 1)));
  for (let i = 0; i < 4; i++) {
    fading.fadeTo(0.5, 0.3);
    stopping.stop(0.3);
    engine.step(0.1);
  }
  expect([fading.weight, stopping.node.has(Animator)]).toEqual([0.5, false]);
});

test('a clip that ends, and is stopped later in the same frame, has finished', async () => {
  const { world, engine } = await started();
  const { node, finished } = play(world.spawn(), slide(0, 1), { loop: false });
  engine.clock.after(1.005, () => stop(node));
  engine.step(2);
  expect(await finished).toBe(true);
});

test('a name in a mask that no node has is a warning', async () => {
  const { world, engine, warnings } = await started();
  play(world.spawn({ name: 'fox' }), slide(0, 1, { name: 'run' }), { mask: ['Neck'] });
  engine.step(0.1);
  expect(warnings()).toEqual(['the mask of clip "run" names "Neck", which "fox" does not have']);
});
