// A drill as a room's server has it: people whose poses come at 20 Hz, things that they knock about, and events.
import { Quaternion, Vector3 } from 'three';
import { box, createEngine, defineEvent, type Engine, field, Look, Mesh, material, Random } from '../../src/index.ts';
import { NetEvents } from '../../src/net/commands.ts';
import { placePerson, spawnPerson } from '../../src/net/participant.ts';
import { FLAGS, Flag, HEAD, HEIGHT, LEFT, PERSON, RIGHT } from '../../src/net/poses.ts';
import { Body, Collider, Physics, physics } from '../../src/physics/index.ts';

export const RATE = 20;
export const [PEOPLE, BODIES, SCENERY] = [13, 60, 2000];
const Alarm = defineEvent('alarm', field.string());
const UP = new Vector3(0, 1, 0);

/** Nobody ever stands still, and each tracker trembles by a millimetre and a milliradian. */
function walker(random: Random): (time: number) => Float64Array {
  const [pose, place, turn] = [new Float64Array(PERSON), new Vector3(), new Quaternion()];
  const [phase, tremble] = [random.range(0, 99), () => random.range(-1e-3, 1e-3)];
  let heading = phase;
  return (time) => {
    heading += place.length() > 18 ? 0.15 : random.range(-0.08, 0.08);
    place.add(new Vector3(0, 0, -1.3 / RATE).applyAxisAngle(UP, heading));
    const swing = Math.sin(5 * time + phase);
    for (const [at, x, y, z, yaw] of [
      [HEAD, place.x, 1.65 + 0.02 * swing, place.z, heading + 0.4 * Math.sin(time + phase)],
      [LEFT, -0.25, -0.6, 0.2 * swing, heading + 0.3 * swing],
      [RIGHT, 0.25, -0.6, -0.2 * swing, heading - 0.3 * swing],
    ]) {
      turn.setFromAxisAngle(UP, yaw);
      turn.set(turn.x + tremble(), turn.y, turn.z + tremble(), turn.w).normalize();
      pose.set([x + tremble(), y + tremble(), z + tremble(), ...turn], at);
    }
    [pose[HEIGHT], pose[FLAGS]] = [1.65, Flag.Left | Flag.Right | Flag.Walking];
    return pose;
  };
}

export async function drill(): Promise<Engine> {
  const engine = await createEngine({ plugins: [physics({ threads: 0 })] });
  const { world, clock, random } = engine;
  const cube = Mesh({ geometry: box(), material: material() });
  const scatter = (reach: number, y: number) => [random.range(-reach, reach), y, random.range(-reach, reach)] as const;
  const throwIn = () => world.spawn({ position: scatter(15, 3) }, cube, Body(), Collider({ size: [1, 1, 1] }));
  world.spawn({ position: [0, -0.5, 0] }, Collider({ size: [400, 1, 400] }));
  const scenery = Array.from({ length: SCENERY }, (_, i) =>
    world.spawn({ name: `pipe ${i}`, position: scatter(99, 9) }, cube),
  );
  const bodies = Array.from({ length: BODIES }, throwIn);
  const people = Array.from({ length: PEOPLE }, (_, slot) => ({
    person: spawnPerson(world, { id: `p${slot}`, name: `Trainee ${slot}`, role: 'participant', slot, muted: false }),
    walk: walker(new Random(slot)),
  }));
  engine.on('input', ({ time }) => {
    for (const { person, walk } of people) placePerson(person.node, walk(time));
  });
  clock.every(0.25, () => engine.get(Physics).setVelocity(random.pick(bodies), scatter(2, 5), scatter(3, 1)));
  clock.every(1, () => random.pick(scenery).set(Look, { opacity: random.next() }));
  clock.every(3, () => {
    const { id, name } = random.pick(people).person;
    world.events.emit(NetEvents.chat, { id, name, text: `Smoke on deck ${random.int(1, 9)}` });
  });
  clock.every(5, () => {
    bodies.shift()?.destroy();
    bodies.push(throwIn());
    world.events.emit(Alarm, 'a load has fallen');
  });
  return engine;
}
