import { box, Camera, cylinder, type Engine, material, type Node, teleport, type Vec3 } from 'cyclorama';
import { Cameras, CameraTransition, ChaseCamera, Driver, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Input, Rig, Usable } from 'cyclorama/input';
import { Body, Character, Physics, type PhysicsWorld, Vehicle, Wheel } from 'cyclorama/physics';
import { Vector3 } from 'cyclorama/three';
import { block, DARK, group, part, RED, WHITE } from './kit.ts';
import { soundEngine } from './sounds.ts';

function buildCar({ world }: Engine, position: Vec3): Node {
  const car = group(
    world,
    'car',
    position,
    Body({ mass: 1100, reportContacts: true }),
    Vehicle({ handbrake: 1 }),
  ).rotateY(-0.45);
  const glass = material({ color: '#16222e', roughness: 0.08 });
  const lamp = material({ color: 'white', emissive: '#fff1c9' });
  block(car, [1.62, 0.5, 3.7], RED, [0, 0.05, 0]);
  block(car, [1.44, 0.46, 1.8], glass, [0, 0.53, 0.25]);
  part(car, box(1.5, 0.06, 1.9), WHITE, [0, 0.79, 0.25]);
  for (const z of [-1.88, 1.88]) part(car, box(1.68, 0.14, 0.14), DARK, [0, -0.14, z]);
  for (const x of [-1, 1]) {
    part(car, box(0.3, 0.14, 0.04), lamp, [x * 0.55, 0.12, -1.85]);
    part(car, box(0.3, 0.1, 0.04), material({ color: '#5a0805', emissive: '#8f1006' }), [x * 0.55, 0.15, 1.85]);
    for (const z of [-0.63, 0.25, 1.13]) part(car, box(0.07, 0.48, 0.08), RED, [x * 0.7, 0.53, z]);
    for (const z of [-1.2, 1.2]) {
      const fitting = Wheel({ steering: z < 0 ? 0.55 : 0, handbrake: z > 0 });
      const wheel = part(car, cylinder(0.36, 0.28), DARK, [x * 0.8, -0.26, z], fitting).rotateZ(Math.PI / 2);
      part(wheel, cylinder(0.19, 0.3, { segments: 6 }), WHITE, [0, 0, 0]);
    }
  }
  return car;
}

/** Beside the driver's door or, if something is in the way there, the other door or the roof. */
function wayOut(physics: PhysicsWorld, car: Node): Vec3 {
  const [x, y, z] = car.worldPosition;
  const [east, , south] = car.worldMatrix;
  const across = new Vector3(east, 0, south).setLength(1.6);
  const doors = [-1, 1].map((side): Vec3 => [x + side * across.x, y - 0.3, z + side * across.z]);
  const person = { shape: 'capsule', radius: 0.3, height: 1.8 } as const;
  const isClear = (door: Vec3): boolean => physics.overlap(person, [door[0], door[1] + 0.9, door[2]]).length === 0;
  return doors.find(isClear) ?? [x, y + 1.2, z];
}

/** A car that has lain on its side or its roof for a second is dropped back on its wheels. */
function keepUpright(engine: Engine, car: Node): void {
  const physics = engine.get(Physics);
  let stranded = 0;
  engine.on('fixed', ({ dt }) => {
    const { worldMatrix: matrix, worldPosition: at } = car;
    stranded = matrix[5] < 0.5 && Math.hypot(...physics.velocity(car)) < 1 ? stranded + dt : 0;
    if (stranded < 1) return;
    teleport(car.setRotation(0, 0, 0, 1).rotateY(Math.atan2(matrix[8], matrix[10])), {
      position: [at[0], at[1] + 0.6, at[2]],
    });
    physics.setVelocity(car, [0, 0, 0], [0, 0, 0]);
  });
}

/** Using the car puts the player in it, and using anything while in it gets them out. */
export function parkCar(engine: Engine, position: Vec3, player: Node): void {
  const { world, observer } = engine;
  const car = buildCar(engine, position);
  // In a room everyone has a player of their own, which this code does not know of.
  if (engine.plugins.includes('net')) return;
  car.add(Driver({ enabled: false }), Usable({ label: 'Get in' }));
  const lens = [Camera({ fov: 60, far: 2000 }), CameraTransition()];
  const camera = world.spawn({ name: 'behind the car' }, ...lens, ChaseCamera({ target: car, distance: 7, height: 1 }));
  const bonnet = FirstPersonCamera({ target: car, offset: [0, 0.75, -0.8], mounted: true, hideTarget: false });
  world.spawn({ name: 'on the bonnet' }, ...lens, bonnet);
  const onFoot = Character(player.get(Character));
  let walkingCamera: Node | null = null;
  const seat = (driving: boolean): void => {
    car.set(Driver, { enabled: driving }).set(Usable, { label: driving ? 'Get out' : 'Get in' });
    player.set(Player, { enabled: !driving }).set(Rig, { enabled: !driving }).visible = !driving;
    if (driving) {
      player.remove(Character);
      walkingCamera = observer.camera;
    } else {
      const yaw = Math.atan2(car.worldMatrix[8], car.worldMatrix[10]);
      teleport(player.setRotation(0, 0, 0, 1).rotateY(yaw), { position: wayOut(engine.get(Physics), car) });
      player.add(onFoot);
      if (walkingCamera?.has(ChaseCamera)) walkingCamera.set(ChaseCamera, { yaw });
      else walkingCamera?.set(FirstPersonCamera, { yaw });
    }
    engine.get(Cameras).switchTo((!driving && walkingCamera) || camera);
  };
  world.events.on(Usable.events.used, ({ node }) => node === car && seat(true));
  engine.on('update', () => car.get(Driver)?.enabled && engine.get(Input).pressed('use') && seat(false));
  keepUpright(engine, car);
  soundEngine(engine, car);
}
