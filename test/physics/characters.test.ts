import { box, geometry, Mesh, Portal, plane, Sector, sectorOf, Traveller } from 'cyclorama';
import { Body, Character, Collider, Joint, Walkable } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { G, near, stage, turn } from './kit.ts';

async function yard(values = {}, position = [0, 0, 0]) {
  const kit = await stage();
  return { ...kit, ground: kit.floor(), me: kit.world.spawn({ name: 'me', position }, Character(values)) };
}

describe('walking', () => {
  test('it goes at its speed, turns to face that way, and rests without touching the journal', async () => {
    const { world, me, run, sim, ground } = await yard({ move: [3, 0, 0], turnSpeed: 10 });
    run(2);
    near(me.position, [6 - 9 / 80, 0, 0], 0.03);
    near(me.rotation, turn([0, 1, 0], -Math.PI / 2), 1e-3);
    expect(sim.character(me)).toMatchObject({ grounded: true, ground, stance: 'stand', height: 1.8 });
    near(sim.character(me).speed, 3, 1e-3);
    me.set(Character, { move: [0, 0, 0] });
    run(0.5);
    const cursor = world.cursor();
    cursor.take();
    run(0.5);
    expect(cursor.take().empty).toBe(true);
  });

  test.each([0.4, 1.5, 5])('it goes up and down stairs at %f m/s without leaving the ground', async (speed) => {
    const { me, run, block, sim } = await yard({ move: [speed, 0, 0] });
    for (let step = 1; step <= 8; step++) block([20 + step * 0.28, step * 0.09, 0], [38, step * 0.18, 3]);
    run(6 / speed);
    near(me.position[1], 1.44, 0.01);
    expect(me.position[0]).toBeGreaterThan(4.2);
    me.set(Character, { move: [-speed, 0, 0] });
    let airborne = 0;
    run(7 / speed, () => (airborne += Number(!sim.character(me).grounded)));
    near(me.position[1], 0, 0.01);
    expect(airborne).toBeLessThan(3);
  });

  test.each([
    [0.33, true],
    [0.5, false],
  ])('a step of %f m is climbed: %s', async (height, climbs) => {
    const { me, run, block } = await yard({ move: [2, 0, 0] });
    block([11, height / 2, 0], [20, height, 4]);
    run(2);
    near(me.position[1], climbs ? height : 0, 0.01);
  });

  test.each([
    [0.7, true],
    [1.05, false],
  ])('a slope of %f rad is climbed and stood on: %s', async (angle, climbs) => {
    const { me, run, block } = await yard({ move: [2, 0, 0] });
    block([2, 0, 0], [40, 0.01, 4], {}, { rotation: turn([0, 0, 1], angle) });
    run(4);
    me.set(Character, { move: [0, 0, 0] });
    run(0.5);
    const stopped = me.position;
    run(2);
    expect(me.position[1] > 1).toBe(climbs);
    near(me.position, stopped, 1e-3);
  });

  test('it jumps as high as it is told, only from the ground, and not through a ceiling', async () => {
    const { me, run, block, heard } = await yard({ jumpHeight: 1.2, jump: true });
    const hits = heard(Character.events.hit);
    let top = 0;
    const watch = () => (top = Math.max(top, me.position[1]));
    run(0.3, watch);
    me.set(Character, { jump: true });
    run(1.5, watch);
    near([top, me.position[1]], [1.2, 0], 0.01);
    near(hits.at(-1).speed, Math.sqrt(2 * G * 1.2), 0.2);
    block([0, 2.5, 0], [3, 1, 3]);
    me.set(Character, { jump: true });
    top = 0;
    run(0.35, watch);
    near([top, me.position[1]], [0.17, 0], 0.03);
  });

  test('it crouches and crawls under things, and gets up only when there is room', async () => {
    const { me, run, block, sim } = await yard({ move: [2, 0, 0] });
    block([4, 1.75, 0], [4, 1, 4]);
    block([8, 1.2, 0], [4, 1, 4]);
    const tryAs = (stance, seconds) => {
      me.set(Character, { stance });
      run(seconds);
      return [Math.round(me.position[0]), sim.character(me).stance];
    };
    expect(tryAs('stand', 2)).toEqual([2, 'stand']);
    expect(tryAs('crouch', 1)).toEqual([4, 'crouch']);
    expect(tryAs('stand', 3)).toEqual([6, 'crouch']);
    expect(tryAs('crawl', 1)).toEqual([8, 'crawl']);
    expect(tryAs('stand', 0.5)).toEqual([9, 'crawl']);
    expect(tryAs('stand', 1.5)).toEqual([12, 'stand']);
  });

  test('it flies, and follows its scale', async () => {
    const { world, me, run, block } = await yard({ flying: true, move: [0, 2, 0] });
    const giant = world.spawn({ position: [50, 0, 0], scale: 10 }, Character({ move: [1, 0, 0] }));
    block([80, 1.5, 0], [40, 3, 40]);
    run(2);
    near(me.position[1], 4, 0.06);
    near(giant.position[1], 3, 0.1);
  });
});

