import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { useViewer } from '../support/viewer.ts';
import { framesOf, frequencyOf, probe, rms, soundOf } from './probe.ts';

const HUM = `
import { Camera, Environment } from 'cyclorama';
import { SoundSource, sound } from 'cyclorama/audio';
export default ({ world }) => {
  world.spawn({}, Camera(), Environment({ background: 'blue' }));
  world.spawn({}, SoundSource({ sound: sound({ synth: 'tone', frequency: 600 }), loop: true, positional: false }));
};`;

describeWith(['ffmpeg', 'ffprobe'], "the viewer's Record tool", () => {
  const open = useViewer();

  it('records a still scene and its sound to a file with an index, with no WebCodecs, on a phone', async () => {
    const folder = folderWith({ 'hum.ts': HUM });
    const page = await open(folder, ['hum.ts'], { viewport: { width: 360, height: 400 } });
    await page.evaluate(
      'for (const name of ["VideoEncoder", "VideoDecoder", "AudioEncoder", "AudioDecoder"]) delete window[name]',
    );
    const { x, width } = await page.getByRole('button', { name: 'Full screen' }).boundingBox();
    expect(x + width).toBeLessThanOrEqual(360);
    const keys = await page.locator('[aria-keyshortcuts]').evaluateAll((all) => all.map((one) => one.ariaKeyShortcuts));
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
    await page.keyboard.press('0');
    await page.getByRole('button', { name: 'Record a video' }).click();
    await page
      .getByRole('timer')
      .filter({ hasText: /0:(0[3-9]|[1-5]\d)/ })
      .waitFor();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Stop and save' }).click(),
    ]);
    expect(download.suggestedFilename()).toBe('hum.webm');
    const file = join(folder, 'hum.webm');
    await download.saveAs(file);
    await page.getByRole('timer').waitFor({ state: 'hidden' });

    const { duration, frames } = probe(file);
    expect(duration).toBeGreaterThan(1);
    expect(frames).toBeGreaterThan(3);
    // Matroska's id of an index, once in the table of contents and once in its own place.
    expect(readFileSync(file).toString('hex').split('1c53bb6b').length).toBeGreaterThan(2);
    for (const { at } of framesOf(file))
      expect(at(100, 100)).toEqual([0, 0, 255].map((part) => expect.closeTo(part, -1.5)));
    // A busy machine leaves gaps in live sound, so the best tenth of a second is judged.
    const [left] = soundOf(file);
    const stretches = Array.from({ length: Math.floor(left.length / 4800) }, (_, i) =>
      left.subarray(i * 4800, (i + 1) * 4800),
    );
    expect(stretches.some((part) => rms(part) > 0.3 && Math.abs(frequencyOf(part) - 600) < 15)).toBe(true);
  });
});
