import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { describeWith } from '../support/needs.ts';
import { recordings, run, TOOLS } from './recordings.ts';

const urlOf = (folder: string, name: string) => `data:;base64,${readFileSync(join(folder, name), 'base64')}`;

describeWith(TOOLS, 'files in a browser', () => {
  const site = useBrowser('webgl2', { modules: { studio: 'test/audio/studio.ts' } });

  test('WAV, Ogg Vorbis and MP3 play in stereo, and are mixed to one point when positional', async () => {
    const { folder } = recordings();
    const urls = ['plain.wav', 'vorbis.ogg', 'tagged.mp3'].map((name) => urlOf(folder, name));
    const heard = await site.page.evaluate(async (urls) => {
      const heard = [];
      for (const url of urls) {
        for (const positional of [false, true]) {
          const { left, right } = await studio.record(0.4, async ({ engine, source }) =>
            source([1, 0, 0], { sound: await engine.loadSound(await (await fetch(url)).blob()), positional }),
          );
          heard.push([left, right].flatMap((ear) => [440, 660].map((hertz) => ear.cut(0.2, 0.4).at(hertz))));
        }
      }
      return heard;
    }, urls);
    const expected = [
      [0.5, 0, 0, 0.5],
      [0, 0, 0.25, 0.25],
    ].map((levels) => levels.map((level) => expect.closeTo(level, 1)));
    expect(heard).toEqual([...expected, ...expected, ...expected]);
  });

  test('a file of many channels leaves the other sounds as they were', async () => {
    const { folder } = recordings();
    const urls = [3, 6, 8].map((count) => {
      run(folder, `sox -n -r 44100 -c ${count} wide.wav synth 0.5 sine 440 vol 0.1`);
      return urlOf(folder, 'wide.wav');
    });
    const heard = await site.page.evaluate(async (urls) => {
      const heard = [];
      for (const url of urls) {
        const { left, right } = await studio.record(0.3, async ({ engine, source }) => {
          source([0, 0, 0], { sound: await engine.loadSound(await (await fetch(url)).blob()), positional: false });
          source([0, 0, 0], { sound: studio.tone(3000), positional: false });
        });
        heard.push(...[left, right].map((ear) => [ear.cut(0.2, 0.3).at(440) > 0.09, ear.cut(0.2, 0.3).at(3000)]));
      }
      return heard;
    }, urls);
    expect(heard).toEqual(Array(6).fill([true, expect.closeTo(0.5, 2)]));
  });

  test('a file with a sound header and nothing sound behind it is a named warning, and the rest play', async () => {
    const { folder } = recordings();
    const { warnings, level } = await site.page.evaluate(
      async (url) => {
        const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
        // No decoder takes a rate of 7 Hz.
        new DataView(bytes.buffer).setUint32(24, 7, true);
        const { warnings, level } = await studio.record(
          0.3,
          ({ source }) => {
            source([0, 0, 0], { sound: studio.sound({ name: 'slow.wav', bytes }), priority: 1 });
            source([0, 0, -1]);
          },
          { voices: 1 },
        );
        return { warnings, level: level() };
      },
      urlOf(folder, 'plain.wav'),
    );
    expect(warnings).toEqual([expect.stringContaining('Sound "slow.wav" cannot be decoded')]);
    expect(level).toBeCloseTo(1, 2);
  });

  test('long music is streamed, from where the clock has got to when sound is unlocked', async () => {
    const { folder } = recordings();
    run(folder, 'sox -n -r 22050 -c 1 long.ogg synth 60 sine 200:1400 vol 0.5');
    await site.page.evaluate(
      async (url) => {
        const context = new AudioContext();
        await context.suspend();
        context.decodeAudioData = () => Promise.reject(new Error('it was decoded whole'));
        const engine = await studio.createEngine({ plugins: [studio.audio({ context })] });
        const sound = await engine.loadSound(await (await fetch(url)).blob());
        const node = engine.world.spawn({}, studio.SoundSource({ sound, positional: false }));
        const sounds = engine.get(studio.Sounds);
        const meter = sounds.output.connect(new AnalyserNode(context, { fftSize: 4096, smoothingTimeConstant: 0 }));
        // The sweep rises by 20 Hz a second.
        const heardAt = () => {
          const spectrum = new Float32Array(2048);
          meter.getFloatFrequencyData(spectrum);
          const top = Math.max(...spectrum);
          return top > -40 && ((spectrum.indexOf(top) * context.sampleRate) / 4096 - 200) / 20;
        };
        Object.assign(window, { engine, sounds, node, heardAt });
        engine.step(30);
        engine.start();
      },
      urlOf(folder, 'long.ogg'),
    );
    expect(await site.page.evaluate(() => [sounds.state, sounds.stats.voices])).toEqual(['waiting', 0]);
    await site.page.keyboard.press('a');
    const found = await site.page.waitForFunction(() => {
      const at = heardAt();
      // Not from the first instants, which are too few to have a pitch.
      const { currentTime } = sounds.output.context;
      if (at) window.since ??= currentTime;
      return at && currentTime > window.since + 0.2 && [at, sounds.positionOf(node)];
    });
    const [heard, due] = await found.jsonValue();
    expect(due).toBeGreaterThan(30);
    expect(Math.abs(heard - due)).toBeLessThan(3);
    await site.page.evaluate(() => engine.stop());
    await site.page.waitForFunction(() => heardAt() === false);
    expect(site.messages).toEqual([]);
  });

  test('the sound of the click that unlocks sound waits for the device', async () => {
    await site.page.keyboard.press('a');
    await site.page.evaluate(async () => {
      window.context = new AudioContext();
      await context.suspend();
      window.engine = await studio.createEngine({ plugins: [studio.audio({ context })] });
    });
    // Playwright's own calls count as gestures.
    const voices = await site.page.evaluate(async () => {
      const sounds = engine.get(studio.Sounds);
      // The first has waited too long.
      for (const frames of [90, 20]) {
        sounds.play(studio.sound({ synth: 'click' }));
        for (let frame = 0; frame < frames; frame++) engine.step(1 / 60);
      }
      await context.resume();
      engine.step(1 / 60);
      return sounds.stats.voices;
    });
    expect(voices).toBe(1);
  });

  test('streams use their elements again, and `dispose` lets go of them and closes the context', async () => {
    const { folder } = recordings();
    await site.page.keyboard.press('a');
    const found = await site.page.evaluate(
      async (url) => {
        const elements = [];
        window.Audio = new Proxy(Audio, { construct: (type) => elements[elements.push(new type()) - 1] });
        const engine = await studio.createEngine({ plugins: [studio.audio()] });
        const sound = await engine.loadSound(await (await fetch(url)).blob(), { stream: 'always' });
        const { output } = engine.get(studio.Sounds);
        const meter = output.connect(new AnalyserNode(output.context));
        const samples = new Float32Array(meter.fftSize);
        const isHeard = () => meter.getFloatTimeDomainData(samples) ?? Math.max(...samples) > 0.1;
        const isFree = () => elements.every((element) => !element.src);
        const until = async (holds) => {
          while (!holds()) await new Promise(requestAnimationFrame);
        };
        const source = studio.SoundSource({ sound, positional: false, loop: true });
        engine.start();
        for (let round = 0; round < 3; round++) {
          const node = engine.world.spawn({}, source);
          await until(isHeard);
          node.destroy();
          await until(() => isFree() && !isHeard());
        }
        engine.world.spawn({}, source);
        await until(isHeard);
        engine.dispose();
        await until(() => isFree() && output.context.state === 'closed');
        return elements.length;
      },
      urlOf(folder, 'vorbis.ogg'),
    );
    expect([found, site.messages]).toEqual([1, []]);
  });
});
