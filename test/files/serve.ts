import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Serves a folder on loopback, and lists the paths that are asked for. */
export async function serve(folder, answer = (response, _bytes) => !response) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    requests.push(path);
    const bytes = statSync(join(folder, path), { throwIfNoEntry: false })?.isFile()
      ? readFileSync(join(folder, path))
      : undefined;
    if (!answer(response, bytes)) response.writeHead(bytes ? 200 : 404).end(bytes);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}
