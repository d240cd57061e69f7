import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { COMMAND, cyclorama, execute, folderWith } from '../support/command.ts';
import { describeWith, PROJECT } from '../support/needs.ts';
import { Picture } from '../support/pixels.ts';
import { expectClose, RED, TRUCK, worldOf } from './kit.ts';
import { gltfErrors } from './outside.ts';

const PANEL = {
  'in/panel.obj': 'mtllib out.mtl\nusemtl wall\nv 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1\n',
  'in/out.mtl': 'newmtl wall\nmap_Kd maps/red.png\n',
  'in/maps/red.png': RED,
};

const infoOf = async (folder, args) => JSON.parse((await cyclorama(folder, `info ${args} --json`)).stdout);

test.each(['glb', 'gltf', 'scene', 'obj', 'stl', 'world.json', 'zip'])(
  'a .%s stands without its input',
  async (extension) => {
    const folder = folderWith(PANEL);
    const output = `out/a.${extension}`;
    const { status, stdout, stderr } = await cyclorama(folder, `convert in/panel.obj ${output} --units cm`);
    expect([status, stdout, stderr.split('\n')[0]]).toEqual([0, `${output}\n`, `Writing ${output}: 100%`]);
    rmSync(join(folder, 'in'), { recursive: true });
    const { triangles, area, warnings } = await infoOf(folder, output);
    expect([triangles, Number(area.toFixed(8)), warnings]).toEqual([1, 0.0003, []]);
  },
);

test('a zip holds the world at its top, and each file once', async () => {
  const world = worldOf([{ model: 'in/panel.obj' }, { model: 'part.world.json' }]);
  const folder = folderWith({
    ...PANEL,
    'a.world.json': world,
    'part.world.json': worldOf([{ model: 'in/panel.obj' }]),
    'unused.txt': '',
  });
  await cyclorama(folder, 'convert a.world.json site.zip');
  const names = Object.keys(unzipSync(readFileSync(join(folder, 'site.zip')))).map((name) =>
    name.replace(/^files\/\w+/, ''),
  );
  expect(names).toEqual(['/in/maps/red.png', '/in/out.mtl', '/in/panel.obj', '/part.world.json', 'site.world.json']);
  expect(await infoOf(folder, 'site.zip')).toMatchObject({ format: 'world', triangles: 2, warnings: [] });
});

test('it never writes over its input, by any name', async () => {
  const folder = folderWith(PANEL);
  linkSync(join(folder, 'in/panel.obj'), join(folder, 'same.obj'));
  for (const [output, victim] of [
    ['in/panel.obj', 'panel.obj'],
    ['same.obj', 'same.obj'],
    ['in/out.obj', 'out.mtl'],
  ]) {
    const stderr = `cyclorama: ${output}: writing it would replace ${victim}, which is part of the input. Choose another name or folder.\n`;
    expect(await cyclorama(folder, `convert in/panel.obj ${output}`)).toEqual({ status: 1, stdout: '', stderr });
  }
  expect(readdirSync(join(folder, 'in')).sort()).toEqual(['maps', 'out.mtl', 'panel.obj']);
  expect(readFileSync(join(folder, 'in/out.mtl'), 'utf8')).toBe(PANEL['in/out.mtl']);
});

