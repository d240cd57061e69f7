import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ask, startProgram } from '../server/kit.ts';
import { BACKENDS, type Backend, launchBrowser } from '../support/browser.ts';
import { addressFrom, execute, startServer, writeFiles } from '../support/command.ts';
import { describeWith, PROJECT, shared } from '../support/needs.ts';
import { Picture } from '../support/pixels.ts';
import { isGreen, isRed, script, texturedPanel } from '../support/samples.ts';

/** The example of the public surface, and a line that tells the test when it has drawn. */
const EXAMPLE = `import { Camera, Light, Mesh, box, createEngine, material } from 'cyclorama';
import { renderer } from 'cyclorama/render';

const canvas = document.querySelector('canvas')!;
const engine = await createEngine({ plugins: [renderer({ canvas })] });
const { world } = engine;
await engine.load('plant.glb');
const crate = world.spawn({ name: 'crate', position: [0, 1, 0] },
  Mesh({ geometry: box(1, 1, 1), material: material({ color: 'tomato' }) }));
world.spawn({ position: [0, 2, 5] }, Camera({ fov: 60, near: 0.1, far: 5000 })).lookAt([0, 1, 0]);
world.spawn({ position: [1, 2, 1] }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([0, 0, 0]);
engine.on('update', ({ dt }) => crate.rotateY(dt));
engine.start();

(await engine.load('panel.obj')).setPosition(-2.5, 1, 0);
for (const model of location.search.slice(1).split(',').filter(Boolean)) (await engine.load(model)).setScale(0.01);
await engine.ready();
engine.stop();
engine.step(0);
document.title = JSON.stringify(engine.reporter.reports);
`;

/** A red crate falls into view between a green particle and green text, with every optional plugin installed. */
const FALLING = `import { Camera, Mesh, box, createEngine, material } from 'cyclorama';
import { SoundSource, Sounds, audio, sound } from 'cyclorama/audio';
import { TrackingCamera, cameras } from 'cyclorama/cameras';
import { input } from 'cyclorama/input';
import { Emitter, particles } from 'cyclorama/particles';
import { Body, Collider, physics } from 'cyclorama/physics';
import { renderer } from 'cyclorama/render';
import { HudText, panel, ui } from 'cyclorama/ui';

const canvas = document.querySelector('canvas')!;
const engine = await createEngine({ plugins: [renderer({ canvas }), physics(), input(), cameras(), particles(), audio(), ui()] });
const target = engine.world.spawn({}, Collider({ shape: 'plane' }));
engine.world.spawn({ position: [0, 9, 0] }, Mesh({ geometry: box(1), material: material({ color: 'tomato' }) }), Body());
engine.world.spawn({ position: [5, 2, 0] }, Camera(), TrackingCamera({ target, offset: [0, 0.5, 0] }));
engine.world.spawn({ position: [0, 0.5, 3] }, Emitter({ image: 'disc', color: 'lime', size: 1.5, speed: 0 }));
engine.world.spawn({}, HudText({ text: 'mmmm', color: 'lime', background: 'lime', anchor: 'right' }));
panel(engine.world, { title: 'Panel', show: 'world', position: [0, 3, 0] }).button('Press');
const wav = await engine.loadSound('tone.wav');
engine.world.spawn({}, SoundSource({ sound: wav }));
await engine.get(Sounds).prepare(sound({ synth: 'click' }));
engine.step(3);
if (engine.get(Sounds).durationOf(wav) !== 0.5) throw new Error('the sound has no length');
await engine.ready();
engine.step(0);
document.title = JSON.stringify(engine.reporter.reports);
`;

const pageOf = (script: string) =>
  `<body style="margin:0"><canvas style="display:block;width:100vw;height:100vh"></canvas><script type="module" src="/${script}"></script>`;

/** A GLB with one empty node. */
function plantGlb(): Uint8Array {
  const json = Buffer.from('{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{}]}'.padEnd(68));
  return Buffer.concat([Buffer.from(Uint32Array.of(0x46546c67, 2, 88, 68, 0x4e4f534a).buffer), json]);
}

