import { zipSync } from 'fflate';
import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { grey, near, open, pfm, reds, turned, utf8 } from './samples.ts';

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
