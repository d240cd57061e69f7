import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';
import { Picture } from '../support/pixels.ts';

const minus = (a, b) => a.map((value, i) => value - b[i]);
const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** Where the line from the eye to a point meets a wall, as pixels of the box that shows the wall. */
function project({ lowerLeft, lowerRight, upperLeft }, eye, point, { x, y, width, height }) {
  const [across, up] = [minus(lowerRight, lowerLeft), minus(upperLeft, lowerLeft)];
  const [normal, ray] = [cross(across, up), minus(point, eye)];
  const hit = minus(plus(eye, ray, dot(minus(lowerLeft, eye), normal) / dot(ray, normal)), lowerLeft);
  return [x + (width * dot(hit, across)) / dot(across, across), y + height * (1 - dot(hit, up) / dot(up, up))];
}

const COLOURS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0],
];

/** Each marker is a square that lies parallel to its wall, so that the middle of its picture is the picture of its middle. */
function sceneOf(markers, side) {
  const squares = markers.map(({ at, wall }, index) => {
    const [across, up] = [wall.lowerRight, wall.upperLeft]
      .map((end) => minus(end, wall.lowerLeft))
      .map((edge) => edge.map((value) => (value * side) / 2 / Math.hypot(...edge)));
    const positions = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].flatMap(([s, t]) => plus(plus(at, across, s), up, t));
    return { positions, color: COLOURS[index] };
  });
  return `import { Environment, geometry, Mesh, material } from 'cyclorama';
    export default async ({ world }) => {
      world.spawn({}, Environment({ background: 'black', toneMapping: 'none' }));
      for (const { positions, color } of ${JSON.stringify(squares)}) {
        const shape = geometry({ positions: new Float64Array(positions), indices: new Uint32Array([0, 1, 2, 0, 2, 3]) });
        world.spawn({}, Mesh({ geometry: shape, material: material({ color, unlit: true }) }));
      }
    };`;
}

function centreOf(picture, index, { x, y, width, height }) {
  const sums = [0, 0, 0];
  for (let row = Math.round(y); row < y + height - 0.5; row++) {
    for (let column = Math.round(x); column < x + width - 0.5; column++) {
      const colour = picture.at(column, row);
      if (!colour.every((value, i) => value > 40 === COLOURS[index][i] > 0)) continue;
      const light = (Math.max(...colour) / 255) ** 2.2;
      for (const [i, value] of [column + 0.5, row + 0.5, 1].entries()) sums[i] += value * light;
    }
  }
  return [sums[0] / sums[2], sums[1] / sums[2]];
}

function expectAt(found, wanted) {
  expect(Math.hypot(...minus(found, wanted)), `${found} for ${wanted}`).toBeLessThan(1);
}

async function render(folder, ...args) {
  const { status, stdout, stderr } = await cyclorama(folder, [
    'render',
    'scene.js',
    '-o',
    'out.png',
    '--json',
    ...args,
  ]);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr, picture: new Picture(readFileSync(join(folder, 'out.png'))) };
}

const WALLS = {
  front: { lowerLeft: [-1.5, 0, -1.5], lowerRight: [1.5, 0, -1.5], upperLeft: [-1.5, 2.5, -1.5] },
  left: { lowerLeft: [-1.5, 0, 1.5], lowerRight: [-1.5, 0, -1.5], upperLeft: [-1.5, 2.5, 1.5] },
  wing: { lowerLeft: [1.5, 0, -1.5], lowerRight: [3.3, 0, 0.9], upperLeft: [1.5, 2.5, -1.5] },
  floor: { lowerLeft: [-1.5, 0, 1.5], lowerRight: [1.5, 0, 1.5], upperLeft: [-1.5, 0, -1.5] },
};
const SIZES = { front: [180, 150], left: [120, 100], wing: [150, 125], floor: [160, 160] };
const MARKERS = [
  [0.4, 1.7, -3],
  [-2.5, 1.1, 0.2],
  [3.6, 1.2, -1],
  [-0.2, -0.8, 0.1],
].map((at, i) => ({ at, wall: Object.values(WALLS)[i] }));
const lab = (more = {}) =>
  JSON.stringify({
    version: 1,
    eyeSeparation: 0.3,
    follow: 'rig',
    windows: Object.entries(WALLS).map(([name, projection]) => ({ name, size: SIZES[name], projection })),
    ...more,
  });
