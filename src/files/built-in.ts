import type { Reader } from './reader.ts';
import type { WorkerPool } from './worker/pool.ts';

const EXTENSIONS = { gltf: ['.gltf', '.glb'], obj: ['.obj'], stl: ['.stl'], ply: ['.ply'] };

/** What the built-in readers open: in lower case, with the dot. */
export const MODEL_EXTENSIONS: readonly string[] = Object.values(EXTENSIONS).flat();

const textOf = (head: Uint8Array) => new TextDecoder().decode(head);

/** Each fetches its code on first use. */
export function builtInReaders(pool: WorkerPool): Reader[] {
  return [
    {
      name: 'glTF',
      extensions: EXTENSIONS.gltf,
      recognizes: (head) =>
        /^(glTF|\s*\{.*"(asset|accessors|bufferViews|meshes|scenes|extensionsUsed)"\s*:)/s.test(textOf(head)),
      async read(context) {
        const { code } = await import('./gltf/worker.generated.ts');
        const draco = async () => (await import('./gltf/draco.generated.ts')).wasm();
        return pool.read({ code, decoders: { draco } }, context);
      },
    },
    {
      name: 'OBJ',
      extensions: EXTENSIONS.obj,
      recognizes: (head) => /^[ \t]*(mtllib[ \t]|v([ \t]+[-+.,\de]+){3})/im.test(textOf(head)),
      async read(context) {
        return pool.read({ code: (await import('./obj/worker.generated.ts')).code }, context);
      },
    },
    {
      name: 'STL',
      extensions: EXTENSIONS.stl,
      recognizes: (head) => /^\s*solid\b/i.test(textOf(head)),
      read: async (context) => pool.read(await import('./stl/worker.generated.ts'), context),
    },
    {
      name: 'PLY',
      extensions: EXTENSIONS.ply,
      recognizes: (head) => /^ply\s/i.test(textOf(head)),
      read: async (context) => pool.read(await import('./ply/worker.generated.ts'), context),
    },
  ];
}
