// The built command as a leader, and its pages in real browsers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { launchBrowser } from '../../src/cli/browser.ts';
import { COMMAND } from '../support/command.ts';

/** Waits for a condition, for as long as a loaded machine may need. */
export const until = (check) => vi.waitFor(check, { timeout: 240_000, interval: 100 });

/** For a leader that starts late or twice. It is below the ports that systems hand out, so nothing else takes it meanwhile. */
export async function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const server = createServer().listen(port, '127.0.0.1');
  const isFree = await once(server, 'listening').then(
    () => true,
    () => false,
  );
  await new Promise((resolve) => server.close(resolve));
  return isFree ? String(port) : freePort();
}

/** Runs `cyclorama` until it is stopped or the test ends. */
export function start(cwd, args, env = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd, env: { ...process.env, ...env } });
  const closed = once(child, 'close');
  const running = { stdout: '', stderr: '', closed, pid: child.pid, stop: () => child.kill() && closed };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (running[name] += chunk));
  onTestFinished(async () => void (await running.stop()));
  return running;
}

export async function startLeader(cwd, args, env) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const leader = start(cwd, ['view', ...args, ...port, '--no-open', '--backend', 'webgl2'], env);
  const failure = leader.closed.then(() => Promise.reject(new Error(leader.stderr)));
  failure.catch(() => {});
  leader.url = await Promise.race([failure, until(() => /^(\S+)\n/.exec(leader.stdout)[1])]);
  leader.states = async () => {
    const { windows } = await (await fetch(`${leader.url}windows.json`)).json();
    return Object.fromEntries(windows.map(({ name, state }) => [name, state]));
  };
  return leader;
}

/** The browsers here take it for loopback, but not for a secure place. */
export const INSECURE_NAME = 'leader.test';

/** A page in a browser process of its own, unless it is given one. */
export async function openPage(url, [width, height], browser = undefined) {
  const own = browser ?? (await launchBrowser('webgl2', [`--host-resolver-rules=MAP ${INSECURE_NAME} 127.0.0.1`]));
  if (!browser) onTestFinished(() => own.close());
  const page = await (await own.newContext({ viewport: { width, height } })).newPage();
  page.setDefaultTimeout(240_000);
  await page.goto(url);
  return Object.assign(page, { browser: own, shown: () => page.waitForSelector('body[data-state=ready]') });
}

/** Three walls of a CAVE, whose room goes with the camera. */
export const displayFile = (size, more = {}) =>
  JSON.stringify({
    version: 1,
    preset: { type: 'cave', sides: 3, resolution: size },
    follow: 'camera',
    control: 'front',
    ...more,
  });
