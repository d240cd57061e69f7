// One party to a contest. It says when it is ready, starts at the gun, and answers with its result.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type Handle, type Kind, open, WIDTH } from './stores.ts';

export interface Part {
  role: 'ping' | 'pong' | 'write' | 'read';
  /** With a port, values go by `postMessage`. */
  way: { kind: Kind; handle: Handle } | { port: MessagePort };
  count: number;
  /** The gun, and then how many readers are still reading. */
  signals: Int32Array;
}

export interface Outcome {
  seconds: number;
  operations: number;
  torn: number;
  /** How many different values a reader saw. */
  seen: number;
}

const { role, way, count, signals } = workerData as Part;
const value = new Array<number>(WIDTH).fill(0.5);
const outcome: Outcome = { seconds: 0, operations: count, torn: 0, seen: 0 };

function prepare(): () => void | Promise<void> {
  const first = role === 'ping';
  if ('port' in way) {
    return () =>
      new Promise((resolve) => {
        way.port.on('message', (heard: number[]) => {
          if (!first) way.port.postMessage(heard);
          if (heard[0] === count + 0.5) resolve();
          else if (first) way.port.postMessage(value.fill(heard[0] + 1));
        });
        if (first) way.port.postMessage(value.fill(1.5));
      });
  }
  const store = open(way.kind, way.handle);
  const read = store.reader(first ? 1 : 0, role !== 'read');
  if (role === 'read') {
    return () => {
      for (let [i, last] = [0, 0]; i < count; i++) {
        const row = read() ?? value;
        for (let k = 1; k < WIDTH; k++) if (row[k] !== row[0]) [k, outcome.torn] = [WIDTH, outcome.torn + 1];
        if (row[0] !== last) outcome.seen++;
        last = row[0];
      }
      Atomics.sub(signals, 1, 1);
    };
  }
  const write = store.writer(role === 'pong' ? 1 : 0);
  const stamp = (turn: number): void => {
    for (let k = 0; k < WIDTH; k++) value[k] = turn + 0.5;
    write(value);
  };
  if (role === 'write') {
    return () => {
      for (outcome.operations = 0; Atomics.load(signals, 1) > 0; ) stamp(++outcome.operations);
    };
  }
  return () => {
    for (let turn = 1; turn <= count; turn++) {
      if (first) stamp(turn);
      while (read()?.[0] !== turn + 0.5);
      if (!first) stamp(turn);
    }
  };
}

const run = prepare();
parentPort?.postMessage('ready');
Atomics.wait(signals, 0, 0);
const start = performance.now();
await run();
parentPort?.postMessage({ ...outcome, seconds: (performance.now() - start) / 1000 });
