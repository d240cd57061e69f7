// Embeds Jolt's SIMD build. As published it starts 16 workers from a file of its own, and has a fixed heap; `src/physics/jolt`
// starts threads only when they pay, and lets the heap grow. The names below are those of the pinned version's minified code.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { writeGenerated } from '../tools.mjs';

const folder = new URL('../../src/physics/jolt/', import.meta.url);
const wasmPath = createRequire(import.meta.url).resolve('jolt-physics/jolt-physics.multithread.wasm.wasm');

function changed(what) {
  throw new Error(`jolt-physics is not the version that scripts/generate/jolt.mjs knows: ${what} was not found once.`);
}

const EDITS = [
  [/var aa=!!globalThis\.window.*?var ha=/s, 'var aa=true,ba=false,ca=false,da=false,ea,fa,ha='],
  ['ja=import.meta.url', 'ja=""'],
  [/new Worker\(new URL\(.*?name:"em-pthread"\}\)/s, 'null'],
  ['(new URL("jolt-physics.multithread.wasm.wasm",import.meta.url)).href', '""'],
  ['da||aPa();', ''],
  ['Ba=new WebAssembly.Memory({initial:2048,maximum:2048,shared:!0})', 'Ba=Module.memory,Module.refreshViews=Ca'],
  ['import(d.script)', 'null'],
  [/export default Jolt;.*/s, ''],
];
let glue = readFileSync(wasmPath.replace(/wasm$/, 'js'), 'utf8');
for (const [from, to] of EDITS) {
  if (glue.split(from).length !== 2) changed(from);
  glue = glue.replace(from, to);
}

// The limits of the imported memory, in pages: from 2,048 to 2,048 becomes from 256 to 16,383, which takes as many bytes.
const wasm = readFileSync(wasmPath);
const limits = wasm.indexOf(Buffer.from('020380108010', 'hex'));
if (limits < 0) changed("the memory's import");
wasm.write('02038002ff7f', limits, 'hex');

let listener;
const flags = '-O3 --noAssert --runtime stub --enable threads --importMemory --sharedMemory --maximumMemory 16383';
const { error, stderr } = await asc.main(
  ['assembly/listener.ts', '--baseDir', fileURLToPath(folder), '--outFile', 'listener.wasm', ...flags.split(' ')],
  {
    writeFile(_name, contents) {
      listener = Buffer.from(contents);
    },
  },
);
if (error) throw new Error(`The contact listener does not compile:\n${stderr}`);

writeGenerated(
  fileURLToPath(new URL('build.generated.ts', folder)),
  `// @ts-nocheck
/*! Includes Jolt Physics (MIT), copyright Jorrit Rouwe. */
export const wasm: string = '${wasm.toString('base64')}';
export const listener: string = '${listener.toString('base64')}';
export const bind: (settings: object) => Promise<unknown> = ${glue.slice(glue.indexOf('async function Jolt'))};
`,
);
