import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith, startViewer } from '../support/command.ts';
import { block, crate, worldFile } from './scenes.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const [FIRST, SECOND] = [worldFile(crate('first')), worldFile(crate('second'))];

/** The path goes as it is given. `cut` ends the connection half way through the body. */
function put(url, path, body, headers = {}, { cut = false, localAddress = undefined } = {}) {
  return new Promise((resolve) => {
    const options = {
      method: 'PUT',
      agent: false,
      path,
      localAddress,
      headers: { 'Content-Length': body.length, ...headers },
    };
    const sent = request(url, options, async (reply) => resolve([reply.statusCode, (await reply.toArray()).join('')]));
    sent.on('error', () => resolve(['cut']));
    if (cut) sent.write(body.slice(0, 20), () => setTimeout(() => sent.destroy(), 200));
    else sent.end(body);
  });
}

it("writes only world files and their copies, only into the scene's folder, and never over what it does not expect", async () => {
  const top = folderWith({ 'scene/a.world.json': FIRST, 'outside/secret.world.json': 'secret' });
  const scene = join(top, 'scene');
  symlinkSync(join(top, 'outside'), join(scene, 'files'));
  symlinkSync(join(top, 'outside/secret.world.json'), join(scene, 'link.world.json'));
  const url = await startViewer(top, 'scene/a.world.json');
  const over = (text) => ({ 'If-Match': `"${sha256(text)}"` });
  const onDisk = () => readFileSync(join(scene, 'a.world.json'), 'utf8');

  for (const name of [
    '..%2Fb.world.json',
    'sub/b.world.json',
    '..%5Cb.world.json',
    'run.ts',
    '.b.world.json',
    'link.world.json',
    'files/0123456789ab/a.glb',
    'files/0123456789ab/..%2F..%2Frun.ts',
  ])
    expect((await put(url, `/save/${name}`, SECOND, over('secret')))[0], name).toBe(403);
  expect((await put(url, '/scene.json', SECOND))[0]).toBe(405);
  for (const headers of [{ Origin: 'http://other.example' }, { 'X-Forwarded-For': '192.0.2.1' }])
    expect((await put(url, '/save/b.world.json', SECOND, headers))[0]).toBe(403);
  expect((await put(url, '/save/b.world.json', SECOND, {}, { localAddress: '127.0.0.2' }))[0]).toBe(403);
  expect((await put(url, '/save/b.world.json', '', { 'Content-Length': 600e6 }))[0]).toBe(413);

  expect(await put(url, '/save/a.world.json', SECOND)).toEqual([412, sha256(FIRST)]);
  expect(await put(url, '/save/a.world.json', SECOND, over(FIRST), { cut: true })).toEqual(['cut']);
  expect(onDisk()).toBe(FIRST);
  expect(await put(url, '/save/a.world.json', SECOND, over(FIRST))).toEqual([200, sha256(SECOND)]);
  writeFileSync(join(scene, 'a.world.json'), `${SECOND} `);
  expect((await put(url, '/save/a.world.json', FIRST, over(SECOND)))[0]).toBe(412);
  expect(onDisk()).toBe(`${SECOND} `);

  expect(readdirSync(scene).sort()).toEqual(['a.world.json', 'files', 'link.world.json']);
  expect(readdirSync(join(top, 'outside'))).toEqual(['secret.world.json']);
  expect(readFileSync(join(top, 'outside/secret.world.json'), 'utf8')).toBe('secret');
});

it('stops applying --units and --up once it serves the saved world, which has them', async () => {
  const url = await startViewer(folderWith(block('peg', [1, 1, 1], '1 0 0')), 'peg.obj', '--units', 'mm', '--up', 'z');
  const frame = async () => {
    const { units, up } = (await (await fetch(`${url}scene.json`)).json()).load;
    return [units, up];
  };
  expect(await frame()).toEqual(['mm', 'z']);
  const body = worldFile({ model: 'peg.obj', units: 'mm', up: 'z' });
  await fetch(`${url}save/peg.world.json`, { method: 'PUT', body, headers: { Origin: new URL(url).origin } });
  expect(await frame()).toEqual([undefined, undefined]);
});
