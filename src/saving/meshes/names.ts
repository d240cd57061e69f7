import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { fold, withoutExtension } from '../../files/sources/paths.ts';

/** Makes names that every file system and format takes, and that differ in more than letter case. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();

  take(wanted: string, fallback: string): string {
    const stem =
      wanted
        .replace(/[^\p{L}\p{N}_.-]+/gu, '_')
        .replace(/^[._-]+|[._]+$/g, '')
        .replace(/(?<=^.{60}).+/u, '') || fallback;
    let name = stem;
    while (this.#taken.has(fold(name))) {
      this.#counts.set(stem, (this.#counts.get(stem) ?? 1) + 1);
      name = `${stem}_${this.#counts.get(stem)}`;
    }
    this.#taken.add(fold(name));
    return name;
  }
}

/**
 * What the names of a file's side files start with. Readers disagree about spaces and what must be encoded, so it has
 * neither; where that changes the name, a hash keeps it from replacing the side files of another.
 */
export function sideStem(fileName: string): string {
  const wanted = withoutExtension(fileName);
  const stem = new Names().take(wanted, 'model');
  return stem === wanted ? stem : `${stem}-${bytesToHex(sha256(utf8ToBytes(wanted))).slice(0, 6)}`;
}
