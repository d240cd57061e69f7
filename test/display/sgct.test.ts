import { describe, expect, it } from 'vitest';
import { grey, near, open, reds, sgct, sgctXml, turned, xyz } from './samples.ts';

it('tells SGCT by keys in any case, and by no tag in a comment', async () => {
  const { masteraddress, nodes } = sgct({});
  for (const file of [{ masterAddress: masteraddress, Nodes: nodes }, `<!-- from <MPCDI> -->${sgctXml('')}`])
    expect((await open(file)).layout.windows).toMatchObject([{ size: [200, 100] }]);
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
      expect(layout.trackers).toMatchObject({ trackers, tracking });
      expect(warnings).not.toMatch(/track/i);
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
