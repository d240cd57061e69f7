/** Names such as 3ds Max's `Material #25` hold a hash, so only one with a blank on each side starts a comment. */
export function withoutComment(text: string): string {
  return text.replace(/\s#(\s.*|$)/s, '').trim();
}

/** An `mtllib` line lists several files, unless it is one name with spaces in it: try this after the whole line. */
export function splitLibraries(text: string): string[] {
  const names = text.split(/(?<=\.mtl"?)\s+/i);
  return names.length > 1 ? names : [];
}
