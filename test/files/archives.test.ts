import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelInstance } from '../../src/index.ts';
import { describeWith, shared } from '../support/needs.ts';
import { CUBE, SQUARE, texturedPanel } from '../support/samples.ts';
import { serve } from './serve.ts';
import { failure, folderWith, open, testEngine, zipOf } from './support.ts';

const idsOf = (node) => [node.id, ...node.children.flatMap(idsOf)];
const CLEAN = { 'tür.obj': CUBE, ...texturedPanel('hall/') };
const renamed = (rename) => Object.fromEntries(Object.entries(CLEAN).map(([name, content]) => [rename(name), content]));

/** Changes the header of each entry in the archive's list. */
function edited(zip, edit) {
  const bytes = Buffer.from(zip);
  for (let at = bytes.indexOf('PK\x01\x02'); at >= 0; at = bytes.indexOf('PK\x01\x02', at + 1))
    edit(bytes.subarray(at));
  return bytes;
}

const unflagged = (zip) => edited(zip, (entry) => entry.writeUInt16LE(0, 8));
const replaced = (zip, from, to) => Buffer.from(Buffer.from(zip).toString('latin1').replaceAll(from, to), 'latin1');

async function expectAsClean(zip) {
  const [clean, other] = [await open(zipOf(CLEAN)), await open(zip)];
  expect(idsOf(other.root)).toEqual(idsOf(clean.root));
  expect([other.triangles, other.warnings]).toEqual([14, []]);
  expect(other.meshes.some(({ material }) => material?.colorMap)).toBe(true);
}

test.each([
  ['stored', zipOf(CLEAN, { level: 0 })],
  [
    'from macOS',
    unflagged(
      zipOf({
        'My Site/': '',
        ...renamed((name) => `My Site/${name.normalize('NFD')}`),
        '__MACOSX/My Site/._tür.obj': 'junk',
        'My Site/.DS_Store': '',
      }),
    ),
  ],
  [
    'from Windows',
    replaced(
      zipOf({ ...renamed((name) => name.replace('ü', '@').replaceAll('/', '\\')), 'Thumbs.db': '' }),
      't@r',
      't\x81r',
    ),
  ],
  ['with ./ and a root entry', zipOf({ '/': '', ...renamed((name) => `./${name}`) })],
  ['inside another', zipOf({ 'source/inner.zip': zipOf(CLEAN) })],
])('a zip %s opens as a clean one does', (_, zip) => expectAsClean(zip));

test('a model in a zip finds textures in a zip around that, but not in the folder around either', async () => {
  const entries = Object.entries(texturedPanel());
  const [[name, image]] = entries.filter(([path]) => path.endsWith('.png'));
  const files = {
    'source/inner.zip': zipOf(Object.fromEntries(entries.filter(([path]) => path !== name))),
    [`textures/${name.split('/').at(-1)}`]: image,
  };
  const wrapped = await open(zipOf(files));
  expect([wrapped.warnings, Boolean(wrapped.meshes[0].material.colorMap)]).toEqual([[], true]);
  const folder = folderWith(files);
  const loose = await open(join(folder, 'source/inner.zip'), { root: folder });
  expect([loose.warnings.length, loose.meshes[0].material.colorMap]).toEqual([1, null]);
});

describeWith('python3', "Python's archives", () => {
  function pack(code, method = 'ZIP_DEFLATED') {
    const script = `import glob, os, sys, zipfile
${code}
with zipfile.ZipFile(sys.stdout.buffer, 'w', zipfile.${method}) as archive:
  archive.comment = b'x' * 3000
  for name in glob.glob('**', recursive=True): archive.write(name)`;
    return execFileSync('python3', ['-c', script], { cwd: folderWith(CLEAN) });
  }
  test('streamed, with a comment', () => expectAsClean(pack('')));
  test('in the 64-bit form', () => expectAsClean(pack('zipfile.ZIP64_LIMIT = 8')));
  test('with a method that is not read', async () => {
    expect((await failure(open(pack('', 'ZIP_BZIP2'), { name: 'a.zip' }))).message).toMatch(
      /^a\.zip\/.*bzip2\. Unpack/,
    );
  });
});

describeWith('shared', 'the awkward zip', () => {
  test('holds a tile whose heights are as expected', async () => {
    const { engine } = await testEngine();
    const bytes = Buffer.from(await engine.readFile(shared('awkward/N01E020.hgt.zip/N01E020.hgt')));
    const heights = new Int16Array(bytes.swap16().buffer).filter((height) => height !== -32768).sort();
    const expected = JSON.parse(readFileSync(shared('awkward/expected.json'), 'utf8')).find(
      ({ heightMin }) => heightMin,
    );
    expect([heights.length, heights[0], heights.at(-1)]).toEqual([
      1201 ** 2 - 25,
      expected.heightMin,
      expected.heightMax,
    ]);
  });
});

