import { writeFileSync } from 'node:fs';
import { type IncomingHttpHeaders, request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cyclorama, folderWith, startViewer } from '../support/command.ts';
import { SQUARE, script, texturedPanel } from '../support/samples.ts';

/** Unlike `fetch`, this sends the path and headers exactly as given. */
function ask(url: string, path: string, headers = {}, method = 'GET') {
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; text: string }>((resolve, reject) => {
    request(url, { path, headers, method }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end();
  });
}

const manifestOf = async (url: string) => JSON.parse((await ask(url, '/scene.json')).text);

test('the page is cross-origin isolated, and other hosts and origins are refused', async () => {
  const url = await startViewer(folderWith());
  expect((await ask(url, '/')).headers).toMatchObject({
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  });
  const status = async (headers: object, method?: string) => (await ask(url, '/scene.json', headers, method)).status;
  expect(await status({ origin: url.slice(0, -1) })).toBe(200);
  expect(await status({ host: 'localhost:8000' })).toBe(200);
  expect(await status({ host: 'localhost.example.test' })).toBe(403);
  expect(await status({ origin: 'http://example.test' })).toBe(403);
  expect(await status({ origin: 'null' })).toBe(403);
  expect(await status({}, 'POST')).toBe(405);
  expect((await ask(url, '/changes', {}, 'HEAD')).headers['content-type']).toBe('text/event-stream');
  for (const headers of [{ origin: 'http://example.test' }, { host: 'example.test' }])
    expect((await ask(url, '/changes', headers)).status).toBe(403);
});

test('a model is served with its side files, and its neighbours are not', async () => {
  const folder = folderWith({
    ...texturedPanel('m #1/'),
    'm #1/other.obj': SQUARE,
    'm #1/.env': 'x',
    'above.txt': 'x',
  });
  const url = await startViewer(folder, 'm #1/panel.obj');
  const [model] = (await manifestOf(url)).models;
  const { text, headers } = await ask(url, model.url);
  expect(text).toContain('mtllib');
  expect(Number(headers['content-length'])).toBe(text.length);
  for (const name of ['panel.mtl', 'maps/green%20one.png'])
    expect((await ask(url, model.root + name)).status, name).toBe(200);
  for (const name of ['other.obj', '.env', 'Maps', '../above.txt', '..%2Fabove.txt', '%00']) {
    expect((await ask(url, model.root + name)).status, name).toBe(404);
  }
  expect((await ask(url, `${model.root}%E0`)).status).toBe(400);
});

test('a script gets the files that it names, and nothing of a *.server.ts', async () => {
  const folder = folderWith({
    ...texturedPanel('parts/'),
    'unused.obj': SQUARE,
    'scan.xyz': '',
    'old-scan.xyz': '',
    'helper.ts': `export const salt = 'SECRET-SALT';`,
    'keys.server.ts': `import { salt } from './helper.ts'; export const key = 'SECRET-KEY' + salt + 'unused.obj';`,
    'main.ts': script(
      `await engine.load('parts/panel.obj'); console.log(key, new URL('./keys.server.ts', import.meta.url), 'PUBLIC', 'scan.xyz');`,
      `import { key } from './keys.server.ts';`,
    ),
  });
  const url = await startViewer(folder, 'main.ts');
  const [{ code, root }] = (await manifestOf(url)).scripts;
  for (const path of [code, `${code}.map`]) {
    const { text } = await ask(url, path);
    expect(text).toContain('PUBLIC');
    expect(text).not.toContain('SECRET');
  }
  for (const name of ['parts/panel.obj', 'parts/panel.mtl', 'scan.xyz'])
    expect((await ask(url, root + name)).status, name).toBe(200);
  for (const name of ['keys.server.ts', 'helper.ts', 'main.ts', 'unused.obj', 'old-scan.xyz']) {
    expect((await ask(url, root + name)).status, name).toBe(404);
  }
});

test('a reload picks up an edited script, or says why it cannot', async () => {
  const folder = folderWith({ 'main.ts': script(`console.log('FIRST');`) });
  const url = await startViewer(folder, 'main.ts');
  await ask(url, '/');
  writeFileSync(join(folder, 'main.ts'), script('const = 1;'));
  await ask(url, '/');
  expect((await manifestOf(url)).revision.failure).toContain('main.ts: line 3');
  writeFileSync(join(folder, 'main.ts'), script(`console.log('SECOND');`));
  await ask(url, '/');
  expect((await ask(url, (await manifestOf(url)).scripts[0].code)).text).toContain('SECOND');
});

test('a port that is in use is named', async () => {
  const folder = folderWith();
  const { port } = new URL(await startViewer(folder));
  const { status, stderr } = await cyclorama(folder, `view --no-open --port ${port}`);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`port ${port} is in use`) });
});

test('a folder lists and serves its models and what they use, and nothing else', async () => {
  const spare = ['notes.txt', 'crane.blend', 'old.zip', '.git/a.obj', 'hall/unused.png'];
  const folder = folderWith({ ...texturedPanel('hall/'), ...Object.fromEntries(spare.map((name) => [name, 'x'])) });
  const url = await startViewer(folder, '.');
  const [model] = (await manifestOf(url)).models;
  const listed = JSON.parse((await ask(url, model.url)).text).map(({ path }) => path);
  expect(listed).toEqual(['hall/panel.obj', 'crane.blend', 'old.zip']);
  for (const name of ['hall/panel.obj', 'hall/panel.mtl', 'hall/maps/green%20one.png'])
    expect((await ask(url, model.url + name)).status, name).toBe(200);
  for (const name of [...spare, 'hall/', 'hall', '..%2F'])
    expect((await ask(url, model.url + name)).status, name).toBe(404);
});
