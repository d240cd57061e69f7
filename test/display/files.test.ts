import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { describeWith, PROJECT, shared } from '../support/needs.ts';
import { front, grey, near, open, openPath, ours, pfm, reds, sgct, turned, utf8 } from './samples.ts';

describe('our own file', () => {
  it.each(['anaglyph', 'none'])('takes %s in place of a window for each eye', async (stereo) => {
    const windows = [...ours({ stereo: 'windows' }).windows, { name: 'desk', projection: front }];
    const { layout } = await open({ version: 1, control: 'north-left-eye', windows }, {}, { stereo });
    expect(layout).toMatchObject({
      control: 'north',
      windows: [
        { name: 'north', stereo },
        { name: 'desk', stereo: 'none' },
      ],
    });
  });

  it('opens the example', async () => {
    const { layout, warnings } = await openPath(join(PROJECT, 'examples/lab.display.json'));
    expect(layout).toMatchObject({ head: near([0, 1.65, 0]), windows: [{ name: 'front' }, { name: 'right' }] });
    expect(warnings).toBe('');
  });

  it('takes meshes and masks from beside it, on disk or dropped with it', async () => {
    const json = JSON.stringify(ours({ correction: { blend: 'a.png', blackMask: 'b.png', blackLevel: 0.1 } }));
    const { screen } = await open(json, { 'lab/a.png': grey(10, 20), 'lab/b.png': grey(30) });
    expect([reds(screen.correction.blend), reds(screen.correction.blackMask)]).toEqual([[10, 20], [30]]);
    const files = new Map([['a.png', new Blob([grey(7)])]]);
    const dropped = await openPath(new File([json], 'x.display.json'), { files });
    expect(reds(dropped.screen.correction.blend)).toEqual([7]);
    expect(dropped.warnings).toMatch(/x.display.json: "b.png" was not found, so it is left out/);
  });

  it('reaches no file outside its folder, and none on the network', async () => {
    const correction = { blend: '../secret.png', blackMask: 'http://127.0.0.1:1/a.png', warp: 'a.bin' };
    const { screen, warnings } = await open(ours({ correction }), { 'secret.png': grey(1) });
    expect(screen.correction).toMatchObject({ blend: null, blackMask: null, warp: null });
    expect(warnings).toMatch(
      /"a.bin" is an unsupported kind of warp mesh.*\n.*is outside.*--root.*\n.*is on the network/,
    );
  });

  it('opens the same however it was saved', async () => {
    const text = JSON.stringify(ours({ name: 'västra' }), null, 2).replaceAll('\n', '\r\n');
    const { layout } = await open(text);
    expect((await open(`\ufeff${text}`)).layout).toEqual(layout);
    expect((await open(Buffer.from(`\ufeff${text}`, 'utf16le'))).layout).toEqual(layout);
  });

  it.each(
    [
      [
        ours({ projection: { ...front, upperLeft: [5, 0, -1] } }),
        /main: windows\[0\]\.projection: the wall "north" has collinear/,
      ],
      [{ windows: [] }, /main: it states no version. Add "version": 1/],
      ['{ "version": 1,\n "windows": [}', /main: line 2.*not valid JSON/],
      ['', /main: .*(not a display file|empty)/],
      ['<svg/>', /main: this is not a display file/],
      [`{${' '.repeat(2 ** 22)}}`, /past the limit of 4,194,304 bytes/],
    ].map(([content, message]) => [message, content]),
  )('fails with %s', (message, content) => expect(open(content)).rejects.toThrow(message));

  it('refuses a huge mask before decoding it', async () => {
    const png = grey(1);
    new DataView(png.buffer, png.byteOffset).setUint32(16, 20_000);
    await expect(open(ours({ correction: { blend: 'a.png' } }), { 'lab/a.png': png })).rejects.toThrow(
      /a.png: past the limit of 8,192/,
    );
  });
});

