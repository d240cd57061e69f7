import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { displayLayout } from '../../src/display/layout/check.ts';
import { desktopStereo } from '../../src/display/layout/presets.ts';
import { PRESET_NAMES } from '../../src/display/layout/shapes.ts';
import { checkShowable, withStereo } from '../../src/display/layout/stereo.ts';
import { decodeLayout, encodeLayout } from '../../src/display/layout/transfer.ts';

const front = { lowerLeft: [-1, 0, -1], lowerRight: [1, 0, -1], upperLeft: [-1, 2, -1] };
const one = (window, rest = {}) =>
  displayLayout({ windows: [{ name: 'north', projection: front, ...window }], ...rest });
const screensOf = (layout) => layout.windows.flatMap(({ screens }) => screens);
const near = (values) => values.map((value) => expect.closeTo(value, 6));
const turned = (vector, rotation) => new Vector3(...vector).applyQuaternion(new Quaternion(...rotation)).toArray();

describe('a description', () => {
  it('needs only the corners of one screen', () => {
    const layout = displayLayout({ windows: [{ projection: front }] });
    expect(layout).toMatchObject({ head: [0, 1.6, 0], eyeSeparation: 0.064, control: 'window-1', leader: null });
    expect(layout.windows).toMatchObject([{ name: 'window-1', machine: '', size: [1920, 1080], stereo: 'none' }]);
    expect(screensOf(layout)).toMatchObject([
      {
        name: 'window-1',
        viewport: [0, 0, 1, 1],
        eye: 'centre',
        tracked: true,
        projection: { type: 'plane', ...front },
      },
    ]);
  });

  it('scales the lengths that are given, and not the defaults', () => {
    const layout = one({}, { units: 'ft', head: [0, 5, 0] });
    expect(layout.head).toEqual(near([0, 1.524, 0]));
    expect(layout.eyeSeparation).toBe(0.064);
    expect(screensOf(layout)[0].projection.upperLeft).toEqual(near([-0.3048, 0.6096, -0.3048]));
    const cave = displayLayout({ units: 'cm', preset: { type: 'cave', width: 200 }, windows: [{ name: 'front' }] });
    expect(screensOf(cave)[1].projection.upperLeft).toEqual(near([-1, 3, -1]));
  });

  it("gives a window's keys to each of its screens", () => {
    const screens = [{ eye: 'left' }, { eye: 'right', correction: { gamma: 2 } }];
    expect(screensOf(one({ correction: { gain: 0.5 }, screens }))).toMatchObject([
      { name: 'north-1', eye: 'left', projection: front, correction: { gain: [0.5, 0.5, 0.5], gamma: null } },
      { name: 'north-2', eye: 'right', projection: front, correction: { gain: [0.5, 0.5, 0.5], gamma: 2 } },
    ]);
  });

  it('turns left, then up, and fits a frustum to its screen', () => {
    const [{ projection }] = screensOf(
      one({ size: [200, 100], projection: { type: 'frustum', fov: 90, yawDegrees: 90, pitchDegrees: 30 } }),
    );
    expect(turned([0, 0, -1], projection.rotation)).toEqual(near([-Math.sqrt(0.75), 0.5, 0]));
    expect([projection.left, projection.right, projection.bottom, projection.top]).toEqual(near([-2, 2, -1, 1]));
  });

  it('makes a warp of a grid', () => {
    const warp = { grid: [2, 2], positions: [0.1, 0, 0.9, 0, 0, 1, 1, 1] };
    const { uvs, indices } = screensOf(one({ correction: { warp } }))[0].correction.warp;
    expect([...uvs]).toEqual([0, 0, 1, 0, 0, 1, 1, 1]);
    expect([...indices]).toEqual([0, 1, 3, 0, 3, 2]);
  });

  it('keeps straight lines straight under a keystone', () => {
    const keystone = [0.3, 0.1, 0.8, 0, 0, 1, 1, 0.9];
    const { positions } = screensOf(one({ correction: { warp: { keystone } } }))[0].correction.warp;
    const at = (column, row) => [...positions.subarray((row * 33 + column) * 2).slice(0, 2)];
    expect([at(0, 0), at(32, 0), at(0, 32), at(32, 32)].flat()).toEqual(near(keystone));
    for (const [a, b, c] of [
      [at(0, 0), at(9, 9), at(32, 32)],
      [at(32, 0), at(20, 12), at(0, 32)],
      [at(0, 3), at(10, 8), at(30, 18)],
    ])
      expect((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).toBeCloseTo(0, 6);
    expect(() => one({ correction: { warp: { keystone: [0, 0, 1, 0, 1, 1, 0, 1] } } })).toThrow(/convex/);
  });

  it.each([
    [{ projection: { ...front, upperLeft: [3, 0, -1] } }, /windows\[0\]\.projection: the wall "north" has collinear/],
    [{ projection: { ...front, lowerRight: front.lowerLeft } }, /the wall "north" has collinear/],
    [{ projection: { ...front, upperLeft: [1, 2, -1] } }, /the wall "north" is not a rectangle.*45\.0 degrees/],
    [{ projection: { ...front, upperLeft: undefined } }, /the wall "north" lacks a corner/],
    [{ projection: undefined }, /the wall "north" has no projection/],
    [{ projection: { type: 'frustum', left: 1, right: 0 } }, /the wall "north" has an empty field of view/],
    [{ projection: { ...front, upperleft: 1 } }, /there is no "upperleft". Did you mean "upperLeft"/],
    [{ sterio: 'none' }, /windows\[0\]: there is no "sterio". Did you mean "stereo"/],
    [{ size: [0, 10] }, /windows\[0\]\.size: \[0, 10\] is not valid/],
    [{ viewport: [0.5, 0, 1, 1] }, /viewport/],
    [{ screens: [{ name: 'a' }, { name: 'a' }] }, /two screens are named "a"/],
    [{ screens: Array(2000).fill({}) }, /past the limit of 1,024 screens/],
    [{ correction: { warp: 'a.data' } }, /loadDisplay/],
    [{ correction: { warp: { grid: [1e6, 1e6], positions: [] } } }, /past the limit/],
    [{ correction: { warp: { positions: [0, 0], uvs: [0, 0], indices: [0, 0, 1] } } }, /warp\.indices/],
    [{ correction: { blend: { width: 2, height: 2, data: new Uint8Array(4) } } }, /blend\.data/],
  ])('refuses %j', (window, message) => expect(() => one(window)).toThrow(message));

  it('refuses what names nothing', () => {
    expect(() => one({}, { control: 'nort' })).toThrow(/control: no window is named "nort". Did you mean "north"/);
    expect(() => one({}, { version: 2, novelty: 1 })).toThrow(/version: 2 is not valid/);
    expect(() => displayLayout({})).toThrow(/at least one window/);
    expect(() => displayLayout('cave7')).toThrow(/one of wall, tiled-wall/);
    expect(() => displayLayout({ preset: 'cave', windows: [{ name: 'lef' }] })).toThrow(/Did you mean "left"/);
  });
});

describe('presets', () => {
  it.each(PRESET_NAMES)('%s is its own description, and survives as bytes', (name) => {
    const layout = displayLayout(name);
    expect(displayLayout(layout)).toEqual(layout);
    expect(decodeLayout(encodeLayout(layout))).toEqual(layout);
  });

  it('carry meshes and masks as bytes', () => {
    const warp = { grid: [2, 2], positions: [0.1, 0, 0.9, 0, 0, 1, 1, 1] };
    const layout = one({ correction: { warp, blend: { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) } } });
    expect(decodeLayout(encodeLayout(layout))).toEqual(layout);
  });

  it('close a CAVE of six sides around the head, with the floor at 0', () => {
    const layout = displayLayout({ preset: { type: 'cave', sides: 6, width: 4, height: 3, depth: 2 } });
    const corners = new Map();
    for (const { projection } of screensOf(layout)) {
      const [a, b, c] = ['lowerLeft', 'lowerRight', 'upperLeft'].map((key) => new Vector3(...projection[key]));
      const normal = b.clone().sub(a).cross(c.clone().sub(a));
      expect(normal.dot(new Vector3(...layout.head).sub(a))).toBeGreaterThan(0);
      for (const corner of [a, b, c, b.clone().add(c).sub(a)]) {
        expect([Math.abs(corner.x), Math.abs(corner.y - 1.5), Math.abs(corner.z)]).toEqual([2, 1.5, 1]);
        corners.set(`${corner.toArray()}`, (corners.get(`${corner.toArray()}`) ?? 0) + 1);
      }
    }
    expect([...corners.values()]).toEqual(Array(8).fill(3));
    expect(layout).toMatchObject({ follow: 'rig', control: 'front' });
    const names = (preset) => displayLayout(preset).windows.map(({ name }) => name);
    expect([names('cave3'), names('cave4'), names('l')]).toEqual([
      ['left', 'front', 'right'],
      ['left', 'front', 'right', 'floor'],
      ['front', 'floor'],
    ]);
  });

  it('leave room for bezels, and fade overlaps', () => {
    const tiles = (more) =>
      screensOf(displayLayout({ preset: { type: 'tiled-wall', columns: 2, rows: 2, width: 1, height: 1, ...more } }));
    const [a, b, c] = tiles({ bezel: 0.01 }).map(({ projection }) => projection);
    expect([a.lowerRight[0], b.lowerLeft[0], a.lowerLeft[1] - c.upperLeft[1]]).toEqual(near([-0.01, 0.01, 0.02]));
    const lapped = tiles({ overlap: 0.2, oneWindow: true });
    expect([lapped[0].projection.lowerRight[0], lapped[1].projection.lowerLeft[0]]).toEqual(near([0.1, -0.1]));
    expect(lapped[0]).toMatchObject({ viewport: [0, 0, 0.5, 0.5], correction: { overlap: [0, 0.2, 0.2, 0] } });
    expect(lapped[3]).toMatchObject({ viewport: [0.5, 0.5, 0.5, 0.5], correction: { overlap: [0.2, 0, 0, 0.2] } });
  });

  it("aim a dome's middle at the zenith, less its tilt, with the front at the bottom", () => {
    const { rotation } = screensOf(displayLayout({ preset: { type: 'dome', tiltDegrees: 30 } }))[0].projection;
    expect(turned([0, 0, -1], rotation)).toEqual(near([0, Math.sqrt(0.75), -0.5]));
    expect(turned([0, -1, 0], rotation)).toEqual(near([0, -0.5, -Math.sqrt(0.75)]));
  });

  it('take machines and corrections by name, and further windows', () => {
    const { windows } = displayLayout({
      preset: { type: 'tiled-wall', columns: 2, rows: 1, overlap: 0.12 },
      windows: [
        { name: 'r1c2', machine: 'pc2', correction: { gain: 0.9 } },
        { name: 'desk', projection: { type: 'frustum' } },
      ],
    });
    expect(windows.map(({ name, machine }) => [name, machine])).toEqual([
      ['r1c1', ''],
      ['r1c2', 'pc2'],
      ['desk', ''],
    ]);
    expect(windows[1].screens[0].correction).toMatchObject({ gain: [0.9, 0.9, 0.9], overlap: near([0.1, 0, 0, 0]) });
  });

  it("fill the camera's view on a desk, at any scale", () => {
    for (const focus of [1e-7, 3, 1e8]) {
      const layout = desktopStereo({ mode: 'side-by-side', aspect: 2, fov: 90, focus });
      expect(screensOf(layout)[0].projection.upperLeft.map((value) => value / focus)).toEqual(near([-2, 1, -1]));
      expect(layout).toMatchObject({ head: [0, 0, 0], windows: [{ stereo: 'side-by-side' }] });
      expect(layout.eyeSeparation / focus).toBeCloseTo(1 / 30);
    }
  });
});

