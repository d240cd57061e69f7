import { boundsOf, box, Camera, Mesh, material, Portal, raycast, Sector, sectorOf, UNSAVED } from 'cyclorama';
import { ChaseCamera, FirstPersonCamera, OrbitCamera, Player } from 'cyclorama/cameras';
import { Grabbable, Hand, Locomotion, Rig, Usable } from 'cyclorama/input';
import { Body, Character, Collider, physics } from 'cyclorama/physics';
import { encode, restore, snapshot } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';
import { immerse } from '../../src/display/immersion.ts';
import { vantageOf } from '../../src/display/vantage.ts';
import { desk, drawnAt, forward } from '../input/desk.ts';

const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const block = (world, size, position, ...components) =>
  world.spawn({ position }, Mesh({ geometry: box(...size), material: material() }), ...components);
const floor = (world, top = 0) => block(world, [40, 1, 40], [0, top - 0.5, 0]);

async function game() {
  const kit = await desk({ plugins: [physics()] });
  const { world } = kit;
  floor(world).add(Collider({ shape: 'box', size: [40, 1, 40] }));
  const me = world.spawn({ name: 'me', position: [1, 0, 2] }, Character({ turnSpeed: 8 }), Player(), Rig());
  const camera = world.spawn({}, Camera(), FirstPersonCamera({ target: me }));
  kit.run(0.2);
  return { ...kit, me, camera };
}

describe('in a scene with no player', () => {
  test('the room stands level on the floor under the camera, and faces its way', async () => {
    const { engine, world, run } = await desk();
    floor(world, 3);
    world.spawn({ position: [4, 9, 5] }, Camera()).lookAt([-6, 0, 5]);
    const { head } = immerse(engine);
    run(0.1);
    expect(engine.observer.camera).toBe(head);
    expect(drawnAt(head)).toEqual(near([4, 4.6, 5]));
    expect(forward(head)).toEqual(near([-1, 0, 0]));
    expect(vantageOf(engine.observer, [0, 0, 0])).toMatchObject({
      position: near([4, 3, 5]),
      scale: expect.closeTo(1),
      head: { position: near([0, 1.6, 0]) },
    });
  });

  test.each([0.002, 0.4, 3, 20_000])('a lone model %f m wide is seen whole from outside', async (size) => {
    const { engine, world, run } = await desk();
    block(world, [size, size, size], [size, 0, 0]);
    world.spawn({ position: [size, size, 4 * size], tags: [UNSAVED] }, Camera()).lookAt([size, 0, 0]);
    const { head, rig } = immerse(engine);
    run(0.1);
    const [x, y, z] = drawnAt(head);
    const { near: closest, far } = head.get(Camera);
    expect(x / size).toBeCloseTo(1);
    expect((z - size / 2) / rig.scale[0]).toBeGreaterThan(0.4);
    // It fills between 20 and 70 degrees, and lies within 40 of level.
    expect(2 * Math.atan(size / 2 / z)).toSatisfy((angle) => angle > 0.35 && angle < 1.22);
    expect(Math.abs(Math.atan(y / z))).toBeLessThan(0.7);
    expect(closest).toBeLessThan((z - size / 2) / 5);
    expect(far).toBeGreaterThan(z + size);
  });

  test('it is in no save, its rays are not picked, and leaving restores all', async () => {
    const { engine, world, run, keyboard } = await desk();
    floor(world);
    const camera = world.spawn({ position: [0, 3, 6] }, Camera(), OrbitCamera());
    run(0.5);
    const written = async () => (await encode(engine, 'scene.world.json')).files.get('scene.world.json').text();
    const state = () => [world.size, camera.matrix, boundsOf(world), engine.observer.chosen];
    const [before, saved] = [state(), await written()];
    const person = immerse(engine, { hands: 'both' });
    person.wand.setPosition(0, 1, 0);
    keyboard.set('KeyW', 1);
    run(0.5);
    expect(await written()).toEqual(saved);
    const [x, , z] = person.wand.worldPosition;
    expect(raycast(world, [x, 2, z - 0.5], [0, -1, 0]).distance).toBeCloseTo(2);
    expect(() => immerse(engine)).toThrow(/already/);
    keyboard.release();
    person.leave();
    run(0.1);
    expect(state()).toEqual(before);
    expect(engine.observer.camera).toBe(camera);
  });

  test('a camera that the scene chooses takes the person there, and is the one to go back to', async () => {
    const { engine, world, run } = await desk();
    floor(world);
    world.spawn({ position: [0, 2, 0] }, Camera());
    const other = world.spawn({ position: [7, 2, -3] }, Camera());
    const person = immerse(engine);
    engine.observer.camera = other;
    run(0.1);
    expect(engine.observer.camera).toBe(person.head);
    expect(drawnAt(person.head)).toEqual(near([7, 1.6, -3]));
    person.leave();
    expect(engine.observer.camera).toBe(other);
  });

  test('a head that walks through a portal takes the room along', async () => {
    const { engine, world, run } = await desk();
    floor(world);
    const hall = world.spawn({}, Sector());
    const exit = world.spawn({ parent: hall, position: [50, 1, 0] });
    world.spawn({ position: [0, 1, -1] }, Portal({ exit }));
    world.spawn({ position: [0, 2, 0] }, Camera());
    const { head, wand } = immerse(engine);
    for (let z = 0; z <= 15; z++) {
      head.setPosition(0, 1.6, -z / 10 - 0.01);
      run(1 / 60);
    }
    expect(drawnAt(head)).toEqual(near([50, 1.6, 0.51]));
    expect(sectorOf(wand)).toBe(hall);
  });

  test('bad options are named', async () => {
    const { engine, world } = await desk();
    expect(() => immerse(engine, { hands: 'three' })).toThrow(/hands/);
    expect(() => immerse(engine, { locomotion: { sped: 1 } })).toThrow(/sped/);
    expect(world.size).toBe(0);
  });
});

