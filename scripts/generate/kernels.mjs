// Compiles the SIMD kernels and embeds them in modules, so that no bundler has to find a .wasm file.
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { writeGenerated } from '../tools.mjs';

// Particles need a heap that frees, which the stub runtime's does not.
for (const [name, runtime] of Object.entries({ kernels: 'stub', particles: 'minimal' })) {
  const folder = fileURLToPath(new URL(`../../src/${name}/`, import.meta.url));
  const flags = `--outFile out.wasm -O3 --noAssert --use abort= --disableWarning 112 --runtime ${runtime} --enable simd --initialMemory 1`;
  let binary;
  const { error, stderr } = await asc.main(['assembly/index.ts', '--baseDir', folder, ...flags.split(' ')], {
    writeFile: (_name, contents) => {
      binary = Buffer.from(contents);
    },
  });
  if (error) throw new Error(`The kernels of src/${name} do not compile:\n${stderr}`);
  writeGenerated(`${folder}binary.generated.ts`, `export const binary: string = '${binary.toString('base64')}';\n`);
}
