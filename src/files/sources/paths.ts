// Paths here use forward slashes on every platform and for every kind of folder.

export function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

/** With its final slash, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** In lower case, with the dot; or empty. */
export function extensionOf(path: string): string {
  return /\.[^.]+$/.exec(baseName(path))?.[0].toLowerCase() ?? '';
}

export function asFolder(path: string): string {
  return path.endsWith('/') ? path : `${path}/`;
}

export function withoutExtension(name: string): string {
  return name.replace(/(?<=.)(\.world|\.mesh(?=\.xml$))?\.[^.]*$/i, '');
}

/** Whether a file or folder of this name is left out of listings. */
export function isHidden(name: string): boolean {
  return name.startsWith('.') || name === '__MACOSX' || name === 'node_modules';
}

/** Resolves `.` and `..`. A path that climbs past its start keeps those steps, so it lies under no folder. */
export function normalize(path: string): string {
  const steps: string[] = [];
  for (const step of path.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return (/^\/{1,2}/.exec(path)?.[0] ?? '') + steps.join('/');
}

/** The same for names that differ only in letter case, or as macOS and Windows compose accents. */
export function fold(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** A stray percent sign stays as it is. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
