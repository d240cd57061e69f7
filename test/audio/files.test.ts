import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { createEngine } from 'cyclorama';
import { audio, SoundBus, SoundSettings, SoundSource, Sounds, SoundZone, sound } from 'cyclorama/audio';
import { encode, save, worldSchema } from 'cyclorama/saving';
import { expect, onTestFinished, test } from 'vitest';
import { cyclorama, folderWith, writeFiles } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';
import { recordings, run, TOOLS } from './recordings.ts';

async function open(path?: string, plugins = [audio()]) {
  const engine = await createEngine({ plugins, cache: false });
  onTestFinished(() => engine.dispose());
  engine.reporter.listen(() => {});
  if (path) await engine.load(path);
  await engine.ready();
  const soundOf = (name: string) => engine.world.find(name).get(SoundSource).sound;
  return {
    engine,
    world: engine.world,
    soundOf,
    warnings: () => engine.reporter.reports.map(({ code, message }) => `${code}: ${message}`),
  };
}

const worldOf = (sources: object) =>
  JSON.stringify({
    version: 1,
    nodes: Object.entries(sources).map(([name, sound]) => ({ name, components: { SoundSource: { sound } } })),
  });

describeWith([...TOOLS, 'shared'], 'the sounds of the corpus', () => {
  test('last as long as sox says', async () => {
    const { engine } = await open();
    for (const name of [
      'audio/ufbx/audio/plonk.wav',
      'audio/sgct/apps/sound/file1.wav',
      'x3d/castle/sound/intro_music_mono.ogg',
    ]) {
      const duration = engine.get(Sounds).durationOf(await engine.loadSound(shared('corpus', name)));
      expect(Math.abs(duration - Number(run(shared('corpus'), `sox --info -D ${name}`))), name).toBeLessThan(
        name.endsWith('wav') ? 1e-5 : 0.025,
      );
    }
  });
});

