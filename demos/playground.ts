// Walk, run and jump; pick up crates and throw them; push the dummy down the stairs; get in the car.
import { Camera, definePlugin, type Engine, Light, type Node } from 'cyclorama';
import { audio } from 'cyclorama/audio';
import { CameraTransition, ChaseCamera, cameras, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { input, Rig } from 'cyclorama/input';
import { Net } from 'cyclorama/net';
import { Character, physics } from 'cyclorama/physics';
import { raiseSky, TO_SUN } from './city/sky.ts';
import { parkCar } from './playground/car.ts';
import { layGround, makeSlippery, raiseClimbingFrame } from './playground/grounds.ts';
import { dress, standDummy } from './playground/people.ts';
import { soundImpacts } from './playground/sounds.ts';
import { actOutStances } from './playground/stances.ts';
import { hangCloth, setOutToys } from './playground/toys.ts';

/** It runs wherever a player is simulated: in a page, in a cluster's leader, or in a room on each participant's own copy. */
const poise = definePlugin({
  name: 'poise',
  setup({ engine, on }) {
    const known = new WeakSet<Node>();
    on('input', () => {
      if (engine.extensions(Net).at(-1)?.side === 'server') return;
      const player = engine.world.query(Player).find((node) => !engine.world.isRemote(node));
      const figure = player && !known.has(player) && player.find('figure');
      if (!figure) return;
      known.add(player);
      actOutStances(engine, player, figure);
      makeSlippery(engine, player);
    });
  },
});

export const plugins = [physics(), input(), cameras(), audio(), poise];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  raiseSky(world);
  const sun = Light({ type: 'directional', intensity: 2.4, color: '#fff3e0', shadows: true, range: 70 });
  world.spawn({ name: 'sun', position: TO_SUN }, sun).lookAt([0, 0, 0]);
  layGround(engine);
  raiseClimbingFrame(world);
  setOutToys(world);
  hangCloth(world);
  standDummy(engine, [-6.4, 1.8, -4.4]);

  const player = world.spawn({ name: 'player', position: [0, 0, 6] }, Character({ turnSpeed: 12 }), Player(), Rig());
  dress(player, [0.02, 0.16, 0.6]);
  const lens = [Camera({ fov: 55, far: 2000 }), CameraTransition({ seconds: 0.5 })];
  const behind = ChaseCamera({ target: player, distance: 4.5, shoulder: 0.7, pitch: -0.2 });
  world.spawn({ name: 'behind', position: [0.7, 2.5, 10.4] }, ...lens, behind);
  world.spawn({ name: 'eyes' }, ...lens, FirstPersonCamera({ target: player }));
  parkCar(engine, [6.5, 0.62, -0.5], player);
  soundImpacts(engine);
}
