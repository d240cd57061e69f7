// Embeds three's Basis transcoder, which its loader would otherwise fetch from beside a file that bundlers move.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const read = (name) => readFileSync(createRequire(import.meta.url).resolve(`three/addons/libs/basis/${name}`));
writeFileSync(
  new URL('../../src/files/images/basis.generated.ts', import.meta.url),
  `export const script: string = ${JSON.stringify(read('basis_transcoder.js').toString())};\n` +
    `export const wasm: string = '${read('basis_transcoder.wasm').toString('base64')}';\n`,
);
