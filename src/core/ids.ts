/** Escapes the characters that separate the steps of an id. */
function escapeStep(name: string): string {
  return name.replace(/[%/#]/g, encodeURIComponent);
}

/**
 * The permanent id of a model's part. It is made of names, not of positions in the file, so that it survives a
 * re-export. `twinIndex` counts the earlier siblings that have the same name.
 */
export function partId(parentId: string, name: string, twinIndex = 0): string {
  return `${parentId}/${escapeStep(name)}${twinIndex > 0 ? `#${twinIndex}` : ''}`;
}
