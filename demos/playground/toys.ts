import { box, cylinder, Mesh, material, type Node, plane, sphere, type Vec3, type World } from 'cyclorama';
import { Grabbable } from 'cyclorama/input';
import { Body, Collider, ForceField, Joint, SoftBody } from 'cyclorama/physics';
import { blend, noise, paint } from '../city/making.ts';
import { BLUE, block, DARK, group, part, RED, TEAL, TIMBER, WHITE, YELLOW } from './kit.ts';

const CRATE = 0.55;

function stackCrates(world: World, position: Vec3): void {
  const colorMap = paint(128, 128, (x, y) => {
    const edge = Math.min(x, y, 1 - x, 1 - y);
    const [onFrame, onBrace] = [edge < 0.12, Math.abs(x - y) < 0.08];
    const inGap = onFrame ? edge > 0.105 : onBrace ? Math.abs(x - y) > 0.062 : (y * 5) % 1 < 0.06;
    const wood = blend([190, 142, 84], [216, 172, 112], noise(x * 4, y * 60));
    return blend(wood, [84, 56, 30], inGap ? 0.75 : onFrame || onBrace ? 0 : 0.18);
  });
  const crate = [
    Mesh({ geometry: box(CRATE), material: material({ color: 'white', colorMap, roughness: 0.85 }) }),
    Body({ mass: 8, reportContacts: true }),
    Grabbable({ label: 'Pick up the crate' }),
  ];
  const parent = group(world, 'crates', position);
  for (let row = 0; row < 5; row++) {
    for (let place = 0; place < 5 - row; place++)
      world.spawn(
        { name: 'crate', parent, position: [(place + row / 2 - 2) * (CRATE + 0.05), (row + 0.5) * CRATE, 0] },
        ...crate,
      );
  }
}

function dropBall(world: World, position: Vec3, radius: number, mass: number, paint = RED): Node {
  return world.spawn(
    { name: 'ball', position },
    Mesh({ geometry: sphere(radius), material: paint }),
    Body({ mass, angularDamping: 0.8, reportContacts: true }),
    Collider({ restitution: 0.55 }),
    Grabbable({ label: 'Pick up the ball' }),
  );
}

function setUpSeeSaw(world: World, position: Vec3): void {
  const stand = group(world, 'see-saw', position);
  for (const z of [-0.42, 0.42]) block(stand, [0.3, 0.62, 0.08], BLUE, [0, 0.31, z]);
  part(stand, cylinder(0.05, 1), DARK, [0, 0.5, 0]).rotateX(Math.PI / 2);
  const hinge = Joint({ type: 'hinge', axis: [0, 0, 1], anchor: [0, -0.05, 0], friction: 3 });
  const plank = block(stand, [4.4, 0.07, 0.7], TIMBER, [0, 0.55, 0], Body({ mass: 25 }), hinge);
  plank.name = 'plank';
  for (const x of [-2.17, 2.17]) block(plank, [0.06, 0.14, 0.7], RED, [x, 0.1, 0]);
  dropBall(world, [position[0] - 1.9, 0.85, position[2]], 0.22, 2, TEAL);
}

function hangWreckingBall(world: World, position: Vec3): void {
  const gantry = group(world, 'gantry', position);
  for (const x of [-2.4, 2.4]) block(gantry, [0.16, 4.4, 0.16], YELLOW, [x, 2.2, 0]);
  block(gantry, [5, 0.18, 0.18], YELLOW, [0, 4.49, 0]);
  const arm = world.spawn({ parent: gantry, position: [0, 4.4, 0] }).rotateZ(0.5);
  const ball = part(arm, sphere(0.4), DARK, [0, -3.4, 0], Body({ mass: 60, angularDamping: 0 }), Collider());
  ball.add(Joint({ type: 'point', anchor: [0, 3.4, 0] }), Grabbable({ label: 'Pull the ball' })).name = 'wrecking ball';
  part(ball, cylinder(0.02, 3.1, { segments: 8 }), DARK, [0, 1.9, 0]);
}

export function setOutToys(world: World): void {
  stackCrates(world, [1.6, 0, -7.5]);
  hangWreckingBall(world, [1.6, 0, -6.4]);
  setUpSeeSaw(world, [-2.6, 0, 0.4]);
  dropBall(world, [2.6, 1.5, 2], 0.28, 0.6);
  const jelly = Mesh({
    geometry: sphere(0.5, { segments: 20 }),
    material: material({ color: '#9a4fd0', roughness: 0.25 }),
  });
  world.spawn({ name: 'jelly', position: [3.2, 1.6, -1.6] }, jelly, SoftBody({ type: 'solid', mass: 6, damping: 0.8 }));
}

export function hangCloth(world: World): void {
  const striped = (first: Vec3, second: Vec3, across: boolean) => {
    const colorMap = paint(128, 128, (x, y) => (Math.floor((across ? y : x) * 7) % 2 ? second : first));
    return material({ color: 'white', colorMap, roughness: 0.95, doubleSided: true });
  };
  const cream: Vec3 = [240, 234, 220];
  const line = group(world, 'washing line', [7.5, 0, -8]);
  for (const x of [-1.7, 1.7]) part(line, cylinder(0.05, 2.7), WHITE, [x, 1.35, 0], Collider());
  part(line, cylinder(0.03, 3.4), WHITE, [0, 2.65, 0]).rotateZ(Math.PI / 2);
  const curtain = SoftBody({
    mass: 1,
    bending: 0.02,
    pins: [{ min: [-2, 0, -1.1], max: [2, 0, -1.1] }],
  });
  part(line, plane(3, 2.2, { segments: 20 }), striped([214, 66, 46], cream, false), [0, 1.53, 0], curtain).rotateX(
    Math.PI / 2,
  ).name = 'curtain';

  const pole = group(world, 'flagpole', [-4.4, 0, -10]);
  part(pole, cylinder(0.05, 6), WHITE, [0, 3, 0], Collider());
  const flag = SoftBody({ mass: 0.25, skin: 0.005, pins: [{ min: [-0.9, 0, -1], max: [-0.9, 0, 1] }] });
  part(
    pole,
    plane(1.8, 1.2, { segments: 14 }),
    striped([31, 156, 139], [242, 182, 50], false),
    [0.96, 5.3, 0],
    flag,
  ).rotateX(Math.PI / 2).name = 'flag';
  const blow = (position: Vec3, size: Vec3, strength: number): Node =>
    group(world, 'wind', position, ForceField({ mode: 'wind', strength, gusts: 0.6, size }));
  blow([-4, 5.3, -10], [5, 3, 5], 9).rotateY(-1.4);
  blow([7.5, 1.6, -8], [4, 2.4, 5], 1.3).rotateY(2.9);
}
