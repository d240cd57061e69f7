import { createEngine, Random } from 'cyclorama';
import { net, Voice } from 'cyclorama/net';
import { expect, test } from 'vitest';
import { Playout } from '../../src/net/voice/playout.ts';
import { Gate, Resampler } from '../../src/net/voice/signal.ts';

const PACKET = 0.02;

/** Plays packets that are spoken every 20 ms and come in order, each after `delayOf` its time. */
function listen(seconds, delayOf, spacing = PACKET) {
  const playout = new Playout();
  let [now, end] = [0, Infinity];
  return Array.from({ length: seconds / PACKET }, (_, i) => {
    const spoken = i * spacing;
    now = Math.max(now, spoken + delayOf(spoken));
    const start = playout.place(now, PACKET);
    const gap = start !== null && start > end + 1e-9;
    end = start === null ? end : start + PACKET;
    return { spoken, gap, skipped: start === null, delay: start === null ? 0 : start - spoken };
  });
}

const longest = (packets) => Math.max(...packets.map(({ delay }) => delay));
const faults = (packets) => packets.filter(({ gap, skipped }) => gap || skipped).length;

test('on a steady link, speech waits 40 ms and is whole', () => {
  const packets = listen(20, () => 0.01);
  expect([longest(packets), faults(packets)]).toEqual([expect.closeTo(0.05, 6), 0]);
});

test('the wait grows to cover jitter', () => {
  const random = new Random(1);
  const packets = listen(30, () => random.next() * 0.12);
  expect(faults(packets.slice(250))).toBe(0);
  expect(longest(packets)).toBeLessThan(0.25);
});

test('neither a stall nor a fast sound card builds up delay', () => {
  const stalled = listen(12, (time) => (time > 2 && time < 5 ? 5 - time : 0));
  expect(longest(stalled.filter(({ spoken }) => spoken > 5))).toBeLessThan(0.46);
  expect(longest(stalled.filter(({ spoken }) => spoken > 8))).toBeLessThan(0.15);
  expect(longest(listen(600, () => 0, PACKET * 0.999))).toBeLessThan(0.13);
});

test('a tone that is resampled packet by packet has no seams', () => {
  const tone = (time) => Math.sin(2 * Math.PI * 440 * time);
  const packet = (n) => Float32Array.from({ length: 960 }, (_, i) => tone((n * 960 + i + 1) / 48_000));
  for (const rate of [44_100, 22_050, 96_000]) {
    const own = new Resampler();
    const out = Array.from({ length: 50 }, (_, n) => [...own.run(packet(n), 48_000 / rate)]).flat();
    expect(out.length).toBe(rate);
    expect(out.filter((sample, i) => !(Math.abs(sample - tone(i / rate)) < 1e-3))).toEqual([]);
  }
});

test('the gate passes speech with 40 ms before it and 300 ms after, and no silence', () => {
  const gate = new Gate();
  const sent = Array.from({ length: 100 }, (_, i) => gate.pass(i, i >= 30 && i < 40 ? 0.1 : 0.001)).flat();
  expect(sent).toEqual(Array.from({ length: 27 }, (_, i) => 28 + i));
});

test('with no browser, it says so', async () => {
  const voice = (await createEngine({ plugins: [net()] })).get(Voice);
  await voice.start();
  expect([voice.state, voice.reason]).toEqual(['unavailable', 'Voice needs a browser.']);
});
