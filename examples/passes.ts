// A pass with two targets of its own, which blurs what is out of focus. It is moved ahead of the built-in bloom, which can be skipped by name.
import { Bloom, box, Camera, definePlugin, type Engine, Light, Mesh, material, PassOrder, sphere } from 'cyclorama';
import { type EffectInputs, Passes } from 'cyclorama/render';
import { TSL } from 'cyclorama/three';

/** In metres, and in radians. */
const [FOCUS, BLUR] = [4.5, 0.012];
const TAPS = [-4, -3, -2, -1, 0, 1, 2, 3, 4];

const blurriness = (distance: EffectInputs['distance']) => distance.sub(FOCUS).abs().smoothstep(0.7, 3);

/** Measured in angle, so that it is as wide at any resolution and on each tile of a wall. What is sharp is not smeared. */
function blur({ uv, pointAt, uvOf }: EffectInputs, source: EffectInputs['color'], x: number, y: number) {
  const point = pointAt(uv, TSL.float(1));
  const [sum, total] = [TSL.vec4(0).toVar(), TSL.float(0).toVar()];
  for (const tap of TAPS) {
    const at = uvOf(point.add(TSL.vec3(x, y, 0).mul((tap * BLUR) / 4)));
    const weight = blurriness(pointAt(at).z.negate()).add(0.001);
    sum.addAssign(source.sample(at).mul(weight));
    total.addAssign(weight);
  }
  return sum.div(total);
}

const focus = definePlugin({
  name: 'focus',
  setup(context) {
    context.add(Passes, {
      name: 'focus',
      reach: BLUR,
      steps: [
        { name: 'across', scale: 0.5, effect: (inputs) => blur(inputs, inputs.color, 1, 0) },
        { name: 'blurred', scale: 0.5, effect: (inputs) => blur(inputs, inputs.steps.across, 0, 1) },
      ],
      effect: ({ color, steps, distance }) => TSL.mix(color, steps.blurred, blurriness(distance)),
    });
  },
});

export const plugins = [focus];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ position: [0, -0.55, 0] }, Mesh({ geometry: box(60, 0.1, 60), material: material({ color: '#334' }) }));
  const ball = sphere(0.5);
  for (let i = 0; i < 9; i++) {
    const color = `hsl(${i * 40} 80% 55%)`;
    const surface = material(i % 3 === 2 ? { emissive: color, emissiveIntensity: 5 } : { color, roughness: 0.3 });
    world.spawn({ position: [i * 0.9 - 1.6, 0, 1.5 - i * 1.4] }, Mesh({ geometry: ball, material: surface }));
  }
  world
    .spawn({ position: [-1, 2, 1] }, Light({ type: 'directional', intensity: 1.5, shadows: true }))
    .lookAt([0, 0, 0]);
  world.spawn({ position: [0, 0.9, 4.5] }, Camera({ fov: 45 })).lookAt([0, 0, -1]);
  // `skip: ['bloom']` would leave it out. Both fields can be set while the world runs.
  world.spawn({}, Bloom({ intensity: 0.5 }), PassOrder({ order: ['focus', 'bloom'] }));
}
