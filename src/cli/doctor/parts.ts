// The packages that have a binary of their own, and what is optional. Each is really run.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { absent, type Finding, failed, firstLine, isAtLeast, ok, REINSTALL, warning } from './finding.ts';

const OLDEST_BLENDER = '3.4';
const MAC_BLENDER = '/Applications/Blender.app/Contents/MacOS/Blender';

export async function checkBundler(): Promise<Finding> {
  try {
    const { transform, version } = await import('esbuild');
    await transform('let side: number', { loader: 'ts' });
    return ok('bundler', `esbuild ${version}`);
  } catch (error) {
    const remedy = process.env.ESBUILD_BINARY_PATH ? 'Unset ESBUILD_BINARY_PATH.' : REINSTALL;
    return failed('bundler', `esbuild does not run, so no page or script can be built (${firstLine(error)})`, remedy);
  }
}

export async function checkStore(): Promise<Finding> {
  try {
    // Node reports a failed import of its CommonJS a second time, as uncaught, which would end the other checks.
    const { createClient }: typeof import('@libsql/client/sqlite3') = createRequire(import.meta.url)(
      '@libsql/client/sqlite3',
    );
    const client = createClient({ url: ':memory:' });
    const { rows } = await client.execute('SELECT sqlite_version()');
    client.close();
    return ok('store', `libsql, with SQLite ${rows[0][0]}`);
  } catch (error) {
    return failed('store', `libsql does not run, so serve can keep no room (${firstLine(error)})`, REINSTALL);
  }
}

export async function checkPython(): Promise<Finding> {
  const remedy = 'Run "npm install pyodide".';
  try {
    const { version } = await import('pyodide' as string);
    const isWhole = existsSync(new URL('pyodide.asm.wasm', import.meta.resolve('pyodide')));
    return isWhole ? ok('python', `pyodide ${version}`) : warning('python', 'pyodide lacks its WebAssembly', remedy);
  } catch {
    return absent('python', 'pyodide is not installed. Only scripts in Python need it', remedy);
  }
}

export async function checkBlender(): Promise<Finding> {
  const remedy = `Install Blender ${OLDEST_BLENDER} or newer from https://www.blender.org, then the zip that "cyclorama blender-addon" writes.`;
  try {
    const program = existsSync(MAC_BLENDER) ? MAC_BLENDER : 'blender';
    const { stdout } = await promisify(execFile)(program, ['--version'], { timeout: 30_000 });
    const [, version = '0'] = /Blender (\d[\d.]*)/.exec(stdout) ?? [];
    if (isAtLeast(version, OLDEST_BLENDER)) return ok('blender', `Blender ${version}`);
    return warning('blender', `Blender ${version} is too old for the add-on`, remedy);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
      return warning('blender', `it does not start (${firstLine(error)})`, remedy);
    return absent('blender', 'Blender is not on the PATH. Only editing in Blender needs it', remedy);
  }
}
