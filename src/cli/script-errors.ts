import { SourceMap } from 'node:module';
import { isAbsolute, relative, resolve } from 'node:path';
import type { BuildFailure } from 'esbuild';
import { CycloramaError, messageOf } from '../core/errors.ts';

const REMEDY = 'Correct the script.';

/** A path as short as it can be without climbing. */
export function shortPath(path: string): string {
  const route = relative('.', path);
  return route.startsWith('..') || isAbsolute(route) ? resolve(path) : route;
}

/** The bundler's first complaint, as one line. */
export function compileError(cause: unknown): CycloramaError {
  const first = (cause as Partial<BuildFailure>).errors?.[0];
  const at = first?.location;
  return new CycloramaError('bad-script', (first?.text ?? messageOf(cause)).replace(/\.$/, ''), {
    file: at ? shortPath(at.file) : undefined,
    place: at ? `line ${at.line}, column ${at.column + 1}` : undefined,
    remedy: REMEDY,
    cause,
  });
}

export interface MappedCode {
  /** How a stack trace names the built code. */
  address: string;
  /** The folder that the map's sources are relative to. */
  folder: string;
  map: string;
  /** Set when it is first needed. */
  parsed?: SourceMap;
}

/** `file: line N` of the innermost frame of `stack` that lies in a user's code. */
export function placeInScript(
  stack: string,
  codes: readonly MappedCode[],
  isUsers: (file: string) => boolean,
): string | undefined {
  for (const frame of stack.split('\n')) {
    const code = codes.find(({ address }) => frame.includes(`${address}:`));
    const [, line, column] = /:(\d+):(\d+)\)?$/.exec(frame) ?? [];
    if (!code || !line) continue;
    code.parsed ??= new SourceMap(JSON.parse(code.map));
    const entry = code.parsed.findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in entry)) continue;
    const file = resolve(code.folder, decodeURIComponent(entry.originalSource));
    if (isUsers(file)) return `${shortPath(file)}: line ${entry.originalLine + 1}`;
  }
  return undefined;
}
