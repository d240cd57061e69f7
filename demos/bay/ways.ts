// One participant's way of getting about.
import { Camera, type Engine, type Node, sectorOf, teleport, UNSAVED, type Vec3 } from 'cyclorama';
import { Cameras, ChaseCamera, FirstPersonCamera, FlyCamera, Player } from 'cyclorama/cameras';
import { Input } from 'cyclorama/input';
import { Net } from 'cyclorama/net';
import { onGround, REEF, START } from './land.ts';
import { Helm } from './orders.ts';
import { LENS } from './views.ts';

export const WAYS = ['Walk', 'Swim', 'Sail', 'Fly'] as const;
export type Way = (typeof WAYS)[number];

const PLACES: Partial<Record<Way, Vec3>> = { Walk: onGround(...START, 0.1), Swim: [REEF[0] - 8, -1, REEF[1] + 10] };

/** Returns what changes the way. */
export function offerWays(engine: Engine): (way: Way) => void {
  const { world, observer } = engine;
  const [room, input] = [engine.get(Net), engine.get(Input)];
  const own = (nodes: readonly Node[]): Node | undefined => nodes.find((node) => !world.isRemote(node));
  const [walker, eyes] = [own(world.query(Player)), own(world.query(FirstPersonCamera))];
  const [sailing, flying] = ['aboard', 'in flight'].map((name) =>
    world.spawn({ name, tags: [UNSAVED] }, Camera({ ...LENS, fov: 55 })),
  );
  sailing.add(
    ChaseCamera({
      target: world.find('sloop'),
      distance: 22,
      maxDistance: 60,
      height: 5,
      pitch: -0.12,
      collide: false,
    }),
  );
  flying.add(FlyCamera({ speed: 18 }));

  let told = 'null';
  engine.on('update', () => {
    // Each order is stored, so a stick gives one only for each quarter of its way.
    const lever = (action: 'throttle' | 'steer'): number => Math.round(4 * input.value(action)) / 4;
    const helm = observer.camera === sailing ? { throttle: lever('throttle'), steer: lever('steer') } : null;
    const walks = observer.camera !== sailing && observer.camera !== flying;
    if (walker?.alive && walker.get(Player)?.enabled !== walks) walker.set(Player, { enabled: walks });
    if (JSON.stringify(helm) === told) return;
    told = JSON.stringify(helm);
    // A spectator is refused, and just rides along.
    room.command(Helm, helm).catch(() => {});
  });

  return (way) => {
    const [position, from] = [PLACES[way], observer.camera];
    if (walker && position) teleport(walker, { position, sector: null });
    if (way === 'Fly' && from)
      teleport(flying.setRotation(...from.worldRotation), { position: from.worldPosition, sector: sectorOf(from) });
    const camera = way === 'Sail' ? sailing : way === 'Fly' ? flying : eyes;
    if (camera) engine.get(Cameras).switchTo(camera, way === 'Sail' ? 1.5 : 0);
  };
}
