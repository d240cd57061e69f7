// Makes a clone ready to run: installs its packages if they are missing or out of date, then builds.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { node, npm, project } from './tools.mjs';

const changed = (path) => statSync(join(project, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its hidden lockfile just before the real one, hence the slack.
const installed = changed('node_modules/.package-lock.json');
if (installed + 5000 < changed('package-lock.json')) npm('ci', '--include=dev', '--ignore-scripts');
node('scripts/build.mjs');
