import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserCandidates } from '../../src/cli/browser.ts';
import { cyclorama, folderWith } from '../support/command.ts';
import { SQUARE, script } from '../support/samples.ts';

const FILES = {
  'a.obj': SQUARE,
  'bad.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n',
  'cut.gltf': '{"asset": {"version": "2.0"}, "nodes": [',
  'empty/notes.txt': '',
  'syntax.ts': 'export default () => {\n  const = 1;\n};',
  'throws.ts': script(`throw new Error('two\\nlines');`),
  'later.ts': script(`engine.on('update', ({ time }) => { if (time > 0.5) throw new Error('too late'); });`),
  'timer.ts': script(`await new Promise(() => setTimeout(() => { throw new Error('stray'); }));`),
  'misuse.ts': script(`world.spawn({}, Mesh({ geometry: box(-1) }));`),
  'loads.ts': script(`await engine.load('gone.glb');`),
  'nothing.ts': 'export const plugins = [];',
  'node.ts': `import { readFileSync } from 'node:fs';\nexport default () => readFileSync('a');`,
  'key.server.ts': 'export const key = 1; export default () => {};',
  'uses-key.ts': script('world.spawn({ name: String(key) });', `import { key } from './key.server.ts';`),
  'kept.png': 'an earlier picture',
};

test.each([
  [
    'info gone.glb',
    /gone\.glb: no such file.*bay, campfire, city, gathering, harbour, mechanism, museum, parade, playground, portals, showroom, valley/,
  ],
  ['info bad.obj', /bad\.obj: line 4: /],
  ['info cut.gltf --json', /cut\.gltf: /],
  ['info empty', /empty: the folder holds no model/],
  ['info a.obj --node b', /a\.obj: no node is named "b"/],
  ['info a.obj --root gone', /gone: no such folder/],
  ['info a.obj --units furlong', /--units.*furlong.*mm, cm/],
  ['info a.obj --time -1', /--time.*from 0/],
  ['info a.obj --jsno', /unknown option '--jsno'/],
  ['info syntax.ts', /syntax\.ts: line 2, column 9: /],
  ['info throws.ts', /throws\.ts: line 3: two lines/],
  ['info later.ts --time 1', /later\.ts: line 3: too late/],
  ['info timer.ts', /timer\.ts: line 3: stray/],
  ['info misuse.ts', /misuse\.ts: line 3: .*box width/],
  ['info loads.ts', /gone\.glb: /],
  ['info nothing.ts', /nothing\.ts: its default export is not a function/],
  ['view gone.glb --no-open', /gone\.glb: no such file/],
  ['view syntax.ts --no-open', /syntax\.ts: line 2, column 9: /],
  ['view node.ts --no-open', /node\.ts: line 1.*a browser has no node:fs/],
  ['view key.server.ts --no-open', /key\.server\.ts: is never sent/],
  ['view a.obj --port 70000', /--port/],
  ['render a.obj', /--output/],
  ['render a.obj -o a.gif', /a\.gif: pictures are written as PNG/],
  ['render a.obj -o kept.png --size 0x10', /--size/],
  ['render a.obj -o kept.png --eye 1,,2', /--eye.*three numbers/],
  ['render a.obj -o kept.png --fov 180', /--fov/],
  ['render bad.obj -o kept.png', /^cyclorama: bad\.obj: line 4: /],
  ['render throws.ts -o kept.png', /throws\.ts: line 3: two lines/],
  ['render loads.ts -o kept.png', /^cyclorama: gone\.glb: no such file/],
  ['render uses-key.ts -o kept.png', /uses-key\.ts: line 3: key is in key\.server\.ts/],
  ['render a.obj -o kept.png --eye 1,2,3 --target 1,2,3', /the eye is at the target/],
  ['render a.obj -o a.obj/b.png --size 8x8', /b\.png: cannot be written/],
])('%s fails in one line, and changes no file', async (args, message) => {
  const folder = folderWith(FILES);
  const before = readdirSync(folder);
  const { status, stdout, stderr } = await cyclorama(folder, args);
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^cyclorama: [^\n]+\n$/);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(readdirSync(folder)).toEqual(before);
  expect(readFileSync(join(folder, 'kept.png'), 'utf8')).toBe(FILES['kept.png']);
});

test('with no browser, render says how to get one', async () => {
  const { status, stderr } = await cyclorama(folderWith(FILES), 'render a.obj -o a.png', { CYCLORAMA_BROWSER: 'gone' });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^cyclorama: gone: .*Install Chrome, Edge or Chromium.*\n$/);
});

test("browsers are sought where each system's installers put them", () => {
  const windows = { PROGRAMFILES: 'C:\\Program Files', 'PROGRAMFILES(X86)': 'C:\\Program Files (x86)' };
  expect(browserCandidates('win32', windows)).toEqual(
    expect.arrayContaining([
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
    ]),
  );
  expect(browserCandidates('darwin', {})[0]).toBe('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  expect(browserCandidates('linux', { PATH: '/usr/bin:/snap/bin' })).toContain('/snap/bin/chromium');
});
