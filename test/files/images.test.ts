import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { encodedImage } from '../../src/files/images.ts';
import { decodeImage, ModelInstance, portableImage } from '../../src/index.ts';
import { describeWith, shared } from '../support/needs.ts';
import { exrFile, hdrFile, pillow } from './image-files.ts';
import { failure, folderWith, open, png, testEngine } from './support.ts';

const truthOf = (path) => pillow("sys.stdout.buffer.write(Image.open(sys.argv[1]).convert('RGBA').tobytes())", path);
const largestDifference = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
const pixelsOf = async (path) => decodeImage((await (await testEngine()).engine.loadTexture(path)).values);

/** A name, Pillow's mode and its options. */
const VARIANTS = [
  ['true.tga', 'RGB'],
  ['alpha.tga', 'RGBA', 'rle=True, orientation=1'],
  ['indexed.tga', 'P', 'rle=True'],
  ['grey.tga', 'LA'],
  ['true.pcx', 'RGB'],
  ['indexed.pcx', 'P'],
  ['bits.pcx', '1'],
  ['true.bmp', 'RGB'],
  ['padded.bmp', 'RGBA'],
  ['indexed.bmp', 'P'],
  ['plain.gif', 'P', 'interlace=False, transparency=0'],
  ['interlaced.gif', 'P'],
  ['alpha.png', 'RGBA'],
  ['indexed.png', 'P', 'bits=4, transparency=1'],
  ['grey.png', 'LA'],
  ['bits.png', '1'],
  ['lossy.webp', 'RGB'],
  ['alpha.webp', 'RGBA'],
  ['exact.webp', 'RGB', 'lossless=True'],
  ['plain.jpg', 'RGB', 'subsampling=0'],
  ['progressive.jpg', 'RGB', 'subsampling=0, progressive=True'],
];

/** 38 x 21, so that rows need padding, with no symmetry and with runs. */
function make(name, mode, options = '') {
  const path = join(folderWith({}), name);
  const code = `image = Image.new('RGBA', (38, 21))
image.putdata([(x // 5 * 30, y * 12, 255 - x * 6 * (y > 9), 255 - y * 9) for y in range(21) for x in range(38)])
image = image.convert('RGB').quantize(16) if '${mode}' == 'P' else image.convert('${mode}')
image.save(sys.argv[1], ${options})`;
  pillow(code, path);
  return path;
}

/** Formats whose last bytes hold no pixels may lose `spare` of them. */
function expectEveryCutRefused(bytes, spare = 0) {
  expect(encodedImage('whole', bytes).mimeType).toMatch(/^image/);
  for (let length = 0; length < bytes.length - spare; length++) {
    expect(() => encodedImage('cut', bytes.subarray(0, length)), `${length}`).toThrow(
      /^cut: (the file is cut|not a known)/,
    );
  }
}

describeWith('pillow', 'images that Pillow writes', () => {
  test.each(VARIANTS)('%s has the pixels that it reads back', async (name, ...args) => {
    const path = make(name, ...args);
    const { width, height, data } = await pixelsOf(path);
    expect([width, height]).toEqual([38, 21]);
    // A GIF's clear pixels have no colour.
    const truth = truthOf(path).map((value, i, all) => (name.endsWith('gif') && all[i | 3] === 0 ? 0 : value));
    expect(largestDifference(data, truth)).toBeLessThanOrEqual(name.endsWith('jpg') ? 4 : 1);
  });

  const whole = VARIANTS.filter(([name]) => name !== 'indexed.pcx');
  test.each(whole)('%s is refused when cut at any byte', (name, ...args) => {
    expectEveryCutRefused(readFileSync(make(name, ...args)), { bmp: 3, gif: 1, tga: 26 }[name.slice(-3)]);
  });

  test('a TGA is exported as a PNG of the same pixels, and a JPEG as it is', async () => {
    const [tga, jpeg] = [make('a.tga', 'RGBA'), readFileSync(make('a.jpg', 'RGB'))];
    const { bytes, mimeType } = await portableImage({ bytes: readFileSync(tga) });
    expect(mimeType).toBe('image/png');
    expect(largestDifference(decode(bytes).data, truthOf(tga))).toBe(0);
    expect(await portableImage({ bytes: jpeg })).toEqual({ bytes: jpeg, mimeType: 'image/jpeg' });
  });
});

