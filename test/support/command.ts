import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { PROJECT } from './needs.ts';

/** The built command: `npm test` builds first, and `npm run build` does before running one file. */
export const COMMAND = join(PROJECT, 'dist/cli/main.js');

export interface Outcome {
  status: number | string;
  stdout: string;
  stderr: string;
}

export function execute(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? 'killed') : 0, stdout, stderr }),
    );
  });
}

/** Runs `cyclorama` in `cwd`. A string is split at its spaces. */
export function cyclorama(cwd: string, args: string | string[], env?: NodeJS.ProcessEnv): Promise<Outcome> {
  return execute(process.execPath, [COMMAND, ...(Array.isArray(args) ? args : args.split(' '))], cwd, env);
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder outside the checkout that holds `files`, and lasts until the test ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cyclorama-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

/** The first loopback address that a process prints. */
export function addressFrom(child: ChildProcess): Promise<string> {
  let output = '';
  return new Promise((resolve, reject) => {
    child.stdout?.on('data', (chunk) => {
      output += chunk;
      const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(stripVTControlCharacters(output)) ?? [];
      if (url) resolve(url);
    });
    child.stderr?.on('data', (chunk) => {
      output += chunk;
    });
    child.on('close', () => reject(new Error(`It ended without an address:\n${output}`)));
  });
}

/** Starts a Node program that serves until the test ends, and returns its address. */
export function startServer(cwd: string, args: string[]): Promise<string> {
  const child = spawn(process.execPath, args, { cwd });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  return addressFrom(child);
}

export function startViewer(cwd: string, ...args: string[]): Promise<string> {
  return startServer(cwd, [COMMAND, 'view', ...args, '--no-open', '--port', '0']);
}
