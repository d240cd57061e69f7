// Writes the `*.generated.ts` modules that the source imports.
import { readdirSync } from 'node:fs';

const folder = new URL('generate/', import.meta.url);
for (const name of readdirSync(folder).sort()) await import(new URL(name, folder));