describeWith(TOOLS, 'sound files', () => {
  test('end in Node when their length has passed', async () => {
    const { folder, names } = recordings();
    const { engine, world, warnings } = await open();
    const ends = {};
    world.events.on(SoundSource.events.ended, ({ node }) => (ends[node.name] = engine.clock.time));
    for (const name of names) world.spawn({ name }, SoundSource({ sound: await engine.loadSound(join(folder, name)) }));
    for (let frame = 0; frame < 3000; frame++) engine.step(0.001);
    // Encoders pad to whole frames.
    for (const name of names) expect(Math.abs(ends[name] - 2.5), name).toBeLessThan(/mp3|ogg/.test(name) ? 0.04 : 1e-6);
    expect(warnings()).toEqual([]);
  });

  test('are measured through tags, padding, extra chunks and wrong sizes', async () => {
    const { folder } = recordings();
    const [wav, mp3] = ['plain.wav', 'constant.mp3'].map((name) => readFileSync(join(folder, name)));
    const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
    const files = {
      'Tagged First #1.WAV': joined('ID3\x03\0\0\0\0\x01\x02', 'x'.repeat(130), wav),
      'padded.mp3': joined(Buffer.alloc(5000), mp3),
      'chunks.wav': joined(wav.subarray(0, 12), 'JUNK\x03\0\0\0abc\0', wav.subarray(12), 'LIST\xff\0\0\0INFO'),
      'piped.wav': joined(wav.subarray(0, 40), '\xff\xff\xff\xff', wav.subarray(44)),
      'half.wav': wav.subarray(0, 44 + 1.25 * 44100 * 4 + 1),
    };
    writeFiles(folder, files);
    const { engine, warnings } = await open();
    const seconds = [];
    for (const name of Object.keys(files))
      seconds.push(engine.get(Sounds).durationOf(await engine.loadSound(join(folder, name))));
    expect(seconds).toEqual([2.5, 2.5, 2.5, 2.5, 1.25].map((each) => expect.closeTo(each, 1)));
    expect(warnings()).toEqual([]);

    run(folder, 'sox plain.wav -B big.wav');
    await engine.loadSound(join(folder, 'big.wav'));
    expect(warnings()).toEqual([expect.stringMatching(/"big.wav" cannot be decoded.*big-endian/)]);
  });

  test('that cannot be decoded, or are missing, are named once, and are kept by a save', async () => {
    const { folder } = recordings({ 'notes.mp3': 'not a sound', 'empty.ogg': '' });
    const sources = {
      a: 'notes.mp3',
      b: 'empty.ogg',
      c: 'cut.wav',
      d: 'gone.wav',
      e: { name: 'inline', bytes: 'AAAA' },
      f: 'plain.wav',
    };
    writeFiles(folder, {
      'cut.wav': readFileSync(join(folder, 'plain.wav')).subarray(0, 30),
      'in.world.json': worldOf(sources),
    });
    const { engine, world, warnings } = await open(join(folder, 'in.world.json'));
    await save(engine, join(folder, 'out.world.json'));
    engine.step(0.1);
    expect(warnings().toSorted()).toEqual([
      ...['cut.wav', 'empty.ogg', 'inline', 'notes.mp3'].map((name) =>
        expect.stringContaining(`bad-sound: Sound "${name}" cannot be decoded`),
      ),
      expect.stringMatching(/^side-file-missing: .*"gone.wav"/),
    ]);
    expect(
      world
        .query(SoundSource)
        .filter((node) => node.get(SoundSource).playing)
        .map(({ name }) => name),
    ).toEqual(['f']);
    const text = readFileSync(join(folder, 'out.world.json'), 'utf8');
    for (const name of ['notes.mp3', 'empty.ogg', 'cut.wav', 'gone.wav']) expect(text).toContain(`"url": "${name}"`);
    await expect(engine.loadSound(join(folder, 'gone.wav'))).rejects.toThrow('gone.wav');
  });

  test('are saved by reference, as bytes, as samples or as a synth, with no plugin', async () => {
    const { folder } = recordings();
    const first = await open(undefined, []);
    const sounds = {
      file: await first.engine.loadSound(join(folder, 'vorbis.ogg'), { stream: 'always' }),
      bytes: await first.engine.loadSound(new Blob([readFileSync(join(folder, 'constant.mp3'))]), {
        name: 'dropped.mp3',
      }),
      samples: sound({ samples: Array.from({ length: 100 }, (_, i) => Math.sin(i)), channels: 2, sampleRate: 8000 }),
      synth: sound({ synth: 'fire', seed: 3 }),
    };
    for (const [name, sound] of Object.entries(sounds))
      first.world.spawn({ name }, SoundSource({ sound, pitch: 2, coneInner: 1, start: 4 }));
    const fixtures = [
      SoundZone({ ambience: sounds.file, reverb: 1 }),
      SoundBus({ name: 'music', muted: true }),
      SoundSettings({ doppler: 0 }),
    ];
    first.world.spawn({ name: 'cave' }, ...fixtures);
    const path = join(folder, 'a.world.json');
    await save(first.engine, path);
    const json = JSON.parse(readFileSync(path, 'utf8'));
    expect(json.assets.sound).toEqual({ 'vorbis.ogg': { url: 'vorbis.ogg', set: { stream: 'always' } } });
    expect(json.nodes[3].components.SoundSource.sound).toEqual({ synth: 'fire', seed: 3 });
    const ajv = new Ajv({ strict: false });
    expect(ajv.validate(worldSchema(first.engine), json), ajv.errorsText()).toBe(true);

    const second = await open(path, []);
    for (const [name, { values }] of Object.entries(sounds)) {
      expect(second.soundOf(name).values).toEqual({ ...values, bytes: values.bytes && new Uint8Array(values.bytes) });
      expect(second.world.find(name).get(SoundSource)).toMatchObject({ pitch: 2, coneInner: 1, start: 4 });
    }
    const cave = second.world.find('cave');
    expect(cave.get(SoundZone).ambience).toBe(second.soundOf('file'));
    expect([cave.get(SoundBus), cave.get(SoundSettings)]).toEqual(fixtures.slice(1).map(({ values }) => values));
    second.engine.step();
    expect(second.warnings()).toEqual([expect.stringContaining('Add audio() from "cyclorama/audio"')]);
    const { warnings } = await encode(second.engine, 'a.glb');
    expect(warnings.map(({ message }) => message).join()).toContain('SoundSource');
  });

  test('go into a zip with `convert`, and load from it', async () => {
    const { folder } = recordings({ 'in.world.json': worldOf({ bell: 'tagged.mp3' }) });
    expect(await cyclorama(folder, 'convert in.world.json out.zip')).toMatchObject({ status: 0 });
    const elsewhere = join(folderWith(), 'out.zip');
    renameSync(join(folder, 'out.zip'), elsewhere);
    const { soundOf, warnings } = await open(elsewhere);
    expect(Buffer.from(soundOf('bell').values.bytes).equals(readFileSync(join(folder, 'tagged.mp3')))).toBe(true);
    expect(warnings()).toEqual([]);
  });

  test("keep a script's time under `info`", async () => {
    const script = `import { SoundSource } from 'cyclorama/audio';
      export default async (engine) => {
        engine.world.spawn({ name: 'bell' }, SoundSource({ sound: await engine.loadSound('plain.wav'), pitch: 2 }));
        engine.world.events.on(SoundSource.events.ended, ({ node, value }) => node.setPosition(value, 0, 0));
      };`;
    const { folder } = recordings({ 'scene.ts': script });
    const { stdout, stderr } = await cyclorama(folder, 'info scene.ts --time 2 --node bell --json');
    expect(JSON.parse(stdout), stderr).toMatchObject({ node: { position: [1.25, 0, 0] }, warnings: [] });
  });
});