const labFolder = (more, markers = MARKERS) => folderWith({ 'scene.js': sceneOf(markers, 0.3), 'lab.json': lab(more) });

test.each([[undefined], [[0.7, 1.2, 0.5]], [[-0.6, 1.9, -0.6]]])(
  'markers land on each wall from the head %j',
  async (head) => {
    const { picture, windows, width, height } = await render(
      labFolder(),
      '--display',
      'lab.json',
      ...(head ? ['--head', `${head}`] : []),
    );
    expect([width, height, picture.width, picture.height]).toEqual([610, 160, 610, 160]);
    expect(windows.map(Object.values)).toEqual([
      ['front', 0, 0, 180, 150],
      ['left', 180, 0, 120, 100],
      ['wing', 300, 0, 150, 125],
      ['floor', 450, 0, 160, 160],
    ]);
    for (const [index, { at, wall }] of MARKERS.entries())
      expectAt(centreOf(picture, index, windows[index]), project(wall, head ?? [0, 1.6, 0], at, windows[index]));
  },
);

test('--eye moves the room and --target turns it, level', async () => {
  // The room faces east, far from the origin.
  const inWorld = ([x, y, z]) => [5000 - z, 20 + y, x - 300];
  const moved = MARKERS.map(({ at, wall }) => ({
    at: inWorld(at),
    wall: Object.fromEntries(Object.entries(wall).map(([key, corner]) => [key, inWorld(corner)])),
  }));
  const { picture, windows } = await render(
    labFolder({}, moved),
    ...'--display lab.json --eye 5000,20,-300 --target 5010,25,-300 --head 0.3,1.5,0'.split(' '),
  );
  for (const [index, { at, wall }] of MARKERS.entries())
    expectAt(centreOf(picture, index, windows[index]), project(wall, [0.3, 1.5, 0], at, windows[index]));
});

test('disparity is the separation times the depth behind the wall, over the distance from the eye', async () => {
  const markers = [
    [-1, 2, -6],
    [0, 1, -1.5],
    [0.3, 1.7, -1],
  ].map((at) => ({ at, wall: WALLS.front }));
  const folder = labFolder({ windows: [{ size: [480, 120], stereo: 'active', projection: WALLS.front }] }, markers);
  const halves = [0, 240].map((x) => ({ x, y: 0, width: 240, height: 120 }));
  const { picture } = await render(folder, '--display', 'lab.json', '--stereo', 'side-by-side');
  const swapped = await render(folder, '--display', 'lab.json', '--stereo', 'windows', '--swap-eyes');
  for (const [index, { at }] of markers.entries()) {
    const metres = (0.3 * (-at[2] - 1.5)) / -at[2];
    const [left, right] = halves.map((half) => centreOf(picture, index, half));
    expectAt([right[0] - 240 - left[0], right[1] - left[1]], [(metres * 240) / 3, 0]);
    expectAt(left, project(WALLS.front, [-0.15, 1.6, 0], at, halves[0]));
    const [first, second] = swapped.windows.map((place) => centreOf(swapped.picture, index, place));
    expectAt([first[0] - (second[0] - 480), first[1] - second[1]], [(metres * 480) / 3, 0]);
  }
});

test("--stereo alone draws the camera's picture for two eyes, with the target in the glass", async () => {
  const markers = [
    [0, 0, -3],
    [1, 1, -30],
  ].map((at) => ({ at, wall: WALLS.front }));
  const folder = folderWith({ 'scene.js': sceneOf(markers, 0.8) });
  const { picture } = await render(
    folder,
    ...'--stereo top-bottom --size 600x200 --fov 20 --eye 0,0,0 --target 0,0,-3'.split(' '),
  );
  for (const y of [0, 100]) expectAt(centreOf(picture, 0, { x: 0, y, width: 600, height: 100 }), [300, y + 50]);
});

