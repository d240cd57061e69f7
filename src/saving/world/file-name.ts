export const WORLD_EXTENSION = '.world.json';
const LONGEST_NAME = 200;

/** Why a world cannot be saved in a folder under that name, as a sentence, if it cannot. The rules are those of every system. */
export function worldNameProblem(name: string): string | undefined {
  if (!name.toLowerCase().endsWith(WORLD_EXTENSION)) return `The name must end with ${WORLD_EXTENSION}.`;
  if (name.length === WORLD_EXTENSION.length) return 'Give it a name.';
  if (name.startsWith('.')) return 'A name cannot start with a dot.';
  if (new TextEncoder().encode(name).length > LONGEST_NAME) return 'That name is too long.';
  return /[/\\:*?"<>|\p{Cc}]/u.test(name) ? 'A name cannot hold any of / \\ : * ? " < > |' : undefined;
}

/** What a world that was opened from that file or folder is called, without its extension. */
export function worldStem(title: string): string {
  return title.replace(/(\.world)?\.\w+$/i, '').replace(/^\.+|[/\\:*?"<>|\p{Cc}]/gu, '') || 'untitled';
}