describe('meeting things', () => {
  test.each([[[1.5, 0, 0]], [[0, 2, 0]], [[0.5, -2, 0]]])('it rides a platform at %j', async (velocity) => {
    const { world, crate, run, sim } = await stage();
    const deck = crate([0, -0.5, 0], { type: 'kinematic', velocity }, { size: [3, 1, 3] });
    const me = world.spawn({}, Character());
    run(3);
    near(
      me.position,
      velocity.map((part) => part * 3),
      0.05,
    );
    expect(sim.character(me).ground).toBe(deck);
    near(sim.character(me).speed, 0, 0.01);
  });

  test.each(['kinematic', 'static', 'mesh'])('it goes round with a %s turntable', async (type) => {
    const { engine, world, run } = await stage();
    const table = world.spawn(
      { position: [0, -0.5, 0] },
      Mesh({ geometry: box(8, 1, 8) }),
      ...(type === 'mesh' ? [] : [Body({ type })]),
    );
    const me = world.spawn({ position: [2, 0, 0] }, Character());
    run(0.1);
    engine.on('fixed', ({ dt }) => table.rotateY(dt / 2));
    run(Math.PI);
    near(me.position, [0, 0, -2], 0.06);
    near(me.rotation, turn([0, 1, 0], Math.PI / 2), 0.02);
  });

  test('it pushes what its strength can slide, and reports each hit once', async () => {
    const { world, me, run, crate, heard } = await yard({ move: [1.5, 0, 0] });
    const other = world.spawn({ position: [0, 0, 5] }, Character({ move: [1.5, 0, 0] }));
    const hits = heard(Character.events.hit);
    const [light, heavy] = [
      [0, 20],
      [5, 500],
    ].map(([z, mass]) => crate([2, 0.5, z], { mass }));
    run(2);
    expect(light.position[0]).toBeGreaterThan(3);
    near([heavy.position[0], other.position[0]], [2, 1.5 - 0.29], 0.02);
    expect(hits.filter((hit) => hit.node === me).map((hit) => hit.other.name || hit.other)).toContain(light);
    const against = hits.filter((hit) => hit.other === heavy);
    expect(against).toHaveLength(1);
    near([...against[0].normal, against[0].point[0], against[0].speed], [-1, 0, 0, 1.5, 1.5], 0.03);
  });

  test('its weight tips a see-saw, it stops a ball, and a lorry shoves it', async () => {
    const { world, me, run, crate, ball, sim } = await yard();
    const plank = crate([20, 1, 0], { mass: 20 }, { size: [4, 0.1, 1] }).add(
      Joint({ type: 'hinge', axis: [0, 0, 1], min: -0.3, max: 0.3 }),
    );
    world.spawn({ position: [21.5, 1.06, 0] }, Character());
    const thrown = ball(
      [0, 1.2, 3],
      { mass: 0.5, gravityScale: 0, velocity: [0, 0, -6] },
      { radius: 0.1, restitution: 0.5 },
    );
    run(2);
    near(sim.jointPosition(plank), -0.3, 0.02);
    expect(thrown.position[2]).toBeGreaterThan(0.2);
    const lorry = crate([-5, 1, 0], { mass: 5000, velocity: [5, 0, 0] }, { size: [2, 2, 4], friction: 0 });
    run(2);
    expect(sim.velocity(lorry)[0]).toBeGreaterThan(4.5);
    expect(me.position[0]).toBeGreaterThan(lorry.position[0] + 1);
  });

  test('characters stop each other, and set triggers off', async () => {
    const { world, me, run, heard } = await yard({ move: [2, 0, 0] });
    const [hits, entered] = [heard(Character.events.hit), heard(Collider.events.entered)];
    const other = world.spawn({ position: [6, 0, 0] }, Character({ move: [-2, 0, 0] }));
    const gate = world.spawn({ position: [1.5, 1, 0] }, Collider({ size: [0.2, 2, 2], role: 'trigger' }));
    run(3);
    near(other.position[0] - me.position[0], 0.56, 0.03);
    expect(hits.some((hit) => hit.node === me && hit.other === other)).toBe(true);
    expect(entered).toEqual([{ node: gate, other: me }]);
  });

  test('a barrier keeps out the characters that it names, and nothing else', async () => {
    const { world, me, run, block, ball } = await yard({ move: [2, 0, 0] });
    block([3, 1, 0], [2, 2, 20], { role: 'barrier', ignores: ['staff'] });
    const staff = world.spawn({ position: [0, 0, 2] }, Character({ move: [2, 0, 0], groups: ['staff'] }));
    const rolled = ball([0, 0.5, 4], { velocity: [4, 0, 0] });
    run(3);
    near(me.position[0], 2 - 0.29, 0.01);
    expect(Math.min(staff.position[0], rolled.position[0])).toBeGreaterThan(5);
  });
});

