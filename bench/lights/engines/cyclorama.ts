import { Light } from '../../../src/index.ts';
import { cycloramaCity } from '../../city/build-cyclorama.ts';
import { type CitySettings, walk } from '../../city/scene.ts';
import { drive } from '../../harness/page.ts';
import type { CycloramaSettings } from '../../stages/cyclorama.ts';
import { colorOfHue, seededRandom } from '../../stages/setting.ts';
import { LAMPS_FROM, RANGE } from '../scene.ts';

/** Frames from `LAMPS_FROM` on have the lamps, and the others just the city's one light, so that both can be timed in turn. */
drive(async (canvas, { lamps, ...settings }: CitySettings & CycloramaSettings & { lamps: number }) => {
  const city = await cycloramaCity(canvas, settings);
  const [random, street] = [seededRandom(), city.world.spawn()];
  const all = Array.from({ length: lamps }, (_, index) => ({
    node: city.world.spawn({ parent: street }, Light({ range: RANGE, intensity: 20, color: colorOfHue(index / 7.3) })),
    along: random(-145, 145),
    height: random(1, 6),
    phase: random(0, 2 * Math.PI),
  }));
  return {
    ...city,
    draw(turn: number) {
      const [frame, isLit] = [turn % LAMPS_FROM, turn >= LAMPS_FROM];
      const { eye } = walk(settings, frame);
      if (street.visible !== isLit) street.visible = isLit;
      for (const { node, along, height, phase } of isLit ? all : [])
        node.setPosition(3.5 * Math.sin(phase + frame / 5), height, eye[2] + along + 3 * Math.cos(phase + frame / 7));
      city.draw(frame);
    },
  };
});
