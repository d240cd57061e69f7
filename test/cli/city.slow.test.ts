import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama, folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';

test.each([
  ['the street', ''],
  ['the air', '--eye -420,260,720 --target 0,20,100'],
])('from %s, the city is drawn with under a fiftieth of its triangles', async (name, camera) => {
  const folder = folderWith();
  const { triangles } = JSON.parse((await cyclorama(folder, 'info city --json')).stdout);
  const { status, stdout, stderr } = await cyclorama(
    folder,
    `render city --size 320x180 -o a.png --json ${camera}`.trim(),
  );
  expect(status, stderr).toBe(0);
  const { trianglesDrawn, warnings } = JSON.parse(stdout);
  expect(warnings).toEqual([]);
  expect(trianglesDrawn).toBeLessThan(triangles / 50);
  const picture = new Picture(readFileSync(join(folder, 'a.png'))).save(`city from ${name}`);
  expect(picture.share(([red, green, blue]) => green > red + 15 && green > blue + 15)).toBeGreaterThan(0.03);
});
