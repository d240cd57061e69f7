import { baseName, fold, normalize, withSlashes } from './paths.ts';
import type { Place } from './references.ts';
import { type ByteStream, streamBlob } from './stream.ts';

/** Files that the user handed over together. A model may reach any of them. */
export function droppedPlace(files: ReadonlyMap<string, Blob>, model: unknown, name: string): Place<ByteStream> {
  const absolute = (path: string) => normalize(`/${withSlashes(path).replace(/^\/+/, '')}`);
  const exact = new Map<string, Blob>();
  const folded = new Map<string, Blob>();
  let path = absolute(name);
  for (const [relative, blob] of files) {
    exact.set(absolute(relative), blob);
    folded.set(fold(absolute(relative)), blob);
    if (blob === model) path = absolute(relative);
  }
  return {
    path,
    roots: ['/'],
    remedy: 'Drop it together with the model, or pass it in the `files` option.',
    async find(root, relative) {
      const blob = exact.get(root + relative) ?? folded.get(fold(root + relative));
      return blob && streamBlob(blob);
    },
  };
}

/** Bytes that came alone. */
export function nowhere(name: string): Place<ByteStream> {
  const remedy = 'Pass it in the `files` option, or name its folder with `root`.';
  return { path: `/${baseName(name)}`, roots: [], remedy, find: async () => undefined };
}
