// For tests of sources that run on real sockets.
import { onTestFinished, vi } from 'vitest';
import { openDevices } from '../../src/devices/station/open.ts';
import { MockDtrack, MockVrpn } from './mocks.ts';

export const until = (check) => vi.waitUntil(check, { timeout: 90_000, interval: 5 });

async function untilTestEnds(made) {
  const mock = await made;
  onTestFinished(() => mock.close());
  return mock;
}

export const vrpnServer = () => untilTestEnds(MockVrpn.start());
export const dtrackSender = () => untilTestEnds(MockDtrack.start());

/** Opens devices until the test ends, and keeps all that they say. */
export function listenTo(description) {
  const [reports, warnings] = [[], []];
  const source = openDevices(description, { onWarning: (text) => warnings.push(text) });
  onTestFinished(() => source.close());
  source.listen((report) => reports.push(report));
  const all = (like) => reports.filter((report) => Object.entries(like).every(([key, value]) => report[key] === value));
  return { source, reports, warnings, all, next: (like, count = 1) => until(() => all(like)[count - 1]) };
}

export const near = (values, digits = 9) => values.map((value) => Math.round(value * 10 ** digits) / 10 ** digits + 0);
