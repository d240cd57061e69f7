export interface ErrorDetails {
  /** What the user can do about it, as a sentence. */
  remedy: string;
  /** The file at fault, as the user named it. */
  file?: string;
  /** Where in that file or value: `line 12`, `byte 20`, `meshes[0].primitives[1]`. */
  place?: string;
  cause?: unknown;
}

/** Every error that the engine raises. `message` is one line: file, place, cause and remedy. */
export class CycloramaError extends Error {
  override readonly name = 'CycloramaError';
  /** Stable, in kebab case, for programs to test. */
  readonly code: string;
  /** The cause alone, with no file or place. */
  readonly problem: string;
  readonly remedy: string;
  readonly file: string | undefined;
  readonly place: string | undefined;

  constructor(code: string, problem: string, { remedy, file, place, cause }: ErrorDetails) {
    super(oneLine(`${[file, place, problem].filter(Boolean).join(': ')}. ${remedy}`), { cause });
    this.code = code;
    this.problem = problem;
    this.remedy = remedy;
    this.file = file;
    this.place = place;
  }
}

/** Text from files may hold line breaks and terminal escapes. */
export function oneLine(text: string): string {
  return text.replace(/\s*\p{Cc}[\p{Cc}\s]*/gu, ' ');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
