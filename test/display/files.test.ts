import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { loadDisplay } from '../../src/display/layout/load.ts';
import { folderWith } from '../support/command.ts';
import { describeWith, PROJECT, shared } from '../support/needs.ts';

const near = (values, digits = 5) => [...values].map((value) => expect.closeTo(value, digits));
const turned = (vector, rotation) => new Vector3(...vector).applyQuaternion(new Quaternion(...rotation)).toArray();
const utf8 = (text) => new TextEncoder().encode(text);
const grey = (...values) => encode({ width: values.length, height: 1, channels: 1, data: Uint8Array.from(values) });
const reds = ({ data }) => [...data.filter((_, i) => i % 4 === 0)];
const pfm = (columns, rows, points) =>
  Buffer.concat([utf8(`PF\n${columns} ${rows}\n-1.0\n`), new Uint8Array(Float32Array.from(points.flat()).buffer)]);

async function openPath(input, options) {
  const engine = await createEngine();
  const warnings = [];
  engine.reporter.listen(({ message }) => warnings.push(message));
  const layout = await loadDisplay(engine, input, options).finally(() => engine.dispose());
  const screens = layout.windows.flatMap((window) => window.screens);
  return { layout, screens, screen: screens[0], warnings: warnings.join('\n') };
}

/** The file's name says nothing of its format. */
function open(content, others = {}, options = {}) {
  const main = typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
  return openPath(join(folderWith({ 'lab/main': main, ...others }), 'lab/main'), options);
}

const front = { lowerLeft: [-1, 0, -1], lowerRight: [1, 0, -1], upperLeft: [-1, 2, -1] };
const ours = (window) => ({ version: 1, windows: [{ name: 'north', size: [200, 100], projection: front, ...window }] });
const xyz = (x, y, z) => ({ x, y, z });
const sgct = (viewport, window = {}, rest = {}) => ({
  masteraddress: 'first',
  nodes: [{ address: 'first', windows: [{ size: { x: 200, y: 100 }, viewports: [viewport], ...window }] }],
  ...rest,
});
const sgctXml = (viewport, rest = '') =>
  `<Cluster masterAddress="a"><Node ip="a"><Window><Size x="200" y="100"/><Viewport>${viewport}</Viewport></Window></Node>${rest}</Cluster>`;

it('tells SGCT by keys in any case, and by no tag in a comment', async () => {
  const { masteraddress, nodes } = sgct({});
  for (const file of [{ masterAddress: masteraddress, Nodes: nodes }, `<!-- from <MPCDI> -->${sgctXml('')}`])
    expect((await open(file)).layout.windows).toMatchObject([{ size: [200, 100] }]);
});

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

