import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytesOf, failure, open, parse } from './support.ts';

const obj = (text, options?) => open(bytesOf(text), { name: 'model.obj', ...options });
const SQUARE = 'v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\n';
const CUBE = `v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n`;

const triples = (array) => Array.from({ length: array.length / 3 }, (_, i) => [...array.subarray(i * 3, i * 3 + 3)]);
const cornersOf = ({ positions, indices, origin }) =>
  [...indices].map((index) => triples(positions)[index].map((value, axis) => value + origin[axis]));

/** A unit sphere as loose quadrilaterals, as a scan saved through STL has. Its upper half is a group of its own. */
function looseSphere(rings = 12, segments = 24) {
  const point = (ring, segment) => {
    const [down, round] = [(ring / rings) * Math.PI, (segment / segments) * 2 * Math.PI];
    return `v ${Math.sin(down) * Math.cos(round)} ${Math.cos(down)} ${Math.sin(down) * Math.sin(round)}\n`;
  };
  let text = '';
  for (let ring = 0; ring < rings; ring++) {
    text += ring < rings / 2 ? 'g upper\n' : 'g lower\n';
    for (let s = 0; s < segments; s++) {
      text += `${point(ring, s)}${point(ring, s + 1)}${point(ring + 1, s + 1)}${point(ring + 1, s)}f -4 -3 -2 -1\n`;
    }
  }
  return text;
}

/** The widest angle between a vertex's normal and the sphere's own, in degrees. */
function worstAngle(meshes) {
  const cosines = meshes.flatMap(({ geometry: { positions, normals, origin } }) =>
    triples(positions).map((p, i) =>
      p.reduce((sum, value, axis) => sum + (value + origin[axis]) * normals[i * 3 + axis], 0),
    ),
  );
  return (Math.acos(Math.min(1, ...cosines)) * 180) / Math.PI;
}

