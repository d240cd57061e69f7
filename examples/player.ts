// Walk about in first or third person, carry and throw crates, and use a switch.
import { box, Camera, capsule, type Engine, Look, Mesh, material } from 'cyclorama';
import { ChaseCamera, cameras, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { Grabbable, input, Rig, Usable } from 'cyclorama/input';
import { Body, Character, Collider, physics } from 'cyclorama/physics';

export const plugins = [physics(), input(), cameras()];

export default async function ({ world }: Engine): Promise<void> {
  const block = (color: string, ...size: [number, number, number]) =>
    [Mesh({ geometry: box(...size), material: material({ color }) }), Collider()] as const;
  world.spawn({ name: 'floor', position: [0, -0.1, 0] }, ...block('#8a9a7b', 20, 0.2, 20));
  world.spawn({ name: 'wall', position: [0, 1.5, -4] }, ...block('#c9c2b4', 8, 3, 0.3));
  for (const x of [-1, 0, 1])
    world.spawn(
      { name: 'crate', position: [x, 0.25, -1] },
      ...block('peru', 0.5, 0.5, 0.5),
      Body({ mass: 8 }),
      Grabbable(),
    );
  world.spawn(
    { name: 'switch', position: [2, 1.4, -3.8] },
    ...block('white', 0.3, 0.3, 0.1),
    Usable({ label: 'Switch' }),
  );
  world.events.on(Usable.events.used, ({ node }) =>
    node?.has(Look) ? node.remove(Look) : node?.set(Look, { tint: 'lime' }),
  );

  const player = world.spawn({ name: 'player', position: [0, 0, 2] }, Character(), Player(), Rig());
  world.spawn(
    { parent: player, position: [0, 0.9, 0] },
    Mesh({ geometry: capsule(0.27, 1.8), material: material({ color: 'steelblue' }) }),
  );
  world.spawn({ name: 'behind' }, Camera(), ChaseCamera({ target: player, shoulder: 0.5 }));
  world.spawn({ name: 'eyes' }, Camera(), FirstPersonCamera({ target: player }));
}