describe('SGCT', () => {
  const planar = (more) => ({ projection: { type: 'PlanarProjection', fov: { hfov: 90, vfov: 90 }, ...more } });
  const middle = ({ lowerRight, upperLeft }) => lowerRight.map((value, i) => (value + upperLeft[i]) / 2);

  it('turns right, then up, then clockwise, at 10 m from the origin', async () => {
    const { screen, layout } = await open(sgct(planar({ orientation: { yaw: 90, pitch: 30, roll: 0 } })));
    expect(middle(screen.projection)).toEqual(near([10 * Math.sqrt(0.75), 5, 0]));
    expect(layout).toMatchObject({ head: [0, 0, 0], eyeSeparation: 0.06, leader: { address: 'first' } });
    const rolled = await open(
      sgct(planar({ orientation: { yaw: 0, pitch: 0, roll: 90 }, distance: 2, offset: xyz(0, 5, 0) })),
    );
    expect(rolled.screen.projection.upperLeft).toEqual(near([2, 7, -2]));
  });

  it('reads the same from XML, by each way of writing a turn', async () => {
    const fov = '<FOV left="10" right="20" down="-5" up="30" distance="3"/>';
    const plane = async (turn) =>
      (await open(sgctXml(`<PlanarProjection>${fov}<Orientation ${turn}/></PlanarProjection>`))).screen.projection;
    const tan = (degrees) => 3 * Math.tan((degrees * Math.PI) / 180);
    for (const turn of ['heading="90"', 'y="-90"', 'x="0" y="-0.70710678" z="0" w="0.70710678"'])
      expect(await plane(turn)).toMatchObject({
        lowerLeft: near([3, tan(5), -tan(10)]),
        lowerRight: near([3, tan(5), tan(20)]),
      });
    // About X, then about the turned Y.
    expect((await plane('x="90" y="90"')).lowerLeft).toEqual(near([-3, -tan(10), tan(5)]));
  });

  it('counts viewports from the bottom left, and tracks only those that say so', async () => {
    const { screen } = await open(sgct({ pos: { x: 0.5, y: 0 }, size: { x: 0.5, y: 0.25 }, eye: 'right' }));
    expect(screen).toMatchObject({ viewport: [0.5, 0.75, 0.5, 0.25], eye: 'right', tracked: false });
    expect((await open(sgct({ tracked: true }))).screen.tracked).toBe(true);
  });

  it("undoes the scene's turn, offset and scale", async () => {
    const scene = '<Scene><Orientation yaw="90"/><Offset x="0" y="-2" z="0"/><Scale value="2"/></Scene>';
    const { layout, screen } = await open(
      sgctXml('', `${scene}<User eyeSeparation="0.08"><Pos x="0" y="0" z="4"/></User>`),
    );
    expect([layout.head, layout.eyeSeparation]).toEqual([near([2, 1, 0]), expect.closeTo(0.04)]);
    expect(middle(screen.projection)).toEqual(near([-1, 1, 0]));
  });

  it.each([
    ['side_by_side_inverted', 'side-by-side', true],
    ['top_bottom', 'top-bottom', false],
    ['vertical_interlaced', 'interleaved', true],
    ['vertical_interlaced_inverted', 'interleaved', false],
    ['anaglyph_red_cyan', 'anaglyph', false],
    ['quadbuffer', 'active', false],
  ])('shows %s as %s', async (written, stereo, swapEyes) => {
    expect((await open(sgct({}, { stereo: written }))).layout.windows[0]).toMatchObject({ stereo, swapEyes });
  });

  it('never takes stereo that it cannot show for mono', async () => {
    const file = sgct({}, { stereo: 'checkerboard' });
    await expect(open(file)).rejects.toThrow(/windows\[0\]\.stereo: checkerboard stereo is unsupported.*side-by-side/);
    expect((await open(file, {}, { stereo: 'top-bottom' })).layout.windows[0].stereo).toBe('top-bottom');
    await expect(open(sgct({}, { stereo: 'sidebyside' }))).rejects.toThrow(/"sidebyside" is not valid/);
    expect((await open(sgct({}, { stereo: 'anaglyph_amber_blue' }))).warnings).toMatch(/red and cyan/);
  });

  it('aims domes, cylinders and spheres', async () => {
    const of = async (projection) => (await open(sgct({ projection }))).screen.projection;
    const dome = await of({
      type: 'FisheyeProjection',
      tilt: 30,
      fov: 200,
      crop: { left: 0, right: 0, bottom: 0.1, top: 0.2 },
    });
    expect(turned([0, 0, -1], dome.rotation)).toEqual(near([0, Math.sqrt(0.75), -0.5]));
    expect(dome).toMatchObject({ fov: 200, crop: [0, 0, 0.1, 0.2], fills: false, background: [0.3, 0.3, 0.3] });
    const ring = await of({ type: 'CylindricalProjection', rotation: 45, radius: 2, heightoffset: -0.5 });
    expect(ring).toMatchObject({ centre: [0, 0, 0], radius: 2, height: 2, arc: 360 });
    expect(turned([0, 0, -1], ring.rotation)).toEqual(near([-1, 0, 0]));
    const sphere = await of({ type: 'EquirectangularProjection' });
    expect(turned([0, 0, -1], sphere.rotation)).toEqual(near([Math.SQRT1_2, 0, -Math.SQRT1_2]));
  });

  it('makes four screens of a spherical mirror', async () => {
    const geometry = { bottom: 'a.obj', left: 'a.obj', right: 'a.obj', top: 'a.obj' };
    const obj = 'v -2 1 0\nv 2 1 0\nv 0 0 0\nvt 0 1\nvt 1 1\nvt 0 0\nf 1 2 3\n';
    const { screens } = await open(sgct({ projection: { type: 'SphericalMirrorProjection', tilt: 45, geometry } }), {
      'lab/a.obj': obj,
    });
    expect(screens.flatMap(({ projection }) => turned([0, 0, -1], projection.rotation))).toEqual(
      near([0, 0, -1, -1, 0, 0, 1, 0, 0, 0, 1, 0]),
    );
    expect([...screens[0].correction.warp.positions]).toEqual([0, 0, 1, 0, 0.5, 0.5]);
  });

  it('multiplies by both masks, and mirrors a window', async () => {
    const masks = { 'lab/a.png': grey(255, 102), 'lab/b.png': grey(128) };
    const { correction } = (await open(sgct({ blendmask: 'a.png', blacklevelmask: 'b.png' }, { mirrorx: true }), masks))
      .screen;
    expect(reds(correction.blend)).toEqual([51, 128]);
    expect([...correction.warp.uvs]).toEqual([1, 0, 0, 0, 1, 1, 0, 1]);
  });

  it('names each key that it ignores, and each part that it leaves out', async () => {
    const file = sgct(
      { overlay: 'a.png' },
      { msaa: 4, novelty: { deep: 1 } },
      { users: [{ name: 'a' }, { name: 'b' }] },
    );
    file.nodes.push({
      address: 'second',
      windows: [{ hidden: true }, { viewports: [{ projection: { type: 'CubemapProjection' } }, {}] }],
    });
    const { layout, warnings } = await open(file);
    expect(layout.windows.map(({ name, machine }) => [name, machine])).toEqual([
      ['node0', ''],
      ['node1-window1', 'second'],
    ]);
    expect(
      warnings
        .replace(/^.*main: /gm, '')
        .split('\n')
        .sort(),
    ).toEqual([
      'nodes[0].windows[0].msaa is ignored',
      'nodes[0].windows[0].novelty.deep is ignored',
      'nodes[0].windows[0].viewports[0].overlay is ignored',
      'nodes[1].windows[0] is left out, since it is hidden',
      'nodes[1].windows[1].viewports[0]: "CubemapProjection" is unsupported, so the viewport is left out',
      'users[1].name is ignored',
    ]);
  });

  it('keeps trackers as its JSON has them, from XML too', async () => {
    const trackers = [
      {
        name: '7',
        scale: 0.01,
        offset: xyz(1, 2, 3),
        devices: [{ name: 'Head', sensors: [{ id: 0, vrpnaddress: 'T@h' }] }],
      },
    ];
    const tracking = { tracker: '7', device: 'Head' };
    const xml = `<Tracker name="7"><Scale value="0.01"/><Offset x="1" y="2" z="3"/><Device name="Head"><Sensor id="0" vrpnAddress="T@h"/></Device></Tracker>
      <User><Tracking tracker="7" device="Head"/></User>`;
    for (const file of [sgct({}, {}, { trackers, users: [{ tracking }] }), sgctXml('', xml)]) {
      const { layout, warnings } = await open(file);
      expect(layout.trackers).toEqual({ trackers, tracking });
      expect(warnings).toMatch(/trackers are kept in the layout, but are not used/);
    }
  });

  it("names the wall, and the file's own place", async () => {
    const line = [0, 1, 2].map((x) => `<Pos x="${x}" y="0" z="0"/>`).join('');
    await expect(
      open(sgctXml(`<Viewplane>${line}</Viewplane>`).replace('<Window', '<Window name="East"')),
    ).rejects.toThrow(/main: Node\.Window\.Viewport: the wall "East" has collinear corners/);
    await expect(open(sgctXml('<Pos x="0,5" y="0"/>'))).rejects.toThrow(
      /Viewport\.Pos\.x: "0,5" is not valid. Give a number/,
    );
    await expect(open(sgct({}, { size: { x: 0, y: 1 } }))).rejects.toThrow(/nodes\[0\]\.windows\[0\], its size/);
    await expect(open(sgctXml('').slice(0, -12))).rejects.toThrow(/cut off/);
  });
});

