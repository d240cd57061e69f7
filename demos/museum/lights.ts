import {
  Baking,
  cylinder,
  Environment,
  Light,
  Mesh,
  material,
  type Node,
  texture,
  type Vec3,
  type World,
} from 'cyclorama';
import { HALL } from './hall.ts';
import { blend } from './kit.ts';

export interface Circuits {
  readonly sky: Node;
  readonly sun: Node;
  /** Their children are lights, which dim as one. */
  readonly paintings: Node;
  readonly sculptures: Node;
}

const FITTING = Mesh({
  geometry: cylinder(0.06, 0.2, { segments: 12 }),
  material: material({ color: '#1c1c1e' }),
  castShadow: false,
});

const STEM = Mesh({ ...FITTING.values, geometry: cylinder(0.09, 0.08, { segments: 12 }) });

function blueSky() {
  const [width, height] = [32, 16];
  const data = new Float32Array(width * height * 4).fill(1);
  for (let at = 0; at < width * height; at++)
    data.set(blend([1.5, 2.2, 3.6], [3, 3.3, 3.8], (2 * at) / width / height), at * 4);
  return texture({ pixels: { width, height, data } });
}

export function installLights(world: World, paintings: readonly Node[], sculptures: readonly Node[]): Circuits {
  const circuit = (name: string, aims: [from: Vec3, to: Vec3][], intensity: number, outerAngle: number): Node => {
    const parent = world.spawn({ name }, Baking({ dimTogether: true }));
    const spot = Light({
      type: 'spot',
      color: '#ffe6c4',
      intensity,
      innerAngle: outerAngle / 2,
      outerAngle,
      radius: 0.05,
      bake: 'dimmable',
    });
    for (const [position, target] of aims) {
      world.spawn({ name: 'stem', position: [position[0], HALL.height - 0.04, position[2]] }, STEM);
      const lamp = world.spawn({ name: 'spot', parent, position }, spot).lookAt(target);
      world.spawn({ name: 'fitting', parent: lamp, position: [0, 0, 0.1] }, FITTING).rotateX(Math.PI / 2);
    }
    return parent;
  };
  const y = HALL.height - 0.22;
  const before = ({ worldPosition: at, worldMatrix: matrix }: Node): [Vec3, Vec3] => [
    [at[0] + matrix[8] * 2.2, y, at[2] + matrix[10] * (at[0] ? 2.2 : 1.9)],
    at,
  ];
  const above = ({ worldPosition: at }: Node): [Vec3, Vec3] => [
    [at[0] < 0 ? -1.7 : 1.7, y, at[2] + 1.4],
    [at[0], at[1] + 0.4, at[2]],
  ];
  const sun = Light({
    type: 'directional',
    color: '#fff0d8',
    intensity: 5.5,
    radius: 0.012,
    shadows: true,
    bake: 'dimmable',
  });
  return {
    sky: world.spawn({ name: 'sky' }, Environment({ image: blueSky() })),
    sun: world.spawn({ name: 'sun', position: [-8.6, 10, 2.5] }, sun).lookAt([0, 0, 0]),
    paintings: circuit('painting lights', paintings.map(before), 30, 0.62),
    sculptures: circuit('sculpture lights', sculptures.map(above), 30, 0.3),
  };
}