test.each([
  ['truck.gltf old.fbx', 'old.fbx: this format cannot be written. End its name with one of .world.json, .zip, .glb'],
  ['cut.gltf old.glb', 'cut.gltf: '],
  ['truck.gltf old.glb --node cab', 'truck.gltf: no node is named "cab"'],
  ['truck.gltf old.glb/a.glb', 'old.glb/a.glb: cannot be written'],
])('convert %s fails in one line, and leaves the old file', async (args, message) => {
  const folder = folderWith({ 'truck.gltf': TRUCK, 'cut.gltf': TRUCK.slice(0, 99), 'old.glb': 'old' });
  const { status, stderr } = await cyclorama(folder, `convert ${args}`);
  expect([status, stderr.trimEnd().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
  expect([readFileSync(join(folder, 'old.glb'), 'utf8'), readdirSync(folder).length]).toEqual(['old', 3]);
});

test.skipIf(process.platform === 'win32')('Ctrl+C leaves the old file, and no draft', async () => {
  const ball = { components: { Mesh: { geometry: 'ball' } } };
  const assets = { geometry: { ball: { generator: 'sphere', args: [1, { segments: 512 }] } } };
  const folder = folderWith({ 'a.world.json': worldOf(new Array(40).fill(ball), { assets }), 'a.stl': 'old' });
  const watcher = watch(folder);
  const child = spawn(process.execPath, [COMMAND, 'convert', 'a.world.json', 'a.stl'], { cwd: folder });
  await once(watcher, 'change');
  watcher.close();
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([1, null]);
  expect([readdirSync(folder).sort(), readFileSync(join(folder, 'a.stl'), 'utf8')]).toEqual([
    ['a.stl', 'a.world.json'],
    'old',
  ]);
});

describeWith('script', 'in a terminal', () => {
  test.runIf(process.platform === 'linux')('progress is a bar on one line', async () => {
    const folder = folderWith({ 'truck.gltf': TRUCK });
    const { stdout } = await execute(
      'script',
      ['-qec', `"${process.execPath}" "${COMMAND}" convert truck.gltf a.glb`, '/dev/null'],
      folder,
    );
    expect(stdout).toContain(`[${'#'.repeat(24)}] 100% Writing a.glb\r`);
    expect(stdout.trimEnd().split('\n')).toHaveLength(1);
  });
});

test("a script's components reach its world file and its schema, and --time keeps its running state", async () => {
  const script = `
    import { Components, Mesh, box, defineComponent, field } from 'cyclorama';
    const Door = defineComponent('Door', { speed: field.number() });
    export const plugins = [{ name: 'doors', setup: (context) => context.add(Components, Door) }];
    export default (engine) => {
      const door = engine.world.spawn({ name: 'door' }, Door({ speed: 2 }), Mesh({ geometry: box() }));
      engine.on('update', ({ time }) => door.setPosition(time, 0, 0));
    };`;
  const folder = folderWith({ 'doors.ts': script });
  await cyclorama(folder, 'convert doors.ts a.world.json --time 2');
  const { nodes, state } = JSON.parse(readFileSync(join(folder, 'a.world.json'), 'utf8'));
  expect([nodes[0].components.Door, state.tick]).toEqual([{ speed: 2 }, 120]);
  expectClose(nodes[0].position, [2, 0, 0]);
  await cyclorama(folder, 'convert a.world.json b.zip');
  await cyclorama(folder, 'convert b.zip c.world.json');
  expect(readFileSync(join(folder, 'c.world.json'), 'utf8')).toBe(readFileSync(join(folder, 'a.world.json'), 'utf8'));
  expect(
    JSON.parse((await cyclorama(folder, 'schema doors.ts')).stdout).definitions['component.Door'].properties.speed.type,
  ).toBe('number');
});

test('a script gets the plugins that its components need, so that what they place is written', async () => {
  const script = `
    import { Camera } from 'cyclorama';
    import { TrackingCamera } from 'cyclorama/cameras';
    export default ({ world }) => {
      const target = world.spawn({ position: [-5, 0, 0] });
      world.spawn({ name: 'eye' }, Camera(), TrackingCamera({ target, offset: [0, 0, 0] }));
    };`;
  const folder = folderWith({ 'a.ts': script });
  expect((await cyclorama(folder, 'convert a.ts a.world.json')).stderr).toBe('Writing a.world.json: 100%\n');
  const { node } = await infoOf(folder, 'a.world.json --node eye');
  expectClose(node.rotation, [0, Math.SQRT1_2, 0, Math.SQRT1_2], 1e-6);
});

test('the example that was written by hand opens, plays, converts, and is drawn from its own camera', async () => {
  const folder = folderWith();
  const yard = join(PROJECT, 'examples/yard/yard.world.json');
  const { format, warnings, node } = JSON.parse(
    (await cyclorama(folder, ['info', yard, '--json', '--time', '1', '--node', 'rotor'])).stdout,
  );
  expect([format, warnings]).toEqual(['world', []]);
  expectClose(node.rotation, [0, 0, Math.SQRT1_2, Math.SQRT1_2], 1e-6);
  await cyclorama(folder, ['convert', yard, 'yard.glb']);
  expect(await gltfErrors(join(folder, 'yard.glb'))).toEqual([]);
  await cyclorama(folder, ['convert', yard, 'yard.zip']);
  const shots = [[yard], ['yard.zip', '--eye', '2,3,9', '--target', '0,2,0', '--fov', '45']];
  const shares = [];
  for (const shot of shots) {
    await cyclorama(folder, ['render', ...shot, '-o', 'a.png', '--size', '160x90']);
    shares.push(new Picture(readFileSync(join(folder, 'a.png'))).share(([r, g, b]) => g > r + 10 && g > b + 20));
  }
  expect(shares[0]).toBeGreaterThan(0.2);
  expect(shares[1]).toBeCloseTo(shares[0], 2);
});
