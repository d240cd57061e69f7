import { isScene } from '../files/built-in.ts';
import { baseName } from '../files/sources/paths.ts';
import type { Source } from './served-scene.ts';
import type { LoadDefaults } from './stage/manifest.ts';

/** Files by their path within what was dropped or chosen. */
export type Dropped = Map<string, File>;

async function collect(entry: FileSystemEntry, into: Dropped): Promise<void> {
  if (entry.isFile) {
    into.set(
      entry.fullPath.slice(1),
      await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // Each call gives at most a hundred entries.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return;
    await Promise.all(batch.filter(({ name }) => !name.startsWith('.')).map((child) => collect(child, into)));
  }
}

/** Call during the `drop` event: the browser empties `transfer` when it returns. */
export async function filesOfDrop(transfer: DataTransfer): Promise<Dropped> {
  const files: Dropped = new Map();
  const reading = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return collect(entry, files);
    const file = item.getAsFile();
    return file && files.set(file.name, file);
  });
  await Promise.all(reading);
  return files;
}

/** Shows the system's picker, and calls back unless it is cancelled. */
export function chooseFiles(kind: 'files' | 'folder', onChosen: (files: Dropped) => void): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: kind === 'folder',
  });
  input.addEventListener('change', () => {
    onChosen(new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file])));
  });
  input.click();
}

/** Calls back with whatever is dropped on the page, showing `target` while files are over it. */
export function acceptDrops(target: HTMLElement, onDrop: (files: Promise<Dropped>, at: MouseEvent) => void): void {
  // The target covers the page at once: a drop is lost if the element under it is replaced, as the statistics' rows are.
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = false;
  };
  addEventListener('dragenter', accept);
  addEventListener('dragover', accept);
  addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) target.hidden = true;
  });
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = true;
    onDrop(filesOfDrop(event.dataTransfer), event);
  });
}

/** What was dropped, as the folder that it would be on disk. */
export function droppedSource(dropped: Dropped, defaults: LoadDefaults): Source {
  const [first = ''] = dropped.keys();
  const top = first.slice(0, first.indexOf('/') + 1);
  const isOneFolder = top !== '' && [...dropped.keys()].every((path) => path.startsWith(top));
  const files = isOneFolder ? new Map([...dropped].map(([path, file]) => [path.slice(top.length), file])) : dropped;
  // A lone file is tried whatever its name, since readers also know a model by its content.
  const scenes = [...files.keys()].filter((path) => files.size === 1 || (isScene(path) && !/(^|\/)\./.test(path)));
  const isOneFile = !isOneFolder && scenes.length === 1;
  const title = isOneFolder
    ? top.slice(0, -1)
    : isOneFile
      ? baseName(scenes[0])
      : `${scenes.length || files.size} files`;
  const load: Source['models'][number] = (engine, options) =>
    isOneFile
      ? engine.load(files.get(scenes[0]) as File, { ...defaults, ...options, name: scenes[0], files })
      : engine.load(files, { ...defaults, ...options, name: isOneFolder ? title : 'dropped' });
  return { title, scripts: [], models: [load] };
}
