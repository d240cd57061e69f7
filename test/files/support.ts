import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { read3ds } from '../../src/files/3ds/read.ts';
import { readCollada } from '../../src/files/collada/read.ts';
import { readFbx } from '../../src/files/fbx/read.ts';
import { wasm } from '../../src/files/gltf/draco.generated.ts';
import { readGltf } from '../../src/files/gltf/read.ts';
import { readMd2 } from '../../src/files/md2/read.ts';
import { readObj } from '../../src/files/obj/read.ts';
import { readOgre } from '../../src/files/ogre/read.ts';
import { readPly } from '../../src/files/ply/read.ts';
import { readStl } from '../../src/files/stl/read.ts';
import { createEngine, Mesh, measure } from '../../src/index.ts';

export const bytesOf = (content) => (typeof content === 'string' ? new TextEncoder().encode(content) : content);

/** An engine that is disposed with the test, and the warnings that it has given. */
export async function testEngine(options?) {
  const engine = await createEngine(options);
  const warnings: string[] = [];
  engine.reporter.listen((report) => warnings.push(report.message));
  onTestFinished(() => engine.dispose());
  return { engine, world: engine.world, warnings };
}

export async function open(input, options?) {
  const { engine, world, warnings } = await testEngine();
  const root = await engine.load(input, options);
  const meshes = world.query(Mesh).map((node) => {
    const { geometry, material } = node.get(Mesh);
    return { node, geometry: geometry.values, material: material?.values };
  });
  return { engine, world, warnings, root, meshes, ...measure(root) };
}

/** Writes files into a folder that is removed with the test. */
export function folderWith(files): string {
  const folder = mkdtempSync(join(tmpdir(), 'cyclorama-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytesOf(content));
  }
  return folder;
}

export const zipOf = (files, options?) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])), options);

const READERS = {
  obj: readObj,
  stl: readStl,
  ply: readPly,
  fbx: readFbx,
  dae: readCollada,
  '3ds': read3ds,
  md2: readMd2,
  scene: readOgre,
  xml: readOgre,
};

/** Runs a reader on this thread, for tests that read thousands of files. */
export function parse(name: string, content, { files = {}, chunkSize = 1 << 20, creaseAngle = undefined } = {}) {
  const bytes = bytesOf(content);
  let offset = 0;
  const context = {
    name,
    options: { creaseAngle },
    signal: new AbortController().signal,
    bytes: async () => new Uint8Array(bytes),
    async chunk() {
      const start = offset;
      // The loader's first chunk always holds a whole byte-order mark.
      offset += Math.max(chunkSize, start === 0 ? 3 : 1);
      return start < bytes.length ? new Uint8Array(bytes.subarray(start, offset)) : undefined;
    },
    sideFile: async (path) =>
      path in files
        ? { found: true, path, bytes: new Uint8Array(bytesOf(files[path])) }
        : { found: false, code: 'side-file-missing', problem: 'was not found', remedy: 'Put it there.' },
  };
  const read = READERS[name.split('.').at(-1).toLowerCase()] ?? readGltf;
  return read(context, async () => wasm());
}

/** The error that a promise rejects with. */
export function failure(promise: Promise<unknown>) {
  return promise.then(
    () => Promise.reject(new Error('expected a failure')),
    (error) => error,
  );
}

/** A PNG of one RGB or RGBA pixel. */
export const png = (pixel) => encode({ width: 1, height: 1, channels: pixel.length, data: Uint8Array.from(pixel) });
