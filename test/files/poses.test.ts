// Animated poses, against what other programs make of the same files.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWith, PROJECT, shared } from '../support/needs.ts';
import { gapBetween, openPosable } from './posing.ts';
import { folderWith } from './support.ts';

const sizeOf = ({ min, max }) => Math.hypot(...max.map((high, axis) => high - min[axis]));

/** Each pose must match to a thousandth of the model's size, and the poses must differ by far more. */
async function expectPoses(file, clip, poses, start = 0) {
  const { seek, vertices, bounds } = await openPosable(file);
  const tolerance = sizeOf(bounds) / 1000;
  for (const { time, points } of poses) {
    seek(time - start, clip);
    expect(gapBetween(vertices(), points), `at ${time} s`).toBeLessThan(tolerance);
  }
  expect(gapBetween(poses[0].points, poses[1].points)).toBeGreaterThan(tolerance * 10);
}

// `start` is where the take begins on the file's own timeline.
const FILES = [
  { file: 'fbx/assimp/FBX/animation_with_skeleton.fbx', frames: [1, 9, 17] },
  { file: 'fbx/ufbx/blender_279_sausage_7400_binary.fbx', action: 'Skeleton|Spin', frames: [2, 9, 15] },
  { file: 'fbx/ufbx/blender_279_sausage_7400_binary.fbx', action: 'Skeleton|Wiggle', frames: [2, 9, 18] },
  { file: 'fbx/ufbx/maya_transform_animation_7500_binary.fbx', frames: [1, 14, 24], start: 1 / 24 },
  { file: 'gltf/draco/Fox/glTF/Fox.gltf', action: 'Walk', frames: [1, 7, 12] },
  { file: 'gltf/draco/Fox/glTF/Fox.gltf', action: 'Run', frames: [2, 9, 14] },
  {
    file: 'gltf/castle/animation/gltf_skinned_animation/animals_from_quaternius/Bunny.gltf',
    action: 'Wave',
    frames: [2, 12],
  },
  { file: 'gltf/assimp/glTF2/AnimatedMorphCube/glTF/AnimatedMorphCube.gltf', frames: [5, 40.5, 70] },
  { file: 'gltf/assimp/glTF2/simple_skin/simple_skin.gltf', frames: [0, 24, 84] },
];

// Blender's COLLADA exporter leaves out the animation of shapes.
const EXPORTS = [
  { file: 'own.fbx', swelling: 1 },
  { file: 'own.glb', swelling: 1 },
  { file: 'own.dae', swelling: 0 },
];

describeWith(['shared', 'blender'], "Blender's poses", () => {
  let folder: string;
  let poses: unknown[];
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'cyclorama-poses-'));
    const jobs = [
      ...FILES.map((job) => ({ ...job, file: shared('corpus', job.file) })),
      ...EXPORTS.map((job) => ({ ...job, file: join(folder, job.file), frames: [3, 11, 20] })),
    ];
    const output = join(folder, 'poses.json');
    const script = ['--python-exit-code', '1', '--python', join(PROJECT, 'test/files/poses.py')];
    execFileSync('blender', ['--background', '--factory-startup', ...script, '--', output, JSON.stringify(jobs)], {
      stdio: 'pipe',
    });
    poses = JSON.parse(readFileSync(output, 'utf8'));
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test.each(FILES)('$file $action', (job) =>
    expectPoses(shared('corpus', job.file), job.action, poses[FILES.indexOf(job)], job.start),
  );

  test.each(EXPORTS)('a scene that it exports as $file', (job) =>
    expectPoses(join(folder, job.file), '', poses[FILES.length + EXPORTS.indexOf(job)]),
  );
});

describeWith(['shared', 'assimp'], "assimp's poses, by way of glTF", () => {
  test.each([
    ['collada/castle/collada/cart-collada140.dae', '', [0.04, 0.44]],
    ['fbx/ufbx/blender_279_sausage_7400_binary.fbx', 'Skeleton|Spin', [4 / 24, 14 / 24]],
  ])('%s', async (file, clip, times) => {
    const converted = join(folderWith({}), 'a.glb');
    execFileSync('assimp', ['export', shared('corpus', file), converted]);
    const { seek, vertices } = await openPosable(converted);
    const poses = times.map((time) => {
      seek(time, clip);
      return { time, points: vertices() };
    });
    await expectPoses(shared('corpus', file), clip, poses);
  });
});

describeWith('shared', "3ds Max's pose", () => {
  test('after 180 relative turns a cube lies where the editor saved its vertices, at the last frame', async () => {
    const bytes = readFileSync(shared('corpus/3ds/assimp/3DS/RotatingCube.3DS'));
    // The keyframer follows the editor's chunk, which starts at byte 16.
    const editorOnly = Buffer.from(bytes.subarray(0, 16 + bytes.readUInt32LE(18)));
    editorOnly.writeUInt32LE(editorOnly.length, 2);
    const [saved, { seek, vertices }] = await Promise.all(
      [editorOnly, bytes].map((each) => openPosable(new Uint8Array(each))),
    );
    expect(gapBetween(vertices(), saved.vertices())).toBeGreaterThan(10);
    seek(10);
    expect(gapBetween(vertices(), saved.vertices())).toBeLessThan(0.01);
  });
});
