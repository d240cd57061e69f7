// Lints the project's Python, and checks its format. `--write` formats it. Ruff's WebAssembly build needs no Python.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';

const RULES = ['E', 'W', 'F', 'I', 'B', 'UP', 'N', 'SIM', 'C4', 'RUF'];
// Blender's classes list their options in sets, and it passes hooks whatever it likes.
const IGNORED = ['RUF012', 'ANN401'];

function ruff(select) {
  const settings = { 'line-length': 120, 'target-version': 'py310', lint: { select, ignore: IGNORED } };
  return new Workspace(settings, PositionEncoding.Utf16);
}

const [forSource, forTests] = [ruff([...RULES, 'ANN']), ruff(RULES)];
const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '*.py']);
const files = listed.toString().split('\0').filter(existsSync);
const faults = [];
for (const file of files) {
  const workspace = file.startsWith('test/') ? forTests : forSource;
  let text = readFileSync(file, 'utf8');
  if (process.argv.includes('--write')) {
    text = workspace.format(text);
    writeFileSync(file, text);
  }
  const found = workspace.check(text);
  faults.push(...found.map(({ start_location: at, code, message }) => `${file}:${at.row}: ${code} ${message}`));
  if (found.length === 0 && workspace.format(text) !== text) faults.push(`${file}: is not formatted`);
}
console.log([...faults, `Checked ${files.length} Python files, and found ${faults.length} faults.`].join('\n'));
process.exitCode = faults.length > 0 ? 1 : 0;
