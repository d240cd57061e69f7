// `node scripts/bay-pictures.mjs [NAME...]`: draws the demo's pictures into docs/images, with the built command.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import jpeg from 'jpeg-js';
import { project } from './tools.mjs';

const ALL = ['opening', 'dawn', 'noon', 'dusk', 'night', 'storm', 'underwater'];
const [SECONDS, QUALITY] = ['4', 82];
const [scratch, images] = [join(project, '.cache/bay'), join(project, 'docs/images')];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !ALL.includes(name));
if (unknown) throw new Error(`there is no picture "${unknown}"; choose from ${ALL.join(', ')}`);
for (const folder of [scratch, images]) mkdirSync(folder, { recursive: true });

for (const name of asked.length > 0 ? asked : ALL) {
  const [scene, png] = ['ts', 'png'].map((extension) => join(scratch, `${name}.${extension}`));
  // It leaves out `local`, and so the panel.
  writeFileSync(
    scene,
    `import build from '../../demos/bay.ts';
import { setScene } from '../../demos/bay/pictures.ts';
export { plugins } from '../../demos/bay.ts';
export default async (engine) => { await build(engine); setScene(engine, '${name}'); };`,
  );
  const flags = [
    '--root',
    project,
    '--size',
    name === 'opening' ? '1280x720' : '960x540',
    '--time',
    SECONDS,
    '-o',
    png,
  ];
  execFileSync(process.execPath, [join(project, 'dist/cli/main.js'), 'render', scene, ...flags], { stdio: 'inherit' });
  const { width, height, channels, data } = decode(readFileSync(png));
  const rgba = Uint8Array.from({ length: 4 * width * height }, (_, i) => data[(i >> 2) * channels + (i & 3)]);
  writeFileSync(join(images, `bay-${name}.jpg`), jpeg.encode({ width, height, data: rgba }, QUALITY).data);
}
