import { box, cylinder, geometry, Light, material, type Node, type Vec3, type World } from 'cyclorama';
import { SoundSource, sound } from 'cyclorama/audio';
import { Label } from 'cyclorama/ui';
import { BARK, IRON, PLANK, part, rod } from './kit.ts';

function pitchTent(camp: Node): void {
  const tent = camp.world.spawn({ name: 'tent', parent: camp, position: [-3, 0, -4.2] }).rotateY(0.6);
  const [width, height, depth] = [1.15, 1.55, 1.3];
  tent.add(Label({ text: 'Tent', point: [0, height, depth] }));
  const ridge = (z: number): Vec3 => [0, height, z];
  const positions = [-width, width].flatMap((x) => {
    const [front, back]: Vec3[] = [depth, -depth].map((z) => [x, 0, z]);
    const roof = [ridge(depth), front, back, ridge(depth), back, ridge(-depth)];
    const flap = [ridge(depth), front, [x * 0.55, 0.1, depth + 0.12]];
    return [...roof, ...flap, ridge(-depth), back, [0, 0, -depth]].flat();
  });
  part(tent, geometry({ positions }), material({ color: '#b9783a', roughness: 1, doubleSided: true }), [0, 0, 0]);
  for (const side of [-1, 1]) {
    rod(tent, [0, 0, side * depth], [0, height + 0.12, side * depth], 0.018, PLANK);
    rod(tent, [0, 0, side * (depth + 1)], ridge(side * depth), 0.004, material({ color: 'tan' }));
  }
  const lamp = material({ color: '#ffe2a0', unlit: true });
  part(tent, cylinder(0.05, 0.13), lamp, [0.3, 0.1, 0.2]);
  part(tent, cylinder(0.06, 0.03), IRON, [0.3, 0.18, 0.2]);
  camp.world.spawn(
    { parent: tent, position: [0.2, 0.45, 0.2] },
    Light({ color: '#ffd08a', intensity: 1.6, range: 2.4 }),
  );
}

/** Returns the radio. */
export function pitchCamp(world: World): Node {
  const camp = world.spawn({ name: 'camp' });
  pitchTent(camp);
  rod(camp, [-2.3, 0.18, 0.9], [-1.5, 0.18, -1.1], 0.2, BARK);
  rod(camp, [0.2, 0.18, -2.2], [2, 0.18, -1.2], 0.2, BARK);
  for (let i = 0; i < 6; i++) {
    const [x, y] = i < 3 ? [i * 0.16, 0.07] : i < 5 ? [(i - 2.5) * 0.16, 0.2] : [0.16, 0.33];
    rod(camp, [x - 1.3, y, -2.9], [x - 1.15, y, -2.3], 0.078, BARK);
  }
  rod(camp, [-1.25, 0, 1.2], [-1.25, 0.34, 1.2], 0.22, BARK);

  const tune = SoundSource({
    sound: sound({ synth: 'tune' }),
    ...{ loop: true, bus: 'music', volume: 0.6, minDistance: 1.5 },
    ...{ coneInner: 2, coneOuter: 5, coneVolume: 0.35 },
  });
  const label = Label({ text: 'Radio', point: [0, 0.08, 0], behind: 'hide' });
  const red = material({ color: '#9c3a2c', roughness: 0.45 });
  const radio = part(camp, box(0.26, 0.16, 0.08), red, [-1.25, 0.42, 1.2], tune, label).lookAt([2, 0.42, 2.6]);
  radio.name = 'radio';
  part(radio, cylinder(0.055, 0.01), IRON, [0.055, 0, -0.04]).rotateX(Math.PI / 2);
  part(radio, box(0.08, 0.03, 0.01), material({ color: '#ffd890', unlit: true }), [-0.065, 0.035, -0.04]);
  rod(radio, [0.1, 0.08, 0], [0.2, 0.4, 0], 0.003, IRON);
  return radio;
}
