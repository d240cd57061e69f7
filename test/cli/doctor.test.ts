// Each fault is really there: a wrong path, a taken port, a package without its binary.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../src/cli/browser.ts';
import { checkBrowser, judgeEncoders } from '../../src/cli/doctor/browser.ts';
import { checkNode, checkTrackerPort } from '../../src/cli/doctor/machine.ts';
import { cyclorama, execute, folderWith } from '../support/command.ts';
import { PROJECT } from '../support/needs.ts';

function program(folder, name) {
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

async function takenPort(socket) {
  onTestFinished(() => void socket.close());
  await once(socket, 'listening');
  return socket.address().port;
}

describe.skipIf(process.platform !== 'linux')('doctor', () => {
  it('passes a machine on which every command can run, and says what to do about the rest', async () => {
    const folder = folderWith({
      blender: '#!/bin/sh\necho Blender 2.93.4',
      'fonts.conf':
        '<fontconfig><dir>/usr/share/fonts/truetype/noto</dir><cachedir prefix="cwd">.</cachedir></fontconfig>',
    });
    program(folder, 'blender');
    const port = await takenPort(createServer().listen(0, '127.0.0.1'));
    const { status, stdout, stderr } = await cyclorama(folder, `doctor --json --port ${port}`, {
      PATH: `${folder}:${process.env.PATH}`,
      CYCLORAMA_CACHE: join(folder, 'blender/cache'),
      FONTCONFIG_FILE: join(folder, 'fonts.conf'),
    });
    const { ok, checks } = JSON.parse(stdout);
    expect([status, ok, stderr]).toEqual([0, true, '']);
    const found = Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
    expect(found).toMatchObject({
      node: expect.stringContaining(`ok: ${process.versions.node}`),
      bundler: expect.stringMatching(/^ok: esbuild \d/),
      store: expect.stringMatching(/^ok: .*SQLite 3/),
      browser: expect.stringContaining(`ok: ${findBrowser()}, version`),
      movies: expect.stringMatching(/VP9|H\.264/),
      python: expect.stringMatching(/^ok: pyodide \d/),
      port: `warning: ${port} is in use`,
      cache: expect.stringMatching(/^warning: .*cannot be written \(ENOTDIR/),
      blender: 'warning: Blender 2.93.4 is too old for the add-on',
      fonts: expect.stringMatching(/text in .*Chinese and Japanese.* is drawn as boxes/),
    });
    const webgl = checks.find(({ name }) => name === 'webgl2');
    expect(webgl.status).toBe(/llvmpipe|swiftshader/i.test(webgl.detail) ? 'warning' : 'ok');
    expect(checks.filter(({ status, remedy }) => (status === 'ok') === Boolean(remedy))).toEqual([]);
  });

  it("fails an install that has no browser and lacks its packages' binaries, and still checks the rest", async () => {
    const folder = folderWith();
    mkdirSync(join(folder, 'node_modules/@libsql'), { recursive: true });
    // Links stay where they are, so a package finds only what is linked beside it.
    const link = (path) => symlinkSync(join(PROJECT, path), join(folder, path));
    const packages = ['', '@libsql/'].flatMap((scope) =>
      readdirSync(join(PROJECT, 'node_modules', scope)).map((name) => scope + name),
    );
    for (const name of packages)
      if (!/^(@esbuild|@libsql|@libsql\/linux.*|pyodide)$/.test(name)) link(`node_modules/${name}`);
    link('dist');
    cpSync(join(PROJECT, 'package.json'), join(folder, 'package.json'));
    const args = ['--preserve-symlinks', '--preserve-symlinks-main', 'dist/cli/main.js', 'doctor', '--port', '0'];
    const { status, stdout } = await execute(process.execPath, args, folder, {
      PATH: '',
      CYCLORAMA_BROWSER: '/no/such/chrome',
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^failed +bundler +esbuild does not run.*\n +-> Delete node_modules/m);
    expect(stdout).toMatch(/^failed +store +libsql does not run/m);
    expect(stdout).toMatch(/^failed +browser .*\/no\/such\/chrome.*\n +-> Install Chrome/m);
    expect(stdout).toMatch(/^absent +python .*\n +-> Run "npm install pyodide"/m);
    expect(stdout).toMatch(/^absent +blender /m);
    expect(stdout).toMatch(/until this is mended: bundler, store, browser\.\n$/);
  });

  it('fails a browser whose 3D is turned off', async () => {
    const folder = folderWith({ chrome: `#!/bin/sh\nexec "${findBrowser()}" --disable-3d-apis "$@"` });
    vi.stubEnv('CYCLORAMA_BROWSER', program(folder, 'chrome'));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await checkBrowser()).toMatchObject([
      { name: 'webgl2', status: 'failed', remedy: expect.stringContaining('3D') },
    ]);
  });

  it('names the encoders that movies need and the browser lacks, and the format that still works', () => {
    expect(judgeEncoders(['VP9', 'H.264', 'Opus']).status).toBe('ok');
    expect([judgeEncoders(['VP9', 'Opus', 'AV1']), judgeEncoders(['H.264', 'AAC'])]).toMatchObject([
      { status: 'warning', detail: expect.stringMatching(/encode H\.264$/), remedy: expect.stringContaining('.webm') },
      {
        status: 'warning',
        detail: expect.stringMatching(/encode VP9 or Opus$/),
        remedy: expect.stringMatching(/^Set /),
      },
    ]);
  });

  it("tells an old Node, and a tracker's port that is taken", async () => {
    const versions = await Promise.all(
      ['18.20.4', '20.9.0', '20.19.0', '100.0.0'].map((version) => checkNode(version)),
    );
    expect(versions.map(({ status }) => status)).toEqual(['failed', 'failed', 'ok', 'ok']);
    const port = await takenPort(createSocket('udp4').bind(0, '127.0.0.1'));
    expect((await checkTrackerPort(port)).detail).toBe(`UDP ${port} is in use`);
  });
});