describe('warp meshes', () => {
  /** The picture's four corners, squeezed into the upper right quarter of the projector. */
  const quarter = [
    [0.5, 0, 0, 0],
    [1, 0, 1, 0],
    [0.5, 0.5, 0, 1],
    [1, 0.5, 1, 1],
  ];
  const lines = (write) => quarter.map(([x, y, u, v]) => write(x, y, u, v)).join('\n');
  const sciss = Buffer.concat([
    utf8('SGC\x02\0\0\0\0'),
    Buffer.from(Float32Array.of(0, Math.SQRT1_2, 0, Math.SQRT1_2, 0, 1, 0, 45, -45, -45, 45).buffer),
    Buffer.from(Uint32Array.of(5, 4).buffer),
    Buffer.from(Float32Array.from(quarter.flatMap(([x, y, u, v]) => [x, y, 0, u, 1 - v, 0])).buffer),
    Buffer.from(Uint32Array.of(4, 0, 1, 2, 3).buffer),
  ]);
  const MESHES = {
    data: `2\n2 2\n${lines((x, y, u, v) => `${(2 * x - 1) * 2} ${1 - 2 * y} ${u} ${1 - v} 1`)}\n`,
    obj: `${lines((x, y, u, v) => `v ${2 * x - 1} ${1 - 2 * y} 0\nvt ${u} ${1 - v}`)}\nf 1/1 2/2 4/4 3/3\n`,
    csv: `x;y;u;v;column;row\n${lines((x, y, u, v) => `${x};${y};${u};${v};${u};${v}`)}\n`,
    simcad: `<GeometryFile><GeometryDefinition><X-FlatParameters range="100">50 0 50 0</X-FlatParameters>
      <Y-FlatParameters range="10">0 0 -5 -5</Y-FlatParameters></GeometryDefinition></GeometryFile>`,
    ol: `OPENMESH Version 1.1\nVERTICES 4\nFACES 2\nNATIVEXRES 200\nNATIVEYRES 100
      ${lines((x, y, u, v) => `${200 * x} ${100 - 100 * y} 255 ${v} ${1 - u}`)}\n[ 0 1 3 ]\n[ 0 3 2 ]\n`,
    skyskan: `Dome Azimuth=90\nDome Elevation=0\nHorizontal FOV=90\nVertical FOV=90\n2 2\n${lines((...all) => all.join(' '))}\n`,
    sgc: sciss,
  };
  const verticesOf = ({ positions, uvs }) =>
    Array.from({ length: uvs.length / 2 }, (_, i) => [
      ...positions.slice(2 * i, 2 * i + 2),
      ...uvs.slice(2 * i, 2 * i + 2),
    ])
      .sort((a, b) => a[3] - b[3] || a[2] - b[2])
      .flat();
  const withMesh = (kind, content, viewport = {}) =>
    open(sgct({ mesh: `m.${kind}`, ...viewport }), { [`lab/m.${kind}`]: content });

  it.each(Object.keys(MESHES))('.%s gives the same warp as the others', async (kind) => {
    const { warp } = (await withMesh(kind, MESHES[kind])).screen.correction;
    expect(verticesOf(warp)).toEqual(near(quarter.flat()));
    expect(warp.indices).toHaveLength(6);
  });

  it.each(Object.keys(MESHES))('.%s, cut anywhere, opens or names its file', async (kind) => {
    const whole = Buffer.from(MESHES[kind]);
    const main = new File([JSON.stringify(sgct({ mesh: `m.${kind}` }))], 'main.json');
    let refused = 0;
    for (let length = 0; length < whole.length; length += 7) {
      await openPath(main, { files: new Map([[`m.${kind}`, new Blob([whole.subarray(0, length)])]]) }).catch(
        (error) => {
          expect(error).toMatchObject({ name: 'CycloramaError', file: `m.${kind}` });
          refused++;
        },
      );
    }
    expect(refused).toBeGreaterThan(whole.length / 14);
  });

  it('takes the view from a mesh that holds one', async () => {
    const { layout, screen } = await withMesh('sgc', sciss);
    expect([layout.head, screen.projection.lowerLeft]).toEqual([[0, 1, 0], near([-10, -10, 10])]);
    expect((await withMesh('skyskan', MESHES.skyskan)).screen.projection.lowerLeft).toEqual(near([10, -10, -10]));
  });

  it("shades by Bourke's intensity, leaves out what is below 0, and gives a fisheye the whole screen", async () => {
    const data = '2\n2 2\n-2 -1 0 0 0.5\n2 -1 1 0 -1\n-2 1 0 1 1\n2 1 1 1 1\n';
    const { screen } = await withMesh('data', data, { projection: { type: 'FisheyeProjection' } });
    expect([...screen.correction.warp.indices]).toEqual([0, 3, 2]);
    expect(screen.correction.warp.colors[0]).toBe(0.5);
    expect(screen.projection.fills).toBe(true);
  });

  it("reads SGCT's two kinds of PFM", async () => {
    const projection = { type: 'TextureMappedProjection', fov: { hfov: 90, vfov: 90 } };
    const mapped = await withMesh(
      'pfm',
      pfm(2, 2, [
        [0.1, 0.9, 0],
        [0.8, 0.9, 0],
        [0.1, 0.3, 0],
        [0.8, 0.3, 0],
      ]),
      { projection },
    );
    expect(verticesOf(mapped.screen.correction.warp)).toEqual(
      near([0, 0, 0.1, 0.1, 1, 0, 0.8, 0.1, 0, 1, 0.1, 0.7, 1, 1, 0.8, 0.7]),
    );
    const row = (y) => [
      [0.1, y, 0],
      [0.8, y, 0],
      [9, 9, 9],
      [9, 9, 9],
    ];
    const eyes = await withMesh('pfm', pfm(4, 2, [...row(0.9), ...row(0.3)]));
    expect(verticesOf(eyes.screen.correction.warp).slice(0, 8)).toEqual(
      near([0.1, 0.1, 0.25, 0.25, 0.8, 0.1, 0.75, 0.25]),
    );
  });

  it('reads a table as a spreadsheet saves it', async () => {
    const csv = `My dome\r\nrow;column;v;u;y;x\r\n${lines((x, y, u, v) => `${v};${u};${v};${u};${y};${x}`.replaceAll('.', ','))}\r\n;;;;;`;
    expect(verticesOf((await withMesh('csv', csv)).screen.correction.warp)).toEqual(quarter.flat());
  });

  it('refuses a grid past the limit at once', () =>
    expect(withMesh('data', '2\n100000 100000\n')).rejects.toThrow(/m.data: past the limit of 2,097,152 vertices/));
});

describeWith('shared', 'the corpus', () => {
  const entries = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8')).filter(({ format }) =>
    /^(sgct|mpcdi)/.test(format),
  );

  it('has files of each kind', () => expect(new Set(entries.map(({ format }) => format)).size).toBe(4));

  it.each(entries)('$file opens', async ({ file, nodes, windows, regions }) => {
    const { layout, screens, warnings } = await openPath(shared('corpus', file));
    if (regions) expect(screens).toHaveLength(regions);
    else
      expect([new Set(layout.windows.map(({ machine }) => machine)).size, layout.windows.length]).toEqual([
        nodes,
        windows,
      ]);
    expect(warnings).not.toMatch(/left out/);
  });

  it("aims each of a cube's projectors at the cube", async () => {
    const { screens } = await openPath(shared('corpus/mpcdi/momentfactory/Cube-mapping.mpcdi.xml'));
    for (const { projection } of screens) {
      const reached = new Vector3(...turned([0, 0, -3], projection.rotation)).add(new Vector3(...projection.position));
      expect(reached.length()).toBeLessThan(0.51);
    }
  });
});
