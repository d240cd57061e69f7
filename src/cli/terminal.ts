// For the commands that serve until they are stopped.
import { renderUnicodeCompact } from 'uqr';

/** Resolves at the first SIGINT or SIGTERM. Later ones are ignored, since `npx` passes on a Ctrl+C that has come already. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => process.on('SIGINT', () => resolve()).on('SIGTERM', () => resolve()));
}

/** Resolves when the terminal is closed, for a command that has to clear up. What it prints from then on is lost. */
export async function hungUp(): Promise<void> {
  await new Promise((resolve) => process.on('SIGHUP', resolve));
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}

/** A terminal gets it in white on black, whatever its own colours, since not every camera reads a negative. */
export function qrCode(text: string): string {
  const paint = (line: string): string => (process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m` : line);
  return renderUnicodeCompact(text, { border: 2 })
    .split('\n')
    .map((line) => `  ${paint(line)}`)
    .join('\n');
}
