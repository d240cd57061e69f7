import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { audio, Sounds, sound } from 'cyclorama/audio';
import { ROOM_PREFIX, Room } from 'cyclorama/server';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { bundle } from '../../src/cli/bundle.ts';
import { Op } from '../../src/net/wire.ts';
import { launchBrowser } from '../support/browser.ts';
import { describeWith, PROJECT } from '../support/needs.ts';
import { MemoryStore } from './kit.ts';

const PITCH = 880;
const HEARD = 0.003;
const until = (read) => expect.poll(read, { timeout: 40_000, interval: 50 });

describeWith('sox', 'voice in a browser', () => {
  let folder: string;
  let browser: Browser;
  let server: Server;
  let room: Room;
  let port: number;
  /** The sizes of the packets of voice that the server has been sent. */
  const packets = [];

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'voice-'));
    const tone = join(folder, 'tone.wav');
    // In syllables, since noise suppression removes a steady tone.
    const syllable = `synth 0.15 sine ${PITCH} vol 0.3 fade 0.02 0.15 0.02 pad 0 0.1 repeat 7`;
    execFileSync('sox', ['-n', '-r', '48000', '-c', '1', '-b', '16', tone, ...syllable.split(' ')]);
    const { built } = await bundle({ entryPoints: { page: join(PROJECT, 'test/net/voice-page.ts') } });
    const engine = await createEngine({ idPrefix: ROOM_PREFIX, plugins: [audio()] });
    room = await Room.open({ name: 'main', engine, store: new MemoryStore() });
    server = createServer(({ url }, response) => {
      response.setHeader('Content-Type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
      response.end(built.get(url) ?? room.blob(url.split('/').at(-1)) ?? '<button>Start</button>');
    });
    new WebSocketServer({ server }).on('connection', (socket) => {
      const link = { send: (bytes) => socket.send(bytes), close: () => socket.close(), buffered: 0 };
      const { receive, closed } = room.accept(link, (key) => key || 'participant');
      socket.on('close', closed).on('message', (bytes) => {
        if (bytes[0] === Op.Voice) packets.push(bytes.length);
        receive(bytes);
      });
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    port = server.address().port;
    browser = await launchBrowser('webgl2', [
      ...['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${tone}`],
      ...['--deny-permission-prompts', '--host-resolver-rules=MAP lan.test 127.0.0.1'],
    ]);
  });

  afterAll(async () => {
    await browser?.close();
    await room?.close();
    server?.close();
    rmSync(folder, { recursive: true });
  });

  async function enter({ microphone = false, host = '127.0.0.1', ...options }) {
    const context = await browser.newContext({ permissions: microphone ? ['microphone'] : [] });
    const [page, errors] = [await context.newPage(), []];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      errors.push(...(await page.evaluate('session.leave(); engine.reporter.reports.map(({ message }) => message)')));
      await context.close();
      expect(errors).toEqual([]);
    });
    await page.goto(`http://${host}:${port}/`);
    await page.evaluate(`import('/page.js').then(({ enter }) => enter(${JSON.stringify(options)}))`);
    await page.click('button');
    return (code) => page.evaluate(`(async () => { ${code} })()`);
  }

  const loudness = (listener) => () => listener('const { left, right } = meter(); return Math.max(left, right)');
  const heard = (listener) => until(loudness(listener)).toBeGreaterThan(HEARD);
  const silent = (listener) => until(loudness(listener)).toBeLessThan(1e-5);
  const louderEar = (listener) => async () => {
    const { left, right } = await listener('return meter()');
    return Math.max(left, right) < HEARD ? '' : left > 1.3 * right ? 'left' : right > 1.3 * left ? 'right' : 'neither';
  };

  test("someone whose microphone is refused hears a voice at its pitch, from the speaker's side, with no frames running", async () => {
    const ann = await enter({ name: 'Ann', position: [2, 0, 0], microphone: true });
    const bob = await enter({ name: 'Bob' });
    const start = 'await voice.start(); return [voice.state, voice.reason]';
    expect(await bob(start)).toEqual(['refused', 'The microphone is not allowed for this page.']);
    expect(await ann(start)).toEqual(['on', '']);
    await until(louderEar(bob)).toBe('right');
    await until(() => bob(`return Math.abs(meter().pitch - ${PITCH})`)).toBeLessThan(6);
    for (const one of [ann, bob]) await until(() => one('return voice.levelOf(net.people[0])')).toBeGreaterThan(0.1);
    await bob('camera.rotateY(Math.PI)');
    await until(louderEar(bob)).toBe('left');

    for (const one of [ann, bob]) await one('engine.stop()');
    await ann('voice.muted = true');
    await silent(bob);
    const sent = packets.length;
    await ann('voice.muted = false; voice.pushToTalk = true');
    await until(() => bob('return voice.levelOf(net.people[0])')).toBe(0);
    const { time } = room.engine.clock;
    await until(() => room.engine.clock.time).toBeGreaterThan(time + 0.6);
    expect(packets.length).toBe(sent);
    await ann('voice.talking = true');
    await heard(bob);
    expect(await ann('voice.stop(); return voice.state')).toBe('off');
    await silent(bob);
    expect(packets.reduce((sum, size) => sum + size) / packets.length).toBeLessThan(100);
  });

  test("it follows the audio plugin's mute and its bus, and only a leader is heard from afar", async () => {
    const ann = await enter({ name: 'Ann', key: 'host', position: [0, 0, -1], microphone: true });
    const bob = await enter({ name: 'Bob', withAudio: true });
    await ann('await voice.start()');
    await heard(bob);
    for (const [off, on] of [
      ['sounds.muted = true', 'sounds.muted = false'],
      ["globalThis.bus = engine.world.spawn({}, SoundBus({ name: 'voice', muted: true }))", 'bus.destroy()'],
      ['camera.setPosition(500, 0, 0)', null],
    ]) {
      await bob(off);
      await silent(bob);
      await (on ? bob(on) : ann('await net.command(Commands.lead, true)'));
      await heard(bob);
    }
  });

  test('on a plain http:// page it says why it is off, and the one-shots of the server are heard all the same', async () => {
    const eve = await enter({ name: 'Eve', host: 'lan.test', withAudio: true });
    expect(await eve('await voice.start(); return [session.state, voice.state, voice.reason]')).toEqual([
      'joined',
      'unavailable',
      expect.stringContaining('https://'),
    ]);
    const hum = sound({ synth: 'tone', frequency: 1500 });
    const playing = room.engine.get(Sounds).play(hum, { at: [-2, 0, 0], loop: true });
    await until(louderEar(eve)).toBe('left');
    await until(() => eve('return Math.abs(meter().pitch - 1500)')).toBeLessThan(6);
    playing.stop();
    await silent(eve);
  });
});
