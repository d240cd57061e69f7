import { box, cylinder, type Engine, material, type Node, plane, tween, type World } from 'cyclorama';
import { Body, Character, Collider, Physics, Walkable } from 'cyclorama/physics';
import { blend, noise, paint } from '../city/making.ts';
import { Trees } from '../city/trees.ts';
import { BLUE, block, group, part, RED, TEAL, TIMBER, WHITE, YELLOW } from './kit.ts';

const COURT = 70;
const TILE = 2;
const [STEPS, RISE, TREAD] = [10, 0.18, 0.3];
const DECK = STEPS * RISE;
const SLIDING_SPEED = 4.5;

export function layGround({ world, random }: Engine): void {
  const ground = group(world, 'ground', [0, 0, 0], Collider({ shape: 'plane', friction: 0.7 }));
  const texture = paint(256, 256, (x, y) =>
    Math.min(x, y, 1 - x, 1 - y) < 0.006
      ? [160, 144, 120]
      : blend([200, 184, 156], [208, 193, 167], noise(x * 90, y * 90)),
  );
  const paving = material({ color: 'white', colorMap: { texture, scale: [COURT / TILE, COURT / TILE] }, roughness: 1 });
  part(ground, plane(COURT), paving, [0, 0, 0]);
  part(ground, plane(4 * COURT), material({ color: '#6d9150', roughness: 1 }), [0, -0.03, 0]);

  const [trees, woods] = [new Trees(world, random), group(world, 'woods', [0, 0, 0], Walkable({ enabled: false }))];
  for (let i = 0; i < 260; i++) {
    const [angle, reach] = [random.range(0, 2 * Math.PI), COURT * random.range(0.58, 1.3)];
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    const toEdge = reach / Math.max(Math.abs(x), Math.abs(z));
    trees.plant(woods, [x * toEdge, -0.05, z * toEdge], 1.7);
  }

  const hedge = material({ color: '#3f6b31', roughness: 1 });
  for (let side = 0; side < 4; side++) {
    const edge = group(world, 'hedge', [0, 0, 0]).rotateY((side * Math.PI) / 2);
    part(edge, box(COURT + 2, 1.3, 1), hedge, [0, 0.65, COURT / 2 + 0.5]);
    // Far taller than it looks, so that nothing is thrown or driven out of reach.
    const wall = Collider({ shape: 'box', size: [COURT + 8, 40, 4] });
    world.spawn({ parent: edge, position: [0, 20, COURT / 2 + 2] }, wall);
  }

  // Straight ahead of the parked car.
  const ramps = group(world, 'ramps', [12.2, 0, -12.3]).rotateY(-0.45);
  block(ramps, [4, 0.4, 7], YELLOW, [0, 0.44, 0]).rotateX(0.19);
  for (const x of [-1.8, 1.8]) block(ramps, [0.25, 0.9, 0.25], BLUE, [x, 0.45, -3]);
}

/** A character keeps its footing on any slope that it can climb, so the slide carries it down. */
export function makeSlippery(engine: Engine, rider: Node): void {
  const physics = engine.get(Physics);
  const slide = engine.world.find('chute');
  const carry = (): void => {
    const move = rider.get(Character)?.move;
    if (move && physics.character(rider).ground === slide) rider.set(Character, { move: [SLIDING_SPEED, 0, move[2]] });
  };
  // After `Player` has written `move`, and before the step.
  engine.on('fixed', carry, { order: -450 });
}

/** Stairs up to a deck, with a slide down, a lift beside it and a tunnel to crawl through. */
export function raiseClimbingFrame(world: World): void {
  const frame = group(world, 'climbing frame', [-6.4, 0, -5.5]);
  for (let step = 1; step < STEPS; step++) {
    const z = 1.5 + (STEPS - step - 0.5) * TREAD;
    block(frame, [2, step * RISE, TREAD], step % 2 ? WHITE : TEAL, [0, (step * RISE) / 2, z]).name = 'stair';
  }
  block(frame, [3, 0.16, 3], TIMBER, [0, DECK - 0.08, 0]).name = 'deck';
  const post = cylinder(0.07, DECK + 1, { segments: 16 });
  for (const x of [-1.45, 1.45])
    for (const z of [-1.45, 1.45]) part(frame, post, RED, [x, (DECK + 1) / 2, z], Collider());
  for (const y of [0.5, 0.95]) block(frame, [2.9, 0.07, 0.07], RED, [0, DECK + y, -1.45]);

  const slope = Math.asin(DECK / 4);
  const slide = world
    .spawn({ name: 'slide', parent: frame, position: [1.5 + 2 * Math.cos(slope), DECK / 2 - 0.04, 0] })
    .rotateZ(-slope);
  part(slide, box(4, 0.08, 1.1), YELLOW, [0, 0, 0], Collider({ friction: 0.02 })).name = 'chute';
  for (const z of [-0.58, 0.58]) block(slide, [4, 0.26, 0.06], RED, [0, 0.08, z]);

  const lift = block(frame, [1.7, 0.12, 1.7], BLUE, [-2.45, 0.06, 0], Body({ type: 'kinematic' }));
  lift.name = 'lift';
  void tween(lift, { position: [-2.45, DECK - 0.06, 0] }, { duration: 4, repeat: -1, alternate: true });

  const tunnel = group(world, 'tunnel', [-9.5, 0, 2]);
  for (const z of [-0.55, 0.55]) block(tunnel, [3, 0.75, 0.1], TEAL, [0, 0.375, z]);
  block(tunnel, [3.1, 0.1, 1.3], YELLOW, [0, 0.8, 0]);
}
