import { CycloramaError } from '../core/errors.ts';
import { MODEL_EXTENSIONS } from '../index.ts';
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
export function acceptDrops(target: HTMLElement, onDrop: (files: Promise<Dropped>) => void): void {
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = false;
  });
  addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) target.hidden = true;
  });
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.hidden = true;
    onDrop(filesOfDrop(event.dataTransfer));
  });
}

/** Each model among `files`, with the rest as their side files. */
export function droppedSource(files: Dropped, defaults: LoadDefaults): Source {
  const paths = [...files.keys()].sort();
  const isModel = (path: string): boolean =>
    MODEL_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension)) && !/(^|\/)\./.test(path);
  // A lone file is tried whatever its name, since readers also know a model by its content.
  const models = paths.length === 1 ? paths : paths.filter(isModel);
  if (models.length === 0) {
    const remedy = `These formats open: ${MODEL_EXTENSIONS.join(', ')}.`;
    throw new CycloramaError('no-models', 'None of those files is a model', { remedy });
  }
  const tops = new Set(models.map((path) => path.split('/')[0]));
  return {
    title:
      models.length === 1
        ? (models[0].split('/').at(-1) ?? '')
        : tops.size === 1
          ? [...tops][0]
          : `${models.length} models`,
    scripts: [],
    models: models.map(
      (name) => (engine, options) => engine.load(files.get(name) as File, { ...defaults, ...options, name, files }),
    ),
  };
}
