import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Composites, Mesh, ModelInstance, measure } from '../../src/index.ts';
import { CUBE, SQUARE, texturedPanel } from '../support/samples.ts';
import { serve } from './serve.ts';
import { bytesOf, failure, folderWith, open, testEngine, zipOf } from './support.ts';

const FAR = 'v 10 0 0\nv 12 0 0\nv 10 3 0\nf 1 2 3\n';
const SITE = {
  'pump 10.obj': CUBE,
  'pump 2.OBJ': FAR,
  ...texturedPanel('hall/walls/'),
  'hall/broken.obj': 'v 0 0 0\nf 1 2 3\n',
  'hall/._panel.obj': 'junk',
  'notes/readme.txt': '',
  'pump 2.blend': '',
  'crane.max': '',
};
const mapOf = (files) => new Map(Object.entries(files).map(([path, content]) => [path, new Blob([content])]));
const treeOf = (node) => (node.has(ModelInstance) ? node.name : { [node.name]: node.children.map(treeOf) });
const lists = (files) => (response, bytes) =>
  !bytes && response.req.url === '/site/' && response.end(JSON.stringify(files));
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [folder + path, content]));

test.each([
  ['on disk', () => [join(folderWith(under('site/', SITE)), 'site')]],
  ['dropped', () => [mapOf(SITE), { name: 'site' }]],
  ['zipped', () => [zipOf(SITE), { name: 'site.zip' }]],
  [
    'on a server',
    async () => [`${(await serve(folderWith(under('site/', SITE)), lists(Object.keys(SITE)))).origin}/site/`],
  ],
])('a folder %s is one scene, and names what it leaves out', async (_, inputOf) => {
  const [input, options] = await inputOf();
  const progress = [];
  const { root, triangles, bounds, warnings, meshes } = await open(input, {
    ...options,
    units: 'cm',
    up: 'z',
    onProgress: (each) => progress.push(each),
  });
  expect(treeOf(root)).toEqual({ site: [{ hall: [{ walls: ['panel'] }] }, 'pump 2', 'pump 10'] });
  expect(root.children[0].children[0].children[0].id).toBe(`${root.id}/hall/walls/panel.obj`);
  expect(triangles).toBe(15);
  expect(bounds.min).toEqual([-0.01, -0.01, -0.03].map((value) => expect.closeTo(value, 9)));
  expect(bounds.max[0]).toBeCloseTo(0.12, 9);
  // A plain server does not ignore letter case.
  const isServed = String(input).startsWith('http');
  expect(meshes.filter(({ material }) => material?.colorMap)).toHaveLength(isServed ? 0 : 1);
  expect(warnings.slice(+isServed)).toEqual([
    expect.stringMatching(/site(\.zip)?\/hall\/broken\.obj: line 2: /),
    expect.stringMatching(/crane\.max: this is a 3ds Max scene.*glTF/),
  ]);
  expect(progress.at(-1).loaded).toBe(progress.at(-1).total);
});

test.each([
  [{ 'a.txt': '' }, 'no-models', /holds no model.*\.obj/],
  [{ 'a.rvt': '' }, 'file-unsupported', /a\.rvt: this is a Revit file/],
  [{ 'a.obj': 'v 0 0 0\nf 1 2 3\n' }, 'file-malformed', /a\.obj: line 2/],
])('a folder of %j fails, and leaves the world empty', async (files, code, pattern) => {
  const { engine, world } = await testEngine();
  expect(await failure(engine.load(folderWith(files)))).toMatchObject({
    code,
    message: expect.stringMatching(pattern),
  });
  expect(world.size).toBe(0);
});

test.each(['blend', 'max', 'rvt', 'skp', 'dwg', 'ma', 'MB', 'c4d', 'usdz'])(
  'a .%s file says what to export',
  async (ending) => {
    const error = await failure(open(zipOf({ 'a.obj': SQUARE }), { name: `a.${ending}` }));
    expect(error.message).toMatch(/^a\.\w+: this is an? .* export.* (glTF|FBX|STL)/i);
  },
);

test('a link out of the folder is named, and not followed', async () => {
  const folder = folderWith({ 'm/a.obj': SQUARE, 'b.obj': CUBE });
  symlinkSync(join(folder, 'b.obj'), join(folder, 'm/b.obj'));
  symlinkSync(folder, join(folder, 'm/loop'));
  expect(await open(join(folder, 'm'))).toMatchObject({
    triangles: 2,
    warnings: [expect.stringMatching(/b\.obj: is a link.*--root/)],
  });
  expect((await open(join(folder, 'm'), { root: folder })).triangles).toBe(14);
});

test('a model that is listed but cannot be reached is named', async () => {
  const folder = folderWith({ 'a.obj': SQUARE });
  for (const name of ['b.obj', 'notes.txt']) symlinkSync(join(folder, 'gone'), join(folder, name));
  expect(await open(folder)).toMatchObject({
    triangles: 2,
    warnings: [expect.stringMatching(/b\.obj: cannot be read/)],
  });
});

