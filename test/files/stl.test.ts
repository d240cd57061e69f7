import { describe, expect, test } from 'vitest';
import { bytesOf, failure, open, parse } from './support.ts';

/** A 2 x 3 rectangle at z = 1. */
const TRIANGLES = [
  [0, 0, 1, 2, 0, 1, 2, 3, 1],
  [0, 0, 1, 2, 3, 1, 0, 3, 1],
];

function binary({ header = '', codes = [0, 0], count = 2, tail = 0, triangles = TRIANGLES } = {}) {
  const bytes = Buffer.alloc(84 + 50 * triangles.length + tail);
  bytes.write(header, 'latin1');
  bytes.writeUInt32LE(count, 80);
  for (const [i, triangle] of triangles.entries()) {
    for (const [j, value] of triangle.entries()) bytes.writeFloatLE(value, 96 + i * 50 + j * 4);
    bytes.writeUInt16LE(codes[i] ?? 0, 132 + i * 50);
  }
  return bytes;
}

function text(name = 'plate', triangles = TRIANGLES) {
  const corners = (t) =>
    [0, 3, 6].map(
      (at) =>
        `  vertex ${t
          .slice(at, at + 3)
          .map((v) => v.toExponential(9))
          .join(' ')}\n`,
    );
  const facets = triangles.map((t) => `facet normal 0 0 0\n outer loop\n${corners(t).join('')} endloop\nendfacet\n`);
  return `solid ${name}\n${facets.join('')}endsolid ${name}\n`;
}

test.each([
  ['text', text()],
  ['text in capitals with CRLF', text().toUpperCase().replaceAll('\n', '\r\n')],
  ['text with CR and decimal commas', text().replaceAll('\n', '\r').replaceAll('.', ',')],
  ['text with normals that are not numbers', text().replace('0 0 0', '-1.#IND00 nan -nan(ind)')],
  ['text with "end solid"', text('').replace('endsolid', 'end solid')],
  ['UTF-16', Buffer.from(`\ufeff${text()}`, 'utf16le')],
  ['binary', binary()],
  ['binary that starts with "solid"', binary({ header: 'solid facet normal'.padEnd(80) })],
  ['the same with bytes after its end', binary({ header: 'solid a'.padEnd(80), tail: 7 })],
  ['binary with no count', binary({ count: 0 })],
  ['binary with spaces or ones in its spare bytes', binary({ codes: [0x2020, 0x2020] })],
])('%s is the same rectangle', async (_, content) => {
  const { triangles, area, bounds, meshes, warnings } = await open(bytesOf(content), { name: 'a.stl' });
  expect({ triangles, area, warnings }).toEqual({ triangles: 2, area: 6, warnings: [] });
  expect(bounds).toEqual({ min: [0, 0, 1], max: [2, 3, 1] });
  expect([...meshes[0].geometry.normals]).toEqual([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
  expect(meshes[0].material).toBeUndefined();
});

test('each solid is a named part, and text keeps the millimetres of a survey', async () => {
  const far = TRIANGLES.map((t) => t.map((value) => value / 1000 + 5_000_000));
  const { root, bounds } = await open(bytesOf(text('lid of box') + text('far', far)));
  expect(root.children.map(({ name }) => name)).toEqual(['lid of box', 'far']);
  expect(bounds.max[1]).toBeCloseTo(5_000_000.003, 6);
});

test('a text longer than one window loses no line', async () => {
  const many = Array.from({ length: 2000 }, (_, i) => TRIANGLES[0].map((value) => value + i));
  const content = text('a', many).replaceAll('\n', '\r\n');
  expect((await parse('a.stl', content)).geometries[0].indices).toHaveLength(6000);
  const error = await failure(parse('a.stl', content.replace('endsolid', 'oops')));
  expect(error.message).toContain('a.stl: line 14002: the solid has "oops" where "facet" or "endsolid" belongs');
});

describe('colours', () => {
  const colorsOf = async (options) => {
    const { geometries, materials } = await parse('a.stl', binary(options));
    const { colors, indices } = geometries[0];
    return [0, 3].map((corner) =>
      colors ? [...colors.subarray(indices[corner] * 4, indices[corner] * 4 + 3)] : materials[0].values.color,
    );
  };
  const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => [0, 1, 2].map((i) => +(i === channel)));
  const header = 'COLOR=\x00\xff\x00\xff';

  test.each([
    ['VisCAM has blue lowest', { codes: [0x801f, 0xfc00] }, [BLUE, RED]],
    ["Magics has red lowest, and flags the header's colour", { header, codes: [0x001f, 0x8000] }, [RED, GREEN]],
    ["the header's colour alone", { header }, [GREEN, GREEN]],
    ['a Magics header over flagged colours', { header, codes: [0x801f, 0xfc00] }, [RED, BLUE]],
  ])('%s', async (_, options, expected) => {
    expect(await colorsOf(options)).toEqual(expected);
  });
});

test.each([
  ['text', bytesOf(text('').trimEnd())],
  ['binary', binary()],
  ['binary that starts with "solid"', binary({ header: 'solid a'.padEnd(80) })],
])('%s is refused when cut at any byte', async (_, bytes) => {
  for (let length = 0; length < bytes.length; length++) {
    const { message } = await failure(parse('a.stl', bytes.subarray(0, length)));
    expect(message, `${length}`).toMatch(/^a\.stl: (line|byte) \d+: the file is cut off/);
  }
});

test.each([
  [binary({ count: 4e9 }), /it holds 2 of its 4000000000 triangles/],
  [binary({ triangles: [[0, 0, Number.NaN, 1, 0, 0, 0, 1, 0]], count: 1 }), /vertex 0 has the coordinate NaN/],
  [text().replace('2.000000000e+0', 'two'), /line 5: a facet has "two" where a number belongs/],
  ['solid a\nendsolid a\n', /it holds no triangles/],
  ['<html>'.padEnd(200), /this text is not STL/],
])('a bad file names its fault (%#)', async (content, pattern) => {
  expect((await failure(parse('a.stl', content))).message).toMatch(pattern);
});