test('the test pattern takes the place of the scene, and no address in the file is contacted', async () => {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const windows = [
    {
      machine: '127.0.0.1',
      size: [160, 120],
      projection: WALLS.front,
      correction: { blend: `http://127.0.0.1:${port}/a.png` },
    },
  ];
  const folder = labFolder({ windows, leader: { address: '127.0.0.1', port } });
  const { picture, trianglesDrawn, warnings, stderr } = await render(folder, '--display', 'lab.json', '--test-pattern');
  expect(trianglesDrawn).toBe(0);
  expect(picture.share((colour) => Math.max(...colour) > 100)).toBeGreaterThan(0.02);
  expect(warnings).toEqual([expect.stringMatching(/^lab.json: .* is on the network/)]);
  expect(stderr).toBe(`warning: ${warnings[0]}\n`);
  expect(connections).toBe(0);
});

test('--size and --fov are not used with a display, and a warning says so', async () => {
  const folder = labFolder({ windows: [{ size: [40, 30], projection: WALLS.front }] });
  const { width, height, warnings } = await render(folder, ...'--display lab.json --size 10x10 --fov 5'.split(' '));
  expect([width, height]).toEqual([40, 30]);
  expect(warnings).toEqual([/^--size is not used/, /^--fov is not used/].map((text) => expect.stringMatching(text)));
});

test.each([
  ['--display lab.json --head -2,1.6,0', /lab.json: the head at -2, 1.6, 0 is behind the wall "left"/],
  ['--display line.json', /line.json: windows\[0\].projection: the wall "north" has collinear corners/],
  ['--display active.json', /active.json: .*no quad buffer.*side-by-side, top-bottom, interleaved, anaglyph, windows/],
  ['--display huge.json', /huge.json: the window "window-1" is past the limit of 8192/],
  ['--display cave7', /cave7: no such display file.*cave6/],
  ['--display cave4 --head 0,-1,0', /behind the wall "floor"/],
  ['--head 0,1,0', /--head needs a display/],
  ['--swap-eyes', /--swap-eyes needs two eyes/],
])('%s fails in one line', async (flags, message) => {
  const folder = folderWith({
    'scene.js': sceneOf([], 1),
    'lab.json': lab(),
    'active.json': lab({ stereo: 'active' }),
    'huge.json': lab({ windows: [{ size: [9000, 10], projection: WALLS.front }] }),
    'line.json': lab({ windows: [{ name: 'north', projection: { ...WALLS.front, upperLeft: [9, 0, -1.5] } }] }),
  });
  const { status, stdout, stderr } = await cyclorama(folder, `render scene.js -o out.png ${flags}`);
  expect([status, stdout, stderr.trim().split('\n').length]).toEqual([1, '', 1]);
  expect(stderr).toMatch(message);
});

describeWith('shared', "SGCT's own files", () => {
  const config = (name) => shared('corpus/sgct/sgct/config', name);

  test('a plane by its corners is seen from --head', async () => {
    const wall = { lowerLeft: [-1.778, -1, 0], lowerRight: [1.778, -1, 0], upperLeft: [-1.778, 1, 0] };
    const [at, head] = [
      [0.5, 0.3, -2],
      [-0.8, 0.4, 2.5],
    ];
    const folder = folderWith({ 'scene.js': sceneOf([{ at, wall }], 0.1) });
    const { picture, windows } = await render(folder, '--display', config('Kinect.json'), '--head', `${head}`);
    expectAt(centreOf(picture, 0, windows[0]), project(wall, head, at, { x: 0, y: 0, width: 960, height: 540 }));
  });

  test("two nodes' angles are measured from the origin, and seen from the file's user", async () => {
    const [x, y] = [80, 50.534015846724].map((fov) => 10 * Math.tan((fov * Math.PI) / 360));
    const markers = [-1, 1].map((side) => {
      const [sin, cos] = [Math.sin((side * Math.PI) / 9), Math.cos(Math.PI / 9)];
      const corner = (s, t) => [s * cos + 10 * sin, t, s * sin - 10 * cos];
      return {
        at: [side * 6, side + 1, -12],
        wall: { lowerLeft: corner(-x, -y), lowerRight: corner(x, -y), upperLeft: corner(-x, y) },
      };
    });
    const { picture } = await render(
      folderWith({ 'scene.js': sceneOf(markers, 0.4) }),
      '--display',
      config('two_nodes.json'),
    );
    for (const [index, { at, wall }] of markers.entries()) {
      const box = { x: 640 * index, y: 0, width: 640, height: 360 };
      expectAt(centreOf(picture, index, box), project(wall, [0, 0, 4], at, box));
    }
  });
});
