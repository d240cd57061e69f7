// Builds dist/: ES modules and their types. Checking the types is left to `npm run typecheck`.
import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { node, project } from './tools.mjs';

const [src, dist] = [join(project, 'src'), join(project, 'dist')];
node('scripts/generate.mjs');
node('node_modules/@typescript/native/bin/tsc', '--noCheck');
for (const file of readdirSync(src, { recursive: true })) {
  if (/\.(css|html)$/.test(file)) cpSync(join(src, file), join(dist, file));
}
// Only what has lost its source is removed, so that a viewer running from dist/ survives a build.
for (const file of readdirSync(dist, { recursive: true })) {
  const source = join(src, file.replace(/\.(js|d\.ts)$/, '.ts'));
  if (!existsSync(source)) rmSync(join(dist, file), { recursive: true, force: true });
}
chmodSync(join(dist, 'cli/main.js'), 0o755);
