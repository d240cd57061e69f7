// Where a room's recordings go.
import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { RUN_EXTENSION } from '../replay/service.ts';

/** One recording's file. */
export interface Tape {
  write(bytes: Uint8Array): void;
  /** All that has been written. */
  read(): Uint8Array;
  close(): void;
}

export function tapeInMemory(): Tape {
  const pieces: Uint8Array[] = [];
  return { write: (bytes) => pieces.push(bytes), read: () => Buffer.concat(pieces), close() {} };
}

/** Never over another file: a name that is taken gets a number. Each piece is with the system before `write` returns. */
function tapeOnDisk(stem: string): Tape & { path: string } {
  for (let count = 1; ; count++) {
    const path = `${stem}${count > 1 ? `-${count}` : ''}${RUN_EXTENSION}`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (statSync(path, { throwIfNoEntry: false })) continue;
      const file = openSync(path, 'wx', 0o600);
      return {
        path,
        write: (bytes) => writeFileSync(file, bytes),
        read: () => readFileSync(path),
        close: () => closeSync(file),
      };
    } catch (cause) {
      const problem = `the recording cannot be written (${messageOf(cause).split(',')[0]})`;
      throw new CycloramaError('run-unwritable', problem, { file: path, remedy: 'Give another --record.', cause });
    }
  }
}

/** `place` is a folder, or a file that ends in `.run`. Of several rooms, each has its name in the file's. */
export function tapesAt(place: string, room: string, isOnlyRoom: boolean, opened: (path: string) => void): () => Tape {
  return () => {
    const moment = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-');
    const stem = place.toLowerCase().endsWith(RUN_EXTENSION)
      ? place.slice(0, -RUN_EXTENSION.length) + (isOnlyRoom ? '' : `-${room}`)
      : join(place, `${room}-${moment}`);
    const tape = tapeOnDisk(stem);
    opened(tape.path);
    return tape;
  };
}
