// Compiles the SIMD kernels and embeds them in a module, so that no bundler has to find a .wasm file.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const folder = new URL('../../src/kernels/', import.meta.url);
const flags = '--outFile kernels.wasm -O3 --noAssert --runtime stub --enable simd --initialMemory 1'.split(' ');
let binary;
const { error, stderr } = await asc.main(['assembly/index.ts', '--baseDir', fileURLToPath(folder), ...flags], {
  writeFile: (_name, contents) => {
    binary = Buffer.from(contents);
  },
});
if (error) throw new Error(`The kernels do not compile:\n${stderr}`);
writeFileSync(
  new URL('binary.generated.ts', folder),
  `export const binary: string = '${binary.toString('base64')}';\n`,
);