test.each([0, 6])('a file of several chunks comes out whole at level %i', async (level) => {
  const content = Uint8Array.from({ length: 2_500_001 }, (_, i) => (i * i) >> 7);
  const { engine } = await testEngine();
  engine.mount('/a', zipOf({ big: content, empty: '' }, { level }));
  expect(Buffer.compare(await engine.readFile('/a/big'), content)).toBe(0);
  expect(await engine.readFile('/a/empty')).toHaveLength(0);
});

test("a model's address leads back into its archive, on disk and on a server", async () => {
  const folder = folderWith({ 'a.zip': zipOf(texturedPanel('hall #1/')) });
  for (const base of [folder, (await serve(folder)).origin]) {
    const { address } = (await open(`${base}/a.zip`)).root.children[0].get(ModelInstance).model.origin;
    const { triangles, warnings } = await open(address);
    expect([decodeURIComponent(address), triangles, warnings]).toEqual([`${base}/a.zip/hall #1/panel.obj`, 2, []]);
  }
});

test('references do not leave the archive, whatever the root', async () => {
  const folder = folderWith({
    'a.zip': zipOf({ 'a.obj': `mtllib ../b.mtl\nusemtl b\n${SQUARE}` }),
    'b.mtl': 'newmtl b',
  });
  expect((await open(join(folder, 'a.zip'), { root: folder })).warnings[0]).toMatch(/b\.mtl.*Put it in the archive/);
});

const link = (zip) =>
  edited(zip, (entry) => entry.toString('latin1', 46, 50) === 'link' && entry.writeUInt16LE(0o120777, 40));

test('a link within an archive is its target', async () => {
  expect((await open(link(zipOf({ 'link.obj': 'm/a.txt', 'm/a.txt': CUBE })))).triangles).toBe(12);
});

const GOOD = zipOf({ 'a.obj': CUBE });

test.each([
  ['..', zipOf({ 'a.obj': CUBE, 'm/../../b.txt': '' }), /"m\/\.\.\/\.\.\/b\.txt" points outside the archive/],
  ['an absolute path', zipOf({ '/b.obj': CUBE }), /points outside/],
  ['a drive', zipOf({ 'C:\\b.obj': CUBE }), /points outside/],
  ['a link out', link(zipOf({ 'link.obj': '../b.obj' })), /the link "link\.obj" points outside/],
  [
    'sizes past the limit',
    edited(zipOf({ a: 'a', b: 'b' }), (entry) => entry.writeUInt32LE(3e9, 24)),
    /past the limit of 4,294,967,296 bytes/,
  ],
  [
    'a size that is too small',
    edited(zipOf({ 'a.obj': ' '.repeat(3e7) }), (entry) => entry.writeUInt32LE(100, 24)),
    /longer than the list says/,
  ],
  ['a password', edited(GOOD, (entry) => entry.writeUInt16LE(1, 8)), /a\.obj: it needs a password/],
  [
    'a changed byte',
    replaced(zipOf({ 'a.obj': CUBE }, { level: 0 }), 'v 1 1 1', 'v 1 7 1'),
    /a\.obj: the archive is damaged/,
  ],
  ['other content', CUBE, /this is not a zip archive/],
])('a zip with %s is refused', async (_, content, pattern) => {
  expect((await failure(open(join(folderWith({ 'a.zip': content }), 'a.zip')))).message).toMatch(pattern);
});

test('archives within archives share one limit, and nest only so deep', async () => {
  const large = edited(
    zipOf({ 'a.obj': CUBE, spare: '' }),
    (entry) => entry[46] === 115 && entry.writeUInt32LE(3e9, 24),
  );
  const { triangles, warnings } = await open(zipOf({ 'a.zip': large, 'b.zip': large }));
  expect([triangles, warnings]).toEqual([12, [expect.stringMatching(/past the limit/)]]);
  const deep = Array.from({ length: 20 }).reduce((inner) => zipOf({ 'a.zip': inner }), GOOD);
  expect((await failure(open(deep))).message).toMatch(/past the limit of 16 levels/);
});

test('a zip is refused when cut at any byte', async () => {
  const { engine } = await testEngine();
  const zip = zipOf({ 'a.obj': CUBE, 'b.zip': GOOD }, { level: 0 });
  for (let length = 0; length < zip.length; length++) {
    const { message } = await failure(engine.load(zip.subarray(0, length), { name: 'a.zip' }));
    expect(message, `${length}`).toMatch(/^a\.zip: the file is cut off/);
  }
});
