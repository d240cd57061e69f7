import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/needs.ts';
import { expectLight, onBothBackends, toLinear } from './stage.ts';

describeWith('shared', 'the colours of awkward files', () => {
  const cases = JSON.parse(readFileSync(shared('awkward', 'expected.json'), 'utf8')).filter(
    ({ file, colors }) => colors && /\.(gltf|glb|obj)$/.test(file),
  );

  onBothBackends((stage) => {
    /** Lit so that matt white would be 1, from the side so that no highlight is seen. */
    async function colourAt(point, background) {
      const shot = await stage.draw(
        (s, { point: [x, y, z], background }) => {
          s.camera.setPosition(x, y, z + 5).set(s.Camera, { height: 0.1 });
          s.environment.set(s.Environment, { background });
        },
        { point, background },
      );
      return shot.centre;
    }

    test.each(cases)('$file', async ({ file, colors, noWarnings }) => {
      await stage.draw(async (s, file) => {
        await s.engine.load(`/shared/awkward/${file}`);
        s.sun(2 * Math.PI, [Math.sqrt(3), 0, 1]);
      }, file);
      for (const { at, rgb, opacity = 1 } of colors) {
        const overBlack = (await colourAt(at, 'black')).map(toLinear);
        for (const channel of [0, 1, 2])
          expect(Math.abs(overBlack[channel] - rgb[channel] * opacity)).toBeLessThan(0.1);
        expectLight(
          await colourAt(at, 'white'),
          overBlack.map((value) => value + 1 - opacity),
        );
      }
      const warnings = await stage.takeWarnings();
      if (noWarnings) expect(warnings).toEqual([]);
    });
  });
});