test('archives in a folder open only where it has no models', async () => {
  const zips = { 'a.zip': zipOf({ 'a.obj': SQUARE }), 'b.zip': zipOf({ 'b.obj': CUBE }) };
  expect((await open(folderWith(zips))).triangles).toBe(14);
  const { triangles, warnings } = await open(folderWith({ ...zips, 'a/a.obj': SQUARE }));
  expect([triangles, warnings]).toEqual([2, [expect.stringMatching(/b\.zip: an archive among models/)]]);
});

test('a load that shares a model still gets its side files after the first is aborted', async () => {
  const { engine, warnings } = await testEngine();
  const { origin } = await serve(folderWith({ 'a.obj': `mtllib a.mtl\nusemtl m\n${SQUARE}`, 'a.mtl': 'newmtl m' }));
  const first = new AbortController();
  const aborted = failure(engine.load(`${origin}/a.obj`, { signal: first.signal, onProgress: () => first.abort() }));
  await engine.load(`${origin}/a.obj`);
  expect([(await aborted).name, warnings]).toEqual(['AbortError', []]);
});

describe('files that place others', () => {
  async function openWithLists(input) {
    const list = {
      name: 'list',
      extensions: ['.list'],
      async open(file) {
        const parts = await Promise.all(
          new TextDecoder()
            .decode(await file.bytes())
            .split('\n')
            .map((line) => file.open(line)),
        );
        const spawn = ({ id, name, parent, ...frame }) => {
          const root = file.engine.world.spawn({ id, name, parent });
          for (const [i, part] of parts.entries())
            part.spawn({ ...frame, id: `${id}/${i}`, name: `${i}`, parent: root });
          return root;
        };
        return { format: 'list', spawn };
      },
    };
    const { engine, warnings } = await testEngine({
      plugins: [{ name: 'lists', setup: (context) => context.add(Composites, list) }],
    });
    const { triangles } = measure(await engine.load(input));
    expect(warnings).toEqual([]);
    return triangles;
  }
  const files = { 'main.list': 'm/a.obj\nprefab.list', 'prefab.list': 'm/a.obj', 'm/a.obj': SQUARE, 'spare.obj': CUBE };

  test('one at the top opens alone, and one that another places does not open again', async () => {
    expect(await openWithLists(folderWith(files))).toBe(4);
    expect(await openWithLists(zipOf(under('wrapped/', files)))).toBe(4);
  });

  test('deeper down in a folder, they open beside the models that they do not place', async () => {
    expect(await openWithLists(folderWith(under('deep/', files)))).toBe(16);
  });

  test('they reach folders, archives and files in archives, on disk and on a server', async () => {
    const folder = folderWith({
      'a.list': 'site\nb.zip\nb.zip/In/c.obj',
      'b.zip': zipOf({ 'in/c.obj': SQUARE }),
      'site/a.obj': CUBE,
    });
    expect(await openWithLists(join(folder, 'a.list'))).toBe(16);
    expect(await openWithLists(`${(await serve(folder, lists(['a.obj']))).origin}/a.list`)).toBe(16);
  });
});

describe('mounts', () => {
  const text = async (engine, path) => new TextDecoder().decode(await engine.readFile(path));

  test('later ones lie over earlier ones, until they are removed', async () => {
    const { engine } = await testEngine();
    engine.mount('/assets', folderWith({ 'a.obj': CUBE, 'b.obj': CUBE }));
    const unmount = engine.mount('/assets/', zipOf({ 'a.obj': SQUARE }));
    expect([await text(engine, '/assets/a.obj'), await text(engine, '/assets/B.obj')]).toEqual([SQUARE, CUBE]);
    expect(measure(await engine.load('/assets')).triangles).toBe(14);
    unmount();
    expect(measure(await engine.load('/assets/a.obj')).triangles).toBe(12);
    expect((await failure(engine.load('/assets/c.obj'))).message).toBe('/assets/c.obj: no such file. Check the path.');
    expect(() => engine.mount('assets', '.')).toThrow(/mount path/);
  });

  test("any model's references reach them, but nothing beside them", async () => {
    const { engine, world, warnings } = await testEngine();
    const folder = folderWith({ ...texturedPanel('shared/'), 'secret.mtl': 'newmtl paint' });
    engine.mount('/library', join(folder, 'shared'));
    const model = (library) => bytesOf(texturedPanel()['panel.obj'].replace('panel.mtl', library));
    await engine.load(model('/library/panel.mtl'));
    expect([world.query(Mesh)[0].get(Mesh).material.values.colorMap !== null, warnings]).toEqual([true, []]);
    await engine.load(model('/library/../secret.mtl'));
    expect(warnings[0]).toContain('secret.mtl');
  });

  test('a zip on a server is downloaded once, and a folder there is read by file', async () => {
    const { engine } = await testEngine();
    const { origin, requests } = await serve(
      folderWith({ 'a.zip': zipOf({ 'a.obj': CUBE, 'b.txt': 'b' }), 'm/c.txt': 'c' }),
    );
    engine.mount('/zip', `${origin}/a.zip`);
    engine.mount('/web', `${origin}/m`);
    const { model } = (await engine.load('/zip/a.obj')).get(ModelInstance);
    expect([model.origin.address, await text(engine, '/zip/b.txt'), await text(engine, '/web/c.txt')]).toEqual([
      '/zip/a.obj',
      'b',
      'c',
    ]);
    expect(requests.filter((path) => path === '/a.zip')).toHaveLength(1);
  });
});
