import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf, failure, folderWith, open, parse, png } from './support.ts';

const WRITERS = {
  char: 'Int8',
  uchar: 'Uint8',
  short: 'Int16',
  ushort: 'Uint16',
  int: 'Int32',
  uint: 'Uint32',
  float: 'Float32',
  double: 'Float64',
};
const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

/** Each element is its name, its properties as the header gives them, and its rows. */
function ply(format, elements, { comment = 'made for a test', eol = '\n' } = {}) {
  const header = ['ply', `format ${format} 1.0`, `comment ${comment}`];
  const body = [];
  for (const [name, written, rows] of elements) {
    const properties = written.split(', ');
    header.push(`element ${name} ${rows.length}`, ...properties.map((property) => `property ${property}`));
    for (const row of rows) {
      const numbers = properties.flatMap((property, i) => {
        const [first, length, item] = property.split(' ');
        return first === 'list'
          ? [[length, row[i].length], ...row[i].map((value) => [item, value])]
          : [[first, row[i]]];
      });
      if (format === 'ascii') body.push(Buffer.from(numbers.map(([, value]) => value).join(' ') + eol));
      for (const [type, value] of format === 'ascii' ? [] : numbers) {
        const bytes = new Uint8Array(Number(/\d+/.exec(WRITERS[type])[0]) / 8);
        new DataView(bytes.buffer)[`set${WRITERS[type]}`](0, value, format.includes('little'));
        body.push(bytes);
      }
    }
  }
  return Buffer.concat([Buffer.from([...header, 'end_header', ''].join(eol)), ...body]);
}

const XYZ = 'float x, float y, float z';
const LIST = 'list uchar int vertex_indices';
const rowsOf = (text) => text.split(', ').map((row) => row.split(' ').map(Number));
const SQUARE = rowsOf('0 0 0, 1 0 0, 1 1 0, 0 1 0');
const square = (...more) => [['vertex', XYZ, SQUARE], ...more];

/** A concave hexagon of area 3, among things to step over. Its first byte is a line feed. */
const ELL = [
  ['camera', 'uchar lens, list short double view', [[10, [1, 2]]]],
  [
    'vertex',
    'short x, ushort quality, double y, char z, uchar red, uchar green, uchar blue',
    rowsOf('2 1, 1 1, 1 2, 0 2, 0 0, 2 0').map(([x, y]) => [x - 1, 7, y, -2, 255, 0, 188]),
  ],
  ['face', 'int flags, list ushort uint vertex_index', [[3, [0, 1, 2, 3, 4, 5]]]],
];

test.each(FORMATS.flatMap((format) => ['\n', '\r\n', '\r'].map((eol) => [format, eol])))(
  '%s with %j has a concave polygon and its colours',
  async (format, eol) => {
    const { triangles, area, bounds, meshes } = await open(ply(format, ELL, { eol }));
    expect({ triangles, area, bounds }).toEqual({
      triangles: 4,
      area: 3,
      bounds: { min: [-1, 0, -2], max: [1, 2, -2] },
    });
    // 188 is half of the light in sRGB.
    expect([...meshes[0].geometry.colors.subarray(0, 4)]).toEqual([1, 0, expect.closeTo(0.503, 3), 1]);
  },
);

test.each(FORMATS)('%s is refused when cut at any byte', async (format) => {
  const bytes = ply(format, ELL);
  for (let length = 0; length < bytes.length - +(format === 'ascii'); length++) {
    const { message } = await failure(parse('a.ply', bytes.subarray(0, length)));
    expect(message, `${length}`).toMatch(/^a\.ply: (line|byte) \d+: the file is cut off/);
  }
});

