// For the commands that serve until they are stopped.
import { renderUnicodeCompact } from 'uqr';

/** Resolves at the first SIGINT or SIGTERM. Later ones are ignored, since `npx` passes on a Ctrl+C that has come already. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => process.on('SIGINT', () => resolve()).on('SIGTERM', () => resolve()));
}

/** A terminal gets it in white on black, whatever its own colours, since not every camera reads a negative. */
export function qrCode(text: string): string {
  const paint = (line: string): string => (process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m` : line);
  return renderUnicodeCompact(text, { border: 2 })
    .split('\n')
    .map((line) => `  ${paint(line)}`)
    .join('\n');
}
