import { readdirSync, readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { printResult, writeAtomically } from '../output.ts';

const ADDON = new URL('../../../blender/cyclorama/', import.meta.url);

/** One zip serves as an add-on for Blender 3.4, and as an extension for 4.2. */
export async function blenderAddon(output: string): Promise<void> {
  const names = readdirSync(ADDON).filter((name) => /\.(py|toml)$/.test(name));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, ADDON))]));
  await writeAtomically(output, zipSync({ cyclorama: files }));
  printResult(output);
}
