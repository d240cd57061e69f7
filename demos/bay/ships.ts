import type { Node, Vec2, Vec3, World } from 'cyclorama';
import { Wake } from 'cyclorama/nature';
import { Boat, Body, Collider } from 'cyclorama/physics';
import { buildHull, hullAt, type Lines } from './hull.ts';
import { finish, Mason } from './mason.ts';
import { barrel, flag, lantern, rope, rowingBoat, TRADE_WIND } from './props.ts';
import { rigShip, sail, shrouds, spar } from './rigging.ts';

const SEA_WATER = 1025;

export function frigate(length: number, planking: string, paint: string): Lines {
  return {
    ...{ length, beam: 0.27 * length, draught: 0.09 * length, deck: 3.3, sheer: 0.052 * length },
    // biome-ignore format: a table
    castles: [[0, 0.42, 5], [0, 0.2, 6.7], [0.76, 0.95, 4.9]],
    planking: finish('planks', planking),
    paint: finish('planks', paint),
  };
}

const SLOOP: Lines = {
  ...{ length: 13, beam: 4.2, draught: 1, deck: 0.85, sheer: 0.6, castles: [] },
  planking: finish('planks', '#9a8460'),
  paint: finish('planks', '#27444f'),
};

/** It lies head to wind. A box of the hull's size floats it, at its draught. */
function moor(
  world: World,
  name: string,
  [x, z]: Vec2,
  { length, beam, draught, deck }: Pick<Lines, 'length' | 'beam' | 'draught' | 'deck'>,
  sailArea = 0,
): Node {
  const [height, scope] = [draught + deck, 0.3 * length];
  const reach = 0.45 * length + scope;
  const anchor: Vec3 = [x + reach * Math.sin(TRADE_WIND), 0, z - reach * Math.cos(TRADE_WIND)];
  const hull = Collider({
    shape: 'box',
    size: [0.85 * beam, height, 0.9 * length],
    offset: [0, (deck - draught) / 2, 0],
    density: (SEA_WATER * draught) / height,
  });
  const ballasted = Body({ centerOfMass: [0, -0.5 * draught, 0] });
  return world
    .spawn(
      { name, position: [x, 0, z] },
      ballasted,
      hull,
      Boat({ anchor, scope, sailArea }),
      Wake({ size: [beam, length] }),
    )
    .rotateY(-TRADE_WIND);
}

export function launchSloop(world: World): Node {
  const sloop = moor(world, 'sloop', [-50, -4], SLOOP, 110);
  const [foot, head] = [hullAt(SLOOP, 0.66, SLOOP.deck, 0), 13];
  const [top, tip]: Vec3[] = [
    [0, head, foot[2]],
    [0, 3, -11.5],
  ];
  Mason.build(sloop, (mason) => {
    buildHull(mason, SLOOP);
    spar(mason, foot, [0, head + 2.5, foot[2]], 0.17);
    spar(mason, [0, 1.6, -5], tip, 0.13);
    for (const side of [-1, 1]) shrouds(mason, hullAt(SLOOP, 0.65, 1.7, side), hullAt(SLOOP, 0.55, 1.7, side), top, 3);
    rope(mason, top, tip);
    sail(
      mason,
      [
        [0, 3.2, -11.1],
        [0.5, 2.8, -4],
        [0, head - 1, -2.95],
        [0, head - 1, -3],
      ],
      [1, 0, 0],
      0.3,
    );
    flag(mason, [0, head + 2.5, foot[2]], 4, 0.4);
    spar(mason, [0, 1.9, 6.7], [0, 2.1, 4.2], 0.06);
    mason.box([0, SLOOP.deck, 1.5], [1.8, 0.6, 2.4], SLOOP.paint);
    barrel(mason, [0.8, SLOOP.deck, -0.8]);
    lantern(mason, [0, 2.5, 6.8], 1.4, 3);
  });
  Mason.build(world.spawn({ name: 'boom', parent: sloop, position: [0, 0, foot[2]] }), (mason) => {
    const corners: Vec3[] = [
      [0, 3, 0.2],
      [0, 3.5, 9],
      [0, head + 0.6, 5],
      [0, head - 2.4, 0.2],
    ];
    spar(mason, corners[0], corners[1], 0.11);
    spar(mason, corners[3], corners[2], 0.09);
    rope(mason, corners[2], [0, head + 1.5, 0]);
    sail(mason, corners, [1.3, 0, 0], 0);
  });
  return sloop;
}

export function launchFleet(world: World): void {
  const fleet: [string, Vec2, Lines, string][] = [
    ['Swan', [-75, -62], frigate(34, '#8a6d48', '#34495c'), 'tgTGm'],
    ['Guernsey', [-98, -190], frigate(30, '#6b563f', '#763d32'), 't'],
    ['Siam Merchant', [-190, -135], frigate(28, '#806a4c', '#3d5444'), 'TG'],
    ['Mordaunt', [14, -418], frigate(33, '#5e4e3c', '#34495c'), 'ctT'],
  ];
  for (const [name, at, lines, set] of fleet) {
    Mason.build(moor(world, name, at, lines), (mason) => {
      buildHull(mason, lines);
      rigShip(mason, lines, set, -0.75);
    });
  }
  const boats: [Vec2, string][] = [
    [[-106, 4], '#7a6a54'],
    [[-58, -44], '#5b4631'],
    [[-14, -108], '#36505e'],
  ];
  for (const [at, paint] of boats)
    Mason.build(moor(world, 'rowing boat', at, { length: 5, beam: 1.7, draught: 0.15, deck: 0.35 }), (mason) =>
      mason.at([0, 0.06, 0], 0, () => rowingBoat(mason, finish('planks', paint))),
    );
}
