import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const site = useBrowser('webgl2', { modules: { kit: 'test/nature/weather-kit.ts' } });

test('thunder from 1,715 m arrives after 5 s, and is quieter the farther it comes', async () => {
  const [far, nearer, nearest] = await site.page.evaluate(async () => {
    const heard = [];
    for (const distance of [1715, 1200, 600]) {
      const due = distance / 343;
      const { left, level, warnings } = await kit.hear(due + 0.5, { windSpeed: 0 }, ({ weathers }) =>
        weathers.strike([0, 0, -distance]),
      );
      heard.push({ onset: left.onset(), level: level(due, due + 0.5), warnings });
    }
    return heard;
  });
  expect(Math.abs(far.onset - 5)).toBeLessThan(0.005);
  expect(Math.abs(nearest.onset - 600 / 343)).toBeLessThan(0.005);
  expect(far.level).toBeLessThan(nearer.level);
  expect(nearest.level / nearer.level).toBeCloseTo(2, 0);
  expect(far.warnings).toEqual([]);
});

test('wind, rain and hail are heard by their strength, and dully under a roof', async () => {
  const heard = await site.page.evaluate(async () => {
    const listen = async (values, build?) => {
      const { left, level } = await kit.hear(0.5, { windSpeed: 0, lightning: 0, ...values }, build);
      const { data, rms } = left.cut(0.2, 0.5);
      return {
        level: level(0.2, 0.5),
        treble: new kit.Signal(data.subarray(1).map((at, i) => at - data[i])).rms / rms,
      };
    };
    const roof = ({ world }) => void world.spawn({ position: [0, 2, 0] }, kit.Mesh({ geometry: kit.box(4, 0.1, 4) }));
    return {
      calm: await listen({}),
      breeze: await listen({ windSpeed: 5 }),
      gale: await listen({ windSpeed: 20 }),
      drizzle: await listen({ precipitation: 1 }),
      downpour: await listen({ precipitation: 40 }),
      indoors: await listen({ precipitation: 40 }, roof),
      hail: await listen({ preset: 'hail' }),
      silenced: await listen({ preset: 'hail', volume: 0 }),
    };
  });
  expect([heard.calm.level, heard.silenced.level]).toEqual([0, 0]);
  expect(heard.breeze.level).toBeGreaterThan(0.001);
  expect(heard.gale.level).toBeGreaterThan(3 * heard.breeze.level);
  expect(heard.downpour.level).toBeGreaterThan(3 * heard.drizzle.level);
  expect(heard.hail.level).toBeGreaterThan(heard.drizzle.level);
  expect(heard.indoors.level).toBeLessThan(heard.downpour.level);
  expect(heard.indoors.treble).toBeLessThan(heard.downpour.treble / 2);
});

test('surf is heard from a beach, and not far inland or in a calm', async () => {
  const [beach, inland, calm] = await site.page.evaluate(async () => {
    const listen = async (shore, windSpeed) => {
      const { level } = await kit.hear(9, { windSpeed: 0 }, ({ world }) => {
        const slope = kit.heightmap({ columns: 2, rows: 2, samples: [-20, 20, -20, 20], spacing: [2000, 2000] });
        const coast = world.spawn({ position: [-shore, -2, 0] }, kit.Terrain({ heightmap: slope }));
        world.spawn({ parent: coast }, kit.Ocean({ windSpeed }));
      });
      return level(0, 9);
    };
    return [await listen(10, 9), await listen(600, 9), await listen(10, 0)];
  });
  expect(beach).toBeGreaterThan(0.01);
  expect([inland, calm]).toEqual([0, 0]);
});
