import { expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { startViewer } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { recordings, TOOLS } from './recordings.ts';

const world = {
  version: 1,
  nodes: [
    {
      components: {
        Mesh: { geometry: { generator: 'box' } },
        SoundSource: { sound: 'vorbis.ogg', loop: true, minDistance: 50 },
      },
    },
  ],
};
const script = `import { SoundSource, Sounds } from 'cyclorama/audio';
  export const local = (engine) => engine.on('late', () => (window.sounds = engine.get(Sounds)));
  export default async (engine) => {
    engine.world.spawn({}, SoundSource({ sound: await engine.loadSound('constant.mp3'), loop: true, positional: false }));
  };`;

describeWith(TOOLS, 'the viewer', () => {
  test('serves the sounds in use, says that they wait for a gesture, orbits with no Doppler, and mutes', async ({
    onTestFinished,
  }) => {
    const { folder } = recordings({ 'a.world.json': JSON.stringify(world), 'more.ts': script });
    const browser = await launchBrowser('webgl2', ['--autoplay-policy=document-user-activation-required']);
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
    // Playwright's own queries count as gestures.
    const devtools = await page.context().newCDPSession(page);
    const ask = async (expression: string) =>
      (await devtools.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
    const notice = () =>
      ask("[...document.querySelectorAll('[role=status]:not([hidden])')].map((e) => e.textContent).join()");
    const served = [];
    page.on('response', (response) => /\.(ogg|mp3)$/.test(response.url()) && served.push(response));
    await devtools.send('Page.navigate', {
      url: await startViewer(folder, 'a.world.json', 'more.ts', '--backend', 'webgl2'),
    });
    await expect.poll(notice, { timeout: 90_000 }).toContain('Click or press a key to turn on sound');
    expect((await fetch(served[0].url().replace(/[^/]*$/, 'plain.wav'))).ok).toBe(false);

    await page.mouse.click(30, 200);
    await expect.poll(notice, { timeout: 30_000 }).not.toContain('sound');
    await page.waitForFunction(() => sounds.stats.voices === 2);

    // A head that drew away at 60 m/s would hear 440 Hz as 363.
    const [shifted, steady] = await page.evaluate(async () => {
      const { engine, stage } = viewer.session;
      const { context } = sounds.output;
      const meter = sounds.output.connect(new AnalyserNode(context, { fftSize: 8192, smoothingTimeConstant: 0 }));
      const [spectrum, start] = [new Float32Array(4096), engine.clock.time];
      engine.on('update', () => {
        stage.pose.position.set(0, 0, 5 + 60 * (engine.clock.time - start));
        stage.apply();
      });
      while (engine.clock.time < start + 1.5) await new Promise(requestAnimationFrame);
      meter.getFloatFrequencyData(spectrum);
      return [363, 440].map((hertz) => spectrum[Math.round((hertz * 8192) / context.sampleRate)]);
    });
    expect(shifted - steady).toBeLessThan(-25);

    await page.getByRole('button', { name: 'Mute' }).click();
    expect(await page.evaluate(() => sounds.muted)).toBe(true);
    await page.keyboard.press('m');
    expect(await page.getByRole('button', { name: 'Mute' }).getAttribute('aria-pressed')).toBe('false');
    expect(await page.evaluate(() => [sounds.muted, viewer.session.engine.reporter.reports])).toEqual([false, []]);
  });
});
