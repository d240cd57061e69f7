import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CycloramaError, messageOf, oneLine } from '../core/errors.ts';

const { stdout, stderr } = process;
let shown = '';

/** One line that rewrites itself. Only terminals get it, so that a log holds nothing but warnings and failures. */
export function showProgress(text: string): void {
  if (!stderr.isTTY || text === shown) return;
  shown = text;
  stderr.write(`\r\x1b[K${oneLine(text).slice(0, (stderr.columns || 80) - 1)}`);
}

const BAR_WIDTH = 24;
const PLAIN_PAUSE = 2000;

/**
 * Returns a function that shows how far some work is, from 0 to 1. A terminal gets a bar. A log gets a line every two
 * seconds, so that a quick failure is still its only line, and one at the end if `ends` is set.
 */
export function progressBar(title: string, ends = false): (share: number, label?: string) => void {
  let due = performance.now() + PLAIN_PAUSE;
  return (share, label = title) => {
    const percent = `${Math.floor(share * 100)}%`;
    const filled = Math.round(share * BAR_WIDTH);
    showProgress(`[${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${percent.padStart(4)} ${label}`);
    if (stderr.isTTY || (share < 1 ? performance.now() < due : !ends)) return;
    due = performance.now() + PLAIN_PAUSE;
    stderr.write(`${oneLine(label)}: ${percent}\n`);
  };
}

export function printResult(text: string): void {
  showProgress('');
  stdout.write(`${text}\n`);
}

/** What a command that keeps running has to tell. */
export function printNews(line: string): void {
  showProgress('');
  stderr.write(`${oneLine(line)}\n`);
}

export function printWarnings(warnings: readonly string[]): void {
  showProgress('');
  for (const warning of warnings) stderr.write(`warning: ${oneLine(warning)}\n`);
}

/** Exits once the output is flushed, whatever timers a script has left running. */
export async function finish(status: number, failure?: string): Promise<never> {
  showProgress('');
  if (failure !== undefined) stderr.write(`cyclorama: ${oneLine(failure).trim()}\n`);
  await Promise.all([stdout, stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit(status);
}

/** Replaces `path` whole, or leaves it as it was. */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {});
    throw writeFailed(path, cause);
  }
}

export function writeFailed(path: string, cause: unknown): CycloramaError {
  const problem = `cannot be written (${messageOf(cause).split(',')[0]})`;
  return new CycloramaError('write-failed', problem, { file: path, remedy: 'Choose another place.', cause });
}
