import { box, capsule, geometry, Mesh, sphere, torus } from 'cyclorama';
import {
  Boat,
  Body,
  Character,
  Collider,
  ForceField,
  Joint,
  PhysicsSettings,
  Ragdoll,
  SoftBody,
  Vehicle,
  Walkable,
  Wheel,
} from 'cyclorama/physics';

const TILT = [0.6, 0, 0, 0.8];

/** Every component, and every kind of shape, with fields off their defaults. It is not meant to be simulated. */
export function everyComponent(world): void {
  const add = (name, options, ...components) => world.spawn({ name, ...options }, ...components);
  const cube = Mesh({ geometry: box(1, 2, 3) });
  const far = geometry({
    positions: [900, 0, 0, 901, 0, 0, 900, 1, 0, 900, 0, 1],
    indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
  });
  const surface = {
    friction: 0.1,
    restitution: 0.9,
    frictionCombine: 'average',
    restitutionCombine: 'multiply',
    density: 30,
    skin: 0.02,
  };
  const car = add(
    'car',
    { position: [1, 2, 3], rotation: TILT, properties: { maker: 'works' } },
    cube,
    Body({
      mass: 900,
      centerOfMass: [0, -0.3, 0],
      inertia: [1, 2, 3],
      inertiaRotation: TILT,
      velocity: [1, 2, 3],
      angularVelocity: [0, 1, 0],
      gravityScale: 0.5,
      damping: 0.1,
      angularDamping: 0,
      continuous: false,
      sleeps: false,
      reportContacts: true,
    }),
    Collider({ ...surface, groups: ['cars', 'metal'], collidesWith: ['roads', 'cars'], ignores: ['cars'] }),
    Vehicle({ torque: 200, throttle: 0.5 }),
  );
  add('boat', {}, cube, Body(), Boat({ sailArea: 12, sail: 0.5, anchor: [1, -4, 2] }));
  add('wheel', { parent: car }, Wheel({ radius: 0.3, steering: 0.5 }));
  add(
    'bumper',
    { parent: car, scale: [1, 2, 1] },
    Collider({ shape: 'capsule', radius: 0.2, topRadius: 0.1, height: 1, offset: [0, 0, 2], rotation: TILT }),
  );
  const seat = add('seat', { parent: car }, cube, Body({ type: 'static' }));
  add('cushion', { parent: seat }, Collider({ shape: 'sphere', radius: 0.5, groups: ['metal'] }));
  add('bare', {}, Mesh({ geometry: sphere() }), Body());
  add('sensing', {}, cube, Body({ type: 'kinematic' }), Collider({ role: 'trigger', size: [1, 1, 1] }));
  add('wall', {}, cube, Body({ type: 'static' }), Collider({ shape: 'box' }));
  add('road', {}, Mesh({ geometry: torus() }), Collider({ shape: 'mesh', groups: ['roads'] }));
  add('hull', {}, cube, Collider({ shape: 'convex', geometry: far }));
  add('proxy', {}, Collider({ shape: 'mesh', geometry: torus(2, 0.5) }));
  add('cone', {}, Collider({ shape: 'cylinder', radius: 1, topRadius: 0, height: 2 }));
  add('ball', {}, Collider({ shape: 'capsule', radius: 1, height: 1 }));
  add('flat', {}, Collider({ shape: 'box', size: [1, 0, 1] }));
  add('sea', {}, Collider({ shape: 'plane' }));
  add('hill', {}, Collider({ shape: 'heightfield', heights: [0, 0.1, 0, 1, 2, 1], columns: 3, size: [4, 0, 2] }));
  add('fence', {}, Collider({ role: 'barrier', size: [5, 2, 0.1] }));
  const zone = add('zone', {}, Collider({ role: 'trigger' }));
  for (const x of [0, 3]) add('piece', { parent: zone, position: [x, 0, 0] }, Mesh({ geometry: capsule() }));
  const frame = { position: [0, 1, 0], rotation: TILT };
  const limits = [{ kind: 'angular', axes: [0, 2], max: 0.4, stiffness: 3, damping: 1 }];
  const drives = [{ axis: 1, mode: 'acceleration', position: 1, stiffness: 5, maxForce: 7 }];
  add(
    'hitch',
    {},
    Joint({
      type: 'hinge',
      other: car,
      anchor: [1, 0, 0],
      axis: [1, 1, 0],
      otherFrame: frame,
      min: -1,
      max: 0.5,
      friction: 2,
      motor: 'position',
      target: 0.2,
      breakForce: 900,
    }),
  );
  add(
    'rail',
    {},
    Joint({ type: 'slider', other: car, otherFrame: {}, min: 0, max: 2, motor: 'velocity', target: 1, collide: true }),
  );
  add('gimbal', {}, Joint({ type: 'custom', other: seat, otherFrame: {}, limits, drives }));
  add('loose', {}, Joint({ enabled: false }));
  add('walker', {}, Character({ height: 1.5, groups: ['people'] }), Ragdoll({ active: false }));
  add(
    'flag',
    {},
    cube,
    SoftBody({ pins: [{ min: [0, 0, 0], max: [1, 1, 1] }], skin: 0.05 }),
    Walkable({ enabled: false }),
  );
  add('weather', {}, ForceField({ mode: 'wind', gusts: 0.5 }), PhysicsSettings({ gravity: [0, -1.6, 0], substeps: 2 }));
}

/** Things that fall and things on joints, each far from the rest. */
export function machines(world): void {
  let x = 0;
  const add = (name, ...components) => {
    x += 6;
    return world.spawn({ name, position: [x, 3, 0], rotation: [0, 0.6, 0, 0.8] }, Body({ mass: 2 }), ...components);
  };
  const cube = Mesh({ geometry: box(0.5, 0.5, 0.5) });
  const ground = world.spawn({ name: 'ground' }, Collider({ size: [200, 1, 20], offset: [0, -0.5, 0] }));
  add('crate', cube);
  add('ring', Mesh({ geometry: torus() }), Collider({ shape: 'convex', offset: [0, 0.5, 0] }));
  add('egg', Collider({ shape: 'capsule', radius: 0.5, topRadius: 0.3, height: 1.5 })).set(Body, {
    inertia: [0, 0, 0],
  });
  add('flap', cube, Joint({ type: 'hinge', anchor: [1, 0, 0], axis: [0, 0.3, 1], min: -0.2, max: 0.6 }));
  add('lift', cube, Joint({ type: 'slider', other: ground, axis: [0, -1, 0], min: -0.1, max: 0.7 }));
  add('rope', cube, Joint({ type: 'distance', otherFrame: { position: [x + 6, 4, 0] }, max: 1.5 }));
  add('shoulder', cube, Joint({ type: 'cone', anchor: [1, 0, 0], axis: [1, 0, 0], max: 0.5, twist: 0.1 }));
  add('bracket', cube, Joint({ anchor: [0, 0, 1] }));
}