/** Half a second, of 8 bits at 8 kHz. */
function silentWav(): Uint8Array {
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x10001, 8000, 8000, 0x80001);
  const parts = ['RIFF', words(4036), 'WAVEfmt ', format, 'data', words(4000), Buffer.alloc(4000, 128)];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

async function run(program: string, args: string[], cwd: string): Promise<string> {
  const { status, stdout, stderr } = await execute(program, args, cwd);
  expect(status, `${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

// On Windows `npm` is a batch file, so go through the script that `npm run` names.
const [NPM, ...NPM_ARGS] = process.env.npm_execpath?.endsWith('npm-cli.js')
  ? [process.execPath, process.env.npm_execpath]
  : ['npm'];
const npm = (cwd: string, ...args: string[]) => run(NPM, [...NPM_ARGS, ...args], cwd);

async function look(url: string, backend: Backend) {
  const browser = await launchBrowser(backend);
  try {
    const page = await browser.newPage({ viewport: { width: 240, height: 160 } });
    const foreign: string[] = [];
    page.on('request', (request) => /^https?:\/\/(?!127\.0\.0\.1)/.test(request.url()) && foreign.push(request.url()));
    const failed = new Promise<never>((_, reject) => page.on('pageerror', reject));
    await page.goto(url, { timeout: 0 });
    await Promise.race([page.waitForFunction('document.title', null, { timeout: 180_000 }), failed]);
    expect({ foreign, reports: JSON.parse(await page.title()) }).toEqual({ foreign: [], reports: [] });
    return new Picture(await page.screenshot());
  } finally {
    await browser.close();
  }
}

describeWith('git', 'outside the checkout', () => {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'cyclorama-package-')));
  const [clone, app] = [join(base, 'clone'), join(base, 'app')];
  const vite = join(app, 'node_modules/vite/bin/vite.js');
  const SERVE = ['--host', '127.0.0.1', '--port', '0'];

  async function checkCommand(folder: string) {
    writeFiles(folder, { ...texturedPanel('scene/'), 'scene/a.ts': script(`await engine.load('panel.obj');`) });
    const cyclorama = (args: string) => npm(folder, 'exec', '--no', '--', 'cyclorama', ...args.split(' '));
    expect(JSON.parse(await cyclorama('info scene/a.ts --json'))).toMatchObject({ triangles: 2, area: 4 });
    expect(JSON.parse(await cyclorama('info harbour --json')).nodes).toBeGreaterThan(20_000);
    await cyclorama('render scene/a.ts -o a.png --size 64x48');
    expect(new Picture(readFileSync(join(folder, 'a.png'))).centre).toSatisfy(isGreen);

    // The store, the certificate and the bots each load what nothing else does.
    const serve = 'node_modules/cyclorama/dist/cli/main.js serve scene/a.ts --port 0 --bind 127.0.0.1 --bots 2';
    const server = await startProgram(folder, process.execPath, serve.split(' '));
    const joined = () => server.logs().filter(({ msg }) => msg === 'joined');
    await expect.poll(joined, { timeout: 60_000 }).toHaveLength(2);
    expect((await ask(server.url, 'page.js', { rejectUnauthorized: false })).status).toBe(200);
    await server.stop();
  }

  // The working tree as one commit, so that what is tested is what is on disk.
  beforeAll(async () => {
    const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], PROJECT);
    for (const file of files.split('\0')) {
      if (file && existsSync(join(PROJECT, file))) cpSync(join(PROJECT, file), join(clone, file));
    }
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Test']]) await run('git', args, clone);
  });
  afterAll(() => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));

  test('`npm start` in a fresh clone installs, builds and serves the demo', async () => {
    const args = [...NPM_ARGS, 'start', '--', '--no-open', '--port', '0'];
    const child = spawn(NPM, args, { cwd: clone, detached: process.platform !== 'win32' });
    const closed = once(child, 'close');
    onTestFinished(async () => {
      // npm starts the viewer through a shell, so end the whole tree.
      if (process.platform === 'win32') await execute('taskkill', ['/T', '/F', '/PID', String(child.pid)], base);
      else if (child.exitCode === null) process.kill(-child.pid);
      await closed;
    });
    expect((await (await fetch(`${await addressFrom(child)}scene.json`)).json()).title).toBe('bay');
  });

  test('the command works when installed from a git URL', async () => {
    const folder = join(base, 'from-git');
    writeFiles(folder, { 'package.json': '{ "private": true }' });
    await npm(folder, 'install', '--prefer-offline', `git+${pathToFileURL(clone)}`);
    await checkCommand(folder);
  });

  describe('from `npm pack`', () => {
    beforeAll(async () => {
      if (!existsSync(join(clone, 'node_modules'))) await npm(clone, 'ci');
      await npm(clone, 'pack', '--pack-destination', base);
      writeFiles(app, {
        'package.json': '{ "private": true, "type": "module" }',
        'index.html': pageOf('main.ts'),
        'main.ts': EXAMPLE,
        'falling/index.html': pageOf('main.ts'),
        'falling/main.ts': FALLING,
        'falling/public/tone.wav': silentWav(),
        'public/plant.glb': plantGlb(),
        ...texturedPanel('public/'),
        // A static server minds letter case.
        'public/panel.mtl': 'newmtl paint\nKd 1 1 1\nmap_Kd Maps/Green One.png\n',
      });
      const { devDependencies } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
      const tarball = join(
        base,
        readdirSync(base).find((name) => name.endsWith('.tgz')),
      );
      await npm(app, 'install', '--prefer-offline', tarball, `vite@${devDependencies.vite}`);
    }, 600_000);

    test('the command works', () => checkCommand(app));

    test('the types check strictly, with nothing else installed', async () => {
      const tsc = join(PROJECT, 'node_modules/@typescript/native/bin/tsc');
      const { exports } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
      // The server's need Node's own.
      const subpaths = Object.keys(exports).filter((path) => /^\.\/\w+$/.test(path) && path !== './server');
      writeFiles(app, {
        'all.ts': subpaths.map((path) => `export * as ${path.slice(2)} from 'cyclorama${path.slice(1)}';`).join('\n'),
        'three.ts': `import { Vector3 } from 'cyclorama/three';\nimport { box } from 'cyclorama';\n// @ts-expect-error\nbox(new Vector3());`,
      });
      await run(
        process.execPath,
        [tsc, '--noEmit', '--strict', '--module', 'nodenext', 'main.ts', 'falling/main.ts', 'three.ts', 'all.ts'],
        app,
      );
    });

    const serve = {
      dev: (root = app) => startServer(root, [vite, ...SERVE]),
      async build(root = app) {
        await run(process.execPath, [vite, 'build'], root);
        return startServer(root, [vite, 'preview', ...SERVE]);
      },
    };

    describe.each(['dev', 'build'])('under vite %s', (mode) => {
      test.each(BACKENDS)('the example draws on %s', async (backend) => {
        const picture = await look(await serve[mode](), backend);
        expect(picture.centre).toSatisfy(isRed);
        expect(picture.at(50, 80)).toSatisfy(isGreen);
      });

      test('the optional plugins run, with nothing fetched from elsewhere', async () => {
        const picture = await look(await serve[mode](join(app, 'falling')), 'webgl2');
        expect(picture.centre).toSatisfy(isRed);
        expect(picture.at(40, 80)).toSatisfy(isGreen);
        expect(picture.at(205, 80)).toSatisfy(isGreen);
      });

      describeWith('shared', 'compressed models', () => {
        test('load with the decoders in the package', async () => {
          const models = [
            'CesiumBalloon/CesiumBalloonKTX2.glb',
            'DracoCompressed/CesiumMilkTruck.gltf',
            'DucksMeshopt/Duck-vp-12-vt-12-vn-12.glb',
          ];
          for (const [folder] of models.map((model) => model.split('/'))) {
            for (const name of readdirSync(shared('corpus/gltf/cesium/CesiumGltfReader/test/data', folder))) {
              const bytes = readFileSync(shared('corpus/gltf/cesium/CesiumGltfReader/test/data', folder, name));
              writeFiles(app, { [`public/${folder}/${name}`]: bytes });
            }
          }
          expect((await look(`${await serve[mode]()}?${models}`, 'webgl2')).centre).toSatisfy(isRed);
        });
      });
    });
  });
});