describe('MPCDI', () => {
  const tags = (values) =>
    Object.entries(values)
      .map(([key, value]) => `<${key}>${value}</${key}>`)
      .join('');
  const frustum = `<frustum>${tags({ yaw: 90, pitch: 0, roll: 0, leftAngle: -45, rightAngle: 30, downAngle: -10, upAngle: 45 })}</frustum>`;
  const mpcdi = (profile, region, files = '') =>
    `<MPCDI profile="${profile}"><display><buffer id="b" Xresolution="400" Yresolution="200">
      <region id="p" x="0.5" y="0" xsize="0.5" ysize="0.5" Xresolution="200" Yresolution="100">${region}</region>
    </buffer></display><files><fileset region="p">${files}</fileset></files></MPCDI>`;
  const archive = (xml, files) => zipSync({ 'mpcdi.xml': utf8(xml), ...files });
  const warpFile = (more = {}) => `<geometryWarpFile>${tags({ path: 'w.pfm', ...more })}</geometryWarpFile>`;

  it('reads a frustum, a warp and both maps from an archive', async () => {
    const maps = `<alphaMap>${tags({ path: 'a.png', gammaEmbedded: 1 })}</alphaMap><betaMap>${tags({ path: 'b.png' })}</betaMap>`;
    const points = [
      [0.1, 0.2, 0],
      [0.9, 0.2, 0],
      [0.1, 0.8, 0],
      [0.9, 0.8, 0],
    ];
    const files = { 'w.pfm': pfm(2, 2, points), 'a.png': grey(128), 'b.png': grey(9) };
    const { layout, screen, warnings } = await open(
      archive(mpcdi('3d', frustum, `${warpFile()}${maps}<distortionMap>${tags({ path: 'd' })}</distortionMap>`), files),
    );
    expect(layout.windows).toMatchObject([{ name: 'p', size: [200, 100], position: [200, 0] }]);
    expect(turned([0, 0, -1], screen.projection.rotation)).toEqual(near([1, 0, 0]));
    expect([screen.projection.left, screen.projection.right]).toEqual(near([-1, Math.sqrt(1 / 3)]));
    const { warp, blend, blackMask, blackLevel } = screen.correction;
    expect([[...warp.positions], [...warp.uvs]]).toEqual([
      [0, 0, 1, 0, 0, 1, 1, 1],
      near(points.flatMap((point) => point.slice(0, 2))),
    ]);
    // Half the light is this much signal at a gamma of 2.2.
    expect([reds(blend), reds(blackMask), blackLevel]).toEqual([[186], [9], [1, 1, 1]]);
    expect(warnings).toMatch(/^[^\n]*mpcdi.xml: files.fileset.distortionMap.path is ignored$/);
  });

  it('refuses an angle that no frustum has', async () => {
    const file = mpcdi('3d', frustum.replace('>30<', '>200<'));
    await expect(open(file)).rejects.toThrow(/region.frustum: 200 is not valid.*less than 90 degrees/);
  });

  it("takes a warp about 0 for SGCT's moves", async () => {
    const { screen } = await open(
      archive(mpcdi('3d', frustum, warpFile()), { 'w.pfm': pfm(2, 2, Array(4).fill([0.1, 0.05, Number.NaN])) }),
    );
    expect([...screen.correction.warp.positions].slice(0, 4)).toEqual(near([0.1, -0.05, 1.1, -0.05]));
  });

  it('makes a wall of the 2d profile, and says so', async () => {
    const { screen, warnings } = await open(mpcdi('2d', ''));
    expect(screen.projection).toMatchObject({
      lowerLeft: [0, 0, -2],
      lowerRight: [1.6, 0, -2],
      upperLeft: [0, 0.8, -2],
    });
    expect(warnings).toMatch(/has no geometry/);
  });

  it('fits a view to the surface of the a3 profile', async () => {
    const points = [
      [100, 260, -200],
      [300, 250, -100],
      [100, 60, -220],
      [300, 70, -100],
    ];
    const xml = mpcdi('a3', '', warpFile({ geometricUnit: 'cm', originOf3DData: 'floorCenter' }));
    const { layout, screen } = await open(archive(xml, { 'w.pfm': pfm(2, 2, points) }));
    const { left, right, bottom, top, rotation } = screen.projection;
    const { uvs } = screen.correction.warp;
    for (const [i, point] of points.entries()) {
      const shown = turned([left + uvs[2 * i] * (right - left), top - uvs[2 * i + 1] * (top - bottom), -1], rotation);
      const lit = new Vector3(...point).divideScalar(100).sub(new Vector3(...layout.head));
      expect(lit.angleTo(new Vector3(...shown))).toBeLessThan(1e-5);
    }
    expect(layout.head).toEqual([0, 1.6, 0]);
  });

  it('draws a shader lamp from the projector, in any axes', async () => {
    const zUp = {
      posx: 100,
      posy: 200,
      posz: 300,
      pitchx: 1,
      pitchy: 0,
      pitchz: 0,
      yawx: 0,
      yawy: 0,
      yawz: -1,
      rollx: 0,
      rolly: 1,
      rollz: 0,
    };
    const { screen } = await open(
      mpcdi('sl', `${frustum}<coordinateFrame>${tags(zUp)}</coordinateFrame>`, warpFile({ geometricUnit: 'cm' })),
    );
    expect(screen.projection.position).toEqual(near([1, 3, -2]));
  });

  it('gives an SGCT window its viewports', async () => {
    const xml = '<Cluster masterAddress="a"><Node address="a"><Window mpcdi="x.mpcdi"/></Node></Cluster>';
    const { layout } = await open(xml, { 'lab/x.mpcdi': archive(mpcdi('3d', frustum)) });
    expect(layout.windows).toMatchObject([
      { size: [400, 200], screens: [{ name: 'p', viewport: [0.5, 0.5, 0.5, 0.5] }] },
    ]);
  });

  it('says what is wrong', async () => {
    await expect(open(mpcdi('3d', ''))).rejects.toThrow(/display.buffer.region: "frustum" is missing/);
    await expect(open(mpcdi('4d', ''))).rejects.toThrow(/profile: "4d" is not valid/);
    await expect(open(zipSync({ 'a.txt': utf8('a') }))).rejects.toThrow(/holds no mpcdi.xml/);
    await expect(open(archive(mpcdi('3d', frustum, warpFile()), { 'w.pfm': pfm(9, 9, [[0, 0, 0]]) }))).rejects.toThrow(
      /w.pfm: .*cut off/,
    );
  });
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