describeWith(['shared', 'pillow'], "the corpus's images", () => {
  const entries = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8'));
  test.each(entries.filter(({ meanRGB }) => meanRGB))('$file', async (expected) => {
    const { width, height, data } = await pixelsOf(shared('corpus', expected.file));
    expect([width, height]).toEqual([expected.width, expected.height]);
    // ImageMagick, which gave the means, inverts a PCX of one bit. This file's own palette and Pillow agree with us.
    const means = expected.meanRGB.map((mean) => (expected.file.endsWith('pil184.pcx') ? 255 - mean : mean));
    for (const [channel, mean] of means.entries()) {
      const sum = data.reduce((total, value, i) => total + (i % 4 === channel ? value : 0), 0);
      expect(Math.abs(sum / (width * height) - mean)).toBeLessThan(0.3);
    }
    expect(largestDifference(data, truthOf(shared('corpus', expected.file)))).toBeLessThanOrEqual(1);
  });
});

describeWith('shared', 'KTX2', () => {
  test("Basis data becomes a PNG of the balloon's colours", async () => {
    const { root } = await open(
      shared('corpus/gltf/cesium/CesiumGltfReader/test/data/CesiumBalloon/CesiumBalloonKTX2.glb'),
    );
    const { values } = root.get(ModelInstance).model.textures[0];
    const { width, data, channels } = decode((await portableImage(values)).bytes);
    expect(width).toBe(Buffer.from(values.bytes).readUInt32LE(20));
    const isColored = (at) => Math.abs(data[at] - data[at + 2]) > 40;
    expect(data.filter((_, at) => at % channels === 0 && isColored(at)).length).toBeGreaterThan(width ** 2 / 10);
    expectEveryCutRefused(values.bytes);
  });
});

test.each([
  ['EXR', exrFile],
  ['HDR', hdrFile],
])('%s keeps values above 1, top row first, and is refused when cut', async (_, write) => {
  const rows = [[[8, 4, 2]], [[0.25, 0.5, 0.125]]];
  const { data } = await pixelsOf(write(rows));
  expect(largestDifference(data, [8, 4, 2, 1, 0.25, 0.5, 0.125, 1])).toBeLessThan(0.04);
  expectEveryCutRefused(write(rows));
  const { bytes } = await portableImage({ bytes: write(rows) });
  expect(largestDifference(decode(bytes).data, [255, 255, 255, 137, 188, 99])).toBeLessThanOrEqual(1);
});

test('an absurd size is refused from the header alone', async () => {
  const huge = png([1, 2, 3]);
  new DataView(huge.buffer, huge.byteOffset).setUint32(16, 2_000_000_000);
  const tga = Uint8Array.of(0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 0);
  const { engine } = await testEngine();
  expect((await failure(engine.loadTexture(huge, { name: 'a.png' }))).message).toBe(
    'a.png: 2000000000x1: past the limit of 65,535 pixels on a side. Scale the image down.',
  );
  expect((await failure(engine.loadTexture(tga))).code).toBe('file-limit');
});

test("a model's cut texture is a warning, and the rest opens", async () => {
  const folder = folderWith({
    'a.obj': 'mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
    'a.mtl': 'newmtl m\nmap_Kd a.png\n',
    'a.png': png([1, 2, 3]).subarray(0, 40),
  });
  const { triangles, warnings } = await open(join(folder, 'a.obj'));
  expect(triangles).toBe(1);
  expect(warnings).toEqual([expect.stringMatching(/Texture "a.png": the file is cut off/)]);
});