describe("on the scene's own player", () => {
  test("events name the scene's rig and wand, and a hand takes by ray or by reach", async () => {
    const { engine, world, me, run, input, heard } = await game();
    const lever = block(world, [0.3, 0.3, 0.3], [1, 1.2, 0], Usable());
    const cup = block(world, [0.1, 0.1, 0.1], [0.6, 1, 1.8], Grabbable());
    const [used, grabbed] = [heard(Usable.events.used), heard(Grabbable.events.grabbed)];
    const { wand, leftHand } = immerse(engine, { hands: 'both' });
    const [left, right] = ['leftHand', 'rightHand'].map((kind) => input.connect({ kind }));
    wand.setPosition(0, 1.2, -0.2);
    // It points away from the cup.
    leftHand.setPosition(-0.4, 1.02, -0.3);
    run(0.1);
    right.set('primary', 1);
    left.set('squeeze', 1);
    run(0.1);
    expect(used).toMatchObject([{ node: lever, value: { rig: me, hand: me.get(Rig).wand } }]);
    expect(grabbed.map(({ node, value }) => [node.id, value.rig.id])).toEqual([[cup.id, me.id]]);
    leftHand.setPosition(-0.4, 1.52, -0.3);
    run(0.1);
    expect(cup.position).toEqual(near([0.6, 1.5, 1.8]));
    leftHand.visible = false;
    run(0.1);
    expect(leftHand.get(Hand).held).toBe(null);
  });

  test('the stick walks where the head looks, into walls, and never spins the room', async () => {
    const { engine, world, me, camera, run, keyboard } = await game();
    block(world, [1, 3, 10], [-1.5, 1.5, 0]);
    const lens = camera.get(FirstPersonCamera);
    const person = immerse(engine);
    person.head.rotateY(Math.PI / 2);
    keyboard.set('KeyW', 1);
    run(2);
    expect(me.position).toEqual(near([-1 + 0.29, 0, 2], 1));
    expect(forward(person.rig)).toEqual(near([0, 0, -1]));
    person.leave();
    expect([engine.observer.camera.id, camera.get(FirstPersonCamera).yaw]).toEqual([camera.id, lens.yaw]);
  });

  test('real steps move the capsule up a stair and not the room, until a wall stops both', async () => {
    const { engine, world, me, run } = await game();
    block(world, [4, 0.2, 4], [1, 0.1, -1]);
    block(world, [4, 3, 1], [1, 1.5, -1.5]);
    const { head, rig } = immerse(engine);
    const walkTo = (from, to) => {
      for (let z = from; z >= to - 1e-9; z -= 0.0125) {
        head.setPosition(0, 1.6, z);
        run(1 / 90, 90);
      }
    };
    walkTo(0, -2);
    expect(me.position).toEqual(near([1, 0.2, 0], 1));
    expect(drawnAt(rig)).toEqual(near([1, 0.2, 2], 1));
    walkTo(-2, -4);
    run(0.1);
    expect(me.position[2]).toBeCloseTo(-1 + 0.29, 1);
    expect(drawnAt(head)[2]).toSatisfy((z) => z > -0.95 && z < -0.8);
  });

  test('a real step goes through a portal that is flush with a wall', async () => {
    const { engine, world, me, run } = await game();
    block(world, [4, 3, 1], [1, 1.5, 0.5]);
    const exit = world.spawn({ position: [10, 1, 0] });
    world.spawn({ position: [1, 1, 1] }, Portal({ exit }));
    const { head } = immerse(engine);
    for (let step = 0; step <= 150; step++) {
      head.setPosition(0, 1.6, -step / 100);
      run(1 / 60);
    }
    expect(drawnAt(head)).toEqual(near([10, 1.6, 0.5], 1));
    expect(me.position).toEqual(near([10, 0, 0.5], 1));
  });

  test("it rides with a car's camera, level, and comes back to the body", async () => {
    const { engine, world, me, camera, run } = await game();
    const car = world.spawn({ position: [10, 0, 0] });
    const behind = world.spawn({}, Camera(), ChaseCamera({ target: car, lag: 0, collide: false }));
    const person = immerse(engine);
    me.set(Player, { enabled: false }).set(Rig, { enabled: false });
    engine.observer.camera = behind;
    car.setPosition(10, 0, -5);
    run(0.2);
    expect(drawnAt(person.head)).toEqual(near(drawnAt(behind)));
    expect(forward(person.head)).toEqual(near([0, 0, -1]));
    engine.observer.camera = camera;
    run(0.1);
    expect(drawnAt(person.head)).toEqual(near([1, 1.6, 2], 1));
  });

  test.each(['immersed', 'back at the desk'])(
    'a script that noted the head as its camera can go back to it, %s',
    async (where) => {
      const { engine, world, me, camera, run } = await game();
      const behind = world.spawn({}, Camera(), ChaseCamera({ target: world.spawn({ position: [10, 0, 0] }) }));
      const size = world.size;
      const person = immerse(engine);
      const noted = engine.observer.camera;
      engine.observer.camera = behind;
      run(0.1);
      if (where !== 'immersed') person.leave();
      run(0.1);
      engine.observer.camera = noted.set(FirstPersonCamera, { yaw: 1 });
      run(0.1);
      expect(drawnAt(engine.observer.camera)).toEqual(near([1, 1.6, 2], 0));
      if (where === 'immersed') expect([person.rig.parent.id, ...person.head.position]).toEqual([me.id, 0, 1.6, 0]);
      person.leave();
      expect([engine.observer.camera.id, world.size]).toEqual([camera.id, size]);
    },
  );

  test('a teleport takes the body and what it holds, but not past a barrier', async () => {
    const { engine, world, me, run, input, heard } = await game();
    const ball = block(world, [0.2, 0.2, 0.2], [0.7, 0.1, 1.5], Body(), Grabbable());
    const barrier = world.spawn(
      { position: [1, 2, 0] },
      Collider({ shape: 'box', size: [9, 4, 0.2], role: 'barrier' }),
    );
    const trips = heard(Locomotion.events.teleported);
    const { wand, leftHand } = immerse(engine, { hands: 'both' });
    const [left, right] = ['leftHand', 'rightHand'].map((kind) => input.connect({ kind }));
    wand.setPosition(0, 1.2, 0);
    leftHand.setPosition(-0.3, 0.1, -0.5);
    run(0.1);
    left.set('trigger', 1);
    const flick = () => {
      right.set('stickY', 1);
      run(0.1);
      right.set('stickY', 0);
      run(0.15);
    };
    flick();
    expect(trips).toEqual([]);
    barrier.destroy();
    flick();
    const gone = Math.sqrt(2 * 12 * 1.2);
    expect(me.position).toEqual(near([1, 0, 2 - gone], 1));
    expect(ball.position).toEqual(near([0.7, 0.1, 1.5 - gone], 1));
  });

  test("the body changes size only if the scene's `Locomotion` says so, and a drag turns the room about the head", async () => {
    const { engine, me, run, keyboard, look } = await game();
    const { head } = immerse(engine, { head: [0.5, 1.6, 0.5] });
    keyboard.set('BracketRight', 1);
    run(0.5);
    expect(me.scale).toEqual([1, 1, 1]);
    me.add(Locomotion({ maxScale: 2 }));
    run(1);
    look(Math.PI / 2);
    run(0.1);
    expect(drawnAt(head)).toEqual(near([1, 3.2, 2], 1));
    expect(forward(head)).toEqual(near([2, 0, 0]));
  });

  test('as a model, the scene lies on a table, and its player is not entered', async () => {
    const { engine, me, run } = await game();
    const { rig, head } = immerse(engine, { start: 'model' });
    run(0.1);
    expect(rig.parent).toBe(null);
    expect(rig.scale[0]).toBeCloseTo(Math.hypot(40, 1, 40) / 1.2);
    expect((drawnAt(head)[1] + 0.5) / rig.scale[0]).toBeCloseTo(1.6 - 1.15);
    expect(me.position).toEqual(near([1, 0, 2], 1));
  });

  test("a save holds the body's own fields, and the camera that was chosen", async () => {
    const { engine, world, run } = await game();
    engine.observer.camera = world.spawn({ name: 'second', position: [0, 2, 9] }, Camera());
    const written = async () => {
      const text = await (await encode(engine, 'scene.world.json')).files.get('scene.world.json').text();
      return [JSON.parse(text).camera, /"turnSpeed": ?8/.test(text), /tracked/.test(text)];
    };
    const [camera] = await written();
    immerse(engine, { hands: 'both' });
    run(0.1);
    expect(camera).toBeDefined();
    expect(await written()).toEqual([camera, true, false]);
  });

  test('a restore puts the person where they were, wherever in the room they stand', async () => {
    const { engine, me, run } = await game();
    const saved = await snapshot(engine);
    const person = immerse(engine);
    person.rebase({ position: [2, 1.6, 1], rotation: [0, 0, 0, 1] });
    run(0.1);
    await restore(engine, saved);
    person.head.setPosition(2, 1.6, 1);
    run(0.2);
    expect(drawnAt(person.head)).toEqual(near([1, 1.6, 2], 1));
    expect(person.rig.parent.id).toBe(me.id);
  });

  test('it outlives the body', async () => {
    const { engine, me, run } = await game();
    const person = immerse(engine);
    me.destroy();
    run(0.1);
    expect(engine.observer.camera).toBe(person.head);
    expect(drawnAt(person.head)).toEqual(near([1, 1.6, 2], 1));
  });
});
