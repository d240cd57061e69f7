// A plugin with a per-node column, a hook that reads it, and a pass. All 400 posts are still one draw.
import { box, Components, defineComponent, definePlugin, type Engine, field, Mesh } from 'cyclorama';
import { Hooks, Passes, type SlotColumn, SlotColumns } from 'cyclorama/render';
import { TSL } from 'cyclorama/three';

const Heat = defineComponent('Heat', { level: field.number({ min: 0, max: 1 }) });
const heat: SlotColumn = { component: Heat, value: (node) => [node.drawn(Heat)?.level ?? 0, 0, 0, 0] };

const heatMap = definePlugin({
  name: 'heat map',
  setup(context) {
    context.add(Components, Heat);
    context.add(SlotColumns, heat);
    context.add(Hooks, {
      name: 'heat',
      animated: true,
      reach: 0.3,
      vertex(vertex) {
        const bob = vertex.time.mul(3).sin().mul(vertex.column(heat).x).mul(0.3);
        vertex.position = vertex.position.add(TSL.vec3(0, bob, 0));
      },
      surface(surface) {
        surface.color = TSL.mix(TSL.vec3(0.05, 0.2, 0.8), TSL.vec3(1, 0.15, 0.02), surface.column(heat).x);
      },
    });
    context.add(Passes, {
      name: 'vignette',
      effect: ({ color, uv }) => color.rgb.mul(uv.distance(TSL.vec2(0.5)).smoothstep(0.3, 0.9).oneMinus()),
    });
  },
});

export const plugins = [heatMap];

export default async function ({ world }: Engine): Promise<void> {
  const post = Mesh({ geometry: box(0.8, 2, 0.8) });
  for (let i = 0; i < 400; i++) {
    const [x, z] = [(i % 20) - 9.5, Math.floor(i / 20) - 9.5];
    world.spawn({ position: [x, 0, z] }, post, Heat({ level: Math.exp(-(x * x + z * z) / 40) }));
  }
}
