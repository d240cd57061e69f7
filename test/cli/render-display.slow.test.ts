import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { describeWith, shared } from '../support/needs.ts';
import { Picture } from '../support/pixels.ts';

const SCENE = `import { Environment } from 'cyclorama';
  export default async ({ world }) => void world.spawn({}, Environment({ background: 'lime' }));`;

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