test.each(FORMATS)(
  'a cloud in %s keeps its millimetres and colours, and drops points that were not seen',
  async (format) => {
    const rows = rowsOf('NaN NaN NaN 0 0 0, 5000000.001 0 0 0 1 0, 5000000.004 1 2 1 0 0');
    const properties = 'double x, double y, double z, float red, float green, float blue';
    const { bounds, meshes } = await open(
      ply(format, [
        ['vertex', properties, rows],
        ['face', LIST, []],
      ]),
    );
    expect(meshes[0].geometry.topology).toBe('points');
    expect([...meshes[0].geometry.colors]).toEqual([0, 1, 0, 1, 1, 0, 0, 1]);
    expect([bounds.min[0], bounds.max[0]]).toEqual([expect.closeTo(5000000.001, 6), expect.closeTo(5000000.004, 6)]);
  },
);

test("faces have colours of their own, which a vertex's white does not hide", async () => {
  const white = ['vertex', `${XYZ}, uchar red, uchar green, uchar blue`, SQUARE.map((row) => [...row, 255, 255, 255])];
  const faces = [
    'face',
    `${LIST}, uchar red, uchar green, uchar blue, uchar alpha`,
    [
      [[0, 1, 2], 255, 0, 0, 255],
      [[0, 2, 3], 0, 0, 255, 51],
    ],
  ];
  const { geometries, materials } = await parse('a.ply', ply('ascii', [white, faces]));
  expect([...geometries[0].colors.subarray(8, 16)]).toEqual([1, 0, 0, 1, 0, 0, 1, expect.closeTo(0.2)]);
  expect(materials[0].values.alphaMode).toBe('blend');
});

test('each texture that the header names gets its faces, with v turned over', async () => {
  const faces = [
    'face',
    `${LIST}, list uchar float texcoord, int texnumber`,
    [
      [[0, 1, 2], [0, 0, 1, 0, 1, 0.25], 1],
      [[0, 2, 3], [0, 0, 0, 0, 0, 0], 0],
    ],
  ];
  const comment = 'TextureFile first one.png\ncomment TextureFile C:\\scans\\Second.png';
  const files = { 'first one.png': png([1, 1, 1]), 'second.png': png([2, 2, 2]) };
  const folder = folderWith({ ...files, 'a.ply': ply(FORMATS[1], square(faces), { comment }) });
  const { meshes, warnings } = await open(join(folder, 'a.ply'));
  expect(warnings).toEqual([]);
  expect(meshes.map(({ material }) => material.colorMap.texture.values.bytes)).toEqual(Object.values(files));
  expect([...meshes[1].geometry.uvs]).toEqual([0, 1, 1, 1, 1, 0.75]);
});

test('strips all face one way, and edges are lines', async () => {
  const strips = ['tristrips', 'list int int vertex_indices', [[[0, 1, 3, 2, -1, 0, 1, 2]]]];
  const edges = ['edge', 'int vertex1, int vertex2', [[0, 2]]];
  const { triangles, area, meshes } = await open(ply(FORMATS[2], square(strips, edges)));
  expect([triangles, area, meshes[1].geometry.topology]).toEqual([3, 1.5, 'lines']);
  expect(meshes[0].geometry.normals.every((value, i) => value === +(i % 3 === 2))).toBe(true);
});

const TRIANGLE = ply('ascii', square(['face', LIST, [[[0, 1, 2]]]])).toString();

test.each([
  ['3 0 1 2', '3 0 1 9', /a face uses vertex 9, but there are 4/],
  ['3 0 1 2', '-3 0 1 2', /line 15: a list has the length -3/],
  ['1 1 0', '1 1 0 7', /line 13: .* does not have the values that the header lists/],
  ['1 1 0', '1 one 0', /line 13: .* has "one" where a number belongs/],
  ['vertex 4', 'vertex 4000000000', /cannot fit in it/],
  ['float y', 'real y', /line 6: "real" is not a type of number/],
  ['float y', 'float height', /no vertices with x, y and z/],
  ['end_header\n', '', /line 10: the data begins before "end_header"/],
])('%j changed to %j names its fault', async (good, bad, pattern) => {
  expect((await failure(parse('a.ply', bytesOf(TRIANGLE.replace(good, bad))))).message).toMatch(pattern);
});
