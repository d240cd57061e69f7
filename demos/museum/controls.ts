import { Environment, Light, type Node, type Vec3, type World } from 'cyclorama';
import { panel } from 'cyclorama/ui';
import { blend } from './kit.ts';
import type { Circuits } from './lights.ts';

/** Returns a function that sets some lights to a share of their present intensity. */
function dimmer(lights: readonly Node[]): (share: number) => void {
  const full = lights.map((node) => node.get(Light)?.intensity ?? 0);
  return (share) => {
    for (const [at, node] of lights.entries()) node.set(Light, { intensity: full[at] * share });
  };
}

export function addControls(world: World, { sky, sun, paintings, sculptures }: Circuits): void {
  const controls = panel(world, { title: 'Lights', width: 240, position: [-1, 1.4, 4.5] });
  const dimSun = dimmer([sun]);
  const range = { value: 1, max: 2, step: 0.05 };
  controls.slider({ label: 'Daylight', ...range }, (share) => {
    dimSun(share);
    sky.set(Environment, { intensity: share });
  });
  controls.slider({ label: 'Paintings', ...range }, dimmer(paintings.children));
  controls.slider({ label: 'Sculptures', ...range }, dimmer(sculptures.children));
  controls.slider({ label: 'Warmth', value: 0.6, max: 1, step: 0.05 }, (warmth) => {
    const color = blend([0.7, 0.85, 1], [1, 0.62, 0.26], warmth) as unknown as Vec3;
    for (const node of [...paintings.children, ...sculptures.children]) node.set(Light, { color });
  });
}
