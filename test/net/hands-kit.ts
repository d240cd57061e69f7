// Rooms with physics, and clients that have a body and hands.
import { box, Mesh } from 'cyclorama';
import { cameras, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Hand, Input, input, Rig } from 'cyclorama/input';
import { Body, Character, Collider, physics } from 'cyclorama/physics';
import { Op } from '../../src/net/wire.ts';
import { stage } from './kit.ts';

export const cube = (size = 0.4) => Mesh({ geometry: box(size) });

export function floor(world) {
  return world.spawn({ name: 'floor', position: [0, -0.5, 0] }, Collider({ shape: 'box', size: [60, 1, 60] }));
}

export function crate(world, position, ...more) {
  return world.spawn({ name: 'crate', position }, cube(), Body({ mass: 5 }), ...more);
}

export function playroom(build, more = () => []) {
  const plugins = () => [
    physics({ threads: 0, maxBodies: 256, maxContacts: 1024, memory: 64 }),
    input(),
    cameras(),
    ...more(),
  ];
  return stage(build, { plugins });
}

/** Someone who stands at `position`, and looks north unless `yaw` says otherwise. */
export async function walker(kit, position = [0, 0, 0], { yaw = 0, pitch = 0, ...options } = {}) {
  const client = await kit.join(options);
  const { world, engine, camera } = client;
  const body = world.spawn({ position }, Character(), Player(), Rig());
  engine.observer.camera = camera.add(FirstPersonCamera({ target: body, yaw, pitch }));
  const [keyboard, mouse] = ['keyboard', 'mouse'].map((kind) => engine.get(Input).connect({ kind }));
  await kit.run(0.2);
  return Object.assign(client, {
    body,
    keyboard,
    hand: () => body.get(Rig).wand.get(Hand),
    click(control = 'left') {
      mouse.set(control, 1);
      mouse.set(control, 0);
    },
    face: (angles) => camera.set(FirstPersonCamera, angles),
  });
}

/** How many times a client has asked the server to put right what it wrote. */
export const refreshes = ({ way }) => way.sent.filter(([op]) => op === Op.Refresh).length;

/** Collects events as the name of their node, who caused them, and their value. */
export function listen({ world, net }, type) {
  const events = [];
  world.events.on(type, (event) => {
    events.push({ node: event.node?.name, by: event.origin && net.senderOf(event)?.name, value: event.value });
  });
  return events;
}
