// Compiles the bake's path tracer, and embeds it in a module.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { writeGenerated } from '../tools.mjs';

const folder = fileURLToPath(new URL('../../src/bake/', import.meta.url));
const flags =
  '--outFile out.wasm -O3 --noAssert --use abort= --disableWarning 112 --runtime stub --enable simd --enable nontrapping-f2i';
let binary;
const { error, stderr } = await asc.main(['assembly/index.ts', '--baseDir', folder, ...flags.split(' ')], {
  // Biome cannot parse a decorator on a function.
  readFile: (name) =>
    existsSync(folder + name) ? readFileSync(folder + name, 'utf8').replaceAll('/* inline */', '@inline') : null,
  writeFile: (_name, contents) => {
    binary = Buffer.from(contents);
  },
});
if (error) throw new Error(`The path tracer does not compile:\n${stderr}`);
writeGenerated(`${folder}binary.generated.ts`, `export const binary: string = '${binary.toString('base64')}';\n`);
