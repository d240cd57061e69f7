// Builds dist/: ES modules and their types. Checking the types is left to `npm run typecheck`.
import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { node, project } from './tools.mjs';

const dist = join(project, 'dist');
node('scripts/generate.mjs');
rmSync(dist, { recursive: true, force: true });
node('node_modules/@typescript/native/bin/tsc', '--noCheck');
for (const file of readdirSync(join(project, 'src'), { recursive: true })) {
  if (/\.(css|html)$/.test(file)) cpSync(join(project, 'src', file), join(dist, file));
}
if (existsSync(join(dist, 'cli/main.js'))) chmodSync(join(dist, 'cli/main.js'), 0o755);
