import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { LiveLines, tableOf } from '../../src/cli/devices/table.ts';
import { COMMAND, cyclorama, folderWith } from '../support/command.ts';
import { dtrackSender, near, until, vrpnServer } from './listening.ts';

const parse = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

function start(folder, args) {
  const child = spawn(process.execPath, [COMMAND, 'devices', ...args.split(' ')], { cwd: folder });
  const run = { child, stdout: '', stderr: '', status: once(child, 'close').then(([status]) => status) };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (run[name] += chunk));
  onTestFinished(async () => {
    child.kill();
    await run.status;
  });
  return run;
}

describe('cyclorama devices', () => {
  it('prints reports as sent, records them, and plays them again', async () => {
    const [server, sender, folder] = [await vrpnServer(), await dtrackSender(), folderWith()];
    server.every(10, () => server.pose('Tracker0', 1, [1, 2, 3], [0, 1, 0, 0]));
    sender.every(10, () => sender.send({ bodies: [{ id: 4, position: [100, 200, 300] }] }));
    const run = start(folder, `--vrpn ${server.address} --dtrack ${sender.port} --json --record take.jsonl`);
    await until(() => /Tracker0/.test(run.stdout) && /body/.test(run.stdout));
    run.child.kill('SIGINT');
    expect(await run.status).toBe(0);
    const lines = parse(run.stdout);
    expect(lines).toContainEqual(
      expect.objectContaining({ device: 'Tracker0', sensor: 1, position: [1, 2, 3], rotation: [0, 1, 0, 0] }),
    );
    expect(lines).toContainEqual(expect.objectContaining({ device: 'body', sensor: 4, position: [0.1, 0.2, 0.3] }));
    expect(lines.every(({ kind }) => kind === 'pose')).toBe(true);
    expect(run.stderr).toContain(`VRPN (${server.address}) is live`);

    const again = await cyclorama(folder, 'devices --replay take.jsonl --json');
    const untimed = (all) => all.map(({ time: _, ...rest }) => rest);
    expect(untimed(parse(again.stdout))).toEqual(untimed(lines));
    expect(again.status).toBe(0);
    expect((await cyclorama(folder, 'devices --replay take.jsonl')).stdout).toMatch(
      /^Tracker0\/1 .* {2}1\.000 {2}2\.000 {2}3\.000 /m,
    );
    const refused = await cyclorama(folder, 'devices --replay take.jsonl --record take.jsonl');
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/take.jsonl: exists already/) });
  });

  it("applies a device file to a flag's server, and ends when its pipe is closed", async () => {
    const [server, replaced] = [await vrpnServer(), await vrpnServer()];
    server.every(10, () => server.pose('T', 0, [100, 200, 300]));
    const folder = folderWith({
      'lab.json': JSON.stringify({ version: 1, up: 'z', sources: [{ vrpn: replaced.address, units: 'cm' }] }),
    });
    const run = start(folder, `lab.json --vrpn ${server.address} --json`);
    expect(near((await until(() => parse(run.stdout)[0])).position)).toEqual([1, 3, -2]);
    run.child.stdout.destroy();
    expect(await run.status).toBe(0);
    expect(run.stderr).not.toMatch(/EPIPE/);
    expect(replaced.links).toBe(0);
  });

  it.each([
    ['devices', /no device is named/],
    ['devices --vrpn 3883', /Give HOST, HOST:PORT/],
    ['devices none.json', /none.json: no such file/],
  ])('fails in one line for %s', async (args, message) => {
    const { status, stdout, stderr } = await cyclorama(folderWith(), args);
    expect([status, stdout, stderr.split('\n').length]).toEqual([1, '', 2]);
    expect(stderr).toMatch(message);
  });
});

describe('the table of devices', () => {
  const row = {
    sensor: 0,
    state: 'live',
    rate: 59.9,
    age: 0.004,
    kinds: [],
    pose: null,
    pressed: new Set(),
    channels: [],
    force: null,
  };

  it('has values, rate and age, and no escapes', () => {
    const pose = { position: [-0.00001, 1.7, -2], rotation: [0, 0, 0, 1] };
    expect(
      tableOf([
        { ...row, device: 'W\x1b[2J', kinds: ['button'], pressed: new Set([3, 0]), channels: [0.5] },
        { ...row, device: 'T', state: 'lost', rate: 0, age: 3, pose },
        { ...row, device: 'marker', state: 'lost', age: 3, pose },
      ]),
    ).toEqual([
      'DEVICE  STATE     HZ    AGE  VALUES',
      'T/0     lost       0  3.0 s   0.000  1.700 -2.000  q  0.00  0.00  0.00  1.00',
      'W [2J/0 live      60   4 ms  pressed 0 3',
      '                             ch 0   0.500',
    ]);
  });

  it('goes back over just the lines that fitted the terminal', () => {
    const written = [];
    const live = new LiveLines({ columns: 20, rows: 4, write: (text) => written.push(text) });
    live.show(Array(9).fill('x'.repeat(50)));
    live.show([]);
    expect(written[0].split('\n')).toHaveLength(4);
    expect(written[0]).toContain('and 7 more lines');
    expect(written[0]).not.toContain('x'.repeat(21));
    expect(written[1]).toContain('\x1b[3A');
  });
});
