import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COMMAND, cyclorama, folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { framesOf, frequencyOf, probe, rms, soundOf } from './probe.ts';

/** A bar that is a pixel long for each 1/96 s, and a beep from the right at 1 s. */
const CLOCK = `
import { Camera, Environment, Mesh, box, material } from 'cyclorama';
import { SoundSource, sound } from 'cyclorama/audio';
export default (engine) => {
  const { world } = engine;
  world.spawn({ position: [80.5, 0, 10] }, Camera({ projection: 'orthographic', height: 45 }), Environment({ background: 'black' }));
  const bar = world.spawn({}, Mesh({ geometry: box(400, 400, 1), material: material({ color: '#e08040', unlit: true }) }));
  world.spawn({ position: [81.5, 0, 10] }, SoundSource({ sound: sound({ synth: 'tone', frequency: 1000, seconds: 0.3 }), start: 1 }));
  engine.on('update', ({ time }) => bar.setPosition(96 * time - 200, 0, 0));
};`;

const tile = (name, x, color) => ({
  name,
  position: [x, 0, 0],
  components: { Mesh: { geometry: { generator: 'box', args: [9, 9, 1] }, material: { color, unlit: true } } },
});
const slide = (x, Slide) => ({ position: [x, 0, 3], components: { Camera: {}, Slide } });
const DECK = JSON.stringify({
  format: 'cyclorama-world',
  version: 1,
  nodes: [
    tile('red', 0, 'red'),
    tile('blue', 9, 'blue'),
    { ...tile('cover', 9, 'lime'), position: [9, 0, 1] },
    slide(0, { seconds: 1 }),
    slide(9, { seconds: 0.5, caption: 'Blue', hidden: ['cover'] }),
  ],
});

const like = (color) => color.map((channel) => expect.closeTo(channel, -1.2));

describeWith(['ffmpeg', 'ffprobe'], 'render to a movie', () => {
  it('has duration times rate frames, each at its exact time, with the sound in its place', async () => {
    const folder = folderWith({ 'clock.ts': CLOCK });
    const args = 'render clock.ts -o out/clip.webm --size 161x45 --time 0.5 --duration 1 --fps 24 --json';
    const { status, stdout, stderr } = await cyclorama(folder, args);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/frame 24 of 24 \(camera\): 100%\n$/)]);
    expect(JSON.parse(stdout)).toMatchObject({ frames: 24, duration: 1, codecs: { video: 'vp9', audio: 'opus' } });
    const file = join(folder, 'out/clip.webm');
    expect(readdirSync(join(folder, 'out'))).toEqual(['clip.webm']);
    expect(probe(file)).toMatchObject({ frames: 24, video: { width: 161, height: 45, r_frame_rate: '24/1' } });
    const frames = framesOf(file);
    const lengths = frames.map(
      ({ at }) => Array.from({ length: 161 }, (_, x) => at(x, 20)).filter(([, green]) => green > 64).length,
    );
    expect(lengths).toEqual(frames.map((_, frame) => 48 + 4 * frame));
    expect(frames[12].at(20, 20)).toEqual(like([0xe0, 0x80, 0x40]));

    const [left, right] = soundOf(file);
    const isLoud = (value) => Math.abs(value) > 0.1;
    // It comes from 1 m away, and Opus has a delay of its own.
    expect(Math.abs(right.findIndex(isLoud) / 48_000 - 0.503)).toBeLessThan(0.01);
    expect(Math.abs(right.findLastIndex(isLoud) / 48_000 - 0.803)).toBeLessThan(0.01);
    const beep = right.subarray(0.55 * 48_000, 0.75 * 48_000);
    expect(frequencyOf(beep)).toBeCloseTo(1000, -1.2);
    // A click where two batches of samples meet would stand out from the sine.
    const bend = 2 * Math.cos((2 * Math.PI * 1000) / 48_000);
    expect(
      Math.max(...beep.subarray(2).map((value, i) => Math.abs(value - bend * beep[i + 1] + beep[i]))),
    ).toBeLessThan(0.01);
    expect(rms(left)).toBeLessThan(rms(right) / 2);
  });

  it('plays the slides to an MP4, for as long as they take, at a fractional rate', async () => {
    const folder = folderWith({ 'deck.world.json': DECK });
    const { stdout } = await cyclorama(folder, 'render deck.world.json -o deck.MP4 --size 724x724 --fps 10/3 --json');
    expect(JSON.parse(stdout)).toMatchObject({ camera: 'slides', warnings: [] });
    const file = join(folder, 'deck.MP4');
    expect(probe(file)).toMatchObject({
      frames: 10,
      duration: 3,
      audio: undefined,
      video: { codec_name: 'h264', width: 724, height: 724, r_frame_rate: '10/3' },
    });
    const frames = framesOf(file);
    expect([frames[0].at(5, 5), frames[9].at(5, 5)]).toEqual([like([255, 0, 0]), like([0, 0, 255])]);
    // Only the caption's letters have any green.
    const lettered = ({ bytes }) => bytes.some((value, index) => index % 3 === 1 && value > 150);
    expect([frames[0], frames[9]].map(lettered)).toEqual([false, true]);
  });
});

describe('a movie that is not made', () => {
  it.skipIf(process.platform === 'win32')('leaves the old file, and nothing else, at Ctrl+C', async () => {
    const folder = folderWith({ 'clock.ts': CLOCK, 'clip.webm': 'old' });
    const args = 'render clock.ts -o clip.webm --size 32x32 --duration 600'.split(' ');
    const child = spawn(process.execPath, [COMMAND, ...args], { cwd: folder });
    let said = '';
    child.stderr.on('data', (text) => {
      said += text;
      if (!child.killed) child.kill('SIGINT');
    });
    expect(await once(child, 'close')).toEqual([130, null]);
    expect(said).toMatch(
      /^frame \d+ of 18000.*\ncyclorama: clip.webm: was not written, since the command was stopped.\n$/s,
    );
    expect(readdirSync(folder).sort()).toEqual(['clip.webm', 'clock.ts']);
    expect(readFileSync(join(folder, 'clip.webm'), 'utf8')).toBe('old');
  });

  it.each([
    ['-o a.avi', 'a.avi: pictures are written as PNG. End the name with .png, or for a movie with .webm or .mp4.'],
    ['-o a.png --fps 25', 'a.png: --fps makes a movie'],
    ['-o a.mp4 --size 641x360', 'Give --size 642x360, or end the name with .webm.'],
    ['-o a.webm --fps 30/0', 'Give a rate from 0.1 to 240'],
    ['-o a.webm --tour --eye 1,2,3', '--tour and --eye both place the camera'],
    ['-o a.webm --path path.json', 'path.json: path[1].eye: [1, 2] is not valid'],
    ['-o clock.ts/a.webm', 'clock.ts/a.webm: cannot be written'],
  ])('is refused in one line: %s', async (flags, message) => {
    const folder = folderWith({ 'clock.ts': CLOCK, 'path.json': '\ufeff[{ "node": "a" }, { "eye": [1, 2] }]' });
    const { status, stdout, stderr } = await cyclorama(folder, `render clock.ts ${flags}`);
    expect([status, stdout, stderr.split('\n')]).toEqual([1, '', [expect.stringContaining(message), '']]);
    expect(readdirSync(folder).sort()).toEqual(['clock.ts', 'path.json']);
  });
});
