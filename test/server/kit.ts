// The built command as a server, and clients of it in this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { request as secureRequest } from 'node:https';
import { createEngine } from 'cyclorama';
import { join, Net } from 'cyclorama/net';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { bodyOf, message, Op, PROTOCOL } from '../../src/net/wire.ts';
import { COMMAND } from '../support/command.ts';

/** Starts a program that runs `cyclorama serve`, until the test ends. It resolves once `ready` is printed. */
export async function startProgram(cwd: string, program: string, args: string[], ready = '\nStored in ') {
  const child = spawn(program, args, { cwd });
  const exited = once(child, 'close').then(([status, signal]) => status ?? signal);
  const output = { stdout: '', stderr: '' };
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop('SIGKILL')));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      output.stdout += chunk;
      if (output.stdout.includes(ready)) resolve(null);
    });
    exited.then(() => reject(new Error(`It ended without an address:\n${output.stderr}`)));
  });
  const rooms = output.stdout.matchAll(/^Room (\S+)\n +host +(\S+)\n +participant +(\S+)\n +spectator +(\S+)/gm);
  return {
    url: output.stdout.split('\n')[0],
    /** By room and role. */
    links: Object.fromEntries(
      [...rooms].map(([, name, host, participant, spectator]) => [name, { host, participant, spectator }]),
    ),
    output,
    /** The lines of its log so far. */
    logs: () =>
      output.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /** Resolves to its exit status, or the signal that ended it. */
    stop,
  };
}

/** `cyclorama serve ...args` on a free port, unless `args` has one. Its data goes under `cwd`. */
export function startRoom(cwd: string, ...args: string[]) {
  return startProgram(cwd, process.execPath, [COMMAND, 'serve', '--port', '0', ...args]);
}

/** A running engine that has joined a room. */
export async function visit(link: string, { plugins = [], ...options } = {}) {
  const engine = await createEngine({ plugins });
  onTestFinished(() => engine.dispose());
  engine.reporter.listen(() => {});
  const session = await join(engine, link, { cache: false, ...options });
  engine.start();
  return { engine, world: engine.world, net: engine.get(Net), session };
}

/** A GET with any headers, whose path is sent as it is written. */
export async function ask(url: string, path = '', options = {}) {
  const { protocol, hostname, port, pathname } = new URL(url);
  const send = protocol === 'https:' ? secureRequest : request;
  const [response] = await once(
    send({ hostname, port, path: pathname + path, agent: false, ...options }).end(),
    'response',
  );
  const bytes = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
}

/** A bare WebSocket to the room of `link`. It rejects if the server refuses the connection itself. */
export async function connect(link: string, options = {}) {
  const { origin, pathname, hash } = new URL(link);
  const socket = new WebSocket(`${origin.replace(/^http/, 'ws')}${pathname}socket`, options);
  onTestFinished(() => socket.terminate());
  const next = (op: number) =>
    new Promise((resolve) => socket.on('message', (bytes) => bytes[0] === op && resolve(bodyOf(bytes))));
  const [welcome, farewell] = [next(Op.Welcome), next(Op.Bye)];
  await once(socket, 'open');
  socket.on('error', () => {});
  return {
    socket,
    farewell,
    /** Resolves to the welcome, or to the reason why there is none. */
    greet(more = {}) {
      const hello = { protocol: PROTOCOL, key: hash.slice(5), token: '', session: 's', previous: '', name: '' };
      socket.send(message(Op.Hello, { ...hello, ...more }));
      return Promise.race([welcome, farewell]);
    },
  };
}

/** The role that a link gives, or the code of its refusal. */
export async function entryBy(link: string, options = {}) {
  const { role, code } = await (await connect(link, options)).greet();
  return role ?? code;
}