describe('portals', () => {
  async function doorway(scale = 1) {
    const kit = await stage();
    const { world, floor } = kit;
    const room = world.spawn({ position: [0, 10, 0] }, Sector());
    floor();
    floor({}, { parent: room });
    const exit = world.spawn({
      parent: room,
      position: [30, 1.5 * scale, 0],
      rotation: turn([0, 1, 0], Math.PI / 2),
      scale,
    });
    world.spawn({ position: [0, 1.5, -2] }, Portal({ size: [4, 3], exit }));
    return { ...kit, room };
  }

  test.each([1, 2])('a character walks on through one that scales by %i', async (scale) => {
    const { world, run, room, heard, sim } = await doorway(scale);
    const crossed = heard(Traveller.events.crossed);
    const me = world.spawn({}, Character({ move: [0, 0, -2], acceleration: 1000 }));
    run(3);
    expect([sectorOf(me), crossed.length]).toEqual([room, 1]);
    near(me.worldPosition, [30 + 4 * scale, 10, 0], 0.05);
    near(sim.character(me).height, 1.8 * scale, 1e-5);
  });

  test.each(['collider', 'mesh'])('the %s wall that one is on stops only what misses it', async (kind) => {
    const { world, run, room, ball, crate } = await doorway();
    const wall = Mesh({ geometry: box(20, 6, 0.3) });
    world.spawn({ position: [0, 3, -2.15] }, wall, kind === 'mesh' ? Walkable() : Collider());
    const walkers = [0, 3].map((x) => world.spawn({ position: [x, 0, 0] }, Character({ move: [0, 0, -2] })));
    const sled = crate([-1.2, 0.25, 0], { velocity: [0, 0, -3] }, { size: [0.5, 0.5, 0.5], friction: 0 });
    const balls = [1.2, -3].map((x) => ball([x, 2, 0], { gravityScale: 0, velocity: [0, 0, -40] }, { radius: 0.2 }));
    run(2);
    expect([...walkers, sled, ...balls].map(sectorOf)).toEqual([room, null, room, room, null]);
    near([walkers[0].worldPosition[0], sled.worldPosition[0], sled.worldPosition[1]], [32, 34, 10.25], 0.08);
  });

  test('one in the floor is fallen through, and a shut door keeps one from being reached', async () => {
    const { world, run, room, crate, block } = await doorway();
    const exit = world.spawn({ parent: room, position: [0, 5, 0], rotation: turn([1, 0, 0], Math.PI / 2) });
    world.spawn({ position: [10, 0, 0], rotation: turn([1, 0, 0], -Math.PI / 2) }, Portal({ size: [4, 4], exit }));
    block([0, 1.5, -1.95], [4, 3, 0.04]);
    const fallers = [world.spawn({ position: [9, 0, 0] }, Character()), crate([11, 1, 0])];
    const knockers = [world.spawn({}, Character({ move: [0, 0, -2] })), crate([1.2, 0.5, 0], { velocity: [0, 0, -7] })];
    run(3);
    expect([...fallers, ...knockers].map(sectorOf)).toEqual([room, room, null, null]);
    near(
      fallers.map(({ worldPosition }) => worldPosition[1]),
      [10, 10.5],
      0.01,
    );
  });

  test('bodies keep their speed, and joined ones go together', async () => {
    const { ball, run, room, sim } = await doorway();
    const flying = { gravityScale: 0, velocity: [0, 0, -3] };
    const first = ball([0, 1.5, 0], flying, { radius: 0.2 });
    const second = ball([0, 1.5, 1], flying, { radius: 0.2 }).add(Joint({ other: first }));
    const wide = ball([3, 1.5, 0], flying, { radius: 0.2 });
    run(2);
    near(
      [...first.worldPosition, ...second.worldPosition, ...sim.velocity(first)],
      [34, 11.5, 0, 33, 11.5, 0, 3, 0, 0],
      0.01,
    );
    expect([first, second, wide].map(sectorOf)).toEqual([room, room, null]);
  });
});

