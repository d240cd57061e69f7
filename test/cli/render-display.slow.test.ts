import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';
import { Picture } from '../support/pixels.ts';

const SCENE = `import { Environment } from 'cyclorama';
  export default async ({ world }) => void world.spawn({}, Environment({ background: 'lime' }));`;

test('a page opens a display file with its mask', async () => {
  const viewport = '<Viewport mask="half.png"/>';
  const folder = folderWith({
    'lab.xml': `<Cluster masterAddress="a"><Node address="a"><Window>${viewport}</Window></Node></Cluster>`,
    'half.png': encode({ width: 4, height: 1, channels: 1, data: Uint8Array.of(255, 255, 0, 0) }),
    'scene.js': `import { Environment } from 'cyclorama';
      import { Display, display, loadDisplay } from 'cyclorama/display';
      export const plugins = [display()];
      export const served = ['half.png'];
      export default async (engine) => {
        engine.world.spawn({}, Environment({ background: 'lime' }));
        engine.get(Display).show(await loadDisplay(engine, 'lab.xml'));
      };`,
  });
  expect(await cyclorama(folder, 'render scene.js -o a.png --size 40x10')).toMatchObject({ status: 0, stderr: '' });
  const picture = new Picture(readFileSync(join(folder, 'a.png')));
  expect(picture.at(5, 5)[1]).toBeGreaterThan(200);
  expect(picture.at(35, 5)).toEqual([0, 0, 0]);
});

describeWith('shared', 'every display of the corpus', () => {
  const entries = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8')).filter(({ format }) =>
    /^(sgct|mpcdi)/.test(format),
  );

  test.each(entries)('$file is drawn', async ({ file, windows, regions }) => {
    const folder = folderWith({ 'scene.js': SCENE });
    const stereo = file.includes('VRArena') ? ['--stereo', 'side-by-side'] : [];
    const { stdout, stderr, status } = await cyclorama(folder, [
      'render',
      'scene.js',
      '-o',
      'a.png',
      '--json',
      '--display',
      shared('corpus', file),
      ...stereo,
    ]);
    expect(status, stderr).toBe(0);
    const places = JSON.parse(stdout).windows;
    const picture = new Picture(readFileSync(join(folder, 'a.png')));
    expect(places).toHaveLength(windows ?? regions);
    for (const { x, width, height } of places) {
      const [red, green] = picture.at(x + width * 0.45, height * 0.55);
      expect(green - red).toBeGreaterThan(100);
      if (height < picture.height) expect(picture.at(x, height)).toEqual([0, 0, 0]);
    }
  });
});
