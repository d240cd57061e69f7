import { type Engine, type Node, play, teleport, type Vec3 } from 'cyclorama';
import { Usable } from 'cyclorama/input';
import { Character, Gait, Physics, Ragdoll } from 'cyclorama/physics';
import { idle, PACE, RUNNING_PACE, run, walk } from '../parade/clips.ts';
import { bodyIn, spawnFigure } from '../parade/figure.ts';

/** Gives a character a figure, which walks and runs as it does. */
export function dress(character: Node, coat: Vec3): Node {
  const figure = spawnFigure(character.world, character, [0, 0, 0], bodyIn(coat)).rotateY(Math.PI);
  figure.name = 'figure';
  for (const clip of [idle, walk, run]) play(figure, clip, { mix: true, weight: Number(clip === idle) });
  return figure.add(Gait({ walkSpeed: PACE, runSpeed: RUNNING_PACE }));
}

/** It goes limp when it is pushed or hit hard, gets up when it has lain still, and in the end goes back to its place. */
export function standDummy(engine: Engine, home: Vec3): void {
  const { world, clock } = engine;
  const physics = engine.get(Physics);
  const dummy = world.spawn({ name: 'dummy', position: home }, Character(), Usable({ label: 'Push' })).rotateY(Math.PI);
  const figure = dress(dummy, [0.9, 0.32, 0.02]);
  const topple = ([x, , z]: Vec3): void => {
    if (figure.get(Ragdoll)?.active) return;
    const push = 220 / (Math.hypot(x, z) || 1);
    figure.set(Ragdoll, { active: true, recovery: 1 });
    physics.applyImpulse(figure, [x * push, 60, z * push]);
    clock.after(5, () => figure.set(Ragdoll, { active: false }));
    clock.after(9, () => !figure.get(Ragdoll)?.active && teleport(dummy, { position: home }));
  };
  world.events.on(Usable.events.used, ({ node, value: { rig } }) => {
    const [from, to] = [rig ?? dummy, dummy].map(({ worldPosition }) => worldPosition);
    if (node === dummy) topple([to[0] - from[0], 0, to[2] - from[2]]);
  });
  world.events.on(Character.events.hit, ({ node, value: { other, speed, normal } }) => {
    if (node === dummy && speed > 2 && normal[1] < 0.7) topple(normal);
    if (other === dummy && speed > 3) topple([-normal[0], 0, -normal[2]]);
  });
  clock.after(2, () => topple([0, 0, 1]));
}