describe('meshes with no collider', () => {
  const quad = 'v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\n';
  const obj = (text) => new File([text], 'site.obj');

  test.each(['f 1 2 3 4', 'f 4 3 2 1'])('a loaded model holds bodies and characters, wound as "%s"', async (face) => {
    const { engine, world, crate, run, sim } = await stage();
    const model = await engine.load(obj(quad + face));
    const [me, load] = [world.spawn({ position: [0, 1, 0] }, Character()), crate([3, 3, 0])];
    run(2);
    near([me.position[1], load.position[1]], [0, 0.5], 0.01);
    near(sim.raycast([5, 4, 5], [0, -1, 0]).distance, 4, 1e-4);
    near(sim.shapecast({ shape: 'sphere', radius: 0.5 }, [-5, 4, 5], [0, -1, 0]).distance, 3.5, 1e-3);
    expect(sim.overlap({ shape: 'sphere', radius: 0.5 }, [-5, 0.4, 5])).toHaveLength(1);
    model.add(Walkable({ enabled: false }));
    run(1);
    expect(Math.max(me.position[1], load.position[1])).toBeLessThan(-3);
  });

  test("a script's meshes stop only characters, until they are said to be walkable", async () => {
    const { world, crate, run } = await stage();
    const floors = [0, 20].map((x) => world.spawn({ position: [x, 0, 0] }, Mesh({ geometry: plane(10) })));
    floors[1].add(Walkable());
    const [me, ...crates] = [world.spawn({}, Character()), crate([2, 0.6, 0]), crate([20, 0.6, 0])];
    run(1);
    expect([me, ...crates].map((node) => node.position[1] > -0.01)).toEqual([true, false, true]);
    floors[0].visible = false;
    run(1);
    expect(me.position[1]).toBeLessThan(-3);
  });

  test('scenery that is destroyed, added or edited is followed', async () => {
    const { world, crate, run } = await stage();
    const shelf = (y) => world.spawn({ position: [0, y, 0] }, Mesh({ geometry: plane(4) }), Walkable());
    const [top, load] = [shelf(0), crate([0, 0.5, 0])];
    run(2);
    const lower = shelf(-1);
    top.destroy();
    run(2);
    near(load.position[1], -0.5, 0.01);
    const { geometry } = lower.get(Mesh);
    geometry.set({ positions: geometry.values.positions.map((value, i) => (i % 3 === 1 ? -2 : value)) });
    run(2);
    near(load.position[1], -2.5, 0.01);
  });

  test('a huge mesh is made solid only around the walker', async () => {
    const { world, run, sim } = await stage();
    const heightAt = (x, z) => Math.sin(x / 3) * 0.8 + Math.cos(z / 2) * 0.3;
    const { positions, indices } = plane(120, 120, { segments: 700 }).values;
    const hills = positions.map((value, i) => (i % 3 === 1 ? heightAt(positions[i - 1], positions[i + 1]) : value));
    world.spawn({}, Mesh({ geometry: geometry({ positions: hills, indices }) }));
    const me = world.spawn({ position: [-50, 1, -20] }, Character({ move: [4, 0, 2] }));
    let most = 0;
    run(20, (step) => {
      const [x, y, z] = me.position;
      if (step > 60) near(y, heightAt(x, z), 0.04);
      most = Math.max(most, step % 20 ? 0 : sim.statistics.sceneryTriangles);
    });
    expect(me.position[0]).toBeGreaterThan(25);
    expect(most).toBeLessThan(8000);
  });
});
