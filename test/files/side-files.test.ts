import { realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { findOnDisk, Survey } from '../../src/files/serving.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { serve } from './serve.ts';
import { bytesOf, failure, folderWith, open, png, testEngine, zipOf } from './support.ts';

const MODEL = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n';
const IMAGE = png([1, 2, 3]);

const sceneFiles = (reference, image) => ({
  'site/scene/a.obj': MODEL,
  'site/scene/a.mtl': `newmtl m\nmap_Kd ${reference}`,
  [image]: IMAGE,
});

async function outcome(input, options?) {
  const { meshes, warnings, triangles } = await open(input, options);
  expect(triangles).toBe(1);
  return meshes[0].material.colorMap ? ['found', ...warnings].join() : warnings.join();
}

test.each([
  ['maps\\north wall\\red #1.png', 'maps/north wall/red #1.png'],
  ['./MAPS//Red.PNG', 'maps/red.png'],
  ['"red%20tile.png"', 'red tile.png'],
  ['100%.png', '100%.png'],
  ['C:\\Users\\author\\model\\maps\\red.png', 'maps/red.png'],
  ['file:///C:/work/red.png', 'red.png'],
  ['/home/author/red.png', 'textures/red.png'],
  ['red.png', 'maps/red.png'],
  ['t%FCr.png', 'tür.png'],
  ['%9Cil %96 2.png', 'œil – 2.png'],
  ['..\\..\\..\\..\\..\\..\\old\\red.png', 'red.png'],
])('%s finds %s on disk, on a server, in a zip and in a drop', async (reference, image) => {
  const files = sceneFiles(reference, `site/scene/${image}`);
  const folder = folderWith(files);
  expect(await outcome(join(folder, 'site/scene/a.obj'))).toBe('found');
  expect(await outcome(`${(await serve(folder)).origin}/site/scene/a.obj?v=2`)).toBe('found');
  expect(await outcome(zipOf(files))).toBe('found');
  const dropped = new Map(
    Object.entries(files).map(([path, content]) => [path, new File([content], path.split('/').at(-1))]),
  );
  expect(await outcome(dropped.get('site/scene/a.obj'), { files: dropped })).toBe('found');
});

test('a map is relative to its library, and bytes find theirs under `root`', async () => {
  const text = MODEL.replace('a.mtl', 'lib/a.mtl');
  const root = folderWith({ 'lib/a.mtl': 'newmtl m\nmap_Kd é.png', 'lib/e\u0301.png': IMAGE });
  expect(await outcome(bytesOf(text), { root })).toBe('found');
  expect((await open(bytesOf(text))).warnings).toEqual([expect.stringMatching(/was not found.*`files`.*`root`/)]);
});

test("a texture on the author's drive is missing, not out of reach", async () => {
  const folder = folderWith(sceneFiles('Q:\\maps\\gone.png', 'red.png'));
  expect(await outcome(join(folder, 'site/scene/a.obj'))).toMatch(
    process.platform === 'win32' ? /outside/ : /was not found/,
  );
});

test('a textures folder beside the folder of the model is tried, within the root', async () => {
  const folder = folderWith(sceneFiles('red.png', 'site/textures/red.png'));
  expect(await outcome(join(folder, 'site'))).toBe('found');
  expect(await outcome(join(folder, 'site/scene/a.obj'))).toMatch(/was not found/);
});

describe('confinement', () => {
  test.each(['../red.png', '..\\red.png', '%2e%2e%2fred.png'])('%s needs a wider root', async (reference) => {
    const folder = folderWith(sceneFiles(reference, 'site/red.png'));
    const { origin, requests } = await serve(folder);
    for (const base of [folder, origin])
      expect(await outcome(`${base}/site/scene/a.obj`)).toMatch(/outside the model's folder.*--root/);
    expect(requests.filter((path) => !path.startsWith('/site/scene/'))).toEqual([]);
    for (const base of [folder, origin])
      expect(await outcome(`${base}/site/scene/a.obj`, { root: `${base}/site` })).toBe('found');
  });

  test('a neighbour whose name starts alike is outside', async () => {
    const folder = folderWith(sceneFiles('../scene2/red.png', 'site/scene2/red.png'));
    expect(await outcome(join(folder, 'site/scene/a.obj'))).toMatch(/outside/);
  });

  test.skipIf(process.platform === 'win32')('a link does not lead out', async () => {
    const folder = folderWith(sceneFiles('link.png', 'site/red.png'));
    symlinkSync(join(folder, 'site/red.png'), join(folder, 'site/scene/link.png'));
    expect(await outcome(join(folder, 'site/scene/a.obj'))).toMatch(/outside/);
    expect(await findOnDisk(join(folder, 'site/scene'), 'link.png')).toBeUndefined();
    expect(await outcome(join(folder, 'site/scene/a.obj'), { root: folder })).toBe('found');
  });

  test('the network is reached only if allowed', async () => {
    const other = await serve(folderWith({ 'red.png': IMAGE }));
    const folder = folderWith(sceneFiles(`${other.origin}/red.png`, 'unused.png'));
    const models = [join(folder, 'site/scene/a.obj'), `${(await serve(folder)).origin}/site/scene/a.obj`];
    for (const model of models) expect(await outcome(model)).toMatch(/on the network.*`allowNetwork`/);
    expect(other.requests).toEqual([]);
    for (const model of models) expect(await outcome(model, { allowNetwork: true })).toBe('found');
  });
});

describe('servers', () => {
  const files = { 'a.glb': new GltfBuilder().glb(), ...sceneFiles('gone.png', 'unused.png') };

  test('a status is named, without the query', async () => {
    const { origin } = await serve(folderWith(files));
    expect((await failure(open(`${origin}/b.glb?token=secret`))).message).toBe(
      `${origin}/b.glb: the server answered 404 Not Found. Check the address.`,
    );
  });

  test('an index page in place of a missing file counts as missing', async () => {
    const page = (response, bytes) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(bytes ?? '<!doctype html>');
    const { origin } = await serve(folderWith(files), page);
    expect((await failure(open(`${origin}/b.glb`))).message).toMatch(/sent a web page/);
    expect(await outcome(`${origin}/site/scene/a.obj`)).toMatch(/"gone.png" was not found/);
  });

  test('a compressed download opens, and a broken one does not', async () => {
    const zipped = await serve(folderWith(files), (response, bytes) =>
      response.setHeader('content-encoding', 'gzip').end(gzipSync(bytes)),
    );
    expect((await open(`${zipped.origin}/a.glb`)).area).toBe(3);
    const broken = await serve(folderWith(files), (response, bytes) => {
      response.setHeader('content-length', bytes.length + 100).write(bytes, () => response.destroy());
      return true;
    });
    expect(await failure(open(`${broken.origin}/site/scene/a.obj`))).toMatchObject({ code: 'file-unreadable' });
  });

  test('waiting loads hold no connection, since a browser has only six for a server', async () => {
    let [active, most] = [0, 0];
    const { origin } = await serve(folderWith(files), (response, bytes) => {
      most = Math.max(most, ++active);
      return setTimeout(() => {
        active--;
        response.end(bytes);
      }, 50);
    });
    const { engine, world } = await testEngine();
    await Promise.all(Array.from({ length: 12 }, (_, i) => engine.load(`${origin}/a.glb?copy=${i}`)));
    expect(world.roots).toHaveLength(12);
    expect(most).toBeLessThan(6);
  });

  test('an abort ends a download that has stalled', async () => {
    const controller = new AbortController();
    const { promise: closed, resolve } = withResolvers();
    const { origin } = await serve(
      folderWith(files),
      (response) => response.on('close', resolve).write('# a comment\n'.repeat(999)) || true,
    );
    const error = await failure(
      open(`${origin}/a.obj`, { signal: controller.signal, onProgress: () => controller.abort() }),
    );
    expect(error.name).toBe('AbortError');
    await closed;
  });
});

function withResolvers() {
  let resolve: () => void;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

describe('what a server may hand out', () => {
  async function listed(folder, model, { root = dirname(join(folder, model)) } = {}) {
    const { real } = await new Survey((await testEngine()).engine, false).usesOf(join(folder, model), [root]);
    return [...real].map((path) => relative(realpathSync(folder), path).replaceAll('\\', '/')).sort();
  }

  test("an OBJ's libraries, wherever it names them, and their maps", async () => {
    const folder = folderWith({
      'b.obj': `# mtllib secret.mtl\n${'v 0 0 0\n'.repeat(200_000)}  mtllib LIB\\my wood.mtl\r\n`,
      'lib/my wood.mtl': 'newmtl m\nmap_Kd -s 2 2 Oak.png\nbump gone.png',
      'lib/oak.png': IMAGE,
      'secret.mtl': '',
    });
    expect(await listed(folder, 'b.obj')).toEqual(['lib/my wood.mtl', 'lib/oak.png']);
    expect((await findOnDisk(folder, 'LIB/Oak.png')).real).toBe(realpathSync(join(folder, 'lib/oak.png')));
    expect(await findOnDisk(join(folder, 'lib'), '../secret.mtl')).toBeUndefined();
  });

  test("a glTF's buffers and images, within its root", async () => {
    const gltf = new GltfBuilder();
    gltf.json.images = [{ uri: '../red.png' }];
    const folder = folderWith({
      'm/a.gltf': gltf.text('a%20b.bin'),
      'm/a.glb': gltf.glb(),
      'm/bad.gltf': '{',
      'm/a b.bin': '',
      'red.png': IMAGE,
    });
    expect(await listed(folder, 'm/a.gltf')).toEqual(['m/a b.bin']);
    expect(await listed(folder, 'm/a.glb', { root: folder })).toEqual(['red.png']);
    expect(await listed(folder, 'm/bad.gltf')).toEqual([]);
  });
});
