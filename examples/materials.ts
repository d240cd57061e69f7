// Layers, parallax, displacement, subsurface scattering, triplanar maps and a shader of your own, with no image files.
import {
  box,
  Camera,
  type Engine,
  type Geometry,
  Light,
  type MaterialOptions,
  Mesh,
  material,
  type Plugin,
  pattern,
  sphere,
  torus,
} from 'cyclorama';
import { Shaders } from 'cyclorama/render';
import { TSL } from 'cyclorama/three';
import { Label, ui } from 'cyclorama/ui';

const stripes: Plugin = {
  name: 'stripes',
  setup: (context) =>
    context.add(Shaders, {
      name: 'stripes',
      animated: true,
      surface(surface, { parameter }) {
        const wave = surface.patternPosition.y.mul(parameter(0)).add(surface.time).sin().smoothstep(-0.1, 0.1);
        surface.color = TSL.mix(surface.color, TSL.vec3(1), wave);
      },
    }),
};

export const plugins = [stripes, ui()];

export default async function ({ world }: Engine): Promise<void> {
  const samples: [string, Geometry, MaterialOptions][] = [
    [
      'Layers',
      sphere(0.6),
      {
        ...{ color: 'silver', metallic: 1, roughness: 0.25 },
        layers: [
          { color: 'sienna', roughness: 0.9, maskMap: pattern('noise', { repeat: 8 }), sharpness: 0.85 },
          { color: 'white', mask: 'slope', sharpness: 0.9 },
        ],
      },
    ],
    [
      'Parallax',
      box(1),
      { colorMap: pattern('bricks', { from: 'gray', to: 'firebrick' }), heightMap: pattern('bricks'), roughness: 0.9 },
    ],
    [
      'Displacement',
      sphere(0.5, { segments: 200 }),
      { color: 'tan', triplanar: 'object', displacementMap: pattern('stones'), displacementScale: 0.08 },
    ],
    ['Subsurface', sphere(0.6), { color: '#e8b59b', roughness: 0.45, subsurface: 1, subsurfaceDistance: 0.15 }],
    [
      'Triplanar',
      torus(0.45, 0.2),
      { triplanar: 'world', roughness: 0.2, colorMap: pattern('marble', { from: '#233', to: 'white', repeat: 2 }) },
    ],
    ['Your own', sphere(0.6), { color: 'teal', shader: 'stripes', parameters: [30] }],
  ];
  for (const [index, [name, geometry, options]] of samples.entries()) {
    const position = [1.7 * (index % 3) - 1.7, 0.6, index < 3 ? -0.9 : 1.1] as const;
    world.spawn(
      { name, position },
      Mesh({ geometry, material: material(options) }),
      Label({ text: name, point: [0, 0.55, 0] }),
    );
  }
  const stones = { texture: pattern('stones', { size: 512, repeat: 8 }), scale: [3, 3] } as const;
  world.spawn(
    { position: [0, -0.1, 0] },
    Mesh({ geometry: box(7, 0.2, 7), material: material({ color: 'gray', heightMap: stones, parallaxDepth: 0.02 }) }),
  );
  world
    .spawn({ position: [5, 3, 1] }, Light({ type: 'directional', intensity: 3, shadows: true, shadowEdge: 'soft' }))
    .lookAt([0, 0, 0]);
  world.spawn({ position: [0.8, 3.4, 5.2] }, Camera({ fov: 38 })).lookAt([0, 0.4, 0.2]);
}