describe('elements', () => {
  test('a corner that repeats is one vertex, and unused vertices are dropped', async () => {
    const { meshes, bounds } = await obj(
      `${SQUARE}v 9 9 9\nvt 0 0\nvt 1 0.25\nvn 0 0 2\nf 1/1/1 2/2/1 3/1/1\nf 1/1/1 3/2/1 4/1/1\n`,
    );
    const { positions, uvs, normals } = meshes[0].geometry;
    expect(positions).toHaveLength(5 * 3);
    expect([...uvs.subarray(0, 4)]).toEqual([0, 1, 1, 0.75]);
    expect(triples(normals)).toEqual(Array(5).fill([0, 0, 1]));
    expect(bounds.max).toEqual([3, 2, 0]);
  });

  test('indices may count backwards, or name what is listed later', async () => {
    expect((await obj(`${SQUARE}f -4 -3 -2 -1\nv 9 9 9\n`)).area).toBe(6);
    expect((await obj(`f 1 2 3 4\n${SQUARE.trim()}`)).area).toBe(6);
  });

  test('polylines become segments, and points stay points', async () => {
    const { meshes, triangles } = await obj(`${SQUARE}l 1 2 3\np 4 1\n`);
    expect(meshes.map(({ geometry }) => geometry.topology)).toEqual(['lines', 'points']);
    expect(cornersOf(meshes[0].geometry).map(String)).toEqual(['0,0,0', '3,0,0', '3,0,0', '3,2,0']);
    expect(meshes[1].geometry.positions).toHaveLength(6);
    expect(triangles).toBe(0);
  });

  test('vertices alone are a point cloud', async () => {
    const { meshes, warnings } = await obj('v 0 0 0 255 0 0\nv 1 2 3 0 128 0\n');
    expect(meshes[0].geometry.topology).toBe('points');
    expect([...meshes[0].geometry.colors].map((value) => value.toFixed(3)).join()).toBe(
      '1.000,0.000,0.000,1.000,0.000,0.216,0.000,1.000',
    );
    expect(warnings).toEqual([expect.stringMatching(/no faces/)]);
  });

  test("ZBrush's paint colours the vertices", async () => {
    const { meshes } = await obj('v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff00ff00\n#MRGB ff0000ff\nf 1 2 3\n');
    expect([...meshes[0].geometry.colors]).toEqual([1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1]);
  });

  test('any star-shaped polygon keeps its area and winding, in n - 2 triangles', async () => {
    const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 24 });
    const property = fc.asyncProperty(radii, fc.nat(2), fc.boolean(), async (lengths, axis, clockwise) => {
      const step = ((clockwise ? -2 : 2) * Math.PI) / lengths.length;
      const points = lengths.map((r, i) => [r * Math.cos(i * step), r * Math.sin(i * step), 5]);
      const lines = points.map((p) => `v ${[0, 1, 2].map((i) => p[(i + axis) % 3]).join(' ')}\n`);
      const model = await parse('a.obj', `${lines.join('')}f ${points.map((_, i) => i + 1).join(' ')}\n`);
      const corners = cornersOf(model.geometries[0]).map((p) => [0, 1].map((i) => p[(i + 3 - axis) % 3]));
      expect(corners).toHaveLength((lengths.length - 2) * 3);
      let area = 0;
      for (let i = 0; i < corners.length; i += 3) {
        const [a, b, c] = corners.slice(i);
        const signed = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / (clockwise ? -2 : 2);
        expect(signed).toBeGreaterThan(-1e-4);
        area += signed;
      }
      const expected = lengths.reduce((sum, r, i) => sum + (r * lengths.at(i - 1) * Math.sin(Math.abs(step))) / 2, 0);
      expect(area).toBeCloseTo(expected, 3);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('objects hold groups, which hold a part for each material', async () => {
    const files = new Map([['m.mtl', new Blob(['newmtl oak\nnewmtl Material #25\n'])]]);
    const face = 'f 1 2 3\n';
    const { world, root, warnings } = await obj(
      `mtllib m.mtl\n${SQUARE}o desk\ng top\nusemtl oak\n${face}usemtl Material #25\n${face}g leg\n${face}g top\n${face}o empty\no desk\n${face}`,
      { files },
    );
    const ids = [];
    world.traverse((node) => ids.push(node.id.slice(root.id.length)));
    expect(ids).toEqual([
      '',
      '/desk',
      '/desk/top',
      '/desk/top/oak',
      '/desk/top/Material %2325',
      '/desk/leg',
      '/desk#1',
    ]);
    expect(warnings).toEqual([]);
  });
});

describe('normals', () => {
  const distinct = ({ meshes }) =>
    new Set(triples(meshes[0].geometry.normals).map((n) => n.map((v) => v.toFixed(3)).join()));

  test('a cube stays sharp, in one smoothing group too', async () => {
    for (const text of [CUBE, `s 1\n${CUBE}`]) {
      const { meshes } = await obj(text);
      const { positions, normals } = meshes[0].geometry;
      expect(positions).toHaveLength(24 * 3);
      for (const [i, normal] of triples(normals).entries()) {
        expect(normal.reduce((sum, value, axis) => sum + value * (positions[i * 3 + axis] - 0.5), 0)).toBe(0.5);
      }
    }
  });

  test('a loose sphere is welded and smooth, across its groups and at its poles', async () => {
    expect(worstAngle((await obj(looseSphere())).meshes)).toBeLessThan(1.5);
  });

  test('`s off` is flat, unless a crease angle is asked for', async () => {
    expect(worstAngle((await obj(`s off\n${looseSphere()}`)).meshes)).toBeGreaterThan(7);
    expect(worstAngle((await obj(`s off\n${looseSphere()}`, { creaseAngle: 0.5 })).meshes)).toBeLessThan(1.5);
    expect(distinct(await obj(CUBE, { creaseAngle: 2 })).size).toBe(8);
  });

  test('a smoothing group smooths a steep edge, and two groups keep a shallow one', async () => {
    const roof = (height, first, second) =>
      obj(`v 0 0 0\nv 0 0 1\nv 1 -${height} 0\nv -1 -${height} 0\n${first}\nf 1 2 3\n${second}\nf 2 1 4\n`);
    expect(distinct(await roof(0.6, '', '')).size).toBe(2);
    expect(distinct(await roof(0.6, 's 4', ''))).toContain('0.000,1.000,0.000');
    expect(distinct(await roof(0.1, '', ''))).toContain('0.000,1.000,0.000');
    expect(distinct(await roof(0.1, 's 1', 's 2')).size).toBe(2);
  });

  test('only faces with no usable normals get new ones', async () => {
    const model = await obj(`${SQUARE}vn 1 0 0\nvn -1.#IND00 nan 0\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2\n`);
    expect([...distinct(model)]).toEqual(['1.000,0.000,0.000', '0.000,0.000,1.000']);
  });
});

describe('however it was saved', () => {
  const CLEAN =
    'o Tür\nv 0.5 0 0\nv 3 0 0\nv 3 2.25 0\nv 0 2 -1\nvt 0 1\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\nl 1 2\n';
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each(
    Object.entries({
      crlf: CLEAN.replaceAll('\n', '\r\n'),
      cr: CLEAN.replaceAll('\n', '\r'),
      bom: `\ufeff${CLEAN}`,
      'utf-16le': utf16(CLEAN),
      'utf-16be': utf16(CLEAN).swap16(),
      'tabs and indents': CLEAN.replaceAll(' ', ' \t').replaceAll('\n', ' \n\n  '),
      'no-break spaces': CLEAN.replaceAll(' ', '\u00a0'),
      continuations: CLEAN.replace(/ (?=\d)/g, ' \\\r\n'),
      comments: CLEAN.replaceAll('\n', ' # note\n# C:\\folder\\\n'),
      exponents: CLEAN.replace('0.5', '+5E-1').replace('2.25', '.225e+001'),
      'no last line break': CLEAN.trim(),
      'padding at the end': `${CLEAN}\0\0\x1a`,
    }),
  )('%s, in chunks of any size', async (_name, content) => {
    const clean = await parse('a.obj', CLEAN);
    expect(clean.nodes[0].name).toBe('Tür');
    for (const chunkSize of [1, 2, 3, 7, 1000]) expect(await parse('a.obj', content, { chunkSize })).toEqual(clean);
  });

  test('numbers are read as JavaScript reads them, by the kernel and by the scanner', async () => {
    const written = fc.tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(20), fc.boolean());
    const property = fc.asyncProperty(written, fc.constantFrom(' ', '\t'), async ([value, digits, fixed], blank) => {
      const text = fixed ? value.toFixed(digits) : value.toExponential(digits);
      const [x] = (await parse('a.obj', `v${blank}${text} 0 0\np 1\n`)).geometries[0].origin;
      expect(Math.abs(x - Number(text))).toBeLessThanOrEqual(Math.abs(value) * 1e-15 + 1e-280);
    });
    await fc.assert(property, { seed: 2, numRuns: 400 });
  });

  test('the kernel and the scanner agree on a file of many pages', async () => {
    const random = fc.sample(fc.nat(999), { seed: 3, numValues: 5000 });
    let text = '';
    for (let i = 0; i < 12_000; i++) {
      const r = (k) => random[(i * 7 + k) % random.length];
      text += `v ${r(0) / 8} -${r(1) / 7} ${i}${r(2) > 900 ? ' 0.5 0 1' : ''}\nvt ${r(3) / 999} 0.5\nvn ${r(4)} 1 0\n`;
      if (i > 9 && r(5) > 990) text += `g ${r(6) % 5}\ns ${r(7) % 3}\n`;
      const corner = (k) => [`${i - k}`, `-${k + 1}/-1`, `${i - k}//${i}`, `-${k + 1}/${i}/-2`][r(8) % 4];
      if (i > 9) text += `f ${Array.from({ length: 3 + (r(9) % 4) }, (_, k) => corner(k)).join(' ')}\n`;
    }
    const rounded = (model) =>
      JSON.stringify(model, (_key, value) =>
        ArrayBuffer.isView(value) ? [...value].map((v) => v.toPrecision(5)).join() : value,
      );
    const byKernel = await parse('a.obj', text, { chunkSize: 400_000 });
    expect(byKernel.geometries.length).toBeGreaterThan(4);
    expect(rounded(byKernel) === rounded(await parse('a.obj', text.replaceAll(' ', '\t')))).toBe(true);
  });
});

describe('bad input', () => {
  test.each([
    ['v 0 0 0\nv 1 zero 0\n', 'line 2: "zero" is not a number'],
    ['v 1,5,2 0 0\n', 'line 1: "1,5,2" is not a number'],
    ['v 0 0 \\\n0\r\nv 1 2\n', 'line 3: a vertex needs 3 coordinates, but has 2'],
    ['v 9000e15 0 0\n', 'line 1: a coordinate is not a finite number of ordinary size'],
    ['v 1e 0 0\n', 'line 1: "1e" is not a number'],
    ['v nan 0 0\n', 'line 1: a coordinate is not a finite number'],
    [`${SQUARE}f 1 2 3\nf 1 2 5\n`, 'line 6: there is no vertex 5; the file has 4'],
    [`${SQUARE}f 1 2 4294967297\n`, 'line 5: there is no vertex 4294967297'],
    [`${SQUARE}f 0 1 2\n`, 'line 5: "0" names no vertex'],
    [`${SQUARE}f -5 1 2\n`, 'line 5: "-5" counts back past the first vertex'],
    [`${SQUARE}f 1 2 3x\n`, 'line 5: "3x" is not a corner'],
    ['Dear Sir,\n', 'line 1: "Dear" is not OBJ'],
    ['', 'there are no vertices'],
    [`${SQUARE}f 1 2 3\nf 1 3`, 'line 6: the file is cut off'],
    [`${SQUARE}vt 0 0\nf 1/1 2/1 3`, 'line 6: the file is cut off'],
    [`${SQUARE}f 1 2 3\nv 1 1 1.0`, 'line 6: the file is cut off'],
    [`# Faces: 2\n${SQUARE}f 1 2 3`, 'line 6: the file is cut off: its header promises 2 faces'],
  ])('%j', async (text, message) => {
    expect((await failure(obj(text))).message).toContain(`model.obj: ${message}`);
  });

  test.each([
    [`${SQUARE}f 1/1/1 2/2/1 3/3/1\n`, /line 5: there is no texture coordinate 3/],
    [`${SQUARE}f 1 2\nf 1 2 3\n`, /line 5: faces and lines with too few corners/],
    [`${SQUARE}vc 1 1 1\nf 1 2 3\n`, /line 5: "vc" is not an OBJ statement/],
    [`${SQUARE}usemtl oak\nf 1 2 3\n`, /"oak" is in no library/],
    [`mtllib gone.mtl\n${SQUARE}usemtl oak\nf 1 2 3\n`, /"gone.mtl" was not found/],
  ])('%j opens with a warning', async (text, warning) => {
    const { area, warnings } = await obj(text);
    expect(area).toBe(3);
    expect(warnings[0]).toMatch(warning);
  });

  test('a cut inside any statement is refused, unless what is left could be a whole file', async () => {
    const whole = `${SQUARE}vt 0.5 0.5\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\nusemtl a\nv 0.5 0.5 1.5\nf 1/1/1 3/1/1 5/1/1\n`;
    const opened = [];
    for (let length = 0; length < whole.length; length++) {
      const text = whole.slice(0, length);
      const result = await parse('a.obj', text).catch((error) => error);
      if (result instanceof Error) expect(result.code).toMatch(/^file-(truncated|malformed)$/);
      else if (result.warnings.length === 0 && !text.endsWith('\n')) opened.push(text.split('\n').at(-1));
    }
    expect(opened).toEqual(['f 1/1/1 2/1/1 3/1/1', 'usemtl a']);
  });

  test('a line or a polygon past its limit is refused', async () => {
    expect((await failure(obj('v'.repeat(2 ** 24 + 1)))).message).toMatch(
      /line 1: past the limit of 16,777,216 bytes in one line/,
    );
    expect((await failure(obj(`${SQUARE}f${' 1'.repeat(100_001)}\n`))).message).toMatch(
      /line 5: past the limit of 100,000 corners/,
    );
  });
});