describe('stereo', () => {
  const lab = displayLayout({
    control: 'wall',
    windows: [
      { name: 'desk', projection: front },
      { name: 'wall', projection: front, stereo: 'active', machine: 'pc', size: [100, 50], position: [10, 5] },
    ],
  });

  it('refuses active stereo, naming the choices', () => {
    expect(() => checkShowable(lab.windows)).toThrow(
      /"wall" asks for active stereo, but browsers have no quad buffer.*side-by-side, top-bottom, interleaved, anaglyph, windows/,
    );
    expect(() => checkShowable(withStereo(lab, { swapEyes: true }).windows)).toThrow(/quad buffer/);
  });

  it('changes the windows that have stereo, or else all', () => {
    const modes = (layout, stereo) => withStereo(layout, { stereo }).windows.map((window) => window.stereo);
    expect(modes(lab, 'anaglyph')).toEqual(['none', 'anaglyph']);
    expect(modes(lab, 'none')).toEqual(['none', 'none']);
    expect(modes(displayLayout('l'), 'top-bottom')).toEqual(['top-bottom', 'top-bottom']);
    expect(() => modes(lab, 'active')).toThrow(/one of none, side-by-side/);
  });

  it('gives each eye a window', () => {
    const split = withStereo(lab, { stereo: 'windows' });
    expect(split.control).toBe('wall-left-eye');
    expect(split.windows.slice(1)).toMatchObject([
      { name: 'wall-left-eye', stereo: 'none', position: [10, 5], screens: [{ eye: 'left' }] },
      { name: 'wall-right-eye', stereo: 'none', position: [110, 5], screens: [{ eye: 'right' }] },
    ]);
    expect(screensOf(withStereo(split, { stereo: 'none' })).map(({ eye }) => eye)).toEqual(Array(3).fill('centre'));
    expect(() => withStereo(one({ stereo: 'windows' }), { stereo: 'anaglyph' })).toThrow(/screens of its own/);
  });

  it('swaps eyes, and swaps them back', () => {
    const eyes = (layout) => screensOf(layout).map(({ eye }) => eye);
    const crossed = one({ stereo: 'windows', swapEyes: true, monitor: 0 });
    expect(eyes(crossed)).toEqual(['right', 'left']);
    expect(crossed.windows.map(({ monitor }) => monitor)).toEqual([0, 1]);
    expect(eyes(withStereo(crossed, { swapEyes: true }))).toEqual(['left', 'right']);
    expect(withStereo(one({ stereo: 'anaglyph' }), { swapEyes: true }).windows[0].swapEyes).toBe(true);
  });
});
