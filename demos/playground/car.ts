import { box, Camera, cylinder, type Engine, material, type Node, teleport, type Vec3 } from 'cyclorama';
import { Cameras, CameraTransition, ChaseCamera, Driver, Player } from 'cyclorama/cameras';
import { Input, Rig, Usable } from 'cyclorama/input';
import { Body, Character, Vehicle, Wheel } from 'cyclorama/physics';
import { Matrix4, Vector3 } from 'cyclorama/three';
import { block, DARK, group, part, RED, WHITE } from './kit.ts';

function buildCar({ world }: Engine, position: Vec3): Node {
  const car = group(world, 'car', position, Body({ mass: 1100 }), Vehicle({ handbrake: 1 })).rotateY(-0.45);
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

/** Using the car puts the player in it, and using anything while in it gets them out. */
export function parkCar(engine: Engine, position: Vec3, player: Node, walkingCamera: Node): void {
  const { world } = engine;
  const car = buildCar(engine, position).add(Driver({ enabled: false }), Usable({ label: 'Get in' }));
  const chase = ChaseCamera({ target: car, distance: 7, height: 1 });
  const camera = world.spawn({ name: 'behind the car' }, Camera({ fov: 60, far: 2000 }), CameraTransition(), chase);
  const onFoot = Character(player.get(Character));
  const seat = (driving: boolean): void => {
    car.set(Driver, { enabled: driving });
    player.set(Player, { enabled: !driving }).set(Rig, { enabled: !driving }).visible = !driving;
    if (driving) player.remove(Character);
    else {
      const door = new Vector3(-1.6, 0, 0).applyMatrix4(new Matrix4().fromArray(car.worldMatrix));
      teleport(player.add(onFoot), { position: door.toArray() });
    }
    engine.get(Cameras).switchTo(driving ? camera : walkingCamera);
  };
  world.events.on(Usable.events.used, ({ node }) => node === car && seat(true));
  engine.on('update', () => car.get(Driver)?.enabled && engine.get(Input).pressed('use') && seat(false));
}
